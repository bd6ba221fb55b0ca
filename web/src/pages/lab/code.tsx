// The Code tab: a student's own methods, as a pane beside the built-in ones.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { OpenFile } from "../../components/file-input.tsx";
import { messageOf, type Solver } from "../../engine/protocol.ts";
import { download } from "../../lib/download.ts";
import { CodeEditor } from "../../script/editor.tsx";
import { lineOf } from "../../script/fault.ts";
import { Interface } from "../../script/interface.tsx";
import { trust } from "../../script/trust.ts";
import { readWorkFile } from "../exercises/work-file.ts";
import { MAX_PANES } from "./link.ts";
import { fileNameOf } from "./link-files.ts";
import { letterOf } from "./names.ts";
import type { Props } from "./session.ts";

const EXAMPLE = `// Each function that you define takes the place of a built-in method.
// This one is a force: a whirlwind round the y axis, of 20 m/s² at 1 m.
function force(step, x, v) {
  return x.map((position, i) => scale(cross([0, 20, 0], position), step.mass[i]));
}
`;

/** What a new pane runs where the first has the real-time solver, which has no parts to replace. */
const TEXTBOOK: Partial<Solver> = { response: ["bridson"] };

export function Code({ session }: Props): JSX.Element {
  const panes = session.transport.panes.value;
  const solvers = session.setup.value?.solvers ?? [];
  const own = solvers.flatMap((solver, index) => (solver?.code === undefined ? [] : [{ index, code: solver.code }]));
  const code = session.code.value ?? own[0]?.code ?? EXAMPLE;
  const [refusal, setRefusal] = useState({ code: "", message: "" });
  const stopped = own.find((pane) => pane.code === code && lineOf(panes[pane.index].sight.value?.divergence ?? ""));
  const atOpening = own.some((pane) => pane.code === code) && session.transport.fault.value;
  const fault =
    (refusal.code === code && refusal.message) ||
    (stopped && panes[stopped.index].sight.value?.divergence) ||
    (atOpening && lineOf(atOpening) ? atOpening : null);

  const edit = (text: string): void => {
    session.code.value = text;
  };
  const runIn = async (index: number): Promise<void> => {
    const { solver } = (panes[index] ?? panes[0]).opened.layout;
    const next = { ...(solver.response.includes("realtime") ? TEXTBOOK : solver), code };
    trust(code);
    edit(code);
    const reason = await session.useSolvers(
      solvers.toSpliced(index, 1, next),
      panes.map((pane, k) => (k === index ? undefined : pane)),
    );
    setRefusal({ code, message: reason?.replaceAll(`${fileNameOf(session.setup.value?.scene ?? "")}: `, "") ?? "" });
    if (reason !== null) return;
    session.transport.fault.value = null;
    session.transport.play(true);
  };
  const open = (file: File): Promise<void> =>
    readWorkFile(file).then(
      (work) => edit(work.code),
      (error: unknown) => setRefusal({ code, message: messageOf(error) }),
    );
  const hasRoom = panes.length < MAX_PANES;
  return (
    <>
      <div class="row">
        {own.map(({ index }) => (
          <button key={index} type="button" onClick={() => runIn(index)}>
            Run in {letterOf(index)}
          </button>
        ))}
        <button type="button" disabled={!hasRoom} onClick={() => runIn(panes.length)}>
          Run in a new pane
        </button>
        <button type="button" onClick={() => download("method.js", "text/javascript", code)}>
          Save
        </button>
        <OpenFile label="Open code" onFile={open} />
      </div>
      {own.map(
        (pane) =>
          pane.code !== code && (
            <p key={pane.index} class="note">
              Pane {letterOf(pane.index)} has other code.{" "}
              <button type="button" class="link" onClick={() => edit(pane.code)}>
                Show it here
              </button>
            </p>
          ),
      )}
      <div role="alert">{fault && <p class="fault">{fault}</p>}</div>
      <CodeEditor
        code={code}
        fault={fault}
        onEdit={edit}
        onRun={() => (own.length > 0 || hasRoom) && runIn(own[0]?.index ?? panes.length)}
      />
      <Interface />
    </>
  );
}
