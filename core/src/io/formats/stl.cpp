// STL, as text or binary. Every facet has its own three vertices.
#include <algorithm>
#include <utility>

#include "io/formats/readers.hpp"
#include "io/formats/records.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

constexpr size_t kTitleBytes = 80;
constexpr size_t kFacetBytes = 50;

/// Whether these bytes are whole facets, rather than padding or something that a program has appended.
bool areFacets(std::string_view bytes) {
  if (bytes.size() % kFacetBytes != 0) return false;
  bool isPadding = true;
  for (; !bytes.empty(); bytes.remove_prefix(kFacetBytes)) {
    for (size_t at = 12; at < 48; at += 4) {
      const double coordinate = decode(bytes.substr(at), Scalar::Float32);
      if (whyNoCoordinate(coordinate)) return false;
    }
    const std::string_view corners = bytes.substr(12, 36);
    if (corners.substr(0, 12) != corners.substr(12, 12)) isPadding = false;
  }
  return !isPadding;
}

MeshFile readBinary(std::string_view bytes) {
  Records records(bytes);
  records.setBinary(std::endian::little);
  records.skipBytes(kTitleBytes);
  double facets = records.number(Scalar::Uint32);
  const size_t room = (bytes.size() - kTitleBytes - 4) / kFacetBytes;
  if (facets > static_cast<double>(room)) {
    records.fail("the header promises " + exactDigits(facets) + " facets, but the file has room for " +
                 std::to_string(room) + "; it is cut short, or not STL");
  }
  MeshFile file;
  // A program that writes facets as they come may never go back to count them.
  const std::string_view rest = bytes.substr(kTitleBytes + 4 + static_cast<size_t>(facets) * kFacetBytes);
  if (areFacets(rest)) {
    file.notes.push_back("read " + counted(static_cast<long long>(room), "facet", "facets") +
                         ", though the header counts " + exactDigits(facets));
    facets = static_cast<double>(room);
  } else if (rest.size() >= kFacetBytes) {
    file.notes.push_back("left " + std::to_string(rest.size()) +
                         " bytes unread, after the facets that the header counts");
  }
  records.failIf(whyTooMany(3 * facets, facets));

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
  Polygons polygons;
  std::vector<Polygons::Corner> loop;
  std::string keyword;
  bool isEnded = false;
  for (const Words* words = &records.line(); !words->empty(); words = &records.line()) {
    const std::string previous = std::exchange(keyword, lowerCase(words->front()));
    // Some programs write "end solid". After "endloop", it is what a cut has left of "endfacet".
    isEnded = keyword == "endsolid" || (keyword == "end" && previous != "endloop");
    if (keyword == "vertex") {
      loop.push_back({static_cast<int>(file.positions.size())});
      records.failIf(whyTooMany(loop.back().vertex + 1, 0));
      records.resumeAfter(1);
      file.positions.push_back(records.position(Scalar::Float64));
      records.end();
    } else if (keyword == "endloop") {
      records.failIf(polygons.add(loop));
      loop.clear();
    } else if (std::ranges::count(kSkipped, keyword) == 0) {
      records.fail(quote(words->front()) + " is not an STL statement");
    } else if (!loop.empty()) {
      records.fail(R"("endloop" is missing before this line)");
    }
  }
  if (!loop.empty() || keyword == "facet" || keyword == "outer")
    records.fail("the file ends within a facet; it may have been cut short");
  if (!isEnded) file.notes.emplace_back(R"(the file ends without "endsolid"; it may have been cut short)");
  polygons.addTo(file);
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
