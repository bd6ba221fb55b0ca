import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Action, Actions, playAction } from "../parts/actions.tsx";
import { Bar } from "../parts/bar.tsx";
import { useDroppedFile } from "../parts/file-input.tsx";
import { formatNumber } from "../parts/format.ts";
import { modeQuery } from "../parts/modes.ts";
import { Plot } from "../parts/plot.tsx";
import { currentRoute, hashOf, rewriteAddress } from "../parts/route.ts";
import { Share } from "../parts/share.tsx";
import { messageOf } from "../sim/protocol.ts";
import { LaterFilms } from "./later-films.tsx";
import { isIdle, type Knob, type Lesson, numberOf } from "./lesson.ts";
import { openOwnFile } from "./own-address.ts";
import { Sitting } from "./sitting.ts";
import { Sketch } from "./sketch.tsx";
import { Story } from "./story.tsx";

interface Props {
  sitting: Sitting;
}

const ADDRESS_DELAY_MS = 150;

/** Keeps the step, the knobs and the prediction in the address, so that a reload loses none of them. */
function useAddress(sitting: Sitting): void {
  useSignalEffect(() => {
    const { step, knobs, prediction, playing, frame } = sitting;
    void [step.value, knobs.value, prediction.value, playing.value || frame.value];
    const from = currentRoute();
    // Safari allows only a few changes of address in a second, and a slider makes many.
    const timer = setTimeout(() => {
      const { path, query } = currentRoute();
      if (path !== from.path || query.get("step") !== from.query.get("step")) return;
      const own = ["step", "frame", "dragX", "dragY", ...Object.keys(sitting.lesson.knobs)];
      const others = Object.fromEntries([...query].filter(([name]) => !own.includes(name)));
      rewriteAddress(path, { ...others, ...sitting.query, predicted: prediction.value ?? false, ...modeQuery() });
    }, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  });
}

interface PageProps {
  lesson: Lesson;
  previous?: Lesson;
  next?: Lesson;
  query: URLSearchParams;
}

export function LessonPage({ lesson, previous, next, query }: PageProps): JSX.Element {
  const sitting = useMemo(() => new Sitting(lesson, query), [lesson, query]);
  useLayoutEffect(() => () => sitting.close(), [sitting]);
  useAddress(sitting);
  useDroppedFile((file) =>
    openOwnFile(file).catch((error: unknown) => {
      sitting.fault.value = messageOf(error);
    }),
  );
  const { id, address } = lesson;
  const hash = (): string => hashOf(address ? "/lesson" : `/lesson/${id}`, { ...address, ...sitting.query });
  return (
    <div class="lesson">
      <Bar title={numberOf(lesson) + lesson.title}>
        <Share hash={hash} needsOrigin={address?.src !== undefined} />
      </Bar>
      <main>
        <Figures sitting={sitting} />
        <div class="knobs">
          {Object.entries(lesson.knobs).map(([name, knob]) => (
            <KnobField key={name} sitting={sitting} name={name} knob={knob} />
          ))}
        </div>
        <Playback sitting={sitting} />
        <Story sitting={sitting} previous={previous} next={next} />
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
      {outcome.films ? (
        <LaterFilms films={outcome.films} seconds={at ?? 0} caption={caption} wireframe={sitting.lesson.wireframe} />
      ) : (
        <Sketch view={outcome.view} marks={[...outcome.still, ...marks]} caption={caption} onDrag={drag} />
      )}
      <Plot chart={outcome.chart} cursor={at} concealed={!sitting.revealed.value} />
    </div>
  );
}

function KnobField({ sitting, name, knob }: Props & { name: string; knob: Knob }): JSX.Element {
  const value = sitting.knobs.value[name];
  const disabled = isIdle(knob, sitting.knobs.value);
  const title = disabled ? "This has no effect while the other knob is as it is." : undefined;
  if ("choices" in knob) {
    return (
      <label title={title}>
        {knob.label}
        <select
          value={String(value)}
          disabled={disabled}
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
    <label title={title}>
      <span class="reading">
        {knob.label} <b>{formatNumber(Number(value))}</b>
      </span>
      <span class="slider">
        <input
          type="range"
          min={min}
          max={max}
          step={step}
          disabled={disabled}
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
