// Moving through the events of one step.
import type { TraceEvent } from "../../engine/protocol.ts";

export type Stride = "stage" | "iteration";

/** The next event after `from` to stop at, or null past the last. A stage ends at its last iteration or its result. */
export function nextEvent(events: TraceEvent[], from: number, stride: Stride): number | null {
  const endsStage = (at: number): boolean => events[at].iteration === 0 || events[at + 1]?.stage !== events[at].stage;
  for (let at = from + 1; at < events.length; at++) if (stride === "iteration" || endsStage(at)) return at;
  return null;
}

/** The run of iterations that an event is in or has just ended. */
export function iterationsAround(events: TraceEvent[], at: number): TraceEvent[] {
  let last = events[at]?.iteration === 0 ? at - 1 : at;
  if (!events[last]?.iteration) return [];
  while (events[last + 1]?.iteration > events[last].iteration) last++;
  return events.slice(last + 1 - events[last].iteration, last + 1);
}
