// A scene's JSON, as a running scene keeps it. All throw Fault.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "model/model.hpp"
#include "pleat/pleat.hpp"

namespace pleat {

/// Writes the arrays in place of each mesh path that is the name of some.
void inlineMeshes(nlohmann::json& root, const Meshes& meshes);

/// Writes each part's default name into it. That comes from its number, and must not change with that.
void nameParts(nlohmann::json& root);

/// The same for parts that are to be added to `model`. No name may be in use.
void nameNewParts(nlohmann::json& root, const Model& model);
void nameNewPin(nlohmann::json& pin, int body, const Model& model);

/// These keep the numbers right by which joins and events refer to the others.
void eraseBodyEntry(nlohmann::json& root, int number);
void eraseObstacleEntry(nlohmann::json& root, int number);

/// Of pins or joins.
void eraseEntries(nlohmann::json& list, const std::string& name);

}  // namespace pleat
