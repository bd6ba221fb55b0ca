import { batch, computed, effect, signal } from "@preact/signals";
import { Clock } from "../sim/clock.ts";
import { type Inspection, type LayerName, messageOf, type Solver, type Source, type Status } from "../sim/protocol.ts";
import { Run } from "../sim/run.ts";
import type { Tether } from "../view/hand.ts";
import { Viewport } from "../view/viewport.ts";

const SLOW_SPEED = 0.25;

export interface Playing {
  /** The id of the scene, or the name of its file. */
  id: string;
  run: Run;
  source: Source;
  /** What the scene itself asks for. It stays the same object while other methods are tried. */
  ownSolver: Solver;
}

/** Plays one run at a time on a canvas, and holds what the panels show of it. */
export class Player {
  readonly viewport: Viewport;
  readonly current = signal<Playing | null>(null);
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
  /** The overlays that are wanted, and what they last showed. */
  readonly layers = signal<LayerName[]>([]);
  readonly inspection = signal<Inspection>({});

  readonly #hidden = signal(document.hidden);
  readonly #advancing = computed(
    () => !(this.paused.value || this.#hidden.value || this.contextLost.value || this.status.value?.divergence),
  );
  readonly #clock = new Clock();
  #endCurrent = new AbortController();
  #endLoading = new AbortController();
  #awake = false;

  /** Throws if the browser gives no WebGL 2 context. */
  constructor() {
    this.viewport = new Viewport({
      changed: () => this.#wake(),
      command: (command) => {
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
    effect(() => this.current.value?.run.send({ type: "inspect", layers: this.layers.value }));
  }

  /** Says whether it opened. If not, or until it does, the current run plays on. */
  async open(id: string, gather: (signal: AbortSignal) => Promise<Source>): Promise<boolean> {
    this.loading.value = id;
    const outcome = await this.#replace(id, gather);
    if (outcome instanceof Error) this.error.value = outcome.message;
    return outcome === "opened";
  }

  /** Starts the scene again with other methods. Gives the reason if they are refused; the run then plays on. */
  async useSolver(solver: Solver): Promise<string | null> {
    const playing = this.current.value;
    if (!playing) return null;
    const outcome = await this.#replace(playing.id, async () => ({ ...playing.source, solver }), playing.ownSolver);
    return outcome instanceof Error ? outcome.message : null;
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
    this.viewport.hand.release();
    this.#run?.send({ type: "reset" });
  }

  get #run(): Run | undefined {
    return this.current.peek()?.run;
  }

  async #replace(
    id: string,
    gather: (signal: AbortSignal) => Promise<Source>,
    ownSolver?: Solver,
  ): Promise<"opened" | "overtaken" | Error> {
    this.#endLoading.abort();
    const end = new AbortController();
    this.#endLoading = end;
    try {
      const gathering = gather(end.signal);
      const run = await Run.load(gathering, end.signal);
      const source = await gathering;
      this.viewport.begin(run.layout, run.start, ownSolver !== undefined);
      this.#endCurrent.abort();
      this.#endCurrent = end;
      this.#endLoading = new AbortController();
      this.#adopt({ id, run, source, ownSolver: ownSolver ?? run.layout.solver });
      return "opened";
    } catch (error) {
      if (end.signal.aborted) return "overtaken"; // Something else has been asked for since.
      end.abort();
      this.loading.value = null;
      return new Error(messageOf(error));
    }
  }

  #adopt(playing: Playing): void {
    const { run } = playing;
    run.onInspection = (inspection) => {
      this.inspection.value = inspection;
    };
    run.onStatus = () => {
      this.status.value = run.status;
      this.#wake();
    };
    this.#clock.stop();
    batch(() => {
      this.current.value = playing;
      this.inspection.value = {};
      this.loading.value = null;
      this.error.value = null;
      this.frameNumber.value = 0;
      this.paused.value = false;
      run.onStatus();
    });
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
    if (frame) {
      this.viewport.show(frame);
      this.frameNumber.value = frame.number;
    }
    this.viewport.draw();
    this.tether.value = this.viewport.hand.tether;
  }
}
