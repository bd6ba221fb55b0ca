#include "io/exports/frame_obj.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "model/deformation.hpp"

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

/// Blender drops a vertex that nothing names, and a point cache then no longer fits the mesh. It passes over
/// `p` statements, so each such vertex gets a line without length.
std::vector<Edge> linesOf(const Body& body) {
  std::vector<bool> isNamed(body.particleOfVertex.size());
  for (const auto& [a, b, c] : body.faces) isNamed[a] = isNamed[b] = isNamed[c] = true;
  for (const auto& [a, b] : body.lines) isNamed[a] = isNamed[b] = true;
  std::vector<Edge> lines = body.lines;
  for (int vertex = 0; vertex < std::ssize(isNamed); ++vertex) {
    if (!isNamed[vertex]) lines.push_back({vertex, vertex});
  }
  return lines;
}

}  // namespace

std::string frameAsObj(const Model& model, std::span<const UvMap> uvMaps, std::span<const double> positions) {
  std::string text;
  size_t verticesBefore = 0;
  size_t uvsBefore = 0;
  for (size_t i = 0; i < model.bodies.size(); ++i) {
    const Body& body = model.bodies[i];
    const UvMap& map = uvMaps[i];
    text += "o " + onOneLine(body.name) + '\n';
    const size_t vertexCount = body.particleOfVertex.size();
    for (size_t v = 0; v < vertexCount; ++v)
      addNumbers(text, "v", positions.subspan(3 * (verticesBefore + v), 3));
    for (const Uv& uv : map.uvs) addNumbers(text, "vt", uv);
    for (size_t face = 0; face < body.faces.size(); ++face) {
      text += 'f';
      for (int k = 0; k < 3; ++k) {
        text += ' ' + std::to_string(verticesBefore + body.faces[face][k] + 1);
        if (!map.uvs.empty()) text += '/' + std::to_string(uvsBefore + map.triangles[face][k] + 1);
      }
      text += '\n';
    }
    for (const auto& [a, b] : linesOf(body)) {
      text +=
          "l " + std::to_string(verticesBefore + a + 1) + ' ' + std::to_string(verticesBefore + b + 1) + '\n';
    }
    verticesBefore += vertexCount;
    uvsBefore += map.uvs.size();
  }
  return text;
}

std::string obstaclesAsObj(const Model& model, double time) {
  std::string text;
  size_t verticesBefore = 0;
  for (const Body& body : model.bodies) verticesBefore += body.particleOfVertex.size();
  for (const Obstacle& obstacle : model.obstacles) {
    if (obstacle.shape != Shape::Mesh) continue;
    text += "o " + onOneLine(obstacle.name) + '\n';
    const std::vector<Vec3d> shape = worldShapeAt(obstacle, time);
    std::vector<size_t> numbers(shape.size());  // In the file, of the first vertex that is welded into each.
    for (const int vertex : obstacle.vertexOfInput) {
      addNumbers(text, "v", std::array{shape[vertex].x, shape[vertex].y, shape[vertex].z});
      ++verticesBefore;
      if (numbers[vertex] == 0) numbers[vertex] = verticesBefore;
    }
    for (const Triangle& face : obstacle.mesh.triangles) {
      text += 'f';
      for (const int corner : face) text += ' ' + std::to_string(numbers[corner]);
      text += '\n';
    }
  }
  return text;
}

std::string frameFileName(int frame, int lastFrame) {
  const std::string number = std::to_string(frame);
  const size_t digits = std::max({size_t{4}, std::to_string(lastFrame).size(), number.size()});
  return "frame_" + std::string(digits - number.size(), '0') + number + ".obj";
}

}  // namespace pleat
