// On the heap, what a PE uses in every cycle would lie among the names and bindings of its ports, on dozens of pages,
// and the host would spend much of its time looking those up. These place such objects side by side. Like SystemC's
// own objects, they must be made and destroyed by one thread at a time.
#pragma once

#include <cstddef>
#include <vector>

namespace weft {

/// Returns memory that directly follows that of the last call, as far as it can. It is aligned as `new` aligns.
void* allocate_packed(size_t bytes);
void free_packed(void* memory, size_t bytes);

/// Derive from it, and `new` packs the class.
struct Packed {
  static void* operator new(size_t bytes) { return allocate_packed(bytes); }
  static void operator delete(void* memory, size_t bytes) { free_packed(memory, bytes); }
};

template <class T>
struct PackedAllocator {
  using value_type = T;

  PackedAllocator() = default;
  template <class Other>
  explicit PackedAllocator(const PackedAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    return static_cast<T*>(allocate_packed(count * sizeof(T)));
  }
  void deallocate(T* memory, size_t count) { free_packed(memory, count * sizeof(T)); }
  bool operator==(const PackedAllocator&) const = default;
};

template <class T>
using PackedVector = std::vector<T, PackedAllocator<T>>;

}  // namespace weft
