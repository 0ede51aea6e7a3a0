#pragma once

#include "rtl_models/cosim/built_in_rtl.hpp"
#include "rtl_models/cosim/rtl_cell.hpp"
#include "rtl_models/systemc/parts.hpp"
#include "tlm/design/tiling.hpp"

namespace weft {

/// Makes Verilated parts for the PEs that take the `rtl` view, and those written in SystemC for the others.
class RtlParts final : public PartMaker {
 public:
  using Modules = std::multimap<PartKind, RtlModule*>;

  /// A block's view overrides a region's, which overrides the mesh's. Of two regions, the later one counts. Throws
  /// std::invalid_argument if a given module cannot serve the chip.
  RtlParts(const Design& design, const Tiling& tiling, RtlContext& context);

  std::unique_ptr<Router> make_router(const char* name, const Design& design, PeIndex pe) override;
  std::unique_ptr<Switch> make_switch(const char* name, PeIndex pe, Color color) override;
  std::unique_ptr<Queue> make_queue(const char* name, PeIndex pe, unsigned depth) override;
  /// Throws std::length_error for more ports or channels than weft_allocator is built for.
  std::unique_ptr<net::Allocator> make_allocator(const char* name, PeIndex pe, unsigned ports, unsigned vcs) override;
  /// Throws std::invalid_argument for a network that weft_packet_router cannot serve.
  std::unique_ptr<net::PacketNode> make_packet_router(const char* name, net::PacketContext& context,
                                                      PeIndex pe) override;
  std::unique_ptr<WholeTile> make_tile(const char* name, MeshContext& context, PeIndex pe, TileWires& wires) override;
  std::unique_ptr<ForeignCore> make_core(const char* name, MeshContext& context, PeIndex pe, TileWires& wires) override;

  /// Lists the modules that have an instance.
  const Modules& modules() const { return modules_; }

 private:
  RtlBuild build_of(PartKind kind) const;
  bool may_be_quick(PartKind kind) const;
  RtlCell make_cell(RtlSite site);
  RtlCell make_cell(RtlSite site, const RtlBuild& build);
  /// Returns whether that PE takes a module that was given for that part.
  bool takes_given(PartKind kind, PeIndex pe) const {
    return takes_rtl_[pe] && context_.options.modules.contains(kind);
  }
  void check_given_modules() const;
  void check_cores(const Design& design) const;

  Mesh mesh_;
  const Arch& arch_;
  RtlContext& context_;
  std::vector<bool> takes_rtl_;
  Modules modules_;
};

}  // namespace weft
