// The entry of the real-time solver in the list of methods.
#include "textbook/method.hpp"

namespace pleat {

Method realtimeMethod() {
  return {.id = "realtime",
          .source = "Pleat",
          .summary = "The real-time solver, with its own integrator and detection. Nothing crosses.",
          .role = ResponseRole{}};
}

}  // namespace pleat
