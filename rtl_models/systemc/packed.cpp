#include "rtl_models/systemc/packed.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace weft {
namespace {

/// A slab is one huge page, if the system gives it one.
constexpr size_t kSlabBytes = size_t{2} << 20;

#if defined(__SANITIZE_ADDRESS__)
constexpr bool kHasAddressSanitizer = true;
#elif defined(__has_feature)
constexpr bool kHasAddressSanitizer = __has_feature(address_sanitizer);
#else
constexpr bool kHasAddressSanitizer = false;
#endif

/// AddressSanitizer can watch only objects that have their own place on the heap.
constexpr bool goes_to_heap(size_t bytes) { return kHasAddressSanitizer || bytes >= kSlabBytes / 64; }

/// It stands at the start of its memory, which is given back with the last object in it.
struct alignas(std::max_align_t) Slab {
  size_t used = sizeof(Slab);
  size_t objects = 0;
};

Slab* open_slab = nullptr;

Slab* make_slab(bool is_first) {
  void* memory = ::operator new (kSlabBytes, std::align_val_t{kSlabBytes});
#ifdef MADV_HUGEPAGE
  // A small mesh should not pay for a whole huge page.
  if (!is_first) madvise(memory, kSlabBytes, MADV_HUGEPAGE);
#endif
  return new (memory) Slab;
}

}  // namespace

void* allocate_packed(size_t bytes) {
  if (goes_to_heap(bytes)) return ::operator new(bytes);
  const size_t padded = (bytes + alignof(Slab) - 1) / alignof(Slab) * alignof(Slab);
  if (open_slab == nullptr || open_slab->used + padded >= kSlabBytes) open_slab = make_slab(open_slab == nullptr);
  void* memory = reinterpret_cast<std::byte*>(open_slab) + open_slab->used;
  open_slab->used += padded;
  ++open_slab->objects;
  return memory;
}

void free_packed(void* memory, size_t bytes) {
  if (goes_to_heap(bytes)) return ::operator delete(memory);
  auto* slab =
      reinterpret_cast<Slab*>(static_cast<std::byte*>(memory) - reinterpret_cast<uintptr_t>(memory) % kSlabBytes);
  if (--slab->objects != 0) return;
  if (slab == open_slab) open_slab = nullptr;
  ::operator delete (slab, std::align_val_t{kSlabBytes});
}

}  // namespace weft
