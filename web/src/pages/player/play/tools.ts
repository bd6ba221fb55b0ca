import { effect, signal } from "@preact/signals";
import { Box3, Quaternion, Ray, Vector3 } from "three";
import type { Edit } from "../../../engine/edits.ts";
import type { Carrier, Spot } from "../../../view/grab.ts";
import { FACES } from "../../../view/palette.ts";
import { pointAt } from "../../../view/part.ts";
import type { Stage } from "../../../view/stage.ts";
import type { Viewport } from "../../../view/viewport.ts";
import { gravityOf, materialOf } from "./settings.ts";
import { briefPoint, sheet, type Toy, thrown } from "./toys.ts";
import type { Workshop } from "./workshop.ts";

export type Tool = Toy | "pin";

/** Past these the oldest goes, so that the scene stays quick. */
const MOST = { thrown: 8, sheets: 3 };
/** A tap this near a pin, in CSS pixels, takes it out. */
const PIN_REACH = 14;
/** Of a dragged obstacle, in radii of the view a second. */
const CARRYING_SPEED = 2;

/** What the pointer does to a run beyond pulling: it throws, drops, pins, and carries obstacles. */
export class Tools implements Carrier {
  /** What a tap does. */
  readonly inHand = signal<Tool | null>(null);
  readonly #workshop: Workshop;
  readonly #viewport: Viewport;
  /** Where the scene's own bodies start. */
  readonly #startBounds: Box3;
  /** Of each toy that was added, by its name. */
  readonly #rooms = new Map<string, Box3>();
  #made = 0;

  /** It has the viewport's grab until `end` is aborted. */
  constructor(workshop: Workshop, viewport: Viewport, end: AbortSignal) {
    this.#workshop = workshop;
    this.#viewport = viewport;
    this.#startBounds = new Box3().setFromArray(workshop.run.start.bounds);
    const { grab } = viewport;
    grab.carrier = this;
    const stop = effect(() => {
      const tool = this.inHand.value;
      grab.tool = tool && ((spot) => this.#use(tool, spot));
    });
    end.addEventListener("abort", stop);
  }

  /** At the middle of the scene's largest body. */
  add(toy: Toy): void {
    const { layout, bodies } = this.#stage;
    const own = layout.bodies.slice(0, this.#workshop.loaded.bodies.length);
    const { vertices } = own.reduce((best, body) => (body.vertices.length > best.vertices.length ? body : best));
    const target = vertices.reduce((sum, vertex) => sum.add(bodies.position(vertex)), new Vector3());
    target.divideScalar(vertices.length);
    const eye = this.#viewport.camera.lens.position;
    this.#addAt(toy, new Ray(eye, target.clone().sub(eye).normalize()), target);
  }

  /** One that the scene moves is left to the scene, and the textbook pipeline must know beforehand what moves. */
  canCarry(obstacle: number): boolean {
    const { obstacles } = this.#stage.layout;
    const hasNamesake = obstacles.some(({ name }, other) => other !== obstacle && name === obstacles[obstacle].name);
    return this.#workshop.isRealtime && !hasNamesake && !this.#workshop.loaded.obstacles?.[obstacle].keyframes;
  }

  carry(obstacle: number, position: Vector3): void {
    const { obstacles, framing, layout } = this.#stage;
    const posed = obstacles.group.children[obstacle];
    const from = posed.getWorldPosition(new Vector3());
    // It goes no deeper into the floor than it is, nor so low that it would crush the cloth beneath it.
    const floor = obstacles.floor();
    if (floor) {
      const lowest = from.clone().setY(new Box3().setFromObject(posed).min.y);
      const room = Math.max(0, floor.distanceToPoint(lowest) - 4 * this.#thickness);
      const descent = floor.distanceToPoint(from) - floor.distanceToPoint(position);
      position.addScaledVector(floor.normal, Math.max(0, descent - room));
    }
    const { run, places } = this.#workshop;
    const to = briefPoint(position);
    const mount = { quaternion: posed.getWorldQuaternion(new Quaternion()).toArray() };
    const speed = CARRYING_SPEED * framing.radius;
    run.send({
      type: "steer",
      steer: { name: layout.obstacles[obstacle].name, from: from.toArray(), to, speed, mount },
    });
    places.value = new Map(places.value).set(obstacle, to);
  }

  get #stage(): Stage {
    return this.#viewport.stage as Stage; // A run is on it for as long as it has tools.
  }

  get #thickness(): number {
    return this.#workshop.loaded.contact?.thickness ?? 0.004;
  }

  #use(tool: Tool, spot: Spot): void {
    if (tool === "pin") this.#pin(spot);
    else if (spot.isTap) this.#addAt(tool, spot.ray, this.#pointAt(spot));
  }

  /** On the body that was tapped; failing that, in the middle distance, or on the floor if that is nearer. */
  #pointAt({ ray, vertex }: Spot): Vector3 {
    const { bodies, framing, obstacles } = this.#stage;
    if (vertex !== null) return bodies.position(vertex);
    const floor = obstacles.floor();
    const depth = Math.min(ray.origin.distanceTo(framing.centre), (floor && ray.distanceToPlane(floor)) ?? Infinity);
    return ray.at(depth, new Vector3());
  }

  #addAt(toy: Toy, ray: Ray, target: Vector3): void {
    const workshop = this.#workshop;
    const edits = (): Edit[] => {
      const { bodies } = workshop.run.layout;
      const toys = bodies.slice(workshop.loaded.bodies.length);
      const alike = toys.filter(({ kind }) => (kind === "cloth") === (toy === "sheet"));
      const leaving = alike.length < MOST[toy === "sheet" ? "sheets" : "thrown"] ? [] : [alike[0]];
      const taken = [this.#startBounds, ...toys.flatMap(({ name }) => this.#rooms.get(name) ?? [])];
      const { fabric, gravity } = workshop.settings.value;
      const { body, room } =
        toy === "sheet"
          ? sheet(target, this.#thickness, this.#stage, taken)
          : thrown(toy, ray, target, gravityOf(workshop.loaded, gravity), this.#stage, taken);
      const name = this.#freeName(toy);
      this.#rooms.set(name, room);
      const material = toy === "sheet" ? materialOf(fabric || "cotton") : undefined;
      const color = FACES[(3 * this.#made) % FACES.length];
      const path = `bodies.${bodies.length - leaving.length}.selfCollision`;
      return [
        ...leaving.map(({ name }): Edit => ({ type: "remove", name })),
        { type: "add", parts: { bodies: [{ name, ...body, color, material }] } },
        ...(toy === "sheet" && !workshop.selfCollision.value ? [{ type: "set", path, value: false } as const] : []),
      ];
    };
    workshop.submit({ key: "add", edits });
  }

  /** A tap takes out a pin that is there, or puts one in. A body that has been dragged is pinned where it is let go. */
  #pin({ pixel, vertex, isTap }: Spot): void {
    const { layout, bodies, start } = this.#stage;
    const isNear = (held: number): boolean =>
      this.#viewport.grab.onCanvas(bodies.position(held)).distanceTo(pixel) < PIN_REACH;
    const present = bodies.heldPins.findLast(({ vertices }) =>
      vertices.some((held) => held === vertex || (isTap && isNear(held))),
    );
    const body = layout.bodies.findLast(({ firstVertex }) => vertex !== null && firstVertex <= vertex);
    const submit = (edit: Edit): void => this.#workshop.submit({ key: JSON.stringify(edit), edits: () => [edit] });
    if (present && isTap) submit({ type: "remove", name: present.name });
    if (present || !body || vertex === null) return;
    const name = this.#freeName("pin");
    this.#workshop.pinShifts.set(name, briefPoint(bodies.position(vertex).sub(pointAt(start.positions, vertex))));
    submit({ type: "attach", body: body.name, pin: { name, vertices: [vertex - body.firstVertex] } });
  }

  /** A scene that was itself built here has such names already. */
  #freeName(stem: string): string {
    const { bodies, pins, obstacles } = this.#workshop.run.layout;
    const used = new Set([...bodies, ...pins, ...obstacles].map(({ name }) => name));
    do this.#made++;
    while (used.has(`${stem} ${this.#made}`));
    return `${stem} ${this.#made}`;
  }
}
