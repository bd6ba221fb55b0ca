// The collision model of Volino and Magnenat-Thalmann 2000, sections 4.1 and 4.2, for any scheme that solves
// its rows. Before the integrator runs, it corrects:
//
//   positions      so that each gap is right now,
//   speeds         so that it is right after one step,
//   accelerations  so that it is right after two, and no longer changing.
//
// The last aims for the widest gap, so it alone acts on cloth at rest, and the others only in a shock.
#pragma once

#include <memory>
#include <vector>

#include "textbook/method.hpp"
#include "textbook/response.hpp"
#include "textbook/responses/volino/correction_rows.hpp"

namespace pleat {

/// Those of the model, after a scheme's own.
std::vector<Parameter> withTripleCorrectionParameters(std::vector<Parameter> own);

std::unique_ptr<Coupling> makeTripleCorrection(const Options& options,
                                               std::unique_ptr<CorrectionScheme> scheme);

template <class Scheme>
ResponseRole tripleCorrectionBy() {
  return {.couple = [](const Options& options, const Model& /*model*/) {
    return makeTripleCorrection(options, std::make_unique<Scheme>(options));
  }};
}

}  // namespace pleat
