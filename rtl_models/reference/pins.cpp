#include "rtl_models/reference/pins.hpp"

#include <tuple>

namespace weft {
namespace {

#define WEFT_INPUT(name, width) PortSpec{#name, width, true},
#define WEFT_OUTPUT(name, width) PortSpec{#name, width, false},
constexpr auto router_ports_for(FabricShape shape) { return std::array{WEFT_ROUTER_PORTS(WEFT_INPUT, WEFT_OUTPUT)}; }
constexpr auto general_ports_for(FabricShape shape) {
  return std::array{WEFT_GENERAL_ROUTER_PORTS(WEFT_INPUT, WEFT_OUTPUT)};
}
constexpr auto staged_ports_for(FabricShape shape) {
  return std::array{WEFT_STAGED_ROUTER_PORTS(WEFT_INPUT, WEFT_OUTPUT)};
}
constexpr auto tile_ports_for(FabricShape shape) { return std::array{WEFT_TILE_PORTS(WEFT_INPUT, WEFT_OUTPUT)}; }
constexpr std::array kRouterPorts = router_ports_for({});
constexpr std::array kStagedRouterPorts =
    std::apply([](auto... colors) { return std::array{staged_ports_for({colors})...}; }, kStagedColors);
constexpr std::array kGeneralRouterPorts = general_ports_for(kWidestShape);
constexpr std::array kSwitchPorts{WEFT_SWITCH_PORTS(WEFT_INPUT, WEFT_OUTPUT)};
constexpr std::array kQueuePorts{WEFT_QUEUE_PORTS(WEFT_INPUT, WEFT_OUTPUT)};
constexpr std::array kAllocatorPorts{WEFT_ALLOCATOR_PORTS(WEFT_INPUT, WEFT_OUTPUT)};
constexpr std::array kArbiterPorts{WEFT_ARBITER_PORTS(WEFT_INPUT, WEFT_OUTPUT)};
constexpr std::array kTilePorts = tile_ports_for({});
constexpr std::array kCorePorts{WEFT_CORE_PORTS(WEFT_INPUT, WEFT_OUTPUT)};
constexpr std::array kPacketRouterPorts{WEFT_PACKET_ROUTER_PORTS(WEFT_INPUT, WEFT_OUTPUT)};
#undef WEFT_INPUT
#undef WEFT_OUTPUT

struct PartSpec {
  std::string_view module;
  std::span<const PortSpec> ports;
};

PartSpec spec_of(PartKind kind) {
  switch (kind) {
    case PartKind::router: return {"weft_router", kRouterPorts};
    case PartKind::color_switch: return {"weft_switch", kSwitchPorts};
    case PartKind::queue: return {"weft_queue", kQueuePorts};
    case PartKind::allocator: return {"weft_allocator", kAllocatorPorts};
    case PartKind::arbiter: return {"weft_arbiter", kArbiterPorts};
    case PartKind::tile: return {"weft_tile", kTilePorts};
    case PartKind::core: return {"weft_core", kCorePorts};
    case PartKind::packet_router: return {"weft_packet_router", kPacketRouterPorts};
  }
  return {};
}

constexpr size_t words_of(const PortSpec& port) { return (port.width + kDataBits - 1) / kDataBits; }

}  // namespace

std::string_view module_name(PartKind kind) { return spec_of(kind).module; }

std::string_view part_name(PartKind kind) { return module_name(kind).substr(std::string_view("weft_").size()); }

std::span<const PortSpec> ports_of(PartKind kind) { return spec_of(kind).ports; }

std::vector<PortSpec> tile_ports(FabricShape shape) {
  const std::array ports = tile_ports_for(shape);
  return {ports.begin(), ports.end()};
}

std::span<const PortSpec> staged_router_ports(size_t size) { return kStagedRouterPorts.at(size); }

std::span<const PortSpec> general_router_ports() { return kGeneralRouterPorts; }

std::string Pin::hexadecimal() const {
  std::string digits;
  for (unsigned digit = (width_ + 3) / 4; digit-- > 0;) {
    const uint32_t value = field(digit, 4);
    if (value != 0 || digit == 0 || !digits.empty()) digits += "0123456789abcdef"[value];
  }
  return digits;
}

PinStore::PinStore(std::span<const PortSpec> ports) {
  for (const PortSpec& port : ports) words_.resize(words_.size() + words_of(port));
  uint32_t* next = words_.data();
  for (const PortSpec& port : ports) {
    pins_.emplace_back(next, port.width);
    next += words_of(port);
  }
}

void copy_inputs(PartKind kind, const Pin* from, const Pin* to) {
  const std::span<const PortSpec> ports = ports_of(kind);
  for (size_t number = 0; number < ports.size(); ++number) {
    if (ports[number].is_input) to[number].copy_from(from[number]);
  }
}

}  // namespace weft
