import type { JSX } from "preact";

export function Refusal({ feature }: { feature: string }): JSX.Element {
  return (
    <p class="refusal" role="alert">
      Pleat needs {feature}, which this browser lacks or has turned off. Try a current Chrome, Edge, Firefox or Safari.
    </p>
  );
}

/** What `make` builds on a WebGL context, or null if it gets none. Keep it: a browser gives a page few contexts. */
export function ifWebGl<Made>(make: () => Made): Made | null {
  try {
    return make();
  } catch {
    return null;
  }
}
