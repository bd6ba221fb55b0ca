// Penalty forces (Zachmann 2013): a spring pushes whatever has penetrated back out. Its methods differ only
// in how deep they take a point to be, and which way they take to be out.
#pragma once

#include <optional>
#include <span>

#include "textbook/detection/tetrahedral_volumes.hpp"
#include "textbook/method.hpp"
#include "textbook/response.hpp"

namespace pleat {

class PenaltySprings : public Coupling {
 public:
  /// `model` must outlive it.
  PenaltySprings(const Options& options, const Model& model)
      : model_(model), stiffness_(options.number("stiffness")), damping_(options.number("damping")) {}

  static std::vector<Parameter> parameters();

  /// Unresolved whenever something is inside something else, which a spring cannot prevent.
  Correction advance(const Step& step, Detector& detector, Dynamics& dynamics, const Vectors& x,
                     const Vectors& v, Motion& motion) final;

 protected:
  struct Penetration {
    Contact contact;  // Its normal is the way out, and its face takes the reaction.
    double depth = 0;
  };

  /// For the vertices `inside` one volume, which are in rising order.
  virtual std::vector<Penetration> measure(const TetrahedralVolumes& volumes, int group,
                                           std::span<const int> inside, const Vectors& x) = 0;

 private:
  std::vector<Penetration> findPenetrations(Detector& detector, const Vectors& x, bool& anyInside);

  const Model& model_;
  double stiffness_;
  double damping_;
  std::optional<TetrahedralVolumes> volumes_;
};

}  // namespace pleat
