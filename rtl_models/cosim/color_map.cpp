#include "rtl_models/cosim/color_map.hpp"

namespace weft {

ColorMap::ColorMap(std::span<const LaneSpec> lanes) {
  for (const LaneSpec& lane : lanes) mapped_ |= mask_of(lane.color) | mask_of(partner(lane.color));
  numbers_.fill(kColorLimit - 1);
  colors_.fill(kNoColor);
  for (const unsigned color : SetBits(mapped_)) {
    numbers_[color] = static_cast<uint8_t>(size_);
    colors_[size_++] = color_at(color);
  }
}

template <class T>
ByColor<T> ColorMap::to_router(const ByColor<T>& values) const {
  ByColor<T> renumbered{};
  for (unsigned number = 0; number < size_; ++number) renumbered[number] = values[index(colors_[number])];
  return renumbered;
}

RouterSetup ColorMap::to_router(const RouterSetup& setup) const {
  return {.routes = to_router(setup.routes),
          .filters = to_router(setup.filters),
          .filters_on = to_router(setup.filters_on)};
}

RouterStrobes ColorMap::to_router(const RouterStrobes& strobes) const {
  return {.load = to_router(strobes.load),
          .load_filter = to_router(strobes.load_filter),
          .close = to_router(strobes.close),
          .reopen = to_router(strobes.reopen),
          .position = to_router(strobes.position),
          .counter = to_router(strobes.counter)};
}

RouterSwitches ColorMap::from_router(const RouterSwitches& switches) const {
  RouterSwitches renamed{.closed = from_router(switches.closed)};
  for (unsigned number = 0; number < size_; ++number) {
    renamed.input[index(colors_[number])] = switches.input[number];
    renamed.output[index(colors_[number])] = switches.output[number];
  }
  return renamed;
}

}  // namespace weft
