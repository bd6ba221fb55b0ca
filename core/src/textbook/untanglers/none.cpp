// No untangling: what has crossed stays crossed, and a response keeps it on the wrong side.
#include "textbook/method.hpp"

namespace pleat {

Method noUntanglingMethod() {
  return {.id = "none",
          .source = "Pleat",
          .summary = "Surfaces that cross are left as they are.",
          .role = UntangleRole{}};
}

}  // namespace pleat
