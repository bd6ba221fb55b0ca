// What collision detection sees, packed for `web/src/view/overlay.ts`.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "app/inspect.hpp"

namespace pleat {

/// Fills `floats` with six for each item of the layers in the list `names`: a box's corners, a segment's
/// ends, or a contact's point and normal. Returns `{first, count, total}` by name; `first` and `count` are in
/// floats.
nlohmann::json writeOverlay(Inspector& inspector, const State& previous, const State& current,
                            const nlohmann::json& names, std::vector<float>& floats);

}  // namespace pleat
