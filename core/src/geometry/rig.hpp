// A mesh that bones and morph targets move, with one clip of animation, as glTF describes them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/transform.hpp"

namespace pleat {

struct RigNode {
  int parent = -1;      // An earlier node, or -1.
  Transform local;      // Where the clip does not move it. It may scale and shear.
  int firstValue = -1;  // If the clip does: where its translation, quaternion and scale are in `Rig::values`.
};

struct RigJoint {
  int node = 0;
  Transform fromMesh;  // Into the node's space: a skin's inverse bind matrix.
};

/// A rigid part's vertex has one joint, with all the weight.
struct RigVertex {
  Vec3d position;
  std::array<int, 4> joints{};
  std::array<double, 4> weights{1, 0, 0, 0};
};

struct MorphTarget {
  int weight = 0;  // Its place in `Rig::values`.
  int firstVertex = 0;
  std::vector<Vec3d> offsets;
};

enum class Interpolation : std::uint8_t { Linear, Step, CubicSpline };

/// Keys for `width` consecutive numbers of `Rig::values`.
struct RigTrack {
  int firstValue = 0;
  int width = 0;
  bool isRotation = false;
  Interpolation interpolation = Interpolation::Linear;
  std::vector<double> times;  // s; they never fall.
  std::vector<double> keys;   // For a spline, each time has a tangent in, a value and a tangent out.
};

struct Rig {
  std::vector<RigNode> nodes;
  std::vector<RigJoint> joints;
  std::vector<RigVertex> vertices;
  std::vector<MorphTarget> morphs;
  std::vector<double> values;  // All that a clip can change, as it is without one.
  std::vector<RigTrack> tracks;
};

/// s: the time of the clip's last key.
double clipDuration(const Rig& rig);

/// The vertices at `time` in the clip, mixed into the pose without a clip by `weight`, from 0 to 1.
std::vector<Vec3d> posedVertices(const Rig& rig, double time, double weight);

}  // namespace pleat
