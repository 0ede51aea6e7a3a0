#pragma once

#include "rtl_models/reference/delay_fifo.hpp"
#include "rtl_models/reference/pin_model.hpp"
#include "tlm/design/arch.hpp"
#include "tlm/design/filter.hpp"
#include "weft/route.hpp"

namespace weft {

/// Puts one color's settings on a router's configuration ports.
void set_route_pins(const RouterPins& pins, Color color, const Route& route);
void set_filter_pins(const RouterPins& pins, Color color, const Filter& filter);

class RouterModel final : public PinModel {
 public:
  RouterModel() : PinModel(PartKind::router) { RouterModel::reset(); }

  void settle() override;
  // A driver that answers the router calls these in turn, since each step of a link depends on the one before.
  void drive_requests();
  void drive_readies();
  void drive_beats();
  void drive_events();

  /// Returns null unless the color's buffer has a visible head.
  const Wavelet* head(Color color) const;
  /// Returns the outputs of the output switch's position.
  PortSet outputs(Color color) const;
  /// Returns the filter's settings and state. While it is switched off, its kind is `none`.
  Filter filter(Color color) const;

  const RouterPins ports{pins()};

 private:
  struct Lane {
    DelayFifo<kMaxRouterDepth> buffer;
    uint8_t input_position = 0;
    uint8_t output_position = 0;
    bool closed = false;
    PortSet taken;
    uint16_t counter = 0;
    Filter::Phase phase = Filter::Phase::first;
    // These hold for the cycle that is under way.
    PortSet requesting;
    Color arriving{};
    PortSet taking;
    std::optional<Wavelet> arrival;
  };

  void reset() override;
  void commit() override;
  void commit_lane(Color color);

  Route route(Color color) const;
  bool drops_head(Color color) const;
  PortSet offered_outputs(Color color) const;
  void listen(Color color);

  std::array<Lane, kColors> lanes_;
  std::array<unsigned, kPorts> last_color_{};
};

}  // namespace weft
