#include "tlm/engine/ahead/loops/data_flow.hpp"

#include <algorithm>
#include <cstring>

#include "tlm/isa/alu.hpp"

namespace weft {
namespace {

using Space = LoopRecording::Place::Space;

ColumnLoop copying_loop() { return loop_for(Code::move, Shape::column, Shape::column); }

}  // namespace

DataFlow::DataFlow(std::span<const std::byte> start)
    : start_(start), words_(start.size() / kBytesPerWord), is_guarded_(words_.size()) {}

DataFlow::Value DataFlow::simplified(Value value) const {
  return value.node != Value::kConstant && nodes_[value.node].is_fixed ? Value{.bits = value.bits} : value;
}

bool DataFlow::depends_on_opaque(Value value) const {
  return value.node != Value::kConstant && nodes_[value.node].depends_on_opaque;
}

DataFlow::Value DataFlow::add(const Node& node, uint32_t bits) {
  nodes_.push_back(node);
  return {static_cast<uint32_t>(nodes_.size() - 1), bits};
}

DataFlow::Value DataFlow::calculate(Code code, Value a, Value b) {
  a = simplified(a);
  b = simplified(b);
  if (code == Code::move) return b;
  const uint32_t bits = compute(code, a.bits, b.bits);
  if (a.node == Value::kConstant && b.node == Value::kConstant) return {.bits = bits};
  return add({.kind = Node::Kind::calculation,
              .depends_on_opaque = depends_on_opaque(a) || depends_on_opaque(b),
              .loop = loop_for(code, Shape::column, Shape::column),
              .a = {.value = a},
              .b = {.value = b}},
             bits);
}

DataFlow::Value DataFlow::load(uint32_t offset, unsigned bytes) {
  using Part = Word::Part;
  const uint32_t first = offset / kBytesPerWord;
  const uint32_t last = first + bytes / kBytesPerWord - 1;
  const Word& low = words_[first];
  const Word& high = words_[last];
  // A store that overwrites one half of another leaves no low half in front of a high one.
  if (first == last ? low.part == Part::whole : low.part == Part::low_half && high.part == Part::high_half)
    return low.value;
  const bool is_input = low.part == Part::untouched && high.part == Part::untouched;
  uint32_t bits = 0;
  std::memcpy(&bits, &start_[offset], bytes);
  if (is_input && is_guarded_[first] && is_guarded_[last]) return {.bits = bits};
  const Operand source{{Space::core, offset}};
  return add({.kind = is_input ? Node::Kind::input : Node::Kind::opaque,
              .depends_on_opaque = !is_input,
              .bytes = static_cast<uint8_t>(bytes),
              .loop = first == last ? widen_column : copying_loop(),
              .a = source,
              .b = source},
             bits);
}

void DataFlow::store(uint32_t offset, unsigned bytes, Value value) {
  const uint32_t first = offset / kBytesPerWord;
  if (bytes == kBytesPerWord) {
    words_[first] = {Word::Part::whole, calculate(Code::bit_and, value, {.bits = UINT16_MAX})};
  } else {
    words_[first] = {Word::Part::low_half, value};
    words_[first + 1] = {Word::Part::high_half};
  }
  nodes_.push_back({.kind = Node::Kind::store,
                    .bytes = static_cast<uint8_t>(bytes),
                    .loop = bytes == kBytesPerWord ? narrow_column : copying_loop(),
                    .a = {.value = value},
                    .b = {.value = value},
                    .result = {Space::core, offset}});
}

void DataFlow::add_pass(ColumnLoop loop, Operand a, Operand b, LoopRecording::Place result, uint32_t count,
                        uint32_t bytes) {
  nodes_.push_back({.count = count, .loop = loop, .a = a, .b = b, .result = result});
  if (result.space != Space::core) return;
  std::fill_n(&words_[result.offset / kBytesPerWord], bytes / kBytesPerWord, Word{Word::Part::opaque});
}

DataFlow::Value DataFlow::load_element(LoopRecording::Place place) {
  return add({.kind = Node::Kind::opaque,
              .depends_on_opaque = true,
              .bytes = sizeof(uint32_t),
              .loop = copying_loop(),
              .a = {place},
              .b = {place}},
             0);
}

bool DataFlow::fix(Value value) {
  if (simplified(value).node == Value::kConstant) return true;
  if (depends_on_opaque(value)) return false;
  for (std::vector<uint32_t> open{value.node}; !open.empty();) {
    Node& node = nodes_[open.back()];
    open.pop_back();
    if (std::exchange(node.is_fixed, true)) continue;
    if (node.kind == Node::Kind::input) guard(node.a.place.offset, node.bytes);
    for (const Value operand : {node.a.value, node.b.value}) {
      if (operand.node != Value::kConstant) open.push_back(operand.node);
    }
  }
  return true;
}

void DataFlow::guard(uint32_t offset, uint32_t bytes) {
  std::fill_n(is_guarded_.begin() + offset / kBytesPerWord, bytes / kBytesPerWord, true);
}

/// Goes backwards, and drops the values that nothing uses and the stores that nothing sees.
std::vector<bool> DataFlow::live_nodes() const {
  std::vector<bool> is_live(nodes_.size());
  std::vector<uint8_t> is_overwritten(words_.size());
  const auto words_at = [&](LoopRecording::Place place, size_t bytes) {
    const std::span rest = std::span(is_overwritten).subspan(place.offset / kBytesPerWord);
    return rest.first(std::min(bytes / kBytesPerWord, rest.size()));
  };
  for (size_t number = nodes_.size(); number-- > 0;) {
    const Node& node = nodes_[number];
    if (node.kind == Node::Kind::pass) is_live[number] = true;
    if (node.kind == Node::Kind::store) {
      is_live[number] = std::ranges::count(words_at(node.result, node.bytes), 0) > 0;
      std::ranges::fill(words_at(node.result, node.bytes), 1);
    }
    if (!is_live[number]) continue;
    for (const Operand& operand : {node.a, node.b}) {
      const uint32_t source = simplified(operand.value).node;
      if (source != Value::kConstant) is_live[source] = true;
      if (operand.place.space == Space::core)
        std::ranges::fill(words_at(operand.place, node.count * sizeof(uint32_t)), 0);
    }
  }
  return is_live;
}

void DataFlow::finish(LoopRecording& recording) const {
  for (size_t word = 0; word < words_.size(); ++word) {
    if (!is_guarded_[word]) continue;
    const auto offset = static_cast<uint32_t>(word * kBytesPerWord);
    if (word == 0 || !is_guarded_[word - 1]) recording.guards.push_back({offset});
    std::ranges::copy(start_.subspan(offset, kBytesPerWord), std::back_inserter(recording.guards.back().expected));
  }
  std::vector<LoopRecording::Place> results(nodes_.size());
  const auto place_of = [&](const Operand& operand) {
    if (operand.place.space != Space::values) return operand.place;
    const Value value = simplified(operand.value);
    if (value.node != Value::kConstant) return results[value.node];
    if (recording.constants.empty() || recording.constants.back() != value.bits)
      recording.constants.push_back(value.bits);
    return LoopRecording::Place{Space::constants,
                                static_cast<uint32_t>((recording.constants.size() - 1) * sizeof value.bits)};
  };
  const std::vector<bool> is_live = live_nodes();
  for (size_t number = 0; number < nodes_.size(); ++number) {
    const Node& node = nodes_[number];
    if (!is_live[number]) continue;
    const bool has_place = node.kind == Node::Kind::store || node.kind == Node::Kind::pass;
    results[number] =
        has_place ? node.result : LoopRecording::Place{Space::values, recording.values++ * uint32_t{sizeof(uint32_t)}};
    recording.passes.push_back({node.loop, place_of(node.a), place_of(node.b), results[number], node.count});
  }
  recording.passes.shrink_to_fit();
  recording.constants.shrink_to_fit();
}

}  // namespace weft
