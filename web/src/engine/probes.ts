// The questions that `wasm/probes.cpp` answers about an engine's present state.
import type { Point } from "./protocol.ts";

export type Pair = [number, number];

interface WithMethod {
  method: string;
  options?: Record<string, number | boolean>;
}

export interface Probes {
  /** The fastest vibration, in rad/s, and which 3 × 3 blocks of the stiffness matrix are filled. */
  spectrum: { question: object; answer: { omega: number; mode: Point[]; blocks: Pair[] } };
  /** How a grid method gathers entries (x, y, primitive), and the pairs that each bucket gives. */
  cells: { question: WithMethod & { entries: Point[] }; answer: { entries: Point[]; pairs: Pair[] }[] };
  morton: { question: { cell: Pair }; answer: number };
  /** A new broad phase looks `steps` times for features within `reach` times their thickness. */
  detect: {
    question: WithMethod & { steps?: number; reach?: number };
    answer: {
      tests: number;
      /** Its cell entries, nodes or tracked pairs. */
      stored: number;
      /** How many contacts each step found. */
      found: number[];
      contacts: number[][];
      pairs: Pair[];
      regions: [low: Point, high: Point, level: number][];
    };
  };
  contours: { question: { positions: Point[] }; answer: { length: number; segments: [Point, Point][] } };
  /** Where these bodies pass through themselves, whether or not they may. `ends` has xyz twice for each line. */
  selfCrossings: { question: { bodies: number[] }; answer: { count: number; ends: number[] } };
  /** For each motion of four points: the impact's fraction of the step, and the rest as things stand at its end. */
  narrow: {
    question: WithMethod & { features: "vertex-face" | "edge-edge"; thickness?: number; motions: [Point[], Point[]][] };
    answer: { time: number | null; tried: number[]; weights: number[]; distance: number; volume: number }[];
  };
  /** One update of each pair of segments, towards a minimum of distance. */
  descend: { question: { pairs: Pair[] }; answer: { distance: number; next: Pair; tests: number }[] };
}
