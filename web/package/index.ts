// The npm package: all that it exports. Metres, seconds and kilograms; y is up.
import { type Camera, type Material, type Mesh, MeshStandardMaterial, type Object3D } from "three";
import { Clock } from "../src/engine/clock.ts";
import type { NamedBytes } from "../src/engine/protocol.ts";
import { DetailBinding } from "./bindings/detail.ts";
import { RigidBinding } from "./bindings/rigid.ts";
import { TubeBinding } from "./bindings/tube.ts";
import { type Draggable, listenForDrags } from "./drag.ts";
import type { Calls, Link, Order, Snapshot } from "./host.ts";
import { connect } from "./link.ts";
import { isThree, placementOf, plainMesh, worldMatrixOf } from "./meshes.ts";
import { type Members, Roster } from "./roster.ts";
import { type Translated, toJson, translate } from "./scene-text.ts";
import type {
  Added,
  Body,
  BodyName,
  Contact,
  FileOptions,
  Forces,
  LoadOptions,
  Move,
  Orientation,
  Parts,
  Pin,
  Point,
  Pose,
  Scene,
  Vector,
} from "./types.ts";

export type * from "./types.ts";

/**
 * One running scene. In a browser it has a worker of its own.
 *
 * Calls take effect in the order in which they are made, and one that is refused changes nothing. If it returns a promise,
 * that rejects; if it returns nothing, the next step does.
 */
export class Simulation {
  /** How many it runs on. That is one unless the page is cross-origin isolated, and the scene large enough. */
  readonly threads: number;
  readonly #link: Link;
  readonly #roster = new Roster();
  readonly #clock = new Clock();
  readonly #life = new AbortController();
  /** What a reset brings back, and what each saved state does. */
  readonly #loaded: Members;
  readonly #saved = new WeakMap<Uint8Array, Members>();
  #fps = 0;
  #frame = 0;
  #warnings: readonly string[] = [];
  #orders: Order[] = [];
  #advancing: Promise<void> | null = null;

  /** `scene` may be the text of a scene file. Rejects with the place and the cause of each fault in it. */
  static async load(scene: Scene | string, { files, threads = Infinity }: LoadOptions = {}): Promise<Simulation> {
    if (!(threads >= 1)) throw new Error(`threads: must be at least 1, and is ${threads}`);
    const translated = typeof scene === "string" ? null : translate({ version: 1, ...scene }, "scene", new Map());
    const file = {
      name: "scene",
      bytes: bytesOf(typeof scene === "string" ? scene : JSON.stringify(translated?.json)),
    };
    const link = await connect(Math.floor(threads));
    try {
      const opened = await link.call((host) => host.open({ kind: "scene", file, meshes: namedBytes(files) }));
      return new Simulation(link, opened.threads, opened.snapshot, translated);
    } catch (error) {
      link.close();
      throw error;
    }
  }

  private constructor(link: Link, threads: number, snapshot: Snapshot, translated: Translated | null) {
    this.#link = link;
    this.threads = threads;
    this.#show(snapshot);
    const names = { bodies: this.bodies.map(({ name }) => name), obstacles: snapshot.layout?.obstacles ?? [] };
    if (translated) this.#roster.bind(translated, names);
    this.#loaded = this.#roster.members;
  }

  /** Those in the scene now, in the order in which they came. */
  get bodies(): readonly Body[] {
    return this.#roster.bodies;
  }

  /** Throws if there is none of that name or number. */
  body(name: BodyName): Body {
    return this.#roster.find(name, "body");
  }

  /** Simulated seconds so far. */
  get time(): number {
    return this.#frame / this.#fps;
  }

  /** The seconds that one step simulates. */
  get frameSeconds(): number {
    return 1 / this.#fps;
  }

  /** Repairs to the input, and whatever has given way so far. */
  get warnings(): readonly string[] {
    return this.#warnings;
  }

  /** Advances one frame, and updates the meshes. Rejects if a command was refused or the run has diverged. */
  async step(): Promise<void> {
    for (const [name, figure] of this.#roster.figures)
      this.#order({ type: "vertices", name, world: figure.positions() });
    await this.#change((host) => host.step());
  }

  /**
   * Steps as many frames as have come due by `nowMs`, so that speed is the same at any refresh rate. `beforeStep`
   * gets the time at which each will end. While it works, a further call only waits for it.
   */
  advance(nowMs: number, beforeStep?: (time: number) => void): Promise<void> {
    const { signal } = this.#life;
    const catchUp = async (): Promise<void> => {
      for (let due = this.#clock.tick(nowMs, this.#fps); due > 0 && !signal.aborted; due--) {
        beforeStep?.((this.#frame + 1) / this.#fps);
        // A loop that is being torn down should not have to catch this.
        await this.step().catch((error: unknown) => (signal.aborted ? undefined : Promise.reject(error)));
      }
    };
    this.#advancing ??= catchUp().finally(() => {
      this.#advancing = null;
    });
    return this.#advancing;
  }

  /** Moves the named pin or obstacle there during the next step. An object gives its world pose. */
  setPose(name: string, pose: Pose | Object3D): void {
    // It follows that object already.
    if (this.#roster.figures.get(name)?.object === pose) return;
    const { position, quaternion = [0, 0, 0, 1] as const } =
      "isObject3D" in pose ? placementOf(worldMatrixOf(pose)) : pose;
    const cause = this.#roster.whyImmovable(name, pose);
    if (cause) this.#order({ type: "refused", message: `cannot move "${name}": ${cause}` });
    else this.#order({ type: "pose", name, position: vectorOf(position), quaternion: quaternionOf(quaternion) });
  }

  /** `gust`, from 0 to 1, is the share by which the speed wanders. */
  setWind(velocity: Point, gust = 0): void {
    this.#order({ type: "wind", velocity: vectorOf(velocity), gust });
  }

  /** Coulomb's coefficient, wherever an obstacle has none of its own. */
  setFriction(friction: number): void {
    this.#order({ type: "friction", friction });
  }

  /** Pulls one of the body's vertices towards `target` with a spring of limited force, in place of any other. */
  grab(body: BodyName, vertex: number, target: Point): void {
    this.#order({ type: "grab", body, vertex, target: vectorOf(target) });
  }

  release(): void {
    this.#order({ type: "release" });
  }

  /** Of all its vertices. */
  setVelocity(body: BodyName, velocity: Point): void {
    this.#order({ type: "velocity", body, velocity: vectorOf(velocity) });
  }

  /** Appends to the scene. What is there keeps its state and its rest shape. A start across anything is refused. */
  async add(parts: Parts, { files }: FileOptions = {}): Promise<Added> {
    const translated = translate(parts, "add", this.#roster.rewritten());
    const { added } = await this.#change((host) => host.add(translated.json, namedBytes(files)), {
      after: (reply) => this.#roster.bind(translated, reply.added),
    });
    return added;
  }

  /** Takes a body, an obstacle, a pin or a join away. A body's meshes stay as they last were. */
  async remove(name: BodyName): Promise<void> {
    await this.#change((host) => host.remove(name));
  }

  /** Adds a pin, written as in a scene, at the vertices' present place. Returns its name. */
  async attach(body: BodyName, pin: Pin): Promise<string> {
    return (await this.#change((host) => host.attach(body, toJson(pin) as object))).name;
  }

  /** Changes gravity, wind, friction or a material. Paths are those of `pleat run --set`. */
  async set(path: string, value: unknown): Promise<void> {
    // JSON would write it as null, which means something else.
    if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`set: ${path}: must be finite`);
    await this.#change((host) => host.set(path, toJson(value)));
  }

  /** Moves these bodies and obstacles, or everything, at once and with no sweep. Shapes and relative speeds are kept. */
  async teleport({ translation, quaternion }: Move, names?: readonly BodyName[]): Promise<void> {
    const move = {
      translation: translation && vectorOf(translation),
      quaternion: quaternion && quaternionOf(quaternion),
    };
    await this.#change((host) => host.teleport(move, names && [...names]));
  }

  /** Back to the scene as it was loaded. */
  async reset(): Promise<void> {
    await this.#change((host) => host.reset(), { known: [this.#loaded] });
  }

  /** The whole run, as bytes that serve within one release of Pleat. */
  async save(): Promise<Uint8Array> {
    const { state } = await this.#change((host) => host.save(), {
      after: (reply) => this.#saved.set(reply.state, this.#roster.members),
    });
    return state;
  }

  /** The run goes on from that state, with the same bits. */
  async restore(state: Uint8Array | ArrayBuffer): Promise<void> {
    const bytes = state instanceof ArrayBuffer ? new Uint8Array(state) : state;
    if (!ArrayBuffer.isView(bytes)) throw new Error("restore: expected the bytes that save() gave");
    const saved = this.#saved.get(bytes);
    // Of a copy, all that is known is the names of its parts and the shapes of its bodies.
    const known = saved ? [saved] : [this.#roster.members, this.#loaded];
    await this.#change((host) => host.restore(bytes), { known });
  }

  /** On each pin and obstacle. */
  forces(): Promise<Forces> {
    return this.#call((host) => host.forces());
  }

  /** What touches what, after the last step. */
  contacts(): Promise<Contact[]> {
    return this.#call((host) => host.contacts());
  }

  /** Edges through triangles, by an exact test that shares nothing with the solver. */
  countCrossings(): Promise<number> {
    return this.#call((host) => host.countCrossings());
  }

  /**
   * Has the body move an object from now on. A rigid body gives any object its pose. Cloth or a soft body carries a mesh
   * of any detail, which must lie on or near the body as that started.
   */
  drive<Driven extends Object3D>(name: BodyName, object: Driven): Driven {
    const body = this.#roster.find(name, "drive");
    if (!isThree(object)) throw new Error("drive: expected a Three.js object");
    if (body.pose) {
      body.bind(new RigidBinding(object, body, placementOf(worldMatrixOf(object)).shape));
      return object;
    }
    if (body.triangles.length === 0) throw new Error(`drive: "${body.name}" has no triangles; draw it with tube()`);
    const mesh = plainMesh(object, "drive: the object");
    const other = this.#roster.rewritten().get(mesh.geometry);
    if (other) throw new Error(`drive: the object: shares its geometry with "${other}"; give it geometry.clone()`);
    body.bind(new DetailBinding(mesh, body));
    return object;
  }

  /** A new mesh that follows a cable, or a body of springs, at its radius. */
  tube(name: BodyName, material: Material = new MeshStandardMaterial()): Mesh {
    const body = this.#roster.find(name, "tube");
    if (body.segments.length === 0) throw new Error(`tube: "${body.name}" has no segments; it is not a cable`);
    const binding = new TubeBinding(body, material);
    body.bind(binding);
    return binding.mesh;
  }

  /** Lets the pointer drag any body on `element`, which `camera` draws. Returns a function that ends that. */
  drag(camera: Camera, element: HTMLElement): () => void {
    const end = new AbortController();
    const scene: Draggable = {
      bodies: () => this.#roster.bodies,
      // The body may be gone by the time that this arrives, which is no fault of the program's.
      grab: (body, vertex, target) =>
        this.#order({ type: "grab", body, vertex, target: target.toArray(), mayFail: true }),
      release: () => this.release(),
    };
    this.#life.signal.addEventListener("abort", () => end.abort(), { signal: end.signal });
    listenForDrags(scene, camera, element, end.signal);
    return () => end.abort();
  }

  /** Ends the simulation and gives back its memory. The meshes keep their last shape. */
  dispose(): void {
    if (!this.#life.signal.aborted) this.#link.close();
    this.#life.abort();
  }

  /** The orders of one task go together. */
  #order(order: Order): void {
    if (this.#orders.push(order) === 1) queueMicrotask(() => this.#sendOrders());
  }

  #sendOrders(): void {
    const orders = this.#orders.splice(0);
    // This fails only once the link is closed, which the next step reports.
    if (orders.length > 0) this.#link.call((host) => host.obey(orders)).catch(() => {});
  }

  #call<Value>(request: (host: Calls) => Value | Promise<Value>): Promise<Value> {
    this.#sendOrders();
    return this.#link.call(request);
  }

  /** Shows the run as the call has left it. `after` runs then, before the reply to any later call is seen. */
  async #change<Reply extends { snapshot: Snapshot }>(
    request: (host: Calls) => Reply | Promise<Reply>,
    { known, after }: { known?: Members[]; after?(reply: Reply): unknown } = {},
  ): Promise<Reply> {
    const reply = await this.#call(request);
    this.#show(reply.snapshot, known);
    after?.(reply);
    return reply;
  }

  #show(snapshot: Snapshot, known?: Members[]): void {
    this.#fps = snapshot.layout?.fps ?? this.#fps;
    this.#frame = snapshot.frame;
    this.#warnings = snapshot.warnings;
    this.#roster.show(snapshot, known);
  }
}

function vectorOf(point: Point): Vector {
  return "x" in point ? [point.x, point.y, point.z] : [...point];
}

function quaternionOf(q: Orientation): [...Vector, w: number] {
  return "w" in q ? [q.x, q.y, q.z, q.w] : [...q];
}

function namedBytes(files: FileOptions["files"] = {}): NamedBytes[] {
  return Object.entries(files).map(([name, content]) => ({ name, bytes: bytesOf(content) }));
}

function bytesOf(content: Uint8Array | ArrayBuffer | string): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content);
}
