#include "script_methods.hpp"

#include "base/trace.hpp"
#include "script_call.hpp"
#include "textbook/registry.hpp"
#include "textbook/responses/collisions.hpp"
#include "textbook/step_chain.hpp"

namespace pleat {
namespace {

// A method's factory is a plain function, so these reach it as two more parameters.
constexpr const char* kBuiltIn = "builtIn";
constexpr const char* kFunctions = "functions";

bool defines(std::string_view functions, std::string_view name) {
  return functions.find(name) != std::string_view::npos;
}

bool isSpring(const Element& element) {
  const auto* length = std::get_if<Length>(&element.quantity);
  return element.count == 2 && length && length->weights[0] == 1 && length->weights[1] == -1;
}

/// The step, as far as the first `count` vertices.
void putStep(ScriptCall& call, const Step& step, const Vectors& x, const Vectors& v, size_t count) {
  call.put(step.dt);
  call.put(static_cast<double>(count));
  for (int i = 0; i < static_cast<int>(count); ++i) {
    const bool held = step.mobility.freedom(i) == Mobility::kHeld;
    if (step.mobility.isLinked(i) || (!held && step.mobility.freedom(i) != Mobility::kFree)) {
      throw Diverged{"code of your own moves plain particles, not rigid bodies, skins or sliding pins"};
    }
    call.put(step.mobility.mass(i));
    call.put(held ? 0 : 1 / step.mobility.mass(i));
    call.put(x[i]);
    call.put(v[i]);
  }
  for (const Element& e : step.forces.elements) {
    if (!isSpring(e)) continue;
    call.put(e.particles[0]);
    call.put(e.particles[1]);
    call.put({e.rest, e.stiffness, e.damping});
  }
}

/// Runs the script's integrator, or the built-in one under the script's forces.
class ScriptIntegrator final : public Integrator {
 public:
  explicit ScriptIntegrator(const Options& options)
      : builtIn_(std::get<IntegratorRole>(findMethod(options.choice(kBuiltIn))->role).make(options)),
        advances_(defines(options.choice(kFunctions), "advance ")),
        replacesSprings_(defines(options.choice(kFunctions), "springForce ")) {}

  Motion advance(const Step& step, const Vectors& x, const Vectors& v) override {
    const size_t count = step.mobility.massiveEnd();
    Forces others = step.forces;
    // The springs give way to elements with no force, so that the others keep their numbers.
    if (advances_ || replacesSprings_)
      std::ranges::replace_if(others.elements, isSpring, Element{Along{}, 1});
    ScriptCall call(advances_ ? ScriptRole::Advance : ScriptRole::Forces);
    putStep(call, step, x, v, count);
    if (!advances_) {
      call.run();
      others.weights = addScaled(others.weights, call.takeVectors(Vectors(x.size()), count), 1);
      return builtIn_->advance({step.dt, others, step.mobility, step.previousChange}, x, v);
    }

    Motion motion = moveWith(x, v, step.dt);  // The obstacles' vertices keep this.
    call.run([&](ScriptQuestion question) {
      const Vectors at = call.takeVectors(motion.x1, count);
      if (question == ScriptQuestion::Iteration) {
        ++motion.solve.iterations;
        return trace::iteration("your integrator", at, call.take());
      }
      const Forces& forces = question == ScriptQuestion::Forces ? step.forces : others;
      const Vectors f = forces.total(at, call.takeVectors(v, count));
      for (size_t i = 0; i < count; ++i) call.put(f[i]);
    });
    motion.x1 = call.takeVectors(motion.x1, count);
    motion.v1 = call.takeVectors(v, count);
    return motion;
  }

  /// The built-in method's, so that two panes take the same steps. The script's springs have no derivative,
  /// so an implicit method treats them explicitly. The result is finite, which makes the pointer pull gently.
  [[nodiscard]] double longestStableStep(const Forces& forces, const Mobility& mobility,
                                         const Vectors& x) const override {
    constexpr double kUnbounded = 1e9;  // s
    const double limit = replacesSprings_ && !advances_ ? explicitStep(2, forces, mobility, x) : kUnbounded;
    return std::min({builtIn_->longestStableStep(forces, mobility, x), limit, kUnbounded});
  }

 private:
  std::unique_ptr<Integrator> builtIn_;
  bool advances_, replacesSprings_;
};

class ScriptBroadPhase final : public BroadPhase {
 public:
  std::vector<Pair> findPairs(const Sweep& sweep) override {
    ScriptCall call(ScriptRole::FindPairs);
    for (const AlignedBox& box : sweep.boundAll()) {
      for (const auto& [low, high] : box.intervals) {
        call.put(low);
        call.put(high);
      }
    }
    call.run();
    std::vector<Pair> pairs;
    while (call.hasMore()) {
      const int a = call.takeIndex(sweep.mesh.size());
      const int b = call.takeIndex(sweep.mesh.size());
      if (sweep.mesh.mayCollide(a, b)) pairs.emplace_back(a, b);
    }
    return pairs;
  }
};

/// The kind of pair that the script has no function for is left to the built-in method.
class ScriptNarrowPhase final : public NarrowPhase {
 public:
  explicit ScriptNarrowPhase(const Options& options)
      : builtIn_(std::get<NarrowPhaseRole>(findMethod(options.choice(kBuiltIn))->role).make(options)),
        testsFaces_(defines(options.choice(kFunctions), "vertexFace ")),
        testsEdges_(defines(options.choice(kFunctions), "edgeEdge ")) {}

  [[nodiscard]] bool usesThickness() const override { return true; }

  std::optional<Impact> test(const Query& query) override {
    const bool edges = query.features == Features::EdgeEdge;
    if (!(edges ? testsEdges_ : testsFaces_)) return builtIn_->test(query);
    ScriptCall call(edges ? ScriptRole::EdgeEdge : ScriptRole::VertexFace);
    for (const Vec3d& point : query.start) call.put(point);
    for (const Vec3d& point : query.end) call.put(point);
    call.put(query.thickness);
    call.run();
    if (!call.hasMore()) return std::nullopt;
    // At the moment of touching the line between the closest points has no length, so the planes give the
    // normal.
    const double time = call.take();
    const FourPoints p = query.at(time);
    const bool touches = closest(query.features, p).distance < 1e-3 * query.thickness;
    return impactAt(query, time, touches ? cross(edges ? p[1] - p[0] : p[2] - p[1], p[3] - p[2]) : Vec3d{});
  }

 private:
  std::unique_ptr<NarrowPhase> builtIn_;
  bool testsFaces_, testsEdges_;
};

void putContacts(ScriptCall& call, const std::vector<Contact>& contacts) {
  for (const Contact& contact : contacts) {
    for (const int vertex : contact.vertices) call.put(vertex);
    for (const double weight : contact.weights) call.put(weight);
    call.put(contact.normal);
    call.put({contact.thickness, contact.friction, contact.restitution});
    call.put(contact.time);
  }
}

class ScriptResponse final : public Corrector {
 public:
  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    const size_t count = motion.x0.size();
    Correction result;
    ScriptCall call(ScriptRole::Correct);
    putStep(call, step, motion.x0, motion.meanVelocity(step.dt), count);
    call.run([&](ScriptQuestion question) {
      if (question == ScriptQuestion::Zone) {
        std::vector<int> vertices;
        while (call.hasMore()) vertices.push_back(call.takeIndex(count));
        return trace::zone(vertices);
      }
      const Vectors x = call.takeVectors(motion.x0, count);
      if (question == ScriptQuestion::Iteration) {
        ++result.iterations;
        return trace::iteration("your response", x, call.take());
      }
      const Vectors end = call.takeVectors(x, count);
      const std::vector<Contact> contacts = question == ScriptQuestion::Impacts
                                                ? collisionsOf(detector, x, end, call.take())
                                                : detector.proximities(x);
      result.contacts = std::max(result.contacts, static_cast<int>(contacts.size()));
      putContacts(call, contacts);
    });
    motion.setMeanVelocity(call.takeVectors(motion.v1, count), step.dt);
    result.resolved = !leavesCrossing(detector, motion);
    return result;
  }
};

}  // namespace

std::unique_ptr<Solver> makeScriptedPipeline(const Model& model, std::string_view functions) {
  PipelineMethods methods = methodsOf(model.solver);
  // It keeps the built-in method's id and parameters, so that the scene's options still reach that method.
  const auto standIn = [&](const Method*& builtIn, Method& own) {
    own.id = builtIn->id;
    own.parameters = builtIn->parameters;
    own.parameters.push_back({kBuiltIn, std::string(builtIn->id)});
    own.parameters.push_back({kFunctions, std::string(functions)});
    builtIn = &own;
  };
  const auto scripted = std::make_shared<std::array<Method, 4>>();
  methods.owner = scripted;
  auto& [integrator, broadPhase, narrowPhase, response] = *scripted;
  integrator = {.role = IntegratorRole{construct<Integrator, ScriptIntegrator>,
                                       std::get<IntegratorRole>(methods.integrator->role).stepping}};
  broadPhase = {.role = BroadPhaseRole{construct<BroadPhase, ScriptBroadPhase, CollisionMesh>}};
  narrowPhase = {.role = NarrowPhaseRole{construct<NarrowPhase, ScriptNarrowPhase>}};
  response = {.role = ResponseRole{construct<Corrector, ScriptResponse, Model>}};

  if (defines(functions, "force ") || defines(functions, "springForce ") || defines(functions, "advance "))
    standIn(methods.integrator, integrator);
  if (methods.broadPhase) {
    if (defines(functions, "findPairs ")) methods.broadPhase = &broadPhase;
    if (defines(functions, "vertexFace ") || defines(functions, "edgeEdge "))
      standIn(methods.narrowPhase, narrowPhase);
    if (defines(functions, "correct ")) methods.responses = {&response};
  }
  return makePipeline(model, methods);
}

}  // namespace pleat
