#include "tlm/engine/tile_arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

namespace weft {
namespace {

/// The smallest page of any system. A larger one only saves less.
constexpr size_t kPageBytes = 4096;
/// Huge pages are backed whole, so they may waste this much. They save a wafer a third of its time.
constexpr size_t kMostWastedBytes = size_t{256} << 20;

bool is_sparse(const pe::TileLayout& layout) { return layout.image.size() >= 2 * kPageBytes; }

/// Calls `visit` for each part of `bytes` that lies in a page of its own and is not all zeros, if they start `offset`
/// bytes behind the start of a page.
template <class Visit>
void for_each_used_page(std::span<const std::byte> bytes, size_t offset, Visit visit) {
  static constexpr std::array<std::byte, kPageBytes> kZeros{};
  for (size_t first = 0; first < bytes.size();) {
    const size_t count = std::min(kPageBytes - (offset + first) % kPageBytes, bytes.size() - first);
    if (std::memcmp(&bytes[first], kZeros.data(), count) != 0) visit(first, count);
    first += count;
  }
}

}  // namespace

TileArena::Demand TileArena::Demand::of(const pe::TileLayout& layout) {
  const size_t bytes = layout.image.size();
  if (!is_sparse(layout) || !layout.core) return {bytes, 0, bytes};
  // On average, the pages that some bytes lie in are one page longer than they are.
  size_t initial = layout.bytes_before_memory + kPageBytes;
  for_each_used_page(std::as_bytes(std::span(layout.core->program->initial_memory)), 0,
                     [&initial](size_t /*first*/, size_t count) { initial += count; });
  return {bytes, bytes, std::min(initial, bytes)};
}

TileArena::Demand& TileArena::Demand::operator+=(const Demand& other) {
  bytes += other.bytes;
  sparse_bytes += other.sparse_bytes;
  initial_bytes += other.initial_bytes;
  return *this;
}

TileArena::TileArena(const Demand& demand) {
  const size_t bytes = std::max(demand.bytes, kPageBytes);
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  memory_ = {static_cast<std::byte*>(start), bytes};
  // This is only advice, and nothing depends on its being taken.
  madvise(start, bytes, demand.sparse_bytes <= kMostWastedBytes ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

TileArena::~TileArena() { munmap(memory_.data(), memory_.size()); }

pe::Tile& TileArena::start(const pe::TileLayout& layout) {
  if (is_sparse(layout)) {
    draft_ = layout.image;
    return *pe::part_at<pe::Tile>(draft_.data(), 0);
  }
  return *static_cast<pe::Tile*>(std::memcpy(&memory_[used_], layout.image.data(), layout.image.size()));
}

pe::Tile& TileArena::finish(const pe::TileLayout& layout) {
  std::byte* const place = &memory_[used_];
  if (is_sparse(layout)) {
    for_each_used_page(draft_, used_,
                       [&](size_t first, size_t count) { std::memcpy(place + first, &draft_[first], count); });
  }
  used_ += layout.image.size();
  return *pe::part_at<pe::Tile>(place, 0);
}

}  // namespace weft
