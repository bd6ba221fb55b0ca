import { type Picture, viewPicture } from "./picture.ts";
import {
  type Control,
  type FromWorker,
  type Layout,
  messageOf,
  type Source,
  type Status,
  THREADED,
  type ToWorker,
  workerStartError,
} from "./protocol.ts";
import { slotReader } from "./slots.ts";
import SimWorker from "./worker.ts?worker";

type Loaded = Extract<FromWorker, { type: "loaded" }>;

/**
 * A scene running in a worker of its own. The next scene loads in another, so no file can harm the one that is
 * playing, and ending a run gives back all of its memory.
 */
export class Run {
  readonly layout: Layout;
  readonly transport: "shared" | "copied";
  readonly threads: number;
  /** The frame that the scene starts from. */
  readonly start: Picture;
  status: Status;
  /** Called when `status` has changed. A run that is told to pause, step or reset answers with one. */
  onStatus = (): void => {};

  readonly #worker: Worker;
  readonly #readShared: (() => Float32Array | null) | null;
  #copy: Float32Array | null = null;

  /** Rejects with what is wrong with the source. Aborting `signal` ends the run, loaded or not. */
  static load(gathering: Promise<Source>, signal: AbortSignal): Promise<Run> {
    return new Promise((resolve, reject) => {
      // WebKitGTK claims isolation without having the buffer.
      const share = crossOriginIsolated && typeof SharedArrayBuffer === "function";
      const worker = new SimWorker(share ? { name: THREADED } : {});
      const fail = (message: string): void => {
        worker.terminate();
        reject(new Error(message));
      };
      signal.addEventListener("abort", () => fail("The run has ended."));
      worker.onerror = (event) => fail(workerStartError(event).message);
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.type === "loaded") resolve(new Run(worker, data));
        else if (data.type === "failed") fail(data.message);
      };
      gathering.then(
        (source) => worker.postMessage({ type: "load", source, share } satisfies ToWorker),
        (error: unknown) => fail(messageOf(error)),
      );
    });
  }

  private constructor(worker: Worker, { layout, start, status, shared, threads }: Loaded) {
    this.threads = threads;
    this.layout = layout;
    this.transport = shared ? "shared" : "copied";
    this.start = viewPicture(start, layout);
    this.status = status;
    this.#worker = worker;
    this.#readShared = shared && slotReader(shared);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#receive(data);
    worker.onerror = ({ message }) => {
      worker.terminate();
      this.#receive({ type: "failed", message: message || "The worker has failed." });
    };
  }

  send(control: Control): void {
    this.#worker.postMessage(control);
  }

  /** The newest frame, or null if there is no new one. A frame holds until another is taken. */
  takeFrame(): Picture | null {
    const data = this.#readShared ? this.#readShared() : this.#copy;
    this.#copy = null;
    return data && viewPicture(data, this.layout);
  }

  #receive(message: FromWorker): void {
    if (message.type === "frame") {
      this.#copy = message.data;
      return;
    }
    if (message.type === "status") this.status = message.status;
    if (message.type === "failed") this.status = { ...this.status, divergence: message.message };
    this.onStatus();
  }
}
