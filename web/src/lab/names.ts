import type { Pane } from "./pane.ts";

export function letterOf(index: number): string {
  return "ABCD"[index];
}

/** A pane's response, and the methods that set it apart from other textbook pipelines on show. */
export function nameOf(pane: Pane, panes: Pane[]): string {
  const { running, solver } = pane.opened.layout;
  const pipelines = panes.map(({ opened }) => opened.layout.running).filter((ids) => ids.length > 1);
  const unusual = running.filter((id) => pipelines.some((ids) => !ids.includes(id)));
  return [...new Set([...solver.response, ...unusual])].join(", ");
}
