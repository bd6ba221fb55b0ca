#include <algorithm>
#include <iterator>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "geometry/exact/surface.hpp"
#include "geometry/polygon.hpp"
#include "geometry/shapes.hpp"
#include "io/formats/hints.hpp"
#include "io/formats/mesh_file.hpp"
#include "io/text.hpp"
#include "realtime/solver.hpp"
#include "scene/scene.hpp"
#include "textbook/registry.hpp"

namespace pleat::cli {
namespace {

std::string sizeOf(size_t vertices, size_t triangles) {
  return counted(static_cast<long long>(vertices), "vertex", "vertices") + ", " +
         counted(static_cast<long long>(triangles), "triangle", "triangles");
}

/// A face that the file repeats is crossed each time.
std::vector<Triangle> facesWithArea(const Mesh& input, const Welded& welded) {
  const std::vector<Vec3d>& x = welded.mesh.positions;
  std::vector<Triangle> faces;
  for (Triangle face : input.triangles) {
    for (int& corner : face) corner = welded.mergedVertex[corner];
    if (hasArea(x[face[0]], x[face[1]], x[face[2]])) faces.push_back(face);
  }
  return faces;
}

std::vector<Edge> linesWithLength(const MeshFile& input, const Welded& welded) {
  std::vector<Edge> lines;
  for (const auto& [a, b] : input.lines) {
    const Edge line{welded.mergedVertex[a], welded.mergedVertex[b]};
    if (line[0] != line[1]) lines.push_back(line);
  }
  return lines;
}

int checkMesh(const std::string& file, const Console& console) {
  const MeshFile input = orThrow(readMeshOrLines(readFile(pathFrom(file)), file, filesIn({})));
  const Welded welded = weld(input);
  const std::vector<Triangle> faces = facesWithArea(input, welded);
  const std::vector<Edge> lines = linesWithLength(input, welded);
  const exact::Surface surface(welded.mesh.positions, faces, lines);
  const exact::Tally tally = surface.meetings(surface);

  std::vector<std::string> warnings = input.notes;
  for (const std::string& repair : describeRepairs(welded)) warnings.push_back(repair);
  if (tally.touching > 0) {
    warnings.push_back(counted(tally.touching, "edge touches", "edges touch") + " a triangle with no gap");
  }
  for (const std::string& warning : warnings) console.err << file << ": warning: " << warning << '\n';
  const Bounds bounds = boundsOfFaces(input);
  for (const auto& hint : {hintOnUnits(bounds, kLargestLikelyBody), hintOnAxes(bounds)}) {
    if (hint && !input.triangles.empty()) console.err << file << ": hint: " << *hint << '\n';
  }
  console.out << file << ": " << counted(tally.crossing, "crossing", "crossings") << " ("
              << (input.tetrahedra.empty()
                      ? ""
                      : counted(std::ssize(input.tetrahedra), "tetrahedron", "tetrahedra") + ", ")
              << (lines.empty() ? "" : counted(std::ssize(lines), "line", "lines") + ", ")
              << sizeOf(input.positions.size(), input.triangles.size()) << "; welded, "
              << sizeOf(welded.mesh.positions.size(), welded.mesh.triangles.size()) << ")\n";
  return tally.crossing > 0 ? kFailed : kDone;
}

int checkScene(const std::string& file, const Console& console) {
  std::vector<std::string> hints;
  Scene scene = orThrow(loadScene(readFile(pathFrom(file)), optionsForScene(file), &hints));
  // A run would give these in its first frame.
  if (isRealtime(scene.model.solver))
    std::ranges::copy(exemptionWarnings(scene.model), std::back_inserter(scene.warnings));
  size_t vertices = 0;
  size_t triangles = 0;
  for (const Body& body : scene.model.bodies) {
    vertices += body.particleOfVertex.size();
    triangles += body.triangles.size();
  }
  for (const std::string& warning : scene.warnings) console.err << file << ": warning: " << warning << '\n';
  for (const std::string& hint : hints) console.err << file << ": hint: " << hint << '\n';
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
