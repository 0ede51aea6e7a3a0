#include "rtl_models/cosim/rtl_cell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace weft {

RtlCell::RtlCell(RtlContext& context, RtlModule& module, RtlSite site, const std::string& scope,
                 std::span<const PortSpec> ports)
    : context_(context),
      instance_(module.instantiate(scope + ".verilog." + site.name,
                                   Traced{context.options.is_traced && context.options.is_traced(site.pe)})),
      site_(std::move(site)),
      ports_(ports),
      needs_every_edge_(context.options.modules.contains(site_.kind)) {
  const std::vector<void*> storage = instance_.ports();
  for (const PortSpec& port : ports_) {
    pins_.emplace_back(storage[pins_.size()], port.width);
    if (port.is_input) pins_.back().clear();
  }
}

void RtlCell::settle(bool rst_n) {
  if (context_.fault) return;
  pins_[kClockPin].set(false);
  is_ahead_of_reset_ = is_ahead_of_reset_ && !rst_n;
  pins_[kResetPin].set(rst_n || is_ahead_of_reset_);
  unsettled_stop_ = instance_.evaluate();
  // The first evaluation runs the `initial` blocks, which do not run again.
  if (!std::exchange(has_started_, true) && unsettled_stop_) fail(*unsettled_stop_);
  if (needs_every_edge_ && ++rounds_ > kMostRounds) {
    fail("its outputs do not settle: one depends on an input that depends on it in the same cycle");
  }
}

void RtlCell::rising_edge() {
  if (pins_[kClockPin].get() != 0) settle(pins_[kResetPin].get() != 0);
  if (unsettled_stop_) fail(*unsettled_stop_);
  if (context_.fault) return;
  note_edge();
  rounds_ = 0;
  pins_[kClockPin].set(true);
  if (const RtlStop stop = instance_.evaluate()) fail(*stop);
}

void RtlCell::reset() {
  is_ahead_of_reset_ = false;
  const unsigned edges = needs_every_edge_ ? context_.options.reset_cycles : 1;
  if (edges == 1) {
    if (pins_[kResetPin].get() != 0) settle(false);
    return rising_edge();
  }
  // Until it has come out of reset, its assertions judge what the registers held before.
  unseen_by_mesh([&] {
    for (unsigned edge = 0; edge < 2 * edges; ++edge) unseen_edge(edge >= edges);
  });
}

void RtlCell::unseen_by_mesh(const std::function<void()>& work) {
  if (context_.fault) return;
  const PinStore saved(site_.kind);
  copy_inputs(site_.kind, pins(), saved.pins());
  for (size_t number = 0; number < pins_.size(); ++number) {
    if (ports_[number].is_input && std::ranges::count(held_, pins_[number]) == 0) pins_[number].clear();
  }
  work();
  copy_inputs(site_.kind, saved.pins(), pins());
  is_ahead_of_reset_ = true;
  rounds_ = 0;
  settle(false);
}

RtlStop RtlCell::unseen_edge(bool rst_n) {
  pins_[kResetPin].set(rst_n);
  pins_[kClockPin].set(false);
  const RtlStop before = instance_.evaluate();
  pins_[kClockPin].set(true);
  const RtlStop after = instance_.evaluate();
  return before ? before : after;
}

void RtlCell::add_to(WorkingSet& working_set) const {
  // The references to the context and the instance come first.
  working_set.add_bytes(this, 2 * sizeof(void*));
  working_set.add(site_.pe);
  for (const std::span<const std::byte> bytes : instance_.memory()) working_set.add_bytes(bytes.data(), bytes.size());
}

void RtlCell::note_traffic() {
  if (std::exchange(has_had_traffic_, true) || !context_.options.on_first_traffic) return;
  context_.options.on_first_traffic(site_.kind);
}

void RtlCell::require_cleared(const Pin& output) {
  const PortSpec& port = ports_[std::ranges::find(pins_, output) - pins_.begin()];
  for (unsigned bit = 0; bit < port.width; ++bit) {
    if (output.field(bit, 1) == 0) continue;
    fail(fmt::format("{} differs from its reset value, 0: bit {} is set", port.name, bit));
    return;
  }
}

void RtlCell::fail(std::string cause) {
  if (!context_.fault) context_.fault = {site_, std::move(cause)};
}

}  // namespace weft
