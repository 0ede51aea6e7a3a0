#include "tlm/engine/ahead/column_math.hpp"

#include <array>
#include <cstring>

#include "tlm/isa/alu.hpp"

// The loader picks one of these versions of a function when the program starts.
#if defined(__x86_64__) && !defined(__clang__)
#define WEFT_FOR_EACH_SIMD [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define WEFT_FOR_EACH_SIMD
#endif

namespace weft {
namespace {

template <class Element>
[[gnu::always_inline]] inline Element element_of(const std::byte* values, size_t number) {
  Element element;
  std::memcpy(&element, values + number * sizeof element, sizeof element);
  return element;
}

/// Writes `value(first, lane)` for each element. A block is whole before any of it is written, and has a fixed
/// length, so the compiler needs neither a test for overlap nor a loop for the rest.
template <class Element, class Value>
[[gnu::always_inline]] inline void fill_column(std::byte* result, size_t count, Value value) {
  size_t first = 0;
  for (; first + kHostLanes <= count; first += kHostLanes) {
    std::array<Element, kHostLanes> block;
    for (size_t lane = 0; lane < kHostLanes; ++lane) block[lane] = static_cast<Element>(value(first, lane));
    std::memcpy(result + first * sizeof(Element), block.data(), sizeof block);
  }
  for (size_t lane = 0; first + lane < count; ++lane) {
    const auto element = static_cast<Element>(value(first, lane));
    std::memcpy(result + (first + lane) * sizeof element, &element, sizeof element);
  }
}

[[gnu::always_inline]] inline void compute_all(Code code, Column a, Column b, std::byte* result, unsigned count) {
  const size_t a_step = a.repeats ? 0 : sizeof(uint32_t);
  const size_t b_step = b.repeats ? 0 : sizeof(uint32_t);
  fill_column<uint32_t>(
      result, count, [&](size_t first, size_t lane) __attribute__((always_inline)) {
        return compute(code, element_of<uint32_t>(a.values + first * a_step, lane),
                       element_of<uint32_t>(b.values + first * b_step, lane));
      });
}

[[gnu::noinline]] void compute_one_by_one(Code code, Column a, Column b, std::byte* result, unsigned count) {
  compute_all(code, a, b, result, count);
}

}  // namespace

WEFT_FOR_EACH_SIMD Column repeated(uint32_t value, std::byte* room) {
  fill_column<uint32_t>(room, kHostLanes, [value](size_t /*first*/, size_t /*lane*/) { return value; });
  return {room, true};
}

WEFT_FOR_EACH_SIMD void compute_column(Code code, Column a, Column b, std::byte* result, unsigned count) {
#define WEFT_IN_SIMD(name) \
  case Code::name: return compute_all(Code::name, a, b, result, count);
  switch (code) {
    // clang-format off
    WEFT_IN_SIMD(add) WEFT_IN_SIMD(sub) WEFT_IN_SIMD(mul) WEFT_IN_SIMD(bit_and) WEFT_IN_SIMD(bit_or) WEFT_IN_SIMD(bit_xor)
    WEFT_IN_SIMD(shl) WEFT_IN_SIMD(shr_s) WEFT_IN_SIMD(shr_u) WEFT_IN_SIMD(min_s) WEFT_IN_SIMD(max_s)
    WEFT_IN_SIMD(add_f) WEFT_IN_SIMD(sub_f) WEFT_IN_SIMD(mul_f) WEFT_IN_SIMD(div_f) WEFT_IN_SIMD(s_to_f) WEFT_IN_SIMD(move)
    WEFT_IN_SIMD(sign_extend_16) WEFT_IN_SIMD(round_to_half) WEFT_IN_SIMD(half_bits_to_f) WEFT_IN_SIMD(f_to_half_bits)
        // clang-format on
        default : return compute_one_by_one(code, a, b, result, count);
  }
#undef WEFT_IN_SIMD
}

WEFT_FOR_EACH_SIMD void widen_column(const std::byte* halves, std::byte* result, unsigned count) {
  fill_column<uint32_t>(result, count,
                        [halves](size_t first, size_t lane) { return element_of<uint16_t>(halves, first + lane); });
}

WEFT_FOR_EACH_SIMD void narrow_column(Column values, std::byte* halves, unsigned count) {
  const size_t step = values.repeats ? 0 : sizeof(uint32_t);
  fill_column<uint16_t>(halves, count, [&](size_t first, size_t lane) {
    return element_of<uint32_t>(values.values + first * step, lane);
  });
}

}  // namespace weft
