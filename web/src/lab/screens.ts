import { signal } from "@preact/signals";
import { projector } from "../parts/modes.ts";
import { viewPicture } from "../sim/picture.ts";
import type { Command } from "../sim/protocol.ts";
import type { Sight } from "../sim/timeline.ts";
import type { Tether } from "../view/hand.ts";
import { Overlay } from "../view/overlay.ts";
import { Viewport, type ViewportListener } from "../view/viewport.ts";
import type { Pane } from "./pane.ts";

/** The panes' pictures, all through one camera: that of the picture that was touched last. */
export class Screens {
  readonly viewports: Viewport[] = [];
  readonly tethers = signal<(Tether | null)[]>([]);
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

  set camera(pose: number[]) {
    this.viewports[this.#leader].pose = pose;
  }

  begin(panes: Pane[], keepView: boolean): void {
    const pose = this.camera;
    while (this.viewports.length < panes.length) this.#add();
    this.#count = panes.length;
    for (const [index, { opened }] of panes.entries()) {
      this.viewports[index].begin(opened.layout, viewPicture(opened.start, opened.layout), keepView && index === 0);
    }
    if (keepView && this.#leader > 0) this.viewports[0].pose = pose;
    this.#leader = 0;
  }

  show(index: number, pane: Pane, sight: Sight): void {
    const viewport = this.viewports[index];
    viewport.show(viewPicture(sight.data, pane.opened.layout));
    this.#overlays[index].show(sight.inspection, this.viewports[0].radius, projector.peek() ? 2 : 0);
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
    this.tethers.value = shown.map(({ hand }) =>
      pull?.type === "grab" ? hand.tetherOf(pull.vertex, pull.target) : null,
    );
  }

  #add(): void {
    const index = this.viewports.length;
    const viewport = new Viewport(this.#listener);
    const overlay = Object.assign(new Overlay(), { visible: false });
    viewport.add(overlay);
    viewport.onTurn(() => {
      this.#leader = index;
    });
    this.viewports.push(viewport);
    this.#overlays.push(overlay);
  }
}
