import { Engine, type Module } from "../../../engine/engine.ts";
import type { Source } from "../../../engine/protocol.ts";
import type { Findings, Open, Outcome, Settings } from "./outcome.ts";
import { SCENE } from "./recipe.ts";
import { runScene } from "./scene.ts";

const EXPERIMENTS = import.meta.glob<(open: Open, settings: Settings) => Findings>("./each/*.ts", {
  eager: true,
  import: "run",
});

/** `files` are those of the scene that a lesson names. */
export function runExperiment(module: Module, name: string, settings: Settings, files?: Source): Outcome {
  const run = EXPERIMENTS[`./each/${name}.ts`];
  if (!run && name !== SCENE) throw new Error(`There is no experiment called ${name}. Give the lesson a "scene".`);
  const engines: Engine[] = [];
  const load = (source: Source): Engine => {
    engines.push(new Engine(module, source));
    return engines[engines.length - 1];
  };
  const open: Open = (fields) => {
    const solver = { response: "none", substeps: 1, ...fields.solver };
    const text = JSON.stringify({ version: 1, duration: 0, gravity: [0, 0, 0], ...fields, solver });
    const file = { name, bytes: new TextEncoder().encode(text) };
    return load({ kind: "scene", file, meshes: [] });
  };
  try {
    const startMs = performance.now();
    const findings = run ? run(open, settings) : runScene(load, settings, files);
    const ms = (performance.now() - startMs) / findings.frames.length;
    return { ...findings, ms, crossings: engines[0].countCrossings() };
  } finally {
    for (const engine of engines) engine.close();
  }
}
