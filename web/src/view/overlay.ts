import { Group, Mesh, PlaneGeometry, ShaderMaterial } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Inspection, LayerName } from "../sim/protocol.ts";

export interface LayerStyle {
  name: LayerName;
  label: string;
  colour: string;
  /** In CSS pixels. */
  width: number;
  shape: "box" | "line" | "tick";
}

/** From back to front. The colours are Okabe and Ito's, and no two layers have the same shape and width. */
export const LAYERS: LayerStyle[] = [
  { name: "cells", label: "Cells", colour: "#56b4e9", width: 1, shape: "box" },
  { name: "boxes", label: "Boxes", colour: "#0072b2", width: 1.5, shape: "box" },
  { name: "pairs", label: "Candidate pairs", colour: "#e69f00", width: 2, shape: "line" },
  { name: "contacts", label: "Contacts", colour: "#000000", width: 3, shape: "tick" },
  { name: "contours", label: "Intersection contours", colour: "#d55e00", width: 5, shape: "line" },
];

/** Half the length of a contact's normal, in radii of the scene. */
const TICK = 0.008;

/** The ends of a box's edges. Bit k of a corner's number says whether it is high along axis k. */
const BOX_EDGES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];

/** The two ends of each line that draws `items`. */
export function linesOf(shape: LayerStyle["shape"], items: Float32Array, sceneRadius: number): Float32Array {
  const endsPerItem = shape === "box" ? BOX_EDGES.length : 2;
  const lines = new Float32Array((items.length / 2) * endsPerItem);
  for (let item = 0, out = 0; item < items.length; item += 6) {
    for (let end = 0; end < endsPerItem; end++) {
      for (let axis = 0; axis < 3; axis++) {
        const [first, second] = [items[item + axis], items[item + 3 + axis]];
        if (shape === "box") lines[out++] = (BOX_EDGES[end] >> axis) & 1 ? second : first;
        else if (shape === "tick") lines[out++] = first + (2 * end - 1) * TICK * sceneRadius * second;
        // The nudge makes a dot of a line without length.
        else lines[out++] = end === 0 ? first : second + 1e-4 * sceneRadius;
      }
    }
  }
  return lines;
}

/** Lines that show through everything, over a veil that fades the scene's own colours. */
export class Overlay extends Group {
  readonly #lines = LAYERS.map(({ colour, width }) => {
    const look = { color: colour, linewidth: width, transparent: true, depthTest: false, toneMapped: false };
    return new LineSegments2(new LineSegmentsGeometry(), new LineMaterial(look));
  });

  constructor() {
    super();
    const veil = new ShaderMaterial({
      vertexShader: "void main() { gl_Position = vec4(position, 1.0); }",
      fragmentShader: "void main() { gl_FragColor = vec4(0.985, 0.975, 0.955, 0.62); }",
      transparent: true,
      depthTest: false,
    });
    for (const [index, child] of [new Mesh(new PlaneGeometry(2, 2), veil), ...this.#lines].entries()) {
      this.add(Object.assign(child, { frustumCulled: false, renderOrder: 1 + index }));
    }
  }

  show(names: LayerName[], inspection: Inspection, sceneRadius: number): void {
    this.visible = names.length > 0;
    for (const [index, { name, shape }] of LAYERS.entries()) {
      const lines = this.#lines[index];
      const items = names.includes(name) ? inspection[name]?.items : undefined;
      lines.visible = Boolean(items?.length);
      if (!items?.length) continue;
      lines.geometry.dispose();
      lines.geometry = new LineSegmentsGeometry().setPositions(linesOf(shape, items, sceneRadius));
    }
  }
}
