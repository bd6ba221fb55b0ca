// Changes to a model that has been running, and to its state with it. A solver takes the result over by
// Solver::successor.
#pragma once

#include "model/solver.hpp"

namespace pleat {

/// Adds `shift` to the number of each of the body's particles.
void shiftParticles(Body& body, int shift);

/// Gives `state` the start of whatever the model has beyond it. From an empty state, that is the scene's
/// start.
void extendState(const Model& model, State& state);

/// Makes what was to happen at time 0 happen at `time`.
void delay(Pin& pin, double time);
void delay(Obstacle& obstacle, double time);

/// The obstacles, as if they started where they now are.
std::vector<Obstacle> obstaclesAsReached(const Model& model, const State& state);

/// Its pins go with it. No join may hold it.
void eraseBody(int number, Model& model, State& state);
void eraseObstacle(int number, Model& model, State& state);
void erasePin(int number, Model& model, State& state);

/// Moves it at once, with its velocities, its pins and all that keyframes will do to it.
void teleportBody(int number, const Transform& move, Model& model, State& state);
void teleportObstacle(int number, const Transform& move, Model& model, State& state);

}  // namespace pleat
