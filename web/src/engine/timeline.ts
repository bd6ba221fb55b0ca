import type { Engine } from "./engine.ts";
import type { Command, Inspection, LayerName, Measures, StepReport, TraceEvent } from "./protocol.ts";

/** Stepping time between two snapshots, at first. It doubles whenever they are thinned out. */
const SNAPSHOT_INTERVAL_MS = 200;
const SNAPSHOT_BYTES = 96 * 2 ** 20;
/** A long replay answers this often, so that it can be watched and stopped. */
const PATIENCE_MS = 150;
/** These come from the recording of a step. */
const RECORDED: LayerName[] = ["zones", "clusters", "active", "forces"];

export interface Place {
  frame: number;
  /** Within the step that follows the frame; a number past the last event means the last. */
  event: number | null;
  layers: LayerName[];
}

/** What is plotted of one frame. */
export interface Sample extends Measures, Pick<StepReport, "stages" | "counts" | "contacts" | "unresolved"> {
  frame: number;
  ms: number;
  crossings: number;
  /** What the last stage that reports one was left with. */
  residual: number | null;
}

export interface Sight {
  /** False if the place is still ahead. */
  arrived: boolean;
  frame: number;
  data: Float32Array;
  /** Of the step that is being looked into, or else empty. */
  events: TraceEvent[];
  inspection: Inspection;
  /** Of the frames that have not been sampled before. */
  samples: Sample[];
  warnings: string[];
  divergence: string;
}

/**
 * A run that can be at any frame. It goes back by restoring a snapshot and replaying the drags, which are stamped
 * by frame, so every visit to a frame has the same bits.
 */
export class Timeline {
  readonly #engine: Engine;
  readonly #nowMs: () => number;
  /** Each is applied before the step that leaves its frame. */
  readonly #commands = new Map<number, Command>();
  #snapshots: { steps: number; state: Uint8Array }[];
  #snapshotIntervalMs = SNAPSHOT_INTERVAL_MS;
  #unsavedMs = 0;
  /** Tried so far. That is the frame, or one more after a step that diverged. */
  #steps = 0;
  /** How much the engine knows of the step that led to its frame. A snapshot holds none of that. */
  #seen: "nothing" | "motion" | "detail" = "nothing";
  #end: { steps: number; cause: string } | null = null;
  #sampled = 0;
  #samples: Sample[];

  constructor(engine: Engine, nowMs = (): number => performance.now()) {
    this.#engine = engine;
    this.#nowMs = nowMs;
    this.#samples = [this.#sample({ stages: {}, counts: {}, contacts: 0, unresolved: false }, 0)];
    this.#snapshots = [{ steps: 0, state: engine.save() }];
  }

  /** Replaces all that was to happen from `frame` on. */
  rewrite(frame: number, commands: [frame: number, command: Command][]): void {
    for (const stamp of this.#commands.keys()) if (stamp >= frame) this.#commands.delete(stamp);
    for (const [stamp, command] of commands) this.#commands.set(stamp, command);
    this.#snapshots = this.#snapshots.filter(({ steps }) => steps <= frame);
    this.#sampled = Math.min(this.#sampled, frame);
    if (this.#end && this.#end.steps > frame) this.#end = null;
    if (this.#steps > frame) this.#restore(frame);
  }

  visit({ frame, event, layers }: Place): Sight {
    const detail = event !== null || layers.some((name) => RECORDED.includes(name));
    const goal = (): number => Math.min(frame + (event === null ? 0 : 1), this.#end?.steps ?? Infinity);
    const lacks = detail ? this.#seen !== "detail" : layers.length > 0 && this.#seen === "nothing";
    if (this.#steps !== goal() || (lacks && goal() > 0)) this.#restore(Math.max(0, goal() - 1));
    const deadline = this.#nowMs() + PATIENCE_MS;
    while (this.#steps < goal()) {
      this.#step(detail && this.#steps + 1 === goal());
      if (this.#nowMs() > deadline) break;
    }

    const engine = this.#engine;
    const arrived = this.#steps === goal();
    const events = event !== null && this.#steps === frame + 1 ? engine.events() : [];
    const shown = event !== null && events.length > 0 ? Math.min(event, events.length - 1) : null;
    const inspection = layers.length > 0 ? engine.inspect(layers, shown) : {};
    const data = engine.frame(shown).slice();
    // The last finite frame is the same before the step that fails as after it.
    const divergence = this.#end && this.#steps >= this.#end.steps - 1 ? this.#end.cause : "";
    const samples = this.#samples.splice(0);
    return { arrived, frame: data[0], data, events, inspection, samples, warnings: engine.warnings(), divergence };
  }

  /** Leaves the engine as near before `steps` as it can be without stepping. */
  #restore(steps: number): void {
    const snapshot = this.#snapshots.findLast((held) => held.steps <= steps) ?? this.#snapshots[0];
    if (this.#steps <= steps && this.#steps >= snapshot.steps) return;
    this.#engine.restore(snapshot.state);
    this.#steps = snapshot.steps;
    this.#seen = "nothing";
  }

  #step(detail: boolean): void {
    if (this.#unsavedMs > this.#snapshotIntervalMs) this.#save();
    const command = this.#commands.get(this.#steps);
    if (command) this.#engine.apply(command);
    const startMs = this.#nowMs();
    const report = this.#engine.record(detail);
    const ms = this.#nowMs() - startMs;
    this.#steps++;
    this.#seen = detail ? "detail" : "motion";
    if (report.divergence) {
      this.#end = { steps: this.#steps, cause: report.divergence };
    } else if (this.#steps > this.#sampled) {
      this.#sampled = this.#steps;
      this.#samples.push({ ...this.#sample(report, ms), residual: report.residual });
      this.#unsavedMs += this.#nowMs() - startMs;
    }
  }

  #sample(report: Pick<Sample, "stages" | "counts" | "contacts" | "unresolved">, ms: number): Sample {
    const crossings = this.#engine.countCrossings();
    return { ...report, ...this.#engine.measure(), frame: this.#steps, ms, crossings, residual: null };
  }

  #save(): void {
    if (this.#snapshots.some(({ steps }) => steps >= this.#steps)) return;
    this.#unsavedMs = 0;
    this.#snapshots.push({ steps: this.#steps, state: this.#engine.save() });
    if (this.#snapshots.reduce((bytes, { state }) => bytes + state.length, 0) > SNAPSHOT_BYTES) {
      this.#snapshots = this.#snapshots.filter((_, index) => index % 2 === 0);
      this.#snapshotIntervalMs *= 2;
    }
  }
}
