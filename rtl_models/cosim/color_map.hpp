#pragma once

#include <span>

#include "rtl_models/systemc/router_wires.hpp"
#include "tlm/design/bits.hpp"
#include "weft/design.hpp"

namespace weft {

/// Renumbers the colors that a PE routes from 0, so that a router with few colors can serve it. Each color keeps its
/// partner and its place in the order, and so swaps and round-robin turns stay as they were.
class ColorMap {
 public:
  explicit ColorMap(std::span<const LaneSpec> lanes);

  /// How many colors the router needs.
  unsigned size() const { return size_; }

  /// A color that has no number becomes the highest, which a router with fewer colors takes for an error.
  unsigned to_router(Color color) const { return numbers_[index(color) % kColorLimit]; }
  ColorMask to_router(ColorMask colors) const {
    ColorMask renumbered = 0;
    for (const unsigned color : SetBits(colors & mapped_)) renumbered |= bit(numbers_[color]);
    return renumbered;
  }
  RouterSetup to_router(const RouterSetup& setup) const;
  RouterStrobes to_router(const RouterStrobes& strobes) const;

  /// A number that is not in use gives kNoColor.
  Color color_of(unsigned number) const { return colors_[number]; }
  ColorMask from_router(ColorMask numbers) const {
    ColorMask colors = 0;
    for (const unsigned number : SetBits(numbers)) colors |= mask_of(colors_[number]);
    return colors;
  }
  RouterSwitches from_router(const RouterSwitches& switches) const;

 private:
  template <class T>
  ByColor<T> to_router(const ByColor<T>& values) const;

  unsigned size_ = 0;
  ColorMask mapped_ = 0;
  ByColor<uint8_t> numbers_{};
  ByColor<Color> colors_{};
};

}  // namespace weft
