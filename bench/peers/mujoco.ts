// MuJoCo's flexes in its intersection-free mode. Each vertex is a body that slides along three axes.
import loadMujoco from "@mujoco/mujoco";
import type { Triple } from "../obj.ts";
import { inTriples, type Peer, type Settings, type World } from "./world.ts";

/** kg. A pin is a vertex too heavy to be moved, whose velocity is set before each step. */
const PIN_MASS = 100;
const SLIDES = ["1 0 0", "0 1 0", "0 0 1"].map((axis) => `<joint type="slide" axis="${axis}"/>`).join("");

function modelXml(world: World, settings: Settings, dt: number): string {
  const friction = `friction="${world.friction}"`;
  const floor = world.hasFloor ? `<geom type="plane" size="0 0 1" zaxis="0 1 0" ${friction}/>` : "";
  const balls = world.balls.map(
    ({ radius, position }) => `<geom size="${radius}" pos="${position.join(" ")}" ${friction}/>`,
  );
  const vertices = world.cloths.flatMap(({ points, pins, vertexMass }, k) =>
    points.map(
      (point, i) => `<body name="${k}.${i}" pos="${point.join(" ")}">${SLIDES}
        <inertial pos="0 0 0" mass="${pins.has(i) ? PIN_MASS : vertexMass}" diaginertia="1e-9 1e-9 1e-9"/></body>`,
    ),
  );
  const flexes = world.cloths.map(
    ({ points, triangles }, k) => `<flex name="${k}" dim="2" radius="${world.thickness / 2}"
        element="${triangles.flat().join(" ")}" body="${points.map((_, i) => `${k}.${i}`).join(" ")}"
        vertex="${"0 0 0 ".repeat(points.length)}">
      <contact selfcollide="auto" ${friction} solref="${2 * dt} 1"/>
      <elasticity young="${settings.young}" poisson="0.2" thickness="${settings.shell}" elastic2d="both"
        damping="${settings.damping}"/></flex>`,
  );
  return `<mujoco><size memory="1000M"/>
    <option timestep="${dt}" gravity="${world.gravity.join(" ")}" integrator="discrete" solver="CG"
      iterations="${settings.iterations}" tolerance="${settings.tolerance}"><flag ipc="enable"/></option>
    <worldbody>${floor}${balls.join("")}${vertices.join("")}</worldbody>
    <deformable>${flexes.join("")}</deformable></mujoco>`;
}

export async function make(world: World, settings: Settings, dt: number): Promise<Peer> {
  const mujoco = await loadMujoco();
  const model = mujoco.MjModel.from_xml_string(modelXml(world, settings, dt));
  const data = new mujoco.MjData(model);
  const firsts = world.cloths.map((_, k) =>
    world.cloths.slice(0, k).reduce((sum, { points }) => sum + points.length, 0),
  );
  return {
    step(seconds: number): void {
      const { qpos, qvel } = data;
      for (const [k, { points, pins }] of world.cloths.entries()) {
        for (const [i, path] of pins) {
          for (const [axis, x] of path(seconds).entries()) {
            const joint = 3 * (firsts[k] + i) + axis;
            qvel[joint] = (x - points[i][axis] - qpos[joint]) / dt;
          }
        }
      }
      mujoco.mj_step(model, data);
    },
    positions(): Triple[][] {
      const shifts = inTriples(data.qpos);
      return world.cloths.map(({ points }, k) =>
        points.map((point, i) => point.map((x, axis) => x + shifts[firsts[k] + i][axis]) as Triple),
      );
    },
  };
}
