import type { JSX } from "preact";
import { type Action, Actions, playAction } from "../../components/actions.tsx";
import type { Props } from "./session.ts";

export function Controls({ session: { transport } }: Props): JSX.Element {
  const { playing, slow, frame, events, panes } = transport;
  const toggleSlow = (): void => {
    slow.value = !slow.value;
  };
  const actions: Action[] = [
    playAction(playing.value, () => transport.play(!playing.value)),
    { label: "Reset", icon: "reset", keys: ["R"], run: () => transport.reset() },
    { label: "Slow", icon: "slow", keys: ["S"], pressed: slow.value, run: toggleSlow },
    { label: "Back", icon: "back", keys: [",", "PageUp"], run: () => transport.stepFrames(-1) },
    { label: "Frame", icon: "step", keys: ["."], run: () => transport.stepFrames(1) },
    { label: "Stage", icon: "stage", keys: ["T", "PageDown"], run: () => transport.stepInside("stage") },
    { label: "Iteration", icon: "iteration", keys: ["I"], run: () => transport.stepInside("iteration") },
  ];
  const rewind = (to: number): void => {
    transport.play(false);
    transport.goTo(to);
  };
  const reached = Math.max(0, ...panes.value.map(({ sight, samples }) => (sight.value ? samples.length - 1 : 0)));
  const seconds = frame.value / (panes.value[0]?.opened.layout.fps ?? 1);
  const isReplaying = panes.value.some(({ sight }) => sight.value?.arrived === false);
  return (
    <div class="transport">
      <label class="timeline">
        <span>
          {isReplaying ? "Replaying to frame" : events.value ? "After frame" : "Frame"} {frame.value} ·{" "}
          {seconds.toFixed(2)} s
        </span>
        <input
          type="range"
          max={reached}
          value={frame.value}
          onInput={(event) => rewind(event.currentTarget.valueAsNumber)}
        />
      </label>
      <Actions actions={actions} />
    </div>
  );
}
