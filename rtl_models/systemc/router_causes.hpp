#pragma once

#include "rtl_models/systemc/parts.hpp"
#include "rtl_models/systemc/sensitivity.hpp"

namespace weft {

/// What has changed for a router since its links last settled.
class RouterCauses {
 public:
  /// Its registers or its configuration.
  static constexpr Sensitivity::Causes kRegisters = 1;
  /// A router may have causes of its own from this one on.
  static constexpr Sensitivity::Causes kFirstUnused = kRegisters << (1 + 3 * kPorts);

  /// Makes the inputs of the router's links raise their causes.
  static void listen(Sensitivity& listener, const Router& router) {
    for (unsigned port = 0; port < kPorts; ++port) {
      listener.listen(router.in[port].request, Sensitivity::Causes{1} << (kFirstRequest + port));
      listener.listen(router.out[port].ready, Sensitivity::Causes{1} << (kFirstReady + port));
      listener.listen(router.in[port].beat, Sensitivity::Causes{1} << (kFirstBeat + port));
    }
  }

  explicit RouterCauses(Sensitivity::Causes causes) : causes_(causes) {}

  bool any() const { return causes_ != 0; }
  bool registers() const { return (causes_ & kRegisters) != 0; }
  PortSet requests() const { return ports_from(kFirstRequest); }
  PortSet readies() const { return ports_from(kFirstReady); }
  PortSet beats() const { return ports_from(kFirstBeat); }

 private:
  static constexpr unsigned kFirstRequest = 1;
  static constexpr unsigned kFirstReady = kFirstRequest + kPorts;
  static constexpr unsigned kFirstBeat = kFirstReady + kPorts;

  PortSet ports_from(unsigned first) const { return PortSet::from_mask(causes_ >> first & ((1U << kPorts) - 1)); }

  Sensitivity::Causes causes_;
};

}  // namespace weft
