#pragma once

// How long memory's banks take to serve one beat of a vector operation.

#include "tlm/design/arch.hpp"
#include "tlm/design/program.hpp"

namespace weft {

/// The elements that one operand has in a beat. With no `bytes` it has none.
struct BeatAccess {
  uint32_t address = 0;
  int32_t stride = 0;
  unsigned bytes = 0;
};

struct VectorBeat {
  unsigned lanes = 1;
  BeatAccess first_source;
  BeatAccess second_source;
  BeatAccess destination;
};

/// Returns what must be added to the addresses of the descriptor's object to find their banks.
inline uint32_t linker_offset(const Program& program, const uint32_t* descriptor) {
  const size_t variable = Extent::from_bits(descriptor[1]).first / kBytesPerWord;
  return variable < program.linker_offsets.size() ? program.linker_offsets[variable] : 0;
}

/// At least 1.
unsigned cycles_in_banks(const VectorBeat& beat, BankSpec banks);

/// The same for the beat of this vector step that holds `element`.
unsigned cycles_in_banks(const Step& step, const uint32_t* registers, uint32_t element, const Program& program,
                         BankSpec banks);

}  // namespace weft
