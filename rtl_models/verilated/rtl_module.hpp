// A Verilated module, as the rest of Weft sees it. A user's RTL comes as a shared library with a Verilator runtime of
// its own, so nothing here names a type of Verilator's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// What registers hold before the first reset.
struct PowerUp {
  /// The numbers are those of VerilatedContext::randReset.
  enum class Kind : uint8_t { zeros, ones, random };
  Kind kind = Kind::random;
  int seed = 1;  ///< It is at least 1.
};

struct RtlSettings {
  PowerUp power_up;
  /// $value$plusargs reads these. Each starts with its `+`.
  std::vector<std::string> plusargs;
  /// If this is set, $display and similar tasks print on standard error.
  bool prints = true;
};

/// Why the RTL stopped: a failed assertion, $error, $fatal, $finish, or logic that does not settle.
using RtlStop = std::optional<std::string>;

/// Whether an instance's signals go into its module's VCD.
enum class Traced : bool { no, yes };

class RtlInstance {
 public:
  using Memory = std::vector<std::span<const std::byte>>;

  virtual ~RtlInstance() = default;
  /// Returns the address of each port, in the order of ports.hpp.
  virtual std::vector<void*> ports() = 0;
  virtual RtlStop evaluate() = 0;
  /// Returns the memory that evaluate() touches, as far as that is known.
  virtual Memory memory() const = 0;
};

class RtlModule {
 public:
  virtual ~RtlModule() = default;

  /// Call this before the first instance is made.
  virtual void configure(const RtlSettings& settings) = 0;
  /// Makes an instance, which the module owns. `name` is its path, with dots, and the name of its outermost scope in a
  /// VCD.
  virtual RtlInstance& instantiate(const std::string& name, Traced traced) = 0;
  /// Sets the value that $time returns.
  virtual void set_time(uint64_t cycle) = 0;

  /// Whether it was verilated with --trace, and an instance has asked for that.
  virtual bool is_traced() const = 0;
  virtual void start_vcd(std::function<void(std::string_view)> write) = 0;
  virtual void dump_vcd(uint64_t cycle) = 0;

  /// Runs the `final` blocks.
  virtual RtlStop finish() = 0;
  /// Does nothing unless it was verilated for coverage. The files' names start with `stem`, and end in ".dat".
  virtual void write_coverage(const std::string& stem) = 0;
};

}  // namespace weft
