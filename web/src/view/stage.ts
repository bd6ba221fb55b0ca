import { Group, InstancedMesh, Mesh, Vector3 } from "three";
import type { Frame } from "../sim/frame.ts";
import type { Layout } from "../sim/protocol.ts";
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
  readonly #fps: number;
  /** How far from the bodies things are still part of the picture, in metres. */
  readonly #reach: number;
  #frameNumber = 0;

  constructor(layout: Layout, start: Frame) {
    this.#fps = layout.fps;
    this.bodies = new Bodies(layout, start);
    this.#reach = this.bodies.bounds.getSize(new Vector3()).length();
    this.obstacles = new Obstacles(layout.obstacles, this.#reach / 2);
    this.obstacles.update(start.poses);
    this.framing = new Framing(this.#landmarks());
    this.group.add(this.bodies.group, this.obstacles.group);
    const { centre, radius } = this.framing;
    if (!this.obstacles.floor())
      this.group.add(shadowCatcher(centre.setY(this.bodies.bounds.min.y - radius / 2), radius));
  }

  /** The framing trails the frames in simulated time, unless it is to hold still. A reset takes it straight back. */
  update(frame: Frame, holdStill: boolean): void {
    this.bodies.update(frame);
    this.obstacles.update(frame.poses);
    const seconds = (frame.number - this.#frameNumber) / this.#fps;
    this.#frameNumber = frame.number;
    if (seconds < 0) this.framing.jumpTo(this.#landmarks());
    else if (!holdStill) this.framing.follow(this.#landmarks(), seconds);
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
    const { bounds, vertices, outlines } = this.bodies;
    const near = bounds.clone().expandByScalar(this.#reach);
    const points = outlines.flatMap(({ vertices: own, margin }) => {
      // Each body has its share of the points, and a small one enough for its corners.
      const most = Math.max(8, Math.round((1000 * own.length) / vertices.length));
      return sample(own.length, most, (i) => this.bodies.position(own[i])).flatMap((point) =>
        margin > this.#reach / 50 ? [point.clone().addScalar(margin), point.subScalar(margin)] : point,
      );
    });
    for (const { geometry, matrixWorld } of this.obstacles.solids) {
      const corners = geometry.getAttribute("position");
      const onSolid = sample(corners.count, 100, (i) =>
        new Vector3().fromBufferAttribute(corners, i).applyMatrix4(matrixWorld),
      );
      points.push(...onSolid.filter((point) => near.containsPoint(point)));
    }
    const foot = this.obstacles.floor()?.projectPoint(bounds.getCenter(new Vector3()), new Vector3());
    return foot && near.containsPoint(foot) ? [...points, foot] : points;
  }
}

/** At most `most` of `count` items, evenly spread, with the first and the last. */
function sample<Item>(count: number, most: number, item: (index: number) => Item): Item[] {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, i) => item(Math.round((i * (count - 1)) / Math.max(1, length - 1))));
}
