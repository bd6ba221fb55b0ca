import { signal } from "@preact/signals";
import { MathUtils, type PerspectiveCamera, Raycaster, Vector2, Vector3 } from "three";
import type { Stage } from "../../../view/stage.ts";
import type { Viewport } from "../../../view/viewport.ts";
import type { Workshop } from "../play/workshop.ts";
import { Instrument } from "./instrument.ts";
import type { Ports } from "./ports.ts";
import { Theatre } from "./theatre.ts";

// In metres, from the probe's tip to the intestine's axis.
/** Within this, the jaws can close on it. */
const GRASP_REACH = 0.065;
/** Where the jaws hold it, and where the probe stops when it is sent there. */
const GRASP_DISTANCE = 0.036;

/** The trainee's two instruments in one attempt at a scene. Pixels are CSS pixels on the canvas. */
export class Surgery {
  readonly inHand = signal<"probe" | "scope">("probe");
  readonly throughScope = signal(true);
  /** The vertex in the jaws, and where it lay. */
  readonly held = signal<{ vertex: number; from: Vector3 } | null>(null);
  /** The jaws have just closed on nothing. */
  readonly missed = signal(false);
  readonly #workshop: Workshop;
  readonly #viewport: Viewport;
  readonly #ports: Ports;
  #probe!: Instrument;
  #scope!: Instrument;
  #theatre: Theatre | null = null;

  constructor(workshop: Workshop, viewport: Viewport, ports: Ports) {
    this.#workshop = workshop;
    this.#viewport = viewport;
    this.#ports = ports;
    this.restart();
  }

  /** After a reset. */
  restart(): void {
    this.#probe = new Instrument("probe", this.#ports.probe, this.#stage);
    this.#scope = new Instrument("laparoscope", this.#ports.laparoscope, this.#stage);
    this.held.value = null;
  }

  /** Takes over the viewport's drawing until the result is called. */
  direct(inset: HTMLCanvasElement): () => void {
    const viewport = this.#viewport;
    viewport.director = (shoot) => {
      if (this.#theatre?.stage !== this.#stage) this.#theatre = new Theatre(this.#stage, this.#probe, this.#scope);
      this.#theatre.draw(shoot, viewport.camera.lens, inset, this.throughScope.peek(), this.held.peek() !== null);
    };
    viewport.invalidate();
    return () => {
      viewport.director = null;
      viewport.invalidate();
    };
  }

  /** In a line, from where the simulation has put things. */
  get report(): string {
    const stage = this.#stage;
    const cm = (from: Vector3, to: Vector3): string => `${Math.round(100 * from.distanceTo(to))} cm`;
    const held = this.held.value;
    if (this.inHand.value === "scope") {
      const scope = this.#scope;
      return `The laparoscope is ${cm(scope.port, scope.tipOn(stage))} in, and turned ${Math.round(scope.turnOn(stage))}°.`;
    }
    if (held) return `Holding the intestine, ${cm(held.from, stage.bodies.position(held.vertex))} from where it lay.`;
    if (this.#graspable() !== null) return "The intestine is within reach. Grasp it.";
    return this.missed.value
      ? "Nothing is within reach. Tap the intestine to go there."
      : `The probe is ${cm(this.#probe.port, this.#probe.tipOn(stage))} in.`;
  }

  swapViews(): void {
    this.throughScope.value = !this.throughScope.value;
    this.#viewport.invalidate();
  }

  /** Sends an empty probe to the tissue under this pixel, if there is any. */
  reachFor(pixel: Vector2): void {
    if (this.inHand.value !== "probe" || this.held.value) return;
    const { size } = this.#viewport.grab;
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2((2 * pixel.x) / size.x - 1, 1 - (2 * pixel.y) / size.y), this.#camera);
    const hit = this.#stage.bodies.pick(raycaster, 0.02);
    if (!hit) return;
    const tissue = this.#stage.bodies.position(hit.vertex);
    this.#move(tissue.add(this.#probe.port.clone().sub(tissue).setLength(GRASP_DISTANCE)));
  }

  /** Moves the tip of what is in hand across the picture. The laparoscope's own picture then moves the other way. */
  slide(right: number, down: number): void {
    const camera = this.#camera;
    const { goal, port } = this.#instrument;
    const isOwnView = this.inHand.value === "scope" && this.throughScope.value;
    const distance = isOwnView ? goal.distanceTo(port) : Math.max(0.1, goal.distanceTo(camera.position));
    const height = camera.view?.fullHeight ?? this.#viewport.grab.size.y;
    const metresPerPixel = (2 * distance * Math.tan(MathUtils.degToRad(camera.fov / 2))) / height;
    const wanted = new Vector3(right, -down, 0)
      .multiplyScalar(metresPerPixel)
      .applyQuaternion(camera.quaternion)
      .add(goal);
    // The laparoscope only pivots, so that looking round does not change its depth.
    this.#move(this.inHand.value === "scope" ? wanted.sub(port).setLength(goal.distanceTo(port)).add(port) : wanted);
  }

  /** Along the shaft; negative draws it out. */
  insert(metres: number): void {
    const { goal, port, direction } = this.#instrument;
    this.#move(goal.clone().addScaledVector(direction, Math.max(metres, -0.9 * goal.distanceTo(port))));
  }

  toggleGrasp(): void {
    const wasHolding = this.held.value !== null;
    const vertex = wasHolding ? null : this.#graspable();
    this.inHand.value = "probe";
    this.held.value = vertex === null ? null : { vertex, from: this.#stage.bodies.position(vertex) };
    this.#move(this.#probe.goal);
    this.missed.value = !wasHolding && vertex === null;
    if (wasHolding) this.#workshop.run.send({ type: "command", command: { type: "release" } });
    this.#viewport.invalidate();
  }

  get #stage(): Stage {
    return this.#viewport.stage as Stage; // The trainer's scene is on it.
  }

  get #instrument(): Instrument {
    return this.inHand.value === "probe" ? this.#probe : this.#scope;
  }

  get #camera(): PerspectiveCamera {
    return (this.throughScope.value && this.#theatre?.scopeCamera) || this.#viewport.camera.lens;
  }

  #graspable(): number | null {
    const { layout, bodies } = this.#stage;
    const tip = this.#probe.tipOn(this.#stage);
    let [best, least]: [number | null, number] = [null, GRASP_REACH];
    for (const vertex of layout.bodies.flatMap(({ kind, vertices }) => (kind === "cable" ? vertices : []))) {
      const distance = bodies.position(vertex).distanceTo(tip);
      if (distance < least) [best, least] = [vertex, distance];
    }
    return best;
  }

  #move(wanted: Vector3): void {
    const { obstacles } = this.#stage;
    const instrument = this.#instrument;
    const instruments = [this.#probe.number, this.#scope.number];
    const walls = obstacles.solids.filter((solid) => !instruments.includes(obstacles.numberOf(solid)));
    instrument.aim(wanted, walls, -(obstacles.floor()?.constant ?? Infinity));
    const held = instrument === this.#probe && this.held.value;
    const holds = held
      ? { vertex: held.vertex, offset: instrument.direction.multiplyScalar(GRASP_DISTANCE).toArray() }
      : undefined;
    this.#workshop.run.send({ type: "steer", steer: instrument.steer(holds) });
    this.missed.value = false;
  }
}
