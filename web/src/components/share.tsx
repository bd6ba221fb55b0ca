import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { renderSVG } from "uqr";
import { Icon } from "./icon.tsx";

/** The most that a QR code holds. */
const QR_BYTES = 2953;

interface Props {
  /** The part of the address from `#` on. With an empty one, the dialog stays shut. */
  hash(): string | Promise<string>;
  /** In a frame, the page must keep its origin, to fetch a file from its host or to store work. */
  needsOrigin?: boolean;
  /** More buttons. They get the hash that is on show, which stays while the page plays on. */
  children?(hash: string): ComponentChildren;
}

export function Share({ hash, needsOrigin, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [fragment, setFragment] = useState("");
  const open = async (): Promise<void> => {
    const made = await hash();
    setFragment(made);
    if (made) dialog.current?.showModal();
  };
  return (
    <>
      <button type="button" onClick={open}>
        <Icon name="share" />
        <span class="label">Share</span>
      </button>
      <dialog ref={dialog} class="share" aria-label="Share">
        {fragment &&
          (location.protocol === "file:" ? (
            <FromDisk fragment={fragment} />
          ) : (
            <Links fragment={fragment} needsOrigin={needsOrigin} />
          ))}
        <div class="row">
          {children?.(fragment)}
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </div>
      </dialog>
    </>
  );
}

function Links({ fragment, needsOrigin }: { fragment: string } & Pick<Props, "needsOrigin">): JSX.Element {
  const link = new URL(fragment, location.href).href;
  // The one file needs nothing of its frame but scripts, and leave to save a plot.
  const framed = new URL(`pleat-offline.html${fragment}${fragment.includes("?") ? "&" : "?"}embed`, location.href);
  const allowed = `allow-scripts allow-downloads${needsOrigin ? " allow-same-origin" : ""}`;
  const frame = `<iframe src="${framed.href}" sandbox="${allowed}" width="960" height="600" title="Pleat"></iframe>`;
  return (
    <>
      {link.length <= QR_BYTES ? (
        <img
          src={`data:image/svg+xml,${encodeURIComponent(renderSVG(link, { ecc: "L", border: 3 }))}`}
          alt="The link as a QR code"
        />
      ) : (
        <p>This link is too long for a QR code, and may be cut short in a message. Save it as a file instead.</p>
      )}
      {/^(localhost|127\.0\.0\.1|\[::1\])$/.test(location.hostname) && <p>This address works only on this computer.</p>}
      <Copyable label="Link" text={link} />
      <Copyable label="For slides and course pages" text={frame} />
    </>
  );
}

function FromDisk({ fragment }: { fragment: string }): JSX.Element {
  return (
    <>
      <p>
        This copy of Pleat is on your disk, so it has no address that others can open. They can add the text below to
        the address of their own copy, or of one on the web.
      </p>
      <Copyable label="The end of the link" text={fragment} />
    </>
  );
}

function Copyable({ label, text }: { label: string; text: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [attempt, setAttempt] = useState({ text: "", hasCopied: false });
  const copy = async (): Promise<void> => {
    input.current?.select();
    try {
      await navigator.clipboard.writeText(text);
      setAttempt({ text, hasCopied: true });
    } catch {
      // A page on plain HTTP, or in a frame, has no clipboard but the older one.
      setAttempt({ text, hasCopied: document.execCommand("copy") });
    }
  };
  return (
    <div class="row copyable">
      <label>
        {label}
        <input ref={input} readOnly value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
      <button type="button" aria-live="polite" onClick={copy}>
        {attempt.text !== text ? "Copy" : attempt.hasCopied ? "Copied" : "Copy it by hand"}
      </button>
    </div>
  );
}
