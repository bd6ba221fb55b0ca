import { javascript } from "@codemirror/lang-javascript";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { basicSetup, EditorView } from "codemirror";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { causeOf, lineOf } from "./fault.ts";

interface Props {
  code: string;
  /** A message that starts with a line is shown at that line. */
  fault: string | null;
  onEdit(code: string): void;
  /** Ctrl+Enter calls it. */
  onRun(): void;
}

/** A `code` that differs from what was typed replaces it as an edit does, so that Undo brings it back. */
export function CodeEditor(props: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;
  const { code, fault } = props;

  useLayoutEffect(() => {
    const run = (): boolean => {
      latest.current.onRun();
      return true;
    };
    const extensions = [
      Prec.highest(keymap.of([{ key: "Mod-Enter", run }])),
      basicSetup,
      javascript(),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Your code", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && state.doc.toString() !== latest.current.code) latest.current.onEdit(state.doc.toString());
      }),
    ];
    view.current = new EditorView({ doc: latest.current.code, extensions, parent: parent.current ?? undefined });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== code) view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: code } });
  }, [code]);

  useLayoutEffect(() => {
    if (!view.current) return;
    const { state } = view.current;
    const number = fault && lineOf(fault);
    const line = number && number <= state.doc.lines ? state.doc.line(number) : null;
    const marks: Diagnostic[] =
      line && fault ? [{ from: line.from, to: line.to, severity: "error", message: causeOf(fault) }] : [];
    view.current.dispatch(setDiagnostics(state, marks), line ? { effects: EditorView.scrollIntoView(line.from) } : {});
  }, [fault]);

  return <div class="code" ref={parent} />;
}
