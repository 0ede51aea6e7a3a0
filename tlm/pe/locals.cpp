#include "tlm/pe/locals.hpp"

namespace weft {

void Locals::begin(Extent local, bool has_value, ByteAddress stack) {
  end_from(local.first, stack);
  if (count_ == kCapacity) {
    extents_.back().end = local.end;
  } else {
    extents_[count_++] = local;
  }
  if (!has_value) set_has_value(local.first - stack, local.end - local.first, false);
}

void Locals::end_from(ByteAddress address, ByteAddress stack) {
  while (count_ > 0 && extents_[count_ - 1].end > address) {
    Extent& last = extents_[count_ - 1];
    const ByteAddress first = last.first < address ? address : last.first;
    // What is dead must not tell two states apart.
    set_has_value(first - stack, last.end - first, true);
    if (last.first < address) {
      last.end = static_cast<uint16_t>(address);
    } else {
      last = {};
      --count_;
    }
  }
}

void Locals::set_has_value(uint32_t offset, unsigned bytes, bool has_value) {
  for (uint32_t each = offset; each < offset + bytes; ++each) {
    const auto mask = static_cast<uint8_t>(1U << each % 8);
    uint8_t& bits = unset_bits()[each / 8];
    bits = has_value ? bits & ~mask : bits | mask;
  }
}

}  // namespace weft
