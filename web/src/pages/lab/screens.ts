import { signal } from "@preact/signals";
import { viewPicture } from "../../engine/picture.ts";
import type { Command } from "../../engine/protocol.ts";
import { projector } from "../../lib/modes.ts";
import type { Tether } from "../../view/grab.ts";
import { Overlay } from "../../view/overlay.ts";
import { Viewport, type ViewportListener } from "../../view/viewport.ts";
import type { Pane } from "./pane.ts";
import { wireframeOf } from "./wireframe.ts";

/** The panes' pictures, all through one camera: that of the picture that was touched last. */
export class Screens {
  readonly viewports: Viewport[] = [];
  readonly tethers = signal<(Tether | null)[]>([]);
  /** Counts the times that the user has moved the camera. */
  readonly moves = signal(0);
  readonly #overlays: Overlay[] = [];
  readonly #listener: ViewportListener;
  #count = 0;
  #leader = 0;

  /** Throws if the browser gives no WebGL 2 context. */
  constructor(listener: ViewportListener) {
    this.#listener = listener;
    this.#add();
  }

  /** The eye, then its target. */
  get camera(): number[] {
    return this.viewports[this.#leader].pose;
  }

  /** The user has neither zoomed nor panned. */
  get fitted(): boolean {
    return this.viewports[this.#leader].camera.fitted;
  }

  /** If `fitted`, the pose gives only the direction, and the camera goes on keeping the scene in the picture. */
  aim(pose: number[], fitted: boolean): void {
    const leader = this.viewports[this.#leader];
    leader.pose = pose;
    if (fitted) leader.camera.refit();
  }

  begin(panes: Pane[], keepView: boolean): void {
    while (this.viewports.length < panes.length) this.#add();
    this.#count = panes.length;
    this.#lead(0);
    for (const [index, { opened }] of panes.entries()) {
      this.viewports[index].begin(opened.layout, viewPicture(opened.start, opened.layout), keepView && index === 0);
    }
  }

  /** Each pane's latest sight. */
  show(panes: Pane[], hasWireframe: boolean): void {
    const showPane = (index: number, beside: Viewport[]): void => {
      const [sight, layout] = [panes[index]?.sight.peek(), panes[index]?.opened.layout];
      if (!sight) return;
      const picture = viewPicture(sight.data, layout);
      this.viewports[index].show(picture, beside);
      const inspection = { ...sight.inspection };
      if (hasWireframe) inspection.wireframe = wireframeOf(layout, picture.positions);
      this.#overlays[index].show(inspection, this.viewports[0].radius, projector.peek() ? 2 : 0);
    };
    // The leader frames them all, so it comes last.
    const followers = [...panes.keys()].filter((index) => index !== this.#leader);
    for (const index of followers) showPane(index, []);
    showPane(
      this.#leader,
      followers.map((index) => this.viewports[index]),
    );
  }

  /** `pull` is the drag that holds at this frame. */
  draw(pull: Command | null): void {
    const shown = this.viewports.slice(0, this.#count);
    const leader = this.viewports[this.#leader];
    leader.draw();
    for (const viewport of shown.filter((other) => other !== leader)) {
      viewport.pose = leader.pose;
      viewport.draw();
    }
    this.tethers.value = shown.map(({ grab }) =>
      pull?.type === "grab" ? grab.tetherOf(pull.vertex, pull.target) : null,
    );
  }

  #lead(index: number): void {
    if (index === this.#leader) return;
    const { camera, fitted } = this;
    this.#leader = index;
    this.aim(camera, fitted);
  }

  #add(): void {
    const index = this.viewports.length;
    const viewport = new Viewport(this.#listener);
    const overlay = Object.assign(new Overlay(), { visible: false });
    viewport.add(overlay);
    viewport.camera.onTurn(() => this.#lead(index));
    viewport.camera.onMoved(() => this.moves.value++);
    this.viewports.push(viewport);
    this.#overlays.push(overlay);
  }
}
