// What the lab and the lessons ask of a worker.
import { transfer } from "comlink";
import type { Exercise } from "../pages/exercises/exercise.ts";
import type { Marks } from "../pages/exercises/marking.ts";
import type { Outcome, Settings } from "../pages/lessons/experiments/outcome.ts";
import { Engine, type Module } from "./engine.ts";
import { pictureMaker } from "./picture.ts";
import {
  type Command,
  downloadError,
  type ExportFormat,
  type Layout,
  type Method,
  type Solver,
  type Source,
} from "./protocol.ts";
import { type Place, type Sight, Timeline } from "./timeline.ts";

export interface Opened {
  layout: Layout;
  catalogue: Method[];
  start: Float32Array;
  sceneText: string;
}

function noSandbox(cause: unknown): never {
  throw downloadError("The JavaScript engine could not be downloaded", cause);
}

/** One worker serves one timeline, one export, one check of a student's code, or any number of experiments. */
export class Services {
  readonly #module: Promise<Module>;
  #timeline!: Timeline;
  #pictureOf!: (frame: Float32Array) => Float32Array;
  #exporting!: Engine;

  constructor(module: Promise<Module>) {
    this.#module = module;
  }

  /** The solver's code is left out unless it `isTrusted`. */
  async open(source: Source, isTrusted: boolean): Promise<Opened> {
    const module = await this.#module;
    const engine = new Engine(module, source);
    const code = source.solver?.code;
    engine.layout.solver.code = code;
    if (code !== undefined && isTrusted) {
      const { attachCode } = await import("../script/attach.ts").catch(noSandbox);
      await attachCode(engine, module, code);
    }
    this.#timeline = new Timeline(engine);
    const { layout } = engine;
    this.#pictureOf = pictureMaker(layout, engine.frame());
    const start = this.#pictureOf(engine.frame()).slice();
    return { layout, catalogue: engine.catalogue(), start, sceneText: engine.sceneText() };
  }

  /** The index of the first solver that the core accepts for this source, or −1. Null is the scene's own. */
  async firstAccepted(source: Source, solvers: (Partial<Solver> | null)[]): Promise<number> {
    const module = await this.#module;
    return solvers.findIndex((solver) => {
      try {
        new Engine(module, { ...source, solver: solver ?? undefined }).close();
        return true;
      } catch {
        return false;
      }
    });
  }

  /** Its `data` is a picture's. */
  visit(place: Place): Sight {
    const sight = this.#timeline.visit(place);
    return { ...sight, data: this.#pictureOf(sight.data).slice() };
  }

  rewrite(frame: number, commands: [number, Command][]): void {
    this.#timeline.rewrite(frame, commands);
  }

  /** Opens a source to be saved, and gives the text of its scene. */
  async beginSaving(source: Source): Promise<string> {
    this.#exporting = new Engine(await this.#module, source);
    return this.#exporting.sceneText();
  }

  inlineMesh(path: string): string {
    return this.#exporting.inlineMesh(path);
  }

  async beginExport(source: Source, format: ExportFormat): Promise<{ frames: number; every: number }> {
    this.#exporting = new Engine(await this.#module, source);
    return this.#exporting.beginExport(format);
  }

  nextExportPart(): Uint8Array<ArrayBuffer> {
    const part = this.#exporting.nextExportPart();
    return transfer(part, [part.buffer]);
  }

  async experiment(name: string, settings: Settings, files?: Source): Promise<Outcome> {
    // Only the lessons need these, so the other pages never download them.
    const { runExperiment } = await import("../pages/lessons/experiments/index.ts").catch((cause: unknown) => {
      throw downloadError("The lessons' experiments could not be downloaded", cause);
    });
    return runExperiment(await this.#module, name, settings, files);
  }

  async mark(exercise: Exercise, code: string): Promise<Marks> {
    const { mark } = await import("../pages/exercises/marking.ts").catch(noSandbox);
    return mark(exercise, code);
  }
}
