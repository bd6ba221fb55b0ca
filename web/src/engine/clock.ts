/** The most real time that is ever made up for, in seconds. Beyond it the simulation falls behind the clock. */
export const MAX_LAG = 0.25;

/** Turns the display's ticks, at whatever rate they come, into whole frames of a fixed length. */
export class Clock {
  #lastMs: number | null = null;
  // Starting half way keeps the jitter of a display that ticks once a frame from giving 0, 2, 0, 2 frames.
  #fraction = 0.5;

  /** How many frames have come due since the last tick. */
  tick(nowMs: number, framesPerSecond: number): number {
    const seconds = Math.min((nowMs - (this.#lastMs ?? nowMs)) / 1000, MAX_LAG);
    this.#lastMs = nowMs;
    this.#fraction += seconds * framesPerSecond;
    const due = Math.floor(this.#fraction);
    this.#fraction -= due;
    return due;
  }

  /** The time until the next tick will not count. */
  stop(): void {
    this.#lastMs = null;
  }
}
