// The page's calls that steer or change a run, and its readings. `web/src/engine/control.ts` has their
// shapes.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "runtime/runner.hpp"

namespace pleat {

/// Makes the call that `command` names by its "type", and gives what that returns.
Result<nlohmann::json> control(Runner& runner, const nlohmann::json& command);

/// Null, or the error.
Result<nlohmann::json> replyFor(const std::optional<Error>& error);

nlohmann::json describeContacts(const Runner& runner);

}  // namespace pleat
