#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rtl_models/reference/fabric_shape.hpp"
#include "rtl_models/verilated/ports.hpp"

namespace weft {

/// RTL can replace each of these parts.
enum class PartKind : uint8_t { router, color_switch, queue, allocator, arbiter, tile, core, packet_router };
inline constexpr std::array kPartKinds{PartKind::router,    PartKind::color_switch, PartKind::queue,
                                       PartKind::allocator, PartKind::arbiter,      PartKind::tile,
                                       PartKind::core,      PartKind::packet_router};
/// The `rtl` view has these without being asked. Weft's RTL for the others is verilated when it is first wanted.
inline constexpr std::array kBuiltInParts{PartKind::router, PartKind::color_switch, PartKind::queue,
                                          PartKind::allocator};

// These are the widths of the elements of the flat vectors.
inline constexpr unsigned kColorBits = 5;
inline constexpr unsigned kKindBits = 2;
inline constexpr unsigned kPositionBits = 2;
inline constexpr unsigned kFillBits = 4;
inline constexpr unsigned kQueueFillBits = 5;
inline constexpr unsigned kLatencyBits = 5;
inline constexpr unsigned kCounterBits = 16;
inline constexpr unsigned kDataBits = 32;

struct PortSpec {
  std::string_view name;
  unsigned width = 1;
  bool is_input = true;
};

// Every list in ports.hpp starts with these.
inline constexpr size_t kClockPin = 0;
inline constexpr size_t kResetPin = 1;

/// Returns a name such as "weft_switch".
std::string_view module_name(PartKind kind);
/// Returns a name such as "switch", as a user gives it.
std::string_view part_name(PartKind kind);
/// Returns the ports for the module's default parameters.
std::span<const PortSpec> ports_of(PartKind kind);
std::vector<PortSpec> tile_ports(FabricShape shape);
/// Returns the ports of the weft_staged_router that has kStagedColors[size] colors.
std::span<const PortSpec> staged_router_ports(size_t size);
/// Returns the ports of the router that serves any chip. It has kWidestShape, and RulePins after its RouterPins.
std::span<const PortSpec> general_router_ports();

/// A port of a Verilated instance. Verilator keeps it as a little-endian integer, or as an array of such words.
class Pin {
 public:
  Pin(void* storage, unsigned width) : bytes_(static_cast<uint8_t*>(storage)), width_(width) {}

  unsigned width() const { return width_; }
  void* storage() const { return bytes_; }

  /// Returns element `number` of a flat vector whose elements have `bits` bits, at most 32.
  uint32_t field(unsigned number, unsigned bits) const {
    const unsigned lowest = number * bits;
    const unsigned word = lowest / kDataBits;
    const unsigned shift = lowest % kDataBits;
    uint64_t value = load(word);
    if (shift + bits > kDataBits) value |= uint64_t{load(word + 1)} << kDataBits;
    return static_cast<uint32_t>(value >> shift & ones(bits));
  }
  void set_field(unsigned number, unsigned bits, uint32_t value) const {
    const unsigned lowest = number * bits;
    const unsigned word = lowest / kDataBits;
    const unsigned shift = lowest % kDataBits;
    const uint64_t mask = ones(bits) << shift;
    const uint64_t placed = uint64_t{value} << shift & mask;
    store(word, static_cast<uint32_t>((load(word) & ~mask) | placed));
    if (shift + bits > kDataBits)
      store(word + 1, static_cast<uint32_t>((load(word + 1) & ~(mask >> kDataBits)) | placed >> kDataBits));
  }

  // These read and write a whole port, which has at most 32 bits.
  uint32_t get() const { return field(0, width_); }
  template <class Value>
  void set(Value value) const {
    set_field(0, width_, static_cast<uint32_t>(value));
  }

  bool operator==(const Pin&) const = default;

  void clear() const { std::memset(bytes_, 0, size()); }
  bool is_zero() const {
    return std::all_of(bytes_, bytes_ + size(), [](uint8_t byte) { return byte == 0; });
  }
  /// If the widths differ, the narrower one must be whole bytes. The bits beyond it are left alone.
  void copy_from(const Pin& other) const { std::memcpy(bytes_, other.bytes_, std::min(size(), other.size())); }
  bool has_value_of(const Pin& other) const { return std::memcmp(bytes_, other.bytes_, size()) == 0; }
  void clear_outside(const Pin& mask) const {
    for (unsigned at = 0; at < size(); ++at) bytes_[at] &= mask.bytes_[at];
  }
  /// It has no leading zeros.
  std::string hexadecimal() const;

 private:
  static_assert(std::endian::native == std::endian::little);

  static constexpr uint64_t ones(unsigned bits) { return (uint64_t{1} << bits) - 1; }
  unsigned size() const { return (width_ + 7) / 8; }

  // A port of up to 16 bits has less than a word of storage.
  uint32_t load(size_t word) const {
    if (width_ <= 8) return bytes_[0];
    if (width_ <= 16) return bytes_[0] | uint32_t{bytes_[1]} << 8;
    uint32_t value = 0;
    std::memcpy(&value, bytes_ + sizeof value * word, sizeof value);
    return value;
  }
  void store(size_t word, uint32_t value) const {
    if (width_ > 16) {
      std::memcpy(bytes_ + sizeof value * word, &value, sizeof value);
    } else {
      bytes_[0] = static_cast<uint8_t>(value);
      if (width_ > 8) bytes_[1] = static_cast<uint8_t>(value >> 8);
    }
  }

  uint8_t* bytes_;
  unsigned width_;
};

/// Storage for all the ports of a part, which start at 0.
class PinStore {
 public:
  explicit PinStore(std::span<const PortSpec> ports);
  explicit PinStore(PartKind kind) : PinStore(ports_of(kind)) {}
  PinStore(const PinStore&) = delete;
  PinStore& operator=(const PinStore&) = delete;

  /// They are in the order of ports_of().
  const Pin* pins() const { return pins_.data(); }

 private:
  std::vector<uint32_t> words_;
  std::vector<Pin> pins_;
};

/// Copies the inputs of one instance of that part to another.
void copy_inputs(PartKind kind, const Pin* from, const Pin* to);

// Each of these structs has a member for each port. Make one as `SwitchPins{pins.data()}`, from pins in the order of
// ports.hpp.
#define WEFT_PIN_MEMBER(name, width) const Pin name = *next++;
#define WEFT_PINS(Name, PORTS)              \
  struct Name {                             \
    const Pin* next;                        \
    PORTS(WEFT_PIN_MEMBER, WEFT_PIN_MEMBER) \
  }
WEFT_PINS(RouterPins, WEFT_ROUTER_PORTS);
WEFT_PINS(RulePins, WEFT_RULE_PORTS);
WEFT_PINS(SwitchPins, WEFT_SWITCH_PORTS);
WEFT_PINS(QueuePins, WEFT_QUEUE_PORTS);
WEFT_PINS(AllocatorPins, WEFT_ALLOCATOR_PORTS);
WEFT_PINS(ArbiterPins, WEFT_ARBITER_PORTS);
WEFT_PINS(TilePins, WEFT_TILE_PORTS);
WEFT_PINS(CorePins, WEFT_CORE_PORTS);
WEFT_PINS(PacketRouterPins, WEFT_PACKET_ROUTER_PORTS);
#undef WEFT_PINS
#undef WEFT_PIN_MEMBER

// These tell the shape of a router's or a tile's pins.
template <class Pins>
unsigned colors_of(const Pins& pins) {
  return pins.closed_o.width();
}
template <class Pins>
unsigned position_bits_of(const Pins& pins) {
  return pins.input_position_o.width() / colors_of(pins);
}

}  // namespace weft
