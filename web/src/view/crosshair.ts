import { Vector2 } from "three";

/** In CSS pixels. */
const STRIDE = 12;

/** The way that each arrow key points, on the screen. */
export const ARROWS: Record<string, [right: number, down: number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Places are in CSS pixels on the canvas. */
interface Listener {
  /** Where it first appears; null if there is nothing to point at. */
  home(): Vector2 | null;
  /** It is holding something, so the arrows move it even without Shift. */
  holds(): boolean;
  moved(pixel: Vector2): void;
  entered(pixel: Vector2): void;
  left(): void;
}

/** The keyboard's pointer. Shift and the arrows move it, Enter presses it, and Escape puts it away. */
export class Crosshair {
  readonly #mark = Object.assign(document.createElement("div"), { className: "crosshair" });
  readonly #canvas: HTMLCanvasElement;
  readonly #listener: Listener;
  #pixel: Vector2 | null = null;

  constructor(canvas: HTMLCanvasElement, listener: Listener) {
    this.#canvas = canvas;
    this.#listener = listener;
    // Capturing hears the arrows before the camera does.
    canvas.addEventListener("keydown", (event) => this.#keyDown(event), { capture: true });
    for (const type of ["blur", "pointerdown"]) canvas.addEventListener(type, () => this.#hide(), { capture: true });
  }

  #keyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") this.#hide();
    const way = event.shiftKey || this.#listener.holds() ? ARROWS[event.key] : undefined;
    if (!way && (event.key !== "Enter" || event.repeat)) return;
    this.#pixel ??= this.#listener.home();
    const pixel = this.#pixel;
    if (!pixel) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const { clientWidth, clientHeight, offsetLeft, offsetTop } = this.#canvas;
    if (way)
      pixel.addScaledVector(new Vector2(...way), STRIDE).clamp(new Vector2(), new Vector2(clientWidth, clientHeight));
    this.#mark.style.translate = `${offsetLeft + pixel.x}px ${offsetTop + pixel.y}px`;
    this.#canvas.after(this.#mark);
    this.#listener[way ? "moved" : "entered"](pixel);
  }

  #hide(): void {
    this.#pixel = null;
    this.#mark.remove();
    this.#listener.left();
  }
}
