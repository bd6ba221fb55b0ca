import type { Role } from "../engine/protocol.ts";

/** The functions that code may define in the lab, and the role that each plays. docs/exercises.md describes them. */
export const FUNCTIONS = {
  force: "force",
  springForce: "springs",
  advance: "integrator",
  findPairs: "broadPhase",
  vertexFace: "narrowPhase",
  edgeEdge: "narrowPhase",
  correct: "response",
} as const satisfies Record<string, Role | "force" | "springs">;

export type FunctionName = keyof typeof FUNCTIONS;
export const FUNCTION_NAMES = Object.keys(FUNCTIONS) as FunctionName[];
