#include "tlm/engine/ahead/column_math.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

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

/// Writes `value(first, lane)` for each element. No element reads what another writes, and a block has a fixed length,
/// so the compiler needs neither a test for overlap nor a loop for the rest.
template <class Element, class Value>
[[gnu::always_inline]] inline void fill_column(std::byte* result, size_t count, Value value) {
  const auto write = [&](size_t first, size_t lane) __attribute__((always_inline)) {
    const auto element = static_cast<Element>(value(first, lane));
    std::memcpy(result + (first + lane) * sizeof element, &element, sizeof element);
  };
  size_t first = 0;
  for (; first + kHostLanes <= count; first += kHostLanes) {
#pragma omp simd
    for (size_t lane = 0; lane < kHostLanes; ++lane) write(first, lane);
  }
  for (size_t lane = 0; first + lane < count; ++lane) write(first, lane);
}

template <Code Arithmetic, Shape A, Shape B>
WEFT_FOR_EACH_SIMD void in_simd(const std::byte* a, const std::byte* b, std::byte* result, size_t count) {
  const uint32_t first_a = element_of<uint32_t>(a, 0);
  const uint32_t first_b = element_of<uint32_t>(b, 0);
  fill_column<uint32_t>(
      result, count, [&](size_t first, size_t lane) __attribute__((always_inline)) {
        return compute(Arithmetic, A == Shape::scalar ? first_a : element_of<uint32_t>(a, first + lane),
                       B == Shape::scalar ? first_b : element_of<uint32_t>(b, first + lane));
      });
}

template <Code Arithmetic, Shape A, Shape B>
void one_by_one(const std::byte* a, const std::byte* b, std::byte* result, size_t count) {
  for (size_t number = 0; number < count; ++number) {
    const uint32_t value = compute(Arithmetic, element_of<uint32_t>(a, A == Shape::scalar ? 0 : number),
                                   element_of<uint32_t>(b, B == Shape::scalar ? 0 : number));
    std::memcpy(result + number * sizeof value, &value, sizeof value);
  }
}

constexpr bool suits_simd(Code code) {
  using enum Code;
  constexpr std::array kCodes{add,   sub,    mul,   bit_and,        bit_or,        bit_xor,        shl,
                              shr_s, shr_u,  min_s, max_s,          add_f,         sub_f,          mul_f,
                              div_f, s_to_f, move,  sign_extend_16, round_to_half, half_bits_to_f, f_to_half_bits};
  return std::find(kCodes.begin(), kCodes.end(), code) != kCodes.end();
}

template <Code Kind, Shape A, Shape B>
constexpr ColumnLoop loop_of() {
  if constexpr (!is_arithmetic(Kind) || (A != B && !effects_of(Kind).reads_a)) {
    return nullptr;
  } else if constexpr (suits_simd(Kind)) {
    return in_simd<Kind, A, B>;
  } else {
    return one_by_one<Kind, A, B>;
  }
}

template <Shape A, Shape B, size_t... Numbers>
constexpr auto loops_by_code(std::index_sequence<Numbers...> /*codes*/) {
  return std::array{loop_of<static_cast<Code>(Numbers), A, B>()...};
}

template <Shape A, Shape B>
constexpr auto kLoops = loops_by_code<A, B>(std::make_index_sequence<kCodeEffects.size()>());

}  // namespace

ColumnLoop loop_for(Code code, Shape a, Shape b) {
  using enum Shape;
  const auto number = static_cast<size_t>(code);
  if (a == scalar) return b == scalar ? in_simd<Code::move, scalar, scalar> : kLoops<scalar, column>[number];
  return b == scalar ? kLoops<column, scalar>[number] : kLoops<column, column>[number];
}

WEFT_FOR_EACH_SIMD void widen_column(const std::byte* halves, const std::byte* /*same*/, std::byte* result,
                                     size_t count) {
  fill_column<uint32_t>(result, count,
                        [halves](size_t first, size_t lane) { return element_of<uint16_t>(halves, first + lane); });
}

WEFT_FOR_EACH_SIMD void narrow_column(const std::byte* values, const std::byte* /*same*/, std::byte* halves,
                                      size_t count) {
  fill_column<uint16_t>(halves, count,
                        [values](size_t first, size_t lane) { return element_of<uint32_t>(values, first + lane); });
}

}  // namespace weft
