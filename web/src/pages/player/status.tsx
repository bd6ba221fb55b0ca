import type { JSX } from "preact";
import { Icon } from "../../components/icon.tsx";
import type { Solver } from "../../engine/protocol.ts";
import { counted, withCommas } from "../../lib/format.ts";
import { useKeys } from "../../lib/modes.ts";
import { shownScene } from "./gallery.tsx";
import type { Workshop } from "./play/workshop.ts";
import type { Player } from "./player.ts";

/** A frame's cost over its length. Less is hard to see, and would come and go with each impact. */
const NOTICED_SLOWNESS = 1.25;

function whyItMayCross({ response }: Solver): string | undefined {
  if (response.includes("none")) return "collisions are off";
  return response.includes("realtime") ? undefined : "a textbook method, with no guarantee";
}

export function StatusLine({ player }: { player: Player }): JSX.Element | null {
  const current = player.current.value;
  const status = player.status.value;
  if (!current || !status) return null;
  const { layout, transport, threads } = current.run;
  const reason = status.crossings > 0 && (shownScene(player)?.crosses ?? whyItMayCross(layout.solver));
  const slowness = (status.ms * layout.fps) / 1000;
  return (
    <p
      class="status"
      data-status=""
      data-view={current.id}
      data-frame={player.frameNumber}
      data-transport={transport}
      data-threads={threads}
      data-ms={status.ms.toFixed(2)}
      data-crossings={status.crossings}
    >
      <span class="wide-only">{withCommas(layout.vertexCount)} vertices</span>
      <span title="Time to simulate one frame, collisions included">{status.ms.toFixed(1)} ms/frame</span>
      {slowness > NOTICED_SLOWNESS && (
        <span title="This machine takes that much longer over a frame than the frame lasts">
          {slowness.toFixed(slowness < 10 ? 1 : 0)}× slower than real time
        </span>
      )}
      <span>{counted(status.contacts, "contact")}</span>
      <span
        class={status.crossings === 0 ? "clean" : "crossed"}
        title="Edges through triangles, counted by an exact test that is separate from the solver"
      >
        {counted(status.crossings, "crossing")}
        {reason && ` (${reason})`}
      </span>
      {current.workshop.canSwitch && <SelfCollision workshop={current.workshop} />}
    </p>
  );
}

function SelfCollision({ workshop }: { workshop: Workshop }): JSX.Element {
  const on = workshop.selfCollision.value;
  const flip = (): void => workshop.switchSelfCollision(!on);
  useKeys({ C: flip });
  return (
    <button
      type="button"
      role="switch"
      aria-checked={on}
      aria-keyshortcuts="C"
      title="Turn it off to see what it prevents (C)"
      onClick={flip}
    >
      Self-collision
    </button>
  );
}

export function Warnings({ player }: { player: Player }): JSX.Element | null {
  const warnings = [...player.dressing.warnings.value, ...(player.status.value?.warnings ?? [])];
  if (warnings.length === 0) return null;
  return (
    <details class="warnings">
      <summary>{counted(warnings.length, "warning")}</summary>
      <ul>
        {warnings.map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
      </ul>
    </details>
  );
}

/** Whatever has gone wrong. */
export function Alerts({ player }: { player: Player }): JSX.Element {
  const divergence = player.status.value?.divergence;
  const dismiss = (): void => {
    player.error.value = null;
  };
  return (
    <div class="alerts" role="alert">
      {player.error.value && (
        <div>
          <p>{player.error}</p>
          <button type="button" aria-label="Dismiss" onClick={dismiss}>
            <Icon name="close" />
          </button>
        </div>
      )}
      {divergence && (
        <div>
          <p>The simulation has stopped: {divergence}</p>
        </div>
      )}
      {player.contextLost.value && (
        <div>
          <p>The browser has taken away the graphics. The scene will go on when they return; if they do not, reload.</p>
        </div>
      )}
    </div>
  );
}
