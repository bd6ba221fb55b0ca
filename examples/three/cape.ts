// A cape on an animated glTF. The figure is posed for the end of each step, and drawn only after it.
import { Simulation } from "pleat";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { add, camera, renderer, scene } from "./stage.ts";

// The figure is Quaternius's, from the Universal Animation Library (CC0).
const gltf = await new GLTFLoader().loadAsync(new URL("runner.glb", import.meta.url).href);
scene.add(gltf.scene);
gltf.scene.traverse((part) => Object.assign(part, { castShadow: true }));
camera.position.set(1.9, 1.8, -2.6);
camera.lookAt(0, 0.9, -0.2);

// Part of a cone, open to the front. Its first 17 vertices are the collar.
const cone = new THREE.CylinderGeometry(0.17, 0.5, 1, 16, 22, true, 0.7 * Math.PI, 0.6 * Math.PI);
const cape = add(cone.translate(0, 1.02, -0.04), { color: "#b3261e" });
const sim = await Simulation.load({
  bodies: [{ type: "cloth", mesh: cape, pins: [{ vertices: [...Array(17).keys()], follow: "figure" }] }],
  obstacles: [{ type: "mesh", name: "figure", mesh: gltf.scene }],
  wind: { velocity: [0, 0, -3], gust: 0.3 }, // It runs on the spot.
});

const mixer = new THREE.AnimationMixer(gltf.scene);
mixer.clipAction(gltf.animations[0]).fadeIn(0.5).play();
while (true) {
  await sim.advance(await new Promise(requestAnimationFrame), () => mixer.update(sim.frameSeconds));
  renderer.render(scene, camera);
}
