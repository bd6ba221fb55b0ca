import type { BufferGeometry } from "three";
import { reserveAttributes } from "./bindings/attributes.ts";
import { RigidBinding } from "./bindings/rigid.ts";
import { SurfaceBinding } from "./bindings/surface.ts";
import { LiveBody, showSnapshot } from "./body.ts";
import type { Figure } from "./figure.ts";
import type { Snapshot } from "./host.ts";
import { isSameShape, isSheared, placementOf, worldMatrixOf } from "./meshes.ts";
import type { Translated, Used } from "./scene-text.ts";
import type { BodyName } from "./types.ts";

/** The parts of a scene, at some time, that are tied to Three.js. Figures go by their obstacles' names. */
export interface Members {
  bodies: readonly LiveBody[];
  figures: ReadonlyMap<string, Figure>;
}

/** The bodies that are in the scene now, and the Three.js objects that belong to its parts. */
export class Roster {
  bodies: readonly LiveBody[] = [];
  figures: ReadonlyMap<string, Figure> = new Map();
  /** Each obstacle's mesh, as it was when its shape was taken. */
  readonly #obstacleMeshes = new WeakMap<object, Used>();

  get members(): Members {
    return { bodies: this.bodies, figures: this.figures };
  }

  /** A part keeps its arrays and its objects if it is among the `known`, of which the first to fit counts. */
  show(snapshot: Snapshot, known: Members[] = [this.members]): void {
    const { layout, positions } = snapshot;
    if (layout) {
      const bodies = known.flatMap((members) => members.bodies);
      this.bodies = layout.bodies.map(
        (own) => bodies.find((body) => body.matches(own)) ?? new LiveBody(own, positions),
      );
      const figures = known.flatMap((members) => [...members.figures]).reverse();
      this.figures = new Map(figures.filter(([name]) => layout.obstacles.includes(name)));
    }
    showSnapshot(this.bodies, snapshot);
  }

  /** Of the parts that have just been loaded or added, which have got these `names`. */
  bind({ bodies, obstacles, figures }: Translated, names: { bodies: string[]; obstacles: string[] }): void {
    const named = figures.flatMap((figure, i) => (figure ? [[names.obstacles[i], figure] as const] : []));
    this.figures = new Map([...this.figures, ...named]);
    for (const used of obstacles) if (used) this.#obstacleMeshes.set(used.mesh, used);
    const added = this.bodies.slice(this.bodies.length - names.bodies.length);
    for (const used of [...obstacles, ...bodies.filter((_, i) => added[i].pose)]) {
      if (used) reserveAttributes(used.mesh.geometry);
    }
    added.forEach((body, i) => {
      const used = bodies[i];
      if (used)
        body.bind(body.pose ? new RigidBinding(used.mesh, body, used.shape) : new SurfaceBinding(used.mesh, body));
    });
  }

  /** If a pose alone cannot bring the obstacle to where `pose` is drawn. */
  whyImmovable(name: string, pose: object): string | null {
    if (this.figures.has(name)) return "it follows its Three.js object; move that instead";
    const taken = this.#obstacleMeshes.get(pose);
    if (!taken) return null;
    const { shape } = placementOf(worldMatrixOf(taken.mesh));
    const hasSheared = (isSheared(shape) || isSheared(taken.shape)) && !isSameShape(shape, taken.shape);
    return hasSheared ? "turning under an unevenly scaled parent changes its shape; give it deforms: true" : null;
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
