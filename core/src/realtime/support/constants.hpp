// The constants that shape the real-time solver's motion, each with its unit and its reason. What stands
// beside its loop instead sets only the cost, or how closely the same equations are solved: the size of a
// task, the end of an inner iteration, or a guard against rounding.
#pragma once

#include "realtime/support/work.hpp"

namespace pleat::realtime {

// Substeps

/// Substeps per second, at the default tolerance. A second of free fall is then off by g / (2 × rate), which
/// is 2 mm.
constexpr double kMinSubstepRate = 2400;
/// Substeps are taken again if they needed this many times their rate, which is about twice the tolerated
/// error.
constexpr double kRejectionRatio = 1.4;
/// s, for which stretching keeps the highest rate that it has needed, and in which a rate then falls by a
/// factor of e. A material that softened and stiffened in time with its swing would pump it up.
constexpr double kRateMemory = 0.3;
/// Collision steps by which a rising rate is raised ahead of its need. Cloth gains energy if it stiffens
/// under load.
constexpr double kRateLookAhead = 2;
/// In multiples of the least rate. Keyframes can overload a contact or a strain limit at any rate, so there
/// must be an end.
constexpr double kMaxConstraintRate = 16;
/// Times that, for a cable with a strain limit among heavy bodies. It serves a load of a thousand times its
/// mass.
constexpr double kJerkedCableRate = 8;
/// Substeps at the least rate in which cloth turns little, and the ringing of its velocities averages out.
/// Bending, the wind and the error estimate are updated at least this often.
constexpr int kSlowSteps = 8;

/// s, for which an island must stay still before it sleeps. That is half a swing of a pendulum of 1 m.
constexpr double kRestTime = 1;

// Materials

/// In substeps: how far ahead an element looks. That stills what is too fast for the substep to follow, such
/// as triangles that snap from slack to taut, and would keep shaken cloth buzzing.
constexpr float kLead = 0.15F;
/// θ: the fraction of this substep's pushes so far that a triangle sees. Newmark's method is stable at any
/// substep from (1 + 2 kLead) / 4 on. This keeps a quarter of the lead in reserve, and much more only adds to
/// the error.
constexpr float kForesight = (1 + 3 * kLead) / 4;
/// Substeps at the least rate by which damping may lag, which is 10 ms. Damping that acted at once would need
/// far shorter substeps.
constexpr double kDampingLagSteps = 24;
/// The sweep stiffens a thin triangle most across its length, and not at all along it. The mean is made up
/// for, which leaves this fraction at the triangle's true rate, at most.
constexpr double kSweepResidual = 0.12;
/// The most that (ω h)² × gain may be, for one triangle on its corners' whole masses. The sweep is stable up
/// to between 2.4 and 3.2, by the mesh and Poisson's ratio.
constexpr double kMembraneStabilityLimit = 2.2;
/// The same for the highest mode of bending, of a sheet or a cable. Symplectic Euler allows 4, and in a fold
/// the stretching pulls the same way.
constexpr double kBendingStabilityLimit = 3;
/// The most that n³ (r h)² may be, if bending that needs the rate r is held for n substeps of length h. In a
/// linear analysis of a direct solve, the stretching starts to ring at 5.4.
constexpr double kHeldBendingLimit = 4.5;
/// Times tension × h² / length: the least mass, for each of its segments, with which a node of a taut cable
/// does not ring sideways.
constexpr double kMassPerPull = 2.5;
/// rad. A joint of a cable that turns by this much more than its neighbour at rest is a corner. To round it
/// off would give it a play of a twenty-fifth of that, which is about the tolerance.
constexpr double kCornerTurn = 0.1;
/// Times as much as an explicit substep, that one costs if a cable with corners bends implicitly. So such a
/// cable is stepped explicitly up to this many times the least rate.
constexpr double kImplicitBendingCost = 3;
/// s, in which a material that has become stiffer gives up its excess strain, and a cable its drift. A wave
/// crosses a sheet in about that long at the least rate.
constexpr float kStiffeningTime = 0.1F;
/// The least that the rest shape of compressed cloth is scaled by meanwhile. A crushed triangle would lose
/// its shape altogether.
constexpr float kLeastRestScale = 0.5F;
/// The fraction of a strain limit that is kept in reserve, because contacts act after the limit does.
constexpr double kStrainLimitMargin = 0.15;

// Contacts

/// The least fraction of a gap that counts. Within it a contact is closed, two contacts are one, a loose pin
/// is back in its place, and CCD sees a hit. A contact that has lost more is under load.
constexpr float kTouch = 0.02F;
/// The fraction of its gap that a contact may lose under load. Contacts are solved often enough for that, and
/// an obstacle that pinches a body stops there.
constexpr float kAllowedPenetration = 0.25F;
/// Thicknesses per second at which overlap is undone. Any faster, and bodies would be thrown apart.
constexpr float kOverlapRecoveryRate = 10;
/// Between two surfaces, the allowed penetration is won back at only this fraction of that rate, and so is
/// the whole gap between two edges. Each push does work, and a flap that was pushed briskly whenever it
/// landed would never rest.
constexpr float kSlowRecovery = 0.03F;
/// m/s. A slower approach does not bounce, so that bodies come to rest.
constexpr float kMinImpactSpeed = 0.2F;
/// In gaps: how far the search looks, and how far a contact opens before it is dropped. That allows for
/// motion that was not foreseen.
constexpr float kContactReach = 1.1F;
/// Of a gap. A pair that the CCD pass finds nearer becomes a contact, since the search looks for few pairs of
/// edges.
constexpr float kNearFraction = 0.4F;
/// No push moves anything by more than this many times the overlap that it undoes. A contact that rests
/// almost wholly on pins would lever its free particle far away, and a body that is being crushed would be
/// shot out sideways.
constexpr float kMaxLeverage = 4;
/// Thicknesses. An obstacle's face is cut if it is wider, since floats could not find its nearest point.
constexpr double kWidestFace = 5000;

// Contacts of rigid bodies

/// The fraction of an overlap that one substep undoes (Baumgarte's factor). With more, what the sweeps leave
/// undone would make a tall stack sway ever wider.
constexpr double kRigidRecoveryFraction = 0.02;
/// Times its stiffness on the way in, for a contact that has sunk under a load and opens again. That stills a
/// load that rocks. With much more, each tremor would let it sink a little.
constexpr double kUnloadingStiffness = 4;
/// Pairs between rigid bodies beyond these are left to the CCD pass. Boxes that are packed flush have fewer.
/// Bodies that start in one place have as many as the square of their number, and would never finish a frame.
constexpr int kMaxRigidPairsPerParticle = 64;
/// Layers of cloth under a rigid body whose contacts are solved with its own. Each makes that dearer.
constexpr int kMaxSupportLayers = 4;

// Collision steps, and the repair of hits

/// s. Over longer, the straight path that the CCD pass tests is too unlike the true one.
constexpr double kMaxCollisionStep = 1.0 / 60;
/// Edge lengths. To put a particle back by more, without the rest of its body, would tear the cloth.
constexpr float kTearingDistance = 2;
/// Calm collision steps before a length that has just failed is tried again.
constexpr int kCalmStepsAfterFailure = 6;
/// The work that a frame may spend on retries after a jam, in multiples of its substeps' at the least rate.
constexpr Work kRetryBudget = 32;
/// Operations, as in work.hpp: the least of that budget. A small scene can afford many more retries.
constexpr Work kMinRetryBudget = 40'000'000;
/// Of a gap: what a repair restores. It only has to end the hit, and contacts win back the rest gently.
constexpr double kRepairedFraction = 0.125;
/// Rounds of pushing hits apart and testing again, before a collision step is rejected. After as many rounds,
/// the fail-safe stops whole bodies.
constexpr int kRepairRounds = 10;
/// A collision step that needs no more rounds is calm. After them, repair takes the hits to be stubborn
/// (pushApart), and the fail-safe stops a hit's neighbours too.
constexpr int kGentleRounds = 2;
/// The furthest that repair may move a particle, as a fraction of its repair scale, which for cloth is its
/// edge length. Moving it further would strain the cloth and add energy, so the collision step is halved
/// instead.
constexpr float kMaxRepairDistance = 0.5F;

// Pins, joins, obstacles and the grab, where they give way

/// m/s²: what the grab, a loose pin, an open join or the recovery of a cable's contact can do to the whole
/// body that it moves. Six times gravity lifts it briskly, and tears no cloth.
constexpr float kDriveAcceleration = 60;
/// m/s²: just enough to lift the body. The grab pulls no harder while keyframes move anything that it may
/// pull against, and nor does a pin whose cloth or contacts are at their limit.
constexpr float kLiftingAcceleration = 12;
/// m/s²: the same for a join or a pin that is closed or nearly so, since a taut body pulls with many times
/// its weight.
constexpr double kHoldingAcceleration = 1200;
/// Thicknesses, within which a join or a pin is nearly closed.
constexpr float kNearlyClosed = 10;
/// m/s at which a join that is open closes, so that a seam does not fling the cloth that it draws.
constexpr double kClosingSpeed = 1;
/// The grab holds one in this many of a sheet's particles. A single one would be drawn out in a spike.
constexpr int kParticlesPerGrabbed = 200;
/// Pins stop at this root mean square strain of cloth that is wrung tight, at about which woven fabric tears.
constexpr double kUnbearableStrain = 0.06;
/// The strain of one edge at which a pin on a skin comes loose. It is far more, since a load gathers at a
/// pin.
constexpr double kTearingStrain = 0.2;
/// m/s. A pin that would gain this within a collision step is taken to jump. It would stretch cloth by half,
/// since sound crosses the default fabric at 100 m/s.
constexpr double kJumpSpeed = 50;
/// m/s. No limb gains this within a frame, so an animation that does has jumped.
constexpr double kPoseJumpSpeed = 10;
/// s, in which anything that has been left behind its target closes the distance by a factor of e.
constexpr double kCatchUpTime = 0.04;
/// m/s, so that catching up comes to an end.
constexpr double kMinCatchUpSpeed = 0.2;
/// m/s, for what follows keyframes or an animation. Cloth can follow that, and is not flung.
constexpr double kMaxCatchUpSpeed = 3;

// Putting a garment back

/// A garment is astray if this fraction of it lies behind its pins. Less is only a corner that has caught.
constexpr double kAstrayFraction = 0.05;
/// Of the figure's size: how far behind. Cloth that hugs a waist or a neck lies a little behind anyway.
constexpr double kAstrayDepth = 0.07;
/// Of the angle by which the figure may lean. Beyond that, gravity may rightly take cloth round it.
constexpr double kUprightCosine = 0.7;
/// Of its height at the start. A figure that is lower sits or crouches, which rightly bunches a skirt up.
constexpr double kStandingHeight = 0.9;
/// The fraction of a garment's length that is pulled home at a time. All of it would press on the figure.
constexpr double kSmoothingBand = 0.3;
/// s: longer than a garment takes to swing from side to side. It is put back once it has been astray for this
/// long, and the band takes as long from the pins to the hem, so that the cloth beyond it can follow.
constexpr double kSwingTime = 0.55;

}  // namespace pleat::realtime
