// Carries the worker's frames to the page, and tells it first whenever their layout has changed.
import type { Engine } from "./engine.ts";
import { viewFrame } from "./frame.ts";
import type { Arrangement, Send } from "./messages.ts";
import { pictureMaker } from "./picture.ts";
import type { Layout } from "./protocol.ts";
import { allocateSlots, slotWriter } from "./slots.ts";

function namesIn({ bodies, pins, obstacles }: Layout): string {
  return JSON.stringify([bodies, pins, obstacles].map((parts) => parts.map(({ name }) => name)));
}

export class Outlet {
  /** As it was at the start. */
  readonly first: Arrangement;
  readonly #engine: Engine;
  readonly #share: boolean;
  readonly #send: Send;
  /** Each body's vertices as they first appeared, by its name. A print is laid out on that shape. */
  readonly #starts = new Map<string, Float32Array>();
  #layout: Layout;
  #deliver!: (frame: Float32Array) => void;

  constructor(engine: Engine, share: boolean, send: Send) {
    this.#engine = engine;
    this.#share = share;
    this.#send = send;
    this.#layout = engine.layout;
    this.first = this.#arrange();
  }

  publish(frame: Float32Array): void {
    const [before, now] = [this.#layout, this.#engine.layout];
    this.#layout = now;
    if (now === before || namesIn(now) === namesIn(before)) this.#deliver(frame);
    else this.#send({ type: "rearranged", ...this.#arrange() });
  }

  #arrange(): Arrangement {
    const layout = this.#layout;
    const frame = this.#engine.frame().slice();
    const start = frame.slice();
    const { positions } = viewFrame(start, layout);
    for (const { name, firstVertex, vertexCount } of layout.bodies) {
      const own = this.#starts.get(name) ?? positions.slice(3 * firstVertex, 3 * (firstVertex + vertexCount));
      this.#starts.set(name, own);
      positions.set(own, 3 * firstVertex);
    }
    const pictureOf = pictureMaker(layout, start);
    const now = pictureOf(frame).slice();
    const shared = this.#share ? allocateSlots(now.length) : null;
    const write = shared ? slotWriter(shared) : (picture: Float32Array) => this.#sendCopy(picture);
    this.#deliver = (next) => write(pictureOf(next));
    return { layout, start: pictureOf(start).slice(), now, shared };
  }

  #sendCopy(picture: Float32Array): void {
    const data = picture.slice();
    this.#send({ type: "frame", data }, [data.buffer]);
  }
}
