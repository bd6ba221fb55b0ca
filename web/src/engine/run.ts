import { type Picture, viewPicture } from "./picture.ts";
import {
  type Arrangement,
  type Control,
  type FromWorker,
  type Layout,
  messageOf,
  type Reply,
  type Request,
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
  layout!: Layout;
  /** Each body as it first appeared. */
  start!: Picture;
  readonly transport: "shared" | "copied";
  readonly threads: number;
  /** The JSON of the scene as it was loaded. */
  readonly scene: string;
  status: Status;
  /** Called when `status` has changed. A run that is told to pause, step or edit answers with one. */
  onStatus = (): void => {};
  /** Called with the present frame when `layout` and `start` have changed. */
  onRearranged = (_now: Picture): void => {};
  /** See `StepperHost.mark`. */
  onCrossed = (_ends: number[]): void => {};

  readonly #worker: Worker;
  /** The worker answers edits in order. */
  readonly #awaiting: ((reply: Reply) => void)[] = [];
  #readShared: (() => Float32Array | null) | null = null;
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

  private constructor(worker: Worker, loaded: Loaded) {
    this.threads = loaded.threads;
    this.transport = loaded.shared ? "shared" : "copied";
    this.scene = loaded.scene;
    this.status = loaded.status;
    this.#worker = worker;
    this.#arrange(loaded);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#receive(data);
    worker.onerror = ({ message }) => {
      worker.terminate();
      this.#receive({ type: "failed", message: message || "The worker has failed." });
    };
  }

  send(control: Control): void {
    this.#worker.postMessage(control);
  }

  /** It never settles if the run ends first. */
  edit(request: Request): Promise<Reply> {
    this.#worker.postMessage({ type: "edit", ...request } satisfies ToWorker);
    return new Promise((resolve) => this.#awaiting.push(resolve));
  }

  /** The newest frame, or null if there is no new one. A frame holds until another is taken. */
  takeFrame(): Picture | null {
    const data = this.#readShared ? this.#readShared() : this.#copy;
    this.#copy = null;
    return data && viewPicture(data, this.layout);
  }

  #arrange({ layout, start, shared }: Arrangement): void {
    this.layout = layout;
    this.start = viewPicture(start, layout);
    this.#readShared = shared && slotReader(shared);
    this.#copy = null;
  }

  #receive(message: FromWorker): void {
    switch (message.type) {
      case "frame":
        this.#copy = message.data;
        break;
      case "rearranged":
        this.#arrange(message);
        this.onRearranged(viewPicture(message.now, this.layout));
        break;
      case "edited":
        this.#awaiting.shift()?.(message);
        break;
      case "crossed":
        this.onCrossed(message.ends);
        break;
      case "status":
        this.status = message.status;
        this.onStatus();
        break;
      case "failed":
        this.status = { ...this.status, divergence: message.message };
        this.onStatus();
        break;
    }
  }
}
