import { Box3, Color, Group, type Raycaster, Sphere, Vector3 } from "three";
import { clothTriangles, type Picture } from "../engine/picture.ts";
import type { Body, Layout } from "../engine/protocol.ts";
import { type Bead, Beads } from "./beads.ts";
import { Cloth } from "./cloth.ts";
import { type Colours, coloursFor } from "./palette.ts";
import { type ColouredBody, type Hit, type Part, pointAt } from "./part.ts";
import type { Skin } from "./skin.ts";
import { RigidSolid, SoftSolid } from "./solids.ts";
import { type Strand, Tubes } from "./tubes.ts";

const STEEL = new Color("#4a4038");
// Radii, as shares of the scene's diagonal. The thinnest line is about a pixel wide.
const PIN_RADIUS = 0.006;
const THINNEST = 0.0008;

/** All the bodies of a scene, with a bead on each pin. Vertex numbers are the simulation's. */
export class Bodies {
  readonly group = new Group();
  readonly bounds = new Box3();
  /** The vertices that are in use. */
  readonly vertices: number[];
  /** The same by body, with the corners of a sheet, and how far it is drawn beyond them. */
  readonly outlines: { vertices: number[]; corners: number[]; margin: number }[];
  readonly cloth: Cloth | null;
  /** Those that have not yet let go. */
  heldPins: Layout["pins"] = [];
  /** By the body's name. */
  readonly colours: Map<string, Colours>;
  /** The diagonal of the scene as it was loaded, in metres. */
  readonly #size: number;
  #skin: Skin | null = null;
  readonly #layout: Layout;
  readonly #parts: Part[];
  readonly #pins: Beads;
  readonly #sphere = new Sphere();
  #positions: Float32Array;

  /** Those that were there `before` keep their looks. */
  constructor(layout: Layout, start: Picture, before?: Bodies) {
    const rest = start.positions;
    this.#layout = layout;
    this.#positions = rest;
    this.vertices = layout.bodies.flatMap((body) => body.vertices);
    // A lone particle gives the scene no size of its own.
    const size = before ? before.#size : this.#enclose(start, 0).getSize(new Vector3()).length() || 1;
    this.#size = size;

    const palette = coloursFor(layout);
    const bodies = layout.bodies.map((body, index) => ({
      ...body,
      colours: before?.colours.get(body.name) ?? palette[index],
    }));
    this.colours = new Map(bodies.map(({ name, colours }) => [name, colours]));
    const ofKind = (...kinds: Body["kind"][]): ColouredBody[] => bodies.filter(({ kind }) => kinds.includes(kind));
    const lines = ofKind("cable", "springs").map((body) => lineWork(body, rest, size));
    const strands = lines.flatMap((line) => line.strands);
    const beads = lines.flatMap((line) => line.beads);
    const cloths = ofKind("cloth");
    this.cloth = cloths.length > 0 ? new Cloth(cloths, clothTriangles(layout, rest), start, this.#sphere) : null;
    this.#parts = [
      ...(this.cloth ? [this.cloth] : []),
      ...(strands.length > 0 ? [new Tubes(strands)] : []),
      ...(beads.length > 0 ? [new Beads(beads)] : []),
      ...ofKind("soft").map((body) => new SoftSolid(body, rest)),
      ...ofKind("rigid", "ball").map((body) => new RigidSolid(body, rest)),
    ];
    this.outlines = bodies.map(({ kind, vertices, triangles, radius }) => ({
      vertices,
      corners: cornersOf(triangles),
      margin: this.vertices.length === 1 ? Math.max(radius, size / 4) : kind === "ball" ? 0 : radius,
    }));

    // Beads that are let go last come first, so that those still held are always the first few.
    const pins = layout.pins.toSorted((a, b) => (b.until ?? Number.MAX_VALUE) - (a.until ?? Number.MAX_VALUE));
    const drawnRadii = new Map(beads.map(({ vertex, radius }) => [vertex, radius]));
    this.#pins = new Beads(
      pins.flatMap(({ vertices }) =>
        vertices.map((vertex) => ({
          vertex,
          radius: Math.max(PIN_RADIUS * size, 1.25 * (drawnRadii.get(vertex) ?? 0)),
          colour: STEEL,
        })),
      ),
    );
    for (const { object } of [...this.#parts, this.#pins]) this.group.add(object);
    this.update(start);
  }

  /** Keeps the frame's own memory, with no copy. */
  update(frame: Picture): void {
    this.#positions = frame.positions;
    this.#enclose(frame, Math.max(...this.outlines.map(({ margin }) => margin))).getBoundingSphere(this.#sphere);
    for (const part of [...this.#parts, this.#pins]) part.update(frame);
    this.#skin?.follow(frame.positions);
    const time = frame.number / this.#layout.fps;
    this.heldPins = this.#layout.pins.filter(({ until }) => until === null || time < until);
    this.#pins.object.count = this.heldPins.reduce((count, pin) => count + pin.vertices.length, 0);
  }

  /** Draws `skin` in place of the first body, which is still what the pointer takes hold of. */
  wear(skin: Skin): void {
    const { kind } = this.#layout.bodies[0];
    const solid = this.#parts.find((part) => part instanceof (kind === "soft" ? SoftSolid : RigidSolid));
    const replaced = kind === "cloth" ? this.cloth?.object.material[0] : solid?.object;
    if (replaced) replaced.visible = false;
    skin.follow(this.#positions);
    this.#skin = skin;
    this.group.add(skin);
  }

  position(vertex: number, target = new Vector3()): Vector3 {
    return pointAt(this.#positions, vertex, target);
  }

  /** What the ray meets first. Thin things also count if it misses them by an angle under `spread`. */
  pick(raycaster: Raycaster, spread: number): Hit | null {
    const hits = this.#parts.flatMap((part) => part.pick(raycaster, this.#positions, spread) ?? []);
    return hits.sort((a, b) => a.distance - b.distance)[0] ?? null;
  }

  #enclose({ bounds }: Picture, margin: number): Box3 {
    return this.bounds.setFromArray(bounds).expandByScalar(margin);
  }
}

/** The first few vertices that are in only one or two triangles. */
function cornersOf(triangles: number[]): number[] {
  const uses = new Map<number, number>();
  for (const vertex of triangles) uses.set(vertex, (uses.get(vertex) ?? 0) + 1);
  const fewestFirst = [...uses].filter(([, count]) => count <= 2).sort(([, a], [, b]) => a - b);
  return fewestFirst.slice(0, 8).map(([vertex]) => vertex);
}

/** A cable is one tube with round ends. A springs body is a ball on each particle, and a thinner tube for each spring. */
function lineWork(
  { kind, vertices, lines, radius: own, colours }: ColouredBody,
  rest: Float32Array,
  size: number,
): { strands: Strand[]; beads: Bead[] } {
  const colour = colours.face;
  const thinnest = THINNEST * size;
  if (kind === "cable") {
    const path = [lines[0], ...lines.filter((_, index) => index % 2 === 1)];
    const radius = Math.max(own, thinnest);
    return {
      strands: [{ path, radius, colour }],
      beads: [path[0], path[path.length - 1]].map((vertex) => ({ vertex, radius, colour })),
    };
  }
  const paths = Array.from({ length: lines.length / 2 }, (_, index) => lines.slice(2 * index, 2 * index + 2));
  const lengths = paths.map(([a, b]) => pointAt(rest, a).distanceTo(pointAt(rest, b))).sort((a, b) => a - b);
  const usual = lengths[lengths.length >> 1] ?? size / 10;
  const ball = Math.max(own, 0.05 * usual, 2 * thinnest);
  const tube = Math.max(Math.min(own, 0.7 * ball, 0.06 * usual), 0.2 * ball, thinnest);
  return {
    strands: paths.map((path) => ({ path, radius: tube, colour })),
    beads: vertices.map((vertex) => ({ vertex, radius: ball, colour })),
  };
}
