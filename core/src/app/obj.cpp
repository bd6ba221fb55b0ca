#include "app/obj.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <vector>

#include "app/limits.hpp"
#include "app/statements.hpp"
#include "app/text.hpp"
#include "geometry/polygon.hpp"

namespace pleat {
namespace {

/// The statements of the format that add no vertex and no face.
constexpr auto kSkipped = std::to_array<std::string_view>(
    {"vt",    "vn",   "vp",       "o",        "g",    "s",      "usemtl",     "mtllib",   "l",    "p",
     "mg",    "lod",  "bevel",    "usemap",   "deg",  "maplib", "cstype",     "bmat",     "step", "curv",
     "curv2", "surf", "parm",     "trim",     "hole", "scrv",   "sp",         "end",      "con",  "ctech",
     "stech", "vc",   "c_interp", "d_interp", "vw",   "vcolor", "shadow_obj", "trace_obj"});

constexpr auto kOtherFormats =
    std::to_array<std::string_view>({".stl", ".ply", ".gltf", ".glb", ".msh", ".fbx", ".blend"});

class ObjReader {
 public:
  Mesh read(std::string_view text) {
    Statements statements(text);
    for (Words words; statements.next(words);) {
      if (words.empty()) continue;
      if (words[0] == "v") {
        readVertex(words, statements.line());
      } else if (words[0] == "f") {
        readFace(words, statements.line());
      } else if (std::find(kSkipped.begin(), kSkipped.end(), words[0]) == kSkipped.end()) {
        throw LineFault(statements.line(), quote(words[0]) + " is not an OBJ statement");
      }
    }
    // Only now, because a face may name a vertex that comes after it.
    for (const Face& face : faces_) addFace(face);
    return std::move(mesh_);
  }

 private:
  struct Face {
    int line;
    size_t firstCorner, cornerCount;
  };

  /// A weight or a colour may follow the position.
  void readVertex(const Words& words, int line) {
    if (mesh_.positions.size() == limits::kVertices) {
      throw LineFault(line, "more vertices than the limit of " + std::to_string(limits::kVertices));
    }
    Vec3d& position = mesh_.positions.emplace_back();
    for (int i = 1; i < static_cast<int>(words.size()); ++i) {
      const std::optional<double> number = parse<double>(words[i]);
      if (!number || !std::isfinite(*number)) {
        const bool comma = words[i].find(',') != std::string_view::npos;
        throw LineFault(line, quote(words[i]) + " is not a finite number" +
                                  (comma ? "; write decimals with a point, and spaces between numbers" : ""));
      }
      if (i > 3) continue;
      if (std::abs(*number) > limits::kFileCoordinate) {
        throw LineFault(line, quote(words[i]) + " is past the limit of " + brief(limits::kFileCoordinate));
      }
      position[i - 1] = *number;
    }
    if (words.size() < 4) throw LineFault(line, "a vertex needs three numbers");
  }

  void readFace(const Words& words, int line) {
    const size_t count = words.size() - 1;
    if (count < 3 || count > limits::kPolygonCorners) {
      throw LineFault(line, "a face needs 3 to " + std::to_string(limits::kPolygonCorners) + " corners");
    }
    triangleCount_ += count - 2;
    if (triangleCount_ > limits::kTriangles) {
      throw LineFault(line, "more triangles than the limit of " + std::to_string(limits::kTriangles));
    }
    faces_.push_back({line, corners_.size(), count});
    const int vertexCount = static_cast<int>(mesh_.positions.size());
    for (const std::string_view word : std::span(words).subspan(1)) {
      const std::optional<int> number = parse<int>(word.substr(0, word.find('/')));
      if (!number) throw LineFault(line, quote(word) + " is not a vertex number");
      if (*number == 0) throw LineFault(line, "there is no vertex 0; OBJ counts from 1");
      if (*number < -vertexCount) throw LineFault(line, quote(word) + " counts back past the first vertex");
      corners_.push_back(*number > 0 ? *number - 1 : vertexCount + *number);
    }
  }

  void addFace(const Face& face) {
    const auto corners = std::span(corners_).subspan(face.firstCorner, face.cornerCount);
    const int vertexCount = static_cast<int>(mesh_.positions.size());
    for (const int corner : corners) {
      if (corner < vertexCount) continue;
      throw LineFault(face.line, "there is no vertex " + std::to_string(corner + 1) + "; the file has " +
                                     std::to_string(vertexCount));
    }
    addPolygon(mesh_, corners);
  }

  Mesh mesh_;
  std::vector<Face> faces_;
  std::vector<int> corners_;
  size_t triangleCount_ = 0;
};

}  // namespace

Result<Mesh> readObj(std::string_view bytes, const std::string& fileName) {
  for (const std::string_view extension : kOtherFormats) {
    if (!lowerCase(fileName).ends_with(extension)) continue;
    return Error{fileName + ": " + std::string(extension) + " files are not supported; export it as OBJ"};
  }
  if (const auto cause = whyNotText(bytes)) return Error{fileName + ": " + *cause};
  try {
    Mesh mesh = ObjReader().read(bytes);
    if (mesh.triangles.empty()) return Error{fileName + ": the file has no faces"};
    return mesh;
  } catch (const LineFault& fault) {
    return Error{fileName + ": " + fault.what()};
  }
}

bool hasMeshExtension(const std::string& fileName) {
  const std::string name = lowerCase(fileName);
  const auto ends = [&](std::string_view extension) { return name.ends_with(extension); };
  return ends(".obj") || std::any_of(kOtherFormats.begin(), kOtherFormats.end(), ends);
}

std::vector<std::string> describeRepairs(const Welded& welded) {
  std::vector<std::string> repairs;
  const auto note = [&](int count, const std::string& why) {
    if (count > 0) repairs.push_back("dropped " + counted(count, "triangle", "triangles") + why);
  };
  note(welded.repeatedFaces, " repeating another's corners");
  note(welded.collapsedFaces, " collapsed to no area");
  return repairs;
}

}  // namespace pleat
