#include "io/formats/pattern.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "base/trig.hpp"
#include "io/field.hpp"
#include "io/json_text.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

constexpr int kPieces = 128;  // Of a curved edge. A half circle's are then 0.003% too short.

Vec3d readPair(const Field& field) {
  field.requireList(2, "a list of two numbers");
  return {field.item(0).number(), field.item(1).number(), 0};
}

Vec3d leftOf(const Vec3d& v) { return {-v.y, v.x, 0}; }

/// By de Casteljau's rule.
std::vector<Vec3d> bezier(const std::vector<Vec3d>& controls) {
  std::vector<Vec3d> line;
  for (int k = 0; k <= kPieces; ++k) {
    const double t = static_cast<double>(k) / kPieces;
    std::vector<Vec3d> p = controls;
    for (; p.size() > 1; p.pop_back()) {
      for (size_t i = 0; i + 1 < p.size(); ++i) p[i] = p[i] * (1 - t) + p[i + 1] * t;
    }
    line.push_back(p[0]);
  }
  return line;
}

/// `params` are the radius, whether it is the longer arc, and whether it lies to the right of the edge.
std::vector<Vec3d> arc(const Field& params, const Vec3d& from, const Vec3d& to) {
  params.requireList(3, "a radius and two flags");
  const auto flag = [&](size_t k) {
    return params.item(k).isBoolean() ? params.item(k).boolean() : params.item(k).integer(0, 1) == 1;
  };
  const double radius = params.item(0).number(kLength);
  const double half = norm(to - from) / 2;
  if (radius < half * (1 - 1e-3))
    params.item(0).fail("the radius must be at least " + brief(half) + ", which is half the edge");
  const double depth = std::sqrt(std::max(radius * radius - half * half, 0.0)) * (flag(1) ? -1 : 1);
  const double side = flag(2) ? 1 : -1;
  const Vec3d centre = (from + to) / 2 + leftOf(to - from) * (side * depth / (2 * half));
  const double sweep = side * 2 * atan2Degrees(half, depth);
  std::vector<Vec3d> line{from};
  for (int k = 1; k < kPieces; ++k) {
    const auto [sine, cosine] = sinCosDegrees(sweep * k / kPieces);
    line.push_back(centre + (from - centre) * cosine + leftOf(from - centre) * sine);
  }
  line.push_back(to);
  return line;
}

std::vector<Vec3d> readCurve(const Field& curvature, const Vec3d& from, const Vec3d& to, bool isRelative) {
  if (!curvature) return {from, to};
  const auto control = [&](const Field& field) {
    const Vec3d p = readPair(field);
    return isRelative ? from + (to - from) * p.x + leftOf(to - from) * p.y : p;
  };
  if (curvature.isList()) return bezier({from, control(curvature), to});
  const Field params = curvature["params"];
  const size_t type = curvature["type"].choice({"quadratic", "cubic", "circle"});
  if (type == 2) return arc(params, from, to);
  params.requireList(type + 1, type == 0 ? "a list of one control point" : "a list of two control points");
  std::vector<Vec3d> controls{from};
  for (const Field& point : params.items()) controls.push_back(control(point));
  controls.push_back(to);
  return bezier(controls);
}

Panel readPanel(const Field& field, const std::string& name, const Field& properties) {
  const double units = properties["units_in_meter"].numberOr(100, kLength);
  const bool isRelative =
      !properties["curvature_coords"] || properties["curvature_coords"].choice({"relative", "absolute"}) == 0;
  std::vector<Vec3d> vertices;
  for (const Field& vertex : field["vertices"].items(limits::kPolygonCorners))
    vertices.push_back(readPair(vertex));
  if (vertices.size() < 2) field["vertices"].fail("must list at least two corners");
  const std::vector<Field> edges = field["edges"].items(limits::kPolygonCorners);
  if (edges.size() < 2) field["edges"].fail("must list at least two edges");

  // The panel then turns about the mean of its corners.
  Vec3d centre;
  if (const Field centred = properties["normalize_panel_translation"]; centred && centred.boolean()) {
    for (const Vec3d& vertex : vertices) centre += vertex / static_cast<double>(vertices.size());
  }
  Panel panel{name, Transform::fromDegrees(field["rotation"].vectorOr({}),
                                           (field["translation"].vectorOr({}) + centre) / units)};
  const auto end = [&](size_t edge, size_t which) {
    const Field ends = edges[edge % edges.size()]["endpoints"];
    ends.requireList(2, "a list of two vertices");
    return ends.item(which).integer(0, static_cast<int>(vertices.size()) - 1);
  };
  for (size_t k = 0; k < edges.size(); ++k) {
    const Vec3d& from = vertices[end(k, 0)];
    const Vec3d& to = vertices[end(k, 1)];
    if (norm(to - from) < 1e-6 * units) edges[k].fail("has no length");
    if (end(k, 1) != end(k + 1, 0)) {
      edges[k].fail("ends at vertex " + std::to_string(end(k, 1)) + ", but the next edge starts at vertex " +
                    std::to_string(end(k + 1, 0)) + "; the edges must form one loop, in order");
    }
    for (Vec3d& p : panel.edges.emplace_back(readCurve(edges[k]["curvature"], from, to, isRelative)))
      p = (p - centre) / units;
  }
  return panel;
}

PanelEdge readSide(const Field& field, const Pattern& pattern) {
  Names names;
  for (const Panel& panel : pattern.panels) names.push_back(panel.name);
  const PanelEdge side{static_cast<int>(field["panel"].choice(names)),
                       field["edge"].integer(0, limits::kVertices)};
  const auto count = std::ssize(pattern.panels[side.panel].edges);
  if (side.edge >= count)
    field.fail("there is no " + pattern.describe(side) + "; it has " + counted(count, "edge", "edges"));
  return side;
}

}  // namespace

std::string Pattern::describe(const PanelEdge& edge) const {
  return "panel " + quote(panels[edge.panel].name) + ", edge " + std::to_string(edge.edge);
}

Pattern readPattern(std::string_view bytes) {
  const nlohmann::json document = parseJson(bytes);
  if (!document.is_object() || !document.contains("pattern"))
    throw Fault(R"(a sewing pattern must be a JSON object with "pattern", which holds "panels")");
  const Field root(&document, "");
  const Field panels = root["pattern"]["panels"];
  const std::vector<std::string> names = panels.keys();
  if (names.empty()) panels.fail("must hold at least one panel");
  if (names.size() > limits::kBodies)
    panels.fail("has more than the limit of " + std::to_string(limits::kBodies));
  Pattern pattern;
  for (const std::string& name : names)
    pattern.panels.push_back(readPanel(panels[name], name, root["properties"]));

  std::set<PanelEdge> stitched;
  for (const Field& field : root["pattern"]["stitches"].items()) {
    // GarmentCode may add a word on which faces of the fabric meet. The panels' places say that too.
    if (field.size() != 3 || !field.item(2).isText()) field.requireList(2, "a list of two edges");
    Stitch& stitch = pattern.stitches.emplace_back();
    for (int k = 0; k < 2; ++k) {
      stitch[k] = readSide(field.item(k), pattern);
      if (!stitched.insert(stitch[k]).second)
        field.item(k).fail(pattern.describe(stitch[k]) + " is stitched twice");
    }
  }
  return pattern;
}

}  // namespace pleat
