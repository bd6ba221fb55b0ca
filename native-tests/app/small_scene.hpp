#pragma once

namespace pleat::test {

/// A sheet of 3 × 3 vertices, 1 m apart along x and 2 m along z, for tests to alter by overrides.
constexpr auto kSmallScene =
    R"({"version": 1, "bodies": [{"type": "cloth", "grid": {"size": [2, 4], "vertices": [3, 3]}}]})";

}  // namespace pleat::test
