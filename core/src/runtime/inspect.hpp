// What collision detection sees, as plain shapes for the page to draw.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "model/solver.hpp"

namespace pleat {

struct Layers {
  bool cells = false;
  bool boxes = false;
  bool pairs = false;
  bool contacts = false;
  bool contours = false;
  int limit = 2000;  // Items of each layer.
};

template <class Item>
struct Layer {
  std::vector<Item> items;
  int total = 0;  // Before the limit.
};

/// In world space. Beyond the limit, boxes keep the levels nearest the root, and the rest an even sample.
struct Inspection {
  struct Box {
    Vec3d low, high;
    int level = 0;  // 0 is a tree's root, or a grid's finest cells.
  };
  struct Arrow {
    Vec3d point;   // Midway between the two features.
    Vec3d normal;  // A unit vector.
  };
  using Segment = std::array<Vec3d, 2>;

  Layer<Box> cells;         // The occupied cells of the grid, or the octree's nodes.
  Layer<Box> boxes;         // The nodes of the hierarchy.
  Layer<Segment> pairs;     // From the middle of one primitive to the other's, without neighbours.
  Layer<Arrow> contacts;    // Features that rest on each other in the current state.
  Layer<Segment> contours;  // Where two triangles cut each other. A cable's crossing has no length.
};

/// Runs the textbook detection on states from any solver, and changes nothing. It uses the scene's broad
/// phase, or a default for a layer that it does not have. Keep one for a whole run.
class Inspector {
 public:
  /// `model` must outlive it.
  explicit Inspector(const Model& model);
  ~Inspector();

  /// Of the straight motion from one state to the next. They may be the same.
  Inspection inspect(const State& previous, const State& current, const Layers& layers);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace pleat
