import { Engine, type Module } from "../src/engine/engine.ts";
import { viewFrame } from "../src/engine/frame.ts";
import type { Command, Layout, Source } from "../src/engine/protocol.ts";

export interface Moment {
  frame: number;
  /** A copy, since a view of the module's memory dies when that grows. */
  positions: Float32Array;
  warnings: string[];
}

export interface Opened {
  layout: Layout;
  start: Moment;
}

/** A host's methods, as they are from another thread. */
type Calls = {
  [Name in "open" | "step" | "countCrossings"]: (
    ...inputs: Parameters<Host[Name]>
  ) => ReturnType<Host[Name]> | Promise<Awaited<ReturnType<Host[Name]>>>;
};

/** The way to a host, wherever that runs. */
export interface Link {
  /** Rejects if the host cannot start or is closed. */
  call<Value>(request: (host: Calls) => Value | Promise<Value>): Promise<Value>;
  close(): void;
}

export const DISPOSED = "This simulation has been disposed.";

/** The side of a Simulation that is beside the WebAssembly module. */
export class Host {
  readonly #module: Promise<Module>;
  #engine!: Engine;

  constructor(module: Promise<Module>) {
    this.#module = module;
  }

  async open(source: Source): Promise<Opened> {
    this.#engine = new Engine(await this.#module, source);
    return { layout: this.#engine.layout, start: this.#moment() };
  }

  /** If a command is refused, the others still count, but no step is taken. */
  step(commands: Command[]): Moment {
    const refusals: unknown[] = [];
    for (const command of commands) {
      try {
        this.#engine.apply(command);
      } catch (refusal) {
        refusals.push(refusal);
      }
    }
    if (refusals.length > 0) throw refusals[0];
    const { divergence } = this.#engine.step();
    if (divergence) throw new Error(`The simulation diverged: ${divergence}`);
    return this.#moment();
  }

  countCrossings(): number {
    return this.#engine.countCrossings();
  }

  close(): void {
    this.#engine?.close();
  }

  #moment(): Moment {
    const warnings = this.#engine.warnings();
    const { number, positions } = viewFrame(this.#engine.frame(), this.#engine.layout);
    return { frame: number, positions: positions.slice(), warnings };
  }
}
