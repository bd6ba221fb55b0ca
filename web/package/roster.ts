import type { BufferGeometry, Object3D } from "three";
import { reserveAttributes } from "./bindings/attributes.ts";
import { RigidBinding } from "./bindings/rigid.ts";
import { SurfaceBinding } from "./bindings/surface.ts";
import { LiveBody, showSnapshot } from "./body.ts";
import type { Snapshot } from "./host.ts";
import type { Translated, Used } from "./scene-text.ts";
import type { BodyName } from "./types.ts";

/** The bodies that are in the scene now, and the Three.js objects that belong to its parts. */
export class Roster {
  bodies: readonly LiveBody[] = [];
  /** Each obstacle's mesh, as it was when its shape was taken. */
  readonly obstacleMeshes = new WeakMap<Object3D, Used>();

  /** A body that is still there, or is among those that `return`, keeps its arrays and its meshes. */
  show(snapshot: Snapshot, returning: readonly LiveBody[] = []): void {
    const known = [...returning, ...this.bodies];
    this.bodies =
      snapshot.layout?.bodies.map(
        (described) => known.find((body) => body.matches(described)) ?? new LiveBody(described, snapshot.positions),
      ) ?? this.bodies;
    showSnapshot(this.bodies, snapshot);
  }

  /** Of the `count` bodies that have just been loaded or added, which are the last. */
  bind({ bodies, obstacles }: Translated, count: number): void {
    for (const used of obstacles) if (used) this.obstacleMeshes.set(used.mesh, used);
    const added = this.bodies.slice(this.bodies.length - count);
    for (const used of [...obstacles, ...bodies.filter((_, i) => added[i].pose)]) {
      if (used) reserveAttributes(used.mesh.geometry);
    }
    added.forEach((body, i) => {
      const used = bodies[i];
      if (used)
        body.bind(body.pose ? new RigidBinding(used.mesh, body, used.shape) : new SurfaceBinding(used.mesh, body));
    });
  }

  /** `caller` starts the message if there is none. */
  find(name: BodyName, caller: string): LiveBody {
    const found = typeof name === "number" ? this.bodies[name] : this.bodies.find((body) => body.name === name);
    if (found) return found;
    const names = this.bodies.slice(0, 10).map((body) => `"${body.name}"`);
    const more = this.bodies.length > names.length ? ", …" : "";
    throw new Error(
      `${caller}: there is no body ${JSON.stringify(name)}; the scene has ${names.join(", ") || "none"}${more}`,
    );
  }

  /** The geometries that are rewritten at every step, each with the name of its body. */
  rewritten(): Map<BufferGeometry, string> {
    return new Map(
      this.bodies.flatMap(({ name, bindings }) =>
        bindings.flatMap(({ geometry }) => (geometry ? [[geometry, name]] : [])),
      ),
    );
  }
}
