#include "tlm/engine/ahead/fusion.hpp"

#include <optional>

#include "tlm/isa/memory.hpp"

namespace weft {
namespace {

bool has_constant(const Operation& op, Code code) { return op.code == code && op.b_is_immediate; }
bool reads_as_b(const Operation& op, Register number) { return !op.b_is_immediate && op.b == number; }

/// Returns how `op` extends the register in place.
Extension extension_of(const Operation& op, Register number) {
  if (op.result != number) return Extension::none;
  if (op.code == Code::sign_extend_16 && reads_as_b(op, number)) return Extension::sign;
  const bool masks = has_constant(op, Code::bit_and) && op.a == number && op.immediate == UINT16_MAX;
  return masks ? Extension::zeros : Extension::none;
}

bool can_be_extended(const Operation& op) {
  return op.code == Code::add || op.code == Code::sub || op.code == Code::mul ||
         (op.code == Code::load_at && op.bytes == kBytesPerWord);
}

std::optional<FusedOperation> fused_with_frame(FusedOperation first, const Operation& second) {
  const Register address = first.operation.result;
  if (has_constant(second, Code::add) && second.a == address && second.result == address) {
    first.operation.immediate += second.immediate;
    return first;
  }
  const bool loads = second.code == Code::load_at && second.result == address;
  const bool stores = second.code == Code::store_at && second.a != address;
  if (!(loads || stores) || !reads_as_b(second, address) || second.bytes < kBytesPerWord) return std::nullopt;
  FusedOperation access{.origin = &second, .operation = second, .is_in_frame = true};
  access.operation.result = address;
  access.operation.immediate = first.operation.immediate;
  return access;
}

std::optional<FusedOperation> fused(FusedOperation first, const Operation& second) {
  if (first.extension != Extension::none || first.second_move != nullptr) return std::nullopt;
  if (has_constant(first.operation, Code::frame)) return fused_with_frame(first, second);
  if (has_constant(first.operation, Code::move) && has_constant(second, Code::move)) {
    first.second_move = &second;
    return first;
  }
  first.extension = extension_of(second, first.operation.result);
  if (first.extension == Extension::none || !can_be_extended(first.operation)) return std::nullopt;
  return first;
}

}  // namespace

std::vector<FusedOperation> fuse(std::span<const Operation> operations) {
  std::vector<bool> is_skipped_to(operations.size() + 1);
  std::vector<uint32_t> places;
  std::vector<FusedOperation> all;
  for (const Operation& op : operations) {
    const size_t number = places.size();
    if (op.code == Code::skip_if_zero) is_skipped_to[number + 1 + op.immediate] = true;
    const std::optional<FusedOperation> both =
        all.empty() || is_skipped_to[number] ? std::nullopt : fused(all.back(), op);
    if (both) {
      all.back() = *both;
    } else {
      all.push_back({&op, op});
    }
    places.push_back(static_cast<uint32_t>(all.size() - 1));
  }
  places.push_back(static_cast<uint32_t>(all.size()));
  for (size_t number = 0; number < operations.size(); ++number) {
    if (operations[number].code != Code::skip_if_zero) continue;
    all[places[number]].operation.immediate = places[number + 1 + operations[number].immediate] - places[number] - 1;
  }
  return all;
}

}  // namespace weft
