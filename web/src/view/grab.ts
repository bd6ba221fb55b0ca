import { type Camera, type Intersection, Plane, type Ray, Raycaster, Vector2, Vector3 } from "three";
import type { Command, Point } from "../engine/protocol.ts";
import { Crosshair } from "./crosshair.ts";
import type { Stage } from "./stage.ts";

/** How far beside a body a press still takes hold of it, in CSS pixels. A press that wanders less than that is a tap. */
const SLACK = { finger: 20, mouse: 5 };

/** From the vertex that is held to where it is pulled, in CSS pixels on the canvas. */
export interface Tether {
  vertex: Vector2;
  target: Vector2;
}

/** Where a press has ended. */
export interface Spot {
  pixel: Vector2;
  ray: Ray;
  /** That was held, if one was. */
  vertex: number | null;
  isTap: boolean;
}

/** Moves obstacles, which it knows by their numbers. */
export interface Carrier {
  canCarry(obstacle: number): boolean;
  carry(obstacle: number, position: Vector3): void;
}

type Hold = ({ vertex: number } | { obstacle: number }) & {
  /** The pointer drags in this plane, which faces the camera. */
  plane: Plane;
  /** From the pointer to the target at the press, so that taking hold does not tug. */
  offset: Vector2;
  target: Vector3;
};

interface Press {
  /** Null for the keyboard. */
  pointer: number | null;
  start: Vector2;
  slack: number;
  isTap: boolean;
  hold: Hold | null;
}

/** Drags a body or an obstacle with a mouse, a pen, a finger or the keys. A press that misses them all is left to the camera. */
export class Grab {
  stage: Stage | null = null;
  carrier: Carrier | null = null;
  /** Called at the end of each press, before what it holds is let go. While it is set, Enter taps. */
  tool: ((spot: Spot) => void) | null = null;
  /** Of the canvas, in CSS pixels. */
  readonly size = new Vector2(1, 1);
  readonly #canvas: HTMLCanvasElement;
  readonly #camera: Camera;
  readonly #send: (command: Command) => void;
  #press: Press | null = null;

  constructor(canvas: HTMLCanvasElement, camera: Camera, send: (command: Command) => void) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#send = send;
    // Capturing hears a press before the camera's controls do.
    canvas.addEventListener("pointerdown", (event) => this.#pointerDown(event), { capture: true });
    canvas.addEventListener("pointermove", (event) => this.#pointerMove(event));
    for (const ending of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
      const listener = (event: PointerEvent): void => {
        if (event.pointerId !== this.#press?.pointer) return;
        if (ending === "pointerup") this.#finish(this.#pixel(event));
        else this.release();
      };
      canvas.addEventListener(ending, listener, { capture: true });
    }
    const byKeys = (): boolean => this.#press?.pointer === null;
    new Crosshair(canvas, {
      home: () => this.stage && this.onCanvas(this.stage.framing.centre),
      holds: byKeys,
      moved: (pixel) => byKeys() && this.#drag(pixel),
      left: () => byKeys() && this.release(),
      entered: (pixel) => {
        if (byKeys()) return this.#finish(pixel);
        if (!this.#begin(null, pixel, SLACK.finger) || this.tool) this.#finish(pixel);
      },
    });
  }

  get holds(): boolean {
    return Boolean(this.#press?.hold);
  }

  get tether(): Tether | null {
    const hold = this.#press?.hold;
    return hold && "vertex" in hold ? this.tetherOf(hold.vertex, hold.target.toArray()) : null;
  }

  /** Of any pull, such as one that is replayed. */
  tetherOf(vertex: number, target: Point): Tether | null {
    if (!this.stage) return null;
    return { vertex: this.onCanvas(this.stage.bodies.position(vertex)), target: this.onCanvas(new Vector3(...target)) };
  }

  onCanvas(point: Vector3): Vector2 {
    const { x, y } = point.clone().project(this.#camera);
    return new Vector2(((1 + x) / 2) * this.size.x, ((1 - y) / 2) * this.size.y);
  }

  release(): void {
    const hold = this.#press?.hold;
    this.#press = null;
    if (hold) this.#canvas.style.cursor = "";
    if (hold && "vertex" in hold) this.#send({ type: "release" });
  }

  #pointerDown(event: PointerEvent): void {
    if (this.holds && this.#press?.pointer !== null) {
      event.stopImmediatePropagation(); // A second finger must not turn the camera under the first.
      return;
    }
    this.release(); // What the keys hold; and a pinch is no tap.
    if (!event.isPrimary || event.button !== 0) return;
    if (!this.#begin(event.pointerId, this.#pixel(event), slackOf(event))) return;
    event.stopImmediatePropagation();
    this.#canvas.setPointerCapture(event.pointerId);
    this.#canvas.style.cursor = "grabbing";
  }

  #pointerMove(event: PointerEvent): void {
    if (event.pointerId === this.#press?.pointer) {
      this.#drag(this.#pixel(event));
    } else if (!this.holds && this.stage && event.buttons === 0) {
      const canHold = this.#holdAt(this.stage, this.#pixel(event), slackOf(event)) !== null;
      this.#canvas.style.cursor = this.tool ? "crosshair" : canHold ? "grab" : "";
    }
  }

  /** Says whether the press has taken hold of something. */
  #begin(pointer: number | null, start: Vector2, slack: number): boolean {
    if (!this.stage) return false;
    const hold = this.#holdAt(this.stage, start, slack);
    this.#press = { pointer, start: start.clone(), slack, isTap: true, hold };
    this.#drag(start);
    return hold !== null;
  }

  #drag(pixel: Vector2): void {
    const press = this.#press;
    if (!press) return;
    press.isTap &&= pixel.distanceTo(press.start) < press.slack;
    const { hold } = press;
    if (!hold) return;
    this.#rayThrough(pixel.clone().add(hold.offset)).ray.intersectPlane(hold.plane, hold.target);
    if ("vertex" in hold) this.#send({ type: "grab", vertex: hold.vertex, target: hold.target.toArray() });
    else if (!press.isTap) this.carrier?.carry(hold.obstacle, hold.target.clone());
  }

  #finish(pixel: Vector2): void {
    if (!this.#press) return;
    const { hold, isTap } = this.#press;
    this.tool?.({
      pixel,
      ray: this.#rayThrough(pixel).ray,
      vertex: hold && "vertex" in hold ? hold.vertex : null,
      isTap,
    });
    this.release();
  }

  #holdAt(stage: Stage, pixel: Vector2, slack: number): Hold | null {
    const at = (target: Vector3) => ({
      target,
      plane: new Plane().setFromNormalAndCoplanarPoint(this.#camera.getWorldDirection(new Vector3()), target),
      offset: this.onCanvas(target).sub(pixel),
    });
    const vertex = this.#pick(stage, pixel, slack);
    if (vertex !== null) return { vertex, ...at(stage.bodies.position(vertex)) };
    const solid = this.carrier && coverOf(stage, this.#rayThrough(pixel))?.object;
    if (!solid) return null;
    const obstacle = stage.obstacles.numberOf(solid);
    return this.carrier?.canCarry(obstacle) ? { obstacle, ...at(solid.getWorldPosition(new Vector3())) } : null;
  }

  /** The vertex nearest to what is under the pointer; failing that, a visible vertex just beside it. */
  #pick(stage: Stage, pixel: Vector2, slack: number): number | null {
    const { bodies } = stage;
    const isCovered = (raycaster: Raycaster, distance: number): boolean =>
      (coverOf(stage, raycaster)?.distance ?? Infinity) < distance;

    const raycaster = this.#rayThrough(pixel);
    const spread = raycaster.ray.direction.angleTo(this.#rayThrough(new Vector2(slack, 0).add(pixel)).ray.direction);
    const hit = bodies.pick(raycaster, 0) ?? bodies.pick(raycaster, spread);
    if (hit && !isCovered(raycaster, hit.distance)) return hit.vertex;

    let beside: number | null = null;
    let least = slack;
    for (const vertex of bodies.vertices) {
      const distance = this.onCanvas(bodies.position(vertex)).distanceTo(pixel);
      if (distance < least) [beside, least] = [vertex, distance];
    }
    if (beside === null) return null;
    const point = bodies.position(beside);
    return isCovered(this.#rayThrough(this.onCanvas(point)), point.distanceTo(this.#camera.position)) ? null : beside;
  }

  #pixel(event: PointerEvent): Vector2 {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return new Vector2(event.clientX - left, event.clientY - top);
  }

  #rayThrough({ x, y }: Vector2): Raycaster {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2((2 * x) / this.size.x - 1, 1 - (2 * y) / this.size.y), this.#camera);
    return raycaster;
  }
}

function slackOf({ pointerType }: PointerEvent): number {
  return pointerType === "touch" ? SLACK.finger : SLACK.mouse;
}

/** The first solid obstacle on the ray. */
function coverOf({ obstacles }: Stage, raycaster: Raycaster): Intersection | undefined {
  return raycaster.intersectObjects(obstacles.solids, false)[0];
}
