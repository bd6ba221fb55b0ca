#include "script_call.hpp"

#include <emscripten/emscripten.h>

#include "textbook/step_chain.hpp"

// clang-format off
EM_JS(bool, runScript, (pleat::ScriptCall* call, const double* numbers, size_t count),
      { return Module["script"].run(call, numbers, count); });
EM_JS(void, answerScript, (const double* numbers, size_t count), { Module["script"].hear(numbers, count); });
// clang-format on

namespace pleat {

void ScriptCall::put(double number) { out_.push_back(number); }

void ScriptCall::put(const Vec3d& vector) {
  for (int axis = 0; axis < 3; ++axis) put(vector[axis]);
}

double ScriptCall::take() { return hasMore() ? in_[taken_++] : 0; }

int ScriptCall::takeIndex(size_t size) {
  const double index = take();
  return index >= 0 && index < static_cast<double>(size) ? static_cast<int>(index) : 0;
}

Vectors ScriptCall::takeVectors(Vectors values, size_t count) {
  for (size_t i = 0; i < 3 * count; ++i) values[i / 3][static_cast<int>(i % 3)] = take();
  return values;
}

void ScriptCall::run(const Answerer& answerer) {
  answerer_ = answerer;
  if (!runScript(this, out_.data(), out_.size())) throw Diverged{"the pane's code has failed"};
}

double* ScriptCall::receive(size_t count) {
  in_.assign(count, 0);
  taken_ = 0;
  return in_.data();
}

void ScriptCall::answer() {
  out_.clear();
  if (answerer_)
    answerer_(static_cast<ScriptQuestion>(takeIndex(static_cast<size_t>(ScriptQuestion::Zone) + 1)));
  answerScript(out_.data(), out_.size());
}

extern "C" {

EMSCRIPTEN_KEEPALIVE double* pleat_script_receive(ScriptCall* call, size_t count) {
  return call->receive(count);
}

EMSCRIPTEN_KEEPALIVE void pleat_script_answer(ScriptCall* call) { call->answer(); }

}  // extern "C"
}  // namespace pleat
