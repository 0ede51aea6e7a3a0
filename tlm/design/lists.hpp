#pragma once

#include <vector>

namespace weft {

/// Leaves `from` empty, with its room.
template <class T>
void move_to_end(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), from.begin(), from.end());
  from.clear();
}

}  // namespace weft
