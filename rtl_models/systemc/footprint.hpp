#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <systemc>
#include <vector>

namespace weft {

/// One bit for each reason that a PE can have to be busy.
using Activity = uint64_t;

/// The memory that a PE's processes touch in one phase of a cycle. A large mesh does not fit into the host's cache, and
/// a line that is fetched ahead costs a small part of one that is missed. Nothing but the speed depends on it.
class Footprint {
 public:
  /// Adjacent cache lines, which are touched when one bit of the PE's Activity is set.
  struct Run {
    uintptr_t first = 0;
    uint32_t lines = 0;
    uint32_t activity_bit = 0;
  };

  /// What is added from now on belongs to this bit.
  void start_part(unsigned activity_bit) { activity_bit_ = activity_bit; }

  void add_bytes(const void* first, size_t count) { add_range(reinterpret_cast<uintptr_t>(first), count); }
  template <class T>
  void add(const T& object) {
    add_bytes(&object, sizeof object);
  }
  /// Adds two members of one object, and all between them.
  template <class First, class Last>
  void add_between(const First& first, const Last& last) {
    add_bytes(&first, reinterpret_cast<uintptr_t>(&last + 1) - reinterpret_cast<uintptr_t>(&first));
  }
  /// Adds what the kernel touches when the event triggers the process, which must be sensitive to it already.
  void add_activation(const sc_core::sc_event& event, const sc_core::sc_process_handle& process);

  std::vector<Run> runs() const;

 private:
  void add_range(uintptr_t first, size_t count);

  std::vector<Run> added_;
  unsigned activity_bit_ = 0;
};

inline constexpr size_t kCacheLineBytes = 64;

/// GCC takes a function that only prefetches for one without effects, and drops the call unless it is inlined first.
[[gnu::always_inline]] inline void prefetch(std::span<const Footprint::Run> runs, Activity activity) {
  for (const Footprint::Run& run : runs) {
    if ((activity >> run.activity_bit & 1) == 0) continue;
    for (size_t line = 0; line < run.lines; ++line) {
      // The lines go to the second-level cache, which can wait for more of them at once than the first.
      __builtin_prefetch(reinterpret_cast<const void*>(run.first + line * kCacheLineBytes), 0, 2);
    }
  }
}

}  // namespace weft
