// Gives back the room that lists hold but do not use. A list that grew item by item may have twice its size.
#pragma once

#include <vector>

namespace pleat {

template <class... Item>
void shrinkToFit(std::vector<Item>&... lists) {
  (lists.shrink_to_fit(), ...);
}

/// Empties them too.
template <class... Item>
void release(std::vector<Item>&... lists) {
  ((lists = std::vector<Item>()), ...);
}

}  // namespace pleat
