import { Box3, Color, PerspectiveCamera, ShaderLib, TorusKnotGeometry, Vector2, Vector3 } from "three";
import { expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.ts";
import { viewFrame } from "../../src/engine/frame.ts";
import { writeNormals } from "../../src/engine/normals.ts";
import { pictureMaker, viewPicture } from "../../src/engine/picture.ts";
import { fabricMaterial } from "../../src/view/fabric.ts";
import { coloursFor } from "../../src/view/palette.ts";
import { Stage } from "../../src/view/stage.ts";
import { chartFabric } from "../../src/view/weave.ts";
import { file, sceneSource, sheet, shippedSource, tubeObj } from "../support/scenes.ts";

async function stageOf(scene) {
  const engine = await Engine.load(typeof scene === "string" ? shippedSource(scene) : sceneSource(scene));
  const pictureOf = pictureMaker(engine.layout, engine.frame());
  const frame = () => viewPicture(pictureOf(engine.frame()).slice(), engine.layout);
  return { engine, frame, stage: new Stage(engine.layout, frame()) };
}

/** How far from the middle of the picture the bodies reach, where 1 is its edge. */
function furthestOut({ framing, bodies }, aspect) {
  const camera = new PerspectiveCamera(26, aspect);
  camera.position.copy(framing.centre).addScaledVector(framing.direction, framing.distance(camera));
  camera.lookAt(framing.centre);
  camera.updateMatrixWorld();
  const { min, max } = new Box3().setFromPoints(
    bodies.vertices.map((vertex) => bodies.position(vertex).project(camera)),
  );
  return Math.max(-min.x, -min.y, max.x, max.y);
}

test.each(["single-constraints", "cable-on-plane", "knot"])("the near end of %s stays in the picture", async (id) => {
  const { engine, frame, stage } = await stageOf(id);
  for (let number = 0; number < 120; number++) {
    engine.step();
    stage.update(frame(), false);
  }
  for (const aspect of [0.7, 1.3, 1.7]) expect(furthestOut(stage, aspect)).toBeLessThan(0.97);
});

test("a corner that sticks out of a fine sheet stays in the picture", async () => {
  const { engine, frame } = await stageOf({ bodies: [sheet({ grid: { size: [0.3, 0.3], vertices: [30, 200] } })] });
  const picture = frame();
  picture.positions[3 * 29] += 0.3;
  expect(furthestOut(new Stage(engine.layout, picture), 1.7)).toBeLessThan(0.97);
});

test("a ball that rolls away leaves the picture, and does not shrink it", async () => {
  const ball = { type: "rigid", sphere: 0.1, position: [1, 0, 0], velocity: [5, 0, 0] };
  const { engine, frame, stage } = await stageOf({ gravity: [0, 0, 0], bodies: [sheet(), ball] });
  for (let number = 0; number < 240; number++) {
    engine.step();
    stage.update(frame(), false);
  }
  expect(frame().bounds[3]).toBeGreaterThan(20);
  expect(stage.framing.radius).toBeLessThan(1.1);
});

test.each([
  ["a handkerchief", { grid: { size: [0.05, 0.05], vertices: [5, 5] } }, 1.6],
  ["a banner", { grid: { size: [0.3, 2], vertices: [5, 9] }, rotation: [90, 0, 0] }, 1.6],
  ["a distant sail", { grid: { size: [3, 10], vertices: [9, 9] }, position: [40, 30, 7] }, 0.55],
])("%s fills the picture without leaving it, beside a huge obstacle and a far floor", async (_, body, aspect) => {
  const obstacles = [
    { type: "plane", position: [0, -200, 0] },
    { type: "box", size: [400, 10, 400], position: [0, -8, 0] },
  ];
  const furthest = furthestOut((await stageOf({ bodies: [sheet(body)], obstacles })).stage, aspect);
  expect(furthest).toBeGreaterThan(0.7);
  expect(furthest).toBeLessThan(1);
});

test("the framing keeps up with cloth that falls for ever, and returns on a reset", async () => {
  const { engine, frame, stage } = await stageOf({ bodies: [sheet()] });
  for (let number = 0; number < 300; number++) {
    engine.step();
    stage.update(frame(), false);
    expect(stage.framing.centre.distanceTo(stage.bodies.position(40))).toBeLessThan(stage.framing.radius + 1e-3);
  }
  expect(stage.framing.radius).toBeLessThan(3); // It has fallen over 100 m.
  engine.reset();
  stage.update(frame(), false);
  expect(stage.framing.centre.length()).toBeLessThan(1e-6);
});

test("each type of obstacle is drawn at its size and place", async () => {
  const position = [0, -5, 0];
  const { stage } = await stageOf({
    bodies: [sheet()],
    obstacles: [
      { type: "plane", position, normal: [0, 4, 3] },
      { type: "sphere", position, radius: 1 },
      { type: "box", position, size: [2, 4, 6], rotation: [0, 90, 0] },
      { type: "cylinder", position, radius: 1, length: 4 },
      { type: "capsule", position, radius: 1, length: 4, rotation: [90, 0, 0] },
      { type: "mesh", position, scale: 2, mesh: { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0.5], triangles: [0, 1, 2] } },
    ],
  });
  const corners = stage.obstacles.solids
    .map((solid) => new Box3().setFromObject(solid))
    .map(({ max }) => max.toArray().map((x) => Number(x.toFixed(3))));
  expect(corners).toEqual([
    [1, -4, 1],
    [3, -3, 1],
    [1, -3, 1],
    [1, -4, 3],
    [2, -3, 1],
  ]);
  expect(stage.obstacles.floor().distanceToPoint(new Vector3())).toBeCloseTo(4);
});

test("no print is on more than half of the gallery's single sheets", () => {
  const prints = ["Flag", "Curtain", "Drape", "Tablecloth", "Ribbon", "Twist", "Wring", "Napkin"].map(
    (name) => coloursFor({ name, bodies: [{ color: null }] })[0].print,
  );
  expect(Math.max(...prints.map((print) => prints.filter((other) => other === print).length))).toBeLessThanOrEqual(4);
});

test("the pattern runs with a sheet's sides however the sheet is turned", async () => {
  const grid = { size: [0.5, 2], vertices: [6, 11] };
  const { engine, frame } = await stageOf({ bodies: [sheet({ grid, rotation: [20, 30, 40] })] });
  const size = chartFabric(frame().positions, engine.layout.bodies[0].triangles, new Float32Array(2 * 66));
  expect(size.distanceTo(new Vector2(0.5, 2))).toBeLessThan(1e-4);
});

test("this version of Three.js has the places that the fabric's shader edits", () => {
  const shader = { ...ShaderLib.physical, uniforms: {} };
  fabricMaterial({ face: new Color(), lining: new Color() }, new Vector2(1, 1)).onBeforeCompile(shader);
  expect(shader.vertexShader).toContain("faceforward( shadowWorldNormal");
  expect(shader.fragmentShader).toContain("= fabricColour(");
});

test("a garment's trim keeps its distance from the hems", async () => {
  const engine = await Engine.load(
    sceneSource({ bodies: [{ type: "cloth", mesh: "tube.obj" }] }, file("tube.obj", tubeObj(1))),
  );
  const chart = new Float32Array(2 * 48);
  chartFabric(viewFrame(engine.frame(), engine.layout).positions, engine.layout.bodies[0].triangles, chart);
  const metresToHem = (ring) => chart[2 * 8 * ring] * Math.hypot(0.6, 1, 0.6);
  expect([0, 1, 4, 5].map(metresToHem)).toEqual([0, expect.closeTo(0.2), expect.closeTo(0.2), 0]);
});

test("the cloth's normals are those that Three.js would compute", () => {
  const knot = new TorusKnotGeometry(1, 0.3, 12, 5);
  const normals = new Float32Array(knot.attributes.position.array.length).fill(7);
  writeNormals(knot.attributes.position.array, knot.index.array, normals);
  knot.computeVertexNormals();
  expect([...normals]).toEqual([...knot.attributes.normal.array].map((value) => expect.closeTo(value, 5)));
});

test.each([0, 180])("a sheet turned by %i° shows its face upwards, and the picture bounds it", async (turn) => {
  const grid = { size: [2, 1], vertices: [3, 3] };
  const { frame, stage } = await stageOf({ bodies: [sheet({ grid, position: [5, 3, 0], rotation: [turn, 0, 0] })] });
  const close = (values) => values.map((value) => expect.closeTo(value, 5));
  expect([...frame().bounds]).toEqual(close([4, 3, -0.5, 6, 3, 0.5]));
  expect([...frame().normals]).toEqual(close(Array(9).fill([0, 1, 0]).flat()));
  const drawn = stage.bodies.group.children[0].geometry.clone();
  drawn.computeVertexNormals();
  expect([...drawn.attributes.normal.array]).toEqual(close([...frame().normals]));
});
