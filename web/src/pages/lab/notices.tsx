// What the lab has to say. It lies over the pictures, since moving them would move the cloth under a drag.
import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { Icon } from "../../components/icon.tsx";
import { isWorthRetrying } from "../../engine/protocol.ts";
import type { Props } from "./session.ts";

interface NoticeProps {
  kind?: "fault" | "notice";
  /** Dismissing it sets this to null. */
  about: Signal<unknown>;
  remedy?: { label: string; run(): void } | false;
  children: ComponentChildren;
}

function Notice({ kind = "notice", about, remedy, children }: NoticeProps): JSX.Element | null {
  const dismiss = (): void => {
    about.value = null;
  };
  if (!about.value) return null;
  return (
    <div class={`${kind} dismissable`}>
      <p>{children}</p>
      {remedy && (
        <button type="button" class="remedy" onClick={remedy.run}>
          {remedy.label}
        </button>
      )}
      <button type="button" aria-label="Dismiss" onClick={dismiss}>
        <Icon name="close" />
      </button>
    </div>
  );
}

/** `retry` opens the address again. */
export function Notices({ session, retry }: Props & { retry(): void }): JSX.Element {
  const { transport, notice } = session;
  const { fault, pulledAtRest, drags } = transport;
  return (
    <div class="notices">
      <div role="alert">
        <Notice kind="fault" about={fault} remedy={isWorthRetrying(fault.value) && { label: "Try again", run: retry }}>
          {fault.value}
        </Notice>
      </div>
      <div role="status">
        {!fault.value && transport.panes.value.some(({ holdsCode }) => holdsCode) && (
          <p class="notice">
            This came with code, which has not been run. It cannot reach the network, this page or your files.{" "}
            <button type="button" class="remedy" onClick={() => session.runHeldCode()}>
              Run the code
            </button>
          </p>
        )}
        <Notice about={notice}>{notice.value}</Notice>
        <Notice about={pulledAtRest} remedy={{ label: "Play on", run: () => transport.play(true) }}>
          It is paused, and a pull needs time to act.
        </Notice>
        <Notice about={drags.replaced} remedy={{ label: "Undo", run: () => transport.undo() }}>
          {drags.list.value.length > 0 ? "This drag replaces the later ones." : "The drags are forgotten."}
        </Notice>
      </div>
    </div>
  );
}
