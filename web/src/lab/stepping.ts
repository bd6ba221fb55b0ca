// Moving through the shots of one step.
import type { Shot } from "../sim/protocol.ts";

export type Stride = "stage" | "iteration";

/** The next shot after `from` to stop at, or null past the last. A stage ends at its last iteration or its result. */
export function nextShot(shots: Shot[], from: number, stride: Stride): number | null {
  const endsStage = (at: number): boolean => shots[at].iteration === 0 || shots[at + 1]?.stage !== shots[at].stage;
  for (let at = from + 1; at < shots.length; at++) if (stride === "iteration" || endsStage(at)) return at;
  return null;
}

/** The run of iterations that a shot is in or has just ended. */
export function iterationsAround(shots: Shot[], at: number): Shot[] {
  let last = shots[at]?.iteration === 0 ? at - 1 : at;
  if (!shots[last]?.iteration) return [];
  while (shots[last + 1]?.iteration > shots[last].iteration) last++;
  return shots.slice(last + 1 - shots[last].iteration, last + 1);
}
