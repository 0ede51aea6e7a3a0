#include "sim/run/simulate.hpp"

#include "rtl_models/cosim/rtl_bench.hpp"
#include "weft/engine.hpp"
#include "weft/explain.hpp"

namespace weft {

Result simulate(const Design& design, const Tiling& tiling, const RunOptions& options, const RtlOptions& rtl) {
  const bool is_one_block = tiling.view == View::tlm && tiling.blocks.empty();
  RtlOptions quick = rtl;
  // A waveform shows the router that the manual describes.
  quick.may_use_quick_builds = !rtl.is_traced;
  Result result = is_one_block ? Engine(design, options).run() : RtlBench(design, tiling, options, quick).run();
  if (result.status == Status::deadlock) add_likely_causes(design, options, result);
  return result;
}

}  // namespace weft
