import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { renderSVG } from "uqr";
import { Icon } from "./icon.tsx";

/** The most that a QR code holds. */
const QR_BYTES = 2953;

interface Props {
  /** The part of the address from `#` on. */
  hash(): string | Promise<string>;
  children?: ComponentChildren;
}

export function Share({ hash, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [fragment, setFragment] = useState("");
  const open = async (): Promise<void> => {
    setFragment(await hash());
    dialog.current?.showModal();
  };
  const link = new URL(fragment, location.href).href;
  // The one file needs nothing of its frame but scripts.
  const framed = new URL(`pleat-offline.html${fragment}${fragment.includes("?") ? "&" : "?"}embed`, location.href);
  const frame = `<iframe src="${framed.href}" sandbox="allow-scripts" width="960" height="600" title="Pleat"></iframe>`;
  return (
    <>
      <button type="button" onClick={open}>
        <Icon name="share" />
        <span class="label">Share</span>
      </button>
      <dialog ref={dialog} class="share" aria-label="Share">
        {fragment &&
          (link.length <= QR_BYTES ? (
            <img
              src={`data:image/svg+xml,${encodeURIComponent(renderSVG(link, { ecc: "L", border: 3 }))}`}
              alt="The link as a QR code"
            />
          ) : (
            <p>This link is too long for a QR code, and may be cut short in a message. Save it as a file instead.</p>
          ))}
        <label>
          Link
          <input readOnly value={link} onFocus={({ currentTarget }) => currentTarget.select()} />
        </label>
        <label>
          For slides and course pages
          <input readOnly value={frame} onFocus={({ currentTarget }) => currentTarget.select()} />
        </label>
        <div class="row">
          {children}
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </div>
      </dialog>
    </>
  );
}
