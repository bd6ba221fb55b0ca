// Wavefront OBJ. All its objects and groups form one mesh, and material files are not opened.
#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "io/formats/readers.hpp"
#include "io/statements.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

/// The statements of the format that are passed over.
constexpr auto kSkipped = std::to_array<std::string_view>(
    {"vn",    "vp",    "o",      "g",        "s",        "usemtl", "mtllib", "p",          "mg",
     "lod",   "bevel", "usemap", "deg",      "maplib",   "cstype", "bmat",   "step",       "curv",
     "curv2", "surf",  "parm",   "trim",     "hole",     "scrv",   "sp",     "end",        "con",
     "ctech", "stech", "vc",     "c_interp", "d_interp", "vw",     "vcolor", "shadow_obj", "trace_obj"});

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
      } else if (words[0] == "vt") {
        readUv(words);
      } else if (words[0] == "l") {
        readLine(words);
      } else if (std::find(kSkipped.begin(), kSkipped.end(), words[0]) == kSkipped.end()) {
        throw LineFault(statements.line(), quote(words[0]) + " is not an OBJ statement");
      }
    }
    // Only now, because a face may name a vertex that comes after it.
    const int vertexCount = static_cast<int>(mesh_.positions.size());
    for (const auto& [line, vertex] : namedEarly_) {
      if (vertex < vertexCount) continue;
      throw LineFault(line, "there is no vertex " + std::to_string(vertex + 1) + "; the file has " +
                                std::to_string(vertexCount));
    }
    std::erase_if(mesh_.lines, [&](const Edge& line) {
      return std::min(line[0], line[1]) < 0 || std::max(line[0], line[1]) >= vertexCount;
    });
    polygons_.addTo(mesh_);
    return std::move(mesh_);
  }

 private:
  static constexpr int kNoItem = -2;

  /// Counted from 0, given how many items of its kind there have been.
  static int itemNamed(std::string_view word, size_t count) {
    const int number = parse<int>(word.substr(0, word.find('/'))).value_or(0);
    if (number == 0 || number < -static_cast<int>(count)) return kNoItem;
    return number > 0 ? number - 1 : static_cast<int>(count) + number;
  }

  /// A weight or a colour may follow the position. It is not used, and so need not be finite.
  void readVertex(const Words& words, int line) {
    failIf(line, whyTooMany(static_cast<double>(mesh_.positions.size() + 1), 0));
    Vec3d& position = mesh_.positions.emplace_back();
    for (int i = 1; i < static_cast<int>(words.size()); ++i) {
      const std::optional<double> number = parse<double>(words[i]);
      if (!number || (i <= 3 && !std::isfinite(*number))) {
        throw LineFault(line, quote(words[i]) + " is not a finite number" + adviceOnCommas(words[i]));
      }
      if (i > 3) continue;
      failIf(line, whyNoCoordinate(*number));
      position[i - 1] = *number;
    }
    if (words.size() < 4) throw LineFault(line, "a vertex needs three numbers");
  }

  void readUv(const Words& words) {
    Uv& uv = mesh_.uvMap.uvs.emplace_back();
    for (size_t i = 1; i < words.size() && i <= 2; ++i) uv[i - 1] = parse<double>(words[i]).value_or(NAN);
  }

  void readLine(const Words& words) {
    const auto vertex = [&](size_t word) { return itemNamed(words[word], mesh_.positions.size()); };
    for (size_t i = 2; i < words.size(); ++i) mesh_.lines.push_back({vertex(i - 1), vertex(i)});
  }

  void readFace(const Words& words, int line) {
    corners_.clear();
    const int vertexCount = static_cast<int>(mesh_.positions.size());
    for (const std::string_view word : std::span(words).subspan(1)) {
      const size_t slash = word.find('/');
      const std::optional<int> number = parse<int>(word.substr(0, slash));
      if (!number) throw LineFault(line, quote(word) + " is not a vertex number");
      if (*number == 0) throw LineFault(line, "there is no vertex 0; OBJ counts from 1");
      if (*number < -vertexCount) throw LineFault(line, quote(word) + " counts back past the first vertex");
      Polygons::Corner corner{*number > 0 ? *number - 1 : vertexCount + *number};
      if (corner.vertex >= vertexCount) namedEarly_.emplace_back(line, corner.vertex);
      const std::string_view rest = slash == std::string_view::npos ? "" : word.substr(slash + 1);
      if (!rest.empty() && rest[0] != '/') corner.uv = itemNamed(rest, mesh_.uvMap.uvs.size());
      corners_.push_back(corner);
    }
    failIf(line, polygons_.add(corners_));
  }

  MeshFile mesh_;
  Polygons polygons_;
  std::vector<Polygons::Corner> corners_;        // Of the latest face.
  std::vector<std::pair<int, int>> namedEarly_;  // The line of a face, and a vertex that had not yet come.
};

}  // namespace

MeshFile readObj(std::string_view bytes) {
  if (const auto cause = whyNotText(bytes)) throw Fault(*cause);
  return ObjReader().read(bytes);
}

}  // namespace pleat
