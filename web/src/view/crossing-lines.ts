import { Group } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";

/** Red on a white edging, so that they show on red cloth too. Widths are in CSS pixels. */
const STROKES = [
  { color: "#ffffff", linewidth: 6 },
  { color: "#f0140a", linewidth: 3.5 },
];

/** The lines along which cloth cuts itself. They show through everything, since most lie within folds. */
export class CrossingLines extends Group {
  readonly #strokes = STROKES.map((stroke, index) => {
    const material = new LineMaterial({ ...stroke, transparent: true, depthTest: false, toneMapped: false });
    const lines = new LineSegments2(new LineSegmentsGeometry(), material);
    return Object.assign(lines, { frustumCulled: false, renderOrder: 1 + index });
  });

  constructor() {
    super();
    this.add(...this.#strokes);
    this.visible = false;
  }

  /** `ends` has xyz twice for each line. */
  show(ends: number[]): void {
    this.visible = ends.length > 0;
    if (!this.visible) return;
    const geometry = new LineSegmentsGeometry().setPositions(ends);
    this.#strokes[0].geometry.dispose();
    for (const stroke of this.#strokes) stroke.geometry = geometry;
  }
}
