// Collision clusters (Huh, Metaxas and Badler 2001).
// Each connected patch of colliding cloth counts as one ball, and all the balls of an impact zone collide at
// once. Unlike a zone that is given one velocity, the patches rebound and slide. Obstacles come afterwards.
//
// One direction cannot part every contact of a curved patch, and a smooth fold has no sharp bend at which to
// be split. So a fold crosses itself: run scenes/folding.json with it. The paper expects only rare leftovers,
// and suggests holding their barycentric points apart. `maxRounds` above 0 adds such rounds, for every
// contact; they are ours, and `barycentricContacts` counts their work.
//
// Its friction is not Coulomb's: a particle keeps a fixed fraction of its sliding in each step, so it creeps
// down any slope, and faster with a longer step. And a moving obstacle takes along whatever it touches, until
// it stops: see scenes/huh-balls.json.
#include <map>

#include "base/trace.hpp"
#include "textbook/detection/nearest_contacts.hpp"
#include "textbook/method.hpp"
#include "textbook/response.hpp"
#include "textbook/responses/huh/simultaneous_impact.hpp"

namespace pleat {
namespace {

/// Of the thickness. What has been stopped at exactly that distance is still in the vicinity.
constexpr double kVicinity = 1.001;

class HuhClusters final : public Corrector {
 public:
  explicit HuhClusters(const Options& options)
      : slidingKept_(options.number("slidingKept")),
        bundle_(options.flag("bundle")),
        maxRounds_(options.count("maxRounds")) {}

  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    const CollisionMesh& mesh = detector.mesh();
    if (!finder_) finder_.emplace(mesh);
    detector.expect(motion.x0, motion.x1, 1.25);
    const std::vector<Contact> contacts =
        movable(merged(detector.proximities(motion.x0, kVicinity), detector.impacts(motion.x0, motion.x1, 1)),
                step.mobility);
    trace::contacts(contacts);
    std::vector<Contact> cloth;
    std::vector<Contact> rigid;
    for (const Contact& contact : contacts) {
      // Obstacles are numbered last, so one can be the first feature only as a vertex against a face.
      const auto isObstacle = [&](int i) {
        return mesh.groups[mesh.groupOfVertex[contact.vertices[i]]].obstacle;
      };
      if (!isObstacle(0) && !isObstacle(3)) cloth.push_back(contact);
      if (isObstacle(3) && (contact.weights[0] == 1 || contact.weights[1] == 1)) rigid.push_back(contact);
    }

    Correction result{.contacts = static_cast<int>(contacts.size())};
    Vectors v = motion.meanVelocity(step.dt);
    collideCloth(step.mobility, finder_->zones(cloth, motion.x0), mesh.restitution, v, result);
    if (trace::on()) trace::stage("clusters", addScaled(motion.x0, v, step.dt));
    meetObstacles(step.mobility, mesh, rigid, motion.x0, v);
    motion.setMeanVelocity(v, step.dt);
    trace::stage("obstacles", motion.x1);
    holdLeftovers(step, detector, nearestOnly(contacts), motion, result);
    return result;
  }

 private:
  void collideCloth(const Mobility& mobility, const std::vector<ClusterZone>& zones, double restitution,
                    Vectors& v, Correction& result) const {
    int pairs = 0;
    int cyclic = 0;
    for (const ClusterZone& zone : zones) {
      if (bundle_) bundleClusters(zone, mobility, v);
      const SimultaneousImpact impact = collideClusters(zone, mobility, restitution, v);
      pairs += static_cast<int>(std::ranges::count_if(impact.impulses, [](double j) { return j != 0; }));
      cyclic += impact.cyclic ? 1 : 0;
      if (!impact.solved)
        result.warning = "solver.response: the clusters of a zone could not be solved together";
      if (!trace::on()) continue;
      std::vector<int> all;
      for (const Cluster& cluster : zone.clusters) {
        trace::cluster(cluster.vertices);
        all.insert(all.end(), cluster.vertices.begin(), cluster.vertices.end());
      }
      trace::zone(all);
      for (const double impulse : impact.impulses) trace::number("impulse", impulse);
    }
    result.counts = {{"clusterImpulses", pairs}, {"cyclicZones", cyclic}};
  }

  /// Section 3.5. Each particle answers to the nearest obstacle alone.
  void meetObstacles(const Mobility& mobility, const CollisionMesh& mesh,
                     const std::vector<Contact>& contacts, const Vectors& x, Vectors& v) const {
    std::map<int, const Contact*> nearest;    // By particle.
    std::map<int, std::vector<int>> touched;  // By obstacle, its vertices.
    for (const Contact& contact : contacts) {
      const Contact*& best = nearest[contact.vertices[contact.weights[0] == 1 ? 0 : 1]];
      if (!best || norm(contact.relative(x)) < norm(best->relative(x))) best = &contact;
      std::vector<int>& corners = touched[mesh.groupOfVertex[contact.vertices[3]]];
      corners.insert(corners.end(), contact.vertices.begin() + firstCount(contact.features),
                     contact.vertices.end());
    }
    std::map<int, Vec3d> translations;
    for (const auto& [obstacle, corners] : touched) {
      for (const int i : corners) translations[obstacle] += v[i] / static_cast<double>(corners.size());
    }

    for (const auto& [particle, contact] : nearest) {
      const Vec3d carried = translations[mesh.groupOfVertex[contact->vertices[3]]];
      const Vec3d normalPart = contact->normal * dot(contact->normal, v[particle]);
      const double kept = contact->friction == 0 ? 1 : slidingKept_;
      Vec3d wanted = carried;
      if (carried == Vec3d{}) {
        if (dot(contact->normal, v[particle]) > 0) continue;
        wanted = normalPart * -contact->restitution + (v[particle] - normalPart) * kept;
      }
      // As an impulse, so that a pin holds, and a skin's body takes it.
      const Vec3d along = unitOrZero(wanted - v[particle]);
      const std::array vertex{particle};
      if (const double w = mobility.effectiveMass(vertex, std::array{along}).inverseMass; w > 0)
        mobility.apply(vertex, std::array{(wanted - v[particle]) / w}, v);
    }
  }

  /// The end of section 3.4: no contact may close further than its thickness, or than where it started.
  void holdLeftovers(const Step& step, Detector& detector, std::vector<Contact> contacts, Motion& motion,
                     Correction& result) const {
    constexpr int kSweeps = 10;
    constexpr double kTolerance = 1e-3;  // Of the thickness.
    const auto shortfall = [&](const Contact& c, const Vectors& x1) {
      return std::min(c.thickness, c.gap(motion.x0)) - c.gap(x1);
    };
    int held = 0;
    while (result.iterations < maxRounds_) {
      Vectors x1 = motion.x1;
      for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (const Contact& c : contacts) {
          const double missing = shortfall(c, x1);
          if (missing <= 1e-12) continue;
          held += sweep == 0 ? 1 : 0;
          c.apply(step.mobility, c.normal * (missing / c.inverseMass(step.mobility, c.normal)), x1);
        }
      }
      motion.setEnd(x1, step.dt);
      ++result.iterations;

      std::vector<Contact> left = movable(detector.impacts(motion.x0, x1, 0.5), step.mobility);
      std::erase_if(left, [&](const Contact& c) {
        return shortfall(c, x1) <= kTolerance * std::min(c.thickness, c.gap(motion.x0));
      });
      result.residual = 0;
      for (const Contact& c : left) result.residual = std::max(result.residual, shortfall(c, x1));
      trace::iteration("barycentric rounds", x1, result.residual);
      if (left.empty()) break;
      contacts = merged(left, contacts);
    }
    result.resolved = (maxRounds_ > 0 && result.residual == 0) || !leavesCrossing(detector, motion);
    result.counts.emplace_back("barycentricContacts", held);
  }

  double slidingKept_;
  bool bundle_;
  int maxRounds_;
  std::optional<ClusterFinder> finder_;
};

}  // namespace

Method huhClustersMethod() {
  return {
      .id = "huh-clusters",
      .source = "Huh, Metaxas and Badler 2001",
      .summary = "Colliding patches rebound together, each as one ball. Its friction is not Coulomb's.",
      .role = ResponseRole{construct<Corrector, HuhClusters, Model>},
      .parameters = {{"slidingKept", 0.9,
                      "The fraction of its sliding that a particle keeps in a step on a fixed obstacle; all "
                      "of it where friction is 0.",
                      "", 0, 1},
                     flagParameter(
                         "bundle", true,
                         "A cluster moves as one, as in the paper. Otherwise it keeps its inner motion."),
                     countParameter("maxRounds", 0, 0, 100000,
                                    "Rounds, not in the paper, that hold apart what the clusters leave.")},
      .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
