#include "textbook/detection/detector.hpp"

#include "base/trace.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace pleat {
namespace {

/// m. Features that start this near, such as the braces of a square, are taken to pass through each other.
constexpr double kCrossedAtRest = 1e-9;

/// Contacts are large, so it sorts their keys: into runs by their first vertex, and then each short run.
std::vector<Contact> sorted(const std::vector<Contact>& contacts, size_t vertexCount) {
  if (contacts.empty()) return {};
  const auto runOf = [&](const Contact& contact) {
    return static_cast<size_t>(contact.features) * vertexCount + contact.vertices[0];
  };
  std::vector<int> starts(2 * vertexCount + 1);
  for (const Contact& contact : contacts) ++starts[runOf(contact)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const auto joined = [](std::uint64_t high, std::uint64_t low) { return high << 32 | low; };
  std::vector<std::pair<std::uint64_t, std::uint64_t>> keys(contacts.size());
  for (size_t c = 0; c < contacts.size(); ++c) {
    const std::array<int, 4>& v = contacts[c].vertices;
    keys[--starts[runOf(contacts[c])]] = {joined(v[1], v[2]), joined(v[3], c)};
  }
  for (size_t run = 0; run + 1 < starts.size(); ++run)
    std::sort(keys.begin() + starts[run], keys.begin() + starts[run + 1]);

  std::vector<Contact> inOrder;
  inOrder.reserve(contacts.size());
  for (const auto& key : keys) inOrder.push_back(contacts[static_cast<std::uint32_t>(key.second)]);
  trace::contacts(inOrder);
  return inOrder;
}

std::vector<AlignedBox> vertexBoxes(const Sweep& sweep) {
  std::vector<AlignedBox> boxes;
  boxes.reserve(sweep.mesh.rest.size());
  for (int i = 0; i < std::ssize(sweep.mesh.rest); ++i) {
    const auto along = [&](double from, double to) -> AlignedBox::Interval {
      return {std::min(from, to) - sweep.radius(i), std::max(from, to) + sweep.radius(i)};
    };
    const auto& [a, b] = std::tie(sweep.x0[i], sweep.x1[i]);
    boxes.push_back({{along(a.x, b.x), along(a.y, b.y), along(a.z, b.z)}});
  }
  return boxes;
}

/// The space between the features along one direction, which is at most their distance.
double spaceAlong(const Vec3d& direction, Features features, const FourPoints& p) {
  const double length = norm(direction);
  if (length == 0) return 0;
  const auto [a, b, c, d] =
      std::array{0.0, dot(direction, p[1] - p[0]), dot(direction, p[2] - p[0]), dot(direction, p[3] - p[0])};
  if (features == Features::VertexFace) return std::max(std::min({b, c, d}), -std::max({b, c, d})) / length;
  return std::max(std::min(c, d) - std::max(a, b), std::min(a, b) - std::max(c, d)) / length;
}

/// A quick bound on the distance, which is good for features side by side.
double spaceBetweenMiddles(Features features, const FourPoints& p) {
  const bool edges = features == Features::EdgeEdge;
  return spaceAlong(edges ? p[2] + p[3] - p[0] - p[1] : p[1] + p[2] + p[3] - p[0] * 3.0, features, p);
}

/// Another, for features that lie on top of each other.
double spaceAcross(Features features, const FourPoints& p) {
  const bool edges = features == Features::EdgeEdge;
  return spaceAlong(cross(edges ? p[1] - p[0] : p[2] - p[1], p[3] - p[2]), features, p);
}

/// The distance, or a quicker bound on it where that is already above `enough`.
double leastDistance(Features features, const FourPoints& p, double enough) {
  const double apart = spaceBetweenMiddles(features, p);
  return apart > enough ? apart : closest(features, p).distance;
}

Vec3d planeNormal(const FourPoints& p) { return unitOrZero(cross(p[2] - p[1], p[3] - p[1])); }

double heightAbovePlane(const FourPoints& p) { return dot(p[0] - p[1], planeNormal(p)); }

}  // namespace

Detector::Detector(const CollisionMesh& mesh, std::unique_ptr<BroadPhase> broad,
                   std::unique_ptr<NarrowPhase> narrow)
    : mesh_(mesh), broad_(std::move(broad)), narrow_(std::move(narrow)), owners_(mesh) {
  for (const auto& [a, b] : mesh.joined) joinedGroups_.emplace(mesh.groupOfVertex[a], mesh.groupOfVertex[b]);
  for (int i = 0; i < mesh.size(); ++i) {
    if (mesh.primitives[i].count < 4 && !mesh.groups[mesh.groupOf(i)].obstacle)
      std::ranges::copy(owners_.vertices(i), std::back_inserter(surface_));
  }
}

void Detector::beginStep(const Vectors& x) {
  expected_.reset();
  broad_->beginStep(x);
}

void Detector::expect(const Vectors& x0, const Vectors& x1, double reach) {
  const Sweep sweep{mesh_, x0, x1, reach};
  Expected next{x0, vertexBoxes(sweep)};
  next.pairs = owners_.pairsWithin(broad_->findPairs(sweep), next.boxes);
  next.distances.resize(next.pairs.size());
  // Each bound is dearer than the one before, and is tried only on what may be within `share` of the reach.
  // Each has its own pass, so that no branch waits for a square root.
  const auto tighten = [&](double share, const auto& bound) {
    for (size_t k = 0; k < next.pairs.size(); ++k) {
      const auto& [features, v] = next.pairs[k];
      if (next.distances[k] <= share * reach * thicknessOf(v))
        next.distances[k] = std::max(next.distances[k], bound(features, pointsOf(v, x0)));
    }
  };
  tighten(1, spaceBetweenMiddles);
  tighten(1, spaceAcross);
  tighten(0.5, [](Features features, const FourPoints& p) { return closest(features, p).distance; });
  expected_ = std::move(next);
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
void Detector::visitFeatures(const Sweep& sweep, double share, const Visit& visit) {
  const auto consider = [&](const FeaturePair& pair) {
    const std::span<const int> all = pair.vertices;
    if (isExempt(all.first(firstCount(pair.features))) && isExempt(all.subspan(firstCount(pair.features))))
      return;
    ++narrowTests_;
    visit(pair.features, pair.vertices);
  };
  const std::vector<AlignedBox> boxes = vertexBoxes(sweep);
  if (!expected_ || !std::ranges::equal(expected_->boxes, boxes, &AlignedBox::encloses)) {
    for (const FeaturePair& pair : owners_.pairsWithin(broad_->findPairs(sweep), boxes)) consider(pair);
    return;
  }
  std::vector<double> reaches(boxes.size());  // From where each vertex was.
  for (size_t i = 0; i < reaches.size(); ++i) {
    const Vec3d start = sweep.x0[i] - expected_->x0[i];
    const Vec3d end = sweep.x1[i] - expected_->x0[i];
    reaches[i] =
        std::sqrt(std::max(dot(start, start), dot(end, end))) + share * mesh_.radii[i] + Sweep::kPadding;
  }
  for (size_t k = 0; k < expected_->pairs.size(); ++k) {
    const auto& [features, v] = expected_->pairs[k];
    const bool edges = features == Features::EdgeEdge;
    const double first = std::max(reaches[v[0]], reaches[v[edges ? 1 : 0]]);
    const double second = std::max({reaches[v[edges ? 2 : 1]], reaches[v[2]], reaches[v[3]]});
    if (expected_->distances[k] <= first + second) consider(expected_->pairs[k]);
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
  contact.thickness = thicknessOf(vertices);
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
  const double atRest = leastDistance(contact.features, pointsOf(contact.vertices, mesh_.rest),
                                      std::max(2 * contact.thickness * std::max(reach, 1.0), kCrossedAtRest));
  return atRest < kCrossedAtRest ? -1 : std::min(contact.thickness, 0.99 * atRest / std::max(reach, 1.0));
}

std::vector<Pair> Detector::candidates(const Sweep& sweep) {
  std::vector<Pair> pairs = broad_->findPairs(sweep);
  std::erase_if(pairs, [&](const Pair& pair) {
    return owners_.meet(mesh_.primitives[pair.first].corners(), mesh_.primitives[pair.second].corners());
  });
  return pairs;
}

std::vector<Contact> Detector::proximities(const Vectors& x, double reach) {
  std::vector<Contact>& contacts = unsorted_;
  contacts.clear();
  visitFeatures({mesh_, x, x, reach}, reach, [&](Features features, const std::array<int, 4>& vertices) {
    const Closest nearest = closest(features, pointsOf(vertices, x));
    if (nearest.distance >= reach * thicknessOf(vertices)) return;
    Contact contact = contactOf(features, vertices);
    contact.thickness = thicknessAtRest(contact, reach);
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
  return sorted(contacts, mesh_.rest.size());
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
  std::vector<Contact>& contacts = unsorted_;
  contacts.clear();
  const Sweep sweep{mesh_, x0, x1};
  visitFeatures(
      sweep, narrow_->usesThickness() ? 1 : keep, [&](Features features, const std::array<int, 4>& vertices) {
        Query query{features, pointsOf(vertices, x0), pointsOf(vertices, x1), thicknessOf(vertices)};
        std::optional<Impact> impact = impactOf(query, keep);
        if (!impact) return;
        Contact contact = contactOf(features, vertices);
        if (const double atRest = thicknessAtRest(contact, 1); atRest < contact.thickness) {
          query.thickness = contact.thickness = atRest;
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
  return sorted(contacts, mesh_.rest.size());
}

void Detector::addIntersections(int from, int into, const Vectors& x, std::optional<Intersection::Kind> only,
                                std::vector<Intersection>& found) const {
  using enum Intersection::Kind;
  const Primitive& source = mesh_.primitives[from];
  const Primitive& target = mesh_.primitives[into];
  const FourPoints p = pointsOf(target.vertices, x);
  const auto wanted = [&](Intersection::Kind kind) { return only.value_or(kind) == kind; };
  for (const Edge& edge : owners_.edges(from)) {
    if (wanted(EdgeTriangle) && target.count == 3 && !owners_.meet(edge, target.corners()) &&
        segmentThroughTriangle(x[edge[0]], x[edge[1]], p[0], p[1], p[2])) {
      found.push_back({EdgeTriangle, edge, into});
    }
  }
  if (target.count != 4) {
    return;
  }
  for (const int vertex : owners_.vertices(from)) {
    if (wanted(VertexTetrahedron) && !owners_.meet(std::array{vertex}, target.corners()) &&
        insideTetrahedron(x[vertex], p)) {
      found.push_back({VertexTetrahedron, {vertex, vertex}, into});
    }
  }
  if (wanted(Tetrahedra) && source.count == 4 && from < into &&
      !owners_.meet(source.corners(), target.corners()) &&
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
