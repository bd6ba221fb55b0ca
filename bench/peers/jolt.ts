// Jolt's soft bodies collide with rigid shapes, but not with themselves or each other.
import loadJolt from "jolt-physics/wasm-compat";
import type { Triple } from "../obj.ts";
import type { Peer, Settings, World } from "./world.ts";

/** Settings that are left out keep Jolt's defaults. */
export async function make(world: World, settings: Settings, dt: number): Promise<Peer> {
  const Jolt = await loadJolt();
  const layerPairs = new Jolt.ObjectLayerPairFilterTable(1);
  layerPairs.EnableCollision(0, 0);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(0, new Jolt.BroadPhaseLayer(0));
  const engine = new Jolt.JoltInterface(
    Object.assign(new Jolt.JoltSettings(), {
      mObjectLayerPairFilter: layerPairs,
      mBroadPhaseLayerInterface: layers,
      mObjectVsBroadPhaseLayerFilter: new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, layerPairs, 1),
    }),
  );
  engine.GetPhysicsSystem().SetGravity(new Jolt.Vec3(...world.gravity));
  const bodies = engine.GetPhysicsSystem().GetBodyInterface();
  const unturned = new Jolt.Quat(0, 0, 0, 1);

  const addObstacle = (shape: unknown, centre: Triple): void => {
    const body = new Jolt.BodyCreationSettings(shape, new Jolt.RVec3(...centre), unturned, Jolt.EMotionType_Static, 0);
    body.mFriction = world.friction;
    bodies.CreateAndAddBody(body, Jolt.EActivation_DontActivate);
  };
  if (world.hasFloor) addObstacle(new Jolt.BoxShape(new Jolt.Vec3(10, 1, 10), 0.001), [0, -1, 0]);
  for (const { radius, position } of world.balls) addObstacle(new Jolt.SphereShape(radius), position);

  const softBodies = world.cloths.map((cloth) => {
    const mesh = new Jolt.SoftBodySharedSettings();
    const vertex = new Jolt.SoftBodySharedSettingsVertex();
    for (const [i, point] of cloth.points.entries()) {
      vertex.mPosition = new Jolt.Float3(...point);
      vertex.mInvMass = cloth.pins.has(i) ? 0 : 1 / cloth.vertexMass;
      mesh.mVertices.push_back(vertex);
    }
    for (const corners of cloth.triangles) mesh.AddFace(new Jolt.SoftBodySharedSettingsFace(...corners, 0));
    const material = new Jolt.SoftBodySharedSettingsVertexAttributes();
    material.mCompliance = settings.compliance ?? material.mCompliance;
    material.mShearCompliance = settings.shearCompliance ?? material.mShearCompliance;
    material.mBendCompliance = settings.bendCompliance ?? material.mBendCompliance;
    mesh.CreateConstraints(material, 1, Jolt.SoftBodySharedSettings_EBendType_Distance);
    mesh.Optimize();

    const options = new Jolt.SoftBodyCreationSettings(mesh, new Jolt.RVec3(0, 0, 0), unturned, 0);
    const body = bodies.CreateSoftBody(
      Object.assign(options, {
        mNumIterations: settings.iterations ?? options.mNumIterations,
        mFriction: world.friction,
        mVertexRadius: world.thickness,
        mUpdatePosition: false,
        mAllowSleeping: false,
      }),
    );
    bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
    return Jolt.castObject(body.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
  });

  const positionOf = (k: number, i: number): Triple => {
    const position = softBodies[k].GetVertex(i).mPosition;
    return [position.GetX(), position.GetY(), position.GetZ()];
  };
  return {
    step(seconds: number): void {
      for (const [k, { pins }] of world.cloths.entries()) {
        for (const [i, path] of pins) {
          const now = positionOf(k, i);
          softBodies[k].GetVertex(i).mVelocity.Set(...path(seconds).map((x, axis) => (x - now[axis]) / dt));
        }
      }
      engine.Step(dt, 1);
    },
    positions: () => world.cloths.map(({ points }, k) => points.map((_, i) => positionOf(k, i))),
  };
}
