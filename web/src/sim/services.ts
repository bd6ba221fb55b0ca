// What the lab and the lessons ask of a worker.
import { runExperiment } from "../experiments/index.ts";
import type { Outcome, Settings } from "../experiments/outcome.ts";
import { Engine, type Module } from "./engine.ts";
import type { Command, Layout, Method, Source } from "./protocol.ts";
import { type Place, type Sight, Timeline } from "./timeline.ts";

export interface Opened {
  layout: Layout;
  catalogue: Method[];
  start: Float32Array;
  sceneText: string;
}

/** One worker serves either one timeline or any number of experiments. */
export class Services {
  readonly #module: Promise<Module>;
  #timeline!: Timeline;

  constructor(module: Promise<Module>) {
    this.#module = module;
  }

  async open(source: Source): Promise<Opened> {
    const engine = new Engine(await this.#module, source);
    this.#timeline = new Timeline(engine);
    const { layout } = engine;
    return { layout, catalogue: engine.catalogue(), start: engine.frame().slice(), sceneText: engine.sceneText() };
  }

  visit(place: Place): Sight {
    return this.#timeline.visit(place);
  }

  rewrite(frame: number, commands: [number, Command][]): void {
    this.#timeline.rewrite(frame, commands);
  }

  async experiment(name: string, settings: Settings): Promise<Outcome> {
    return runExperiment(await this.#module, name, settings);
  }
}
