// The two ways in which the lessons and the exercises take a file.
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Icon } from "./icon.tsx";

export function OpenFile({ label, onFile }: { label: string; onFile(file: File): void }): JSX.Element {
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    if (input.files?.[0]) onFile(input.files[0]);
    input.value = ""; // So that the same file, mended, can be chosen again.
  };
  return (
    <label class="open">
      <Icon name="open" />
      {label}
      <input type="file" onChange={onChange} />
    </label>
  );
}

/** Takes a file that is dropped anywhere on the page, before an editor can paste its text. */
export function useDroppedFile(onFile: (file: File) => void): void {
  useLayoutEffect(() => {
    const end = new AbortController();
    const take = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event.type === "drop" && event.dataTransfer.files[0]) onFile(event.dataTransfer.files[0]);
    };
    for (const type of ["dragover", "drop"] as const)
      addEventListener(type, take, { capture: true, signal: end.signal });
    return () => end.abort();
  }, [onFile]);
}
