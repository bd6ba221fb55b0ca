// The sizes past which input is refused. docs/scene-format.md lists them.
#pragma once

#include <cstddef>

namespace pleat::limits {

constexpr std::size_t kFileMegabytes = 64;
constexpr std::size_t kFileBytes = kFileMegabytes << 20;
constexpr int kNesting = 32;
constexpr int kVertices = 1'000'000;   // Of all bodies together; and again of all obstacles.
constexpr int kTriangles = 4'000'000;  // Likewise.
constexpr int kUvs = 3 * kTriangles;   // Of one file.
constexpr int kPolygonCorners = 1'000;
constexpr int kTetrahedra = 600'000;  // Of one file.
constexpr int kPrimitives = 100'000;  // That the nodes of one glTF file show.
constexpr int kJoints = 10'000;       // Of one skin in a glTF file.
constexpr int kBodies = 1'000;        // And as many obstacles.
constexpr int kPins = 10'000;         // Of one body.
constexpr double kCells = 50'000;     // Of all soft bodies together; each makes 12 tetrahedra.
constexpr double kCellsAlongSide = 1'000;
constexpr int kEvents = 1'000;
constexpr int kFrames = 1'000'000;
constexpr int kGltfFrames = 1'000;  // Written; a graphics card must hold a weight for each.
constexpr int kGltfMegabytes = 512;
constexpr int kSubsteps = 100'000;
constexpr int kFaults = 20;              // Reported at once.
constexpr double kMagnitude = 1e6;       // Of a coordinate, length, speed, angle or time.
constexpr double kFileCoordinate = 1e9;  // Of a mesh, in its own units.

/// The least thickness, as a fraction of the longest side of the box round any body. Floats are then over 150
/// times finer than the thickness.
constexpr double kThicknessPerExtent = 1e-5;

}  // namespace pleat::limits
