import createModule, { type MainModule } from "../../../build/wasm/pleat-module.mjs";
import type { Added, BodyRef, Contact, Move, Parts } from "./control.ts";
import { frameLength } from "./frame.ts";
import type { Probes } from "./probes.ts";
import {
  type Command,
  downloadError,
  type ExportFormat,
  type Inspection,
  type LayerName,
  type Layout,
  type Measures,
  type Method,
  messageOf,
  type NamedBytes,
  type Point,
  type Source,
  type StepReport,
  type TraceEvent,
  type WholeEvent,
} from "./protocol.ts";

export type Module = MainModule;

export function loadModule(): Promise<Module> {
  return createModule().catch((cause: unknown) => {
    // The compiler refuses a file that was cut short, or an error page that came in its place.
    if (/fetch|CompileError|NetworkError/.test(messageOf(cause))) {
      throw downloadError("The simulation could not be started, because its code did not download", cause);
    }
    throw new Error(`The simulation could not be started: ${messageOf(cause)}`);
  });
}

/** One simulation in the WebAssembly module; the other side of `wasm/module.cpp`. */
export class Engine {
  readonly #wasm: Module;
  readonly #handle: number;
  #layout: Layout;
  /** After an edit, how many of the layout's bodies and obstacles are still true. */
  #known: { bodies: number; obstacles: number } | null = null;
  #aroundStep = (step: () => StepReport): StepReport => step();

  /** In a module of its own. */
  static async load(source: Source): Promise<Engine> {
    return new Engine(await loadModule(), source);
  }

  /** Throws with the file, the place and the cause of each fault in the source. */
  constructor(wasm: Module, source: Source) {
    this.#wasm = wasm;
    this.#handle = wasm._pleat_create();
    try {
      for (const { name, bytes } of [source.file, ...(source.meshes ?? [])]) {
        this.#call(wasm._pleat_add_file, encode(name), bytes);
      }
      const solver = source.solver && { ...source.solver, code: undefined };
      for (const [path, value] of [...(solver ? [["solver", solver]] : []), ...(source.assignments ?? [])]) {
        this.#call(wasm._pleat_set, encode(`${path}=${JSON.stringify(value)}`));
      }
      const name = encode(source.file.name);
      this.#layout =
        source.kind === "scene"
          ? this.#call(wasm._pleat_open_scene, name)
          : this.#call(wasm._pleat_open_mesh, name, encode(JSON.stringify(source.drop ?? {})));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** A new object after each change to the scene. Bodies and obstacles before the first that changed stay the same. */
  get layout(): Layout {
    if (this.#known) {
      type Changed = Pick<Layout, "vertexCount" | "bodies" | "pins" | "obstacles" | "joins">;
      const changed = this.#ask<Changed>(this.#wasm._pleat_parts, this.#known);
      this.#layout = {
        ...this.#layout,
        ...changed,
        bodies: [...this.#layout.bodies.slice(0, this.#known.bodies), ...changed.bodies],
        obstacles: [...this.#layout.obstacles.slice(0, this.#known.obstacles), ...changed.obstacles],
      };
      this.#known = null;
    }
    return this.#layout;
  }

  close(): void {
    this.#wasm._pleat_destroy(this.#handle);
  }

  /** Returns how many the scene gets. */
  setThreads(most: number): number {
    return this.#call((handle) => this.#wasm._pleat_set_threads(handle, most));
  }

  step(): StepReport {
    return this.#aroundStep(() => this.#call(this.#wasm._pleat_step));
  }

  /** The same step, recorded. Without `detail`, the events have only their residuals and numbers. */
  record(detail: boolean): StepReport {
    return this.#aroundStep(() => this.#ask(this.#wasm._pleat_record, detail));
  }

  /** Before the first step. See `script/attach.ts`. */
  useScript(functions: string[], aroundStep: (step: () => StepReport) => StepReport): void {
    this.#call(this.#wasm._pleat_use_script, encode(functions.map((name) => `${name} `).join("")));
    this.#aroundStep = aroundStep;
  }

  /** Of the last step that was recorded. */
  events(): TraceEvent[] {
    return this.#ask(this.#wasm._pleat_events, false);
  }

  wholeEvents(): WholeEvent[] {
    return this.#ask(this.#wasm._pleat_events, true);
  }

  reset(): void {
    this.#call(this.#wasm._pleat_reset);
    this.#outdate(0, 0);
  }

  apply(command: Command): void {
    this.#ask(this.#wasm._pleat_apply, command);
  }

  /** `vertex` is the body's own number for it. This and the next seven throw if refused, and then change nothing. */
  grab(body: BodyRef, vertex: number, target: Point): void {
    this.#ask(this.#wasm._pleat_apply, { type: "grab", body, vertex, target });
  }

  add(parts: Parts, meshes: NamedBytes[] = []): Added {
    for (const { name, bytes } of meshes) this.#call(this.#wasm._pleat_add_file, encode(name), bytes);
    const added = this.#ask<Added>(this.#wasm._pleat_apply, { type: "add", parts });
    this.#outdate();
    return added;
  }

  /** A body, an obstacle, a pin or a join. */
  remove(name: BodyRef): void {
    const { bodies, obstacles } = this.layout;
    this.#ask(this.#wasm._pleat_apply, { type: "remove", name });
    const placeIn = (parts: { name: string }[]): number => {
      const index = parts.findIndex((part) => part.name === name);
      return index < 0 ? Infinity : index;
    };
    this.#outdate(typeof name === "number" ? name : placeIn(bodies), placeIn(obstacles));
  }

  /** Returns the pin's name. */
  attach(body: BodyRef, pin: object): string {
    const name = this.#ask<string>(this.#wasm._pleat_apply, { type: "attach", body, pin });
    this.#outdate();
    return name;
  }

  set(path: string, value: unknown): void {
    this.#ask(this.#wasm._pleat_apply, { type: "set", path, value });
    this.#outdate(path.endsWith(".color") ? 0 : Infinity);
  }

  setVelocity(body: BodyRef, velocity: Point): void {
    this.#ask(this.#wasm._pleat_apply, { type: "velocity", body, velocity });
  }

  /** The shape that an obstacle with `deforms` is to reach in the next frame: xyz of each vertex of its mesh. */
  setVertices(name: string, positions: Float32Array): void {
    const bytes = new Uint8Array(positions.buffer, positions.byteOffset, positions.byteLength);
    this.#call(this.#wasm._pleat_set_vertices, encode(name), bytes);
  }

  /** Without `names`, everything. */
  teleport({ translation = [0, 0, 0], quaternion = [0, 0, 0, 1] }: Move, names?: BodyRef[]): void {
    if (names?.length === 0) return;
    this.#ask(this.#wasm._pleat_apply, { type: "teleport", translation, quaternion, names });
  }

  /** m/s: xyz per vertex. */
  velocities(): Float32Array<ArrayBuffer> {
    const { address, size } = this.#call<{ address: number; size: number }>(this.#wasm._pleat_velocities);
    return new Float32Array(this.#wasm.HEAPU8.buffer, address, size).slice();
  }

  /** N: what the bodies have put on each over the last frame, in the layout's order. */
  forces(): { pins: Point[]; obstacles: Point[] } {
    return this.#call(this.#wasm._pleat_forces);
  }

  contacts(): Contact[] {
    return this.#call(this.#wasm._pleat_contacts);
  }

  countCrossings(): number {
    return this.#call(this.#wasm._pleat_count_crossings);
  }

  measure(): Measures {
    return this.#call(this.#wasm._pleat_measure);
  }

  /** Of the particles, in doubles. */
  state(): { positions: Point[]; velocities: Point[] } {
    return this.#call(this.#wasm._pleat_state);
  }

  warnings(): string[] {
    return this.#call(this.#wasm._pleat_warnings);
  }

  catalogue(): Method[] {
    return this.#call(this.#wasm._pleat_catalogue);
  }

  /** The scene that was opened, or made for a lone mesh. */
  sceneText(): string {
    return this.#call(this.#wasm._pleat_scene_text);
  }

  /** A scene with all that has been assigned, added, removed, attached and set, each part where it started. */
  sceneDocument(): string {
    return this.#call(this.#wasm._pleat_scene_document);
  }

  /** The JSON with which a scene holds the mesh file of this path. */
  inlineMesh(path: string): string {
    return this.#call(this.#wasm._pleat_inline_mesh, encode(path));
  }

  beginExport(format: ExportFormat): { frames: number; every: number } {
    return this.#call(this.#wasm._pleat_begin_export, encode(format));
  }

  /** One for the start, and then one for each frame, which it steps. */
  nextExportPart(): Uint8Array<ArrayBuffer> {
    return this.#bytesOf(this.#wasm._pleat_next_export_part);
  }

  probe<Name extends keyof Probes>(probe: Name, question: Probes[Name]["question"]): Probes[Name]["answer"] {
    return this.#ask(this.#wasm._pleat_probe, { probe, ...question });
  }

  /** Of the last step, at its end or at one of its events. It changes nothing in the run. */
  inspect(names: LayerName[], event: number | null = null): Inspection {
    type Reply = { address: number; layers: Record<string, { first: number; count: number; total: number }> };
    const { address, layers } = this.#ask<Reply>(this.#wasm._pleat_inspect, { names, event });
    const floats = new Float32Array(this.#wasm.HEAPU8.buffer, address);
    return Object.fromEntries(
      Object.entries(layers).map(([name, { first, count, total }]) => [
        name,
        { items: floats.slice(first, first + count), total },
      ]),
    );
  }

  /** A view of the module's memory, good until the next call. */
  frame(event: number | null = null): Float32Array {
    const length = frameLength(this.layout);
    const address = this.#wasm._pleat_frame(this.#handle, event ?? -1);
    return new Float32Array(this.#wasm.HEAPU8.buffer, address, length);
  }

  /** All that later frames depend on, added parts included. It serves any engine of this scene and release. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#bytesOf(this.#wasm._pleat_save);
  }

  restore(state: Uint8Array): void {
    this.#call(this.#wasm._pleat_restore, state);
    this.#outdate(0, 0);
  }

  /** The layout still holds for this many bodies and obstacles. */
  #outdate(bodies = Infinity, obstacles = Infinity): void {
    const known = this.#known ?? { bodies: this.#layout.bodies.length, obstacles: this.#layout.obstacles.length };
    this.#known = { bodies: Math.min(known.bodies, bodies), obstacles: Math.min(known.obstacles, obstacles) };
  }

  #bytesOf(entry: (handle: number) => number): Uint8Array<ArrayBuffer> {
    const { address, size } = this.#call<{ address: number; size: number }>(entry);
    return this.#wasm.HEAPU8.slice(address, address + size);
  }

  #ask<Value>(entry: (handle: number, ...rest: number[]) => number, question: unknown): Value {
    return this.#call(entry, encode(JSON.stringify(question)));
  }

  /** Passes each input as an address and a size, and unwraps the reply. */
  #call<Value>(entry: (handle: number, ...rest: number[]) => number, ...inputs: Uint8Array[]): Value {
    const wasm = this.#wasm;
    const addresses = inputs.map((bytes) => wasm._malloc(bytes.length + 1));
    try {
      if (addresses.includes(0)) throw new Error("There is not enough memory for this file.");
      const places = inputs.flatMap((bytes, index) => {
        wasm.HEAPU8.set(bytes, addresses[index]);
        return [addresses[index], bytes.length];
      });
      const reply: { value: Value } | { error: string } = JSON.parse(wasm.UTF8ToString(entry(this.#handle, ...places)));
      if ("error" in reply) throw new Error(reply.error);
      return reply.value;
    } finally {
      for (const address of addresses) wasm._free(address);
    }
  }
}

function encode(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}
