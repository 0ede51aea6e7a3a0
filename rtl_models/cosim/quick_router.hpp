#pragma once

#include <memory>

#include "rtl_models/cosim/color_map.hpp"
#include "rtl_models/cosim/rtl_cell.hpp"
#include "rtl_models/systemc/parts.hpp"

namespace weft {

/// Makes Weft's own router for the real chips. The cell must be a weft_staged_router with enough colors for the map.
std::unique_ptr<Router> make_quick_router(const char* name, RtlCell cell, const ColorMap& map, BufferSpec buffer);

}  // namespace weft
