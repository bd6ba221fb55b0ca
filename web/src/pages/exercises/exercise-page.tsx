import "virtual:math-font.css";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Bar } from "../../components/bar.tsx";
import { OpenFile, useDroppedFile } from "../../components/file-input.tsx";
import { Icon } from "../../components/icon.tsx";
import { Share } from "../../components/share.tsx";
import { messageOf } from "../../engine/protocol.ts";
import { download } from "../../lib/download.ts";
import { hashOf } from "../../lib/route.ts";
import { isMarkdown } from "../../lib/text-file.ts";
import { CodeEditor } from "../../script/editor.tsx";
import { lineOf } from "../../script/fault.ts";
import { Interface } from "../../script/interface.tsx";
import { trust } from "../../script/trust.ts";
import { encodeState, VERSION } from "../lab/link.ts";
import { openOwnFile } from "../lessons/own-address.ts";
import { Attempt } from "./attempt.ts";
import type { Exercise } from "./exercise.ts";
import { Results } from "./results.tsx";
import { keep, recall, STUDENT_KEY } from "./store.ts";
import { writeWork } from "./work-file.ts";
import "../lessons/lessons.css";
import "./exercises.css";

interface Props {
  exercise: Exercise;
  /** Tells its work from that on other exercises. */
  storageKey: string;
  /** Of this page, from `#` on. It never holds the student's code. */
  hash: string;
  next?: Exercise;
}

export function ExercisePage({ exercise, storageKey, hash, next }: Props): JSX.Element {
  const attempt = useMemo(() => new Attempt(exercise, storageKey), [exercise, storageKey]);
  useLayoutEffect(() => {
    const reread = (): void => attempt.reread();
    addEventListener("storage", reread);
    scrollTo(0, 0);
    return () => {
      removeEventListener("storage", reread);
      attempt.stop();
    };
  }, [attempt]);
  const showFault = (error: unknown): void => {
    attempt.fault.value = messageOf(error);
  };
  useDroppedFile((file) => void (isMarkdown(file) ? openOwnFile(file).catch(showFault) : attempt.open(file)));
  return (
    <div class="lesson exercise">
      <Bar title={exercise.title}>
        <Share hash={() => hash} needsOrigin />
      </Bar>
      <main>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
        <article class="words" tabIndex={0}>
          {/* `toHtml` has kept the file's text as text. */}
          <div dangerouslySetInnerHTML={{ __html: exercise.task }} />
          <p class="source">{exercise.source}</p>
          <Interface />
          {next && (
            <p>
              Next: <a href={hashOf(`/exercise/${next.id}`)}>{next.title}</a>
            </p>
          )}
        </article>
        <Desk attempt={attempt} />
      </main>
    </div>
  );
}

function Desk({ attempt }: { attempt: Attempt }): JSX.Element {
  const [code, marks] = [attempt.code.value, attempt.marks.value];
  const isStale = marks?.code !== code;
  const located = marks?.verdicts.find(({ failure }) => failure && lineOf(failure))?.failure;
  const outcome = useRef<HTMLDivElement>(null);
  // On a phone the results are below the edge of the screen.
  useLayoutEffect(() => void (marks && outcome.current?.scrollIntoView({ block: "nearest" })), [marks]);
  return (
    <section class="desk" aria-label="Your work">
      <CodeEditor
        code={code}
        fault={(!isStale && located) || null}
        onEdit={(edited) => attempt.edit(edited)}
        onRun={() => attempt.check()}
      />
      <Buttons attempt={attempt} />
      <Notices attempt={attempt} />
      <div class="outcome" ref={outcome} aria-live="polite" aria-busy={attempt.checking.value}>
        {marks && <Results key={marks} marks={marks} isStale={isStale} />}
      </div>
    </section>
  );
}

function Buttons({ attempt }: { attempt: Attempt }): JSX.Element {
  const { id, lab, starter } = attempt.exercise;
  const [student, setStudent] = useState(recall(STUDENT_KEY) ?? "");
  const rename = (name: string): void => {
    setStudent(name);
    keep(STUDENT_KEY, name);
  };
  const save = (): void =>
    download(`${id}.js`, "text/javascript", writeWork({ exercise: id, student, code: attempt.code.value }));
  const toLab = async ({ scene, text, solver }: NonNullable<Exercise["lab"]>): Promise<void> => {
    const code = attempt.code.value;
    trust(code);
    const state = await encodeState({ scene, text, code, solvers: [solver, { ...solver, code }] });
    location.assign(hashOf("/lab", { v: VERSION, state }));
  };
  const checking = attempt.checking.value;
  return (
    <div class="row">
      <button
        type="button"
        class="check"
        title="Ctrl+Enter"
        onClick={() => (checking ? attempt.stop() : attempt.check())}
      >
        <Icon name={checking ? "stop" : "play"} />
        {checking ? "Stop" : "Check"}
      </button>
      {lab && (
        <button type="button" onClick={() => toLab(lab)}>
          Run in the lab
        </button>
      )}
      <button type="button" onClick={() => attempt.replace(starter)}>
        Start again
      </button>
      <input
        aria-label="Your name, for the saved file"
        placeholder="Your name"
        value={student}
        onInput={({ currentTarget }) => rename(currentTarget.value)}
      />
      <button type="button" onClick={save}>
        <Icon name="save" />
        Save
      </button>
      <OpenFile label="Open" onFile={(file) => attempt.open(file)} />
    </div>
  );
}

function Notices({ attempt }: { attempt: Attempt }): JSX.Element {
  const replaced = attempt.replaced.value;
  return (
    <div role="alert">
      {attempt.fault.value && <p class="fault">{attempt.fault.value}</p>}
      {attempt.isUnstored.value && (
        <p class="notice">This browser will not store your work, so a reload would lose it. Save it as a file.</p>
      )}
      {replaced !== null && (
        <p class="notice">
          Your earlier code has been replaced.{" "}
          <button type="button" class="remedy" onClick={() => attempt.edit(replaced)}>
            Undo
          </button>
        </p>
      )}
    </div>
  );
}
