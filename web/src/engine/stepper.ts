import { MAX_LAG } from "./clock.ts";
import type { Engine } from "./engine.ts";
import type { Control, Status, StepReport } from "./protocol.ts";

/** Frames in the mean time per frame. */
const RECENT_FRAMES = 30;
const REPORT_INTERVAL_MS = 250;
/** The most of the worker's time that counting crossings may take while the scene plays. */
const COUNTING_SHARE = 0.05;

export interface StepperHost {
  nowMs(): number;
  publish(frame: Float32Array): void;
  report(status: Status): void;
}

/** Works off the frames that the page asks for, one at a time, and says how it is going. */
export class Stepper {
  readonly #engine: Engine;
  readonly #host: StepperHost;
  #owed = 0;
  #recentMs: number[] = [];
  #last: Pick<StepReport, "contacts" | "divergence"> = { contacts: 0, divergence: "" };
  #crossings = 0;
  #nextCountMs = 0;
  #nextReportMs = 0;

  constructor(engine: Engine, host: StepperHost) {
    this.#engine = engine;
    this.#host = host;
    this.#countCrossings();
  }

  get busy(): boolean {
    return this.#owed > 0;
  }

  get status(): Status {
    const totalMs = this.#recentMs.reduce((sum, ms) => sum + ms, 0);
    return {
      ms: totalMs / Math.max(1, this.#recentMs.length),
      contacts: this.#last.contacts,
      crossings: this.#crossings,
      warnings: this.#engine.warnings(),
      divergence: this.#last.divergence,
    };
  }

  handle(control: Control): void {
    switch (control.type) {
      case "advance":
        this.#owed = Math.min(this.#owed + control.frames, Math.ceil(MAX_LAG * this.#engine.layout.fps));
        return;
      case "command":
        this.#engine.apply(control.command);
        return;
      case "step":
        this.#step();
        break;
      case "reset":
        this.#engine.reset();
        this.#recentMs = [];
        this.#last = { contacts: 0, divergence: "" };
        this.#host.publish(this.#engine.frame());
        break;
      case "pause":
        break;
    }
    this.#rest();
  }

  /** Steps one of the frames owed, if any is. */
  work(): void {
    if (!this.busy) return;
    this.#owed--;
    this.#step();
    if (this.#last.divergence) {
      this.#rest();
    } else if (this.#host.nowMs() >= this.#nextReportMs) {
      if (this.#host.nowMs() >= this.#nextCountMs) this.#countCrossings();
      this.#report();
    }
  }

  #step(): void {
    if (this.#last.divergence) return;
    const startMs = this.#host.nowMs();
    this.#last = this.#engine.step();
    this.#recentMs.push(this.#host.nowMs() - startMs);
    if (this.#recentMs.length > RECENT_FRAMES) this.#recentMs.shift();
    this.#host.publish(this.#engine.frame());
  }

  /** Forgets what is owed. The frame that stays on the screen gets a count of its own. */
  #rest(): void {
    this.#owed = 0;
    this.#countCrossings();
    this.#report();
  }

  #countCrossings(): void {
    const startMs = this.#host.nowMs();
    this.#crossings = this.#engine.countCrossings();
    this.#nextCountMs = startMs + (this.#host.nowMs() - startMs) / COUNTING_SHARE;
  }

  #report(): void {
    this.#host.report(this.status);
    this.#nextReportMs = this.#host.nowMs() + REPORT_INTERVAL_MS;
  }
}
