#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// Gathers frames into an animated GLB file: a node for each body, and a morph target for each later frame.
class Animation {
 public:
  /// `model` must outlive it.
  explicit Animation(const Model& model) : model_(model) {}

  /// Why this many frames of the model are too many for one file, if they are.
  static std::optional<std::string> whyTooLong(const Model& model, int frames);

  /// `positions` is xyz for every vertex. The frames' numbers must rise.
  void add(int frame, std::span<const double> positions);

  [[nodiscard]] size_t frameCount() const { return times_.size(); }

  /// Needs at least one frame.
  [[nodiscard]] std::string asGlb() const;

 private:
  const Model& model_;
  std::vector<double> times_;  // s
  std::vector<std::vector<float>> frames_;
};

}  // namespace pleat
