#include "rtl_models/cosim/built_in_rtl.hpp"

#include <Vweft_allocator.h>
#include <Vweft_general.h>
#include <Vweft_queue.h>
#include <Vweft_router.h>
#include <Vweft_staged16__Syms.h>
#include <Vweft_staged2__Syms.h>
#include <Vweft_staged4__Syms.h>
#include <Vweft_staged8__Syms.h>
#include <Vweft_stepped__Syms.h>
#include <Vweft_switch.h>

#include "rtl_models/verilated/verilated_module.hpp"

namespace weft {
namespace {

/// A flattened model has all its variables in its root, which lies in its table of symbols.
template <class Model>
RtlInstance::Memory memory_of(const Model& model) {
  const auto bytes = [](const void* address) { return static_cast<const std::byte*>(address); };
  const auto* symbols = model.rootp->vlSymsp;
  return {{bytes(symbols), bytes(model.rootp + 1)}, {bytes(symbols->__Vm_evalMsgQp), 1}};
}

#define WEFT_NEW_FLAT_MODULE(Model, PORTS) \
  new verilated::Module<Model>(WEFT_PORT_FINDER(Model, PORTS), memory_of<Model>)

}  // namespace

RtlModule& built_in_rtl(PartKind kind) {
  // A Result can keep a mesh and its Verilated instances in use, so the modules stay until the process ends.
  static const std::array<RtlModule*, kBuiltInParts.size()> modules{
      WEFT_NEW_RTL_MODULE(Vweft_router, WEFT_ROUTER_PORTS), WEFT_NEW_RTL_MODULE(Vweft_switch, WEFT_SWITCH_PORTS),
      WEFT_NEW_RTL_MODULE(Vweft_queue, WEFT_QUEUE_PORTS), WEFT_NEW_RTL_MODULE(Vweft_allocator, WEFT_ALLOCATOR_PORTS)};
  return *modules[static_cast<size_t>(kind)];
}

std::optional<RtlBuild> built_in_staged_router(unsigned colors) {
  static const std::array<RtlModule*, kStagedColors.size()> modules{
      WEFT_NEW_FLAT_MODULE(Vweft_staged2, WEFT_STAGED_ROUTER_PORTS),
      WEFT_NEW_FLAT_MODULE(Vweft_staged4, WEFT_STAGED_ROUTER_PORTS),
      WEFT_NEW_FLAT_MODULE(Vweft_staged8, WEFT_STAGED_ROUTER_PORTS),
      WEFT_NEW_FLAT_MODULE(Vweft_staged16, WEFT_STAGED_ROUTER_PORTS)};
  for (size_t size = 0; size < modules.size(); ++size) {
    if (colors <= kStagedColors[size]) return RtlBuild{modules[size], staged_router_ports(size)};
  }
  return std::nullopt;
}

RtlBuild built_in_stepped_queue() {
  static RtlModule* const module = WEFT_NEW_FLAT_MODULE(Vweft_stepped, WEFT_QUEUE_PORTS);
  return {module, ports_of(PartKind::queue)};
}

RtlBuild built_in_general_router() {
  static RtlModule* const module = WEFT_NEW_RTL_MODULE(Vweft_general, WEFT_GENERAL_ROUTER_PORTS);
  return {module, general_router_ports()};
}

}  // namespace weft
