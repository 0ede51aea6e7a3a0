#pragma once

#include <map>

#include "rtl_models/reference/pins.hpp"
#include "rtl_models/systemc/bench_probe.hpp"
#include "rtl_models/verilated/rtl_module.hpp"
#include "weft/geometry.hpp"
#include "weft/wavelet.hpp"

namespace weft {

/// Where in the mesh a Verilated instance stands.
struct RtlSite {
  PartKind kind{};
  PeIndex pe = 0;
  /// This is its name within the PE, such as "router", "switch_3" or "input_queue_0".
  std::string name;
  std::optional<Color> color;  ///< Only a switch has one.
};

struct RtlOptions {
  /// These replace Weft's own RTL, and get every clock edge. A switch without a router goes into the routers of
  /// the signal view.
  std::map<PartKind, RtlModule*> modules;
  RtlSettings settings;
  /// A core among `modules` replaces the kernels of these PEs.
  std::function<bool(PeIndex)> has_core;
  /// Each of `modules` gets this many edges of reset. If that is more than one, as many idle edges follow.
  unsigned reset_cycles = 1;
  /// The queue among `modules` is a plain FIFO, whose depth a shell around it limits.
  bool has_plain_fifo = false;
  /// Weft's own routers and queues may be the builds that are quickest to simulate. Those cannot be traced.
  bool may_use_quick_builds = false;
  /// The packet router among `modules` does not have these optional ports.
  std::vector<std::string> packet_router_lacks;
  /// It is called once for each instance, when it is first given a wavelet or a request.
  std::function<void(PartKind)> on_first_traffic;

  /// The first chooses the PEs whose RTL signals go into a waveform. The second returns a receiver for a module's VCD.
  std::function<bool(PeIndex)> is_traced;
  std::function<std::function<void(std::string_view)>()> add_vcd_stream;
  /// It samples the SystemC signals for the same waveform.
  BenchProbe* signal_probe = nullptr;
  /// The runs that follow this many resets, the one at power-up included, stay out of the waveform.
  unsigned untraced_resets = 0;
  /// A module that was verilated for coverage writes it to files whose names start with this and "-MODULE".
  std::string coverage_stem;
};

}  // namespace weft
