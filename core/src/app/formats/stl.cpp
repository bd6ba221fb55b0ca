// STL, as text or binary. Every facet has its own three vertices.
#include <algorithm>

#include "app/formats/readers.hpp"
#include "app/formats/records.hpp"
#include "app/text.hpp"
#include "geometry/polygon.hpp"

namespace pleat {
namespace {

constexpr size_t kTitleBytes = 80;
constexpr size_t kFacetBytes = 50;

MeshFile readBinary(std::string_view bytes) {
  Records records(bytes);
  records.setBinary(std::endian::little);
  records.skipBytes(kTitleBytes);
  const double facets = records.number(Scalar::Uint32);
  const size_t room = (bytes.size() - kTitleBytes - 4) / kFacetBytes;
  if (facets > static_cast<double>(room)) {
    records.fail("the header promises " + exactDigits(facets) + " facets, but the file has room for " +
                 std::to_string(room) + "; it is cut short, or not STL");
  }
  records.failIf(whyTooMany(3 * facets, facets));

  MeshFile file;
  for (int facet = 0; facet < facets; ++facet) {
    records.skipBytes(12);  // The normal.
    for (int corner = 0; corner < 3; ++corner) file.positions.push_back(records.position(Scalar::Float32));
    records.skipBytes(2);  // A colour, in some programs.
    file.triangles.push_back({3 * facet, 3 * facet + 1, 3 * facet + 2});
  }
  return file;
}

MeshFile readText(std::string_view text) {
  constexpr auto kSkipped =
      std::to_array<std::string_view>({"solid", "endsolid", "end", "facet", "outer", "endfacet", "color"});
  Records records(text);
  MeshFile file;
  std::vector<int> loop;
  for (const Words* words = &records.line(); !words->empty(); words = &records.line()) {
    const std::string keyword = lowerCase(words->front());
    if (keyword == "vertex") {
      loop.push_back(static_cast<int>(file.positions.size()));
      records.failIf(whyTooMany(loop.back() + 1, 0));
      records.resumeAfter(1);
      file.positions.push_back(records.position(Scalar::Float64));
      records.end();
    } else if (keyword == "endloop") {
      records.failIf(whyNoPolygon(loop.size()));
      addPolygon(file, loop);
      loop.clear();
    } else if (std::ranges::count(kSkipped, keyword) == 0) {
      records.fail(quote(words->front()) + " is not an STL statement");
    } else if (!loop.empty()) {
      records.fail(R"("endloop" is missing before this line)");
    }
  }
  if (!loop.empty()) records.fail("the file ends within a facet; it may have been cut short");
  return file;
}

}  // namespace

MeshFile readStl(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw Fault("the file is UTF-16; save it as UTF-8 text");
  }
  // Binary files may start with "solid" too, but the count of their facets has a zero byte.
  const bool binary = bytes.substr(0, kTitleBytes + 4).find('\0') != std::string_view::npos;
  return binary ? readBinary(bytes) : readText(bytes);
}

}  // namespace pleat
