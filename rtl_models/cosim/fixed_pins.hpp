// Ports whose widths are known when Weft is compiled, so that a field takes only a shift and a mask.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "rtl_models/reference/pins.hpp"
#include "tlm/design/bits.hpp"

namespace weft {

/// It works like a Pin.
template <unsigned Width>
class FixedPin {
  /// Verilator keeps a port in the smallest integer that holds it, or else in words of 32 bits.
  using Word = std::conditional_t<
      Width <= 8, uint8_t,
      std::conditional_t<Width <= 16, uint16_t, std::conditional_t<(Width <= 32 || Width > 64), uint32_t, uint64_t>>>;
  static constexpr unsigned kWordBits = 8 * sizeof(Word);
  static constexpr unsigned kWords = (Width + kWordBits - 1) / kWordBits;

 public:
  using Value = std::array<Word, kWords>;

  explicit FixedPin(const Pin& pin) : words_(static_cast<Word*>(pin.storage())) {}

  template <unsigned Bits>
  uint32_t field(unsigned number) const {
    return static_cast<uint32_t>(words_[word_of<Bits>(number)] >> number * Bits % kWordBits & kOnes<Bits>);
  }
  /// The value must fit.
  template <unsigned Bits>
  void set_field(unsigned number, uint32_t value) const {
    Word& word = words_[word_of<Bits>(number)];
    const unsigned shift = number * Bits % kWordBits;
    word = static_cast<Word>((word & ~(kOnes<Bits> << shift)) | uint64_t{value} << shift);
  }

  /// Returns a bit for each field that differs from `last`, which it then brings up to date.
  template <unsigned Bits>
  uint32_t follow_fields(Value& last) const {
    uint32_t changed = 0;
    for (unsigned word = 0; word < kWords; ++word) {
      for (const unsigned place : SetBits<Word>(std::exchange(last[word], words_[word]) ^ words_[word])) {
        changed |= bit((word * kWordBits + place) / Bits);
      }
    }
    return changed;
  }

  uint32_t get() const {
    static_assert(Width <= kDataBits);
    return *words_;
  }
  /// The value must fit.
  template <class Value>
  void set(Value value) const {
    static_assert(Width <= kDataBits);
    *words_ = static_cast<Word>(value);
  }
  void toggle() const { set(get() ^ 1); }

 private:
  template <unsigned Bits>
  static constexpr uint64_t kOnes = (uint64_t{1} << Bits) - 1;

  template <unsigned Bits>
  static unsigned word_of(unsigned number) {
    static_assert(kWords == 1 || kWordBits % Bits == 0, "a field must not lie across two words");
    return kWords == 1 ? 0 : number * Bits / kWordBits;
  }

  Word* words_;
};

// Make these from pins in the order of ports.hpp, as the structs of pins.hpp.
#define WEFT_FIXED_PIN(name, width) const FixedPin<(width)> name{*next++};
struct FixedQueuePins {
  const Pin* next;
  WEFT_QUEUE_PORTS(WEFT_FIXED_PIN, WEFT_FIXED_PIN)
};
template <unsigned Colors>
struct StagedRouterPins {
  static constexpr FabricShape shape{.colors = Colors};
  const Pin* next;
  WEFT_STAGED_ROUTER_PORTS(WEFT_FIXED_PIN, WEFT_FIXED_PIN)
};
#undef WEFT_FIXED_PIN

}  // namespace weft
