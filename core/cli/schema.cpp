// The JSON Schema of scene files. A test compares its keys with those that the loader knows.
#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/commands.hpp"
#include "io/limits.hpp"
#include "scene/parts.hpp"
#include "textbook/registry.hpp"

namespace pleat::cli {
namespace {

using Json = nlohmann::ordered_json;

struct Key {
  std::string_view name;
  Json schema;
  std::string help{};
};
using Keys = std::vector<Key>;

Keys operator+(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

Json with(Json schema, const char* key, Json value) {
  schema[key] = std::move(value);
  return schema;
}

Json ofType(const char* type) { return with({}, "type", type); }
Json text() { return ofType("string"); }
Json exactly(Json value) { return with({}, "const", std::move(value)); }
Json oneOf(const Names& names) { return with({}, "enum", names); }
Json either(const std::vector<Json>& schemas) { return with({}, "anyOf", schemas); }
Json named(const std::string& name) { return with({}, "$ref", "#/definitions/" + name); }
Json listOf(Json item) { return with(ofType("array"), "items", std::move(item)); }
Json listOf(Json item, int count) {
  return with(with(listOf(std::move(item)), "minItems", count), "maxItems", count);
}
Json number(Range range = {}) {
  return with(with(ofType("number"), "minimum", range.least), "maximum", range.most);
}
Json integer(double least = 0, double most = limits::kVertices) {
  return with(number({least, most}), "type", "integer");
}
Json vector() { return named("Vector"); }

Json object(const Keys& keys, const Names& required = {}) {
  Json schema = with(with(ofType("object"), "additionalProperties", false), "properties", Json::object());
  for (const auto& [name, own, help] : keys)
    schema["properties"][name] = help.empty() ? own : with(own, "description", help);
  return required.empty() ? schema : with(schema, "required", required);
}

Json optionOf(const Parameter& parameter) {
  const Json schema = std::holds_alternative<bool>(parameter.fallback) ? ofType("boolean")
                      : !parameter.choices.empty()                     ? oneOf(parameter.choices)
                      : parameter.whole ? integer(parameter.min, parameter.max)
                                        : number({parameter.min, parameter.max});
  return with(schema, "default",
              std::visit([](const auto& value) { return Json(value); }, parameter.fallback));
}

Json methodOf(std::string_view role) {
  std::vector<Json> choices;
  for (const Method& method : allMethods()) {
    if (roleOf(method) == role) choices.push_back(with(exactly(method.id), "description", method.summary));
  }
  return with(either(choices), "default", defaultId(role));
}

Json solver() {
  Keys options;
  for (const Method& method : allMethods()) {
    Keys parameters;
    for (const Parameter& parameter : method.parameters) {
      const std::string unit = parameter.unit.empty() ? "" : " (" + std::string(parameter.unit) + ")";
      parameters.push_back({parameter.name, optionOf(parameter), std::string(parameter.help) + unit});
    }
    options.push_back({method.id, object(parameters), std::string(method.source)});
  }
  return object(
      {{"response", either({named("Response"), listOf(named("Response"))}), "One, or several in order"},
       {"substeps", integer(1, limits::kSubsteps), "Steps per frame; chosen by the solver if absent"},
       {"tolerance", number(kToleranceRange),
        "The real-time solver's error in position, as a fraction of a body's size"},
       {"integrator", methodOf("integrator"), "How a textbook response steps through time"},
       {"broadPhase", methodOf("broadPhase"), "How it finds the pairs that may collide"},
       {"narrowPhase", methodOf("narrowPhase"), "How it tests each of those pairs"},
       {"untangle", methodOf("untangle"), "How crossings that are already there are removed"},
       {"options", object(options), "Parameters, by method"}});
}

Keys placed() {
  return {{"name", text(), "For warnings and output, and for a program to find it by"},
          {"position", vector(), "m"},
          {"rotation", vector(), "Degrees about the fixed x, then y, then z axis"}};
}

Keys moved() {
  const Json keyframe = object({{"time", number(kNotNegative), "s"},
                                {"translation", vector(), "m, from the start"},
                                {"rotation", vector(), "Degrees about the pivot, from the start"}});
  return {{"keyframes", listOf(keyframe), "Where it is at each time"},
          {"pivot", vector(), "What the keyframes turn it about"}};
}

Key scale() { return {"scale", either({number(), vector()}), "Applied before rotation and position"}; }
Key vertices() { return {"vertices", listOf(integer()), "Counted from 0, in the input's order"}; }

Json pin() {
  return object(Keys{{"name", text(), "For warnings, and for a program to move it by"},
                     vertices(),
                     {"box", listOf(vector(), 2), "Holds all vertices between these corners, in world space"},
                     {"until", number(kNotNegative), "The time at which it lets go, s"},
                     {"line", vector(), "A direction along which the vertices slide"},
                     {"plane", vector(), "The normal of a plane in which the vertices slide"},
                     {"follow", text(), "The name of an obstacle that the vertices move with"},
                     {"maxDistance", either({number(kNotNegative), listOf(number(kNotNegative))}),
                      "m that each may stray from its place on that obstacle"}} +
                moved());
}

Json body(const char* type, const Keys& own, Names required = {}) {
  const Json point = object({vertices(),
                             {"mass", number(kNotNegative), "kg, added to each"},
                             {"velocity", vector(), "m/s, at the start"}},
                            {"vertices"});
  required.emplace_back("type");
  return object(
      Keys{{"type", exactly(type), "The kind of body"}} + own + placed() +
          Keys{scale(),
               {"velocity", vector(), "m/s, at the start"},
               {"pins", listOf(named("Pin")), "Vertices that are held, or moved along keyframes"},
               {"points", listOf(point), "Vertices with a mass or a velocity of their own"},
               {"selfCollision", with(ofType("boolean"), "default", true), "Whether it collides with itself"},
               {"color", with(text(), "pattern", "^#[0-9a-fA-F]{6}$"), "As #rrggbb"}},
      required);
}

Key material(const char* densityUnit, const Keys& own) {
  return {"material",
          object(Keys{{"density", number({1e-6, 1e6}), densityUnit}} + own +
                 Keys{{"damping", number(kNotNegative), "s, multiplying the stiffnesses"},
                      {"drag", number(kNotNegative), "1/s, against all motion"},
                      {"strainLimit", number({1e-4, 100}), "The most that an edge may lengthen; 0.1 is 10%"},
                      {"springStiffness", number(kStiffness), "N/m of a spring on each edge"}}),
          "Its mass, stiffness and damping"};
}

Json cloth() {
  const Json grid = object({{"size", listOf(number(kLength), 2), "m, along x and z"},
                            {"vertices", listOf(integer(2), 2), "Along x and z"}},
                           {"size", "vertices"});
  return body("cloth", {{"grid", grid, "A flat sheet, in place of a mesh"},
                        {"mesh", named("MeshSource")},
                        {"pattern", text(), "The path of a sewing pattern, in place of a mesh"},
                        {"cell", number(kLength), "The edge of a pattern's triangles, m"},
                        {"rest", named("MeshSource"), "The rest shape, with the same vertices"},
                        material("kg/m²", {{"stretch", number(kStiffness), "N/m"},
                                           {"bend", number(kNotNegative), "N·m"},
                                           {"poisson", number(kClothPoissonRange), "Poisson's ratio"},
                                           {"weft", number(kStiffness), "N/m across the grain"},
                                           {"shear", number(kStiffness), "N/m"},
                                           {"preset", oneOf(fabricNames())}})});
}

Json cable() {
  return body(
      "cable",
      {{"path", listOf(vector()), "Two or more points"},
       {"vertices", integer(2), "Resamples the path evenly to this many"},
       {"radius", number(kLength), "m"},
       material("kg/m", {{"stretch", number(kStiffness), "N"}, {"bend", number(kNotNegative), "N·m²"}})},
      {"path"});
}

Json springs() {
  const Json any = with(ofType("number"), "minimum", 0);
  const Json particle =
      object({{"position", vector(), "m"}, {"mass", any, "kg"}, {"velocity", vector(), "m/s"}}, {"position"});
  const Json spring = object({{"ends", listOf(integer(), 2), "Two particles, counted from 0"},
                              {"stiffness", any, "N/m"},
                              {"damping", any, "N·s/m"},
                              {"length", any, "m, at rest; by default as it starts"}},
                             {"ends"});
  return body(
      "springs",
      {{"particles", listOf(particle), "Point masses"},
       {"springs", listOf(spring), "Each joins two particles"},
       {"radius", any, "m"},
       {"law", oneOf({"hooke", "strain"}), "Whether a spring's force follows its extension or its strain"}},
      {"particles"});
}

Json bodies() {
  const Keys solid{{"box", vector(), "Three sizes, m"},
                   {"sphere", number(kLength), "The radius, m"},
                   {"mesh", named("MeshSource")}};
  return either(
      {cloth(), cable(), springs(),
       body("soft",
            solid + Keys{{"cell", number(kLength), "The edge of the tetrahedra, m"},
                         material("kg/m³", {{"young", number(kStiffness), "Pa"},
                                            {"poisson", number(kSoftPoissonRange), "Poisson's ratio"}}),
                         {"struts", number(kStiffness), "N/m, between opposite nodes"},
                         {"anchors", number(kStiffness), "N/m, from each outer node to its start"}}),
       body("rigid", solid + Keys{{"mass", number({1e-12, 1e12}), "kg"},
                                  {"spin", vector(), "Degrees a second, at the start"}})});
}

Json obstacles() {
  const auto obstacle = [](const char* type, const Keys& own, Names required = {}) {
    required.emplace_back("type");
    return object(Keys{{"type", exactly(type), "The obstacle's shape"}} + own + placed() + moved() +
                      Keys{{"friction", number(kNotNegative), "In place of the scene's"}},
                  required);
  };
  const Json animation =
      object({{"clip", either({text(), integer()}), "A name or a number; by default the first"},
              {"start", number(kNotNegative), "s"},
              {"blend", number(kNotNegative), "s, from the pose without a clip"},
              {"speed", number(), "Times the clip's own"},
              {"loop", ofType("boolean"), "Whether it repeats"}});
  const Key radius{"radius", number(kLength), "m"};
  const Key length{"length", number(kNotNegative), "m, along y and without caps"};
  return either(
      {obstacle("plane", {{"normal", vector(), "It is solid behind"}}), obstacle("sphere", {radius}),
       obstacle("box", {{"size", vector(), "Full lengths, m"}}, {"size"}),
       obstacle("cylinder", {radius, length}, {"length"}), obstacle("capsule", {radius, length}, {"length"}),
       obstacle("mesh",
                {{"mesh", named("MeshSource")},
                 scale(),
                 {"animation", animation, "Plays a clip of a glTF file"},
                 {"deforms", ofType("boolean"), "Whether a program gives its vertices for each frame"}},
                {"mesh"})});
}

Json meshSource() {
  return either({with(text(), "description", "The path of an OBJ, STL, PLY, glTF or Gmsh file"),
                 object({{"positions", listOf(ofType("number")), "x, y and z of each vertex"},
                         {"triangles", listOf(integer()), "Three vertices for each"},
                         {"tetrahedra", listOf(integer()), "Four vertices for each, which a soft body keeps"},
                         {"uvs", listOf(ofType("number")), "Two numbers for each vertex of cloth"},
                         {"uvMap",
                          object({{"uvs", listOf(ofType("number")), "Pairs of u and v"},
                                  {"triangles", listOf(integer(0, limits::kUvs)),
                                   "Three pairs, by number, for each triangle"}},
                                 {"uvs", "triangles"}),
                          "Texture coordinates that may have seams"}},
                        {"positions", "triangles"})});
}

Json scene() {
  const Model defaults;
  const auto byDefault = [](double value, Range range) { return with(number(range), "default", value); };
  const Json contact =
      object({{"thickness", byDefault(defaults.thickness, {1e-6, 100}), "The gap kept between two sheets, m"},
              {"friction", byDefault(defaults.friction, kNotNegative), "Coulomb's coefficient"},
              {"restitution", byDefault(defaults.restitution, {0, 1}),
               "The share of its speed with which an impact rebounds"}});
  const Json end =
      either({integer(), with(listOf(number(), 5), "description", "i, j, k, u, v: a point in a triangle")});
  const Json join = object({{"name", text(), "For messages, and for a program that removes it"},
                            {"bodies", listOf(either({text(), integer()}), 2), "By name or number"},
                            {"pairs", listOf(listOf(end, 2)), "A vertex of the first, and one of the second"},
                            {"stiffness", number(kStiffness), "N/m; rigid if absent"}},
                           {"bodies", "pairs"});
  const Json wind = object({{"velocity", vector(), "m/s"},
                            {"gust", number({0, 1}), "The share by which the speed wanders"},
                            {"seed", integer(0, 1e9), "Of the gusts' random numbers"}});
  const Json event =
      object({{"time", number(kNotNegative), "s"},
              {"set", ofType("object"), R"(Gravity, friction or wind, as in {"contact.friction": 0})"}},
             {"time", "set"});
  return object({{"$schema", text(), "Where an editor finds this schema"},
                 {"version", exactly(1), "Of the scene format"},
                 {"name", text(), "The scene's title"},
                 {"description", text(), "Shown under the title"},
                 {"duration", byDefault(defaults.duration, {0, 1e100}), "s"},
                 {"fps", byDefault(defaults.fps, {0.1, 1e6}), "Frames per simulated second"},
                 {"gravity", vector(), "m/s²"},
                 {"solver", solver(), "The methods that run the scene"},
                 {"contact", contact, "How bodies meet each other and obstacles"},
                 {"bodies", with(listOf(named("Body")), "minItems", 1), "What is simulated"},
                 {"obstacles", listOf(named("Obstacle")), "Solids that stand still or follow keyframes"},
                 {"joins", listOf(join), "Ties between two bodies' vertices"},
                 {"wind", wind, "Without it there is no air"},
                 {"events", listOf(event), "Changes at given times"}},
                {"version", "bodies"});
}

}  // namespace

int schema(const Console& console) {
  Json root{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Scene"}};
  root.update(scene());
  root["definitions"] = {{"Vector", listOf(number(), 3)},
                         {"Response", methodOf("response")},
                         {"MeshSource", meshSource()},
                         {"Pin", pin()},
                         {"Body", bodies()},
                         {"Obstacle", obstacles()}};
  console.out << root.dump(1) << '\n';
  return kDone;
}

}  // namespace pleat::cli
