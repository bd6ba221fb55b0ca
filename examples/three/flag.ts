// A mesh keeps its UVs and its material, in a wind that the program turns.
import { Simulation } from "pleat";
import * as THREE from "three";
import { add, camera, renderer, scene } from "./stage.ts";

function paintFlag(): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 600, height: 400 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  ["#17557d", "#f6f2ea", "#f6f2ea", "#d9553f"].forEach((color, stripe) => {
    Object.assign(pen, { fillStyle: color }).fillRect(0, 100 * stripe, 600, 100);
  });
  Object.assign(pen, { fillStyle: "#2b2520", font: "bold 150px serif", textAlign: "center" });
  pen.fillText("Pleat", 300, 250);
  return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
}

add(new THREE.CylinderGeometry(0.015, 0.015, 2), { color: "#6b6258" }).position.set(-0.02, 1, 0);
const flag = add(new THREE.PlaneGeometry(1.2, 0.8, 30, 20), { map: paintFlag() });
flag.position.set(0.6, 1.55, 0);
camera.position.set(0.9, 1.4, 3.2);
camera.lookAt(0.45, 1.2, 0);

const hoist = Array.from({ length: 21 }, (_, row) => 31 * row);
const sim = await Simulation.load({
  bodies: [{ type: "cloth", mesh: flag, material: { density: 0.12 }, pins: [{ vertices: hoist }] }],
  obstacles: [{ type: "cylinder", radius: 0.015, length: 2, position: [-0.02, 1, 0] }],
});

renderer.setAnimationLoop(async (now) => {
  await sim.advance(now, (time) => sim.setWind([7, 0.8, 2.5 * Math.sin(1.3 * time)], 0.4));
  renderer.render(scene, camera);
});
