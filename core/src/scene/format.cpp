#include "scene/format.hpp"

#include <limits>

#include "scene/parts.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {
namespace format {

// The words in which the table is written.

using enum Form::Kind;
using Keys = std::vector<Form>;

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

Keys operator+(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

Form key(std::string_view name, Form form, std::string_view help = "") {
  form.key = name;
  form.help = help;
  return form;
}

Form required(std::string_view name, Form form, std::string_view help = "") {
  form.isRequired = true;
  return key(name, std::move(form), help);
}

Form byDefault(Form::Value value, Form form) {
  form.fallback = std::move(value);
  return form;
}

Form named(std::string_view definition, Form form) {
  form.definition = definition;
  return form;
}

Form number(Range range = {}) { return {Number, range}; }
Form integer(double least = 0, double most = limits::kVertices) { return {Integer, {least, most}}; }
Form boolean() { return {Boolean}; }
Form text() { return {Text}; }
Form oneOf(Names names) { return {.kind = Text, .choices = std::move(names)}; }
Form object(Keys keys) { return {.kind = Object, .parts = std::move(keys)}; }
Form either(std::vector<Form> forms) { return {.kind = Either, .parts = std::move(forms)}; }
Form listOf(const Form& item, Range length = {0, kUnbounded}) { return {List, length, {}, {item}}; }
Form tuple(const Form& item, double count) { return listOf(item, {count, count}); }
Form vector() { return named("Vector", tuple(number(), 3)); }

// The table.

constexpr Range kMass{1e-12, 1e12};

Form optionOf(const Parameter& parameter) {
  return byDefault(parameter.fallback, std::holds_alternative<bool>(parameter.fallback) ? boolean()
                                       : !parameter.choices.empty() ? oneOf(parameter.choices)
                                       : parameter.whole            ? integer(parameter.min, parameter.max)
                                                                    : number({parameter.min, parameter.max}));
}

Form methodOf(std::string_view role) {
  std::vector<Form> choices;
  for (const Method& method : allMethods()) {
    if (roleOf(method) == role) choices.push_back(key("", oneOf({method.id}), method.summary));
  }
  return byDefault(std::string(defaultId(role)), either(choices));
}

Form solver() {
  Keys options;
  for (const Method& method : allMethods()) {
    Keys parameters;
    for (const Parameter& parameter : method.parameters) {
      const std::string unit = parameter.unit.empty() ? "" : " (" + std::string(parameter.unit) + ")";
      parameters.push_back(key(parameter.name, optionOf(parameter), std::string(parameter.help) + unit));
    }
    options.push_back(key(method.id, object(parameters), method.source));
  }
  const Form response = named("Response", methodOf("response"));
  return object(
      {key("response", either({response, listOf(response)}), "One, or several in order"),
       key("substeps", integer(1, limits::kSubsteps), "Steps per frame; chosen by the solver if absent"),
       key("tolerance", number({1e-6, 0.1}),
           "The real-time solver's error in position, as a fraction of a body's size"),
       key("integrator", methodOf("integrator"), "How a textbook response steps through time"),
       key("broadPhase", methodOf("broadPhase"), "How it finds the pairs that may collide"),
       key("narrowPhase", methodOf("narrowPhase"), "How it tests each of those pairs"),
       key("untangle", methodOf("untangle"), "How crossings that are already there are removed"),
       key("options", object(options), "Parameters, by method")});
}

Form meshSource() {
  const Form uvMap = object(
      {required("uvs", listOf(number()), "Pairs of u and v"),
       required("triangles", listOf(integer(0, limits::kUvs)), "Three pairs, by number, for each triangle")});
  const Form coordinate = number({-limits::kFileCoordinate, limits::kFileCoordinate});
  return named(
      "MeshSource",
      either({key("", text(), "The path of an OBJ, STL, PLY, glTF or Gmsh file"),
              object({required("positions", listOf(coordinate), "x, y and z of each vertex"),
                      required("triangles", listOf(integer()), "Three vertices for each"),
                      key("tetrahedra", listOf(integer()), "Four vertices for each, which a soft body keeps"),
                      key("uvs", listOf(number()), "Two numbers for each vertex of cloth"),
                      key("uvMap", uvMap, "Texture coordinates that may have seams")})}));
}

Keys placed() {
  return {key("name", text(), "For warnings and output, and for a program to find it by"),
          key("position", vector(), "m"),
          key("rotation", vector(), "Degrees about the fixed x, then y, then z axis")};
}

Keys moved() {
  const Form keyframe =
      object({key("time", number(kNotNegative), "s"), key("translation", vector(), "m, from the start"),
              key("rotation", vector(), "Degrees about the pivot, from the start")});
  return {key("keyframes", listOf(keyframe), "Where it is at each time"),
          key("pivot", vector(), "What the keyframes turn it about")};
}

Form scale() { return key("scale", either({number(), vector()}), "Applied before rotation and position"); }

constexpr std::string_view kOfVertices = "Counted from 0, in the input's order";

Form pins() {
  const Keys own{key("name", text(), "For warnings, and for a program to move it by"),
                 key("vertices", listOf(integer()), kOfVertices),
                 key("box", tuple(vector(), 2), "Holds all vertices between these corners, in world space"),
                 key("until", number(kNotNegative), "The time at which it lets go, s"),
                 key("line", vector(), "A direction along which the vertices slide"),
                 key("plane", vector(), "The normal of a plane in which the vertices slide"),
                 key("follow", text(), "The name of an obstacle that the vertices move with"),
                 key("maxDistance", either({number(kNotNegative), listOf(number(kNotNegative))}),
                     "m that each may stray from its place on that obstacle")};
  return listOf(named("Pin", object(own + moved())));
}

Form body(std::string_view type, const Keys& own) {
  const Form point = object({required("vertices", listOf(integer()), kOfVertices),
                             key("mass", number(kNotNegative), "kg, added to each"),
                             key("velocity", vector(), "m/s, at the start")});
  return object(Keys{required("type", oneOf({type}), "The kind of body")} + own + placed() +
                Keys{scale(), key("velocity", vector(), "m/s, at the start"),
                     key("pins", pins(), "Vertices that are held, or moved along keyframes"),
                     key("points", listOf(point), "Vertices with a mass or a velocity of their own"),
                     key("selfCollision", byDefault(true, boolean()), "Whether it collides with itself"),
                     key("color", {.kind = Text, .pattern = "^#[0-9a-fA-F]{6}$"}, "As #rrggbb")});
}

Form material(std::string_view densityUnit, const Keys& own) {
  return key(
      "material",
      object(Keys{key("density", number({1e-6, 1e6}), densityUnit)} + own +
             Keys{key("damping", number(kNotNegative), "s, multiplying the stiffnesses"),
                  key("drag", number(kNotNegative), "1/s, against all motion"),
                  key("strainLimit", number({1e-4, 100}), "The most that an edge may lengthen; 0.1 is 10%"),
                  key("springStiffness", number(kStiffness), "N/m of a spring on each edge")}),
      "Its mass, stiffness and damping");
}

Form cloth() {
  const Form grid =
      object({required("size", tuple(number(kLength), 2), "m, along x and z"),
              required("vertices", tuple(integer(2, limits::kVertices / 2.0), 2), "Along x and z")});
  // At a Poisson's ratio of 1 a sheet cannot change its area, and its stiffness is infinite.
  return body(
      "cloth",
      {key("grid", grid, "A flat sheet, in place of a mesh"), key("mesh", meshSource()),
       key("pattern", text(), "The path of a sewing pattern, in place of a mesh"),
       key("cell", number(kLength), "The edge of a pattern's triangles, m"),
       key("rest", meshSource(), "The rest shape, with the same vertices"),
       material("kg/m²", {key("stretch", number(kStiffness), "N/m"), key("bend", number(kNotNegative), "N·m"),
                          key("poisson", number({0, 0.9}), "Poisson's ratio"),
                          key("weft", number(kStiffness), "N/m across the grain"),
                          key("shear", number(kStiffness), "N/m"), key("preset", oneOf(fabricNames()))})});
}

Form cable() {
  return body("cable", {required("path", listOf(vector()), "Two or more points"),
                        key("vertices", integer(2), "Resamples the path evenly to this many"),
                        key("radius", number(kLength), "m"),
                        material("kg/m", {key("stretch", number(kStiffness), "N"),
                                          key("bend", number(kNotNegative), "N·m²")})});
}

Form springs() {
  const Form particle = object({required("position", vector(), "m"), key("mass", number(kMass), "kg"),
                                key("velocity", vector(), "m/s")});
  const Form spring = object({required("ends", tuple(integer(), 2), "Two particles, counted from 0"),
                              key("stiffness", number({0, kStiffness.most}), "N/m"),
                              key("damping", number({0, kStiffness.most}), "N·s/m"),
                              key("length", number(kNotNegative), "m, at rest; by default as it starts")});
  return body("springs", {required("particles", listOf(particle), "Point masses"),
                          key("springs", listOf(spring), "Each joins two particles"),
                          key("radius", number(kNotNegative), "m"),
                          key("law", oneOf({"hooke", "strain"}),
                              "Whether a spring's force follows its extension or its strain")});
}

Keys solid() {
  return {key("box", tuple(number(kLength), 3), "Three sizes, m"),
          key("sphere", number(kLength), "The radius, m"), key("mesh", meshSource())};
}

Form soft() {
  // Springs alone give a Poisson's ratio of a quarter. At a half the volume cannot change.
  return body("soft",
              solid() + Keys{key("cell", number(kLength), "The edge of the tetrahedra, m"),
                             material("kg/m³", {key("young", number(kStiffness), "Pa"),
                                                key("poisson", number({0.25, 0.499}), "Poisson's ratio")}),
                             key("struts", number(kStiffness), "N/m, between opposite nodes"),
                             key("anchors", number(kStiffness), "N/m, from each outer node to its start")});
}

Form rigid() {
  return body("rigid", solid() + Keys{key("mass", number(kMass), "kg"),
                                      key("spin", vector(), "Degrees a second, at the start")});
}

/// In the order of `BodyKind`.
Form bodies() {
  return listOf(named("Body", either({cloth(), cable(), springs(), soft(), rigid()})), {1, kUnbounded});
}

Form obstacle(std::string_view type, const Keys& own) {
  return object(Keys{required("type", oneOf({type}), "The obstacle's shape")} + own + placed() + moved() +
                Keys{key("friction", number(kNotNegative), "In place of the scene's")});
}

/// In the order of `Shape`.
Form obstacles() {
  const Form animation =
      object({key("clip", either({text(), integer()}), "A name or a number; by default the first"),
              key("start", number(kNotNegative), "s"),
              key("blend", number(kNotNegative), "s, from the pose without a clip"),
              key("speed", number(), "Times the clip's own"), key("loop", boolean(), "Whether it repeats")});
  const Form radius = key("radius", number(kLength), "m");
  const auto length = [](Range range) {
    return required("length", number(range), "m, along y and without caps");
  };
  return listOf(named(
      "Obstacle", either({obstacle("plane", {key("normal", vector(), "It is solid behind")}),
                          obstacle("sphere", {radius}),
                          obstacle("box", {required("size", tuple(number(kLength), 3), "Full lengths, m")}),
                          obstacle("cylinder", {radius, length(kLength)}),
                          obstacle("capsule", {radius, length(kNotNegative)}),
                          obstacle("mesh", {required("mesh", meshSource()), scale(),
                                            key("animation", animation, "Plays a clip of a glTF file"),
                                            key("deforms", boolean(),
                                                "Whether a program gives its vertices for each frame")})})));
}

Form joins() {
  const Form end = either({integer(), key("", tuple(number(), 5), "i, j, k, u, v: a point in a triangle")});
  return listOf(
      object({key("name", text(), "For messages, and for a program that removes it"),
              required("bodies", tuple(either({text(), integer()}), 2), "By name or number"),
              required("pairs", listOf(tuple(end, 2)), "A vertex of the first, and one of the second"),
              key("stiffness", number(kStiffness), "N/m; rigid if absent")}));
}

Form scene() {
  const Model defaults;
  const Form contact =
      object({key("thickness", byDefault(defaults.thickness, number({1e-6, 100})),
                  "The gap kept between two sheets, m"),
              key("friction", byDefault(defaults.friction, number(kNotNegative)), "Coulomb's coefficient"),
              key("restitution", byDefault(defaults.restitution, number({0, 1})),
                  "The fraction of its speed with which an impact rebounds")});
  const Form wind = object({key("velocity", vector(), "m/s"),
                            key("gust", number({0, 1}), "The fraction by which the speed wanders"),
                            key("seed", integer(0, 1e9), "Of the gusts' random numbers")});
  const Form event =
      object({required("time", number(kNotNegative), "s"),
              required("set", {Map}, R"(Gravity, friction or wind, as in {"contact.friction": 0})")});
  return object({key("$schema", text(), "Where an editor finds this schema"),
                 required("version", integer(1, 1), "Of the scene format"),
                 key("name", text(), "The scene's title"),
                 key("description", text(), "Shown under the title"),
                 key("duration", byDefault(defaults.duration, number({0, 1e100})), "s"),
                 key("fps", byDefault(defaults.fps, number({0.1, 1e6})), "Frames per simulated second"),
                 key("gravity", vector(), "m/s²"), key("solver", solver(), "The methods that run the scene"),
                 key("contact", contact, "How bodies meet each other and obstacles"),
                 required("bodies", bodies(), "What is simulated"),
                 key("obstacles", obstacles(), "Solids that stand still or follow keyframes"),
                 key("joins", joins(), "Attachments between two bodies' vertices"),
                 key("wind", wind, "Without it there is no air"),
                 key("events", listOf(event), "Changes at given times")});
}

}  // namespace format
}  // namespace

const Form& sceneForm(std::initializer_list<std::string_view> keys) {
  static const Form kScene = format::scene();
  const Form* form = &kScene;
  for (const std::string_view key : keys) form = form->member(key);
  return *form;
}

const Form& bodyForm() { return sceneForm({"bodies"}).parts.front(); }

const Form& pinsForm() { return *bodyForm().parts.front().member("pins"); }

}  // namespace pleat
