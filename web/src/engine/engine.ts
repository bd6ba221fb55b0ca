import createModule, { type MainModule } from "../../../build/wasm/pleat-module.mjs";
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
  readonly layout: Layout;
  readonly #wasm: Module;
  readonly #handle: number;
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
      this.layout =
        source.kind === "scene"
          ? this.#call(wasm._pleat_open_scene, name)
          : this.#call(wasm._pleat_open_mesh, name, encode(JSON.stringify(source.drop ?? {})));
    } catch (error) {
      this.close();
      throw error;
    }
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
  }

  apply(command: Command): void {
    this.#ask(this.#wasm._pleat_apply, command);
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

  /** The JSON with which a scene holds the mesh file of this path. */
  inlineMesh(path: string): string {
    return this.#call(this.#wasm._pleat_inline_mesh, encode(path));
  }

  beginExport(format: ExportFormat): { frames: number; every: number } {
    return this.#call(this.#wasm._pleat_begin_export, encode(format));
  }

  /** One for the start, and then one for each frame, which it steps. */
  nextExportPart(): Uint8Array<ArrayBuffer> {
    const { address, size } = this.#call<{ address: number; size: number }>(this.#wasm._pleat_next_export_part);
    return this.#wasm.HEAPU8.slice(address, address + size);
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
    const address = this.#wasm._pleat_frame(this.#handle, event ?? -1);
    return new Float32Array(this.#wasm.HEAPU8.buffer, address, frameLength(this.layout));
  }

  /** Between calls, all that a module knows is in its memory: warm starts, tracked pairs and random numbers too. */
  save(): Uint8Array {
    return this.#wasm.HEAPU8.slice(0, this.#wasm._pleat_memory_used());
  }

  /** Takes the whole module back, so the engine must be alone in it. */
  restore(memory: Uint8Array): void {
    this.#wasm.HEAPU8.set(memory);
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
