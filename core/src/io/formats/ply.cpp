// PLY, as text or binary in either byte order. It reads positions, faces and texture coordinates.
#include <algorithm>
#include <cmath>
#include <limits>

#include "io/formats/readers.hpp"
#include "io/formats/records.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

constexpr int kMaxItems = std::numeric_limits<int>::max();

struct Property {
  std::string_view name;
  Scalar type;
  std::optional<Scalar> countType;  // Of a list.

  [[nodiscard]] int axis() const {
    return !countType && name.size() == 1 && name[0] >= 'x' && name[0] <= 'z' ? name[0] - 'x' : -1;
  }
  [[nodiscard]] int uvAxis() const {
    constexpr auto kNames = std::to_array<std::string_view>(
        {"s", "t", "u", "v", "texture_s", "texture_t", "texture_u", "texture_v"});
    const auto found = std::ranges::find(kNames, name);
    return countType || found == kNames.end() ? -1 : static_cast<int>(found - kNames.begin()) % 2;
  }
  [[nodiscard]] bool listsCorners() const {
    return countType && (name == "vertex_indices" || name == "vertex_index");
  }
};

struct Element {
  std::string_view name;
  int count = 0;
  std::vector<Property> properties;

  [[nodiscard]] bool hasFaces() const { return name == "face" || name == "tristrips"; }
};

class PlyReader {
 public:
  explicit PlyReader(std::string_view bytes) : records_(bytes) {}

  MeshFile read() {
    readHeader();
    for (const Element& element : elements_) {
      if (element.name == "tristrips") records_.allowWords(limits::kTriangles);
      for (int i = 0; i < element.count && !element.properties.empty(); ++i) readRecord(element);
    }
    if (!records_.isBinary() && !records_.line().empty()) {
      records_.fail("the file has more lines than its header promises");
    }
    // Only now, because the faces may come before the vertices.
    polygons_.addTo(file_);
    return std::move(file_);
  }

 private:
  void readHeader() {
    if (const Words& first = records_.line(); first.empty() || lowerCase(first[0]) != "ply") {
      records_.fail(R"(a PLY file starts with "ply", in UTF-8 or ASCII)");
    }
    std::optional<std::endian> order;
    for (;;) {
      const Words& words = records_.line();
      if (words.empty()) records_.fail(R"(the file ends before "end_header")");
      if (words[0] == "end_header") break;
      if (words[0] == "format" && words.size() > 1) {
        order = readFormat(words[1]);
      } else if (words[0] == "element" && words.size() == 3) {
        readElement(words[1]);
      } else if (words[0] == "property" && !elements_.empty()) {
        elements_.back().properties.push_back(readProperty(words));
      } else if (words[0] != "comment" && words[0] != "obj_info") {
        passOver(words[0]);
      }
    }
    if (strayLines_ > 0)
      file_.notes.push_back("passed over " + counted(strayLines_, "line", "lines") +
                            " of the header without a keyword");
    for (const Element& element : elements_) {
      checkProperties(element);
      const auto has = [&](int axis) {
        return std::ranges::count(element.properties, axis, &Property::uvAxis) > 0;
      };
      if (element.name == "vertex" && has(0) && has(1)) vertexUvs_ = true;
    }
    if (vertexUvs_) file_.uvMap.uvs.resize(vertexCount_);
    if (order) records_.setBinary(*order);
  }

  /// Some exporters sign the header without "comment". A misspelt keyword would shift all that follows.
  void passOver(std::string_view word) {
    const auto isMeant = [&](std::string_view keyword) { return isNear(lowerCase(word), keyword); };
    if (parse<double>(word) ||
        std::ranges::any_of(Names{"format", "element", "property", "end_header"}, isMeant))
      records_.fail(quote(word) + " does not start a valid line of a PLY header");
    ++strayLines_;
  }

  [[nodiscard]] std::optional<std::endian> readFormat(std::string_view word) const {
    if (word == "binary_little_endian") return std::endian::little;
    if (word == "binary_big_endian") return std::endian::big;
    if (word != "ascii") records_.fail(quote(word) + " is not a PLY format");
    return std::nullopt;
  }

  void readElement(std::string_view name) {
    if ((name == "vertex" || name == "face") && std::ranges::count(elements_, name, &Element::name) > 0) {
      records_.fail("the element " + quote(name) + " is given twice");
    }
    records_.resumeAfter(2);
    const int count = records_.whole(Scalar::Int32, kMaxItems, "the count");
    records_.failIf(whyTooMany(name == "vertex" ? count : 0, name == "face" ? count : 0));
    if (name == "vertex") vertexCount_ = count;
    elements_.push_back({name, count});
  }

  [[nodiscard]] Scalar readType(std::string_view word) const {
    struct Spelling {
      std::string_view old, sized;
      Scalar type;
    };
    constexpr auto kTypes = std::to_array<Spelling>({{"char", "int8", Scalar::Int8},
                                                     {"uchar", "uint8", Scalar::Uint8},
                                                     {"short", "int16", Scalar::Int16},
                                                     {"ushort", "uint16", Scalar::Uint16},
                                                     {"int", "int32", Scalar::Int32},
                                                     {"uint", "uint32", Scalar::Uint32},
                                                     {"long", "int64", Scalar::Int64},
                                                     {"ulong", "uint64", Scalar::Uint64},
                                                     {"float", "float32", Scalar::Float32},
                                                     {"double", "float64", Scalar::Float64}});
    for (const auto& [old, sized, type] : kTypes) {
      if (word == old || word == sized) return type;
    }
    records_.fail(quote(word) + " is not a PLY type");
  }

  [[nodiscard]] Property readProperty(const Words& words) const {
    if (words.size() == 3) return {words[2], readType(words[1])};
    if (words.size() != 5 || words[1] != "list") records_.fail("a property needs a type and a name");
    return {words[4], readType(words[3]), readType(words[2])};
  }

  void checkProperties(const Element& element) const {
    for (int axis = 0; axis < 3 && element.name == "vertex"; ++axis) {
      if (std::ranges::count(element.properties, axis, &Property::axis) == 1) continue;
      records_.fail("the header must give each vertex one x, one y and one z");
    }
    if (element.hasFaces() && element.count > 0 &&
        std::ranges::count_if(element.properties, &Property::listsCorners) != 1) {
      records_.fail(R"(the header must give each face one list "vertex_indices")");
    }
  }

  void readRecord(const Element& element) {
    records_.begin();
    const bool isVertex = element.name == "vertex";
    if (isVertex) file_.positions.emplace_back();
    corners_.clear();
    cornerUvs_.clear();
    for (const Property& property : element.properties) {
      const int count = property.countType ? records_.whole(*property.countType, kMaxItems, "a length") : 1;
      if (isVertex && property.axis() >= 0) {
        file_.positions.back()[property.axis()] = records_.coordinate(property.type);
      } else if (isVertex && vertexUvs_ && property.uvAxis() >= 0) {
        file_.uvMap.uvs[file_.positions.size() - 1][property.uvAxis()] = records_.number(property.type);
      } else if (element.hasFaces() && property.listsCorners()) {
        element.name == "face" ? readCorners(count, property.type) : readStrips(count, property.type);
      } else if (property.name == "texcoord" && count <= 2 * limits::kPolygonCorners) {
        for (int i = 0; i < count; ++i) cornerUvs_.push_back(records_.number(property.type));
      } else {
        for (int i = 0; i < count; ++i) records_.number(property.type);
      }
    }
    records_.end();
    if (element.name == "face") addFace();
  }

  [[nodiscard]] Polygons::Corner cornerAt(int vertex) const { return {vertex, vertexUvs_ ? vertex : -1}; }

  void readCorners(int count, Scalar type) {
    records_.failIf(whyTooManyCorners(count));
    for (int i = 0; i < count; ++i)
      corners_.push_back(cornerAt(records_.whole(type, vertexCount_ - 1, "a face's vertex")));
  }

  void addFace() {
    std::vector<Uv>& uvs = file_.uvMap.uvs;
    for (size_t i = 0; i < corners_.size() && cornerUvs_.size() == 2 * corners_.size(); ++i) {
      corners_[i].uv = static_cast<int>(uvs.size());
      uvs.push_back({cornerUvs_[2 * i], cornerUvs_[2 * i + 1]});
    }
    records_.failIf(polygons_.add(corners_));
  }

  /// A strip ends at -1. It may also repeat a vertex to turn a corner, which makes no triangle.
  void readStrips(int count, Scalar type) {
    std::array<int, 3> last{};
    for (int length = 0; count > 0; --count) {
      const double vertex = records_.number(type);
      if (vertex != std::floor(vertex) || vertex < -1 || vertex >= vertexCount_)
        records_.fail("there is no vertex " + exactDigits(vertex) + "; the file has " +
                      std::to_string(vertexCount_));
      length = vertex < 0 ? 0 : length + 1;
      last = {last[1], last[2], static_cast<int>(vertex)};
      auto [a, b, c] = last;
      if (length < 3 || a == b || b == c || c == a) continue;
      if (length % 2 == 0) std::swap(a, b);
      records_.failIf(polygons_.add(std::array{cornerAt(a), cornerAt(b), cornerAt(c)}));
    }
  }

  Records records_;
  std::vector<Element> elements_;
  int vertexCount_ = 0;
  int strayLines_ = 0;
  bool vertexUvs_ = false;
  Polygons polygons_;
  std::vector<Polygons::Corner> corners_;  // Of the latest face,
  std::vector<double> cornerUvs_;          // and its own texture coordinates.
  MeshFile file_;
};

}  // namespace

MeshFile readPly(std::string_view bytes) { return PlyReader(bytes).read(); }

}  // namespace pleat
