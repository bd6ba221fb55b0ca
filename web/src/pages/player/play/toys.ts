// The balls, boxes and sheets that a visitor adds, sized to the scene and written as a scene's bodies.
import { Box3, MathUtils, type Ray, Vector3 } from "three";
import type { Point } from "../../../engine/protocol.ts";
import type { Stage } from "../../../view/stage.ts";

export type Toy = "ball" | "box" | "sheet";

export interface Placed {
  body: object;
  /** Where it starts. In a saved scene everything starts at once, so no two of these may overlap. */
  room: Box3;
}

// In radii of what is in view.
const THROWN_RADIUS = 0.07;
const THROW_LENGTH = 1.8;
const SHEET_SIDE = 0.75;
const SHEET_GAP = 0.06;
/** Of a throw in a scene of 1 m radius, in seconds. It grows with the root of the size, as a fall does. */
const FLIGHT_TIME = 0.36;
/** In kg for each m² of the radius squared, so that it weighs about as much as the cloth that it meets. */
const THROWN_MASS = 0.2;
/** In radii of a ball. */
const BOX_SIDE = 1.6;
const SHEET_VERTICES = 25;

/** Four digits keep a scene readable and a link short. */
const brief = (value: number): number => Number(value.toPrecision(4));
export const briefPoint = ({ x, y, z }: Vector3): Point => [x, y, z].map((value) => Number(value.toFixed(4))) as Point;

/** Raises a box of this size until it is clear of all that are `taken`. */
function freeRoom(centre: Vector3, size: Vector3, taken: Box3[]): Box3 {
  const room = new Box3().setFromCenterAndSize(centre, size);
  while (taken.some((box) => box.intersectsBox(room))) room.translate(new Vector3(0, size.y / 2, 0));
  return room;
}

/** From the viewer's side of `ray`, on the arc that meets `target`. */
export function thrown(
  toy: "ball" | "box",
  ray: Ray,
  target: Vector3,
  gravity: Point,
  stage: Stage,
  taken: Box3[],
): Placed {
  const { radius } = stage.framing;
  const size = brief(THROWN_RADIUS * radius);
  const from = target.clone().addScaledVector(ray.direction, -THROW_LENGTH * radius);
  const room = freeRoom(from.setY(from.y + 2 * size), new Vector3().setScalar(3 * size), taken);
  const position = room.getCenter(new Vector3());
  const time = FLIGHT_TIME * Math.sqrt(radius);
  // x = x₀ + v t + g t² / 2, solved for v.
  const velocity = target
    .clone()
    .sub(position)
    .divideScalar(time)
    .addScaledVector(new Vector3(...gravity), -time / 2);
  const mass = THROWN_MASS * radius ** 2;
  const side = brief(BOX_SIDE * size);
  // A box is of firm foam: a rigid one that lies on cloth costs the solver seven times as much.
  const foam = { density: brief(mass / side ** 3), young: 5e4 };
  const shape =
    toy === "ball"
      ? { type: "rigid", sphere: size, mass: brief(mass) }
      : { type: "soft", box: [side, side, side], cell: brief(side / 2), material: foam, rotation: [30, 20, 10] };
  return { room, body: { ...shape, position: briefPoint(position), velocity: briefPoint(velocity) } };
}

/** Level, over `target` and above all that is in the picture. `thickness` is the scene's, in metres. */
export function sheet(target: Vector3, thickness: number, stage: Stage, taken: Box3[]): Placed {
  const { radius } = stage.framing;
  const side = brief(SHEET_SIDE * radius);
  const gap = Math.max(SHEET_GAP * radius, 3 * thickness);
  const present = [stage.bodies.bounds, ...stage.obstacles.solids.map((solid) => new Box3().setFromObject(solid))];
  const room = freeRoom(target.clone().setY(target.y + 3 * gap), new Vector3(1.4 * side, gap, 1.4 * side), [
    ...taken,
    ...present,
  ]);
  // Cloth that is thick beside its own edges cannot fold.
  const vertices = MathUtils.clamp(Math.floor(side / (4 * thickness)), 4, SHEET_VERTICES);
  const grid = { size: [side, side], vertices: [vertices, vertices] };
  // Each is turned further than the last, so that the corners of all can be seen.
  const rotation = [0, (25 * taken.length) % 90, 0];
  return { room, body: { type: "cloth", grid, position: briefPoint(room.getCenter(new Vector3())), rotation } };
}
