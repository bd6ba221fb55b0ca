import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { projector, toggleProjector, useKeys } from "../lib/modes.ts";
import { Icon } from "./icon.tsx";
import logo from "./logo.svg";
import "./parts.css";

export function useTitle(title: string | undefined): void {
  useLayoutEffect(() => {
    document.title = title ? `${title} · Pleat` : "Pleat";
  }, [title]);
}

/** The top of the lab, the lessons and the exercises. */
export function Bar({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  useTitle(title);
  useKeys({ P: toggleProjector });
  return (
    <header class="bar">
      <a class="home" href="#/">
        <img src={logo} alt="Pleat" />
      </a>
      <h1>{title}</h1>
      <nav aria-label="Site">
        <a href="#/lessons">Lessons</a>
        <a href="#/exercises">Exercises</a>
        <a href="#/lab">Lab</a>
        {children}
        <button
          type="button"
          class="wide-only"
          aria-pressed={projector.value}
          aria-keyshortcuts="P"
          onClick={toggleProjector}
        >
          <Icon name="projector" />
          <span class="label">Projector</span>
        </button>
      </nav>
    </header>
  );
}
