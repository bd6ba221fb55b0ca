#include "runtime/names.hpp"

#include "io/field.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

Named findAmong(const Name& name, const Model& model, bool onlyBodies) {
  if (const int* number = std::get_if<int>(&name)) {
    if (*number >= 0 && *number < std::ssize(model.bodies)) return {Named::Kind::Body, *number};
    throw Fault("the scene has " + counted(std::ssize(model.bodies), "body", "bodies") + ", counted from 0");
  }
  const auto& wanted = std::get<std::string>(name);
  Names known;
  std::vector<Named> found;
  const auto look = [&](Named::Kind kind, int number, const std::string& own) {
    known.push_back(own);
    if (own == wanted) found.push_back({kind, number});
  };
  for (int k = 0; k < std::ssize(model.bodies); ++k) look(Named::Kind::Body, k, model.bodies[k].name);
  if (!onlyBodies) {
    for (int k = 0; k < std::ssize(model.obstacles); ++k)
      look(Named::Kind::Obstacle, k, model.obstacles[k].name);
    for (int k = 0; k < std::ssize(model.pins); ++k) look(Named::Kind::Pin, k, model.pins[k].name);
    for (int k = 0; k < std::ssize(model.joins); ++k) {
      const Join& join = model.joins[k];
      const bool isFirst = k == 0 || model.joins[k - 1].isCut || model.joins[k - 1].name != join.name;
      if (isFirst && !join.isCut) look(Named::Kind::Join, k, join.name);
    }
  }
  if (found.size() == 1) return found.front();
  if (!found.empty()) throw Fault(std::to_string(found.size()) + " parts are called " + quote(wanted));
  throw Fault((onlyBodies ? "no body is called " : "nothing is called ") + quote(wanted) +
              (known.empty() ? "" : "; " + suggest(wanted, known)));
}

}  // namespace

Named findNamed(const Name& name, const Model& model) { return findAmong(name, model, false); }

int findBody(const Name& name, const Model& model) { return findAmong(name, model, true).number; }

std::string numberedPath(const std::string& path, const Model& model) {
  const bool isOfBody = path.starts_with("bodies.");
  if (!isOfBody && !path.starts_with("obstacles.")) return path;
  const std::size_t start = path.find('.') + 1;
  const auto count = static_cast<int>(isOfBody ? model.bodies.size() : model.obstacles.size());
  const auto isFollowedBy = [&](const std::string& step) {
    return path.substr(start).starts_with(step + ".");
  };
  for (int k = 0; k < count; ++k) {
    if (isFollowedBy(std::to_string(k))) return path;
  }
  for (int k = 0; k < count; ++k) {
    const std::string& name = isOfBody ? model.bodies[k].name : model.obstacles[k].name;
    if (isFollowedBy(name))
      return path.substr(0, start) + std::to_string(k) + path.substr(start + name.size());
  }
  throw Fault("it names no field of the scene's " +
              (isOfBody ? counted(count, "body", "bodies") : counted(count, "obstacle", "obstacles")));
}

std::string describeName(const Name& name) {
  const int* number = std::get_if<int>(&name);
  return number ? "body " + std::to_string(*number) : quote(std::get<std::string>(name));
}

const std::string& nameOfPart(int part, const Model& model) {
  return part < std::ssize(model.bodies) ? model.bodies[part].name
                                         : model.obstacles[part - model.bodies.size()].name;
}

}  // namespace pleat
