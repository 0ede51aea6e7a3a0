// Builds the image of a PE of one class: its Tile, the lanes, the entries of its queues, its filters and its core.

#include <memory>

#include "tlm/pe/tile.hpp"

namespace weft::pe {
namespace {

constexpr size_t aligned(size_t bytes) { return (bytes + kPartAlignment - 1) / kPartAlignment * kPartAlignment; }

constexpr size_t kMostLaneBytes = sizeof(Tile) + (kColorLimit + 1) * sizeof(Lane);
static_assert(kMostLaneBytes / kPartAlignment <= UINT8_MAX, "a router finds each lane by one byte");
constexpr size_t kMostFabricBytes =
    kMostLaneBytes + kColorLimit * sizeof(Filter) +
    (kColorLimit * kMaxRouterDepth + 2 * kMaxQueues * kMaxQueueDepth) * aligned(sizeof(Queue::Entry));
static_assert(alignof(CoreState) <= kPartAlignment);

/// Hands out the bytes of an image in turn.
class Arena {
 public:
  explicit Arena(std::byte* image) : next_(image) {}

  template <class Part>
  std::span<Part> make(size_t count) {
    static_assert(alignof(Part) <= kPartAlignment);
    auto* first = part_at<Part>(next_, 0);
    std::uninitialized_default_construct_n(first, count);
    next_ += aligned(count * sizeof(Part));
    return {first, count};
  }
  void allocate(Queue& queue, unsigned depth, unsigned latency) {
    if (!queue.is_in_use()) queue.allocate(make<Queue::Entry>(depth), latency);
  }
  std::byte* next() const { return next_; }

 private:
  std::byte* next_;
};

/// Every position that a color of the class can ever have.
std::vector<Position> all_positions(const PeClass& pes, const LaneSpec& lane) {
  std::vector<Position> positions(lane.route.used().begin(), lane.route.used().end());
  if (!pes.program) return positions;
  for (const Step& step : pes.program->steps) {
    if (step.action == Action::edit_route && step.color == lane.color) {
      const PortSet any{Port::L, Port::R, Port::U, Port::D, Port::C};
      positions.push_back({any, any});
    }
    if (step.action != Action::set_route || step.color != lane.color) continue;
    for (const Position& position : pes.program->routes[step.operand].used()) positions.push_back(position);
  }
  return positions;
}

ColorMask filtered_by_kernel(const PeClass& pes) {
  ColorMask colors = 0;
  if (!pes.program) return colors;
  for (const Step& step : pes.program->steps) {
    if (step.action == Action::set_filter) colors |= mask_of(step.color);
  }
  return colors;
}

void add_queues(const Program& program, const Arch& arch, Tile& tile, Arena& arena) {
  for (const Endpoint& endpoint : program.endpoints) {
    if (const auto queue = endpoint.input_queue; queue && !tile.input_queues[*queue].is_in_use()) {
      arena.allocate(tile.input_queues[*queue], arch.input_capacity(*queue), arch.ramp_down.latency);
      tile.router.lane(program.input_colors[*queue]).input_queue = *queue;
    }
    if (const auto queue = endpoint.output_queue) {
      arena.allocate(tile.output_queues[*queue], arch.output_capacity(*queue), arch.ramp_up.latency);
    }
  }
}

}  // namespace

TileLayout::TileLayout(const Arch& arch, const PeClass& pes, ColorMask filtered) : image(kMostFabricBytes) {
  Arena arena(image.data());
  Tile& tile = arena.make<Tile>(1).front();
  const std::span<Lane> lanes = arena.make<Lane>(pes.lanes.size() + 1);
  filtered |= filtered_by_kernel(pes);
  for (size_t number = 0; number < pes.lanes.size(); ++number) {
    const LaneSpec& spec = pes.lanes[number];
    Lane& lane = lanes[number + 1];
    lane.color = spec.color;
    lane.switches = Switch(spec.route);
    arena.allocate(lane.buffer, arch.router.depth, arch.router.latency);
    if ((filtered & mask_of(spec.color)) != 0) lane.filter_offset = {&lane, arena.make<Filter>(1).data()};

    for (const Position& position : all_positions(pes, spec)) {
      for (const Port port : position.outputs) requesters[index(port)] |= mask_of(spec.color);
      has_several_inputs = has_several_inputs || position.inputs.several();
    }
  }
  tile.router.allocate(lanes);
  if (pes.program) {
    add_queues(*pes.program, arch, tile, arena);
    core.emplace(*pes.program, arch);
  }
  core_offset = {&tile, arena.next()};
  const auto fabric_bytes = static_cast<uint32_t>(arena.next() - image.data());
  bytes_before_memory = fabric_bytes + (core ? core->memory_offset : 0);
  image.resize(aligned(fabric_bytes + (core ? core->bytes : 0)));
  image.shrink_to_fit();
}

}  // namespace weft::pe
