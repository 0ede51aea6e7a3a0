#pragma once

// docs/microarchitecture.md, "A router's outputs".

#include "tlm/pe/filter.hpp"
#include "tlm/pe/queue.hpp"
#include "tlm/pe/switch.hpp"

namespace weft::pe {

/// One color in one router: input switch, buffer, output switch, and a filter towards the core.
struct Lane {
  static constexpr uint8_t kNoQueue = UINT8_MAX;

  Switch switches;
  Queue buffer;
  /// The last cycle in which a head left. With it, a sender sees the buffer as it was at the start of that cycle.
  uint32_t popped_at = UINT32_MAX;
  /// Only a color that can ever have a filter pays for one.
  Offset<Filter> filter_offset;
  /// The outputs that already have the head.
  PortSet taken;
  Color color{};
  /// The input queue that is bound to this color.
  uint8_t input_queue = kNoQueue;
  std::array<uint8_t, 7> padding{};

  bool has_filter() const { return static_cast<bool>(filter_offset); }
  Filter& filter() { return filter_offset.from(this); }
  const Filter& filter() const { return filter_offset.from(this); }

  /// Room that is freed in a cycle can be used only in the next one.
  bool has_room(Cycle now) const {
    return buffer.size() + (popped_at == static_cast<uint32_t>(now) ? 1 : 0) < buffer.depth();
  }
  bool can_admit(WaveletKind kind, Cycle now) const { return !enters_buffer(switches.route(), kind) || has_room(now); }
  /// The color of the wavelets that it takes now: its own, or by a swap its partner.
  Color arriving_color() const { return switches.swap_inputs().empty() ? color : partner(color); }
  /// The outputs that must still take the head. There must be one.
  PortSet pending_outputs() const { return outputs_for(buffer.head().kind, switches.outputs()) - taken; }
  bool has_head_for(Port output, Cycle now) const {
    return buffer.has_visible_head(now) && pending_outputs().has(output);
  }

  /// The head as the outputs get it, after any pop.
  [[gnu::always_inline]] Wavelet outgoing() const {
    Wavelet wavelet = buffer.head().wavelet();
    if (wavelet.is_control()) [[unlikely]]
      wavelet.bits = outgoing_word();
    return wavelet;
  }
  /// Returns whether the C output drops the head, for its filter bit or because the filter rejects it.
  [[gnu::always_inline]] bool drops_head() const {
    if (buffer.head().kind == WaveletKind::data && !has_filter()) [[likely]]
      return false;
    return is_head_filtered();
  }
  /// Call it when the C output takes or drops the head.
  [[gnu::always_inline]] void step_filter() {
    if (has_filter()) [[unlikely]]
      count_head();
  }

 private:
  // These are out of line to keep the engine's loop small.
  uint32_t outgoing_word() const;
  bool is_head_filtered() const;
  void count_head();
};

}  // namespace weft::pe
