// A ball follows the pointer, and brushes a curtain.
import { Simulation } from "pleat";
import * as THREE from "three";
import { add, camera, renderer, scene } from "./stage.ts";

const COLUMNS = 48;
const RADIUS = 0.1;
const MOST_STEP = 0.05; // m that the ball moves in one frame, however far the pointer jumps.

const geometry = new THREE.PlaneGeometry(1.5, 1.6, COLUMNS, 24);
const { position } = geometry.attributes;
for (let i = 0; i < position.count; i++) position.setZ(i, 0.04 * Math.sin(position.getX(i) * 8 * Math.PI));
const curtain = add(geometry, { color: "#2f7f77" });
curtain.position.y = 0.95;
add(new THREE.CylinderGeometry(0.045, 0.045, 1.7).rotateZ(Math.PI / 2), { color: "#6b6258" }).position.y = 1.77;
const ball = add(new THREE.SphereGeometry(RADIUS), { color: "#d9553f" });
ball.position.set(1, 0.8, 0);
camera.position.set(0.5, 1.2, 3.3);
camera.lookAt(0.1, 0.9, 0);

const sim = await Simulation.load({
  contact: { friction: 0.15 },
  bodies: [{ type: "cloth", mesh: curtain, pins: [{ vertices: [...Array(COLUMNS + 1).keys()] }] }],
  obstacles: [{ type: "plane" }, { type: "sphere", name: "ball", radius: RADIUS, position: ball.position.toArray() }],
  wind: {}, // Still air, which calms the swinging.
});

const target = ball.position.clone();
const raycaster = new THREE.Raycaster();
addEventListener("pointermove", ({ clientX, clientY }) => {
  raycaster.setFromCamera(new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), camera);
  raycaster.ray.intersectPlane(new THREE.Plane(new THREE.Vector3(0, 0, 1)), target);
  // Over the curtain it keeps to the near side, where it can be seen.
  target.setY(THREE.MathUtils.clamp(target.y, 0.15, 1.5)).setZ(0.06);
});

function followPointer(): void {
  ball.position.add(target.clone().sub(ball.position).clampLength(0, MOST_STEP));
  sim.setPose("ball", ball);
}

// Nothing is drawn between the ball's move and the cloth's answer.
while (true) {
  await sim.advance(await new Promise(requestAnimationFrame), followPointer);
  renderer.render(scene, camera);
}
