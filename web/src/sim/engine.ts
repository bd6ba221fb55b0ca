import createModule, { type MainModule } from "../../../build/wasm/pleat-module.mjs";
import { frameLength } from "./frame.ts";
import {
  type Command,
  type Inspection,
  type LayerName,
  type Layout,
  type Method,
  messageOf,
  type Source,
} from "./protocol.ts";

export interface StepReport {
  contacts: number;
  substeps: number;
  divergence: string;
}

/** One simulation in the WebAssembly module; the other side of `wasm/module.cpp`. */
export class Engine {
  readonly layout: Layout;
  readonly #wasm: MainModule;
  readonly #handle: number;

  /** Rejects with the file, the place and the cause of each fault in the source. */
  static async load(source: Source | Promise<Source>): Promise<Engine> {
    const wasm = await createModule().catch((cause: unknown) => {
      throw new Error(`The simulation could not be started: ${messageOf(cause)}`);
    });
    return new Engine(wasm, await source);
  }

  private constructor(wasm: MainModule, source: Source) {
    this.#wasm = wasm;
    this.#handle = wasm._pleat_create();
    for (const { name, bytes } of [source.file, ...(source.kind === "scene" ? source.meshes : [])]) {
      this.#call(wasm._pleat_add_file, encode(name), bytes);
    }
    if (source.solver) this.#call(wasm._pleat_set, encode(`solver=${JSON.stringify(source.solver)}`));
    const open = source.kind === "scene" ? wasm._pleat_open_scene : wasm._pleat_open_mesh;
    this.layout = this.#call(open, encode(source.file.name));
  }

  step(): StepReport {
    return this.#call(this.#wasm._pleat_step);
  }

  reset(): void {
    this.#call(this.#wasm._pleat_reset);
  }

  apply(command: Command): void {
    this.#call(this.#wasm._pleat_apply, encode(JSON.stringify(command)));
  }

  countCrossings(): number {
    return this.#call(this.#wasm._pleat_count_crossings);
  }

  warnings(): string[] {
    return this.#call(this.#wasm._pleat_warnings);
  }

  catalogue(): Method[] {
    return this.#call(this.#wasm._pleat_catalogue);
  }

  /** Of the last frame that was stepped. It changes nothing in the run. */
  inspect(names: LayerName[]): Inspection {
    type Reply = { address: number; layers: Record<string, { first: number; count: number; total: number }> };
    const { address, layers } = this.#call<Reply>(this.#wasm._pleat_inspect, encode(JSON.stringify(names)));
    const floats = new Float32Array(this.#wasm.HEAPU8.buffer, address);
    return Object.fromEntries(
      Object.entries(layers).map(([name, { first, count, total }]) => [
        name,
        { items: floats.slice(first, first + count), total },
      ]),
    );
  }

  /** A view of the module's memory, good until the next call. */
  frame(): Float32Array {
    const address = this.#wasm._pleat_frame(this.#handle);
    return new Float32Array(this.#wasm.HEAPU8.buffer, address, frameLength(this.layout));
  }

  /** Passes each input as an address and a size, and unwraps the reply. */
  #call<Value>(entry: (handle: number, ...rest: number[]) => number, ...inputs: Uint8Array[]): Value {
    const wasm = this.#wasm;
    const copies = inputs.map((bytes) => {
      const address = wasm._malloc(bytes.length + 1);
      if (address === 0) throw new Error("There is not enough memory for this file.");
      wasm.HEAPU8.set(bytes, address);
      return [address, bytes.length];
    });
    const reply: { value: Value } | { error: string } = JSON.parse(
      wasm.UTF8ToString(entry(this.#handle, ...copies.flat())),
    );
    for (const [address] of copies) wasm._free(address);
    if ("error" in reply) throw new Error(reply.error);
    return reply.value;
  }
}

function encode(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}
