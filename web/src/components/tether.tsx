import type { JSX } from "preact";
import type { Tether } from "../view/grab.ts";

/** The grab is a spring of limited force, and this line shows how far it is stretched. */
export function TetherLine({ tether }: { tether: Tether | null | undefined }): JSX.Element | null {
  if (!tether) return null;
  const { vertex, target } = tether;
  return (
    <svg class="tether" aria-hidden="true">
      <line x1={vertex.x} y1={vertex.y} x2={target.x} y2={target.y} />
      <circle class="target" cx={target.x} cy={target.y} r="11" />
      <circle class="vertex" cx={vertex.x} cy={vertex.y} r="4" />
    </svg>
  );
}
