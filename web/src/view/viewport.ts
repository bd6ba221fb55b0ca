import {
  MathUtils,
  NeutralToneMapping,
  type Object3D,
  type PerspectiveCamera,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Picture } from "../engine/picture.ts";
import type { Command, Layout } from "../engine/protocol.ts";
import { OrbitCamera } from "./camera.ts";
import { Grab } from "./grab.ts";
import { Lights } from "./lights.ts";
import { Stage } from "./stage.ts";

/** A dense screen is drawn at less than its full density past this many pixels, which a laptop's graphics can shade. */
const PIXEL_BUDGET = 2.5e6;

const LABEL =
  "The scene. Arrow keys turn the view; plus and minus zoom. Shift and the arrows move a crosshair, and Enter takes hold or lets go there.";

export interface ViewportListener {
  /** The picture is out of date: call `draw` soon. */
  changed(): void;
  command(command: Command): void;
  contextLost(lost: boolean): void;
}

/** Draws the scene through a camera: on the viewport's canvas, or on a small square one beside it. */
export type Shoot = (camera: PerspectiveCamera, inset?: HTMLCanvasElement) => void;

/** The 3D picture on a canvas. It has no loop of its own, and draws only what has changed. */
export class Viewport {
  /** Holds the canvas. The scene is framed in this box, though the canvas may reach beyond it, under text. */
  readonly element = document.createElement("div");
  readonly grab: Grab;
  readonly camera: OrbitCamera;
  /** If set, it draws each picture of this run, through cameras of its own. Insets must come first. */
  director: ((shoot: Shoot) => void) | null = null;
  /** Has the picture drawn again soon. */
  readonly invalidate: () => void;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #lights = new Lights();
  readonly #canvas = document.createElement("canvas");
  #stage: Stage | null = null;
  /** Kept until its successor has been drawn, so that their shaders are not compiled again. */
  #retired: Stage[] = [];
  #stale = true;
  /** Kept until a resize, since asking for them makes the browser lay out the page. */
  #boxes: [canvas: DOMRect, clear: DOMRect] | null = null;
  readonly #watchers = new Set<(picture: HTMLCanvasElement) => void>();

  /** Throws if the browser gives no WebGL 2 context. */
  constructor(listener: ViewportListener) {
    const invalidate = (): void => {
      this.#stale = true;
      listener.changed();
    };
    this.invalidate = invalidate;
    const canvas = this.#canvas;
    canvas.tabIndex = 0;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", LABEL);
    // Chromium takes a quick drag for a fling, even where nothing scrolls, and then spends the next tap on stopping it.
    canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    this.element.append(canvas);
    this.#renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#renderer.toneMapping = NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.shadowMap.autoUpdate = false; // Once a picture, however many cameras it has.
    this.#scene.add(this.#lights);
    this.camera = new OrbitCamera(canvas, invalidate);
    this.grab = new Grab(canvas, this.camera.lens, listener.command);

    const resizes = new ResizeObserver(() => {
      this.#boxes = null;
      invalidate();
    });
    for (const box of [canvas, this.element]) resizes.observe(box);
    // Three.js asks for the context back and uploads everything again; the simulation never notices.
    canvas.addEventListener("webglcontextlost", () => listener.contextLost(true));
    canvas.addEventListener("webglcontextrestored", () => {
      listener.contextLost(false);
      invalidate();
    });
  }

  get stage(): Stage | null {
    return this.#stage;
  }

  /** With `keepView`, the camera stays where the user has put it. */
  begin(layout: Layout, start: Picture, keepView = false): void {
    const stage = new Stage(layout, start);
    this.#replace(stage);
    this.director = null;
    if (!keepView) this.camera.begin(stage.framing, stage.obstacles.floor() !== null);
  }

  /** Goes on with the same run, whose bodies or pins have changed. */
  rearrange(layout: Layout, start: Picture): Stage {
    const stage = new Stage(layout, start, this.#stage ?? undefined);
    this.#replace(stage);
    return stage;
  }

  /** `beside` are seen through the same camera, so the framing makes room for their bodies too. */
  show(frame: Picture, beside: Viewport[] = []): void {
    const others = beside.flatMap((other) => other.#stage ?? []);
    this.#stage?.update(frame, this.grab.holds, others);
    this.#stale = true;
  }

  /** After `show`. Widens the view to hold a box, given as a picture's bounds are. */
  keepInView(bounds: Float32Array): void {
    const cornerOf = (bits: number): Vector3 =>
      new Vector3(...[0, 1, 2].map((axis) => bounds[axis + 3 * ((bits >> axis) & 1)]));
    this.#stage?.framing.include([0, 1, 2, 3, 4, 5, 6, 7].map(cornerOf));
  }

  /** Of the part of the world that is in view, in metres. */
  get radius(): number {
    return this.#stage?.framing.radius ?? 1;
  }

  /** The eye, then its target. */
  get pose(): number[] {
    return this.camera.pose;
  }

  set pose(pose: number[]) {
    this.#stale ||= pose.join() !== this.pose.join();
    this.camera.pose = pose;
  }

  /** Draws `object` with every scene from now on. */
  add(object: Object3D): void {
    this.#scene.add(object);
  }

  /** Calls `watcher` with the picture now, and whenever it is drawn again, until the result is called. */
  watch(watcher: (picture: HTMLCanvasElement) => void): () => void {
    this.#watchers.add(watcher);
    this.#stale = true;
    this.draw();
    return () => this.#watchers.delete(watcher);
  }

  draw(): void {
    const stage = this.#stage;
    if (!stage || !this.#stale) return;
    this.#boxes ??= [this.#canvas.getBoundingClientRect(), this.element.getBoundingClientRect()];
    const [canvas, clear] = this.#boxes;
    if (canvas.width * canvas.height * clear.width * clear.height === 0) return;
    this.#stale = false;
    this.#resize(canvas);
    const { centre, radius } = stage.framing;
    this.camera.frame(stage.framing, canvas, clear);
    this.#lights.centreOn(centre, radius);
    stage.obstacles.centreOn(centre, radius);
    this.#renderer.shadowMap.needsUpdate = true;
    if (this.director) this.director((camera, inset) => this.#shoot(camera, inset));
    else this.#shoot(this.camera.lens);
    for (const watcher of this.#watchers) watcher(this.#canvas);
    for (const old of this.#retired.splice(0)) old.dispose();
  }

  #replace(stage: Stage): void {
    this.grab.release();
    this.grab.stage = stage;
    if (this.#stage) this.#retired.push(this.#stage);
    this.#stage?.group.removeFromParent();
    this.#stage = stage;
    this.#scene.add(stage.group);
    this.#stale = true;
  }

  #shoot(camera: PerspectiveCamera, inset?: HTMLCanvasElement): void {
    const { width, height } = this.#canvas;
    const side = Math.min(inset?.width ?? 0, width, height);
    this.#renderer.setViewport(0, 0, side || width, side || height);
    this.#renderer.render(this.#scene, camera);
    const pen = inset?.getContext("2d");
    if (!inset || !pen) return;
    pen.clearRect(0, 0, inset.width, inset.height);
    pen.drawImage(this.#canvas, 0, height - side, side, side, 0, 0, inset.width, inset.height);
  }

  #resize({ width, height }: DOMRect): void {
    const affordable = MathUtils.clamp(Math.sqrt(PIXEL_BUDGET / (width * height)), 1, 2);
    const pixels = new Vector2(width, height).multiplyScalar(Math.min(devicePixelRatio, affordable)).ceil();
    this.grab.size.set(width, height);
    if (!pixels.equals(this.#renderer.getSize(new Vector2()))) this.#renderer.setSize(pixels.x, pixels.y, false);
  }
}
