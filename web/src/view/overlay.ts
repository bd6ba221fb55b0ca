import { Color, Group, Mesh, PlaneGeometry, ShaderMaterial, Vector3 } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { type Inspection, ITEM_LENGTH, type LayerName } from "../engine/protocol.ts";

export interface LayerStyle {
  name: LayerName;
  label: string;
  colour: string;
  /** In CSS pixels. */
  width: number;
  shape: "box" | "line" | "tick" | "arrow" | "cross" | "gauge";
}

/** From back to front. The colours are Okabe and Ito's, and no two layers have the same shape and width. */
export const LAYERS: LayerStyle[] = [
  { name: "wireframe", label: "Wireframe", colour: "#7b7165", width: 1, shape: "line" },
  { name: "strain", label: "Strain", colour: "#d55e00", width: 2, shape: "gauge" },
  { name: "cells", label: "Cells", colour: "#56b4e9", width: 1, shape: "box" },
  { name: "boxes", label: "Boxes", colour: "#0072b2", width: 1.5, shape: "box" },
  { name: "pairs", label: "Candidate pairs", colour: "#e69f00", width: 1.5, shape: "line" },
  { name: "zones", label: "Impact zones", colour: "#cc79a7", width: 3.5, shape: "box" },
  { name: "clusters", label: "Clusters", colour: "#009e73", width: 3, shape: "line" },
  { name: "forces", label: "Forces", colour: "#0072b2", width: 2, shape: "arrow" },
  { name: "contacts", label: "Proximities", colour: "#2b2520", width: 1.5, shape: "tick" },
  { name: "active", label: "Active set", colour: "#d55e00", width: 3, shape: "cross" },
  { name: "contours", label: "Intersection contours", colour: "#d55e00", width: 5, shape: "line" },
];

// In radii of the scene.
const TICK = 0.012;
const LONGEST_ARROW = 0.25;
/** Of strain: pale at rest, and darker towards the greatest. */
const [SLACK, SQUEEZED] = [new Color("#d8d2c6"), new Color("#0072b2")];

/** The ends of a box's edges. Bit k of a corner's number says whether it is high along axis k. */
const BOX_EDGES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];

/** The greatest size among a layer's items. */
export function peakOf(items: Float32Array): number {
  let peak = 0;
  for (let at = ITEM_LENGTH - 1; at < items.length; at += ITEM_LENGTH) peak = Math.max(peak, Math.abs(items[at]));
  return peak;
}

/** The two ends of each line that draws one item. `share` is its size beside the greatest. */
function endsOf(shape: LayerStyle["shape"], a: Vector3, b: Vector3, share: number, radius: number): Vector3[] {
  const along = (direction: Vector3, length: number): Vector3 => a.clone().addScaledVector(direction, length * radius);
  const across = (): Vector3 => new Vector3(0.3, 0.2, 1).cross(b).normalize();
  switch (shape) {
    case "box":
      return BOX_EDGES.map((c) => new Vector3(c & 1 ? b.x : a.x, c & 2 ? b.y : a.y, c & 4 ? b.z : a.z));
    case "tick":
      return [along(b, -TICK), along(b, TICK)];
    case "cross":
      return [across().add(b), across().sub(b)].flatMap((arm) => [along(arm, -TICK), along(arm, TICK)]);
    case "arrow": {
      const length = LONGEST_ARROW * share;
      const barb = (side: number): Vector3 => along(across().multiplyScalar(side).addScaledVector(b, 0.8), length);
      return [a, barb(0.08), barb(-0.08)].flatMap((from) => [from, along(b, length)]);
    }
    default:
      return [a, b.addScalar(1e-4 * radius)]; // The nudge makes a dot of a line without length.
  }
}

function geometryOf({ shape, colour }: LayerStyle, items: Float32Array, radius: number): LineSegmentsGeometry {
  const peak = peakOf(items) || 1;
  const own = new Color(colour);
  const places: number[] = [];
  const colours: number[] = [];
  for (let at = 0; at < items.length; at += ITEM_LENGTH) {
    const share = items[at + 6] / peak;
    const tint = shape === "gauge" ? SLACK.clone().lerp(share > 0 ? own : SQUEEZED, Math.abs(share) ** 0.5) : own;
    const [a, b] = [at, at + 3].map((offset) => new Vector3().fromArray(items, offset));
    for (const { x, y, z } of endsOf(shape, a, b, share, radius)) {
      places.push(x, y, z);
      colours.push(tint.r, tint.g, tint.b);
    }
  }
  return new LineSegmentsGeometry().setPositions(places).setColors(colours);
}

/** Lines that show through everything, over a veil that fades the scene's own colours. */
export class Overlay extends Group {
  readonly #lines = LAYERS.map(() => {
    const look = { vertexColors: true, transparent: true, depthTest: false, toneMapped: false };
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

  /** `extraWidth` is in CSS pixels. */
  show(inspection: Inspection, sceneRadius: number, extraWidth: number): void {
    this.visible = Object.keys(inspection).length > 0;
    for (const [index, style] of LAYERS.entries()) {
      const lines = this.#lines[index];
      const items = inspection[style.name]?.items;
      lines.visible = Boolean(items?.length);
      if (!items?.length) continue;
      lines.material.linewidth = style.width + extraWidth;
      lines.geometry.dispose();
      lines.geometry = geometryOf(style, items, sceneRadius);
    }
  }
}
