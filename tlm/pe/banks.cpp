#include "tlm/pe/banks.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace weft {
namespace {

bool is_contiguous(BeatAccess access) { return access.stride == static_cast<int32_t>(access.bytes); }

/// Counts the accesses that each of some banks has to serve.
class BankLoad {
 public:
  BankLoad(unsigned banks, unsigned bank_bytes) : mask_(banks - 1), shift_(std::countr_zero(bank_bytes)) {}

  void add(BeatAccess access, unsigned lanes) {
    if (access.bytes == 0) return;
    if (is_contiguous(access)) {
      const unsigned pieces = std::max(lanes * access.bytes >> shift_, 1U);
      for (unsigned piece = 0; piece < pieces; ++piece) count((access.address >> shift_) + piece);
      return;
    }
    uint32_t last = UINT32_MAX;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const uint32_t piece = (access.address + lane * static_cast<uint32_t>(access.stride)) >> shift_;
      if (piece != last) count(piece);
      last = piece;
    }
  }
  unsigned busiest() const { return busiest_; }

 private:
  void count(uint32_t piece) { busiest_ = std::max<unsigned>(busiest_, ++accesses_[piece & mask_]); }

  unsigned mask_;
  int shift_;
  unsigned busiest_ = 1;
  std::array<uint16_t, kMaxBanks> accesses_{};
};

bool stays_in_one_bank(BeatAccess access, BankSpec banks) {
  return access.stride != 0 && (static_cast<uint32_t>(access.stride) & (banks.count * banks.bytes - 1)) == 0;
}

/// The usual case, in closed form. Each source reads a run of banks, and the two runs overlap or do not.
unsigned cycles_for_two_runs(uint32_t first, uint32_t second, unsigned bytes_each, BankSpec banks) {
  const int shift = std::countr_zero(banks.bytes);
  const unsigned groups = banks.count / 2;
  const unsigned run = std::max(bytes_each >> shift, 1U);
  if (run >= groups) return 2 * run >> std::countr_zero(groups);
  const unsigned apart = ((first >> shift) - (second >> shift)) & (groups - 1);
  return apart < run || apart > groups - run ? 2 : 1;
}

[[gnu::always_inline]] inline BeatAccess access_from(uint32_t element, BankedOperand operand, const uint32_t* registers,
                                                     const Program& program) {
  if (operand.bytes == 0) return {};
  const uint32_t* const descriptor = registers + operand.descriptor;
  const int64_t address = element_address(descriptor, operand.dimensions, element);
  return {static_cast<uint32_t>(address) + linker_offset(program, descriptor), static_cast<int32_t>(descriptor[2]),
          operand.bytes};
}

}  // namespace

unsigned cycles_in_banks(const VectorBeat& beat, BankSpec banks) {
  BankLoad reads(banks.count / 2, banks.bytes);
  for (const BeatAccess source : {beat.first_source, beat.second_source}) {
    if (source.stride != 0 || !banks.holds_repeats) reads.add(source, beat.lanes);
  }
  if (beat.destination.bytes == 0) return reads.busiest();

  BankLoad writes(banks.count, banks.bytes);
  writes.add(beat.destination, beat.lanes);
  if (stays_in_one_bank(beat.destination, banks)) {
    for (const BeatAccess source : {beat.first_source, beat.second_source}) {
      if (stays_in_one_bank(source, banks)) writes.add(source, beat.lanes);
    }
  }
  return std::max(reads.busiest(), writes.busiest());
}

unsigned cycles_in_banks(const Step& step, const uint32_t* registers, uint32_t element, const Program& program,
                         BankSpec banks) {
  const uint32_t first = element & ~uint32_t{step.lane_mask};
  const unsigned lanes = step.lane_mask + 1U;
  const BeatAccess one = access_from(first, step.banked.first_source, registers, program);
  const BeatAccess other = access_from(first, step.banked.second_source, registers, program);
  if (step.banked.destination.bytes == 0 && one.bytes == other.bytes && is_contiguous(one) && is_contiguous(other)) {
    return cycles_for_two_runs(one.address, other.address, lanes * one.bytes, banks);
  }
  return cycles_in_banks({lanes, one, other, access_from(first, step.banked.destination, registers, program)}, banks);
}

}  // namespace weft
