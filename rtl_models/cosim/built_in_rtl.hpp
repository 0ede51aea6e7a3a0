#pragma once

#include <optional>

#include "rtl_models/reference/pins.hpp"
#include "rtl_models/verilated/rtl_module.hpp"

namespace weft {

/// Returns Weft's own RTL for one of kBuiltInParts, which was verilated when Weft was built.
RtlModule& built_in_rtl(PartKind kind);

/// A Verilated module, and its ports.
struct RtlBuild {
  RtlModule* module = nullptr;
  std::span<const PortSpec> ports;
};

/// Returns the smallest weft_staged_router that has so many colors, if there is one.
std::optional<RtlBuild> built_in_staged_router(unsigned colors);
/// Returns weft_stepped_queue.
RtlBuild built_in_stepped_queue();
/// Returns the weft_router that serves any chip.
RtlBuild built_in_general_router();

}  // namespace weft
