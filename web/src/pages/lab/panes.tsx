import type { ComponentChildren, JSX } from "preact";
import { useCallback } from "preact/hooks";
import { TetherLine } from "../../components/tether.tsx";
import type { TraceEvent } from "../../engine/protocol.ts";
import { counted, formatNumber } from "../../lib/format.ts";
import { letterOf, nameOf } from "./names.ts";
import type { Pane } from "./pane.ts";
import type { Props } from "./session.ts";

/** `children` lie over the pictures. */
export function Panes({ session, children }: Props & { children: ComponentChildren }): JSX.Element {
  const panes = session.transport.panes.value;
  return (
    <div class="panes" data-count={panes.length} data-inside={session.transport.events.value !== null}>
      {panes.map((pane, index) => (
        <section key={letterOf(index)} class="pane" aria-label={`Pane ${letterOf(index)}`}>
          <h2>
            {panes.length > 1 && <b>{letterOf(index)} </b>}
            {nameOf(pane, panes)}
          </h2>
          <Picture session={session} index={index} />
          <Readout session={session} pane={pane} index={index} />
        </section>
      ))}
      {children}
    </div>
  );
}

function Picture({ session, index }: Props & { index: number }): JSX.Element {
  const { viewports, tethers } = session.transport.screens;
  const { element } = viewports[index];
  const mount = useCallback((holder: HTMLElement | null) => holder?.prepend(element), [element]);
  return (
    <div class="picture" ref={mount}>
      <TetherLine tether={tethers.value[index]} />
    </div>
  );
}

function describe({ stage, iteration, residual, numbers }: TraceEvent): string {
  const values = [...new Map([...(residual === null ? [] : [["residual", residual] as const]), ...numbers])];
  return [
    iteration > 0 ? `${stage}, iteration ${iteration}` : stage,
    ...values.map(([name, value]) => `${name} ${formatNumber(value)}`),
  ].join(" · ");
}

function Readout({ session, pane, index }: Props & { pane: Pane; index: number }): JSX.Element | null {
  const { transport } = session;
  const sight = pane.sight.value;
  const sample = pane.sample;
  if (!sight || !sample) return null;
  const recent = pane.samples.slice(Math.max(1, sight.frame - 29), sight.frame + 1);
  const ms = recent.reduce((sum, { ms: own }) => sum + own, 0) / Math.max(1, recent.length);
  const events = transport.events.value;
  const at = Math.min(events?.[index] ?? 0, sight.events.length - 1);
  const scrub = (to: number): void =>
    transport.goTo(
      transport.frame.value,
      transport.panes.value.map((_, k) => (k === index ? to : (events?.[k] ?? 0))),
    );
  return (
    <footer>
      {events && at >= 0 && (
        <label class="inside">
          <span aria-live="polite">{describe(sight.events[at])}</span>
          <input
            type="range"
            max={sight.events.length - 1}
            value={at}
            onInput={(event) => scrub(event.currentTarget.valueAsNumber)}
          />
        </label>
      )}
      {sight.divergence && (
        <p class="fault" role="alert">
          It has stopped at frame {pane.samples.length - 1}: {sight.divergence}
        </p>
      )}
      {sight.warnings.length > 0 && (
        <details>
          <summary>{counted(sight.warnings.length, "warning")}</summary>
          {sight.warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </details>
      )}
      <p
        class="status"
        data-status=""
        data-view={session.setup.value?.scene}
        data-frame={sight.frame}
        data-transport="copied"
        data-threads="1"
        data-ms={ms.toFixed(2)}
        data-crossings={sample.crossings}
        data-hash={sample.hash}
        data-running={pane.opened.layout.running.join(" ")}
      >
        <span>{ms.toFixed(1)} ms/frame</span>
        <span class="wide-only">{counted(sample.contacts, "contact")}</span>
        <span class={sample.crossings === 0 ? "clean" : "crossed"}>{counted(sample.crossings, "crossing")}</span>
        {sample.unresolved && <span class="crossed">unresolved</span>}
      </p>
    </footer>
  );
}
