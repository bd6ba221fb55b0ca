// What the lab plots of its panes.

import type { Sample } from "../../engine/timeline.ts";
import type { Chart, Series, XY } from "../../lib/chart.ts";
import { letterOf, nameOf } from "./names.ts";
import type { Pane } from "./pane.ts";

type Reading = (sample: Sample) => number | null;

/** Each has one curve for each pane. */
const QUANTITIES: Record<string, { label: string; of: Reading }> = {
  Energy: { label: "Energy, J", of: ({ energy }) => energy },
  Momentum: { label: "Momentum, kg·m/s", of: ({ momentum }) => Math.hypot(...momentum) },
  Crossings: { label: "Crossings", of: ({ crossings }) => crossings },
  Contacts: { label: "Contacts", of: ({ contacts }) => contacts },
  Residual: { label: "Residual at the frame's end", of: ({ residual }) => residual },
  "Time per frame": { label: "Time per frame, ms", of: ({ frame, ms }) => (frame > 0 ? ms : null) },
};

const STAGES = "Time per stage";

/** Solvers have different stages, so each pane has a plot of its own for those. */
export function plotNames(paneCount: number): string[] {
  const stages = Array.from({ length: paneCount }, (_, k) =>
    paneCount === 1 ? STAGES : `${STAGES} of ${letterOf(k)}`,
  );
  return [...Object.keys(QUANTITIES), ...stages];
}

function pointsOf({ samples, opened }: Pane, read: Reading): XY[] {
  return samples.flatMap((sample): XY[] => {
    const value = read(sample);
    return value === null ? [] : [[sample.frame / opened.layout.fps, value]];
  });
}

/** `name` is one of `plotNames`, and `hidden` holds the indices of the panes to leave out. */
export function chartOf(name: string, panes: Pane[], hidden: number[], log: boolean): Chart {
  const x = { label: "Time, s" };
  if (name in QUANTITIES) {
    const { label, of } = QUANTITIES[name];
    const series = panes.map(
      (pane, tone): Series => ({
        name: `${letterOf(tone)} ${nameOf(pane, panes)}`,
        points: pointsOf(pane, of),
        tone,
        diverged: pane.hasDiverged && !log,
      }),
    );
    return { x, y: { label, log }, series: series.filter((_, index) => !hidden.includes(index)) };
  }
  const pane = panes[plotNames(panes.length).indexOf(name) - Object.keys(QUANTITIES).length];
  const series = [
    { name: "total", points: pointsOf(pane, QUANTITIES["Time per frame"].of), tone: 5 },
    ...Object.keys(pane.samples[1]?.stages ?? {}).map((stage, tone) => ({
      name: stage,
      points: pointsOf(pane, ({ stages }) => stages[stage] ?? null),
      tone,
    })),
  ];
  return { x, y: { label: `${name}, ms`, log }, series };
}
