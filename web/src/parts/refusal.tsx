import type { JSX } from "preact";

export function Refusal({ feature }: { feature: string }): JSX.Element {
  return (
    <p class="refusal" role="alert">
      Pleat needs {feature}, which this browser lacks or has turned off. Try a current Chrome, Edge, Firefox or Safari.
    </p>
  );
}
