// The four things that a visitor can change about a whole scene, and the edits that change them.
import type { Edit } from "../../../engine/edits.ts";
import type { Point } from "../../../engine/protocol.ts";
import type { SceneDocument } from "./scene-document.ts";

/** The presets, from the limpest to the stiffest. */
export const FABRICS = {
  silk: "Silk",
  "wool-lycra": "Wool-lycra",
  polyester: "Polyester",
  wool: "Wool",
  cotton: "Cotton",
  denim: "Denim",
  paper: "Paper",
};

export const FABRIC_CHOICES = { "": "Original", ...FABRICS };

export interface Settings {
  /** A preset, or empty for the scene's own. */
  fabric: string;
  /** m/s */
  wind: number;
  /** m/s² */
  gravity: number;
  friction: number;
}

/** Across the picture, and a little askew, so that it catches a sheet that faces the viewer. */
const BREEZE: Point = [1, 0, -0.4];
const GUST = 0.3;

export function settingsOf(scene: SceneDocument): Settings {
  return {
    fabric: "",
    wind: Math.hypot(...(scene.wind?.velocity ?? [0])),
    gravity: Math.hypot(...(scene.gravity ?? [9.81])),
    friction: scene.contact?.friction ?? 0.4,
  };
}

/** Along the scene's own vector, if it has a direction. */
function resized(own: Point | undefined, otherwise: Point, length: number): Point {
  const direction = own?.some((value) => value !== 0) ? own : otherwise;
  return direction.map((value) => Number(((value * length) / Math.hypot(...direction)).toPrecision(6))) as Point;
}

export function gravityOf(loaded: SceneDocument, strength: number): Point {
  return resized(loaded.gravity, [0, -1, 0], strength);
}

/** How much a body is damped is the scene's choice, and stays with any fabric. */
export function materialOf(fabric: string, own: Record<string, unknown> = {}): object {
  return fabric ? { preset: fabric, damping: own.damping, drag: own.drag } : own;
}

/** `loaded` is the scene before any edit, and `cloths` has the numbers of the bodies that are cloth. */
export function editsFor(
  { fabric, wind, gravity, friction }: Partial<Settings>,
  loaded: SceneDocument,
  cloths: number[],
): Edit[] {
  const edits: Edit[] = [];
  const set = (path: string, value: unknown): void => void edits.push({ type: "set", path, value });
  if (fabric !== undefined) {
    for (const body of cloths) set(`bodies.${body}.material`, materialOf(fabric, loaded.bodies[body]?.material));
  }
  if (wind !== undefined) {
    const velocity = resized(loaded.wind?.velocity, BREEZE, wind);
    set("wind", loaded.wind || wind > 0 ? { gust: GUST, ...loaded.wind, velocity } : null);
  }
  if (gravity !== undefined) set("gravity", gravityOf(loaded, gravity));
  if (friction !== undefined) {
    set("contact.friction", friction);
    for (const [index, obstacle] of (loaded.obstacles ?? []).entries()) {
      if (obstacle.friction !== undefined) set(`obstacles.${index}.friction`, friction);
    }
  }
  return edits;
}
