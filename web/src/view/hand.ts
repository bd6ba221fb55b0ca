import { type Camera, Plane, Raycaster, Vector2, Vector3 } from "three";
import type { Command } from "../sim/protocol.ts";
import type { Stage } from "./stage.ts";

/** How far beside the cloth a press still takes hold of it, in CSS pixels. */
const SLACK = { finger: 20, mouse: 5 };

/** From the vertex that is held to where it is pulled, in CSS pixels on the canvas. */
export interface Tether {
  vertex: Vector2;
  target: Vector2;
}

interface Hold {
  pointer: number;
  vertex: number;
  /** The pointer drags in this plane, which faces the camera. */
  plane: Plane;
  /** From the pointer to the vertex at the press, so that taking hold does not tug. */
  offset: Vector2;
  target: Vector3;
}

/** Drags cloth with a mouse, a pen or a finger. A press that misses the cloth is left to the camera. */
export class Hand {
  stage: Stage | null = null;
  /** Of the canvas, in CSS pixels. */
  readonly size = new Vector2(1, 1);
  readonly #canvas: HTMLCanvasElement;
  readonly #camera: Camera;
  readonly #send: (command: Command) => void;
  #hold: Hold | null = null;

  constructor(canvas: HTMLCanvasElement, camera: Camera, send: (command: Command) => void) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#send = send;
    // Capturing hears a press before the camera's controls do.
    canvas.addEventListener("pointerdown", (event) => this.#press(event), { capture: true });
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    for (const ending of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
      canvas.addEventListener(ending, (event) => {
        if (event.pointerId === this.#hold?.pointer) this.release();
      });
    }
  }

  get tether(): Tether | null {
    if (!this.#hold || !this.stage) return null;
    const { vertex, target } = this.#hold;
    return { vertex: this.#onCanvas(this.stage.cloth.position(vertex)), target: this.#onCanvas(target) };
  }

  release(): void {
    if (!this.#hold) return;
    this.#hold = null;
    this.#canvas.style.cursor = "";
    this.#send({ type: "release" });
  }

  #press(event: PointerEvent): void {
    if (this.#hold) {
      event.stopImmediatePropagation(); // A second finger must not turn the camera under the first.
      return;
    }
    if (!this.stage || !event.isPrimary || event.button !== 0) return;
    const vertex = this.#pick(this.stage, event);
    if (vertex === null) return;
    event.stopImmediatePropagation();
    this.#canvas.setPointerCapture(event.pointerId);
    this.#canvas.style.cursor = "grabbing";
    const target = this.stage.cloth.position(vertex);
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.#camera.getWorldDirection(new Vector3()), target);
    const offset = this.#onCanvas(target).sub(this.#pixel(event));
    this.#hold = { pointer: event.pointerId, vertex, plane, offset, target };
    this.#move(event);
  }

  #move(event: PointerEvent): void {
    const hold = this.#hold;
    if (hold?.pointer === event.pointerId) {
      this.#rayThrough(this.#pixel(event).add(hold.offset)).ray.intersectPlane(hold.plane, hold.target);
      this.#send({ type: "grab", vertex: hold.vertex, target: hold.target.toArray() });
    } else if (!hold && this.stage && event.buttons === 0) {
      this.#canvas.style.cursor = this.#pick(this.stage, event) === null ? "" : "grab";
    }
  }

  /** The nearest corner of the triangle under the pointer; failing that, a visible vertex just beside it. */
  #pick({ cloth, obstacles }: Stage, event: PointerEvent): number | null {
    const pixel = this.#pixel(event);
    const nearest = (vertices: number[], within: number): number | null => {
      let best: number | null = null;
      let least = within;
      for (const vertex of vertices) {
        const distance = this.#onCanvas(cloth.position(vertex)).distanceTo(pixel);
        if (distance < least) [best, least] = [vertex, distance];
      }
      return best;
    };
    const [hit] = this.#rayThrough(pixel).intersectObjects([cloth.mesh, ...obstacles.solids], false);
    if (hit?.object === cloth.mesh && hit.face) return nearest([hit.face.a, hit.face.b, hit.face.c], Infinity);

    const beside = nearest(cloth.vertices, event.pointerType === "touch" ? SLACK.finger : SLACK.mouse);
    if (beside === null) return null;
    const point = cloth.position(beside);
    const [cover] = this.#rayThrough(this.#onCanvas(point)).intersectObjects(obstacles.solids, false);
    return cover && cover.distance < point.distanceTo(this.#camera.position) ? null : beside;
  }

  #pixel(event: PointerEvent): Vector2 {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return new Vector2(event.clientX - left, event.clientY - top);
  }

  #onCanvas(point: Vector3): Vector2 {
    const { x, y } = point.clone().project(this.#camera);
    return new Vector2(((1 + x) / 2) * this.size.x, ((1 - y) / 2) * this.size.y);
  }

  #rayThrough({ x, y }: Vector2): Raycaster {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2((2 * x) / this.size.x - 1, 1 - (2 * y) / this.size.y), this.#camera);
    return raycaster;
  }
}
