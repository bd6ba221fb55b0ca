// What the trainer draws beyond the scene itself: jaws, trocars, the inside of the abdomen, and the laparoscope's picture.
import {
  BackSide,
  BoxGeometry,
  CylinderGeometry,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  PerspectiveCamera,
  SphereGeometry,
} from "three";
import type { Stage } from "../../../view/stage.ts";
import type { Shoot } from "../../../view/viewport.ts";
import type { Instrument } from "./instrument.ts";

/** In degrees, as a laparoscope's is. */
const FIELD_OF_VIEW = 70;
/** In metres. */
const JAW = { length: 0.036, width: 0.009 };
/** In radians, of each jaw from the shaft. Closed, they are still round the intestine. */
const GAPE = { open: 0.6, closed: 0.16 };

export class Theatre {
  readonly stage: Stage;
  readonly scopeCamera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.004, 5);
  readonly #scope: Instrument;
  readonly #jaws: Mesh[];
  readonly #trocars: [Instrument, Mesh][];
  readonly #abdomen: Mesh;

  /** What it adds goes with the stage. */
  constructor(stage: Stage, probe: Instrument, scope: Instrument) {
    this.stage = stage;
    this.#scope = scope;
    const colours = { [probe.number]: "#b4bcc4", [scope.number]: "#3a3f47" };
    for (const solid of stage.obstacles.solids) {
      const material = solid.material as MeshStandardMaterial;
      material.color.set(colours[stage.obstacles.numberOf(solid)] ?? "#a9675f");
      material.roughness = 0.35;
    }
    const steel = new MeshStandardMaterial({ color: "#dfe4e8", roughness: 0.3 });
    this.#jaws = [0, 1].map(() => {
      const jaw = new Mesh(
        new BoxGeometry(JAW.width, JAW.length, JAW.width / 2).translate(0, -JAW.length / 2, 0),
        steel,
      );
      jaw.position.y = -probe.reach;
      jaw.castShadow = true;
      probe.posedOn(stage).add(jaw);
      return jaw;
    });
    const plastic = new MeshStandardMaterial({ color: "#2a8c94", roughness: 0.4 });
    this.#trocars = [probe, scope].map((each) => [
      each,
      new Mesh(new CylinderGeometry(0.028, 0.016, 0.035, 24), plastic),
    ]);
    this.#abdomen = new Mesh(new SphereGeometry(2), new MeshBasicMaterial({ color: "#552421", side: BackSide }));
    stage.group.add(this.#abdomen, ...this.#trocars.map(([, trocar]) => trocar));
  }

  /** Draws both views. The one that is not `throughScope` goes in the inset. */
  draw(
    shoot: Shoot,
    orbit: PerspectiveCamera,
    inset: HTMLCanvasElement,
    throughScope: boolean,
    grasping: boolean,
  ): void {
    const { stage, scopeCamera } = this;
    for (const [index, jaw] of this.#jaws.entries())
      jaw.rotation.x = (2 * index - 1) * GAPE[grasping ? "closed" : "open"];
    for (const [instrument, trocar] of this.#trocars) {
      trocar.position.copy(instrument.port);
      instrument.posedOn(stage).getWorldQuaternion(trocar.quaternion);
    }
    const tip = this.#scope.tipOn(stage);
    scopeCamera.position.copy(tip);
    scopeCamera.lookAt(tip.multiplyScalar(2).sub(this.#scope.port));

    const inside = (target?: HTMLCanvasElement): void => {
      const { view } = orbit;
      if (view && !target) {
        scopeCamera.setViewOffset(view.fullWidth, view.fullHeight, view.offsetX, view.offsetY, view.width, view.height);
      } else {
        squareUp(scopeCamera);
      }
      this.#enter(true);
      shoot(scopeCamera, target);
      this.#enter(false);
    };
    if (throughScope) {
      const overview = squareUp(orbit.clone());
      const { centre } = stage.framing;
      overview.position
        .sub(centre)
        .setLength(1.1 * stage.framing.distance(overview))
        .add(centre);
      this.#enter(false);
      shoot(overview, inset);
      inside();
    } else {
      inside(inset);
      shoot(orbit);
    }
  }

  /** From within, the abdomen hides the room. */
  #enter(isInside: boolean): void {
    this.#abdomen.visible = isInside;
    for (const [index, { type }] of this.stage.layout.obstacles.entries()) {
      if (type === "plane") this.stage.obstacles.group.children[index].visible = !isInside;
    }
  }
}

function squareUp(camera: PerspectiveCamera): PerspectiveCamera {
  camera.aspect = 1;
  camera.clearViewOffset();
  return camera;
}
