#include "rtl_models/cosim/rtl_parts.hpp"

#include <algorithm>

#include "rtl_models/cosim/chip_parameters.hpp"
#include "rtl_models/cosim/quick_queue.hpp"
#include "rtl_models/cosim/quick_router.hpp"
#include "rtl_models/cosim/rtl_allocator.hpp"
#include "rtl_models/cosim/rtl_core.hpp"
#include "rtl_models/cosim/rtl_packet_router.hpp"
#include "rtl_models/cosim/rtl_queue.hpp"
#include "rtl_models/cosim/rtl_router.hpp"
#include "rtl_models/cosim/rtl_switch.hpp"
#include "rtl_models/cosim/rtl_tile.hpp"

namespace weft {

RtlParts::RtlParts(const Design& design, const Tiling& tiling, RtlContext& context)
    : mesh_(design.mesh),
      arch_(design.arch),
      context_(context),
      takes_rtl_(design.mesh.size(), tiling.view == View::rtl) {
  for (const Region& region : design.regions) {
    if (!region.view) continue;
    for (const PeIndex pe : region.pes) takes_rtl_[pe] = region.view == View::rtl;
  }
  tiling.validate(mesh_);
  for (const BlockSpec& block : tiling.blocks) {
    for (const PeIndex pe : Area{{block.rectangle}}.pes(mesh_)) takes_rtl_[pe] = block.view == View::rtl;
  }
  check_given_modules();
  if (context.options.has_core) check_cores(design);
}

void RtlParts::check_given_modules() const {
  for (const auto& [kind, module] : context_.options.modules) {
    if (const auto setting = setting_beyond_defaults(kind, arch_)) {
      throw std::invalid_argument(fmt::format(
          "{} cannot follow {}, because --rtl, --module and --line-coverage build it for the real chips. The built-in "
          "rtl view follows that setting, and so does 'weft export --design'",
          module_name(kind), *setting));
    }
  }
}

void RtlParts::check_cores(const Design& design) const {
  for (PeIndex pe = 0; pe < mesh_.size(); ++pe) {
    if (!context_.options.has_core(pe)) continue;
    const auto refuse = [&](const char* cause) {
      throw std::invalid_argument(
          fmt::format("PE {} cannot have a core in RTL: {}", to_string(mesh_.coord(pe)), cause));
    };
    if (!takes_rtl_[pe]) refuse("it does not have the rtl view");
    if (design.program_of(pe) == nullptr)
      refuse("it has no kernel, whose sockets and variables would give it queues and memory");
    if (design.network && design.network->messages)
      refuse("the design has routed messages, and the stream port has none");
  }
}

RtlBuild RtlParts::build_of(PartKind kind) const {
  const auto& given = context_.options.modules;
  if (given.contains(kind)) return {given.at(kind), ports_of(kind)};
  if (kind == PartKind::router && setting_beyond_defaults(kind, arch_)) return built_in_general_router();
  return {&built_in_rtl(kind), ports_of(kind)};
}

bool RtlParts::may_be_quick(PartKind kind) const {
  // The quick parts check less of what their neighbours drive, so a user's RTL gets the plain ones around it.
  return context_.options.may_use_quick_builds && context_.options.modules.empty() &&
         !setting_beyond_defaults(kind, arch_);
}

RtlCell RtlParts::make_cell(RtlSite site) {
  const RtlBuild build = build_of(site.kind);
  return make_cell(std::move(site), build);
}

RtlCell RtlParts::make_cell(RtlSite site, const RtlBuild& build) {
  if (std::ranges::count(modules_, build.module, &Modules::value_type::second) == 0) {
    modules_.emplace(site.kind, build.module);
    build.module->configure(context_.options.settings);
  }
  const Coord at = mesh_.coord(site.pe);
  return {context_, *build.module, std::move(site), fmt::format("pe_{}_{}", at.x, at.y), build.ports};
}

std::unique_ptr<Router> RtlParts::make_router(const char* name, const Design& design, PeIndex pe) {
  const auto& given = context_.options.modules;
  const bool holds_given_switches = given.contains(PartKind::color_switch) && !given.contains(PartKind::router);
  if (!takes_rtl_[pe] || holds_given_switches) return PartMaker::make_router(name, design, pe);
  if (may_be_quick(PartKind::router)) {
    const ColorMap map(design.class_of(pe).lanes);
    if (const std::optional<RtlBuild> build = built_in_staged_router(map.size())) {
      return make_quick_router(name, make_cell({PartKind::router, pe, name}, *build), map, arch_.router);
    }
  }
  return std::make_unique<RtlRouter>(name, make_cell({PartKind::router, pe, name}), arch_,
                                     arch_.slow_inputs(mesh_, mesh_.coord(pe)));
}

std::unique_ptr<Switch> RtlParts::make_switch(const char* name, PeIndex pe, Color color) {
  if (!takes_rtl_[pe]) return PartMaker::make_switch(name, pe, color);
  return std::make_unique<RtlSwitch>(name, make_cell({PartKind::color_switch, pe, name, color}));
}

std::unique_ptr<Queue> RtlParts::make_queue(const char* name, PeIndex pe, unsigned depth) {
  if (!takes_rtl_[pe]) return PartMaker::make_queue(name, pe, depth);
  if (may_be_quick(PartKind::queue)) {
    return std::make_unique<QuickQueue>(name, make_cell({PartKind::queue, pe, name}, built_in_stepped_queue()), depth);
  }
  return std::make_unique<RtlQueue>(name, make_cell({PartKind::queue, pe, name}), depth, arch_.colors);
}

std::unique_ptr<net::Allocator> RtlParts::make_allocator(const char* name, PeIndex pe, unsigned ports, unsigned vcs) {
  if (!takes_rtl_[pe]) return PartMaker::make_allocator(name, pe, ports, vcs);
  if (ports > RtlAllocator::kMostPorts || vcs > RtlAllocator::kMostVcs) {
    throw std::length_error(
        fmt::format("the RTL allocator has {} ports of {} virtual channels, and this network needs {} of {}; use "
                    "--view signal",
                    RtlAllocator::kMostPorts, RtlAllocator::kMostVcs, ports, vcs));
  }
  return std::make_unique<RtlAllocator>(name, make_cell({PartKind::allocator, pe, name}));
}

std::unique_ptr<net::PacketNode> RtlParts::make_packet_router(const char* name, net::PacketContext& context,
                                                              PeIndex pe) {
  if (!takes_given(PartKind::packet_router, pe)) return PartMaker::make_packet_router(name, context, pe);
  if (const auto cause = beyond_packet_router(context.terminals->design())) {
    throw std::invalid_argument("weft_packet_router " + *cause);
  }
  return std::make_unique<RtlPacketRouter>(name, make_cell({PartKind::packet_router, pe, "packet_router"}), context,
                                           pe);
}

std::unique_ptr<WholeTile> RtlParts::make_tile(const char* name, MeshContext& context, PeIndex pe, TileWires& wires) {
  if (!takes_given(PartKind::tile, pe)) return nullptr;
  return std::make_unique<RtlTile>(name, make_cell({PartKind::tile, pe, name}), context, pe, wires);
}

std::unique_ptr<ForeignCore> RtlParts::make_core(const char* name, MeshContext& context, PeIndex pe, TileWires& wires) {
  if (!takes_given(PartKind::core, pe) || !context_.options.has_core(pe)) return nullptr;
  return std::make_unique<RtlCore>(name, make_cell({PartKind::core, pe, name}), context, pe, wires);
}

}  // namespace weft
