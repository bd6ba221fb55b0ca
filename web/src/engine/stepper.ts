import { MAX_LAG } from "./clock.ts";
import { applyEdit } from "./edits.ts";
import type { Engine } from "./engine.ts";
import type { Control, Reply, Request } from "./messages.ts";
import { type Command, messageOf, type Status, type StepReport } from "./protocol.ts";
import { Steering } from "./steering.ts";

/** Frames in the mean time per frame. */
const RECENT_FRAMES = 30;
const REPORT_INTERVAL_MS = 250;
/** The most of the worker's time that counting crossings may take while the scene plays. */
const COUNTING_FRACTION = 0.05;
/** Likewise for the crossings that are drawn, which must keep up with the cloth. */
const MARKING_FRACTION = 0.3;

export interface StepperHost {
  nowMs(): number;
  publish(frame: Float32Array): void;
  /** The ends of the lines along which cloth cuts itself, where the visitor has let it. */
  mark(ends: number[]): void;
  report(status: Status): void;
}

/** Works off the frames that the page asks for, one at a time, and says how it is going. */
export class Stepper {
  readonly #engine: Engine;
  readonly #host: StepperHost;
  readonly #steering = new Steering();
  /** The bodies whose crossings are drawn: from when an edit turns their self-collision off, until it is on and they are clean. */
  readonly #marked = new Set<string>();
  /** While it is off, the audit passes over them, and their own count is added. */
  #isOff = false;
  #selfCrossings = 0;
  #nextMarkMs = 0;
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
      crossings: this.#crossings + (this.#isOff ? this.#selfCrossings : 0),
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
        this.#command(control.command);
        return;
      case "steer":
        this.#steering.aim(control.steer);
        return;
      case "step":
        this.#step();
        break;
      case "pause":
        break;
    }
    this.#rest();
  }

  edit({ reset, edits }: Request): Reply {
    if (reset) this.#reset();
    let refusal: string | null = null;
    try {
      for (const edit of edits) {
        applyEdit(this.#engine, edit);
        if (edit.type === "set") this.#noteSelfCollision(edit.path, edit.value);
      }
    } catch (error) {
      refusal = messageOf(error);
    }
    this.#host.publish(this.#engine.frame());
    this.#markCrossings();
    if (reset) this.#rest();
    else this.#report();
    return { scene: this.#engine.sceneDocument(), refusal };
  }

  /** Steps one of the frames owed, if any is. */
  work(): void {
    if (!this.busy) return;
    this.#owed--;
    this.#step();
    if (this.#marked.size > 0 && this.#host.nowMs() >= this.#nextMarkMs) this.#markCrossings();
    if (this.#last.divergence) {
      this.#rest();
    } else if (this.#host.nowMs() >= this.#nextReportMs) {
      if (this.#host.nowMs() >= this.#nextCountMs) this.#countCrossings();
      this.#report();
    }
  }

  #reset(): void {
    this.#engine.reset();
    this.#steering.clear();
    this.#marked.clear();
    this.#isOff = false;
    this.#recentMs = [];
    this.#last = { contacts: 0, divergence: "" };
  }

  #noteSelfCollision(path: string, value: unknown): void {
    const body = this.#engine.layout.bodies[Number(/^bodies\.(\d+)\.selfCollision$/.exec(path)?.[1])];
    if (!body) return;
    this.#marked.add(body.name);
    this.#isOff = !value;
    this.#countCrossings();
  }

  #command(command: Command): void {
    // A grab may have been on its way while its body was taken away.
    if (command.type !== "grab" || command.vertex < this.#engine.layout.vertexCount) this.#engine.apply(command);
  }

  #step(): void {
    if (this.#last.divergence) return;
    for (const command of this.#steering.advance(1 / this.#engine.layout.fps)) this.#command(command);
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
    if (this.#marked.size > 0) this.#markCrossings();
    this.#report();
  }

  #markCrossings(): void {
    const startMs = this.#host.nowMs();
    const bodies = this.#engine.layout.bodies.flatMap(({ name }, index) => (this.#marked.has(name) ? index : []));
    const { count, ends } = this.#engine.probe("selfCrossings", { bodies });
    if (count + this.#selfCrossings > 0) this.#host.mark(ends);
    this.#selfCrossings = count;
    if (count === 0 && !this.#isOff) this.#marked.clear();
    this.#nextMarkMs = startMs + (this.#host.nowMs() - startMs) / MARKING_FRACTION;
  }

  #countCrossings(): void {
    const startMs = this.#host.nowMs();
    this.#crossings = this.#engine.countCrossings();
    this.#nextCountMs = startMs + (this.#host.nowMs() - startMs) / COUNTING_FRACTION;
  }

  #report(): void {
    this.#host.report(this.status);
    this.#nextReportMs = this.#host.nowMs() + REPORT_INTERVAL_MS;
  }
}
