import type { Remote } from "comlink";
import { connectPlayback } from "./connect.ts";
import type { Arrangement, Control, News, Reply, Request, Started } from "./messages.ts";
import { type Picture, viewPicture } from "./picture.ts";
import type { Playback } from "./playback.ts";
import { type Layout, messageOf, type Source, type Status } from "./protocol.ts";
import { slotReader } from "./slots.ts";
import type { Watched } from "./watch.ts";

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

  readonly #connection: Watched<Remote<Playback>>;
  readonly #signal: AbortSignal;
  #readShared: (() => Float32Array | null) | null = null;
  #copy: Float32Array | null = null;

  /** Rejects with what is wrong with the source. Aborting `signal` ends the run, loaded or not. */
  static async load(gathering: Promise<Source>, signal: AbortSignal): Promise<Run> {
    // WebKitGTK claims isolation without having the buffer.
    const share = crossOriginIsolated && typeof SharedArrayBuffer === "function";
    let run: Run | undefined;
    const connection = connectPlayback(share, (news) => {
      if (run) run.#receive(news);
    });
    signal.addEventListener("abort", () => connection.close());
    try {
      const started = await connection.call(async (playback) => playback.open(await gathering, share));
      run = new Run(connection, signal, started);
      return run;
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  private constructor(connection: Watched<Remote<Playback>>, signal: AbortSignal, started: Started) {
    this.threads = started.threads;
    this.transport = started.shared ? "shared" : "copied";
    this.scene = started.scene;
    this.status = started.status;
    this.#connection = connection;
    this.#signal = signal;
    this.#arrange(started);
  }

  send(control: Control): void {
    this.#connection.call((playback) => playback.control(control)).catch((error) => this.#fail(messageOf(error)));
  }

  /** It never settles if the run ends first. */
  edit(request: Request): Promise<Reply> {
    return new Promise((resolve) => {
      this.#connection
        .call((playback) => playback.edit(request))
        .then(
          (reply) => reply && resolve(reply),
          (error) => this.#fail(messageOf(error)),
        );
    });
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

  #receive(message: News): void {
    switch (message.type) {
      case "frame":
        this.#copy = message.data;
        break;
      case "rearranged":
        this.#arrange(message);
        this.onRearranged(viewPicture(message.now, this.layout));
        break;
      case "crossed":
        this.onCrossed(message.ends);
        break;
      case "status":
        this.status = message.status;
        this.onStatus();
        break;
      case "failed":
        this.#fail(message.message);
        break;
    }
  }

  #fail(divergence: string): void {
    if (this.#signal.aborted || this.status.divergence === divergence) return;
    this.status = { ...this.status, divergence };
    this.onStatus();
  }
}
