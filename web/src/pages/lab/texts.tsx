// The tools that need an editor, which is downloaded when one of them is first opened.
import "virtual:math-font.css";
import { files, methods } from "virtual:sources";
import { cpp } from "@codemirror/lang-cpp";
import { json } from "@codemirror/lang-json";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { basicSetup, EditorView } from "codemirror";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { download } from "../../lib/download.ts";
import { sceneCompletion } from "./completion.ts";
import { placeFaults } from "./faults.ts";
import { fileNameOf } from "./link-files.ts";
import type { Props } from "./session.ts";
import { OVERTAKEN } from "./session.ts";

export { Code } from "./code.tsx";

const TYPING_PAUSE_MS = 500;

function basics(label: string): Extension {
  return [basicSetup, EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" })];
}

export function Sources({ session }: Props): JSX.Element {
  const panes = session.transport.panes.value;
  const running = [...new Set(panes.flatMap(({ opened }) => opened.layout.running.toReversed()))];
  const [wanted, setWanted] = useState({ id: "", path: "" });
  const id = running.includes(wanted.id) ? wanted.id : running[0];
  const { paths = [], formulas = "" } = methods[id] ?? {};
  const path = paths.includes(wanted.path) ? wanted.path : paths[0];
  const method = panes[0].opened.catalogue.find((entry) => entry.id === id);

  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const extensions = [basics("Source code"), cpp(), EditorView.lineWrapping, EditorState.readOnly.of(true)];
    const view = new EditorView({ doc: files[path], extensions, parent: parent.current ?? undefined });
    return () => view.destroy();
  }, [path]);

  return (
    <>
      <label class="field">
        Method
        <select value={id} onChange={(event) => setWanted({ id: event.currentTarget.value, path: "" })}>
          {running.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <p class="note">
        {method?.summary} <cite>({method?.source})</cite>
      </p>
      {/* Made from formulas.md when the page is built. */}
      <div dangerouslySetInnerHTML={{ __html: formulas }} />
      <select aria-label="File" value={path} onChange={(event) => setWanted({ id, path: event.currentTarget.value })}>
        {paths.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <div class="code" ref={parent} />
    </>
  );
}

export function SceneEditor({ session }: Props): JSX.Element {
  const [faults, setFaults] = useState("");
  const parent = useRef<HTMLDivElement>(null);
  const name = fileNameOf(session.setup.value?.scene ?? "");
  const textNow = (): string => session.draft.peek() ?? session.transport.panes.peek()[0].opened.sceneText;

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const apply = async (): Promise<void> => {
      timer = undefined;
      const text = view.state.doc.toString();
      const refusal = await session.edit(text);
      if (refusal === OVERTAKEN || text !== view.state.doc.toString()) return;
      const messages = refusal?.replaceAll(`${name}: `, "") ?? "";
      setFaults(messages);
      const placed = messages ? placeFaults(text, messages) : [];
      view.dispatch(
        setDiagnostics(
          view.state,
          placed.map((fault) => ({ ...fault, severity: "error" })),
        ),
      );
    };
    const onEdit = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      session.draft.value = state.doc.toString();
      clearTimeout(timer);
      timer = setTimeout(apply, TYPING_PAUSE_MS);
    });
    const extensions = [basics("Scene file"), json(), sceneCompletion, lintGutter(), onEdit];
    const view = new EditorView({ doc: textNow(), extensions, parent: parent.current ?? undefined });
    if (session.draft.peek() !== undefined) void apply();
    const visit = session.visit.peek();
    return () => {
      clearTimeout(timer);
      if (timer && visit === session.visit.peek()) void session.edit(view.state.doc.toString());
      view.destroy();
    };
  }, [session]);

  const overridden = session.setup.value?.solvers.some((solver) => solver !== null);
  return (
    <>
      <div class="row">
        <p class="note">
          It starts again as you type. Point at a key for its meaning; a quote or Ctrl+Space lists what may follow.
          {overridden && " Choices under Methods replace its solver."}
        </p>
        <button type="button" onClick={() => download(name, "application/json", textNow())}>
          Save
        </button>
      </div>
      <div role="alert">{faults && <p class="fault">{faults}</p>}</div>
      <div class="code" ref={parent} />
    </>
  );
}
