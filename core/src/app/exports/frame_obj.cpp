#include "app/exports/frame_obj.hpp"

#include <algorithm>

#include "app/text.hpp"

namespace pleat {
namespace {

void addNumbers(std::string& text, const char* keyword, std::span<const double> numbers) {
  text += keyword;
  for (const double number : numbers) text += ' ' + exactDigits(number);
  text += '\n';
}

/// A name must not end its line early, or swallow the next one.
std::string onOneLine(std::string name) {
  for (char& c : name) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\\') c = '_';
  }
  return name;
}

}  // namespace

std::string frameAsObj(const Model& model, std::span<const double> positions) {
  std::string text;
  size_t verticesBefore = 0;
  size_t uvsBefore = 0;
  for (const Body& body : model.bodies) {
    text += "o " + onOneLine(body.name) + '\n';
    const size_t vertexCount = body.particleOfVertex.size();
    for (size_t v = 0; v < vertexCount; ++v)
      addNumbers(text, "v", positions.subspan(3 * (verticesBefore + v), 3));
    for (const auto& uv : body.uvs) addNumbers(text, "vt", uv);
    for (const Triangle& face : body.faces) {
      text += 'f';
      for (const int corner : face) {
        text += ' ' + std::to_string(verticesBefore + corner + 1);
        if (!body.uvs.empty()) text += '/' + std::to_string(uvsBefore + corner + 1);
      }
      text += '\n';
    }
    for (const auto& [a, b] : body.lines) {
      text +=
          "l " + std::to_string(verticesBefore + a + 1) + ' ' + std::to_string(verticesBefore + b + 1) + '\n';
    }
    verticesBefore += vertexCount;
    uvsBefore += body.uvs.size();
  }
  return text;
}

std::string frameFileName(int frame, int lastFrame) {
  const std::string number = std::to_string(frame);
  const size_t digits = std::max({size_t{4}, std::to_string(lastFrame).size(), number.size()});
  return "frame_" + std::string(digits - number.size(), '0') + number + ".obj";
}

}  // namespace pleat
