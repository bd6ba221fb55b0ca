#include "pipeline/detector.hpp"

#include <algorithm>

namespace pleat {
namespace {

/// m. Features that start this near, such as the braces of a square, are taken to pass through each other.
constexpr double kCrossedAtRest = 1e-9;

std::vector<Contact> sorted(std::vector<Contact> contacts) {
  std::ranges::sort(contacts, {}, &Contact::key);
  return contacts;
}

Vec3d planeNormal(const FourPoints& p) { return unitOrZero(cross(p[2] - p[1], p[3] - p[1])); }

/// How near features may end that started `before` apart. See `impacts`.
double nearestAllowed(double before, double thickness, double keep) {
  return keep * (before > keep * thickness ? thickness : before);
}

double heightAbovePlane(const FourPoints& p) { return dot(p[0] - p[1], planeNormal(p)); }

}  // namespace

Detector::Detector(const CollisionMesh& mesh, std::unique_ptr<BroadPhase> broad,
                   std::unique_ptr<NarrowPhase> narrow)
    : mesh_(mesh), broad_(std::move(broad)), narrow_(std::move(narrow)), owned_(mesh.primitives.size()) {
  for (const auto& [a, b] : mesh.joined) joinedGroups_.emplace(mesh.groupOfVertex[a], mesh.groupOfVertex[b]);
  std::vector<bool> vertexTaken(mesh.rest.size());
  std::set<Edge> edgesTaken;
  for (int i = 0; i < mesh.size(); ++i) {
    const std::span<const int> corners = mesh.primitives[i].corners();
    for (std::size_t k = 0; k < corners.size(); ++k) {
      if (!vertexTaken[corners[k]]) {
        vertexTaken[corners[k]] = true;
        owned_[i].vertices.push_back(corners[k]);
        if (corners.size() < 4 && !mesh.groups[mesh.groupOf(i)].obstacle) surface_.push_back(corners[k]);
      }
      const auto [a, b] = std::minmax(corners[k], corners[(k + 1) % corners.size()]);
      if (corners.size() < 4 && edgesTaken.insert({a, b}).second) {
        owned_[i].edges.push_back({a, b});
      }
    }
  }
}

bool Detector::meet(std::span<const int> a, std::span<const int> b) const {
  return std::ranges::find_first_of(a, b, [&](int i, int j) {
           return i == j || (!mesh_.joined.empty() && std::ranges::binary_search(mesh_.joined, Edge{i, j}));
         }) != a.end();
}

bool Detector::isExempt(std::span<const int> feature) const {
  return !exempt_.empty() && std::ranges::any_of(feature, [&](int vertex) { return exempt_[vertex]; });
}

void Detector::exemptTangles(const Vectors& x, bool tangled) {
  exempt_.assign(tangled ? x.size() : 0, false);
  if (!tangled) return;
  for (const Intersection& found : intersections(x, Intersection::Kind::EdgeTriangle)) {
    for (const int vertex : found.first) exempt_[vertex] = true;
    for (const int vertex : mesh_.primitives[found.primitive].corners()) exempt_[vertex] = true;
  }
}

template <class Visit>
void Detector::visitFeatures(const Sweep& sweep, const Visit& visit) {
  std::vector<AlignedBox> vertexBoxes(mesh_.rest.size());
  for (int i = 0; i < std::ssize(vertexBoxes); ++i) {
    vertexBoxes[i] = sweep.bound(std::array{i});
  }
  const auto consider = [&](Features features, const std::array<int, 4>& vertices) {
    const auto first = std::span(vertices).first(firstCount(features));
    const auto second = std::span(vertices).subspan(firstCount(features));
    std::array<AlignedBox, 2> boxes;
    for (int i = 0; i < 4; ++i) {
      boxes[i < firstCount(features) ? 0 : 1].include(vertexBoxes[vertices[i]]);
    }
    if (boxes[0].overlaps(boxes[1]) && !meet(first, second) && !(isExempt(first) && isExempt(second))) {
      ++narrowTests_;
      visit(features, vertices);
    }
  };
  const auto verticesAgainstFace = [&](int from, int face) {
    const auto& [count, v] = mesh_.primitives[face];
    for (const int vertex : owned_[from].vertices) {
      if (count == 3) {
        consider(Features::VertexFace, {vertex, v[0], v[1], v[2]});
      }
    }
  };

  for (const auto& [a, b] : broad_->findPairs(sweep)) {
    const auto [fewer, more] = std::minmax(mesh_.primitives[a].count, mesh_.primitives[b].count);
    if (more == 4) {
      continue;  // A tetrahedron is touched through its body's surface.
    }
    verticesAgainstFace(a, b);
    verticesAgainstFace(b, a);
    if (fewer == 1 && more == 3) {
      continue;  // A point against a triangle has been tested whole.
    }
    for (const Edge& e : owned_[a].edges) {
      for (const Edge& f : owned_[b].edges) {
        const auto [first, second] = std::minmax(e, f);
        consider(Features::EdgeEdge, {first[0], first[1], second[0], second[1]});
      }
    }
  }
}

// A plane is endless, so it has no place in a broad phase: every particle is tested against it.
template <class Visit>
void Detector::visitPlanes(const Vectors& x, const Visit& visit) const {
  for (const Triangle& plane : mesh_.planes) {
    for (const int i : surface_) {
      const std::array vertices{i, plane[0], plane[1], plane[2]};
      visit(vertices, heightAbovePlane(pointsOf(vertices, x)));
    }
  }
}

Contact Detector::contactOf(Features features, const std::array<int, 4>& vertices) const {
  const Group& first = mesh_.groups[mesh_.groupOfVertex[vertices[0]]];
  const Group& second = mesh_.groups[mesh_.groupOfVertex[vertices[3]]];
  Contact contact;
  contact.features = features;
  contact.vertices = vertices;
  contact.thickness = mesh_.radii[vertices[0]] + mesh_.radii[vertices[3]];
  contact.friction = first.obstacle ? first.friction : second.friction;
  contact.restitution = mesh_.restitution;
  return contact;
}

Contact Detector::contactOnPlane(const std::array<int, 4>& vertices) const {
  Contact contact = contactOf(Features::VertexFace, vertices);
  contact.onPlane = true;
  return contact;
}

// Parts of one body, or of joined ones, that start nearer than their gap keep their start distance, less a
// little so that a body at rest is not within `reach` of itself by rounding. Negative for features that
// ignore each other.
double Detector::thicknessAtRest(const Contact& contact, double reach) const {
  const Pair groups{mesh_.groupOfVertex[contact.vertices[0]], mesh_.groupOfVertex[contact.vertices[3]]};
  if (groups.first != groups.second && !joinedGroups_.contains(groups)) return contact.thickness;
  const double atRest = closest(contact.features, pointsOf(contact.vertices, mesh_.rest)).distance;
  return atRest < kCrossedAtRest ? -1 : std::min(contact.thickness, 0.99 * atRest / std::max(reach, 1.0));
}

std::vector<Pair> Detector::candidates(const Sweep& sweep) {
  std::vector<Pair> pairs = broad_->findPairs(sweep);
  std::erase_if(pairs, [&](const Pair& pair) {
    return meet(mesh_.primitives[pair.first].corners(), mesh_.primitives[pair.second].corners());
  });
  return pairs;
}

std::vector<Contact> Detector::proximities(const Vectors& x, double reach) {
  std::vector<Contact> contacts;
  visitFeatures({mesh_, x, x, reach}, [&](Features features, const std::array<int, 4>& vertices) {
    Contact contact = contactOf(features, vertices);
    const Closest nearest = closest(features, pointsOf(vertices, x));
    if (nearest.distance < reach * contact.thickness) {
      contact.thickness = thicknessAtRest(contact, reach);
    }
    if (nearest.distance < reach * contact.thickness) {
      contact.weights = nearest.weights;
      contact.normal = nearest.normal;
      contacts.push_back(contact);
    }
  });
  visitPlanes(x, [&](const std::array<int, 4>& vertices, double height) {
    if (height < reach * mesh_.radii[vertices[0]] + Sweep::kPadding) {
      contacts.emplace_back(contactOnPlane(vertices)).place(x);
    }
  });
  return sorted(std::move(contacts));
}

std::optional<Impact> Detector::impactOf(const Query& query, double keep) {
  if (std::optional<Impact> impact = narrow_->test(query); impact || keep == 0) return impact;
  const Closest end = closest(query.features, query.end);
  if (end.distance >= keep * query.thickness ||
      end.distance >= nearestAllowed(closest(query.features, query.start).distance, query.thickness, keep)) {
    return std::nullopt;
  }
  return Impact{1, end.weights, end.normal};
}

std::vector<Contact> Detector::impacts(const Vectors& x0, const Vectors& x1, double keep) {
  std::vector<Contact> contacts;
  const Sweep sweep{mesh_, x0, x1};
  visitFeatures(sweep, [&](Features features, const std::array<int, 4>& vertices) {
    Contact contact = contactOf(features, vertices);
    Query query{features, pointsOf(vertices, x0), pointsOf(vertices, x1), contact.thickness};
    std::optional<Impact> impact = impactOf(query, keep);
    if (impact && thicknessAtRest(contact, 1) < contact.thickness) {
      query.thickness = contact.thickness = thicknessAtRest(contact, 1);
      impact = contact.thickness < 0 ? std::nullopt : impactOf(query, keep);
    }
    if (impact) {
      contact.weights = impact->weights;
      contact.normal = impact->normal;
      contact.time = impact->time;
      contacts.push_back(contact);
    }
  });
  visitPlanes(x1, [&](const std::array<int, 4>& vertices, double after) {
    const double radius = mesh_.radii[vertices[0]];
    if (after >= keep * radius) {
      return;
    }
    const double before = heightAbovePlane(pointsOf(vertices, x0));
    if (after < (before >= 0 ? nearestAllowed(before, radius, keep) : before - Sweep::kPadding)) {
      Contact& contact = contacts.emplace_back(contactOnPlane(vertices));
      contact.time = before > 0 ? std::min(before / (before - after), 1.0) : 0;
      contact.place(x1);
    }
  });
  return sorted(std::move(contacts));
}

void Detector::addIntersections(int from, int into, const Vectors& x, std::optional<Intersection::Kind> only,
                                std::vector<Intersection>& found) const {
  using enum Intersection::Kind;
  const Primitive& source = mesh_.primitives[from];
  const Primitive& target = mesh_.primitives[into];
  const FourPoints p = pointsOf(target.vertices, x);
  const auto wanted = [&](Intersection::Kind kind) { return only.value_or(kind) == kind; };
  for (const Edge& edge : owned_[from].edges) {
    if (wanted(EdgeTriangle) && target.count == 3 && !meet(edge, target.corners()) &&
        segmentThroughTriangle(x[edge[0]], x[edge[1]], p[0], p[1], p[2])) {
      found.push_back({EdgeTriangle, edge, into});
    }
  }
  if (target.count != 4) {
    return;
  }
  for (const int vertex : owned_[from].vertices) {
    if (wanted(VertexTetrahedron) && !meet(std::array{vertex}, target.corners()) &&
        insideTetrahedron(x[vertex], p)) {
      found.push_back({VertexTetrahedron, {vertex, vertex}, into});
    }
  }
  if (wanted(Tetrahedra) && source.count == 4 && from < into && !meet(source.corners(), target.corners()) &&
      tetrahedraIntersect(pointsOf(source.vertices, x), p)) {
    found.push_back({Tetrahedra, {from, from}, into});
  }
}

std::vector<Intersection> Detector::intersections(const Vectors& x, std::optional<Intersection::Kind> only) {
  std::vector<Intersection> found;
  for (const auto& [a, b] : broad_->findPairs({mesh_, x, x})) {
    ++narrowTests_;
    addIntersections(a, b, x, only, found);
    addIntersections(b, a, x, only, found);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace pleat
