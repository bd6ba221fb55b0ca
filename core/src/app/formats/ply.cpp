// PLY, as text or binary in either byte order. Properties other than positions and faces are passed over.
#include <algorithm>
#include <limits>

#include "app/formats/readers.hpp"
#include "app/formats/records.hpp"
#include "app/text.hpp"
#include "geometry/polygon.hpp"

namespace pleat {
namespace {

constexpr int kMostItems = std::numeric_limits<int>::max();

struct Property {
  std::string_view name;
  Scalar type;
  std::optional<Scalar> countType;  // Of a list.

  [[nodiscard]] int axis() const {
    return !countType && name.size() == 1 && name[0] >= 'x' && name[0] <= 'z' ? name[0] - 'x' : -1;
  }
  [[nodiscard]] bool listsCorners() const {
    return countType && (name == "vertex_indices" || name == "vertex_index");
  }
};

struct Element {
  std::string_view name;
  int count = 0;
  std::vector<Property> properties;
};

class PlyReader {
 public:
  explicit PlyReader(std::string_view bytes) : records_(bytes) {}

  MeshFile read() {
    readHeader();
    for (const Element& element : elements_) {
      for (int i = 0; i < element.count && !element.properties.empty(); ++i) readRecord(element);
    }
    if (!records_.isBinary() && !records_.line().empty()) {
      records_.fail("the file has more lines than its header promises");
    }
    // Only now, because the faces may come before the vertices.
    std::span<const int> rest = corners_;
    for (const int count : cornerCounts_) {
      addPolygon(file_, rest.first(count));
      rest = rest.subspan(count);
    }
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
        records_.fail(quote(words[0]) + " does not start a valid line of a PLY header");
      }
    }
    for (const Element& element : elements_) checkProperties(element);
    if (order) records_.setBinary(*order);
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
    const int count = records_.whole(Scalar::Int32, kMostItems, "the count");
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
    if (element.name == "face" && element.count > 0 &&
        std::ranges::count_if(element.properties, &Property::listsCorners) != 1) {
      records_.fail(R"(the header must give each face one list "vertex_indices")");
    }
  }

  void readRecord(const Element& element) {
    records_.begin();
    const bool isVertex = element.name == "vertex";
    if (isVertex) file_.positions.emplace_back();
    for (const Property& property : element.properties) {
      const int count = property.countType ? records_.whole(*property.countType, kMostItems, "a length") : 1;
      if (isVertex && property.axis() >= 0) {
        file_.positions.back()[property.axis()] = records_.coordinate(property.type);
      } else if (element.name == "face" && property.listsCorners()) {
        readCorners(count, property.type);
      } else {
        for (int i = 0; i < count; ++i) records_.number(property.type);
      }
    }
    records_.end();
  }

  void readCorners(int count, Scalar type) {
    records_.failIf(whyNoPolygon(count));
    triangleCount_ += count - 2;
    records_.failIf(whyTooMany(0, triangleCount_));
    cornerCounts_.push_back(count);
    for (int i = 0; i < count; ++i)
      corners_.push_back(records_.whole(type, vertexCount_ - 1, "a face's vertex"));
  }

  Records records_;
  std::vector<Element> elements_;
  int vertexCount_ = 0;
  int triangleCount_ = 0;
  std::vector<int> cornerCounts_;
  std::vector<int> corners_;
  MeshFile file_;
};

}  // namespace

MeshFile readPly(std::string_view bytes) { return PlyReader(bytes).read(); }

}  // namespace pleat
