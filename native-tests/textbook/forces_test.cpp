#include <catch2/catch.hpp>
#include <cmath>

#include "support/collisions.hpp"
#include "support/scenes.hpp"
#include "textbook/dynamics/jacobian.hpp"
#include "textbook/dynamics/materials.hpp"

namespace pleat::test {
namespace {

constexpr const char* kEveryForce = R"({"version": 1, "solver": {"response": "none"},
  "wind": {"velocity": [3, 1, 2]},
  "bodies": [
    {"type": "cloth", "material": {"stretch": 50, "bend": 2, "damping": 0.1, "drag": 1},
     "mesh": {"positions": [0,0,0, 1,0,0, 0.3,0.4,1, 0.6,0.3,-1, 1.4,0.1,0.9], "triangles": [0,2,1, 0,1,3, 1,2,4]}},
    {"type": "cable", "path": [[0,2,0], [1,2,0], [2,2,0], [2.5,3,0.5]], "material": {"stretch": 30, "bend": 3, "damping": 0.2}},
    {"type": "springs", "particles": [{"position": [0,4,0]}, {"position": [1,4,0]}, {"position": [1,5,1]}],
     "springs": [{"ends": [0,1], "length": 0.5, "damping": 2}, {"ends": [1,2], "length": 3}, {"ends": [0,2], "length": 0}]}],
  "joins": [{"bodies": [0, 0], "pairs": [[[0,1,3,0.2,0.3], [1,2,4,0.5,0.1]]], "stiffness": 7}]})";

Vectors jittered(Vectors values, double size, unsigned seed) {
  Dice dice(seed);
  for (Vec3d& value : values) value += dice.vector() * size;
  return values;
}

/// ∂f/∂x · dx + ∂f/∂v · dv
Vectors predictedChange(const Forces& forces, const Vectors& x, const Vectors& v, Derivative derivative,
                        const Vectors& dx, const Vectors& dv) {
  Vectors change(x.size());
  differentiate(forces, x, v, {1, 0, derivative},
                [&](int i, int j, const auto& block) { change[i] += block() * dx[j]; });
  differentiate(forces, x, v, {0, 1, derivative},
                [&](int i, int j, const auto& block) { change[i] += block() * dv[j]; });
  return change;
}

double largest(const Vectors& values) {
  double most = 0;
  for (const Vec3d& value : values) most = std::max(most, norm(value));
  return most;
}

double innerProduct(const Vectors& a, const Vectors& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += dot(a[i], b[i]);
  return sum;
}

TEST_CASE("every force and its Jacobians equal finite differences") {
  // A hinge's Jacobian is only a bound, so the hinges are left to the next test.
  const Model model = modelFrom(kEveryForce, {"bodies.0.material.bend=0", "bodies.0.material.poisson=0.3"});
  const Forces windy = makeForces(model);
  Forces calm = windy;
  calm.air.reset();
  const Vectors zero(model.positions.size());
  const unsigned seed = GENERATE(1U, 2U, 3U);
  const Vectors x = jittered(model.positions, 0.2, seed);
  const Vectors v = jittered(zero, 1, seed + 10);
  constexpr double kH = 1e-5;  // Central differences are then good to about 1e-8 of forces near 100 N.

  for (size_t k = 0; k < 3 * x.size(); ++k) {
    CAPTURE(seed, k);
    Vectors unit = zero;
    unit[k / 3][static_cast<int>(k % 3)] = 1;
    const Vectors ahead = addScaled(x, unit, kH);
    const Vectors behind = addScaled(x, unit, -kH);
    const double slope = (calm.potentialEnergy(ahead) - calm.potentialEnergy(behind)) / (2 * kH);
    CHECK(innerProduct(calm.total(x, zero), unit) == Approx(-slope).margin(1e-6));

    const Vectors byPosition = addScaled(calm.total(ahead, zero), calm.total(behind, zero), -1);
    CHECK(largest(addScaled(predictedChange(calm, x, zero, Derivative::Exact, unit, zero), byPosition,
                            -0.5 / kH)) < 1e-5);
    const Vectors byVelocity =
        addScaled(windy.total(x, addScaled(v, unit, kH)), windy.total(x, addScaled(v, unit, -kH)), -1);
    CHECK(largest(addScaled(predictedChange(windy, x, v, Derivative::Exact, zero, unit), byVelocity,
                            -0.5 / kH)) < 1e-5);
  }
}

TEST_CASE("the forces of hinges, weaves and volumes are the slopes of their energies") {
  const Model model = modelFrom(R"({"version": 1, "solver": {"response": "none"}, "bodies": [
    {"type": "cloth", "grid": {"size": [2, 3], "vertices": [3, 4]}, "material": {"stretch": 50, "weft": 20, "shear": 5, "poisson": 0.3, "bend": 2}},
    {"type": "soft", "box": [1, 1, 1], "cell": 1, "position": [5, 0, 0], "material": {"young": 30, "density": 1}}]})");
  const Forces forces = makeForces(model);
  const Vectors zero(model.positions.size());
  const Vectors x = jittered(model.positions, 0.15, GENERATE(1U, 2U, 3U));
  for (unsigned seed = 10; seed < 20; ++seed) {
    const Vectors dx = jittered(zero, 1, seed);
    const double rise =
        forces.potentialEnergy(addScaled(x, dx, 1e-6)) - forces.potentialEnergy(addScaled(x, dx, -1e-6));
    CHECK(innerProduct(forces.total(x, zero), dx) == Approx(-rise / 2e-6).margin(1e-4));
  }
}

TEST_CASE("linearising finds the forces and their rate that the elements give one by one") {
  const Model model = modelFrom(kEveryForce, {"bodies.0.material.poisson=0.3"});
  Forces forces = makeForces(model);
  const Vectors zero(model.positions.size());
  const Vectors x = jittered(model.positions, 0.2, GENERATE(1U, 2U));
  const Vectors v = jittered(zero, 1, 11);
  const Derivative derivative = GENERATE(Derivative::Exact, Derivative::Definite);
  forces.setHingeRests(x, v);
  Vectors single = forces.external(x, v);
  for (const Element& element : forces.elements) addForce(element, x, v, single);
  REQUIRE(largest(single) > 1);

  const Linearisation found = differentiate(forces, x, v, {1, 1, derivative}, [](int, int, const auto&) {});
  CHECK(largest(addScaled(found.force, single, -1)) < 1e-9);
  CHECK(largest(addScaled(forces.total(x, v), single, -1)) < 1e-9);
  CHECK(largest(addScaled(found.forceRate, predictedChange(forces, x, v, derivative, v, zero), -1)) < 1e-9);
}

TEST_CASE("the definite Jacobian never pushes along a displacement, though the exact one does") {
  const Model model = modelFrom(kEveryForce);
  const Forces forces = makeForces(model);
  const Vectors zero(model.positions.size());
  int pushes = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Vectors x = addScaled(jittered(zero, 0.05, seed), model.positions, 0.3);  // Crushed.
    const Vectors dx = jittered(zero, 1, seed + 1000);
    CHECK(innerProduct(dx, predictedChange(forces, x, zero, Derivative::Definite, dx, zero)) <= 0);
    pushes += innerProduct(dx, predictedChange(forces, x, zero, Derivative::Exact, dx, zero)) > 0 ? 1 : 0;
  }
  CHECK(pushes > 0);
}

TEST_CASE("internal forces keep momentum, and damping does not slow a spin") {
  const Model model = modelFrom(kEveryForce, {"gravity=[0,0,0]", "bodies.0.material.drag=0"});
  Forces forces = makeForces(model);
  forces.air.reset();
  const Vectors zero(model.positions.size());
  const Vectors x = jittered(model.positions, 0.2, 1);
  const Vectors f = forces.total(x, jittered(zero, 1, 2));
  Vec3d sum;
  Vec3d torque;
  Vectors spin;
  for (size_t i = 0; i < x.size(); ++i) {
    sum += f[i];
    torque += cross(x[i], f[i]);
    spin.push_back(Vec3d{1, 2, 3} + cross({4, -5, 6}, x[i]));
  }
  REQUIRE(largest(f) > 10);
  CHECK(norm(sum) + norm(torque) < 1e-10);
  CHECK(largest(addScaled(forces.total(x, spin), forces.total(x, zero), -1)) < 1e-10);
}

TEST_CASE("a curved start shape is at rest") {
  const Model model =
      modelFrom(kEveryForce, {"gravity=[0,0,0]", "joins=[]", "bodies.2.springs=[]", "wind={}"});
  CHECK(largest(makeForces(model).total(model.positions, model.velocities)) < 1e-10);
}

TEST_CASE("a spring follows Hooke's law, or its strain") {
  const std::string scene = chainScene(1, 1, 100, 0.5);
  const auto pull = [&](const std::string& law) {
    const Model model = modelFrom(scene, {"bodies.0.law=" + law, "bodies.0.particles.1.position.0=0.6"});
    return makeForces(model).total(model.positions, model.velocities)[0].x;
  };
  CHECK(pull("hooke") == Approx(100 * 0.1));
  CHECK(pull("strain") == Approx(100 * 0.1 / 0.5));
}

TEST_CASE("cloth has the asked stretch in every direction, on any mesh") {
  const std::string vertices = GENERATE("[3,3]", "[4,17]");
  const Model model = modelFrom(R"({"version": 1, "gravity": [0,0,0], "solver": {"response": "none"},
    "bodies": [{"type": "cloth", "grid": {"size": [1, 2]}, "material": {"stretch": 500}}]})",
                                {"bodies.0.grid.vertices=" + vertices});
  const double angle = GENERATE(0.0, 0.5, 0.785);
  const Vec3d along{std::cos(angle), 0, std::sin(angle)};
  Vectors x = model.positions;
  for (Vec3d& p : x) p += along * (1e-4 * dot(p, along));
  CHECK(makeForces(model).potentialEnergy(x) / 1e-8 == Approx(0.5 * 500 * 2).epsilon(1e-3));
}

TEST_CASE("wind presses along a face's normal with the square of the speed") {
  const auto load = [](const std::string& velocity) {
    const Model model = modelFrom(R"({"version": 1, "gravity": [0,0,0], "solver": {"response": "none"},
      "bodies": [{"type": "cloth", "grid": {"size": [1, 2], "vertices": [3, 3]}}]})",
                                  {"wind.velocity=" + velocity});
    Vec3d sum;
    for (const Vec3d& f : makeForces(model).total(model.positions, model.velocities)) sum += f;
    return sum;
  };
  CHECK(norm(load("[4,-3,0]") - Vec3d{0, -0.5 * 1.2 * 1.2 * 2 * 9, 0}) < 1e-9);
  CHECK(norm(load("[4,0,1]")) < 1e-9);
}

TEST_CASE("gusts stay within their fraction of the speed, and follow the seed") {
  const Wind wind{{10, 0, 0}, 0.3, 1};
  double least = 10;
  double most = 10;
  for (int i = 0; i < 3000; ++i) {
    least = std::min(least, wind.at(i / 60.0).x);
    most = std::max(most, wind.at(i / 60.0).x);
  }
  CHECK(least == Approx(7.25).margin(0.25));
  CHECK(most == Approx(12.75).margin(0.25));
  CHECK(wind.at(1).x != Wind{{10, 0, 0}, 0.3, 2}.at(1).x);
}

}  // namespace
}  // namespace pleat::test
