import type { Added, BodyRef, Move, Parts } from "../src/engine/control.ts";
import { Engine } from "../src/engine/engine.ts";
import { viewFrame } from "../src/engine/frame.ts";
import type { Body, Command, Layout, NamedBytes, Point, Source } from "../src/engine/protocol.ts";
import type { Loaded } from "../src/engine/thread-pool.ts";
import type { Contact } from "./types.ts";

/** A call that gets no answer. The next step reports its refusal, unless it `mayFail`. */
export type Order = (
  | Exclude<Command, { type: "grab" }>
  | { type: "grab"; body: BodyRef; vertex: number; target: Point }
  | { type: "velocity"; body: BodyRef; velocity: Point }
  | { type: "refused"; message: string }
) & { mayFail?: true };

/** The run as it stands. The arrays are copies, since a view of the module's memory dies when that grows. */
export interface Snapshot {
  frame: number;
  positions: Float32Array;
  velocities: Float32Array;
  rigids: Float32Array;
  warnings: string[];
  /** Only when they may have changed. */
  layout?: Pick<Layout, "fps"> & { bodies: Body[] };
}

/** The side of a Simulation that is beside the WebAssembly module. */
export class Host {
  readonly #loaded: Promise<Loaded>;
  #engine!: Engine;
  #reported: Layout | null = null;
  #refusal: unknown = null;

  constructor(loaded: Promise<Loaded>) {
    this.#loaded = loaded;
  }

  async open(source: Source): Promise<{ threads: number; snapshot: Snapshot }> {
    const { module, threads } = await this.#loaded;
    this.#engine = new Engine(module, source);
    return { threads: this.#engine.setThreads(threads), snapshot: this.#snapshot() };
  }

  /** If one is refused, the others still count. */
  obey(orders: Order[]): void {
    for (const order of orders) {
      try {
        if (order.type === "refused") throw new Error(order.message);
        if (order.type === "grab") this.#engine.grab(order.body, order.vertex, order.target);
        else if (order.type === "velocity") this.#engine.setVelocity(order.body, order.velocity);
        else this.#engine.apply(order);
      } catch (refusal) {
        if (!order.mayFail) this.#refusal ??= refusal;
      }
    }
  }

  /** After a refusal, it throws that and takes no step. */
  step(): { snapshot: Snapshot } {
    const refusal = this.#refusal;
    this.#refusal = null;
    if (refusal) throw refusal;
    const { divergence } = this.#engine.step();
    if (divergence) throw new Error(`The simulation diverged: ${divergence}`);
    return { snapshot: this.#snapshot() };
  }

  add(parts: Parts, files: NamedBytes[]): { added: Added; snapshot: Snapshot } {
    return { added: this.#engine.add(parts, files), snapshot: this.#snapshot() };
  }

  attach(body: BodyRef, pin: object): { name: string; snapshot: Snapshot } {
    return { name: this.#engine.attach(body, pin), snapshot: this.#snapshot() };
  }

  remove(name: BodyRef): { snapshot: Snapshot } {
    this.#engine.remove(name);
    return { snapshot: this.#snapshot() };
  }

  set(path: string, value: unknown): { snapshot: Snapshot } {
    this.#engine.set(path, value);
    return { snapshot: this.#snapshot() };
  }

  teleport(move: Move, names?: BodyRef[]): { snapshot: Snapshot } {
    this.#engine.teleport(move, names);
    return { snapshot: this.#snapshot() };
  }

  reset(): { snapshot: Snapshot } {
    this.#engine.reset();
    return { snapshot: this.#snapshot() };
  }

  save(): { state: Uint8Array; snapshot: Snapshot } {
    return { state: this.#engine.save(), snapshot: this.#snapshot() };
  }

  restore(state: Uint8Array): { snapshot: Snapshot } {
    this.#engine.restore(state);
    return { snapshot: this.#snapshot() };
  }

  contacts(): Contact[] {
    const { bodies, obstacles } = this.#engine.layout;
    return this.#engine.contacts().map(({ body, other, otherIsObstacle, position, normal }) => ({
      body: bodies[body].name,
      other: (otherIsObstacle ? obstacles : bodies)[other].name,
      position,
      normal,
    }));
  }

  countCrossings(): number {
    return this.#engine.countCrossings();
  }

  close(): void {
    this.#engine?.close();
  }

  #snapshot(): Snapshot {
    const { layout } = this.#engine;
    const [warnings, velocities] = [this.#engine.warnings(), this.#engine.velocities()];
    const { number, positions, rigids } = viewFrame(this.#engine.frame(), layout);
    const changed = layout === this.#reported ? undefined : { fps: layout.fps, bodies: layout.bodies };
    this.#reported = layout;
    return {
      frame: number,
      positions: positions.slice(),
      velocities,
      rigids: rigids.slice(),
      warnings,
      layout: changed,
    };
  }
}

/** A host's methods, which answer later if it is on another thread. */
export type Calls = {
  [Name in keyof Host]: (
    ...inputs: Parameters<Host[Name]>
  ) => ReturnType<Host[Name]> | Promise<Awaited<ReturnType<Host[Name]>>>;
};

/** The way to a host, wherever that runs. Calls arrive in the order in which they are made. */
export interface Link {
  /** Rejects if the host is closed. */
  call<Value>(request: (host: Calls) => Value | Promise<Value>): Promise<Value>;
  close(): void;
}
