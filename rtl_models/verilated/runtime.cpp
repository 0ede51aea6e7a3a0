// Verilator's runtime, with hooks that turn what would print or abort into an RtlStop.
#include "rtl_models/verilated/runtime.hpp"

#include <cstdarg>
#include <cstdio>
#include <string>
#include <utility>

namespace weft::verilated {
namespace {

RtlStop stop;
/// Verilator prints a failure's text, and then calls vl_stop.
std::string last_error;
bool is_printing = true;

void note_stop(const char* file, int line, const std::string& cause) {
  if (!stop) stop = std::string(file) + ":" + std::to_string(line) + ": " + cause;
}

/// "[5] %Error: a.sv:9: Assertion failed in top.name: TEXT\n" becomes "assertion failed in top.name: TEXT".
std::string cause_in(const std::string& error) {
  const size_t start = error.find("Assertion failed");
  if (start == std::string::npos) return error.empty() ? "$stop" : error;
  std::string cause = "a" + error.substr(start + 1, error.find_last_not_of('\n') - start);
  const std::string says_nothing = ": 'assert' failed.";
  if (cause.ends_with(says_nothing)) cause.resize(cause.size() - says_nothing.size());
  return cause;
}

__attribute__((format(printf, 1, 2))) int print(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::va_list again;
  va_copy(again, arguments);
  std::string text(static_cast<size_t>(std::vsnprintf(nullptr, 0, format, arguments)), '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, again);
  va_end(again);
  va_end(arguments);
  if (text.find("] %Error: ") != std::string::npos || text.find("] %Fatal: ") != std::string::npos) {
    last_error = text;
  } else if (is_printing) {
    std::fputs(text.c_str(), stderr);
  }
  return static_cast<int>(text.size());
}

}  // namespace

RtlStop take_stop() { return stop ? std::exchange(stop, std::nullopt) : std::nullopt; }
void set_printing(bool prints) { is_printing = prints; }

}  // namespace weft::verilated

#define VL_PRINTF weft::verilated::print
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_USER_FATAL

#include <verilated.cpp>
#include <verilated_threads.cpp>
#include <verilated_vcd_c.cpp>
#ifdef WEFT_USERS_RTL
#include <verilated_cov.cpp>
#include <verilated_dpi.cpp>
#endif

void vl_finish(const char* file, int line, const char* /*scope*/) { weft::verilated::note_stop(file, line, "$finish"); }

void vl_stop(const char* file, int line, const char* /*scope*/) {
  weft::verilated::note_stop(file, line, weft::verilated::cause_in(std::exchange(weft::verilated::last_error, {})));
}

void vl_fatal(const char* file, int line, const char* /*scope*/, const char* message) {
  weft::verilated::note_stop(file, line, message);
  throw weft::verilated::Fatal{};
}
