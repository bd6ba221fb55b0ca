// No response: bodies pass through each other and through obstacles. It shows an integrator by itself.
#include "textbook/method.hpp"

namespace pleat {

Method noneMethod() {
  return {.id = "none",
          .source = "Pleat",
          .summary = "Nothing collides, so the integrator is seen by itself.",
          .role = ResponseRole{},
          .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
