import { Simulation } from "pleat";
import * as THREE from "three";
import { camera, renderer, scene } from "./stage.ts";

const material = new THREE.MeshStandardMaterial({ color: "tomato", side: THREE.DoubleSide });
const cloth = new THREE.Mesh(new THREE.PlaneGeometry(1.2, 1.2, 36, 36).rotateX(-Math.PI / 2), material);
const ball = new THREE.Mesh(new THREE.SphereGeometry(0.25), new THREE.MeshStandardMaterial());
scene.add(cloth.translateY(0.9), ball.translateY(0.25));
const sim = await Simulation.load({
  bodies: [{ type: "cloth", mesh: cloth }],
  obstacles: [{ type: "plane" }, { type: "sphere", radius: 0.25, position: [0, 0.25, 0] }],
});
renderer.setAnimationLoop((now) => sim.advance(now).then(() => renderer.render(scene, camera)));
