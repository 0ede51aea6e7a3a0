#pragma once

#include <cstddef>
#include <cstdint>
#include <systemc>
#include <vector>

namespace weft {

/// One bit for each reason that a PE can have to be busy.
using Activity = uint64_t;

inline constexpr size_t kCacheLineBytes = 64;

/// The memory that a PE's processes touch in one phase of a cycle. A large mesh does not fit into the host's cache, and
/// a line that is fetched ahead costs a small part of one that is missed. Nothing but the speed depends on it.
class WorkingSet {
 public:
  /// Adjacent cache lines, which are touched when one bit of the PE's Activity is set.
  struct Run {
    uint64_t activity_bit : 6;
    uint64_t lines : 10;
    /// It is an address divided by kCacheLineBytes.
    uint64_t first : 48;
  };

  /// What is added from now on belongs to this bit.
  void start_part(unsigned activity_bit) { activity_bit_ = activity_bit; }

  void add_bytes(const void* first, size_t count) { add_range(reinterpret_cast<uintptr_t>(first), count); }
  template <class T>
  void add(const T& object) {
    add_bytes(&object, sizeof object);
  }
  template <class T, class Allocator>
  void add_elements(const std::vector<T, Allocator>& elements) {
    add_bytes(elements.data(), elements.size() * sizeof(T));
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

  struct Line {
    unsigned activity_bit = 0;
    uintptr_t number = 0;
    bool operator==(const Line&) const = default;
  };

  std::vector<Line> lines_;
  unsigned activity_bit_ = 0;
};

/// GCC takes a function that only prefetches for one without effects, and drops the call unless it is inlined first.
[[gnu::always_inline]] inline void prefetch(WorkingSet::Run run) {
  const uintptr_t first = uintptr_t{run.first} * kCacheLineBytes;
  for (uintptr_t line = first; line != first + run.lines * kCacheLineBytes; line += kCacheLineBytes) {
    // The lines go to the second-level cache, which can wait for more of them at once than the first.
    __builtin_prefetch(reinterpret_cast<const void*>(line), 0, 2);
  }
}

}  // namespace weft
