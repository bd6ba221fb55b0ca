// The entry of the real-time solver in the list of methods.
#include "app/text.hpp"
#include "model/model.hpp"
#include "pipeline/method.hpp"

namespace pleat {
namespace {

std::optional<std::string> refusal(const Model& model) {
  for (const Body& body : model.bodies) {
    const std::string name = " (" + quote(body.name) + ")";
    if (body.kind == BodyKind::Cable) return "it has no cables" + name;
    if (body.kind == BodyKind::Springs) return "it has no springs bodies" + name;
    if (body.material.strainLimit) return "it has no strainLimit" + name;
    if (body.material.springStiffness) return "it has no springStiffness" + name;
    if (body.hasPoints) return "it has no points" + name;
  }
  for (const Pin& pin : model.pins) {
    if (pin.line || pin.plane) return "it has no pins to a line or a plane (" + quote(pin.name) + ")";
  }
  if (!model.joins.empty()) return "it has no joins";
  if (model.wind) return "it has no wind";
  if (!model.events.empty()) return "it has no events";
  return std::nullopt;
}

}  // namespace

Method realtimeMethod() {
  return {.id = "realtime",
          .source = "Pleat",
          .summary = "The real-time solver, with its own integrator and detection. Nothing crosses.",
          .role = ResponseRole{},
          .refuses = refusal};
}

}  // namespace pleat
