// The solver counts operations, never time, so that every machine takes the same decisions. The
// weights make one unit about a nanosecond on a desktop processor.
#pragma once

namespace pleat::realtime {

using Work = long long;

/// All that this thread has done. An island takes its frame on one thread and reads the difference, so the
/// shares of a parallel loop leave the counting to their caller.
inline thread_local Work workDone = 0;

constexpr Work kNoLimit = Work{1} << 60;

namespace cost {
constexpr Work kParticleStep = 2;          // Integrating one particle.
constexpr Work kTriangleBatch = 25;        // The forces of four triangles.
constexpr Work kHingeBatch = 40;           // Those of four hinges, or of four joints of a cable.
constexpr Work kMatrixEntry = 3;           // One entry of a Cholesky factor, in a solve.
constexpr Work kSpringBatch = 20;          // Solving four exact springs.
constexpr Work kCellBatch = 40;            // Solving four tetrahedra.
constexpr Work kCableSegment = 10;         // Measuring and moving one.
constexpr Work kImplicitJoint = 60;        // Setting its rows in the solve of a cable.
constexpr Work kAttachment = 150;          // Following and closing one.
constexpr Work kAirFace = 6;               // Blowing on one.
constexpr Work kRigidContact = 20;         // Checking one.
constexpr Work kRigidLinearisation = 150;  // Finding its closest points.
constexpr Work kContactBatch = 30;         // Solving four contacts.
constexpr Work kLinearisation = 60;        // Finding four contacts' closest points.
constexpr Work kContactSetUp = 50;         // Recalling, colouring and remembering one contact.
constexpr Work kPrimitiveGroup = 10;       // Keeping four particles out of a solid.
constexpr Work kObstacleVertex = 4;        // Placing one.
constexpr Work kPosedVertex = 30;          // Skinning one.
constexpr Work kLeafFit = 120;             // Bounding four elements.
constexpr Work kNodePair = 40;             // Sixteen box tests.
constexpr Work kPrismTest = 12;            // One vertex against four prisms.
constexpr Work kElementPair = 25;          // Seeking an axis between two elements.
constexpr Work kFeaturePair = 16;          // Clearing one pair in floats.
constexpr Work kFan = 25;                  // Checking that one fan is flat.
constexpr Work kAdvancement = 70;          // One step of conservative advancement in doubles.
constexpr Work kHitProjection = 10;        // Pushing one hit apart.
}  // namespace cost

}  // namespace pleat::realtime
