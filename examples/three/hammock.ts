// Drag the hammock, or press beside it to throw a ball.
import { Simulation } from "pleat";
import * as THREE from "three";
import { add, camera, renderer, scene } from "./stage.ts";

const [COLUMNS, ROWS] = [28, 14];
const COLOURS = ["#d9553f", "#e8b04a", "#17557d", "#f6f2ea"];
const MOST_BALLS = 8;
const FLIGHT = 0.7; // s from the hand to the hammock.

// A shallow boat, whose ends are gathered.
const geometry = new THREE.PlaneGeometry(2, 2, COLUMNS, ROWS);
const { position } = geometry.attributes;
for (let i = 0; i < position.count; i++) {
  const [u, v] = [position.getX(i), -position.getY(i)];
  position.setXYZ(i, 0.85 * u, 0.5 + 0.4 * u * u + 0.25 * v * v * (1 - u * u), v * (0.42 - 0.15 * u * u));
}
const hammock = add(geometry, { color: "#2f7f77" });
for (const x of [-1.24, 1.24]) {
  add(new THREE.CylinderGeometry(0.035, 0.035, 1.2), { color: "#6b6258" }).position.set(x, 0.6, 0);
  add(new THREE.CylinderGeometry(0.035, 0.035, 1.1).rotateX(Math.PI / 2), { color: "#6b6258" }).position.set(x, 1.2, 0);
}
camera.position.set(0.7, 2.1, 3.8);
camera.lookAt(0, 0.6, 0);

// Three ropes run from each end of it to a crossbar.
const ends = [0, COLUMNS].flatMap((column) => [0, ROWS / 2, ROWS].map((row) => column + (COLUMNS + 1) * row));
const ropes = ends.map((vertex) => {
  const from = new THREE.Vector3().fromBufferAttribute(position, vertex);
  const path = [from.toArray(), [1.21 * Math.sign(from.x), 1.2, 1.8 * from.z]];
  return {
    type: "cable" as const,
    name: `rope ${vertex}`,
    path,
    vertices: 6,
    radius: 0.007,
    pins: [{ vertices: [5] }],
  };
});
const sim = await Simulation.load({
  bodies: [{ type: "cloth", name: "hammock", mesh: hammock, material: { density: 0.5 } }, ...ropes],
  joins: ropes.map(({ name }, i) => ({ bodies: ["hammock", name], pairs: [[ends[i], 0]] })),
  obstacles: [{ type: "plane" }],
  wind: {}, // Still air, which calms the swinging.
});
const hemp = new THREE.MeshStandardMaterial({ color: "#b9a27a" });
for (const { name } of ropes) scene.add(sim.tube(name, hemp));
sim.drag(camera, renderer.domElement);

const sphere = new THREE.SphereGeometry(0.09);
const paints = COLOURS.map((color) => new THREE.MeshStandardMaterial({ color }));
const balls: THREE.Mesh[] = [];
let thrown = 0;

async function throwBall(): Promise<void> {
  const ball = Object.assign(new THREE.Mesh(sphere, paints[thrown % paints.length]), { castShadow: true });
  ball.name = `ball ${thrown++}`;
  const from = new THREE.Vector3(0.25 * (thrown % 5) - 0.5, 1.4, 1.3);
  const velocity = new THREE.Vector3(0.6 * from.x, 0.6, 0).sub(from).divideScalar(FLIGHT);
  velocity.y += (9.81 * FLIGHT) / 2;
  const place = { name: ball.name, position: from.toArray(), velocity: velocity.toArray() };
  // It is refused if something is in the way, and then nothing has changed.
  if (!(await sim.add({ bodies: [{ type: "rigid", sphere: 0.09, mass: 0.15, ...place }] }).catch(console.warn))) return;
  scene.add(sim.drive(ball.name, ball));
  balls.push(ball);
  for (const oldest of balls.splice(0, balls.length - MOST_BALLS)) await sim.remove(oldest.removeFromParent().name);
}

async function reset(): Promise<void> {
  await sim.reset();
  for (const ball of balls.splice(0)) ball.removeFromParent();
}

renderer.domElement.addEventListener("pointerdown", throwBall);
for (const [textContent, onclick] of Object.entries({ "Throw a ball": throwBall, Reset: reset })) {
  document.querySelector("footer")?.append(Object.assign(document.createElement("button"), { textContent, onclick }));
}
renderer.setAnimationLoop((now) => sim.advance(now).then(() => renderer.render(scene, camera)));
