// Wavefront OBJ. All its objects and groups form one mesh, and material files are not opened.
#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "app/formats/readers.hpp"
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

void failIf(int line, const std::optional<std::string>& cause) {
  if (cause) throw LineFault(line, *cause);
}

class ObjReader {
 public:
  MeshFile read(std::string_view text) {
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
    failIf(line, whyTooMany(static_cast<double>(mesh_.positions.size() + 1), 0));
    Vec3d& position = mesh_.positions.emplace_back();
    for (int i = 1; i < static_cast<int>(words.size()); ++i) {
      const std::optional<double> number = parse<double>(words[i]);
      if (!number || !std::isfinite(*number)) {
        throw LineFault(line, quote(words[i]) + " is not a finite number" + adviceOnCommas(words[i]));
      }
      if (i > 3) continue;
      failIf(line, whyNoCoordinate(*number));
      position[i - 1] = *number;
    }
    if (words.size() < 4) throw LineFault(line, "a vertex needs three numbers");
  }

  void readFace(const Words& words, int line) {
    const size_t count = words.size() - 1;
    failIf(line, whyNoPolygon(count));
    triangleCount_ += count - 2;
    failIf(line, whyTooMany(0, static_cast<double>(triangleCount_)));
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

  MeshFile mesh_;
  std::vector<Face> faces_;
  std::vector<int> corners_;
  size_t triangleCount_ = 0;
};

}  // namespace

MeshFile readObj(std::string_view bytes) {
  if (const auto cause = whyNotText(bytes)) throw Fault(*cause);
  return ObjReader().read(bytes);
}

}  // namespace pleat
