#include "app/obj.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <vector>

#include "app/limits.hpp"
#include "app/text.hpp"
#include "geometry/polygon.hpp"

namespace pleat {
namespace {

using Words = std::vector<std::string_view>;

/// The statements of the format that add no vertex and no face.
constexpr auto kSkipped = std::to_array<std::string_view>(
    {"vt",    "vn",   "vp",       "o",        "g",    "s",      "usemtl",     "mtllib",   "l",    "p",
     "mg",    "lod",  "bevel",    "usemap",   "deg",  "maplib", "cstype",     "bmat",     "step", "curv",
     "curv2", "surf", "parm",     "trim",     "hole", "scrv",   "sp",         "end",      "con",  "ctech",
     "stech", "vc",   "c_interp", "d_interp", "vw",   "vcolor", "shadow_obj", "trace_obj"});

constexpr auto kOtherFormats =
    std::to_array<std::string_view>({".stl", ".ply", ".gltf", ".glb", ".msh", ".fbx", ".blend"});

struct LineFault : std::runtime_error {
  LineFault(int line, const std::string& cause)
      : std::runtime_error("line " + std::to_string(line) + ": " + cause) {}
};

/// Splits a file into statements, leaving out comments and joining lines that end in a backslash.
class Statements {
 public:
  explicit Statements(std::string_view text) : rest_(text) {}

  /// The line on which the latest statement starts.
  [[nodiscard]] int line() const { return start_; }

  bool next(Words& words) {
    words.clear();
    if (rest_.empty()) return false;
    start_ = linesRead_ + 1;
    for (bool continues = true; continues && !rest_.empty();) {
      std::string_view line = takeLine();
      // The mark opens a file, and so also each part of files that were joined.
      if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
      line = line.substr(0, line.find('#'));
      line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
      continues = line.ends_with('\\');
      if (continues) line.remove_suffix(1);
      split(line, words);
    }
    return true;
  }

 private:
  static constexpr std::string_view kBlanks = " \t\f\v\x1a";
  static constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

  std::string_view takeLine() {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++linesRead_;
    return line;
  }

  /// Stops one word past the longest statement allowed.
  static void split(std::string_view line, Words& words) {
    size_t start = line.find_first_not_of(kBlanks);
    while (start != std::string_view::npos && words.size() < limits::kPolygonCorners + 2) {
      const size_t end = line.find_first_of(kBlanks, start);
      words.push_back(line.substr(start, end - start));
      start = line.find_first_not_of(kBlanks, end);
    }
  }

  std::string_view rest_;
  int linesRead_ = 0;
  int start_ = 0;
};

template <class T>
std::optional<T> parse(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const auto [end, error] = fast_float::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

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
