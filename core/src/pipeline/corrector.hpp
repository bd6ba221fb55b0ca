// The role of a response that acts after the integrator.
#pragma once

#include "pipeline/detector.hpp"
#include "pipeline/integrator.hpp"

namespace pleat {

struct Correction {
  int contacts = 0;
  int iterations = 0;
  bool resolved = true;  // False if it knows of a collision that it has left.
};

class Corrector {
 public:
  virtual ~Corrector() = default;

  /// Edits the end of `motion`.
  virtual Correction correct(const Step& step, Detector& detector, Motion& motion) = 0;
};

}  // namespace pleat
