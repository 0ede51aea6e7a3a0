#include "weft/design.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "weft/machine_state.hpp"

namespace weft {

const LaneSpec* PeClass::lane(Color color) const {
  const auto found = std::ranges::find(lanes, color, &LaneSpec::color);
  return found == lanes.end() ? nullptr : &*found;
}

std::span<const uint16_t> Design::initial_memory(PeIndex pe) const {
  const Program* program = program_of(pe);
  if (program == nullptr) return {};
  if (image_offsets.empty() || image_offsets[pe] == kProgramImage) return program->initial_memory;
  return std::span(images).subspan(image_offsets[pe], program->initial_memory.size());
}

std::span<const uint32_t> Design::constants_of(PeIndex pe) const {
  if (constant_offsets.empty() || program_of(pe) == nullptr) return {};
  return std::span(constants).subspan(constant_offsets[pe], program_of(pe)->constants);
}

void Design::load_memory(PeIndex pe, std::span<uint16_t> memory) const {
  // With pointers, the standard library copies whole blocks.
  const std::span<const uint16_t> initial = initial_memory(pe);
  std::copy_n(initial.data(), initial.size(), memory.data());
  if (constant_offsets.empty() || program_of(pe) == nullptr) return;
  // A PE's own image was made by this function, and may have been changed since.
  if (!image_offsets.empty() && image_offsets[pe] != kProgramImage) return;
  for (const InitialConstant& each : program_of(pe)->initial_constants) {
    std::memcpy(&std::as_writable_bytes(memory)[each.address], &constants_of(pe)[each.constant], each.bytes);
  }
}

std::span<const PeFilter> Design::filters_of(PeIndex pe) const {
  const auto first = std::partition_point(filters.begin(), filters.end(), [pe](auto& each) { return each.pe < pe; });
  return {first, std::find_if(first, filters.end(), [pe](auto& each) { return each.pe != pe; })};
}

std::string Design::name_of(Color color) const {
  if (color == kNoColor) return "no color";
  const std::string& given = color_names.at(index(color));
  return given.empty() ? "color " + std::to_string(index(color)) : given;
}

const char* name(View view) {
  constexpr std::array kNames{"tlm", "signal", "rtl"};
  return kNames.at(static_cast<size_t>(view));
}

std::vector<double> read_variable(const Design& design, const MachineState& state, Coord pe,
                                  std::string_view variable) {
  if (!design.mesh.contains(pe)) throw std::invalid_argument("PE " + to_string(pe) + " is outside the mesh");
  const Program* program = design.program_of(design.mesh.index(pe));
  const Variable* found = program != nullptr ? program->variable_named(variable) : nullptr;
  if (found == nullptr) {
    throw std::invalid_argument("PE " + to_string(pe) + " has no variable '" + std::string(variable) + "'");
  }
  const std::span<const uint16_t> words = state.memory(design.mesh.index(pe)).subspan(found->address);
  std::vector<double> elements(found->count);
  for (size_t each = 0; each < elements.size(); ++each) {
    elements[each] = read_value(found->type, words.subspan(each * words_of(found->type)));
  }
  return elements;
}

}  // namespace weft
