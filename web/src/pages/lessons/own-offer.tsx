import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { OpenFile, useDroppedFile } from "../../components/file-input.tsx";
import { messageOf } from "../../engine/protocol.ts";
import { openOwnFile } from "./own-address.ts";

/** Opens a Markdown file that is chosen here, or dropped anywhere on the page. */
export function OwnFileOffer({ kind }: { kind: "lesson" | "exercise" | "file" }): JSX.Element {
  const [fault, setFault] = useState("");
  const open = (file: File): void => {
    setFault("");
    openOwnFile(file).catch((error: unknown) => setFault(messageOf(error)));
  };
  useDroppedFile(open);
  return (
    <div>
      <div class="row">
        <OpenFile label={`Open your own ${kind}`} onFile={open} />
        <span class="source">It is one Markdown file. You can also drop it on this page.</span>
      </div>
      {fault && (
        <p class="fault" role="alert">
          {fault}
        </p>
      )}
    </div>
  );
}
