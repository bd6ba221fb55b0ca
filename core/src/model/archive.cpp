#include "model/archive.hpp"

namespace pleat {

// A structured binding must name every member, so one that is added to a struct cannot be forgotten here.
#define PLEAT_FIELDS(Type, ...)                       \
  void archiveFields(Archive& archive, Type& value) { \
    auto& [__VA_ARGS__] = value;                      \
    archive(__VA_ARGS__);                             \
  }

// NOLINTBEGIN(misc-use-internal-linkage): Archive finds these by their arguments' namespace.
PLEAT_FIELDS(Mesh, positions, triangles)
PLEAT_FIELDS(RigNode, parent, local, firstValue)
PLEAT_FIELDS(RigJoint, node, fromMesh)
PLEAT_FIELDS(MorphTarget, weight, firstVertex, offsets)
PLEAT_FIELDS(RigTrack, firstValue, width, isRotation, interpolation, times, keys)
PLEAT_FIELDS(Rig, nodes, joints, vertices, morphs, values, tracks)
PLEAT_FIELDS(Keyframes, keys, pivot, axes)
PLEAT_FIELDS(Wind, velocity, gust, seed)
PLEAT_FIELDS(Conditions, gravity, friction, obstacleFrictions, wind)
PLEAT_FIELDS(Event, time, conditions)
PLEAT_FIELDS(Material, density, stretch, bend, young, damping, drag, strainLimit, springStiffness, poisson,
             weft, shear)
PLEAT_FIELDS(SkinPoint, particle, nodes, weights)
PLEAT_FIELDS(RigidMass, mass, centre, inertia, velocity, spin, sphereRadius, placement)
PLEAT_FIELDS(Body, name, kind, material, color, selfCollision, hasPoints, firstParticle, particleCount,
             triangles, restShapes, grain, looseEdges, springs, strutCount, tetrahedra, skin, rigid,
             particleOfVertex, faces, lines, uvs, unsewn)
PLEAT_FIELDS(Binding, vertices, weights, offset, maxDistance)
PLEAT_FIELDS(Pin, name, particles, keyframes, until, line, plane, follow, bindings, places)
PLEAT_FIELDS(SurfacePoint, particles, weights)
PLEAT_FIELDS(Deformation, rig, scale, start, blend, speed, loop, before, given)
PLEAT_FIELDS(Obstacle, name, shape, placement, normal, radius, length, size, mesh, friction, keyframes,
             vertexOfInput, deformation)
PLEAT_FIELDS(DeformedShape, eased, colliding, lag, topSpeed)

void archiveFields(Archive& archive, Join& value) {
  auto& [ends, stiffness, name, isCut] = value;
  archive(ends[0], ends[1], stiffness, name, isCut);
}

void archiveFields(Archive& /*archive*/, SolverChoice& /*value*/) {}
// NOLINTEND(misc-use-internal-linkage)

PLEAT_FIELDS(Model, name, description, duration, fps, gravity, thickness, friction, restitution, substeps,
             tolerance, solver, wind, events, positions, velocities, masses, radii, bodies, pins, obstacles,
             joins)
PLEAT_FIELDS(State, frame, positions, velocities, obstaclePoses, deformed, pinPoses, rigids)
PLEAT_FIELDS(Grab, particle, target)
PLEAT_FIELDS(Count, name, total)

#undef PLEAT_FIELDS

}  // namespace pleat
