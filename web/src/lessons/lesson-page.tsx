import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Action, Actions, playAction } from "../parts/actions.tsx";
import { Bar } from "../parts/bar.tsx";
import { formatNumber } from "../parts/format.ts";
import { Plot } from "../parts/plot.tsx";
import { hashOf } from "../parts/route.ts";
import { Share } from "../parts/share.tsx";
import type { Knob, Lesson } from "./lesson.ts";
import { Sitting } from "./sitting.ts";
import { Sketch } from "./sketch.tsx";
import { Story } from "./story.tsx";

interface Props {
  sitting: Sitting;
}

export function LessonPage({
  lesson,
  next,
  query,
}: {
  lesson: Lesson;
  next?: Lesson;
  query: URLSearchParams;
}): JSX.Element {
  const sitting = useMemo(() => new Sitting(lesson, query), [lesson, query]);
  useLayoutEffect(() => () => sitting.close(), [sitting]);
  const hash = (): string => {
    const knobs = Object.entries(sitting.knobs.value).map(([name, value]) => [name, String(value)]);
    const state = { step: sitting.step.value, frame: sitting.frame.value, ...Object.fromEntries(knobs) };
    const isFresh = !sitting.revealed.value && sitting.knobs.value === lesson.states[0].set;
    return hashOf(`/lesson/${lesson.id}`, isFresh ? {} : state);
  };
  return (
    <div class="lesson">
      <Bar title={`${lesson.number}. ${lesson.title}`}>
        <Share hash={hash} />
      </Bar>
      <main>
        <Figures sitting={sitting} />
        <div class="knobs">
          {Object.entries(lesson.knobs).map(([name, knob]) => (
            <KnobField key={name} sitting={sitting} name={name} knob={knob} />
          ))}
        </div>
        <Playback sitting={sitting} />
        <Story sitting={sitting} next={next} />
      </main>
    </div>
  );
}

function Figures({ sitting }: Props): JSX.Element {
  const outcome = sitting.shown.value?.outcome;
  if (!outcome) return <p class="figures waiting">{sitting.fault.value ? "" : "Starting the simulation…"}</p>;
  const { caption, marks, at } = outcome.frames[sitting.frame.value];
  const drag = ([x, y]: number[]): void => sitting.set({ dragX: Number(x.toFixed(4)), dragY: Number(y.toFixed(4)) });
  return (
    <div
      class="figures"
      aria-busy={sitting.busy.value}
      data-status=""
      data-view={sitting.lesson.id}
      data-frame={sitting.frame.value}
      data-transport="copied"
      data-threads="1"
      data-ms={outcome.ms.toFixed(2)}
      data-crossings={outcome.crossings}
    >
      <Sketch view={outcome.view} marks={[...outcome.still, ...marks]} caption={caption} onDrag={drag} />
      <Plot chart={outcome.chart} cursor={at} concealed={!sitting.revealed.value} />
    </div>
  );
}

function KnobField({ sitting, name, knob }: Props & { name: string; knob: Knob }): JSX.Element {
  const value = sitting.knobs.value[name];
  if ("choices" in knob) {
    return (
      <label>
        {knob.label}
        <select
          value={String(value)}
          onChange={({ currentTarget }) => sitting.set({ [name]: knob.choices[currentTarget.selectedIndex].value })}
        >
          {knob.choices.map((choice) => (
            <option key={choice.label} value={String(choice.value)}>
              {choice.label}
            </option>
          ))}
        </select>
      </label>
    );
  }
  const { min, max, step } = knob;
  const marked = knob.mark && sitting.revealed.value ? sitting.shown.value?.outcome.values[knob.mark] : undefined;
  return (
    <label>
      <span class="reading">
        {knob.label} <b>{formatNumber(Number(value))}</b>
      </span>
      <span class="slider">
        <input
          type="range"
          min={min}
          max={max}
          step={step}
          value={Number(value)}
          onInput={({ currentTarget }) => sitting.set({ [name]: currentTarget.valueAsNumber })}
        />
        {typeof marked === "number" && (
          <span
            class="marked"
            title={knob.mark}
            style={{ left: `calc(8px + (100% - 16px) * ${(marked - min) / (max - min)})` }}
          />
        )}
      </span>
    </label>
  );
}

function Playback({ sitting }: Props): JSX.Element {
  const frame = sitting.frame.value;
  const actions: Action[] = [
    playAction(sitting.playing.value, () => sitting.togglePlay()),
    { label: "Step", icon: "step", keys: ["."], run: () => sitting.scrub(sitting.frame.value + 1) },
    { label: "Reset", icon: "reset", keys: ["R"], run: () => sitting.reset() },
  ];
  return (
    <div class="playback">
      <Actions actions={actions} />
      <input
        type="range"
        aria-label="Moment"
        max={sitting.lastFrame}
        value={frame}
        onInput={({ currentTarget }) => sitting.scrub(currentTarget.valueAsNumber)}
      />
    </div>
  );
}
