import { batch, signal } from "@preact/signals";
import { Clock } from "../../engine/clock.ts";
import { type Command, type LayerName, messageOf } from "../../engine/protocol.ts";
import { Drags, firstDifference } from "./drags.ts";
import type { Drag } from "./link.ts";
import { commandOf, type Pane } from "./pane.ts";
import { Screens } from "./screens.ts";
import { nextEvent, type Stride } from "./stepping.ts";

const SLOW_SPEED = 0.25;
/** About the most stepping that is asked for at once, so that a slow method is seen frame by frame. */
const BATCH_MS = 33;

/** Keeps all panes at one frame. The slowest sets the pace, and the length of a step never changes. */
export class Transport {
  readonly screens: Screens;
  readonly panes = signal<Pane[]>([]);
  /** Where the panes are, or are on their way to. */
  readonly frame = signal(0);
  /** For each pane, where it is inside the step that follows that frame. */
  readonly events = signal<number[] | null>(null);
  readonly layers = signal<LayerName[]>([]);
  readonly drags = new Drags();
  readonly playing = signal(false);
  readonly slow = signal(false);
  /** False while the panes are being brought to the frame. */
  readonly arrived = signal(false);
  readonly fault = signal<string | null>(null);
  /** A body has been pulled, and no time has passed since. */
  readonly pulledAtRest = signal<true | null>(null);

  /** The drags that the panes know of. They learn of a change only once it can matter, and keep their frames till then. */
  #told: Drag[] = [];
  readonly #clock = new Clock();
  #owed = 0;
  #stale = false;
  #visiting: Promise<void> | null = null;
  #awake = false;
  #strides = Promise.resolve();

  /** Throws if the browser gives no WebGL 2 context. */
  constructor() {
    this.screens = new Screens({
      changed: () => this.#wake(),
      command: (command) => this.pull(command),
      contextLost: (lost) => {
        this.fault.value = lost ? "The browser has taken away the graphics. If they do not return, reload." : null;
      },
    });
  }

  /** The drag that holds at this frame. */
  get pulling(): Command | null {
    const drag = this.drags.list.value.findLast(([frame]) => frame <= this.frame.value);
    return drag ? commandOf(drag) : null;
  }

  /** Closes the panes that are not among the new ones. */
  replace(panes: Pane[], drags: Drag[], keepView: boolean): void {
    for (const old of this.panes.value) if (!panes.includes(old)) old.close();
    this.screens.begin(panes, keepView);
    for (const pane of panes) pane.rewrite(0, drags);
    this.#told = drags;
    batch(() => {
      this.panes.value = panes;
      if (drags !== this.drags.list.value) this.drags.begin(drags);
      this.goTo(0);
    });
  }

  goTo(frame: number, events: number[] | null = null): void {
    batch(() => {
      this.pulledAtRest.value = null;
      this.frame.value = frame;
      this.events.value = events;
      this.refresh();
    });
  }

  /** Pauses. After a divergence, no pane has a later frame. */
  stepFrames(count: number): void {
    this.play(false);
    if (count > 0 && this.#hasEnded()) return;
    this.goTo(Math.max(0, this.frame.value + (this.events.value && count < 0 ? count + 1 : count)));
  }

  /** Each pane goes to its own next stage or iteration, and waits at the end of the frame for the others. */
  stepInside(stride: Stride): void {
    this.play(false);
    // The next event is known only once this one has come.
    this.#strides = this.#strides.then(async () => {
      await this.settled();
      const from = this.events.value;
      const lists = this.panes.value.map(({ sight }) => sight.value?.events ?? []);
      if (!from)
        return this.goTo(
          this.frame.value,
          lists.map(() => 0),
        );
      const next = lists.map((events, index) => nextEvent(events, from[index] ?? 0, stride));
      if (next.every((event) => event === null)) return this.goTo(this.frame.value + (this.#hasEnded() ? 0 : 1));
      this.goTo(
        this.frame.value,
        next.map((event, index) => event ?? Math.max(0, lists[index].length - 1)),
      );
    });
  }

  play(playing: boolean): void {
    this.playing.value = playing;
    this.#clock.stop();
    this.#owed = 0;
    this.#wake();
  }

  /** Goes back to the start, and forgets the drags. */
  reset(): void {
    for (const { grab } of this.screens.viewports) grab.release();
    for (const pane of this.panes.value) pane.rewrite(0, []);
    this.drags.clear();
    this.#told = [];
    this.goTo(0);
  }

  /** Acts on all panes from this frame on. */
  pull(command: Command): void {
    this.drags.pull(this.frame.value, command);
    if (this.events.value) this.refresh();
    else if (command.type === "grab" && !this.playing.value) this.pulledAtRest.value = true;
    this.#wake();
  }

  /** Brings back the drags that were last replaced. */
  undo(): void {
    this.drags.undo();
    this.refresh();
  }

  refresh(): void {
    const drags = this.drags.list.value;
    const from = firstDifference(this.#told, drags);
    this.#told = drags;
    if (from !== null) {
      const later = drags.filter(([frame]) => frame >= from);
      for (const pane of this.panes.value) pane.rewrite(from, later);
    }
    this.#stale = true;
    this.arrived.value = false;
    this.#visiting ??= this.#visit();
  }

  async settled(): Promise<void> {
    while (this.#visiting) await this.#visiting;
  }

  async #visit(): Promise<void> {
    await Promise.resolve(); // So that all of one change is seen.
    while (this.#stale) {
      this.#stale = false;
      const panes = this.panes.value;
      const [frame, events, layers] = [this.frame.value, this.events.value, this.layers.value];
      const visits = await Promise.allSettled(
        panes.map((pane, index) => pane.visit({ frame, event: events?.[index] ?? null, layers })),
      );
      batch(() => {
        for (const [index, visit] of visits.entries()) this.#take(panes[index], visit);
      });
      this.screens.show(this.panes.value, layers.includes("wireframe"));
      this.#wake();
    }
    this.#visiting = null;
    batch(() => {
      this.arrived.value = true;
      if (!this.#hasEnded()) return;
      this.playing.value = false;
      // Frames are asked for in batches, so the last batch reaches past the end.
      const last = Math.max(...this.panes.value.map(({ sight }) => sight.value?.frame ?? 0));
      this.frame.value = Math.min(this.frame.value, last);
    });
  }

  #take(pane: Pane, visit: PromiseSettledResult<Awaited<ReturnType<Pane["visit"]>>>): void {
    if (!this.panes.value.includes(pane)) return;
    if (visit.status === "rejected") {
      this.fault.value = messageOf(visit.reason);
      this.playing.value = false;
      return;
    }
    pane.show(visit.value);
    this.#stale ||= !visit.value.arrived;
  }

  #hasEnded(): boolean {
    return this.panes.value.length > 0 && this.panes.value.every(({ sight }) => sight.value?.divergence);
  }

  #wake(): void {
    if (this.#awake) return;
    this.#awake = true;
    requestAnimationFrame((nowMs) => {
      this.#awake = false;
      if (this.playing.value && this.panes.value.length > 0) this.#advance(nowMs);
      this.screens.draw(this.pulling);
    });
  }

  #advance(nowMs: number): void {
    const panes = this.panes.value;
    const slowestMs = Math.max(...panes.map(({ sample }) => sample?.ms ?? BATCH_MS));
    const due = this.#clock.tick(nowMs, panes[0].opened.layout.fps * (this.slow.value ? SLOW_SPEED : 1));
    this.#owed = Math.min(this.#owed + due, Math.max(1, Math.floor(BATCH_MS / slowestMs)));
    if (!this.#visiting && this.#owed > 0) {
      this.goTo(this.frame.value + this.#owed);
      this.#owed = 0;
    }
    this.#wake();
  }
}
