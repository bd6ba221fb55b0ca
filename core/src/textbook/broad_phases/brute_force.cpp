// Every primitive against every other (Wang 2021, GAMES103 lecture 9).
// Ten times the triangles cost a hundred times the tests. It is the reference for the other methods.
#include "textbook/detection/broad_phase.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class BruteForce final : public BroadPhase {
 public:
  explicit BruteForce(const CollisionMesh& /*mesh*/) {}

  std::vector<Pair> findPairs(const Sweep& sweep) override {
    const std::vector<AlignedBox> boxes = sweep.boundAll();
    std::vector<Pair> pairs;
    for (int b = 0; b < std::ssize(boxes); ++b) {
      for (int a = 0; a < b; ++a) {
        if (boxes[a].overlaps(boxes[b]) && sweep.mesh.mayCollide(a, b)) {
          pairs.emplace_back(a, b);
        }
      }
      counts.tests += b;
    }
    return pairs;
  }
};

}  // namespace

Method bruteForceMethod() {
  return {.id = "brute-force",
          .source = "Wang 2021, GAMES103 lecture 9",
          .summary = "Tests every pair of boxes. Quadratic.",
          .role = BroadPhaseRole{construct<BroadPhase, BruteForce, CollisionMesh>},
          .claims = {Claim::Complete}};
}

}  // namespace pleat
