// Writes scenes/skirt.json and its two meshes: a fluted skirt, pinned at the waist of a figure that twirls.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Euler, MathUtils, Quaternion, SplineCurve, Vector2, Vector3 } from "three";

const SCENES = join(import.meta.dirname, "../../scenes");
type Point = [number, number, number];

/** Half its width and depth, and its height, in metres. */
const WAIST = { x: 0.118, z: 0.092, y: 1.05 };
const SKIRT = { around: 96, rings: 32, length: 0.72, flare: MathUtils.degToRad(42), flutes: 12, fluteDepth: 0.1 };
/** In degrees a second. */
const TWIRL = { peak: 275, steady: 165 };

function round(value: number): number {
  return Number(value.toFixed(4));
}

/** An OBJ of quads. `at` takes the angle round the tube and the way down it, from 0 to 1. */
function tube(around: number, rings: number, at: (angle: number, down: number) => Point): string {
  const vertices: string[] = [];
  const faces: string[] = [];
  const vertex = (ring: number, i: number): number => 1 + ring * around + (i % around);
  for (let ring = 0; ring < rings; ring++) {
    for (let i = 0; i < around; i++) {
      vertices.push(
        `v ${at((2 * Math.PI * i) / around, ring / (rings - 1))
          .map(round)
          .join(" ")}`,
      );
      if (ring === 0) continue;
      const quad = [vertex(ring - 1, i), vertex(ring - 1, i + 1), vertex(ring, i + 1), vertex(ring, i)];
      // A quad splits from its first corner. Alternating the diagonal keeps the cloth from twisting one way.
      faces.push(`f ${((ring + i) % 2 ? quad : [...quad.slice(1), quad[0]]).join(" ")}`);
    }
  }
  return ["# Written by `npm run skirt`.", ...vertices, ...faces, ""].join("\n");
}

const skirt = tube(SKIRT.around, SKIRT.rings, (angle, down) => {
  // Rings are closer at the waist, where the cells are narrow.
  const slant = SKIRT.length * down * (0.6 + 0.4 * down);
  const out = 0.008 + slant * (Math.sin(SKIRT.flare) + SKIRT.fluteDepth * Math.cos(SKIRT.flutes * angle));
  const drop = slant * (Math.cos(SKIRT.flare) - SKIRT.fluteDepth * Math.cos(SKIRT.flutes * angle));
  return [(WAIST.x + out) * Math.cos(angle), WAIST.y - drop, (WAIST.z + out) * Math.sin(angle)];
});

// Half width and height, from the neck to just inside the skirt.
const outline = new SplineCurve(
  [
    [0.036, 1.52],
    [0.042, 1.45],
    [0.11, 1.415],
    [0.158, 1.37],
    [0.15, 1.27],
    [0.126, 1.15],
    [WAIST.x, WAIST.y],
    [0.12, 0.99],
  ].map(([x, y]) => new Vector2(x, y)),
);
const bodice = tube(24, 15, (angle, down) => {
  const { x, y } = outline.getPoint(down);
  const depth = Math.min(x, 0.06 + ((WAIST.z - 0.06) * x) / WAIST.x);
  return [x * Math.cos(angle), y, depth * Math.sin(angle)];
});

/** Three twirls each way, and then a steady turn that outlasts any visit. */
function dance(): { time: number; rotation: Point }[] {
  const keys: { time: number; rotation: Point }[] = [];
  let [time, angle, speed] = [0, 0, 0];
  const hold = (seconds: number): void => {
    time += seconds;
    angle += speed * seconds;
    keys.push({ time: round(time), rotation: [0, round(angle), 0] });
  };
  // Keyframes are joined by straight lines, so a change of speed is made in small steps.
  const reach = (goal: number): void => {
    while (speed !== goal) {
      speed += MathUtils.clamp(goal - speed, -55, 55);
      hold(0.2);
    }
  };
  for (let twirl = 0; twirl < 6; twirl++) {
    reach(twirl % 2 ? -TWIRL.peak : TWIRL.peak);
    hold(2);
    reach(0);
    hold(0.8);
  }
  reach(TWIRL.steady);
  hold(3600);
  return keys;
}

const turning = { pivot: [0, 0, 0], keyframes: dance() };

function limb(name: string, radius: number, from: Point, to: Point): object {
  const [a, b] = [new Vector3(...from), new Vector3(...to)];
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), b.clone().sub(a).normalize());
  const { x, y, z } = new Euler().setFromQuaternion(turn, "ZYX");
  return {
    type: "capsule",
    name,
    radius,
    length: round(a.distanceTo(b)),
    position: a.lerp(b, 0.5).toArray().map(round),
    rotation: [x, y, z].map(MathUtils.radToDeg).map(round),
    ...turning,
  };
}

function limbs(side: string, x: number): object[] {
  const knee: Point = [0.062 * x, 0.5, 0.01];
  // One arm is raised and one held out, both well clear of the hem at its highest.
  const elbow: Point = x > 0 ? [0.33, 1.54, 0.03] : [-0.39, 1.3, 0];
  const hand: Point = x > 0 ? [0.2, 1.75, 0.06] : [-0.6, 1.29, 0.11];
  return [
    limb(`${side} thigh`, 0.058, [0.07 * x, 0.86, 0], knee),
    limb(`${side} shin`, 0.042, knee, [0.05 * x, 0.07, 0]),
    limb(`${side} upper arm`, 0.037, [0.15 * x, 1.365, 0], elbow),
    limb(`${side} forearm`, 0.03, elbow, hand),
  ];
}

const waistband = { name: "waistband", vertices: [...Array(SKIRT.around).keys()], ...turning };
const heading = {
  version: 1,
  name: "Skirt",
  description: "A fluted skirt flares as the figure twirls.",
  duration: 10,
  contact: { thickness: 0.004, friction: 0.3 },
};
const bodies = [
  { type: "cloth", name: "skirt", mesh: "meshes/skirt.obj", material: { bend: 2e-5, drag: 0.5 }, pins: [waistband] },
];
const obstacles = [
  { type: "plane" },
  { type: "cylinder", name: "stand", radius: 0.24, length: 0.04, position: [0, 0.02, 0] },
  { type: "sphere", name: "head", radius: 0.092, position: [0, 1.58, 0] },
  { type: "mesh", name: "bodice", mesh: "meshes/bodice.obj", ...turning },
  limb("hips", 0.11, [-0.05, 0.92, 0], [0.05, 0.92, 0]),
  ...limbs("left", 1),
  ...limbs("right", -1),
];

const list = (items: object[]): string => `[\n    ${items.map((item) => JSON.stringify(item)).join(",\n    ")}\n  ]`;
const fields = [
  ...Object.entries(heading).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`),
  `"bodies": ${list(bodies)}`,
  `"obstacles": ${list(obstacles)}`,
];
mkdirSync(join(SCENES, "meshes"), { recursive: true });
writeFileSync(join(SCENES, "meshes/skirt.obj"), skirt);
writeFileSync(join(SCENES, "meshes/bodice.obj"), bodice);
writeFileSync(join(SCENES, "skirt.json"), `{\n  ${fields.join(",\n  ")}\n}\n`);
