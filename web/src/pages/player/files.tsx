import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Icon } from "../../components/icon.tsx";
import type { Player } from "./player.ts";
import { openFiles } from "./routes.ts";

/** It lists no file types, because iOS greys out those that it does not know, and OBJ is one. */
export function OpenButton({ player }: { player: Player }): JSX.Element {
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    void openFiles(player, [...(input.files ?? [])]);
    input.value = ""; // So that the same file, mended, can be chosen again.
  };
  return (
    <label
      class="open"
      title="OBJ, STL, PLY, glTF or Gmsh, a sewing pattern, or a scene with its meshes. You can also drop them here."
    >
      <Icon name="open" />
      Open a mesh
      <input type="file" multiple onChange={onChange} />
    </label>
  );
}

/** Takes files that are dropped anywhere on the page. */
export function DropZone({ player }: { player: Player }): JSX.Element {
  // Counts elements entered less elements left, since every child that the drag passes sends both.
  const depth = useSignal(0);
  useLayoutEffect(() => {
    const end = new AbortController();
    const on = (type: "dragenter" | "dragleave" | "dragover" | "drop", act?: (files: FileList) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        act?.(event.dataTransfer.files);
      };
      addEventListener(type, listener, { signal: end.signal });
    };
    on("dragover");
    on("dragenter", () => depth.value++);
    on("dragleave", () => depth.value--);
    on("drop", (files) => {
      depth.value = 0;
      void openFiles(player, [...files]);
    });
    return () => end.abort();
  }, [player, depth]);

  return (
    <div class="drop-zone" hidden={depth.value <= 0}>
      Drop a mesh to see it fall, a figure to dress it, a pattern to sew it, or a picture to put it on the cloth. It
      stays on your machine.
    </div>
  );
}
