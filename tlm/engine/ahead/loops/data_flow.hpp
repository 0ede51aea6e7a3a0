#pragma once

#include <vector>

#include "tlm/engine/ahead/loops/recording.hpp"

namespace weft {

/// Follows how the values of a run of steps come from the bytes that a core starts with. A value that decides
/// something is made a constant, by guards on those bytes. What is left becomes the passes of a LoopRecording.
class DataFlow {
 public:
  /// A constant, or the result of an earlier node.
  struct Value {
    static constexpr uint32_t kConstant = UINT32_MAX;

    uint32_t node = kConstant;
    /// It is what the recorded core had, and is only valid if it does not depend on a vector.
    uint32_t bits = 0;
  };
  /// A value, or a place in the core or among the columns.
  struct Operand {
    LoopRecording::Place place{LoopRecording::Place::Space::values};
    Value value;
  };

  /// The bytes must stay as they are.
  explicit DataFlow(std::span<const std::byte> start);

  size_t size() const { return nodes_.size(); }

  Value calculate(Code code, Value a, Value b);
  /// These take two or four bytes, at an even offset in the core.
  Value load(uint32_t offset, unsigned bytes);
  void store(uint32_t offset, unsigned bytes, Value value);
  /// Adds a vector's pass, whose result is a place. In the core, it writes `bytes` in all.
  void add_pass(ColumnLoop loop, Operand a, Operand b, LoopRecording::Place result, uint32_t count, uint32_t bytes);
  /// Returns the four bytes that a pass has left there.
  Value load_element(LoopRecording::Place place);

  /// Makes the value a constant. Returns false if it depends on what a vector has computed.
  [[nodiscard]] bool fix(Value value);
  /// Guards these bytes of the core, whatever reads them.
  void guard(uint32_t offset, uint32_t bytes);

  /// Fills in the guards and the passes.
  void finish(LoopRecording& recording) const;

 private:
  struct Node {
    enum class Kind : uint8_t {
      /// It loads bytes that nothing has written yet.
      input,
      /// It loads what a vector has written, or parts of several stores.
      opaque,
      calculation,
      store,
      pass,
    };

    Kind kind = Kind::pass;
    bool is_fixed = false;
    bool depends_on_opaque = false;
    /// Those that it loads or stores.
    uint8_t bytes = 0;
    uint32_t count = 1;
    ColumnLoop loop = nullptr;
    Operand a;
    Operand b;
    LoopRecording::Place result;
  };

  /// What has last written a word of the core.
  struct Word {
    enum class Part : uint8_t { untouched, opaque, whole, low_half, high_half };

    Part part = Part::untouched;
    Value value;
  };

  /// Returns the value as a constant if it is fixed.
  Value simplified(Value value) const;
  bool depends_on_opaque(Value value) const;
  Value add(const Node& node, uint32_t bits);
  std::vector<bool> live_nodes() const;

  std::span<const std::byte> start_;
  std::vector<Node> nodes_;
  std::vector<Word> words_;
  /// By word.
  std::vector<bool> is_guarded_;
};

}  // namespace weft
