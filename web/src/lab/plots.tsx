import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Chart, Series, XY } from "../parts/chart.ts";
import { formatNumber } from "../parts/format.ts";
import { Plot } from "../parts/plot.tsx";
import type { Sample } from "../sim/timeline.ts";
import { inWords } from "./choices.ts";
import type { Props } from "./lab.tsx";
import { letterOf, nameOf } from "./names.ts";
import type { Pane } from "./pane.ts";
import { iterationsAround } from "./stepping.ts";

/** The curves of one pane, by the name that tells them apart. */
type Quantity = { label: string; of(sample: Sample): Record<string, number | null> };

const QUANTITIES: Record<string, Quantity> = {
  Energy: { label: "Energy, J", of: ({ energy }) => ({ "": energy }) },
  Momentum: { label: "Momentum, kg·m/s", of: ({ momentum }) => ({ "": Math.hypot(...momentum) }) },
  Crossings: { label: "Crossings", of: ({ crossings }) => ({ "": crossings }) },
  Contacts: { label: "Contacts", of: ({ contacts }) => ({ "": contacts }) },
  Residual: { label: "Residual at the frame's end", of: ({ residual }) => ({ "": residual }) },
  "Time per stage": { label: "Time per stage, ms", of: ({ stages }) => stages },
};

function chartOf({ label, of }: Quantity, panes: Pane[]): Chart {
  const series = panes.flatMap((pane, index): Series[] => {
    const curves = new Map<string, XY[]>();
    for (const sample of pane.samples) {
      for (const [part, value] of Object.entries(of(sample))) {
        if (!curves.has(part)) curves.set(part, []);
        if (value !== null) curves.get(part)?.push([sample.frame / pane.opened.layout.fps, value]);
      }
    }
    return [...curves].map(([part, points]) => ({ name: `${letterOf(index)} ${part || nameOf(pane, panes)}`, points }));
  });
  return { x: { label: "Time, s" }, y: { label }, series };
}

export function Plots({ session: { transport } }: Props): JSX.Element {
  const [chosen, setChosen] = useState(["Energy", "Crossings"]);
  const panes = transport.panes.value;
  const shots = transport.shots.value;
  const inside = panes
    .map(({ sight }, index): Series => {
      const run = iterationsAround(sight.value?.shots ?? [], shots?.[index] ?? 0);
      const points = run.flatMap(({ iteration, residual }): XY[] => (residual === null ? [] : [[iteration, residual]]));
      return { name: `${letterOf(index)} ${run[0]?.stage}`, points, tone: index };
    })
    .filter(({ points }) => points.length > 0);
  const seconds = transport.frame.value / panes[0].opened.layout.fps;
  return (
    <>
      {inside.length > 0 && (
        <Plot
          chart={{ x: { label: "Iteration" }, y: { label: "Residual in this solve", log: true }, series: inside }}
        />
      )}
      {["First", "Second"].map((slot, index) => (
        <div key={slot}>
          <select
            aria-label={`${slot} plot`}
            value={chosen[index]}
            onChange={(event) => setChosen(chosen.with(index, event.currentTarget.value))}
          >
            {Object.keys(QUANTITIES).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <Plot chart={chartOf(QUANTITIES[chosen[index]], panes)} cursor={seconds} />
        </div>
      ))}
      <Counts panes={panes} />
    </>
  );
}

/** Unlike times, these are the same on every machine. */
function Counts({ panes }: { panes: Pane[] }): JSX.Element {
  const names = new Set(panes.flatMap(({ sample }) => Object.keys(sample?.counts ?? {})));
  return (
    <table class="counts">
      <thead>
        <tr>
          <th>Counted so far</th>
          {panes.map((_, index) => (
            <th key={letterOf(index)}>{letterOf(index)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...names].map((name) => (
          <tr key={name}>
            <td>{inWords(name)}</td>
            {panes.map(({ sample }, index) => (
              <td key={letterOf(index)}>{sample && name in sample.counts ? formatNumber(sample.counts[name]) : "–"}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
