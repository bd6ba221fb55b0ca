// Runs someone else's JavaScript in QuickJS, an engine that is compiled to WebAssembly. It has the language and
// nothing else: no network, page, storage, files or clock. Only strings and copies of buffers go in and out.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  DefaultIntrinsics,
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { downloadError } from "../engine/protocol.ts";
import { atLine } from "./fault.ts";

const GUEST = import.meta.glob<string>("./guest/*.js", { query: "?raw", import: "default", eager: true });
const MEMORY_MEGABYTES = 128;
/** Small enough that QuickJS notices endless recursion before the browser's own stack runs out. */
const STACK_BYTES = 128 * 1024;
const MAX_PRINTED_LINES = 100;
const MAX_LETTERS = 500;
/** What the loaded code is called in a stack trace. */
const FILE = "code.js";
/** `throw` where a statement starts. */
const THROW = /(^|[;{}):]|\belse)([ \t]*throw[ \t]+)/gm;

export type Message = string | ArrayBuffer;

export class Sandbox {
  /** What `console.log` has been given. */
  readonly printed: string[] = [];
  /** Work so far, in tens of thousands of calls and jumps. Unlike time, it is the same on every machine. */
  work = 0;
  #workLimit = Infinity;
  readonly #context: QuickJSContext;
  readonly #exports: QuickJSHandle;
  #lineCount = 0;

  /** Starts a file of `guest/` in an engine of its own, whose memory is freed with this object. */
  static async open(entry: string, host: (message: Message) => Message): Promise<Sandbox> {
    const pages = (megabytes: number): number => megabytes * 16;
    const wasmMemory = new WebAssembly.Memory({ initial: pages(16), maximum: pages(MEMORY_MEGABYTES) });
    const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory })).catch(
      (cause: unknown) => {
        throw downloadError("The JavaScript engine could not be downloaded", cause);
      },
    );
    const runtime = engine.newRuntime({ maxStackSizeBytes: STACK_BYTES });
    return new Sandbox(runtime.newContext({ intrinsics: { ...DefaultIntrinsics, Date: false } }), entry, host);
  }

  private constructor(context: QuickJSContext, entry: string, host: (message: Message) => Message) {
    this.#context = context;
    const { runtime, global } = context;
    const print = (message: Message): string => {
      if (this.printed.length < MAX_PRINTED_LINES) this.printed.push(String(message).slice(0, MAX_LETTERS));
      return "";
    };
    for (const [name, answer] of Object.entries({ host, print })) {
      const wrapped = context.newFunction(name, (message) => this.#put(answer(this.#get(message))));
      context.setProp(global, name, wrapped);
    }
    runtime.setModuleLoader((name) => GUEST[`./guest/${name}`]);
    this.#exports = context.unwrapResult(context.evalCode(GUEST[`./guest/${entry}`], entry, { type: "module" }));
    runtime.removeModuleLoader();
    runtime.setInterruptHandler(() => ++this.work > this.#workLimit);
  }

  /** From now on the code is stopped after this much `work`. */
  allow(work: number): void {
    this.#workLimit = this.work + work;
  }

  /** Hands the guest's `load` a function that runs `code` afresh, and returns those of `names` that it defines. */
  load(code: string, names: readonly string[]): Message {
    const context = this.#context;
    const options = { type: "global", strict: true } as const;
    this.#lineCount = code.trimEnd().split("\n").length;
    // By itself first, so that a missing brace is not blamed on the wrapping.
    this.#attempt(() => context.evalCode(code, FILE, { ...options, compileOnly: true })).dispose();
    const defined = names.map((name) => `${name}: typeof ${name} === "function" ? ${name} : null`);
    const wrapped = `(function () {${code.replace(THROW, "$1$2thrownHere = ")}\n;return { ${defined} }; })`;
    return this.#call(
      "load",
      this.#attempt(() => context.evalCode(wrapped, FILE, options)),
    );
  }

  /** Calls an export of the guest. A fault in the code is thrown as an Error that gives its line. */
  call(name: string, message: Message = ""): Message {
    return this.#call(name, this.#put(message));
  }

  #call(name: string, argument: QuickJSHandle): Message {
    const context = this.#context;
    const callee = context.getProp(this.#exports, name);
    try {
      return this.#attempt(() => context.callFunction(callee, context.undefined, argument)).consume((result) =>
        this.#get(result),
      );
    } finally {
      callee.dispose();
      argument.dispose();
    }
  }

  #put(message: Message): QuickJSHandle {
    return typeof message === "string" ? this.#context.newString(message) : this.#context.newArrayBuffer(message);
  }

  #get(handle: QuickJSHandle): Message {
    const context = this.#context;
    const type = context.typeof(handle);
    if (type === "object") return context.getArrayBuffer(handle).consume(({ value }) => value.slice().buffer);
    return type === "string" ? context.getString(handle) : "";
  }

  #attempt(action: () => ReturnType<QuickJSContext["evalCode"]>): QuickJSHandle {
    const result = action();
    if (!result.error) return result.value;
    const wasStopped = this.work > this.#workLimit;
    // QuickJS throws null when there is no room left for an Error.
    const thrown = result.error.consume(this.#context.dump) ?? { message: "out of memory" };
    const { name = "Error", message = thrown, stack = "" } = thrown;
    const line = Number(new RegExp(`${FILE}:(\\d+)`).exec(String(stack))?.[1]);
    const cause = wasStopped
      ? "it was stopped here, because it ran for too long. Is there a loop that never ends?"
      : message === "out of memory"
        ? `it was stopped, because it needs more than ${MEMORY_MEGABYTES} MB of memory`
        : `${name}: ${message}`.slice(0, MAX_LETTERS);
    throw new Error(atLine(Math.min(line, this.#lineCount), cause));
  }
}
