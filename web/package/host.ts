import type { Added, BodyRef, Move, Parts } from "../src/engine/control.ts";
import { Engine } from "../src/engine/engine.ts";
import { viewFrame } from "../src/engine/frame.ts";
import type { Body, Command, Layout, NamedBytes, Point, Source } from "../src/engine/protocol.ts";
import type { Loaded } from "../src/engine/thread-pool.ts";
import type { Contact, Forces } from "./types.ts";

/** A call that gets no answer. The next step reports its refusal, unless it `mayFail`. */
export type Order = (
  | Exclude<Command, { type: "grab" }>
  | { type: "grab"; body: BodyRef; vertex: number; target: Point }
  | { type: "velocity"; body: BodyRef; velocity: Point }
  | { type: "vertices"; name: string; world: Float32Array }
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
  layout?: Pick<Layout, "fps"> & { bodies: Body[]; obstacles: string[] };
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
        else if (order.type === "vertices") this.#reshape(order.name, order.world);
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

  forces(): Forces {
    const { layout } = this.#engine;
    const forces = this.#engine.forces();
    const named = (kind: keyof Forces) =>
      Object.fromEntries(layout[kind].map(({ name }, i) => [name, forces[kind][i]]));
    return { pins: named("pins"), obstacles: named("obstacles") };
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

  /** The core takes an obstacle's shape in its own space, which a teleport may have turned and moved. */
  #reshape(name: string, world: Float32Array): void {
    const { layout } = this.#engine;
    const index = layout.obstacles.findIndex((obstacle) => obstacle.name === name);
    if (index < 0) return; // It was removed by a call whose reply is still on its way.
    const pose = viewFrame(this.#engine.frame(), layout).poses.subarray(16 * index);
    const own = world.map((_, at) => {
      const axis = at % 3;
      let along = 0;
      for (let k = 0; k < 3; k++) along += pose[4 * axis + k] * (world[at - axis + k] - pose[12 + k]);
      return along;
    });
    this.#engine.setVertices(name, own);
  }

  #snapshot(): Snapshot {
    const { layout } = this.#engine;
    const [warnings, velocities] = [this.#engine.warnings(), this.#engine.velocities()];
    const { number, positions, rigids } = viewFrame(this.#engine.frame(), layout);
    const { fps, bodies, obstacles } = layout;
    const changed =
      layout === this.#reported ? undefined : { fps, bodies, obstacles: obstacles.map(({ name }) => name) };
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
