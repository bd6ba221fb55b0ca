// Only a lesson that names a scene needs Three.js, so its 3D view is downloaded when it is first shown.
import { signal } from "@preact/signals";
import type { ComponentType, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { downloadError } from "../../engine/protocol.ts";
import type { FilmsProps } from "./films.tsx";

const view = signal<ComponentType<FilmsProps> | "failed" | null>(null);

async function download(): Promise<void> {
  if (view.value === "failed") view.value = null;
  view.value ??= await import("./films.tsx").then(
    ({ Films }) => Films,
    () => "failed" as const,
  );
}

export function LaterFilms(props: FilmsProps): JSX.Element {
  useLayoutEffect(() => void download(), []);
  const Films = view.value;
  if (typeof Films === "function") return <Films {...props} />;
  return (
    <div class="sketch waiting" role="alert">
      {Films === "failed" && (
        <p class="fault">
          {downloadError("The 3D view could not be downloaded").message}{" "}
          <button type="button" class="remedy" onClick={download}>
            Try again
          </button>
        </p>
      )}
    </div>
  );
}
