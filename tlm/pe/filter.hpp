#pragma once

// docs/microarchitecture.md, "The C output".

#include "tlm/design/filter.hpp"
#include "tlm/design/switch_rules.hpp"
#include "tlm/pe/offset.hpp"

namespace weft::pe {

/// The filter between one color's buffer and the core. The router's other outputs do not go through it.
class alignas(kPartAlignment) Filter {
 public:
  /// Its settings and its counter.
  const weft::Filter& registers() const { return registers_; }
  bool is_on() const { return is_on_ != 0; }
  /// Returns whether it passes any amount of data. It may count that.
  bool passes_all_data() const {
    const weft::Filter& filter = registers_;
    const bool stays_open = filter.kind == FilterKind::counter && filter.phase == weft::Filter::Phase::first &&
                            filter.counter <= filter.limit && filter.limit <= filter.max;
    return !is_on() || filter.kind == FilterKind::none || stays_open;
  }

  bool rejects(const Wavelet& head) const { return is_on() && !passes(registers_, head); }
  /// Counts a wavelet that the C output has taken or dropped. It never sees one that is dropped for its filter bit.
  void step(const Wavelet& head) {
    if (is_on() && !kept_from_core(head)) registers_ = stepped(registers_, head);
  }
  /// Steps it for that many data wavelets. passes_all_data() must hold.
  void count_data(uint32_t wavelets) {
    if (!is_on() || registers_.kind == FilterKind::none || !registers_.count_data) return;
    registers_.counter = static_cast<uint16_t>((registers_.counter + wavelets) % (registers_.limit + 1U));
  }

  void load(const weft::Filter& settings) { registers_ = settings; }
  /// Changes the settings, and leaves the count where it is.
  void edit(weft::Filter settings) {
    settings.counter = registers_.counter;
    settings.phase = registers_.phase;
    registers_ = settings;
  }
  /// While it is off, it passes everything and does not step.
  void switch_on(bool is_on) { is_on_ = is_on ? 1 : 0; }

 private:
  weft::Filter registers_;
  /// It is this wide so that the type has no padding, and states can be compared as bytes.
  uint64_t is_on_ = 1;
};

}  // namespace weft::pe
