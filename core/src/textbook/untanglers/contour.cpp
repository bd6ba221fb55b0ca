// Intersection contour minimisation (Volino and Magnenat-Thalmann 2006, as cited in GAMES103, lecture 9).
// Wherever an edge pierces a face, the two move so that the contour gets shorter. It needs neither history
// nor an inside, so a contour may end at a border.
//
// It only goes downhill. A contour that no small move shortens stays, and one may be pushed out the long way
// round: see scenes/tangled-border.json.
#include <cmath>

#include "textbook/untanglers/tangles.hpp"

namespace pleat {
namespace {

Vec3d normalOf(const Primitive& face, const Vectors& x) {
  const FourPoints p = pointsOf(face.vertices, x);
  return unitOrZero(cross(p[1] - p[0], p[2] - p[0]));
}

// If the edge E moves by D, it pierces the face of normal N at a point that moves by D − E (D·N) / (E·N).
// Each triangle on the edge cuts the face along a unit vector R from that point, and its cut shortens by the
// move along R. So the contour shortens fastest along G = Σ R − N (E·R) / (E·N).
Vec3d shortening(const Curve::Point& point, const CollisionMesh& mesh, const Vectors& x) {
  const Vec3d n = normalOf(mesh.primitives[point.face], x);
  const Vec3d e = x[point.edge[1]] - x[point.edge[0]];
  Vec3d g;
  for (const int own : point.edgeFaces) {
    Vec3d inwards;
    for (const int corner : mesh.primitives[own].corners()) inwards += x[corner] - point.place;
    Vec3d r = unitOrZero(cross(n, normalOf(mesh.primitives[own], x)));
    if (dot(cross(e, r), cross(e, inwards)) < 0) r = -r;
    g += r - n * (dot(e, r) / dot(e, n));
  }
  return g;
}

class ContourMinimisation final : public ContourUntangler {
 public:
  explicit ContourMinimisation(const Options& options)
      : ContourUntangler(options), global_(options.choice("scheme") == "global") {}

 private:
  std::string_view plan(const Curve& curve, const CollisionMesh& mesh, const Vectors& x, double stride,
                        std::vector<Shift>& shifts) override {
    constexpr double kGentle = 0.1;  // Gradients below this give shorter moves.
    Vec3d whole;                     // For side 0 against side 1.
    for (const Curve::Point& point : curve.points)
      whole += shortening(point, mesh, x) * (point.side == 0 ? 1 : -1);
    for (const Curve::Point& point : curve.points) {
      const Vec3d g = global_ ? whole * (point.side == 0 ? 1 : -1) : shortening(point, mesh, x);
      const auto [a, b, c, unused] = mesh.primitives[point.face].vertices;
      const auto [t, u, v] = point.hit;
      shifts.push_back({5,
                        {point.edge[0], point.edge[1], a, b, c},
                        {1 - t, t, u + v - 1, -u, -v},
                        g * (stride / std::sqrt(dot(g, g) + kGentle * kGentle))});
    }
    return {};
  }

  bool global_;
};

}  // namespace

Method contourMethod() {
  return {.id = "contour",
          .source = "Volino and Magnenat-Thalmann 2006",
          .summary = "Shortens the curves along which surfaces cut each other. It can stop at a minimum.",
          .role = UntangleRole{construct<Untangler, ContourMinimisation>},
          .parameters = ContourUntangler::parametersWith({choiceParameter(
              "scheme", {"global", "local"}, "One direction for each contour, or for each pierced face.")})};
}

}  // namespace pleat
