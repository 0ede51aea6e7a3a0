#include "rtl_models/systemc/working_set.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace weft {

void WorkingSet::add_range(uintptr_t first, size_t count) {
  if (count == 0) return;
  for (uintptr_t line = first / kCacheLineBytes; line <= (first + count - 1) / kCacheLineBytes; ++line) {
    lines_.push_back({activity_bit_, line});
  }
}

void WorkingSet::add_activation(const sc_core::sc_event& event, const sc_core::sc_process_handle& process) {
  add(event);
  const auto object = reinterpret_cast<uintptr_t>(process.get_process_object());
  // Of its `sc_object`, only the last word is used.
  constexpr size_t kUnused = sizeof(sc_core::sc_object) - sizeof(void*);
  add_range(object + kUnused, sizeof(sc_core::sc_process_b) - kUnused);
  // An event has its processes in a private vector. That of one process shows as two words, which are a pointer apart.
  std::array<uintptr_t, sizeof event / sizeof(uintptr_t)> words{};
  std::memcpy(words.data(), static_cast<const void*>(&event), sizeof words);
  const auto list =
      std::ranges::adjacent_find(words, [](auto begin, auto end) { return end == begin + sizeof(void*); });
  if (list != words.end()) add_range(*list, sizeof(void*));
}

std::vector<WorkingSet::Run> WorkingSet::runs() const {
  constexpr unsigned kLongestRun = 16;
  std::vector<Line> sorted = lines_;
  std::ranges::sort(sorted, {}, [](const Line& line) { return std::pair(line.activity_bit, line.number); });
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  std::vector<Run> joined;
  const auto goes_on = [](Run run, const Line& line) {
    return run.activity_bit == line.activity_bit && uintptr_t{run.first} + run.lines == line.number &&
           run.lines < kLongestRun;
  };
  for (const Line& line : sorted) {
    if (joined.empty() || !goes_on(joined.back(), line)) joined.push_back({line.activity_bit, 0, line.number});
    ++joined.back().lines;
  }
  return joined;
}

}  // namespace weft
