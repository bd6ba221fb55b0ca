// The words beside the figures: one step of the lesson at a time.
import "virtual:math-font.css";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isWorthRetrying } from "../../engine/protocol.ts";
import { useKeys } from "../../lib/modes.ts";
import { hashOf } from "../../lib/route.ts";
import { encodeState, VERSION } from "../lab/link.ts";
import type { Settings } from "./experiments/outcome.ts";
import { filled, type Lesson } from "./lesson.ts";
import type { LessonSession } from "./lesson-session.ts";

function Text({ html, values, class: name }: { html: string; values: Settings; class?: string }): JSX.Element {
  // The HTML is the lesson's own file, and `filled` escapes the values.
  return <div class={name} dangerouslySetInnerHTML={{ __html: filled(html, values) }} />;
}

export function Story({
  session,
  previous,
  next,
}: {
  session: LessonSession;
  previous?: Lesson;
  next?: Lesson;
}): JSX.Element {
  const { lesson, lastStep } = session;
  const step = session.step.value;
  const [labLink, setLabLink] = useState("#/lab");
  useEffect(() => {
    if (lesson.lab) void encodeState(lesson.lab).then((state) => setLabLink(hashOf("/lab", { v: VERSION, state })));
  }, [lesson]);

  const onwards = next ? hashOf(`/lesson/${next.id}`) : "#/lessons";
  const forward = (): void => (session.step.value < lastStep ? session.next() : location.assign(onwards));
  const back = (): void => {
    if (session.step.value > 0) session.goTo(session.step.value - 1);
    else if (previous) location.assign(hashOf(`/lesson/${previous.id}`, { step: previous.states.length + 2 }));
  };
  useKeys({ PageDown: forward, ArrowRight: forward, PageUp: back, ArrowLeft: back });
  const words = useRef<HTMLDivElement>(null);
  // On a phone the buttons are at the foot of the page, and the new words at its head.
  useLayoutEffect(() => {
    words.current?.scrollTo(0, 0);
    scrollTo(0, 0);
  }, [step]);

  // Every sentence is about the knobs that gave the numbers on show. While a knob is turned those lag a little, and
  // the sentences lag with them; a new step shows nothing until its numbers have come.
  const shown = session.shown.value;
  const values = { ...lesson.given, ...(shown?.knobs ?? session.knobs.value), ...shown?.outcome.values };
  const state = lesson.states[step - 1];
  const isPrepared = session.isAsPrepared(session.knobs.value);
  const fault = session.fault.value;
  const isCurrent =
    shown !== null && (fault ? shown.knobs === session.knobs.value : isPrepared === session.isAsPrepared(shown.knobs));
  const isOwn = isCurrent && !isPrepared;
  return (
    <article class="story">
      <div class="words" ref={words} aria-live="polite" aria-busy={session.busy.value}>
        <div role="alert">
          {fault && (
            <p class="fault">
              {fault}{" "}
              {isWorthRetrying(fault) && (
                <button type="button" class="remedy" onClick={() => session.retry()}>
                  Try again
                </button>
              )}
            </p>
          )}
        </div>
        {step === 0 && <Question session={session} />}
        {state && !isCurrent && !fault && <p class="source">Running…</p>}
        {step === 1 && isCurrent && isPrepared && <Verdict session={session} />}
        {state && isCurrent && isPrepared && <Text html={state.say} values={values} />}
        {step === lastStep - 1 && (
          <>
            <h2>Why</h2>
            <Text html={lesson.why} values={values} />
            <p class="source">{lesson.source}</p>
          </>
        )}
        {step === lastStep && (
          <>
            <h2>{lesson.further ? "A larger scene" : "In the lab"}</h2>
            <Text html={lesson.further} values={values} />
            <p>
              <a href={labLink}>Open it in the lab</a>
            </p>
          </>
        )}
        {step > 0 && step < lastStep && isCurrent && (
          <Text class={state ? "result" : "result again"} html={lesson.result} values={values} />
        )}
        {state && isOwn && (
          <p class="own">
            These are your own settings. <Restore session={session} label="Use the lesson's" />
          </p>
        )}
      </div>
      <nav class="row" aria-label="Steps">
        <button type="button" disabled={step === 0 && !previous} aria-keyshortcuts="PageUp" onClick={back}>
          Back
        </button>
        <span>
          {step + 1} of {lastStep + 1}
        </span>
        <button type="button" class="onwards" aria-keyshortcuts="PageDown" onClick={forward}>
          {step === 0 ? "Run it" : step < lastStep ? "Next" : next ? "Next lesson" : "All lessons"}
        </button>
      </nav>
    </article>
  );
}

/** Puts the knobs back to those of this step. */
function Restore({ session, label }: { session: LessonSession; label: string }): JSX.Element {
  return (
    <button type="button" onClick={() => session.goTo(session.step.value)}>
      {label}
    </button>
  );
}

function Question({ session }: { session: LessonSession }): JSX.Element {
  const { setting, question, answers, given } = session.lesson;
  const values = { ...given, ...session.knobs.value };
  const predict = (index: number): void => {
    session.prediction.value = index;
  };
  if (!session.isAsPrepared(session.knobs.value)) {
    return (
      <>
        <Text html={setting} values={values} />
        <p class="own">
          <b>Predict</b> what your own settings will do, and then run them. The lesson's question is about others.{" "}
          <Restore session={session} label="Use the lesson's" />
        </p>
      </>
    );
  }
  return (
    <>
      <Text html={setting} values={values} />
      <fieldset>
        <legend>
          <b>Predict.</b> {question}
        </legend>
        {answers.map(({ text }, index) => (
          <label key={text}>
            <input
              type="radio"
              name="prediction"
              checked={session.prediction.value === index}
              onChange={() => predict(index)}
            />
            {text}
          </label>
        ))}
      </fieldset>
    </>
  );
}

function Verdict({ session }: { session: LessonSession }): JSX.Element {
  const { answers } = session.lesson;
  const own = answers[session.prediction.value ?? -1];
  return (
    <p>
      <b>{own ? (own.right ? "As you predicted:" : "Not what you predicted:") : "The answer:"}</b>{" "}
      {answers.find(({ right }) => right)?.text}.
    </p>
  );
}
