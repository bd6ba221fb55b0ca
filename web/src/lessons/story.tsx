// The words beside the figures: one step of the lesson at a time.
import "virtual:math-font.css";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Settings } from "../experiments/outcome.ts";
import { encodeState, VERSION } from "../lab/link.ts";
import { useKeys } from "../parts/modes.ts";
import { hashOf } from "../parts/route.ts";
import { filled, type Lesson } from "./lesson.ts";
import type { Sitting } from "./sitting.ts";

function Text({ html, values, class: name }: { html: string; values: Settings; class?: string }): JSX.Element {
  // The HTML is the lesson's own file, and `filled` escapes the values.
  return <div class={name} dangerouslySetInnerHTML={{ __html: filled(html, values) }} />;
}

export function Story({ sitting, next }: { sitting: Sitting; next?: Lesson }): JSX.Element {
  const { lesson, lastStep } = sitting;
  const step = sitting.step.value;
  const [labLink, setLabLink] = useState("#/lab");
  useEffect(() => {
    void encodeState(lesson.lab).then((state) => setLabLink(hashOf("/lab", { v: VERSION, state })));
  }, [lesson]);

  const onwards = next ? hashOf(`/lesson/${next.id}`) : "#/lessons";
  const forward = (): void =>
    sitting.step.value < lastStep ? sitting.goTo(sitting.step.value + 1) : location.assign(onwards);
  const back = (): void => sitting.goTo(sitting.step.value - 1);
  useKeys({ PageDown: forward, ArrowRight: forward, PageUp: back, ArrowLeft: back });

  const shown = sitting.shown.value;
  const values = { ...lesson.given, ...(shown?.knobs ?? sitting.knobs.value), ...shown?.outcome.values };
  const state = lesson.states[step - 1];
  const isAsPrepared = state && Object.entries(sitting.knobs.value).every(([name, value]) => state.set[name] === value);
  return (
    <article class="story">
      <div class="words" aria-live="polite" aria-busy={sitting.busy.value}>
        <div role="alert">{sitting.fault.value && <p class="fault">{sitting.fault.value}</p>}</div>
        {step === 0 && <Question sitting={sitting} values={{ ...lesson.given, ...lesson.states[0].set }} />}
        {step === 1 && <Verdict sitting={sitting} />}
        {isAsPrepared && <Text html={state.say} values={values} />}
        {step === lastStep - 1 && (
          <>
            <h2>Why</h2>
            <Text html={lesson.why} values={values} />
            <p class="source">{lesson.source}</p>
          </>
        )}
        {step === lastStep && (
          <>
            <h2>A larger scene</h2>
            <Text html={lesson.further} values={values} />
            <p>
              <a href={labLink}>Open it in the lab</a>
            </p>
          </>
        )}
        {step > 0 && step < lastStep && (
          <Text class={state ? "result" : "result again"} html={lesson.result} values={values} />
        )}
      </div>
      <nav class="row" aria-label="Steps">
        <button type="button" disabled={step === 0} aria-keyshortcuts="PageUp" onClick={back}>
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

function Question({ sitting, values }: { sitting: Sitting; values: Settings }): JSX.Element {
  const { setting, question, answers } = sitting.lesson;
  const predict = (index: number): void => {
    sitting.prediction.value = index;
  };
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
              checked={sitting.prediction.value === index}
              onChange={() => predict(index)}
            />
            {text}
          </label>
        ))}
      </fieldset>
    </>
  );
}

function Verdict({ sitting }: { sitting: Sitting }): JSX.Element {
  const { answers } = sitting.lesson;
  const own = answers[sitting.prediction.value ?? -1];
  return (
    <p>
      <b>{own ? (own.right ? "As you predicted:" : "Not what you predicted:") : "The answer:"}</b>{" "}
      {answers.find(({ right }) => right)?.text}.
    </p>
  );
}
