// Cores that run ahead must leave every cycle and every bit as the scheduler would.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <bit>

#include "sim/verify/random/rng.hpp"
#include "testbench/support/paths.hpp"
#include "testbench/tlm/engine/plain_stepping.hpp"
#include "tlm/isa/alu.hpp"
#include "weft/scenario.hpp"

namespace weft::test {
namespace {

/// A kernel that mixes vectors, scalar loops and calls with traffic, and sometimes breaks a rule.
class ComputingKernel {
 public:
  explicit ComputingKernel(Rng& rng) : rng_(rng) {}

  std::string text(const char* exchange) {
    std::string body;
    const unsigned statements = rng_.between(2, 7);
    const unsigned exchange_at = rng_.below(statements);
    for (unsigned number = 0; number < statements; ++number)
      body += (number == exchange_at ? exchange : "") + statement();
    const unsigned rounds = rng_.between(1, 4);
    const std::string last = rng_.percent(50) ? statement() : "";
    return fmt::format(
        "socket c; sp f[1200], g[1200]; hp h[300]; xp s[300]; i32 w[300], n = 3, flag[2]; u32 r = 7, stamp; "
        "{{ forall k in [0, 1200) f[k] <- (sp)(k * 37 & 63) * 0.125; forall k in [0, 300) {{ w[k] <- k * k + pe.x; "
        "h[k] "
        "<- f[k]; }} "
        "g[5] <- f[0] / f[0]; g[6] <- -g[5]; f[5] <- g[6]; forall round in [0, {}) {{ {} }} {} }}",
        rounds, body, last);
  }

 private:
  std::string element(const char* array) {
    return fmt::format("{}[{}]", array,
                       rng_.one_of({"k", "k", "k", "k + 1", "k + 4", "2 * k", "3 * k + 1", "99 - k", "n", "k + n"}));
  }

  std::string vector() {
    const bool is_float = rng_.percent(60);
    const auto any = [&] { return element(is_float ? rng_.one_of({"f", "g", "g", "h"}) : rng_.one_of({"w", "s"})); };
    const std::string target = any();
    const std::string first = rng_.percent(40) ? target : any();
    const char* operation =
        is_float ? rng_.one_of({"+", "*", "-", "/", "+ 0.5 *"}) : rng_.one_of({"+", "*", "^", "<<", "/", "+ k *"});
    const std::string second = rng_.percent(25) ? (is_float ? "3.0" : "n") : any();
    return fmt::format("forall k in [{}, {}) {} <- {} {} {}; ", rng_.below(3),
                       rng_.percent(4) ? 140 : rng_.between(0, 99), target, first, operation, second);
  }

  std::string statement() {
    switch (rng_.below(11)) {
      case 0:
        return fmt::format("forall k in [0, {}) g[k] <- g[k] + 0.25 * f[k + {}]; ", rng_.between(900, 1190),
                           rng_.below(9));
      case 1:
        return fmt::format("forall k in [0, {}) {{ r <- r * 1664525 + 1013904223; if (r & 64) w[k] <- w[k] + n; }} ",
                           rng_.between(1, 302));
      case 2: return fmt::format("delay {}; stamp <- stamp + tsc[0]; ", rng_.below(900));
      case 3: return fmt::format("n <- (n + w[{}]) & 7; ", rng_.below(300));
      case 4: return "w[1] <- (r & 8 ? w[2] : 5) + (7 - n); w[2] <- (xp)(r & 16 ? w[3] + n : 70000); ";
      case 5:
        return rng_.percent(20) ? "assert r & 3; "
                                : "{ i32 sum = 0; forall k in [0, 77) sum <- sum + w[k]; w[1] <- sum; } ";
      default: return vector();
    }
  }

  Rng& rng_;
};

std::string computing_scenario(uint64_t seed) {
  Rng rng(seed);
  const char* sends =
      rng.one_of({"forall k in [0, 20) c[] <- w[k]; ", "await c[]; async forall k in [0, 20) c[] <- w[k]; "});
  const char* receives = rng.one_of(
      {"forall k in [0, 20) w[k] <- c[]; ", "await c[]; async forall k in [0, 20) w[k + 5] <- c[]; ",
       "await c[]; w[19] <- -1; async forall k in [0, 20) w[k] <- c[] & 255; while (w[19] == -1) r <- r + 1; "});
  const std::string left = ComputingKernel(rng).text(sends);
  return fmt::format(
      "arch: {}\nmesh: [2, 1]\ncolors: [c]\nallow: [{}]\nregions:\n  a: {{rect: [0, 0, 1, 1], routes: {{c: C>R}}, "
      "kernel: a}}\n"
      "  b: {{rect: [1, 0, 1, 1], routes: {{c: L>C}}, kernel: b}}\nkernels:\n  a: '{}'\n  b: '{}'\n",
      rng.one_of({"wse2", "wse3"}), rng.percent(50) ? "division-by-zero" : "", left,
      ComputingKernel(rng).text(receives));
}

/// In a statement, ~ is a descriptor of floats, # a length, ? a small number, and @@ an arithmetic builtin.
const std::vector<std::string> kCslStatements{
    "@@(~, ~, ~);",
    "@@(~, ~, ~);",
    "@fmacs(~, ~, ~, f[?]);",
    "@fmuls(~, ~, 0.5);",
    "@fmovs(@get_dsd(mem4d_dsd, .{ .tensor_access = |i, j|{ 3, 8 } -> g[20 * i + j] }), f[?]);",
    "@faddh(halves, halves, @get_dsd(mem1d_dsd, .{ .base_address = &h, .offset = ?, .extent = 60 }));",
    "@fmovs(~, ~);",
    "@fmovs(~, f[?]);",
    "@fnegs(~, ~);",
    "@fs2h(halves, @get_dsd(mem1d_dsd, .{ .base_address = &f, .offset = ?, .extent = 60 }));",
    "@fh2s(@get_dsd(mem1d_dsd, .{ .base_address = &g, .offset = ?, .extent = 60 }), halves);",
    "@fmach(halves, halves, halves, h[?]);",
    "@mov32(words, r);",
    "for (@range(i16, ?)) |k| @fadds(@increment_dsd_offset(~, 20 * k, f32), ~, ~);",
    "for (@range(u16, ?)) |k| { var v: i16; if (k < 5 + ?) v = -@as(i16, k); bump(&v); w[k] = @as(u32, v); }",
    "for (@range(u16, #)) |k| w[k] = if (k > ? and w[k] & 1 == 0) w[k + n] else r;",
    "for (@range(u16, #)) |k| g[k + n] += @as(f32, k) * f[k];",
    "for (@range(u16, #)) |k| { r = r * 1664525 + 1013904223; if (r & 64 != 0) w[k] += r; }",
    "for (@range(u16, #)) |k| pointer[k + n] = mix(pointer[k], f[?]);",
    "{ var d = ~; for (@range(u16, ?)) |k| { @fmacs(d, d, ~, f[k]); d = @increment_dsd_offset(d, 3, f32); } }",
    "{ var local = @zeros([9]u32); for (@range(u16, 9)) |k| local[k] = w[k] + r; w[?] = local[n] + local[?]; }",
    "{ var local: [9]u32; for (@range(u16, 6)) |k| local[k] = w[k]; w[?] = local[(n + ?) & 7]; }",
    "{ var local = @zeros([3]f32); for (@range(u16, 1 + ?)) |k| add_to(&local[k / 2], f[k]); g[?] = local[1]; }",
    "n = @as(u16, w[?] + r) & 7; pointer = if (n > 3) &f else &g;",
    "w[?] += r / (w[?] & 3);",
    "@assert(r & 3 != 0);",
    "if (r & 3 == 0) for (@range(u16, 150)) |k| w[k + 8 * n] += 1;",
    "if (r & 3 == 0) for (@range(u16, 150)) |k| pointer[k + 8 * n] += 1.0;"};

std::string filled_in(const std::string& pattern, Rng& rng) {
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern.compare(at, 2, "@@") == 0) {
      text += rng.one_of({"@fadds", "@fsubs", "@fmuls", "@fmaxs"});
      ++at;
    } else if (pattern[at] == '~') {
      const char* array = rng.one_of({"&f", "&g", "pointer"});
      const char* offset = rng.one_of({"0", "0", "1", "8", "@as(i16, n)"});
      text += fmt::format("@get_dsd(mem1d_dsd, .{{ .base_address = {}, .offset = {}, .stride = {}, .extent = 40 }})",
                          array, offset, rng.one_of({1, 1, 1, 2, 3}));
    } else if (pattern[at] == '#' || pattern[at] == '?') {
      text += std::to_string(pattern[at] == '#' ? rng.between(1, 90) : rng.below(9));
    } else {
      text += pattern[at];
    }
  }
  return text;
}

constexpr const char* kCslProgram = R"(param host_params = {};
param sends: bool = false;
const WORDS = LENGTH;
const host = @import_module("<memcpy/memcpy>", host_params);
const place = @import_module("<layout>");
const lane = @get_color(0);
const in_queue = @get_input_queue(2);
const out_queue = @get_output_queue(2);
var f = @zeros([180]f32);
var g = @zeros([180]f32);
var h = @constants([70]f16, 0.125);
var w = @zeros([180]u32);
var pointer: [*]f32 = &g;
var w_pointer: [*]u32 = &w;
var n: u16 = 3;
var r: u32 = 7;
const halves = @get_dsd(mem1d_dsd, .{ .base_address = &h, .extent = 60 });
const words = @get_dsd(mem1d_dsd, .{ .base_address = &w, .extent = WORDS });
noinline fn mix(a: f32, b: f32) f32 { var sum = a; add_to(&sum, b); return sum * 0.5; }
fn add_to(sum: *f32, b: f32) void { sum.* += b; }
fn bump(value: *i16) void { value.* -= 1; }
fn go() void {
  r += @as(u32, place.get_x_coord() + 2 * place.get_y_coord());
  for (@range(u16, 60)) |k| { f[k] = @as(f32, k * 37 & 63) * 0.125; w[k] = @as(u32, k * k) + r; }
  for (@range(u16, 2)) |_| { FIRST }
  if (sends) @mov32(@get_dsd(fabout_dsd, .{ .extent = WORDS, .output_queue = out_queue }), words, HOW)
  else @mov32(words, @get_dsd(fabin_dsd, .{ .extent = WORDS, .input_queue = in_queue }), HOW);
  SECOND
  host.unblock_cmd_stream();
  THIRD
}
comptime {
  if (sends) @initialize_queue(out_queue, .{ .color = lane }) else @initialize_queue(in_queue, .{ .color = lane });
  @export_symbol(w_pointer, "w");
  @export_symbol(go);
}
layout {
  const memcpy = @import_module("<memcpy/get_params>", .{ .width = 2, .height = 1 });
  @set_rectangle(2, 1);
  @set_tile_code(0, 0, "program.csl", .{ .host_params = memcpy.get_params(0), .sends = true });
  @set_tile_code(1, 0, "program.csl", .{ .host_params = memcpy.get_params(1) });
  @set_color_config(0, 0, lane, .{ .routes = .{ .rx = .{ RAMP }, .tx = .{ EAST } } });
  @set_color_config(1, 0, lane, .{ .routes = .{ .rx = .{ WEST }, .tx = .{ RAMP } } });
  @export_name("w", [*]u32, true);
  @export_name("go", fn() void);
})";

/// It computes before, beside and after a transfer between two PEs, and sometimes breaks a rule.
std::string computing_csl(uint64_t seed) {
  Rng rng(seed);
  std::string text = kCslProgram;
  fill_gap(text, "LENGTH", std::to_string(rng.one_of({12, 70, 170})));
  for (unsigned side = 0; side < 2; ++side) fill_gap(text, "HOW", rng.one_of({".{ .async = true }", ".{}"}));
  for (const std::string_view gap : {"FIRST", "SECOND", "THIRD"}) {
    std::string statements;
    for (unsigned left = rng.below(5); left > 0; --left)
      statements += filled_in(kCslStatements[rng.below(kCslStatements.size())], rng) + "\n";
    fill_gap(text, gap, statements);
  }
  return text;
}

TEST(RunAhead, GivesTheResultOfPlainSteppingHoweverTheRunEnds) {
  std::map<Status, unsigned> endings;
  for (uint64_t seed = 1; seed <= scenarios_to_compare() && !HasFailure(); ++seed) {
    SCOPED_TRACE(computing_scenario(seed));
    const Cycle limit = seed % 4 == 0 ? 6000 + seed * 53 % 9000 : 200'000;
    ++endings[expect_same_as_plain_stepping(parse_scenario(computing_scenario(seed)), {.max_cycles = limit})];
  }
  expect_each_ending_more_than(10, endings);
}

TEST(RunAhead, GivesTheResultOfPlainSteppingForCslPrograms) {
  std::map<Status, unsigned> endings;
  const Scratch scratch;
  for (uint64_t seed = 1; seed <= scenarios_to_compare() / 2 && !HasFailure(); ++seed) {
    SCOPED_TRACE(computing_csl(seed));
    const Design design = design_with_host(computing_csl(seed), scratch);
    const Cycle limit = seed % 4 == 0 ? 900 + seed * 53 % 3000 : 200'000;
    ++endings[expect_same_as_plain_stepping(design, {.max_cycles = limit}, seed % 3 == 0 ? 70 + seed % 300 : 0)];
  }
  expect_each_ending_more_than(3, endings);
}

TEST(RunAhead, AWaveletDoesNotWaitForTheCoreThatSentItOrMadeRoomForIt) {
  const std::string work = "forall k in [0, 300) a[k] <- a[k] + v;";
  for (const auto& [sender, receiver] :
       {std::pair<std::string, std::string>("c[] <- v; " + work, "v <- c[]; v <- tsc[0];"),
        {"forall k in [0, 25) c[] <- k; v <- tsc[0]; delay 900;",
         "delay 99; v <- c[]; " + work + " forall k in [1, 25) a[k] <- c[];"}}) {
    const Design design = parse_scenario(
        fmt::format("mesh: [2, 1]\ncolors: [c]\nregions:\n  a: {{rect: [0, 0, 1, 1], routes: {{c: C>R}}, kernel: a}}\n"
                    "  b: {{rect: [1, 0, 1, 1], routes: {{c: L>C}}, kernel: b}}\nkernels:\n"
                    "  a: 'socket c; u32 v, a[300]; {{ {} }}'\n  b: 'socket c; u32 v, a[300]; {{ {} }}'\n",
                    sender, receiver));
    EXPECT_EQ(expect_same_as_plain_stepping(design, {}), Status::pass);
  }
}

/// A mesh needs 64 PEs for each thread.
TEST(RunAhead, TwoThreadsGiveTheResultOfPlainStepping) {
  for (const auto& [file, parameters] :
       {std::pair("csl_stencil.yaml", std::vector<Assignment>{{"P", "18"}, {"T", "8"}, {"STEPS", "2"}}),
        std::pair("csl_matmul.yaml", std::vector<Assignment>{{"P", "18"}, {"T", "4"}, {"K", "1"}})}) {
    SCOPED_TRACE(file);
    const Design design = load_scenario(source_dir() / "configs/csl" / file, {parameters});
    // A PE that is a cycle late seldom changes the end, so the two are also compared on the way.
    EXPECT_EQ(expect_same_as_plain_stepping(design, {.threads = 2}, 67), Status::pass);
  }
}

TEST(RunAhead, ACallerSeesAndChangesTheMemoryOfItsOwnCycle) {
  IdleProbe probe;
  for (uint64_t seed = 1; seed <= 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(computing_scenario(seed));
    const Design design = parse_scenario(computing_scenario(seed));
    Engine ahead(design, {.max_cycles = 30'000});
    Engine plain(design, {.max_cycles = 30'000, .probe = &probe});
    for (Cycle end = 0; end < 20'000; end += 1 + seed * end % 1500) {
      for (Engine* engine : {&ahead, &plain}) engine->run_until(end);
      expect_same_state(ahead, plain);
      for (Engine* engine : {&ahead, &plain}) engine->memory(1)[end % 2000] ^= 1;
    }
    expect_same_ending(design, ahead, plain);
  }
}

TEST(RunAhead, HalvesConvertWithoutBranchesAsTheyDoWithThem) {
  for (uint32_t half = 0; half <= UINT16_MAX; ++half) {
    const auto wide = std::bit_cast<uint32_t>(half_to_float(static_cast<uint16_t>(half)));
    ASSERT_EQ(widened_half(half), wide);
    // These lie at each half, and around the middle between it and the next.
    for (const uint32_t bits : {wide, wide - 1, wide + 0xFFF, wide + 0x1000, wide + 0x1001, half << 16, half << 16 | 1U,
                                half * 0x9E3779B1U}) {
      ASSERT_EQ(narrowed_to_half(bits), float_to_half(std::bit_cast<float>(bits))) << bits;
    }
  }
}

}  // namespace
}  // namespace weft::test
