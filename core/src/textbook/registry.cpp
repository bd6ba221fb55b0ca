#include "textbook/registry.hpp"

#include <algorithm>
#include <array>

namespace pleat {

#define PLEAT_METHOD(describe) Method describe();
#include "textbook/methods.def"
#undef PLEAT_METHOD

const std::vector<Method>& allMethods() {
  static const std::vector<Method> methods{
#define PLEAT_METHOD(describe) describe(),
#include "textbook/methods.def"
#undef PLEAT_METHOD
  };
  return methods;
}

const Method* findMethod(std::string_view id) {
  const auto found = std::ranges::find(allMethods(), id, &Method::id);
  return found == allMethods().end() ? nullptr : &*found;
}

std::string_view roleOf(const Method& method) {
  constexpr std::array kRoles{"integrator", "broadPhase", "narrowPhase", "response", "untangle"};
  return kRoles[method.role.index()];
}

std::vector<std::string_view> idsOf(std::string_view role) {
  std::vector<std::string_view> ids;
  for (const Method& method : allMethods()) {
    if (roleOf(method) == role) ids.push_back(method.id);
  }
  return ids;
}

std::string_view defaultId(std::string_view role) {
  if (role == "integrator") return "implicit-euler";
  if (role == "untangle") return "none";
  if (role == "broadPhase") return "bvh";
  return role == "narrowPhase" ? "conservative" : "realtime";
}

bool isRealtime(const SolverChoice& choice) {
  return std::ranges::find(choice.responses, "realtime") != choice.responses.end();
}

PipelineMethods methodsOf(const SolverChoice& choice) {
  const auto chosen = [](const std::optional<std::string>& id, std::string_view role) {
    return findMethod(id ? std::string_view(*id) : defaultId(role));
  };
  PipelineMethods methods;
  if (!isRealtime(choice)) methods.integrator = chosen(choice.integrator, "integrator");
  if (choice.untangle.value_or("none") != "none") methods.untangler = findMethod(*choice.untangle);
  bool detects = methods.untangler != nullptr;
  for (const std::string& id : choice.responses) {
    const auto& role = std::get<ResponseRole>(methods.responses.emplace_back(findMethod(id))->role);
    detects = detects || role.make || role.couple;
  }
  if (detects) {
    methods.broadPhase = chosen(choice.broadPhase, "broadPhase");
    methods.narrowPhase = chosen(choice.narrowPhase, "narrowPhase");
  }
  return methods;
}

std::vector<const Method*> runningMethods(const SolverChoice& choice) {
  const PipelineMethods methods = methodsOf(choice);
  std::vector<const Method*> all{methods.integrator, methods.broadPhase, methods.narrowPhase,
                                 methods.untangler};
  all.insert(all.end(), methods.responses.begin(), methods.responses.end());
  std::erase(all, nullptr);
  return all;
}

}  // namespace pleat
