#include "scene/json_schema.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "scene/format.hpp"

namespace pleat {
namespace {

using Json = nlohmann::ordered_json;

Json schemaOf(const Form& form, Json& definitions);

Json objectSchema(const Form& form, Json& definitions) {
  Json schema{{"type", "object"}, {"additionalProperties", false}, {"properties", Json::object()}};
  for (const Form& member : form.parts) {
    schema["properties"][member.key] = schemaOf(member, definitions);
    if (member.isRequired) schema["required"].push_back(member.key);
  }
  return schema;
}

Json listSchema(const Form& form, Json& definitions) {
  Json schema{{"type", "array"}, {"items", schemaOf(form.parts.front(), definitions)}};
  if (form.range.least > 0) schema["minItems"] = static_cast<int>(form.range.least);
  if (std::isfinite(form.range.most)) schema["maxItems"] = static_cast<int>(form.range.most);
  return schema;
}

Json schemaOfKind(const Form& form, Json& definitions) {
  const auto [least, most] = form.range;
  switch (form.kind) {
    case Form::Kind::Number:
      return {{"type", "number"}, {"minimum", least}, {"maximum", most}};
    case Form::Kind::Integer:
      if (least == most) return {{"const", static_cast<int>(least)}};
      return {{"type", "integer"}, {"minimum", least}, {"maximum", most}};
    case Form::Kind::Boolean:
      return {{"type", "boolean"}};
    case Form::Kind::Text:
      if (form.choices.empty()) return {{"type", "string"}};
      return form.choices.size() == 1 ? Json{{"const", form.choices.front()}} : Json{{"enum", form.choices}};
    case Form::Kind::List:
      return listSchema(form, definitions);
    case Form::Kind::Object:
      return objectSchema(form, definitions);
    case Form::Kind::Map:
      return {{"type", "object"}};
    case Form::Kind::Either:
      break;
  }
  Json schema;
  for (const Form& alternative : form.parts) schema["anyOf"].push_back(schemaOf(alternative, definitions));
  return schema;
}

Json schemaOf(const Form& form, Json& definitions) {
  Json schema = schemaOfKind(form, definitions);
  if (!form.pattern.empty()) schema["pattern"] = form.pattern;
  if (form.fallback) std::visit([&](const auto& value) { schema["default"] = value; }, *form.fallback);
  if (!form.definition.empty()) {
    definitions[form.definition] = schema;
    schema = {{"$ref", "#/definitions/" + std::string(form.definition)}};
  }
  if (!form.help.empty()) schema["description"] = form.help;
  return schema;
}

}  // namespace

std::string sceneSchema() {
  Json root{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Scene"}};
  Json definitions;
  root.update(schemaOf(sceneForm(), definitions));
  root["definitions"] = definitions;
  return root.dump(1) + '\n';
}

}  // namespace pleat
