// The stretch of cables. The lengths of a strand's segments depend only on their neighbours', so one
// tridiagonal solve (Goldenthal et al. 2007; Han and Harada 2013) gives the true stiffness at any substep,
// whatever hangs from it.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "realtime/attachments/handle.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class Cables {
 public:
  /// m: each segment's extension as the last solve left it. Damping acts on the change since, contacts' too.
  using Memory = std::vector<double>;

  Cables(const Model& model, const Particles& particles);

  /// Before each substep's pushes; see Handle::follow.
  void follow(const Motion& motion);

  void solve(float seconds, Motion& motion, Memory& memory);
  void forget(const Motion& motion, std::span<const char> marked, Memory& memory) const;
  /// J, that they hold at substeps of `seconds`.
  [[nodiscard]] double energy(const Motion& motion, double seconds);

  /// The most tension since the last call, over what the substep lets a node bear without ringing sideways.
  double takeOverload() { return std::exchange(overload_, 0); }

  [[nodiscard]] Work sweepCost() const { return cost::kCableSegment * countOf(segments_); }

 private:
  /// From the node with its index to the next. A strand's last node has one too, which never pulls.
  struct Segment {
    int particle = 0;
    double length = 0;      // m, at rest.
    double compliance = 0;  // m/N

    // The rest is worked out anew in each substep. A pull is a tension times the substep squared, kg·m.
    double inverseMass = 0;  // Of its first node.
    Vec3d direction;
    double turn = 0;         // The cosine to the segment before.
    double give = 0;         // 1/kg: what the material leaves of the error, per pull.
    double extension = 0;    // m
    double error = 0;        // m; what the material wants to shorten by,
    double beyondLimit = 0;  // and what the limit does.
    bool atLimit = false;
    double upper = 0, pull = 0;
  };
  /// A strand: a run of cable that neither branches nor closes.
  struct Run {
    const Material* material;
    int first, count;  // Nodes.
    /// What is joined to each end. The solve pulls on it directly, since a light end cannot pass on much.
    std::array<std::optional<Handle>, 2> burdens;
  };

  void addStrand(const Model& model, const Material& material, const std::vector<int>& nodes);
  [[nodiscard]] double extensionOf(int segment, const Motion& motion) const;
  void measure(const Run& run, const Motion& motion);
  void findErrors(const Run& run, double seconds, const Memory& memory);
  bool steadyNodes(std::span<Segment> segments);
  void findPulls(std::span<Segment> segments) const;
  bool reviseLimits(std::span<Segment> segments) const;
  void apply(const Run& run, float perSecond, Motion& motion, Memory& memory) const;

  const Particles& particles_;
  std::vector<Segment> segments_;
  std::vector<Run> runs_;
  double limitGive_ = 0;  // 1/kg
  double overload_ = 0;
};

}  // namespace pleat::realtime
