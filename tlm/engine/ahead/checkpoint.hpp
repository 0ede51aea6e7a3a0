#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "tlm/pe/core.hpp"

namespace weft {

/// What a core was before it ran ahead. It keeps one thread, and a copy of each line of memory from before its
/// first write.
class Checkpoint {
 public:
  void take(const Core& core, unsigned unit = kTaskThread);
  /// Puts the core back, and stays valid for the same state.
  void restore(const Core& core) const;

  /// Call it before the bytes from `first` up to `end` are written.
  void before_write(const Core& core, ByteAddress first, ByteAddress end) {
    for (ByteAddress line = first / kLineBytes; line * kLineBytes < end; ++line) {
      if (!is_saved_[line]) [[unlikely]]
        save_line(core, line);
    }
  }
  /// Returns whether that byte may be written without a call of before_write().
  bool has_saved(ByteAddress address) const { return is_saved_[address / kLineBytes]; }
  size_t saved_bytes() const { return bytes_.size(); }

 private:
  static constexpr ByteAddress kLineBytes = 256;

  struct Piece {
    std::byte* place;
    size_t size;
  };

  void save(void* place, size_t size);
  [[gnu::noinline]] void save_line(const Core& core, ByteAddress line);

  std::array<bool, (kMaxMemoryWords + 1) * kBytesPerWord / kLineBytes> is_saved_{};
  std::vector<Piece> pieces_;
  std::vector<std::byte> bytes_;
  ByteAddress frame_ = 0;
  uint32_t datapath_due_ = 0;
};

}  // namespace weft
