// Rapier's soft bodies, with contacts within each body switched on.
import Rapier from "@dimforge/rapier3d-simd-compat";
import type { Triple } from "../obj.ts";
import { inTriples, type Peer, type Settings, type World } from "./world.ts";

function vector([x, y, z]: Triple): { x: number; y: number; z: number } {
  return { x, y, z };
}

export async function make(world: World, settings: Settings, dt: number): Promise<Peer> {
  await Rapier.init();
  const { ColliderDesc, SoftBodyDesc, SoftBodyMaterial } = Rapier;
  const engine = new Rapier.World(vector(world.gravity));
  Object.assign(engine.integrationParameters, { dt, numSolverIterations: settings.iterations });
  const obstacles = world.balls.map(({ radius, position }) => ColliderDesc.ball(radius).setTranslation(...position));
  if (world.hasFloor) obstacles.push(ColliderDesc.cuboid(10, 1, 10).setTranslation(0, -1, 0));
  for (const obstacle of obstacles) engine.createCollider(obstacle.setFriction(world.friction));

  const radius = world.thickness / 2;
  const softBodies = world.cloths.map(({ points, triangles, pins, vertexMass }) => {
    const material = Object.assign(new SoftBodyMaterial(), {
      edgeSoftness: { naturalFrequency: settings.edgeHertz, dampingRatio: 1 },
      bendSoftness: { naturalFrequency: settings.bendHertz, dampingRatio: 1 },
    });
    return engine.createSoftBody(
      SoftBodyDesc.trimesh(new Float32Array(points.flat()), new Uint32Array(triangles.flat()))
        .setMaterial(material)
        .setParticleMass(vertexMass)
        .setParticleRadius(radius)
        .setPinnedParticles([...pins.keys()])
        .setSurfaceCollider(ColliderDesc.ball(radius).setFriction(world.friction))
        .setSelfContacts(true)
        .setAdditionalPgsIterations(1)
        .setShapeMatching(false)
        .setCanSleep(false),
    );
  });
  return {
    step(seconds: number): void {
      for (const [k, { pins }] of world.cloths.entries()) {
        for (const [i, path] of pins) softBodies[k].setParticleKinematicTarget(i, vector(path(seconds)));
      }
      engine.step();
    },
    positions: () => softBodies.map((body) => inTriples(body.particlePositions())),
  };
}
