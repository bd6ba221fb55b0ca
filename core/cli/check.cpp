#include <algorithm>
#include <ostream>

#include "app/obj.hpp"
#include "app/scene.hpp"
#include "app/text.hpp"
#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "geometry/exact/surface.hpp"
#include "geometry/weld.hpp"

namespace pleat::cli {
namespace {

std::string sizeOf(size_t vertices, size_t triangles) {
  return counted(static_cast<long long>(vertices), "vertex", "vertices") + ", " +
         counted(static_cast<long long>(triangles), "triangle", "triangles");
}

int checkMesh(const std::string& file, const Console& console) {
  const Mesh input = orThrow(readObj(readFile(file), file));
  const Welded welded = weld(input);
  const exact::Surface surface(welded.mesh.positions, welded.mesh.triangles);
  const exact::Tally tally = surface.meetings(surface);

  std::vector<std::string> warnings = describeRepairs(welded);
  if (tally.touching > 0) {
    warnings.push_back(counted(tally.touching, "edge touches", "edges touch") + " a triangle with no gap");
  }
  for (const std::string& warning : warnings) console.err << file << ": warning: " << warning << '\n';
  console.out << file << ": " << counted(tally.crossing, "crossing", "crossings") << " ("
              << sizeOf(input.positions.size(), input.triangles.size()) << "; welded, "
              << sizeOf(welded.mesh.positions.size(), welded.mesh.triangles.size()) << ")\n";
  return tally.crossing > 0 ? kFailed : kDone;
}

int checkScene(const std::string& file, const Console& console) {
  const Scene scene = orThrow(loadScene(readFile(file), optionsForScene(file)));
  size_t vertices = 0;
  size_t triangles = 0;
  for (const Body& body : scene.model.bodies) {
    vertices += body.particleOfVertex.size();
    triangles += body.triangles.size();
  }
  for (const std::string& warning : scene.warnings) console.err << file << ": warning: " << warning << '\n';
  console.out << file << ": valid (" << sizeOf(vertices, triangles) << ", "
              << counted(frameCount(scene.model), "frame", "frames") << ")\n";
  return kDone;
}

}  // namespace

int check(const std::vector<std::string>& files, const Console& console) {
  int worst = kDone;
  for (const std::string& file : files) {
    try {
      worst = std::max(worst, hasMeshExtension(file) ? checkMesh(file, console) : checkScene(file, console));
    } catch (const std::runtime_error& error) {
      console.err << error.what() << '\n';
      worst = kBadInput;
    }
  }
  return worst;
}

}  // namespace pleat::cli
