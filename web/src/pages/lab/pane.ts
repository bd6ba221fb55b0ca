import { batch, signal } from "@preact/signals";
import { type Connection, connect } from "../../engine/connect.ts";
import type { Command, Source } from "../../engine/protocol.ts";
import type { Opened } from "../../engine/services.ts";
import type { Place, Sample, Sight } from "../../engine/timeline.ts";
import { withDeadline } from "../../script/deadline.ts";
import { isTrusted } from "../../script/trust.ts";
import type { Drag } from "./link.ts";

export function commandOf([, vertex, x = 0, y = 0, z = 0]: Drag): Command {
  return vertex === undefined ? { type: "release" } : { type: "grab", vertex, target: [x, y, z] };
}

/** One choice of methods, running in a worker of its own. */
export class Pane {
  readonly opened: Opened;
  readonly sight = signal<Sight | null>(null);
  /** By frame. It grows in place, whenever `sight` changes. */
  readonly samples: Sample[] = [];
  /** The samples end in a divergence. */
  hasDiverged = false;
  readonly #connection: Connection;
  /** Past this frame, the answer to the last visit tells of drags that have been replaced since it was asked. */
  #lastValidFrame = Infinity;

  /** Rejects with the reason if the core refuses the source. Aborting `signal` stops a load under way. */
  static async open(source: Source, signal: AbortSignal): Promise<Pane> {
    const connection = connect();
    signal.addEventListener("abort", connection.close);
    try {
      const runsCode = source.solver?.code !== undefined && isTrusted(source.solver.code);
      const opening = connection.call((services) => services.open(source, runsCode));
      return new Pane(connection, await (runsCode ? withDeadline(connection, opening) : opening));
    } catch (error) {
      connection.close();
      throw error;
    } finally {
      signal.removeEventListener("abort", connection.close);
    }
  }

  private constructor(connection: Connection, opened: Opened) {
    this.#connection = connection;
    this.opened = opened;
  }

  /** Of the frame on show. */
  get sample(): Sample | undefined {
    return this.samples[this.sight.value?.frame ?? 0];
  }

  /** It has someone's code, which waits for a click. Until then it runs its built-in methods. */
  get holdsCode(): boolean {
    const { solver, ownFunctions } = this.opened.layout;
    return solver.code !== undefined && !ownFunctions;
  }

  visit(place: Place): Promise<Sight> {
    this.#lastValidFrame = Infinity;
    const visiting = this.#connection.call((services) => services.visit(place));
    return this.opened.layout.ownFunctions ? withDeadline(this.#connection, visiting) : visiting;
  }

  show(sight: Sight): void {
    const valid = sight.samples.filter(({ frame }) => frame <= this.#lastValidFrame);
    this.hasDiverged ||= sight.divergence !== "" && sight.frame < this.#lastValidFrame;
    batch(() => {
      for (const sample of valid) this.samples.splice(sample.frame, Infinity, sample);
      this.sight.value = sight;
    });
  }

  /** Replaces the drags from `frame` on. */
  rewrite(frame: number, drags: Drag[]): void {
    this.samples.splice(frame + 1);
    this.hasDiverged = false;
    this.#lastValidFrame = Math.min(this.#lastValidFrame, frame);
    const commands = drags.map((drag): [number, Command] => [drag[0], commandOf(drag)]);
    // If the worker has gone, the next visit says so.
    this.#connection.call((services) => services.rewrite(frame, commands)).catch(() => {});
  }

  close(): void {
    this.#connection.close();
  }
}
