import { Box3, MathUtils, Matrix4, type PerspectiveCamera, Vector3 } from "three";

/** How much of the picture's width or height the scene fills. */
const FILL = 0.88;
/** Time constants of the camera, in simulated seconds: it backs off quickly and closes in slowly. */
const GROW_TIME = 0.15;
const SHRINK_TIME = 0.8;

/** The part of the world that is worth looking at. It trails the scene, so that the camera moves calmly. */
export class Framing {
  /** From the scene towards the camera, before the user orbits. */
  readonly direction: Vector3;
  /** Along that camera's axes, where it fits what is seen more tightly than along the world's. */
  readonly #box = new Box3();
  readonly #toWorld: Matrix4;
  readonly #fromWorld: Matrix4;

  /** Takes a three-quarter view from the scene's wider side, and looks down on a scene that is low. */
  constructor(points: Vector3[]) {
    const size = new Box3().setFromPoints(points).getSize(new Vector3());
    const azimuth = size.z > 1.5 * size.x ? 1.2 : 0.5;
    const polar = size.y > 0.7 * Math.max(size.x, size.z) ? 1.3 : 1.12;
    this.direction = new Vector3().setFromSphericalCoords(1, polar, azimuth);
    this.#toWorld = new Matrix4().lookAt(this.direction, new Vector3(), new Vector3(0, 1, 0));
    this.#fromWorld = this.#toWorld.clone().invert();
    this.jumpTo(points);
  }

  get centre(): Vector3 {
    return this.#box.getCenter(new Vector3()).applyMatrix4(this.#toWorld);
  }

  get radius(): number {
    return this.#box.getSize(new Vector3()).length() / 2;
  }

  jumpTo(points: Vector3[]): void {
    this.#box.copy(this.#enclose(points));
  }

  /** Grows at once to hold them. */
  include(points: Vector3[]): void {
    this.#box.union(this.#enclose(points));
  }

  follow(points: Vector3[], seconds: number): void {
    const ease = (from: number, to: number, grows: boolean): number =>
      MathUtils.damp(from, to, 1 / (grows ? GROW_TIME : SHRINK_TIME), seconds);
    const now = this.#enclose(points);
    const { min, max } = this.#box;
    for (const axis of ["x", "y", "z"] as const) {
      min[axis] = ease(min[axis], now.min[axis], now.min[axis] < min[axis]);
      max[axis] = ease(max[axis], now.max[axis], now.max[axis] > max[axis]);
    }
    // Cloth that outruns the easing drags the box along, instead of stretching it without end.
    const middle = now.getCenter(new Vector3());
    const lag = middle.clone().sub(this.#box.getCenter(new Vector3()));
    const allowed = now.getSize(new Vector3()).length() / 2;
    if (lag.length() > allowed) this.#box.translate(lag.setLength(lag.length() - allowed));
  }

  /** How far from the centre this camera must stand. */
  distance(camera: PerspectiveCamera): number {
    const half = this.#box.getSize(new Vector3()).multiplyScalar(0.5);
    const slope = FILL * Math.tan(MathUtils.degToRad(camera.fov / 2));
    // The outline is seldom at the very front, so half of the depth is allowance enough for perspective.
    return Math.max(half.y, half.x / camera.aspect) / slope + half.z / 2;
  }

  #enclose(points: Vector3[]): Box3 {
    const box = new Box3();
    const turned = new Vector3();
    for (const point of points) box.expandByPoint(turned.copy(point).applyMatrix4(this.#fromWorld));
    return box;
  }
}
