#include "rtl_models/systemc/footprint.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

namespace weft {

void Footprint::add_range(uintptr_t first, size_t count) {
  if (count == 0) return;
  const uintptr_t first_line = first / kCacheLineBytes;
  const uintptr_t last_line = (first + count - 1) / kCacheLineBytes;
  added_.push_back({first_line * kCacheLineBytes, static_cast<uint32_t>(last_line - first_line + 1), activity_bit_});
}

void Footprint::add_activation(const sc_core::sc_event& event, const sc_core::sc_process_handle& process) {
  add(event);
  const auto object = reinterpret_cast<uintptr_t>(process.get_process_object());
  add_range(object + sizeof(sc_core::sc_object), sizeof(sc_core::sc_process_b) - sizeof(sc_core::sc_object));
  // An event has its processes in a private vector. That of one process shows as two words, which are a pointer apart.
  std::array<uintptr_t, sizeof event / sizeof(uintptr_t)> words{};
  std::memcpy(words.data(), static_cast<const void*>(&event), sizeof words);
  const auto list =
      std::ranges::adjacent_find(words, [](auto begin, auto end) { return end == begin + sizeof(void*); });
  if (list != words.end()) add_range(*list, sizeof(void*));
}

std::vector<Footprint::Run> Footprint::runs() const {
  std::vector<Run> sorted = added_;
  std::ranges::sort(sorted, {}, [](const Run& run) { return std::tuple(run.activity_bit, run.first); });
  const auto end_of = [](const Run& run) { return run.first + run.lines * kCacheLineBytes; };
  std::vector<Run> joined;
  for (const Run& run : sorted) {
    if (joined.empty() || joined.back().activity_bit != run.activity_bit || end_of(joined.back()) < run.first) {
      joined.push_back(run);
      continue;
    }
    Run& last = joined.back();
    last.lines = static_cast<uint32_t>((std::max(end_of(last), end_of(run)) - last.first) / kCacheLineBytes);
  }
  return joined;
}

}  // namespace weft
