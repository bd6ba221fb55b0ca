import { DirectionalLight, Group, HemisphereLight, Vector3 } from "three";

/** Half the width of what casts and takes shadows, in radii of the scene. */
const SHADOW_EXTENT = 1.7;

// `blur` is in texels. The light from above stands for the sky: its coarse shadow darkens whatever is covered.
const LAMPS = [
  { from: [-0.45, 1, 0.7], colour: "#fffaf2", intensity: 1.8, texels: 2048, blur: 4 },
  { from: [0.15, 1, -0.1], colour: "#ffffff", intensity: 0.75, texels: 256, blur: 3.5 },
];

/** A photographer's studio that scales with the scene. */
export class Lights extends Group {
  readonly #lamps: DirectionalLight[];

  constructor() {
    super();
    this.#lamps = LAMPS.map(({ colour, intensity, texels, blur }) => {
      const lamp = new DirectionalLight(colour, intensity);
      lamp.castShadow = true;
      lamp.shadow.mapSize.setScalar(texels);
      lamp.shadow.radius = blur;
      this.add(lamp, lamp.target);
      return lamp;
    });
    const fill = new DirectionalLight("#f4f6ff", 0.65);
    fill.position.set(1, 0.15, 0.1);
    this.add(fill, new HemisphereLight("#fff6ea", "#d2c5b2", 1.1));
  }

  centreOn(centre: Vector3, sceneRadius: number): void {
    const half = SHADOW_EXTENT * sceneRadius;
    for (const [index, lamp] of this.#lamps.entries()) {
      const { from, texels, blur } = LAMPS[index];
      lamp.target.position.copy(centre);
      lamp.position.copy(centre).add(new Vector3().fromArray(from).setLength(2 * half));
      Object.assign(lamp.shadow.camera, { left: -half, right: half, bottom: -half, top: half });
      Object.assign(lamp.shadow.camera, { near: 0, far: 6 * half }).updateProjectionMatrix();
      // A surface must clear its own blurred shadow.
      lamp.shadow.normalBias = ((blur + 1) * 2 * half) / texels;
    }
  }
}
