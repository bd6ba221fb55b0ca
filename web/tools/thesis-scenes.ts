// Writes the scenes and meshes that follow from formulas in Raghupathi 2006, at its sizes, and a plain dress.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const SCENES = join(import.meta.dirname, "../../scenes");
type Point = [number, number, number];
/** A radius and a height. */
type Ring = [number, number];
interface Mesh {
  points: Point[];
  /** Polygons, numbered from 0. */
  faces: number[][];
}

const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);
const rounded = (point: Point): Point => point.map((value) => Number(value.toFixed(5)) + 0) as Point;

function writeMesh(name: string, ...parts: Mesh[]): void {
  const lines: string[] = [];
  let first = 1;
  for (const { points, faces } of parts) {
    lines.push(...points.map((point) => `v ${rounded(point).join(" ")}`));
    lines.push(...faces.map((face) => `f ${face.map((i) => i + first).join(" ")}`));
    first += points.length;
  }
  writeFileSync(join(SCENES, "meshes", `${name}.obj`), `${lines.join("\n")}\n`);
}

function writeScene(name: string, scene: object): void {
  const text = (value: unknown): string =>
    Array.isArray(value) && typeof value[0] === "object"
      ? `[\n    ${value.map((item) => JSON.stringify(item)).join(",\n    ")}\n  ]`
      : JSON.stringify(value);
  const fields = Object.entries(scene).map(([key, value]) => `"${key}": ${text(value)}`);
  writeFileSync(join(SCENES, `${name}.json`), `{\n  ${fields.join(",\n  ")}\n}\n`);
}

/** Turns a profile about the y axis. One that rises faces outwards. A radius of 0 is a single point. */
function lathe(sides: number, profile: Ring[]): Mesh {
  const points: Point[] = [];
  const rings = profile.map(([radius, y]) =>
    range(sides).map((side) => {
      const angle = (2 * Math.PI * side) / sides;
      if (radius > 0 || side === 0) points.push([radius * Math.sin(angle), y, radius * Math.cos(angle)]);
      return points.length - 1;
    }),
  );
  const at = (ring: number, side: number): number => rings[ring]?.[side % sides] ?? 0;
  const faces = range(profile.length - 1).flatMap((ring) =>
    range(sides).map((side) => [
      ...new Set([at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)]),
    ]),
  );
  return { points, faces };
}

/** Of 4 · `sides` triangles. */
function roller(sides: number, radius: number, length: number): Mesh {
  const ends = [-length / 2, length / 2] as const;
  return lathe(sides, [
    [0, ends[0]],
    [radius, ends[0]],
    [radius, ends[1]],
    [0, ends[1]],
  ]);
}

/** 2 · 151 · 45 triangles. With its axle's 132, that makes the 13,722 of table 3.1. */
function wheel(): Mesh {
  const web = range(17).map((i): Ring => {
    const radius = 0.02 + (0.2 * i) / 16;
    return [radius, 0.04 - 0.022 * Math.sin(Math.PI * Math.min((radius - 0.02) / 0.17, 1)) ** 2];
  });
  const groove = range(11).map((i): Ring => {
    const angle = (Math.PI * (i - 5)) / 11;
    return [0.224 - 0.034 * Math.cos(angle), 0.034 * Math.sin(angle)];
  });
  const below = web.map(([radius, y]): Ring => [radius, -y]);
  return lathe(151, [[0, -0.04], ...below, ...groove, ...web.reverse(), [0, 0.04]]);
}

const GUT = { masses: 100, length: 4, radius: 0.02, reach: 0.15, vessel: 0.1, folds: 7, turn: 5.7, height: 0.2 };

/** Section 3.2.3.1: a sine on a cylinder round the vessel, with masses evenly spaced and 4 m of chords. */
function gutPath(): Point[] {
  const FINE = 20000;
  const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  const walk = (amplitude: number): Point[] => {
    const path: Point[] = [];
    for (let i = 0; i <= FINE && path.length < GUT.masses; i++) {
      const along = i / FINE;
      const point: Point = [
        GUT.reach * Math.sin(GUT.turn * along),
        GUT.height + amplitude * Math.sin(2 * Math.PI * GUT.folds * along),
        GUT.reach * Math.cos(GUT.turn * along),
      ];
      const last = path.at(-1);
      if (!last || distance(last, point) >= GUT.length / (GUT.masses - 1)) path.push(point);
    }
    return path;
  };
  let amplitude = 0.1;
  while (walk(amplitude).length < GUT.masses) amplitude += 0.001;
  return walk(amplitude).map(rounded);
}

/** Four rows of 100, from the intestine to the vessel. */
function mesentery(path: Point[]): Mesh {
  const points = range(4).flatMap((row) =>
    path.map(([x, y, z], i): Point => {
      const root = GUT.height + GUT.vessel * (i / (GUT.masses - 1) - 0.5);
      const out = 1 - row / 3;
      return [x * out, root + (y - root) * out, z * out];
    }),
  );
  const faces = range(3).flatMap((row) =>
    range(GUT.masses - 1).flatMap((i) => {
      const [a, b] = [row * GUT.masses + i, (row + 1) * GUT.masses + i];
      return [
        [a, a + 1, b],
        [a + 1, b + 1, b],
      ];
    }),
  );
  return { points, faces };
}

const path = gutPath();
const organs = [
  {
    type: "cable",
    name: "intestine",
    radius: GUT.radius,
    color: "#d98c86",
    material: { density: 0.25, springStiffness: 200, bend: 0, damping: 0.01, drag: 3 },
    path,
  },
  {
    type: "cloth",
    name: "mesentery",
    mesh: "meshes/mesentery.obj",
    color: "#e6c27a",
    selfCollision: false,
    material: { density: 2, springStiffness: 10, bend: 0, damping: 0.01, drag: 3 },
    pins: [{ name: "vessel", vertices: range(GUT.masses).map((i) => 3 * GUT.masses + i) }],
  },
];
const seam = { bodies: ["intestine", "mesentery"], stiffness: 500, pairs: range(GUT.masses).map((i) => [i, i]) };
const surgery = {
  duration: 8,
  solver: {
    response: "segment-correction",
    broadPhase: "closest-pairs",
    substeps: 2,
    options: { "closest-pairs": { range: 0.08, samples: 400 } },
  },
  contact: { thickness: 0.01 },
};

const GRIPPED = 2;
const [x, y, z] = path[GRIPPED] ?? [0, 0, 0];
const pull = [
  { time: 1, translation: [0, -0.12, 0.03] },
  { time: 3, translation: [0.05, 0.05, 0.16] },
  { time: 5, translation: [0.2, -0.05, 0.08] },
  { time: 7, translation: [0, -0.15, 0.03] },
];
writeScene("intestine", {
  version: 1,
  name: "Intestine",
  description:
    "A probe pulls 4 m of intestine on its mesentery. Only segments collide, and random pairs of them are tracked.",
  ...surgery,
  bodies: [
    ...organs,
    {
      type: "springs",
      name: "probe",
      radius: 0.012,
      color: "#8d99a6",
      particles: [{ position: rounded([x, y, z + 0.035]) }],
      pins: [{ vertices: [0], keyframes: pull }],
    },
  ],
  joins: [seam, { bodies: ["intestine", "probe"], stiffness: 300, pairs: [[GRIPPED, 0]] }],
  obstacles: [{ type: "plane" }],
});

const stir = range(8).map((i) => ({
  time: 1 + i,
  translation: rounded([0.13 * Math.sin(0.7 * i), -0.3, 0.13 * Math.cos(0.7 * i) - 0.13]),
}));
writeScene("intestine-cavity", {
  version: 1,
  name: "Abdominal cavity",
  description: "The intestine settles into a cavity, and a probe pushes its folds aside.",
  ...surgery,
  bodies: [
    ...organs,
    {
      type: "cable",
      name: "probe",
      radius: 0.012,
      color: "#8d99a6",
      path: [
        [0, 0.4, 0.19],
        [0, 0.7, 0.3],
      ],
      vertices: 9,
      pins: [{ vertices: range(9), keyframes: stir }],
    },
  ],
  joins: [seam],
  obstacles: [{ type: "plane" }, { type: "mesh", name: "cavity", mesh: "meshes/cavity.obj" }],
});

/** A capsule through a port, with its tip `depth` metres in, on the way to `target`. */
function instrument(name: string, radius: number, length: number, port: Point, target: Point, depth: number): object {
  const out = port.map((value, axis) => value - target[axis]);
  const [dx, dy, dz] = out.map((value) => value / Math.hypot(...out));
  const position = rounded([dx, dy, dz].map((along, axis) => port[axis] + along * (length / 2 - depth)) as Point);
  const rotation = rounded([Math.acos(dy), Math.atan2(dx, dz), 0].map((angle) => (180 * angle) / Math.PI) as Point);
  return { type: "capsule", name, radius, length, position, rotation, pivot: port };
}

writeScene("trainer", {
  version: 1,
  name: "Surgery trainer",
  description: "Handle an organ through two small ports.",
  duration: 4,
  contact: { thickness: 0.004, friction: 0.1 },
  bodies: organs,
  joins: [seam],
  obstacles: [
    { type: "plane" },
    { type: "mesh", name: "cavity", mesh: "meshes/cavity.obj" },
    instrument("probe", 0.007, 0.56, [0.29, 0.34, 0.1], [0.1, 0.14, 0.2], 0.19),
    instrument("laparoscope", 0.011, 0.34, [-0.03, 0.41, 0.32], [0.03, 0.08, 0.04], 0.05),
  ],
});

const cavity = range(8).map((i): Ring => {
  const angle = (Math.PI / 2) * (1 - i / 7);
  return [0.29 * Math.sin(angle), 0.005 + 0.13 * (1 - Math.cos(angle) ** 0.5)];
});
const dress = range(12).map((i): Ring => [0.3 - 0.19 * (i / 11) ** 0.8, (0.7 * i) / 11]);

writeMesh("mesentery", mesentery(path));
writeMesh("cavity", lathe(32, cavity));
writeMesh("pulley", wheel(), roller(33, 0.012, 0.2));
writeMesh("roller", roller(75, 0.1, 0.5));
writeMesh("dress", lathe(24, dress));
