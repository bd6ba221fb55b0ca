// The constants that shape the real-time solver's motion, each with its unit and its reason. Those that only
// set the size of a batch or a task, or how far an inner iteration goes, stand beside their loops.
#pragma once

namespace pleat::realtime {

// Substeps

/// Substeps are taken again if they needed this many times their rate, which is about twice the tolerated
/// error.
constexpr double kRejectionRatio = 1.4;
/// The same for the rate of contacts. A whole gap has then been lost, or nearly.
constexpr double kContactRejectionRatio = 1.9;
/// s, in which a rate that is no longer needed falls by a factor of e.
constexpr double kRateDecayTime = 0.3;
/// s, for which stretching keeps the highest rate that it has needed. A material that softened and stiffened
/// in time with its swing would pump it up.
constexpr double kRateHoldTime = 0.3;
/// In multiples of the least rate. Keyframes can overload a contact or a strain limit at any rate, so there
/// must be an end.
constexpr double kMaxConstraintRate = 16;
/// Substeps at the least rate between two evaluations of bending. Cloth turns too far in more.
constexpr double kMaxStepsPerBending = 8;
/// Likewise for the wind, whose force changes slowly.
constexpr int kStepsPerGust = 4;
/// Likewise for the error estimate, which costs a third of a substep.
constexpr int kStepsPerErrorCheck = 10;

/// An island sleeps once no particle has strayed by this many thicknesses, which is 10 µm by default,
constexpr double kRestDistance = 0.0025;
/// for this many seconds. That is longer than half a swing of a pendulum of 1 m.
constexpr double kRestTime = 1;

// Materials

/// θ: the share of this substep's pushes so far that a triangle sees. Newmark's method is stable at any
/// substep from (1 + 2 kLead) / 4 on, and much more only adds to the error.
constexpr float kForesight = 0.36F;
/// In substeps: how far ahead a triangle looks along the velocities. Without that it would be late each time
/// that it went from slack to taut, and cloth that had been shaken hard would keep buzzing.
constexpr float kLead = 0.15F;
/// The most that (ω h)² × gain may be, for one triangle on its corners' whole masses. The sweep is stable up
/// to between 2.4 and 3.2, by the mesh and Poisson's ratio.
constexpr double kMembraneStabilityLimit = 2.2;
/// The same for the highest mode of bending. Symplectic Euler allows 4, and in a fold the membrane pulls the
/// same way.
constexpr double kPlateStabilityLimit = 3;
/// The same for the bending of cables, equal to what a direct solve leaves.
constexpr double kRodStabilityLimit = 2;
/// s, in which cloth that has become stiffer gives up its excess strain. A wave crosses a sheet in about that
/// long at the least rate.
constexpr float kStiffeningTime = 0.1F;
/// In tolerances: the fraction of a sheet's bending energy that may lie in triangles that are too soft.
constexpr double kSoftBendingFraction = 10;
/// Gauss–Seidel sweeps of the strain limits in one substep. If more are needed, the substeps get shorter.
constexpr int kMaxStrainLimitSweeps = 24;
/// The fraction of a strain limit that is kept in reserve, because contacts act after the limit does.
constexpr double kStrainLimitMargin = 0.15;
/// The fraction of its strain limit at which a cable is held, for the same reason.
constexpr double kCableLimitFraction = 0.95;
/// s, in which a segment that is beyond its limit returns. Within one substep, that would be a kick.
constexpr double kCableLimitRecoveryTime = 0.005;

// Contacts

/// In gaps: a contact that is nearer than this counts as closed.
constexpr float kClosed = 1.02F;
/// Thicknesses per second at which overlap is undone. Any faster, and bodies would be thrown apart.
constexpr float kOverlapRecoveryRate = 10;
/// The last fraction of a gap between two surfaces is won back at only this fraction of that rate.
constexpr float kSlowFraction = 0.3F, kSlowRecovery = 0.03F;
/// m/s. A slower approach does not bounce, so that bodies come to rest.
constexpr float kMinImpactSpeed = 0.2F;
/// The fraction of its gap that a contact may lose under load. Contacts are solved often enough for that.
constexpr double kAllowedPenetration = 0.25;
/// Beyond these, a tight wad is left to the CCD pass.
constexpr int kMaxContactsPerParticle = 16;
/// The contact search predicts from the mean velocity over this many substeps at the least rate, since
/// velocities ring where tension fights contact.
constexpr int kDriftSteps = 4;
/// In gaps: how far from a face the search looks for vertices, which allows for motion that was not foreseen.
constexpr float kPrismReach = 1.1F;
/// The same for cables and rigid bodies, whose edges and points swing further.
constexpr float kPairReach = 1.25F;
/// The fraction of their reach by which neighbouring prisms overlap, so that no vertex falls between two.
constexpr float kPrismOverlap = 0.06F;
/// In gaps: a contact that the search would not find again is kept until it has opened this far.
constexpr float kKeptWithin = 1.1F;
/// rad. Long edges that rock by this much keep their contact, since no vertex is near to catch them when they
/// land.
constexpr float kRockingAngle = 0.01F;
/// Thicknesses. An obstacle's face is cut if it is wider, since floats could not find its nearest point.
constexpr double kWidestFace = 5000;

// Contacts of rigid bodies

/// Gauss–Seidel sweeps in one substep.
constexpr int kMaxRigidSweeps = 60;
/// Sweeps end when none moves a contact by more than this fraction of the deepest overlap.
constexpr double kRigidTolerance = 0.005;
/// They also end when none moves one by more than this fraction of its gap, which is near what floats can
/// show.
constexpr double kRigidResolution = 1e-5;
/// The fraction of an overlap that one substep undoes (Baumgarte's factor). With more, what the sweeps leave
/// undone would swing ever wider.
constexpr double kRigidRecoveryFraction = 0.1;
/// m/s that one conjugate-gradient step may give a particle. The next push undoes that, but leaves the
/// rounding of its floats.
constexpr double kMaxCorrectionSpeed = 2e4;
/// No push is larger than would move this many times all the mass by the deepest overlap. A body that is
/// being crushed would otherwise be shot out sideways.
constexpr double kMaxLeverage = 4;
/// Layers of cloth under a rigid body whose contacts are solved with its own.
constexpr int kMaxSupportLayers = 4;
/// In gaps, and in radians: two contacts that differ by less are one, and would only share its load.
constexpr double kSamePlace = 0.01;

// Collision steps, and the repair of hits

/// s. Over longer, the straight path that the CCD pass tests is too unlike the true one.
constexpr double kMaxCollisionStep = 1.0 / 60;
/// Edge lengths in a collision step. Up to this, stopping a few particles tears nothing.
constexpr double kGentleTravel = 2;
/// A collision step that would have fewer substeps takes finer ones.
constexpr int kMinSubstepsPerCollisionStep = 8;
/// A collision step is calm, and the next may be longer, if its repair took no more rounds than this.
constexpr int kCalmRounds = 3;
/// A calm one also has no more hits than this.
constexpr int kCalmHits = 20;
/// And its repair moved no particle by more than this fraction of its repair scale.
constexpr float kCalmPush = 0.2F;
/// After a collision step with more hits than this, the next is shorter.
constexpr int kBusyHits = 200;
/// Calm collision steps before a length that has just failed is tried again.
constexpr int kCalmStepsAfterFailure = 6;
/// Rounds of pushing hits apart and testing again, before a collision step is rejected.
constexpr int kRepairRounds = 10;
/// Gauss–Seidel sweeps over the hits in one round.
constexpr int kRepairSweeps = 8;
/// The furthest that repair may move a particle, as a fraction of its repair scale, which for cloth is its
/// edge length. Moving it further would strain the cloth and add energy, so the collision step is halved
/// instead.
constexpr float kMaxRepairDistance = 0.5F;
/// Later rounds treat all particles as equally heavy, so that a light layer is not lost between heavy ones.
constexpr int kRoundsWithTrueMasses = 2;
/// Rounds of the fail-safe before it stops a hit's neighbours too.
constexpr int kRoundsBeforeNeighbours = 2;
/// And before it stops whole bodies.
constexpr int kRoundsBeforeParts = 12;
/// Edge lengths. The fail-safe puts no particle back further without the rest of its body.
constexpr float kTearingDistance = 3;

// Pins, joins, obstacles and the grab, where they give way

/// m/s²: what the grab, a loose pin or an open join can do to the whole body that it pulls. Six times gravity
/// lifts it briskly, and tears no cloth.
constexpr float kDriveAcceleration = 60;
/// m/s²: the same for the grab while keyframes move anything that it may pull against. It can still lift the
/// body.
constexpr float kGentleGrabAcceleration = 12;
/// m/s²: the same for a join or a pin that is closed or nearly so, since a taut body pulls with many times
/// its weight.
constexpr double kHoldingAcceleration = 1200;
/// m/s at which a join that is open closes.
constexpr double kClosingSpeed = 1;
/// The fraction of its body's size within which a loose pin is nearly closed.
constexpr float kNearPinFraction = 0.05F;
/// Thicknesses from its place at which a loose pin locks again.
constexpr float kLockingDistance = 0.02F;
/// m/s. A pin that would gain this within a collision step is taken to jump. It would stretch cloth by half,
/// since sound crosses the default fabric at 100 m/s.
constexpr double kJumpSpeed = 50;
/// m/s that such a pin gains instead.
constexpr double kEasedSpeed = 5;
/// The grab holds one in this many of a sheet's particles. A single one would be drawn out in a spike.
constexpr int kParticlesPerGrabbed = 200;
/// Pins that pull slow down once contacts lose more than kAllowedPenetration at their highest rate, and stop
/// at this fraction of the gap.
constexpr double kUnbearablePenetration = 0.5;
/// They also slow down from this root mean square strain of cloth that is wrung tight.
constexpr double kBearableStrain = 0.04;
/// And stop at this, at about which woven fabric tears.
constexpr double kUnbearableStrain = 0.06;
/// The fraction of its gap by which an obstacle that gives way keeps pressing what it pinches.
constexpr float kPinchPenetration = 0.3F;
/// The fraction of its gap that a contact between two obstacles must lose to count as pinched.
constexpr float kNoticedPenetration = 0.02F;
/// Two obstacles pinch what lies between them if the cosine between their pushes is under this.
constexpr float kFacingCosine = -0.3F;
/// Thicknesses that an obstacle may advance once what stopped it is no longer felt. That doubles with each
/// collision step.
constexpr float kFirstAllowance = 0.05F;
/// Thicknesses of such allowance at which the stop is forgotten.
constexpr float kLastAllowance = 20;
/// s, in which a pin's or an obstacle's lag behind its keyframes falls by a factor of e.
constexpr double kCatchUpTime = 0.15;
/// m/s, so that catching up comes to an end.
constexpr double kMinCatchUpSpeed = 0.25;
/// m/s, so that it does not fling what it meets.
constexpr double kMaxCatchUpSpeed = 5;

// Obstacles that deform

/// In gaps: how far a body sinks into a deforming obstacle before that gives way. It is less than the
/// depth at which contacts are solved more often, which would not make room.
constexpr float kYieldDepth = 0.15F;
/// s, in which the lag of a vertex that has given way falls by a factor of e.
constexpr double kLagTime = 0.05;
/// m/s. No limb gains this within a frame, so an animation that does has jumped.
constexpr double kPoseJumpSpeed = 10;
/// m/s: how fast the furthest vertex then heads for the new pose. Cloth can follow that.
constexpr double kPoseCatchUp = 3;

}  // namespace pleat::realtime
