#include "tlm/engine/ahead/loops/recording.hpp"

#include <algorithm>
#include <cstring>

namespace weft {

bool LoopRecording::fits(const Core& core) const {
  return std::ranges::all_of(guards, [&](const Guard& guard) {
    return std::memcmp(&core.bytes()[guard.offset], guard.expected.data(), guard.expected.size()) == 0;
  });
}

void LoopRecording::play(const Core& core, Scratch& scratch) const {
  scratch.values.resize(std::max<size_t>(scratch.values.size(), values));
  const std::array<const void*, 4> spaces{core.bytes().data(), constants.data(), scratch.values.data(),
                                          scratch.vector.columns.data()};
  const auto at = [&spaces](Place place) {
    return pe::part_at<std::byte>(spaces[static_cast<size_t>(place.space)], place.offset);
  };
  for (const Pass& pass : passes) pass.loop(at(pass.a), at(pass.b), at(pass.result), pass.count);
}

}  // namespace weft
