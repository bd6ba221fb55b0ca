import type { ComponentChildren, JSX } from "preact";
import { Bar } from "./bar.tsx";

interface Props {
  title: string;
  /** For the bar. */
  buttons?: ComponentChildren;
  /** Why the visitor is here, and not on the page that they asked for. */
  fault?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of a page from which a lesson or an exercise is chosen. */
export function ListPage({ title, buttons, fault, children }: Props): JSX.Element {
  return (
    <div class="syllabus">
      <Bar title={title}>{buttons}</Bar>
      <main>
        <div role="alert">{fault && <p class="fault">{fault}</p>}</div>
        {children}
      </main>
    </div>
  );
}
