import { Box3, Group, InstancedMesh, Mesh, Vector3 } from "three";
import type { Picture } from "../engine/picture.ts";
import type { Layout } from "../engine/protocol.ts";
import { Bodies } from "./bodies.ts";
import { Framing } from "./framing.ts";
import { shadowCatcher } from "./ground.ts";
import { Obstacles } from "./obstacles.ts";

/** Everything that is drawn of one run. */
export class Stage {
  readonly group = new Group();
  readonly bodies: Bodies;
  readonly obstacles: Obstacles;
  readonly framing: Framing;
  readonly layout: Layout;
  /** Each body as it first appeared. */
  readonly start: Picture;
  /** How far from the bodies things are still part of the picture, in metres. */
  readonly #reach: number;
  /** The names of the bodies that the scene was loaded with. */
  readonly #own: Set<string>;
  /** Where the scene takes place: round all that was in the picture at the start. Unset until that is known. */
  readonly #home?: Box3;
  readonly #catcher: Mesh | null = null;
  #frameNumber = 0;

  /** It carries on from the stage `before`, if that showed the same run with other bodies or pins. */
  constructor(layout: Layout, start: Picture, before?: Stage) {
    this.layout = layout;
    this.start = start;
    this.bodies = new Bodies(layout, start, before?.bodies);
    this.#own = before ? before.#own : new Set(layout.bodies.map(({ name }) => name));
    this.#reach = before ? before.#reach : this.bodies.bounds.getSize(new Vector3()).length();
    this.#frameNumber = before ? before.#frameNumber : 0;
    this.obstacles = new Obstacles(layout.obstacles, this.#reach / 2);
    this.obstacles.update(start);
    const points = this.#landmarks();
    this.#home = before ? before.#home : new Box3().setFromPoints(points).expandByScalar(this.#reach / 2);
    this.framing = before?.framing ?? new Framing(points);
    this.group.add(this.bodies.group, this.obstacles.group);
    if (this.obstacles.floor()) return;
    const { centre, radius } = this.framing;
    const beneath = before ? before.#catcher?.position : centre.setY(this.bodies.bounds.min.y - radius / 2);
    this.#catcher = shadowCatcher(beneath ?? centre, radius);
    this.group.add(this.#catcher);
  }

  /** The framing trails the frames in simulated time, unless it is to hold still. A reset takes it straight back. */
  update(frame: Picture, holdStill: boolean, beside: Stage[] = []): void {
    this.bodies.update(frame);
    this.obstacles.update(frame);
    const seconds = (frame.number - this.#frameNumber) / this.layout.fps;
    this.#frameNumber = frame.number;
    if (holdStill && seconds >= 0) return;
    // A run beside this one counts only while it is near, so that one which flies apart does not shrink the rest.
    const near = this.bodies.bounds.clone().expandByScalar(2 * this.#reach);
    const theirs = beside.flatMap((other) => other.#landmarks()).filter((point) => near.containsPoint(point));
    const points = [...this.#landmarks(), ...theirs];
    if (seconds < 0) this.framing.jumpTo(points);
    else this.framing.follow(points, seconds);
    this.framing.include(theirs);
  }

  dispose(): void {
    this.group.traverse((object) => {
      if (object instanceof InstancedMesh) object.dispose();
      if (!(object instanceof Mesh)) return;
      for (const part of [object.geometry, object.material, object.customDepthMaterial].flat()) part?.dispose();
    });
  }

  /**
   * Points on the bodies, on the solid obstacles and on the floor beneath. An obstacle or a floor counts only as far
   * as it is near the bodies, so that a handkerchief on a stage does not become a dot.
   */
  #landmarks(): Vector3[] {
    const points = this.#withoutStrays(this.#outlines()).flat();
    const bounds = new Box3().setFromPoints(points);
    const near = bounds.clone().expandByScalar(this.#reach);
    for (const { geometry, matrixWorld } of this.obstacles.solids) {
      const corners = geometry.getAttribute("position");
      sample(corners.count, 100, (i) => {
        const point = new Vector3().fromBufferAttribute(corners, i).applyMatrix4(matrixWorld);
        if (near.containsPoint(point)) points.push(point);
      });
    }
    const foot = this.obstacles.floor()?.projectPoint(bounds.getCenter(new Vector3()), new Vector3());
    if (foot && near.containsPoint(foot)) points.push(foot);
    return points;
  }

  /** Points on each body, but for the balls and boxes that a visitor throws in from outside the picture. */
  #outlines(): Vector3[][] {
    const { vertices, outlines } = this.bodies;
    return outlines.flatMap(({ vertices: own, corners, margin }, index) => {
      const { name, kind } = this.layout.bodies[index];
      if (kind !== "cloth" && !this.#own.has(name)) return [];
      const points = corners.map((vertex) => this.bodies.position(vertex));
      // Each body has its share of the points, and a small solid enough for its corners.
      const most = Math.max(8, Math.round((1000 * own.length) / vertices.length));
      sample(own.length, most, (i) => {
        const point = this.bodies.position(own[i]);
        if (margin > this.#reach / 50) points.push(point.clone().addScalar(margin), point.subScalar(margin));
        else points.push(point);
      });
      return [points];
    });
  }

  /**
   * Lets a body that rolls or falls away leave the picture, where following it would make specks of all. Once all have left
   * home, the largest is followed, with those that keep it company.
   */
  #withoutStrays(outlines: Vector3[][]): Vector3[][] {
    const within = (box?: Box3) =>
      outlines.filter((points) => points.some((point) => box?.containsPoint(point) ?? true));
    const atHome = within(this.#home);
    if (atHome.length > 0) return atHome;
    const largest = outlines.reduce((best, points) => (points.length > best.length ? points : best));
    return within(new Box3().setFromPoints(largest).expandByScalar(this.#reach));
  }
}

/** Visits at most `most` of `count` indices, evenly spread, with the first and the last. */
function sample(count: number, most: number, visit: (index: number) => void): void {
  const length = Math.min(count, most);
  for (let i = 0; i < length; i++) visit(Math.round((i * (count - 1)) / Math.max(1, length - 1)));
}
