// Gmsh's MSH 2 and 4.1, as text or binary: the tetrahedra or, where there are none, the surface.
#include <algorithm>
#include <limits>
#include <unordered_map>

#include "geometry/polygon.hpp"
#include "io/formats/readers.hpp"
#include "io/formats/records.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

constexpr int kMaxTag = std::numeric_limits<int>::max();

/// An element of higher order lists its corners first. The other nodes are left out.
struct ElementType {
  int dimension, corners, nodes;
};

/// Gmsh's numbers for one shape, by order from 1 to 10.
struct Family {
  int dimension, corners, edges;
  std::array<int, 10> complete;
  std::array<int, 10> incomplete;  // With nodes along the edges only; 0 where that is the complete one.
};
constexpr auto kFamilies = std::to_array<Family>({
    {1, 2, 1, {1, 8, 26, 27, 28, 62, 63, 64, 65, 66}, {}},
    {2, 3, 3, {2, 9, 21, 23, 25, 42, 43, 44, 45, 46}, {0, 0, 20, 22, 24, 52, 53, 54, 55, 56}},
    {2, 4, 4, {3, 10, 36, 37, 38, 47, 48, 49, 50, 51}, {0, 16, 39, 40, 41, 57, 58, 59, 60, 61}},
    {3, 4, 6, {4, 11, 29, 30, 31, 71, 72, 73, 74, 75}, {0, 0, 137, 32, 33, 79, 80, 81, 82, 83}},
});

std::optional<ElementType> elementType(int number) {
  constexpr int kPoint = 15;
  if (number == kPoint) return ElementType{0, 1, 1};
  for (const auto& [dimension, corners, edges, complete, incomplete] : kFamilies) {
    for (int order = 1; order <= std::ssize(complete) && number > 0; ++order) {
      if (number == incomplete[order - 1])
        return ElementType{dimension, corners, corners + edges * (order - 1)};
      if (number != complete[order - 1]) continue;
      const bool isSimplex = corners == dimension + 1;
      int nodes = 1;
      for (int k = 1; k <= dimension; ++k) nodes = isSimplex ? nodes * (order + k) / k : nodes * (order + 1);
      return ElementType{dimension, corners, nodes};
    }
  }
  return std::nullopt;
}

class GmshReader {
 public:
  explicit GmshReader(std::string_view bytes) : records_(bytes) {}

  MeshFile read() {
    for (const Words* words = &records_.line(); !words->empty(); words = &records_.line()) {
      const std::string_view section = words->front();
      if (!section.starts_with('$') ||
          (version_ == 0 && section != "$MeshFormat" && section != "$Comments")) {
        records_.fail(quote(section) + " is not the start of a section of a Gmsh file" +
                      (version_ == 0 ? ", which opens with $MeshFormat" : ""));
      }
      readSection(section, "$End" + std::string(section.substr(1)));
    }
    if (!file_.tetrahedra.empty()) useBoundary();
    return std::move(file_);
  }

 private:
  void readSection(std::string_view section, const std::string& end) {
    bool known = true;
    if (section == "$MeshFormat") {
      readFormat();
    } else if (section == "$Nodes") {
      version_ == 2 ? readNodes2(false) : readNodes4();
    } else if (section == "$ParametricNodes" && version_ == 2) {
      readNodes2(true);
    } else if (section == "$Elements") {
      version_ == 2 ? readElements2() : readElements4();
    } else {
      known = false;
    }
    records_.end();
    for (const Words* words = &records_.line(); words->empty() || words->front() != end;
         words = &records_.line()) {
      if (words->empty()) records_.fail("the file ends before " + quote(end));
      if (known) records_.fail(std::string(section) + " holds more than it promises, or lacks " + end);
    }
  }

  void readFormat() {
    const Words& words = records_.line();
    if (words.size() != 3) records_.fail("$MeshFormat needs a version, a file type and a size");
    version_ = words[0].starts_with('2') ? 2 : words[0] == "4.1" ? 4 : 0;
    if (version_ == 0)
      records_.fail("version " + quote(words[0]) + " is not supported; save it as 4.1 or 2.2");
    if (words[1] == "0") return;
    size_ = version_ == 2 ? Scalar::Int32 : words[2] == "4" ? Scalar::Uint32 : Scalar::Uint64;
    records_.setBinary(std::endian::little);
    if (records_.number(Scalar::Int32) != 1) records_.setBinary(std::endian::big);
  }

  int count() { return records_.whole(size_, kMaxTag, "a count"); }
  int small() { return records_.whole(Scalar::Int32, kMaxTag, "this field"); }

  /// Version 2 has its counts as text, even in a binary file.
  int countAsText() {
    const Words& words = records_.line();
    const std::optional<int> count = words.size() == 1 ? parse<int>(words[0]) : std::nullopt;
    if (!count || *count < 0) records_.fail("a count must be here, alone on its line");
    return *count;
  }

  /// The line that opens a section of version 4, whose totals are not needed.
  int countBlocks() {
    records_.begin();
    const int blocks = count();
    for (int i = 0; i < 3; ++i) records_.number(size_);
    return blocks;
  }

  void readTag() {
    const int tag = records_.whole(size_, kMaxTag, "a node's number");
    if (!vertexOfTag_.emplace(tag, static_cast<int>(vertexOfTag_.size())).second) {
      records_.fail("node " + std::to_string(tag) + " is given twice");
    }
  }

  void makeRoomFor(double nodes) const {
    records_.failIf(whyTooMany(static_cast<double>(file_.positions.size()) + nodes, 0));
  }

  void readNodes2(bool parametric) {
    const int nodes = countAsText();
    makeRoomFor(nodes);
    for (int i = 0; i < nodes; ++i) {
      records_.begin();
      readTag();
      file_.positions.push_back(records_.position(Scalar::Float64));
      if (!parametric) continue;
      const int dimension = records_.whole(Scalar::Int32, 3, "a dimension");
      records_.number(Scalar::Int32);  // The entity. Only on a curve or a surface has a node parameters.
      for (int k = 0; k < dimension % 3; ++k) records_.number(Scalar::Float64);
    }
  }

  void readNodes4() {
    for (int blocks = countBlocks(); blocks > 0; --blocks) {
      records_.begin();
      const int dimension = records_.whole(Scalar::Int32, 3, "a dimension");
      records_.number(Scalar::Int32);  // The entity.
      const int parameters = small() == 0 ? 0 : dimension;
      const int nodes = count();
      makeRoomFor(nodes);
      records_.end();
      for (int i = 0; i < nodes; ++i) {
        if (!records_.hasMore()) records_.begin();
        readTag();
      }
      for (int i = 0; i < nodes; ++i) {
        records_.begin();
        file_.positions.push_back(records_.position(Scalar::Float64));
        for (int k = 0; k < parameters; ++k) records_.number(Scalar::Float64);
      }
    }
  }

  ElementType readType() {
    const int number = small();
    const std::optional<ElementType> type = elementType(number);
    if (!type) {
      records_.fail("elements of type " + std::to_string(number) +
                    " are not supported; mesh it with tetrahedra, triangles or quadrangles");
    }
    return *type;
  }

  void readElements2() {
    for (int left = countAsText(); left > 0;) {
      // Text has the type on each element's line, and binary has it once for a run of elements.
      records_.begin();
      if (!records_.isBinary()) records_.number(size_);
      const ElementType type = readType();
      const int run = records_.isBinary() ? records_.whole(size_, left, "a count") : 1;
      const int tags = records_.whole(size_, limits::kPolygonCorners, "the count of tags");
      for (int i = 0; i < run; ++i) {
        for (int k = records_.isBinary() ? -1 : 0; k < tags; ++k) records_.number(size_);
        readElement(type);
      }
      left -= run;
    }
  }

  void readElements4() {
    for (int blocks = countBlocks(); blocks > 0; --blocks) {
      records_.begin();
      records_.number(Scalar::Int32);  // The dimension,
      records_.number(Scalar::Int32);  // and the entity.
      const ElementType type = readType();
      for (int left = count(); left > 0; --left) {
        records_.begin();
        records_.number(size_);  // The element's own number.
        readElement(type);
      }
    }
  }

  void readElement(const ElementType& type) {
    Corners corners{};
    for (int k = 0; k < type.nodes; ++k) {
      const int tag = records_.whole(size_, kMaxTag, "a node's number");
      const auto vertex = vertexOfTag_.find(tag);
      if (vertex == vertexOfTag_.end()) records_.fail("there is no node " + std::to_string(tag));
      if (k < type.corners) corners[k] = vertex->second;
    }
    if (type.dimension == 2) {
      addPolygon(file_, std::span(corners).first(type.corners));
      records_.failIf(whyTooMany(0, static_cast<double>(file_.triangles.size())));
    } else if (type.dimension == 3) {
      if (file_.tetrahedra.size() == limits::kTetrahedra) {
        records_.fail("more tetrahedra than the limit of " + std::to_string(limits::kTetrahedra));
      }
      file_.tetrahedra.push_back(corners);
    }
  }

  void useBoundary() {
    std::vector<Corners>& all = file_.tetrahedra;
    int inverted = 0;
    for (Corners& corners : all) {
      if (volumeOf(corners, file_.positions) >= 0) continue;
      std::swap(corners[2], corners[3]);
      ++inverted;
    }
    if (inverted > 0)
      file_.notes.push_back("turned " + counted(inverted, "tetrahedron", "tetrahedra") + " right side out");

    // Version 2 lists an element again for each physical group that it is in.
    const auto sorted = [](Corners corners) {
      std::ranges::sort(corners);
      return corners;
    };
    std::ranges::stable_sort(all, {}, sorted);
    const auto repeats = std::ranges::unique(all, {}, sorted);
    if (!repeats.empty())
      file_.notes.push_back("dropped " +
                            counted(std::ssize(repeats), "repeated tetrahedron", "repeated tetrahedra"));
    all.erase(repeats.begin(), repeats.end());
    file_.triangles = boundaryOf(all);
  }

  Records records_;
  int version_ = 0;
  Scalar size_ = Scalar::Uint64;  // Of counts and tags.
  std::unordered_map<int, int> vertexOfTag_;
  MeshFile file_;
};

}  // namespace

MeshFile readGmsh(std::string_view bytes) { return GmshReader(bytes).read(); }

}  // namespace pleat
