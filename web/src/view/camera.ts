import { PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Framing } from "./framing.ts";

const KEY_TURN = Math.PI / 24;
const KEY_ZOOM = 0.85;

/** The user's orbit about the scene. Until they zoom or pan, it also keeps the scene in the picture. */
export class OrbitCamera {
  readonly lens = new PerspectiveCamera(26);
  readonly #controls: OrbitControls;
  /** Where the framing put the camera. Any other target or distance is the user's choice. */
  #fitted = { target: new Vector3(), distance: 0 };

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    const controls = new OrbitControls(this.lens, canvas);
    this.#controls = controls;
    controls.addEventListener("change", onChange);
    const keys: Record<string, (() => void) | undefined> = {
      ArrowLeft: () => controls.rotateLeft(KEY_TURN),
      ArrowRight: () => controls.rotateLeft(-KEY_TURN),
      ArrowUp: () => controls.rotateUp(KEY_TURN),
      ArrowDown: () => controls.rotateUp(-KEY_TURN),
      "+": () => controls.dollyIn(KEY_ZOOM),
      "=": () => controls.dollyIn(KEY_ZOOM),
      "-": () => controls.dollyOut(KEY_ZOOM),
    };
    canvas.addEventListener("keydown", (event) => {
      const action = keys[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    });
  }

  /** The eye, then its target. Setting it counts as the user's choice. */
  get pose(): number[] {
    return [...this.lens.position, ...this.#controls.target];
  }

  set pose(pose: number[]) {
    this.lens.position.fromArray(pose);
    this.lens.lookAt(this.#controls.target.fromArray(pose, 3));
    this.#fitted.distance = 0;
  }

  /** The user has neither zoomed nor panned, so it keeps the scene in the picture. */
  get fitted(): boolean {
    const { target, distance } = this.#fitted;
    const moved = target.distanceTo(this.#controls.target) + Math.abs(distance - this.#controls.getDistance());
    return moved < 1e-3 * distance;
  }

  /** Keeps the scene in the picture again, from the present direction. */
  refit(): void {
    this.#fitted = { target: this.#controls.target.clone(), distance: this.#controls.getDistance() };
  }

  /** Calls `listener` when the user starts to move it. */
  onTurn(listener: () => void): void {
    this.#controls.addEventListener("start", listener);
    this.#controls.domElement?.addEventListener("keydown", listener, { capture: true });
  }

  /** Calls `listener` whenever the user has moved it. */
  onMoved(listener: () => void): void {
    this.#controls.addEventListener("change", listener);
  }

  begin(framing: Framing, hasFloor: boolean): void {
    this.#controls.maxPolarAngle = hasFloor ? Math.PI / 2 : Math.PI;
    this.#controls.minDistance = framing.radius / 20;
    this.#place(framing, framing.direction);
  }

  /** Aims at the `clear` part of the canvas, with a depth range that tells sheets apart at any zoom. */
  frame(framing: Framing, canvas: DOMRect, clear: DOMRect): void {
    this.lens.setViewOffset(
      clear.width,
      clear.height,
      canvas.x - clear.x,
      canvas.y - clear.y,
      canvas.width,
      canvas.height,
    );
    if (this.fitted) this.#place(framing, this.lens.position.clone().sub(this.#fitted.target).normalize());
    this.lens.near = this.#controls.getDistance() / 20;
    this.lens.far = 2 * this.#controls.getDistance() + 20 * framing.radius;
    this.lens.updateProjectionMatrix();
  }

  #place(framing: Framing, direction: Vector3): void {
    const target = framing.centre;
    const distance = framing.distance(this.lens);
    this.#fitted = { target, distance };
    this.#controls.maxDistance = 8 * distance;
    this.#controls.target.copy(target);
    this.lens.position.copy(target).addScaledVector(direction, distance);
    this.lens.lookAt(target);
  }
}
