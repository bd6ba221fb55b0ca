// A figure of capsules that walks in a circle, and the scene in which it wears a cape.
import * as THREE from "three";

const CIRCLE = 1.1; // m, the radius of the walk.
const COLUMNS = 16;

export const figure = new THREE.Group();
export const limbs: THREE.Mesh<THREE.CapsuleGeometry>[] = [];
const skin = new THREE.MeshStandardMaterial({ color: "#b9a88e" });

/** Returns the joint from which the capsule hangs. */
function limb(name: string, parent: THREE.Object3D, x: number, y: number, radius: number, length: number): THREE.Group {
  const joint = new THREE.Group().translateX(x).translateY(y);
  const mesh = Object.assign(new THREE.Mesh(new THREE.CapsuleGeometry(radius, length), skin), { name });
  parent.add(joint.add(mesh.translateY(-length / 2)));
  limbs.push(mesh);
  return joint;
}

limb("head", figure, 0, 1.68, 0.1, 0.04);
limb("trunk", figure, 0, 1.36, 0.14, 0.36);
const sides = [-1, 1].map((side) => {
  const hip = limb(`thigh ${side}`, figure, 0.09 * side, 0.92, 0.07, 0.44);
  const knee = limb(`shin ${side}`, hip, 0, -0.44, 0.055, 0.42);
  const shoulder = limb(`arm ${side}`, figure, 0.19 * side, 1.38, 0.045, 0.54);
  return { side, hip, knee, shoulder };
});

function pose(time: number): void {
  const distance = 1.2 * (time - 1 + Math.exp(-time)); // It gathers speed.
  figure.rotation.y = distance / CIRCLE;
  figure.position.set(-CIRCLE * Math.cos(figure.rotation.y), 0, CIRCLE * Math.sin(figure.rotation.y));
  const stride = Math.min(time, 1);
  for (const { side, hip, knee, shoulder } of sides) {
    hip.rotation.x = 0.45 * stride * side * Math.sin(4.5 * distance);
    knee.rotation.x = 0.4 * stride * (1 - side * Math.cos(4.5 * distance));
    shoulder.rotation.x = -0.8 * hip.rotation.x;
  }
}
pose(0);

// Part of a cone, open to the front.
export const cape = new THREE.Mesh(
  new THREE.CylinderGeometry(0.13, 0.5, 1.1, COLUMNS, 24, true, 0.68 * Math.PI, 0.64 * Math.PI),
  new THREE.MeshStandardMaterial({ color: "#b3261e", side: THREE.DoubleSide }),
);
cape.position.set(-CIRCLE, 0.95, -0.03);

export const description = {
  bodies: [
    {
      type: "cloth",
      mesh: cape,
      pins: [{ name: "collar", vertices: [...Array(COLUMNS + 1).keys()], pivot: figure.position.toArray() }],
    },
  ],
  obstacles: limbs.map((mesh) => ({
    type: "capsule",
    name: mesh.name,
    radius: mesh.geometry.parameters.radius,
    length: mesh.geometry.parameters.height,
    position: mesh.getWorldPosition(new THREE.Vector3()).toArray(),
  })),
  wind: {},
};

/** Poses the figure as it is at `time`, and has the next step bring the obstacles and the collar there. */
export function walk(sim, time: number): void {
  pose(time);
  sim.setPose("collar", figure);
  for (const mesh of limbs) sim.setPose(mesh.name, mesh);
}
