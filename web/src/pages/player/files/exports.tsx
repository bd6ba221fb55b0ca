// The dialog of things to save. It is downloaded when first opened.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ExportFormat, messageOf, type Source } from "../../../engine/protocol.ts";
import type { Player } from "../player.ts";
import { savePicture, saveVideo } from "./film.ts";
import { saveRun, saveScene, stemOf } from "./save.ts";
import "./files.css";

const RUNS: [ExportFormat, string][] = [
  ["glb", "Animated glTF"],
  ["pc2", "PC2 point cache"],
  ["obj", "OBJ frames"],
];

interface Props {
  player: Player;
  source: Source;
  onClose(): void;
}

export function Exports({ player, source, onClose }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [progress, setProgress] = useState("");
  const [work, setWork] = useState<AbortController | null>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useLayoutEffect(() => () => work?.abort(), [work]);

  const start = async (save: (signal: AbortSignal) => Promise<void>): Promise<void> => {
    const end = new AbortController();
    setWork(end);
    setProgress("");
    await save(end.signal).catch((error: unknown) => setProgress(messageOf(error)));
    setWork(null);
  };
  const record = (): void => {
    const end = new AbortController();
    player.recording.value = end;
    player.paused.value = false;
    player.attempt(
      saveVideo(player.viewport, stemOf(source), end.signal).finally(() => {
        player.recording.value = null;
      }),
    );
    onClose();
  };
  const button = (label: string, onClick: () => void): JSX.Element => (
    <button key={label} type="button" disabled={work !== null} onClick={onClick}>
      {label}
    </button>
  );

  return (
    <dialog ref={dialog} class="saving" aria-label="Export" onClose={onClose}>
      <h3>What you see</h3>
      <div>
        {button("PNG picture", () => start(() => savePicture(player.viewport, stemOf(source))))}
        {button("Record a video", record)}
        {button("Scene file", () => start(() => saveScene(source)))}
      </div>
      <h3>The motion</h3>
      <p>The scene runs again from its start and for its duration, with what you have added but without your pulls.</p>
      <div>
        {RUNS.map(([format, label]) =>
          button(label, () => start((signal) => saveRun(source, format, setProgress, signal))),
        )}
      </div>
      <footer>
        <p role="status">{progress}</p>
        <button type="button" onClick={onClose}>
          {work ? "Cancel" : "Close"}
        </button>
      </footer>
    </dialog>
  );
}
