#include "realtime/colouring.hpp"

namespace pleat::realtime {

void Colouring::fillBatches() {
  const auto slotsPerItem = [](int colour) { return colour == kColours ? 4 : 1; };
  std::array<int, kColours + 1> slots{};
  for (const int colour : colourOf_) slots[colour] += slotsPerItem(colour);
  for (int colour = 0; colour <= kColours; ++colour) {
    start_[colour + 1] = start_[colour] + (slots[colour] + 3) / 4;
  }

  batches_.assign(start_.back(), {kEmpty, kEmpty, kEmpty, kEmpty});
  slots.fill(0);
  int item = 0;
  for (const int colour : colourOf_) {
    batches_[start_[colour] + slots[colour] / 4][slots[colour] % 4] = item++;
    slots[colour] += slotsPerItem(colour);
  }
}

}  // namespace pleat::realtime
