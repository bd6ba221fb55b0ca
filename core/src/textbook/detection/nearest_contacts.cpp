#include "textbook/detection/nearest_contacts.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace pleat {
namespace {

/// The vertices that carry a contact's two points, in order, with INT_MAX for the rest.
using Support = std::array<int, 4>;

Support supportOf(const Contact& contact) {
  constexpr double kNoWeight = 1e-6;
  Support support;
  for (int i = 0; i < 4; ++i)
    support[i] = std::abs(contact.weights[i]) > kNoWeight ? contact.vertices[i] : INT_MAX;
  std::ranges::sort(support);
  return support;
}

/// Whether `part` is `whole` or some of it.
bool isWithin(const Support& part, const Support& whole) {
  return std::ranges::all_of(
      part, [&](int vertex) { return vertex == INT_MAX || std::ranges::count(whole, vertex) > 0; });
}

}  // namespace

// Two features are at least as near as any of their borders, so a contact is beaten by one whose support
// holds its own.
std::vector<Contact> nearestOnly(std::vector<Contact> contacts) {
  std::vector<Support> supports;
  int vertexCount = 0;
  for (const Contact& contact : contacts) {
    supports.push_back(contact.onPlane ? Support{INT_MAX, INT_MAX, INT_MAX, INT_MAX} : supportOf(contact));
    vertexCount = std::max(vertexCount, std::ranges::max(contact.vertices) + 1);
  }
  std::vector<std::vector<size_t>> keptAt(vertexCount);
  std::vector<bool> beaten(contacts.size());
  for (const int size : {4, 3, 2}) {
    for (size_t c = 0; c < contacts.size(); ++c) {
      const Support& own = supports[c];
      if (std::ranges::count(own, INT_MAX) != 4 - size) continue;
      beaten[c] = size < 4 &&
                  std::ranges::any_of(keptAt[own[0]], [&](size_t d) { return isWithin(own, supports[d]); });
      for (int i = 0; i < size && !beaten[c]; ++i) keptAt[own[i]].push_back(c);
    }
  }
  size_t kept = 0;
  for (size_t c = 0; c < contacts.size(); ++c) {
    if (!beaten[c]) contacts[kept++] = contacts[c];
  }
  contacts.resize(kept);
  return contacts;
}

}  // namespace pleat
