#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "weft/route.hpp"
#include "weft/wavelet.hpp"

namespace weft {

/// The parameters of weft_router and weft_tile that set the widths of their ports. The defaults are the modules' own.
struct FabricShape {
  unsigned colors = kColors;
  unsigned positions = kMaxPositions;

  constexpr unsigned per_color(unsigned bits) const { return colors * bits; }
  constexpr unsigned per_position(unsigned bits) const { return colors * positions * bits; }
  constexpr unsigned position_bits() const { return std::bit_width(std::max(positions - 1, 1U)); }
  /// These positions have registers of their own in a tile.
  constexpr bool has_high_positions() const { return positions > kMaxPositions; }
  constexpr bool fits_default_ports() const { return colors <= kColors && !has_high_positions(); }
  constexpr unsigned address_bits() const { return fits_default_ports() ? 10 : 11; }
  /// A rewrite needs a number past the last color, which stands for none.
  constexpr unsigned rewrite_color_bits() const { return colors < kColorLimit ? 5 : 6; }
  constexpr unsigned rewrite_bits() const { return has_high_positions() ? 128 : 96; }
};

// Weft has built-in routers of these colors, and of this shape, too. cmake/Verilator.cmake gives the same numbers.
inline constexpr std::array kStagedColors{2U, 4U, 8U, 16U};
inline constexpr FabricShape kWidestShape{kColorLimit, kPositionLimit};

}  // namespace weft
