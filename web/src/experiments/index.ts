import { Engine, type Module } from "../sim/engine.ts";
import type { Findings, Open, Outcome, Settings } from "./outcome.ts";

const EXPERIMENTS = import.meta.glob<(open: Open, settings: Settings) => Findings>("./lessons/*.ts", {
  eager: true,
  import: "run",
});

export function runExperiment(module: Module, name: string, settings: Settings): Outcome {
  const run = EXPERIMENTS[`./lessons/${name}.ts`];
  if (!run) throw new Error(`There is no experiment called ${name}.`);
  const engines: Engine[] = [];
  const open: Open = (fields) => {
    const solver = { response: "none", substeps: 1, ...fields.solver };
    const text = JSON.stringify({ version: 1, duration: 0, gravity: [0, 0, 0], ...fields, solver });
    const file = { name, bytes: new TextEncoder().encode(text) };
    engines.push(new Engine(module, { kind: "scene", file, meshes: [] }));
    return engines[engines.length - 1];
  };
  try {
    const startMs = performance.now();
    const findings = run(open, settings);
    const ms = (performance.now() - startMs) / findings.frames.length;
    return { ...findings, ms, crossings: engines[0].countCrossings() };
  } finally {
    for (const engine of engines) engine.close();
  }
}
