#include "overlay.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace pleat {
namespace {

using nlohmann::json;
using TwoVectors = Inspection::Segment;

constexpr int kBoxes = 255;  // Eight levels of a tree. More would hide the scene.

TwoVectors flatten(const TwoVectors& segment) { return segment; }
TwoVectors flatten(const Inspection::Box& box) { return {box.low, box.high}; }
TwoVectors flatten(const Inspection::Arrow& arrow) { return {arrow.point, arrow.normal}; }

}  // namespace

json writeOverlay(Inspector& inspector, const State& previous, const State& current, const json& names,
                  std::vector<float>& floats) {
  const auto wants = [&](const char* name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  Inspection seen = inspector.inspect(
      previous, current,
      {wants("cells"), wants("boxes"), wants("pairs"), wants("contacts"), wants("contours")});
  if (seen.boxes.items.size() > kBoxes) seen.boxes.items.resize(kBoxes);

  floats.clear();
  json layers = json::object();
  const auto put = [&](const char* name, const auto& layer) {
    if (!wants(name)) return;
    layers[name] = {{"first", floats.size()}, {"count", 6 * layer.items.size()}, {"total", layer.total}};
    for (const auto& item : layer.items) {
      for (const Vec3d& v : flatten(item)) {
        for (const double coordinate : {v.x, v.y, v.z}) floats.push_back(static_cast<float>(coordinate));
      }
    }
  };
  put("cells", seen.cells);
  put("boxes", seen.boxes);
  put("pairs", seen.pairs);
  put("contacts", seen.contacts);
  put("contours", seen.contours);
  return layers;
}

}  // namespace pleat
