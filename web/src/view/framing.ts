import { Box3, MathUtils, Matrix4, type PerspectiveCamera, Vector2, Vector3 } from "three";

/** How much of the picture's width or height the scene fills. */
const FILL = 0.88;
/** The most that a part which is nearer than the middle, and so looks larger, may fill. */
const NEAR_FILL = 0.94;
/** The tangent of half the angle of view: across a wide window, and upwards. */
const USUAL_SLOPE = { x: 0.4, y: 0.23 };
/** Time constants of the camera, in simulated seconds: it backs off quickly and closes in slowly. */
const GROW_TIME = 0.15;
const SHRINK_TIME = 0.8;

/** The part of the world that is worth looking at. It trails the scene, so that the camera moves calmly. */
export class Framing {
  /** From the scene towards the camera, before the user orbits. */
  readonly direction: Vector3;
  /** Along that camera's axes, where it fits what is seen more tightly than along the world's. */
  readonly #box = new Box3();
  /** How far in front of the middle lies the part that reaches furthest across the picture (x), and up or down it (y). */
  readonly #nearness = new Vector2();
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
    this.#nearness.copy(this.#nearnessOf(points, this.#box));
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
    const nearness = this.#nearnessOf(points, now);
    for (const axis of ["x", "y"] as const)
      this.#nearness[axis] = ease(this.#nearness[axis], nearness[axis], nearness[axis] > this.#nearness[axis]);
    // Cloth that outruns the easing drags the box along, instead of stretching it without end.
    const middle = now.getCenter(new Vector3());
    const lag = middle.clone().sub(this.#box.getCenter(new Vector3()));
    const allowed = now.getSize(new Vector3()).length() / 2;
    if (lag.length() > allowed) this.#box.translate(lag.setLength(lag.length() - allowed));
  }

  /** How far from the centre this camera must stand. */
  distance(camera: PerspectiveCamera): number {
    const half = this.#box.getSize(new Vector3()).multiplyScalar(0.5);
    const slope = Math.tan(MathUtils.degToRad(camera.fov / 2));
    const [across, up] = [half.x / camera.aspect / slope, half.y / slope];
    // The outline is seldom at the very front, so half of the depth is usually allowance enough for perspective.
    const usual = Math.max(across, up) / FILL + half.z / 2;
    return Math.max(usual, across / NEAR_FILL + this.#nearness.x, up / NEAR_FILL + this.#nearness.y);
  }

  /**
   * A point at a share s of the way to the side of `box`, and z in front of its middle, fits if the camera is s·d + z away,
   * where d is the distance that fits the side. This is the most by which that exceeds d, for a lens of the usual angle.
   */
  #nearnessOf(points: Vector3[], box: Box3): Vector2 {
    const middle = box.getCenter(new Vector3());
    const half = box.max.clone().sub(middle);
    const nearness = new Vector2(-Infinity, -Infinity);
    const turned = new Vector3();
    for (const point of points) {
      const { x, y, z } = turned.copy(point).applyMatrix4(this.#fromWorld).sub(middle);
      nearness.x = Math.max(nearness.x, z - (half.x - Math.abs(x)) / USUAL_SLOPE.x);
      nearness.y = Math.max(nearness.y, z - (half.y - Math.abs(y)) / USUAL_SLOPE.y);
    }
    return nearness;
  }

  #enclose(points: Vector3[]): Box3 {
    const box = new Box3();
    const turned = new Vector3();
    for (const point of points) box.expandByPoint(turned.copy(point).applyMatrix4(this.#fromWorld));
    return box;
  }
}
