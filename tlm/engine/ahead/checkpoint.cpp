#include "tlm/engine/ahead/checkpoint.hpp"

namespace weft {

void Checkpoint::take(const Core& core, unsigned unit) {
  is_saved_.fill(false);
  pieces_.clear();
  bytes_.clear();
  frame_ = core.state().frame;
  datapath_due_ = core.state().datapath_due;
  save(&core.thread(unit), sizeof(Thread) + core.program().registers * sizeof(uint32_t));
  const CoreLayout& layout = core.layout();
  if (layout.locals_offset != 0) save(&core.locals(), layout.memory_offset - layout.locals_offset);
}

void Checkpoint::restore(const Core& core) const {
  core.state().frame = frame_;
  core.state().datapath_due = datapath_due_;
  const std::byte* next = bytes_.data();
  for (const Piece& piece : pieces_) {
    std::memcpy(piece.place, next, piece.size);
    next += piece.size;
  }
}

void Checkpoint::save(void* place, size_t size) {
  auto* first = static_cast<std::byte*>(place);
  pieces_.push_back({first, size});
  bytes_.insert(bytes_.end(), first, first + size);
}

void Checkpoint::save_line(const Core& core, ByteAddress line) {
  is_saved_[line] = true;
  const std::span<std::byte> memory = std::as_writable_bytes(core.memory());
  const size_t first = std::min<size_t>(size_t{line} * kLineBytes, memory.size());
  save(memory.data() + first, std::min<size_t>(kLineBytes, memory.size() - first));
}

}  // namespace weft
