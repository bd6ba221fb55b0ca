import type { FunctionName, Role } from "../engine/protocol.ts";

/** The role that each of a student's functions plays. docs/exercises.md describes them. */
export const FUNCTIONS = {
  force: "force",
  springForce: "springs",
  advance: "integrator",
  findPairs: "broadPhase",
  vertexFace: "narrowPhase",
  edgeEdge: "narrowPhase",
  correct: "response",
} as const satisfies Record<FunctionName, Role | "force" | "springs">;

export const FUNCTION_NAMES = Object.keys(FUNCTIONS) as FunctionName[];
