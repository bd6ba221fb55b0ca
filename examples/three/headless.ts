import { Simulation } from "pleat";

const sim = await Simulation.load({
  bodies: [{ type: "cloth", grid: { size: [1, 1], vertices: [12, 12] }, position: [0, 0.5, 0] }],
  obstacles: [{ type: "plane" }],
});
while (sim.time < 1) await sim.step();
console.log(`height ${sim.bodies[0].positions[1].toFixed(3)} m, ${await sim.countCrossings()} crossings`);
sim.dispose();
