// The figure is posed for the end of each step, and drawn only after it. So limbs and cape never lag each other.
import { Simulation } from "pleat";
import { camera, renderer, scene } from "./stage.ts";
import { cape, description, figure, limbs, walk } from "./walker.ts";

scene.add(figure, cape);
for (const mesh of [cape, ...limbs]) mesh.castShadow = mesh.receiveShadow = true;
camera.position.set(0, 2, 4.6);
camera.lookAt(0, 0.8, 0);

const sim = await Simulation.load(description);
while (true) {
  await sim.advance(await new Promise(requestAnimationFrame), (time) => walk(sim, time));
  renderer.render(scene, camera);
}
