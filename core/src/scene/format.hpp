// The scene format as one table: every key, with its type, range and meaning. The loader takes its keys and
// ranges from here, and `pleat schema` prints it.
#pragma once

#include <initializer_list>

#include "io/form.hpp"

namespace pleat {

/// Of the whole scene, or of the member that `keys` lead to.
const Form& sceneForm(std::initializer_list<std::string_view> keys = {});

/// Of one body, and of its `pins`.
const Form& bodyForm();
const Form& pinsForm();

}  // namespace pleat
