#include "textbook/detection/tetrahedral_volumes.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "geometry/moments.hpp"
#include "geometry/topology.hpp"

namespace pleat {
namespace {

bool hasInside(const Model& model, size_t group) {
  if (group < model.bodies.size())
    return model.bodies[group].kind == BodyKind::Soft || model.bodies[group].kind == BodyKind::Rigid;
  const Obstacle& obstacle = model.obstacles[group - model.bodies.size()];
  return obstacle.shape != Shape::Mesh ||
         (isClosed(obstacle.mesh.triangles) && solidMoments(obstacle.mesh).amount > 0);
}

AlignedBox boxOf(const Vec3d& a, const Vec3d& b) {
  AlignedBox box;
  box.include(a, 0);
  box.include(b, 0);
  return box;
}

double distanceTo(const AlignedBox& box, const Vec3d& point) {
  Vec3d outside;
  for (int k = 0; k < 3; ++k)
    outside[k] = point[k] - std::clamp(point[k], box.intervals[k].low, box.intervals[k].high);
  return norm(outside);
}

}  // namespace

TetrahedralVolumes::TetrahedralVolumes(const Model& model, const CollisionMesh& mesh)
    : mesh_(mesh), nodes_(buildTree(mesh)), roots_(mesh.groups.size(), -1), filled_(mesh.groups.size()) {
  for (int node = static_cast<int>(nodes_.size()) - 1; node >= 0; --node) {
    if (nodes_[node].group >= 0) roots_[nodes_[node].group] = node;  // Parents come first, and so win.
  }
  for (size_t group = 0; group < roots_.size(); ++group) {
    if (!hasInside(model, group)) roots_[group] = -1;
  }
  std::set<int> points;
  for (int i = 0; i < mesh.size(); ++i) {
    const std::span<const int> corners = mesh.primitives[i].corners();
    if (!mesh.groups[mesh.groupOf(i)].obstacle) points.insert(corners.begin(), corners.end());
    if (corners.size() == 4) filled_[mesh.groupOf(i)] = true;
  }
  for (const Body& body : model.bodies) {
    if (!body.skin.empty()) continue;
    for (const auto& [corners, fill] : body.tetrahedra) points.insert(corners.begin(), corners.end());
  }
  points_.assign(points.begin(), points.end());
}

void TetrahedralVolumes::moveTo(const Vectors& x) {
  x_ = &x;
  if (std::ranges::max(roots_) >= 0) boxes_ = boundNodes(nodes_, {mesh_, x, x});
}

template <class Enters, class Visit>
void TetrahedralVolumes::visitFaces(int node, const Enters& enters, const Visit& visit) const {
  if (!enters(boxes_[node])) return;
  if (!nodes_[node].isLeaf()) {
    visitFaces(nodes_[node].left, enters, visit);
    visitFaces(nodes_[node].right, enters, visit);
  } else if (const auto& [count, v] = mesh_.primitives[nodes_[node].primitive]; count == 3) {
    visit(Triangle{v[0], v[1], v[2]}, (*x_)[v[0]], (*x_)[v[1]], (*x_)[v[2]]);
  }
}

std::vector<TetrahedralVolumes::SurfacePoint> TetrahedralVolumes::piercings(int group, const Vec3d& from,
                                                                            const Vec3d& to) const {
  std::vector<SurfacePoint> found;
  visitFaces(
      roots_[group], [segment = boxOf(from, to)](const AlignedBox& box) { return box.overlaps(segment); },
      [&](const Triangle& face, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
        if (const std::optional<RayHit> hit = segmentThroughTriangle(from, to, a, b, c)) {
          found.push_back({face,
                           {1 - hit->u - hit->v, hit->u, hit->v},
                           from + (to - from) * hit->t,
                           unitOrZero(cross(b - a, c - a))});
        }
      });
  std::ranges::stable_sort(found, {}, [&](const SurfacePoint& p) { return norm(p.place - from); });
  return found;
}

// A ray leaves more often than it enters. Its slant keeps it off the edges of regular meshes.
bool TetrahedralVolumes::contains(int group, const Vec3d& point) const {
  const AlignedBox& box = boxes_[roots_[group]];
  if (!box.overlaps(boxOf(point, point))) return false;
  const Vec3d ray = Vec3d{2, 0.00173205080757, 0.00271828182846} * box.widest();
  int exits = 0;
  for (const SurfacePoint& p : piercings(group, point, point + ray)) exits += dot(p.normal, ray) > 0 ? 1 : -1;
  return exits > 0;
}

TetrahedralVolumes::SurfacePoint TetrahedralVolumes::nearest(int group, const Vec3d& point) const {
  SurfacePoint best;
  // Most points are shallow, so the search starts small.
  double radius = boxes_[roots_[group]].widest() / 256;
  for (bool found = false; !found && std::isfinite(radius);) {
    visitFaces(
        roots_[group], [&](const AlignedBox& box) { return distanceTo(box, point) <= radius; },
        [&](const Triangle& face, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
          const auto [distance, w, inwards] = closest(Features::VertexFace, {point, a, b, c});
          if (distance > radius) return;
          const Vec3d normal = distance > Sweep::kPadding ? -inwards : unitOrZero(cross(b - a, c - a));
          best = {face, {-w[1], -w[2], -w[3]}, point - inwards * distance, normal};
          radius = distance;
          found = true;
        });
    radius *= 4;
  }
  return best;
}

std::vector<Pair> TetrahedralVolumes::verticesInside(Detector& detector) const {
  std::vector<Pair> inside;
  if (std::ranges::count(filled_, true) > 0) {
    for (const Intersection& found : detector.intersections(*x_, Intersection::Kind::VertexTetrahedron)) {
      const int group = mesh_.groupOf(found.primitive);
      const int vertex = found.first[0];
      if (mesh_.groupOfVertex[vertex] != group && std::ranges::binary_search(points_, vertex))
        inside.emplace_back(group, vertex);
    }
  }
  for (int group = 0; group < std::ssize(roots_); ++group) {
    if (!isVolume(group) || filled_[group]) continue;
    for (const int vertex : points_) {
      if (mesh_.groupOfVertex[vertex] != group && contains(group, (*x_)[vertex]))
        inside.emplace_back(group, vertex);
    }
  }
  std::ranges::sort(inside);
  inside.erase(std::ranges::unique(inside).begin(), inside.end());
  // A joined vertex belongs where it is.
  std::erase_if(inside, [&](const Pair& pair) {
    const auto joins = std::ranges::equal_range(mesh_.joined, pair.second, {}, [](Edge e) { return e[0]; });
    return std::ranges::any_of(joins, [&](Edge e) { return mesh_.groupOfVertex[e[1]] == pair.first; });
  });
  return inside;
}

Contact TetrahedralVolumes::contactOf(int vertex, const SurfacePoint& surface) const {
  const auto [a, b, c] = surface.face;
  return {.vertices = {vertex, a, b, c},
          .weights = {1, -surface.weights[0], -surface.weights[1], -surface.weights[2]},
          .normal = surface.normal,
          .thickness = mesh_.radii[vertex] + mesh_.radii[a]};
}

void TetrahedralVolumes::orient(const std::vector<Pair>& inside, std::vector<Contact>& contacts) const {
  const auto otherGroup = [&](const Contact& contact, int i) {
    return mesh_.groupOfVertex[contact.vertices[i < firstCount(contact.features) ? 3 : 0]];
  };
  std::erase_if(contacts, [&](const Contact& contact) {
    return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int i) {
      return std::ranges::binary_search(inside, Pair{otherGroup(contact, i), contact.vertices[i]});
    });
  });
  for (Contact& contact : contacts) {
    Vec3d first;
    for (int i = 0; i < firstCount(contact.features); ++i)
      first += (*x_)[contact.vertices[i]] * contact.weights[i];
    const int a = otherGroup(contact, 0);
    const int b = otherGroup(contact, 3);
    if (a != b && ((isVolume(a) && contains(a, first)) ||
                   (isVolume(b) && !contact.onPlane && contains(b, first - contact.relative(*x_)))))
      contact.normal = -contact.normal;
  }
}

}  // namespace pleat
