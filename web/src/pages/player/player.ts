import { batch, computed, effect, signal } from "@preact/signals";
import { Clock } from "../../engine/clock.ts";
import type { Picture } from "../../engine/picture.ts";
import { downloadError, messageOf, type Source, type Status } from "../../engine/protocol.ts";
import { Run } from "../../engine/run.ts";
import { prefersStillness } from "../../lib/modes.ts";
import type { CrossingLines } from "../../view/crossing-lines.ts";
import type { Tether } from "../../view/grab.ts";
import { Viewport } from "../../view/viewport.ts";
import { shelve } from "./files/shelf.ts";
import { Dressing } from "./play/dressing.ts";
import { Tools } from "./play/tools.ts";
import { Workshop } from "./play/workshop.ts";

const SLOW_SPEED = 0.25;

export type Tray = "add" | "adjust" | "more";

/** The run on the screen, and what goes with it. */
export interface Current {
  /** Of its scene, or the name of its file. */
  id: string;
  run: Run;
  source: Source;
  workshop: Workshop;
  tools: Tools;
  /** The address has been rewritten since it was opened, or is due to be. */
  rewrote?: boolean;
}

/** Plays one run at a time on a canvas, and holds what the panels show of it. */
export class Player {
  readonly viewport: Viewport;
  readonly current = signal<Current | null>(null);
  readonly dressing = new Dressing(() => this.#restage());
  readonly tray = signal<Tray | null>(null);
  /** Counts the pictures drawn, for what lies over them. */
  readonly drawn = signal(0);
  /** The id of what is to replace it. */
  readonly loading = signal<string | null>(null);
  /** Why the last thing that was asked for did not open. */
  readonly error = signal<string | null>(null);
  readonly status = signal<Status | null>(null);
  readonly frameNumber = signal(0);
  readonly tether = signal<Tether | null>(null);
  readonly paused = signal(false);
  readonly slow = signal(false);
  readonly contextLost = signal(false);
  readonly exporting = signal(false);
  /** Aborting it ends the video that is being recorded. */
  readonly recording = signal<AbortController | null>(null);
  /** While it is set, a press on a body gives it the vertex, and does not take hold. */
  onPick: ((vertex: number) => void) | null = null;
  /** What `reopen` is loading. */
  asked: Source | null = null;

  readonly #hidden = signal(document.hidden);
  readonly #advancing = computed(
    () => !(this.paused.value || this.#hidden.value || this.contextLost.value || this.status.value?.divergence),
  );
  readonly #clock = new Clock();
  #endCurrent = new AbortController();
  #endLoading = new AbortController();
  #awake = false;
  /** The one on the screen. */
  #frame: Picture | null = null;
  #crossings: Promise<CrossingLines> | null = null;

  /** Throws if the browser gives no WebGL 2 context. */
  constructor() {
    this.viewport = new Viewport({
      changed: () => this.#wake(),
      command: (command) => {
        if (this.onPick && command.type === "grab") {
          this.viewport.grab.release();
          return this.onPick(command.vertex);
        }
        this.#run?.send({ type: "command", command });
        this.#wake();
      },
      contextLost: (lost) => {
        this.contextLost.value = lost;
      },
    });
    document.addEventListener("visibilitychange", () => {
      this.#hidden.value = document.hidden;
    });
    effect(() => {
      this.#clock.stop();
      if (this.#advancing.value) this.#wake();
      else this.#run?.send({ type: "pause" });
    });
  }

  /**
   * Gives the source if it opened. If not, or until it does, the current run plays on. `inPlace` keeps the view, and waits
   * at the start. `idOf` names what has no id until it has been gathered. With `rewritesAddress`, the address is to follow it.
   */
  async open(
    id: string,
    gather: (signal: AbortSignal) => Promise<Source>,
    { inPlace = false, rewritesAddress = false, idOf = (_: Source): string => id } = {},
  ): Promise<Source | null> {
    this.#endLoading.abort();
    const end = new AbortController();
    this.#endLoading = end;
    this.loading.value = id;
    try {
      const gathering = gather(end.signal);
      const [run, source] = await Promise.all([Run.load(gathering, end.signal), gathering]);
      this.viewport.begin(run.layout, run.start, inPlace);
      this.#endCurrent.abort();
      this.#endCurrent = end;
      this.#endLoading = new AbortController();
      this.#adopt({ id: idOf(source), run, source, rewrote: rewritesAddress }, inPlace, end.signal);
      return source;
    } catch (error) {
      if (end.signal.aborted) return null; // Something else has been asked for since.
      end.abort();
      this.error.value = messageOf(error);
      this.loading.value = null;
      return null;
    }
  }

  /** Starts the current file again with other choices. */
  async reopen(source: Source, inPlace: boolean): Promise<void> {
    this.asked = source;
    if (await this.open(source.file.name, async () => source, { inPlace })) shelve(source);
    if (this.asked === source) this.asked = null;
  }

  /** Shows why the work failed, if it does. */
  attempt(work: Promise<void>): void {
    work.catch((error: unknown) => {
      this.error.value = messageOf(error);
    });
  }

  /** Ends the run, and any that is loading. */
  close(): void {
    this.viewport.grab.release();
    this.#endLoading.abort();
    this.#endCurrent.abort();
    this.recording.value?.abort();
    this.exporting.value = false;
    this.current.value = null;
    this.loading.value = null;
  }

  togglePause(): void {
    this.paused.value = !this.paused.value;
  }

  toggleSlow(): void {
    this.slow.value = !this.slow.value;
  }

  step(): void {
    this.paused.value = true;
    this.#run?.send({ type: "step" });
  }

  reset(): void {
    this.viewport.grab.release();
    this.current.peek()?.workshop.reset();
  }

  get #run(): Run | undefined {
    return this.current.peek()?.run;
  }

  #adopt(opened: Omit<Current, "workshop" | "tools">, paused: boolean, end: AbortSignal): void {
    const { run, source } = opened;
    const workshop = new Workshop(run, source, (message) => {
      this.error.value = message;
    });
    const tools = new Tools(workshop, this.viewport, end);
    this.#frame = run.start;
    this.attempt(this.dressing.begin(source, workshop, end));
    if (this.viewport.stage) this.dressing.dress(this.viewport.stage);
    if (this.#crossings) this.#showCrossings([]);
    run.onCrossed = (ends) => this.#showCrossings(ends);
    run.onRearranged = (now) => {
      this.#frame = now;
      this.#restage();
    };
    run.onStatus = () => {
      this.status.value = run.status;
      this.#wake();
    };
    this.#clock.stop();
    batch(() => {
      this.current.value = { ...opened, workshop, tools };
      if (this.tray.value === "add") this.tray.value = null;
      this.loading.value = null;
      this.error.value = null;
      this.frameNumber.value = 0;
      this.paused.value = paused || prefersStillness();
      run.onStatus();
    });
  }

  /** Makes what is drawn of the run anew. */
  #restage(): void {
    const run = this.#run;
    if (!run || !this.#frame) return;
    this.dressing.dress(this.viewport.rearrange(run.layout, run.start));
    this.#show(this.#frame);
    this.#wake();
  }

  #show(frame: Picture): void {
    this.#frame = frame;
    this.viewport.show(frame);
    this.frameNumber.value = frame.number;
  }

  #showCrossings(ends: number[]): void {
    this.#crossings ??= import("../../view/crossing-lines.ts").then(
      ({ CrossingLines }) => {
        const lines = new CrossingLines();
        this.viewport.add(lines);
        return lines;
      },
      (cause: unknown) => {
        this.#crossings = null;
        throw downloadError("The code that draws crossings could not be downloaded", cause);
      },
    );
    this.attempt(this.#crossings.then((lines) => lines.show(ends)).then(this.viewport.invalidate));
  }

  #wake(): void {
    if (this.#awake) return;
    this.#awake = true;
    requestAnimationFrame((nowMs) => {
      this.#awake = false;
      this.#tick(nowMs);
    });
  }

  #tick(nowMs: number): void {
    const run = this.#run;
    if (!run) return;
    if (this.#advancing.value) {
      const frames = this.#clock.tick(nowMs, run.layout.fps * (this.slow.value ? SLOW_SPEED : 1));
      if (frames > 0) run.send({ type: "advance", frames });
      this.#wake();
    }
    const frame = run.takeFrame();
    if (frame) this.#show(frame);
    this.viewport.draw();
    this.drawn.value++;
    this.tether.value = this.viewport.grab.tether;
  }
}
