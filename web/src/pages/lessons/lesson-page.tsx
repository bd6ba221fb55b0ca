import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Action, Actions, playAction } from "../../components/actions.tsx";
import { Bar } from "../../components/bar.tsx";
import { useDroppedFile } from "../../components/file-input.tsx";
import { Plot } from "../../components/plot.tsx";
import { Share } from "../../components/share.tsx";
import { messageOf } from "../../engine/protocol.ts";
import { formatNumber } from "../../lib/format.ts";
import { modeQuery } from "../../lib/modes.ts";
import { currentRoute, hashOf, rewriteAddress } from "../../lib/route.ts";
import { LaterFilms } from "./later-films.tsx";
import { isIdle, type Knob, type Lesson, numberOf } from "./lesson.ts";
import { LessonSession } from "./lesson-session.ts";
import { openOwnFile } from "./own-address.ts";
import { Sketch } from "./sketch.tsx";
import { Story } from "./story.tsx";

interface Props {
  session: LessonSession;
}

const ADDRESS_DELAY_MS = 150;

/** Keeps the step, the knobs and the prediction in the address, so that a reload loses none of them. */
function useAddress(session: LessonSession): void {
  useSignalEffect(() => {
    const { step, knobs, prediction, playing, frame } = session;
    void [step.value, knobs.value, prediction.value, playing.value || frame.value];
    const from = currentRoute();
    // Safari allows only a few changes of address in a second, and a slider makes many.
    const timer = setTimeout(() => {
      const { path, query } = currentRoute();
      if (path !== from.path || query.get("step") !== from.query.get("step")) return;
      const own = ["step", "frame", "dragX", "dragY", ...Object.keys(session.lesson.knobs)];
      const others = Object.fromEntries([...query].filter(([name]) => !own.includes(name)));
      rewriteAddress(path, { ...others, ...session.query, predicted: prediction.value ?? false, ...modeQuery() });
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
  const session = useMemo(() => new LessonSession(lesson, query), [lesson, query]);
  useLayoutEffect(() => () => session.close(), [session]);
  useAddress(session);
  useDroppedFile((file) =>
    openOwnFile(file).catch((error: unknown) => {
      session.fault.value = messageOf(error);
    }),
  );
  const { id, address } = lesson;
  const hash = (): string => hashOf(address ? "/lesson" : `/lesson/${id}`, { ...address, ...session.query });
  return (
    <div class="lesson">
      <Bar title={numberOf(lesson) + lesson.title}>
        <Share hash={hash} needsOrigin={address?.src !== undefined} />
      </Bar>
      <main>
        <Figures session={session} />
        <div class="knobs">
          {Object.entries(lesson.knobs).map(([name, knob]) => (
            <KnobField key={name} session={session} name={name} knob={knob} />
          ))}
        </div>
        <Playback session={session} />
        <Story session={session} previous={previous} next={next} />
      </main>
    </div>
  );
}

function Figures({ session }: Props): JSX.Element {
  const outcome = session.shown.value?.outcome;
  if (!outcome) return <p class="figures waiting">{session.fault.value ? "" : "Starting the simulation…"}</p>;
  const { caption, marks, at } = outcome.frames[session.frame.value];
  const drag = ([x, y]: number[]): void => session.set({ dragX: Number(x.toFixed(4)), dragY: Number(y.toFixed(4)) });
  return (
    <div
      class="figures"
      aria-busy={session.busy.value}
      data-status=""
      data-view={session.lesson.id}
      data-frame={session.frame.value}
      data-transport="copied"
      data-threads="1"
      data-ms={outcome.ms.toFixed(2)}
      data-crossings={outcome.crossings}
    >
      {outcome.films ? (
        <LaterFilms films={outcome.films} seconds={at ?? 0} caption={caption} wireframe={session.lesson.wireframe} />
      ) : (
        <Sketch view={outcome.view} marks={[...outcome.still, ...marks]} caption={caption} onDrag={drag} />
      )}
      <Plot chart={outcome.chart} cursor={at} concealed={!session.revealed.value} />
    </div>
  );
}

function KnobField({ session, name, knob }: Props & { name: string; knob: Knob }): JSX.Element {
  const value = session.knobs.value[name];
  const disabled = isIdle(knob, session.knobs.value);
  const title = disabled ? "This has no effect while the other knob is as it is." : undefined;
  if ("choices" in knob) {
    return (
      <label title={title}>
        {knob.label}
        <select
          value={String(value)}
          disabled={disabled}
          onChange={({ currentTarget }) => session.set({ [name]: knob.choices[currentTarget.selectedIndex].value })}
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
  const marked = knob.mark && session.revealed.value ? session.shown.value?.outcome.values[knob.mark] : undefined;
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
          onInput={({ currentTarget }) => session.set({ [name]: currentTarget.valueAsNumber })}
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

function Playback({ session }: Props): JSX.Element {
  const frame = session.frame.value;
  const actions: Action[] = [
    playAction(session.playing.value, () => session.togglePlay()),
    { label: "Step", icon: "step", keys: ["."], run: () => session.scrub(session.frame.value + 1) },
    { label: "Reset", icon: "reset", keys: ["R"], run: () => session.reset() },
  ];
  return (
    <div class="playback">
      <Actions actions={actions} />
      <input
        type="range"
        aria-label="Moment"
        max={session.lastFrame}
        value={frame}
        onInput={({ currentTarget }) => session.scrub(currentTarget.valueAsNumber)}
      />
    </div>
  );
}
