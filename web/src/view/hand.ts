import { type Camera, Plane, Raycaster, Vector2, Vector3 } from "three";
import type { Command, Point } from "../engine/protocol.ts";
import type { Stage } from "./stage.ts";

/** How far beside a body a press still takes hold of it, in CSS pixels. */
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

/** Drags a body with a mouse, a pen or a finger. A press that misses them all is left to the camera. */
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
    return this.#hold && this.tetherOf(this.#hold.vertex, this.#hold.target.toArray());
  }

  /** Of any pull, such as one that is replayed. */
  tetherOf(vertex: number, target: Point): Tether | null {
    if (!this.stage) return null;
    return {
      vertex: this.#onCanvas(this.stage.bodies.position(vertex)),
      target: this.#onCanvas(new Vector3(...target)),
    };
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
    const target = this.stage.bodies.position(vertex);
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

  /** The vertex nearest to what is under the pointer; failing that, a visible vertex just beside it. */
  #pick({ bodies, obstacles }: Stage, event: PointerEvent): number | null {
    const pixel = this.#pixel(event);
    const slack = event.pointerType === "touch" ? SLACK.finger : SLACK.mouse;
    const isCovered = (raycaster: Raycaster, distance: number): boolean =>
      raycaster.intersectObjects(obstacles.solids, false).some((cover) => cover.distance < distance);

    const raycaster = this.#rayThrough(pixel);
    const spread = raycaster.ray.direction.angleTo(this.#rayThrough(new Vector2(slack, 0).add(pixel)).ray.direction);
    const hit = bodies.pick(raycaster, 0) ?? bodies.pick(raycaster, spread);
    if (hit && !isCovered(raycaster, hit.distance)) return hit.vertex;

    let beside: number | null = null;
    let least = slack;
    for (const vertex of bodies.vertices) {
      const distance = this.#onCanvas(bodies.position(vertex)).distanceTo(pixel);
      if (distance < least) [beside, least] = [vertex, distance];
    }
    if (beside === null) return null;
    const point = bodies.position(beside);
    return isCovered(this.#rayThrough(this.#onCanvas(point)), point.distanceTo(this.#camera.position)) ? null : beside;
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
