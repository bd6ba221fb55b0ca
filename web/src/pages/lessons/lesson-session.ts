import { batch, computed, signal } from "@preact/signals";
import { Clock } from "../../engine/clock.ts";
import { type Connection, connect } from "../../engine/connect.ts";
import { messageOf, type Source } from "../../engine/protocol.ts";
import { siteScene } from "../../engine/source.ts";
import { prefersStillness } from "../../lib/modes.ts";
import type { Outcome, Settings } from "./experiments/outcome.ts";
import { isAsPrepared, knobsFrom, type Lesson, type PreparedState } from "./lesson.ts";

/** A picture plays in about this long, however many frames it has. */
const SECONDS = 5;
const SLOWEST_RATE = 2;

/** A worker with nothing to do. It lasts as long as the page, so that the next lesson starts at once. */
let idle: Connection | undefined;

function rest(connection: Connection): void {
  idle?.close();
  idle = connection;
}

/** One visit to a lesson. Its steps are the question, each prepared state, the explanation, and the larger scene. */
export class LessonSession {
  readonly lesson: Lesson;
  readonly step = signal(0);
  readonly knobs = signal<Settings>({});
  readonly prediction = signal<number | null>(null);
  /** With the knobs that it is for. */
  readonly shown = signal<{ outcome: Outcome; knobs: Settings } | null>(null);
  readonly frame = signal(0);
  readonly playing = signal(false);
  readonly fault = signal<string | null>(null);
  readonly revealed = computed(() => this.step.value > 0);
  readonly busy = computed(() => this.shown.value?.knobs !== this.knobs.value && !this.fault.value);
  readonly #clock = new Clock();
  /** While the experiment is being run. */
  #connection: Connection | undefined;
  #files: Source | undefined;
  #ticking = false;
  /** Where to start when the outcome comes. */
  #wantedFrame = 0;

  constructor(lesson: Lesson, query: URLSearchParams) {
    this.lesson = lesson;
    this.#files = lesson.files;
    const whole = (name: string): number => Math.max(0, Math.trunc(Number(query.get(name))) || 0);
    this.step.value = Math.min(whole("step"), this.lastStep);
    if (query.has("predicted") && whole("predicted") < lesson.answers.length)
      this.prediction.value = whole("predicted");
    try {
      this.#turn(knobsFrom(lesson, query, this.#state().set), whole("frame"));
    } catch (error) {
      this.reset();
      this.fault.value = messageOf(error);
    }
  }

  get lastStep(): number {
    return this.lesson.states.length + 2;
  }

  get lastFrame(): number {
    return (this.shown.value?.outcome.frames.length ?? 1) - 1;
  }

  /** What an address needs to come back here. It is empty for a lesson that has not been touched. */
  get query(): Record<string, string | number> {
    const knobs = Object.entries(this.knobs.value).map(([name, value]) => [name, String(value)]);
    const isFresh = !this.revealed.value && this.isAsPrepared(this.knobs.value);
    return isFresh ? {} : { step: this.step.value, frame: this.frame.value, ...Object.fromEntries(knobs) };
  }

  /** Whether this step's question, verdict and remarks are about these knobs. */
  isAsPrepared(knobs: Settings): boolean {
    return isAsPrepared(this.lesson, this.#state(), knobs);
  }

  /** The first step forward runs what the user has set, and every other step what the lesson has prepared. */
  next(): void {
    this.goTo(this.step.value + 1, this.step.value === 0 ? this.knobs.value : undefined);
  }

  /** After a failed download. */
  retry(): void {
    this.#turn(this.knobs.value, this.#wantedFrame);
  }

  goTo(step: number, knobs?: Settings): void {
    if (step < 0 || step > this.lastStep) return;
    batch(() => {
      this.step.value = step;
      if (step > this.lesson.states.length) return;
      const plays = step > 0 && !prefersStillness();
      this.#turn(knobs ?? this.#state().set, step > 0 && !plays ? Infinity : 0);
      this.#play(plays);
    });
  }

  reset(): void {
    this.prediction.value = null;
    this.goTo(0);
  }

  /** Once results are on show, the picture goes to its end, where they differ most. */
  set(change: Settings): void {
    const { dragX, dragY, ...knobs } = this.knobs.value;
    this.#play(false);
    this.#turn({ ...knobs, ...change }, this.revealed.value ? Infinity : 0);
  }

  /** Running the experiment gives the answer away, so it ends the prediction. */
  scrub(frame: number): void {
    batch(() => {
      this.step.value ||= 1;
      this.#wantedFrame = frame;
      this.frame.value = Math.max(0, Math.min(frame, this.lastFrame));
      this.#play(false);
    });
  }

  togglePlay(): void {
    const starts = !this.playing.value;
    this.scrub(starts && this.frame.value === this.lastFrame ? 0 : this.frame.value);
    this.#play(starts);
  }

  /** A long run must not hold up the next lesson. */
  close(): void {
    this.#connection?.close();
    this.#play(false);
  }

  #state(): PreparedState {
    const { states } = this.lesson;
    return states[Math.min(Math.max(this.step.value, 1), states.length) - 1];
  }

  #turn(knobs: Settings, frame: number): void {
    this.#wantedFrame = frame;
    this.fault.value = null;
    this.knobs.value = knobs;
    if (this.shown.value?.knobs === knobs) this.frame.value = Math.min(frame, this.lastFrame);
    void this.#run();
  }

  /** One at a time, and only for the knobs as they then stand. */
  async #run(): Promise<void> {
    if (this.#connection) return;
    const own = idle ?? connect();
    this.#connection = own;
    idle = undefined;
    const { experiment, given, sceneName } = this.lesson;
    try {
      this.#files ??= sceneName === undefined ? undefined : await siteScene(sceneName);
      while (this.shown.value?.knobs !== this.knobs.value) {
        const knobs = this.knobs.value;
        const outcome = await own.call((services) =>
          services.experiment(experiment, { ...given, ...knobs }, this.#files),
        );
        batch(() => {
          this.shown.value = { outcome, knobs };
          this.frame.value = Math.min(this.#wantedFrame, this.lastFrame);
        });
      }
      rest(own);
    } catch (error) {
      // A worker whose download has failed stays broken, so the next try gets a new one.
      own.close();
      this.fault.value = messageOf(error);
      this.#play(false);
    }
    this.#connection = undefined;
  }

  #play(playing: boolean): void {
    this.playing.value = playing;
    this.#clock.stop();
    if (playing && !this.#ticking) this.#tick(null);
  }

  #tick(nowMs: number | null): void {
    if (nowMs !== null && this.playing.value && !this.busy.value) {
      const due = this.#clock.tick(nowMs, Math.max(SLOWEST_RATE, this.lastFrame / SECONDS));
      this.frame.value = Math.min(this.frame.value + due, this.lastFrame);
      this.playing.value = this.frame.value < this.lastFrame;
    }
    this.#ticking = this.playing.value;
    if (this.#ticking) requestAnimationFrame((next) => this.#tick(next));
  }
}
