import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Plot } from "../../components/plot.tsx";
import type { Series, XY } from "../../lib/chart.ts";
import { formatNumber } from "../../lib/format.ts";
import { chartOf, plotNames } from "./charts.ts";
import { inWords } from "./choices.ts";
import { letterOf } from "./names.ts";
import type { Pane } from "./pane.ts";
import type { Props } from "./session.ts";
import { iterationsAround } from "./stepping.ts";

export function Plots({ session: { transport } }: Props): JSX.Element {
  const [hidden, setHidden] = useState<Pane[]>([]);
  const panes = transport.panes.value;
  const events = transport.events.value;
  const inside = panes
    .map(({ sight }, index): Series => {
      const run = iterationsAround(sight.value?.events ?? [], events?.[index] ?? 0);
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
      {panes.length > 1 && (
        <fieldset class="row plot-choices" aria-label="Panes to plot">
          {panes.map((pane, index) => (
            <Switch
              key={letterOf(index)}
              label={`Plot ${letterOf(index)}`}
              isOn={!hidden.includes(pane)}
              set={(isOn) => setHidden(isOn ? hidden.filter((other) => other !== pane) : [...hidden, pane])}
            />
          ))}
        </fieldset>
      )}
      <ChosenPlot slot="First" first="Energy" panes={panes} hidden={hidden} seconds={seconds} />
      <ChosenPlot slot="Second" first="Crossings" panes={panes} hidden={hidden} seconds={seconds} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div class="tallies" tabIndex={0}>
        <Counts panes={panes} />
      </div>
    </>
  );
}

function Switch({ label, isOn, set }: { label: string; isOn: boolean; set(isOn: boolean): void }): JSX.Element {
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn} onChange={({ currentTarget }) => set(currentTarget.checked)} />
      {label}
    </label>
  );
}

interface ChosenProps {
  slot: string;
  /** What it plots until the user chooses. */
  first: string;
  panes: Pane[];
  hidden: Pane[];
  seconds: number;
}

function ChosenPlot({ slot, first, panes, hidden, seconds }: ChosenProps): JSX.Element {
  const [wanted, setWanted] = useState(first);
  const [log, setLog] = useState(false);
  const names = plotNames(panes.length);
  const name = names.includes(wanted) ? wanted : "Time per frame";
  const hiddenIndices = hidden.map((pane) => panes.indexOf(pane));
  const chart = chartOf(name, panes, hiddenIndices, log);
  const diverged = chart.series.filter((series) => series.diverged);
  return (
    <div>
      <div class="row plot-choices">
        <select aria-label={`${slot} plot`} value={name} onChange={(event) => setWanted(event.currentTarget.value)}>
          {names.map((own) => (
            <option key={own}>{own}</option>
          ))}
        </select>
        <Switch label="Log scale" isOn={log} set={setLog} />
      </div>
      <Plot chart={chart} cursor={seconds} />
      {diverged.length > 0 && diverged.length < chart.series.length && (
        <p class="note">A run that has diverged may leave the axes. The log scale shows all of it.</p>
      )}
      {log && chart.series.some(({ points }) => points.some(([, y]) => y <= 0)) && (
        <p class="note">Values of zero or less lie on the bottom edge.</p>
      )}
    </div>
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
