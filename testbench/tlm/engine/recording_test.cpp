// A loop that is played back must leave every cycle and every bit as the scheduler would, on every core that it fits.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "sim/verify/random/rng.hpp"
#include "testbench/support/paths.hpp"
#include "testbench/tlm/engine/plain_stepping.hpp"
#include "tlm/engine/ahead/loops/recorder.hpp"
#include "tlm/pe/tile_io.hpp"
#include "weft/scenario.hpp"

namespace weft::test {
namespace {

using Statements = std::vector<std::string>;

/// Replaces each # with a small number, and each ~ with one of the operands.
std::string with_gaps_filled(std::string_view pattern, const Statements& operands, Rng& rng) {
  std::string text;
  for (const char each : pattern) {
    if (each == '~') {
      text += with_gaps_filled(operands[rng.below(operands.size())], operands, rng);
    } else {
      text += each == '#' ? std::to_string(rng.below(7)) : std::string(1, each);
    }
  }
  return text;
}

struct LoopLanguage {
  Statements operands;
  Statements vectors;
  Statements scalars;

  /// It has at least one vector.
  std::string body(Rng& rng) const {
    std::string text;
    const unsigned count = rng.between(1, 4);
    const unsigned vector_at = rng.below(count);
    for (unsigned number = 0; number < count; ++number) {
      const Statements& kind = number == vector_at || rng.percent(25) ? vectors : scalars;
      text += with_gaps_filled(kind[rng.below(kind.size())], operands, rng) + " ";
    }
    return text;
  }
};

/// `n` and `own` differ between some PEs and rounds, and the arrays' contents between all. `late` becomes 0 only after
/// the loops have been recorded.
const LoopLanguage kLoopsInKernels{
    {"f[k]", "g[k]", "g[k]", "x", "0.5"},
    {"forall k in [0, 20) g[k] <- ~ + ~;", "forall k in [n, 3#) f[k] <- ~ * ~ + ~;",
     "forall k in [0, j + 1) g[k] <- ~ - f[k];", "forall k in [#, 30) h[k] <- h[k] + x;",
     "forall k in [0, 9) w[k] <- w[k] + r;", "forall k in [0, 17) s[k] <- s[k] + n;", "forall k in [0, 8) g[k] <- x;"},
    {"x <- f[j];",
     "x <- g[#] * x;",
     "g[j] <- x + 1.0;",
     "f[#] <- (sp)j;",
     "r <- r * 5 + j;",
     "w[#] <- r;",
     "r <- r ^ w[j];",
     "s[j] <- r; r <- r + s[#];",
     "h[j] <- x; x <- h[#];",
     "if (j > n) x <- -x;",
     "if (w[40] & 1) r <- r + 1;",
     "if (w[#] & 1) r <- r + 1;",
     "r <- (j & 1 ? r : w[j + n]);",
     "r <- r / late;",
     "r <- (late ? r + 1 : w[#]);",
     "forall k in [0, late + 4) f[k] <- x;",
     "w[50] <- j; r <- r + w[50 + (j & 1)];",
     "assert n + j < 2#;",
     "w[9 * n + j] <- 1;",
     "n <- n ^ 1;"}};

std::string looping_kernels(uint64_t seed) {
  Rng rng(seed);
  std::string loops;
  for (unsigned left = rng.between(1, 2); left > 0; --left) {
    loops += fmt::format("forall j in [0, {}) {{ {} }} {}", rng.one_of({"12", "12", "20", "9 + n"}),
                         kLoopsInKernels.body(rng), rng.percent(50) ? "delay 3; " : "");
  }
  return fmt::format(
      "arch: {}\nmesh: [14, 1]\nregions: {{all: {{kernel: a}}}}\nkernels:\n"
      "  a: 'sp f[60], g[60], x = 2; hp h[60]; xp s[60]; i32 w[60], n = 1, r = 7, late; {{ "
      "forall k in [0, 60) {{ f[k] <- (sp)(k * 37 + pe.x & 63) * 0.125; w[k] <- k * k + pe.x / 4; }} "
      "forall round in [0, 4) {{ late <- (round + pe.x < 15 ? 3 : 0); n <- {}; {} }} {} }}'\n",
      rng.one_of({"wse2", "wse3"}), rng.one_of({"1", "pe.x & 1", "(round + pe.x) / 15 * 4 + 1", "n"}), loops,
      rng.percent(50) ? loops : "");
}

const LoopLanguage kLoopsInCsl{
    {"row(&f, 0)", "row(&g, 0)", "row(&g, j)", "row(&f, 2 * j + #)", "row(pointer, @as(i16, n))", "walker"},
    {"@fadds(~, ~, ~);", "@fmacs(~, ~, ~, f[j]);", "@fmuls(~, ~, x);", "@fmovs(row(&g, 20), ~);", "@fmovs(~, g[#]);",
     "@faddh(halves, halves, h[j]);", "@fh2s(row(&g, 30), halves);", "@mov32(words, r);",
     "for (@range(i16, 3)) |k| @fadds(row(&g, 20 * k), row(&g, 20 * k), x);"},
    {"x = f[j];",
     "x = g[#] * x;",
     "g[j] = x + 1.0;",
     "r = r * 5 + @as(u32, j);",
     "w[#] = r;",
     "r ^= w[j];",
     "walker = @increment_dsd_offset(walker, 1, f32);",
     "walker = @increment_dsd_offset(walker, @as(i16, n), f32);",
     "if (j > @as(i16, n)) x = -x;",
     "if (w[40] & 1 == 0) r += 1;",
     "if (w[#] & 1 == 0) r += 1;",
     "h[j] = @as(f16, x);",
     "{ var local = @zeros([4]u32); local[j & 3] = r; r += local[# & 3]; }",
     "{ var local: [4]u32; local[1] = r; if (n > 4) r += local[j & 3]; }",
     "{ const low = @ptrcast([*]u16, &w); w[1] = r; low[2 + (# & 1)] = n; r = w[1] + @as(u32, low[3]); }",
     "@assert(@as(i16, n) + j < 1#);",
     "w[12 * n + @as(u16, j)] = 1;",
     "r += own;",
     "r /= @as(u32, late);",
     "@fmovs(row(&g, late), x);",
     "r += given[j & 1];",
     "if (own == 3) x = 0.0;",
     "pointer = if (j & 1 == 0) &f else &g;"}};

constexpr const char* kLoopingProgram = R"(param host_params = {};
param own: u32 = 0;
const host = @import_module("<memcpy/memcpy>", host_params);
const place = @import_module("<layout>");
const in_queue = @get_input_queue(2);
const out_queue = @get_output_queue(2);
var f = @zeros([90]f32);
var g = @zeros([90]f32);
var h = @constants([30]f16, 0.125);
var w = @zeros([60]u32);
var pointer: [*]f32 = &g;
var w_pointer: [*]u32 = &w;
var n: u16 = 1;
var late: i16 = 3;
var r: u32 = 7;
var x: f32 = 2.0;
const halves = @get_dsd(mem1d_dsd, .{ .base_address = &h, .extent = 16 });
const words = @get_dsd(mem1d_dsd, .{ .base_address = &w, .extent = 9 });
inline fn row(array: [*]f32, offset: i16) mem1d_dsd {
  return @get_dsd(mem1d_dsd, .{ .base_address = array, .offset = offset, .extent = 16 });
}
noinline fn work() void {
  var given: [2]u32;
  if (late != 0) for (@range(u16, 2)) |k| given[k] = r;
  var walker = row(&g, 40);
  for (@range(i16, 12)) |j| { FIRST }
  for (@range(i16, 8 + @as(i16, n))) |j| { SECOND }
}
noinline fn work_in_bare_frame() void {
  for (@range(i16, 12)) |j| { var two: [2]f32; two[j & 1] = f[j]; @fadds(row(&g, 0), row(&g, 0), two[j & 1]); }
}
noinline fn work_deeper() void { work_in_bare_frame(); work(); }
fn go() void {
  const column = place.get_x_coord();
  for (@range(u16, 60)) |k| { f[k] = @as(f32, (k * 37 + column) & 63) * 0.125; w[k] = @as(u32, k * k + column / 4); }
  if (place.get_y_coord() == 1) @mov32(words, @get_dsd(fabin_dsd, .{ .extent = 9, .input_queue = in_queue }), .{ .async = true });
  for (@range(u16, 8)) |round| {
    n = COUNT;
    if (round >= 6 and column == 5 and place.get_y_coord() == 0) late = 0;
    if (round == 7) work_deeper() else { work(); work_in_bare_frame(); work(); }
    if (round == 4 and place.get_y_coord() == 0) {
      for (@range(u16, 7 * column)) |k| w[59] += @as(u32, k);
      @mov32(@get_dsd(fabout_dsd, .{ .extent = 9, .output_queue = out_queue }), words);
    }
    if (round == LAST) host.unblock_cmd_stream();
  }
}
comptime {
  @initialize_queue(out_queue, .{ .color = @get_color(0) });
  @initialize_queue(in_queue, .{ .color = @get_color(1) });
  @export_symbol(w_pointer, "w");
  @export_symbol(go);
}
layout {
  const memcpy = @import_module("<memcpy/get_params>", .{ .width = 8, .height = 2 });
  @set_rectangle(8, 2);
  for (@range(u16, 8)) |column| {
    for (@range(u16, 2)) |line|
      @set_tile_code(column, line, "program.csl", .{ .host_params = memcpy.get_params(column), .own = column + 1 });
    @set_color_config(column, 0, @get_color(0), .{ .routes = .{ .rx = .{ RAMP }, .tx = .{ SOUTH } } });
    @set_color_config(column, 1, @get_color(1), .{ .routes = .{ .rx = .{ NORTH }, .tx = .{ RAMP }, .color_swap_y = true } });
  }
  @export_name("w", [*]u32, true);
  @export_name("go", fn() void);
})";

struct LoopChoices {
  std::string first_body;
  std::string second_body;
  std::string count = "1";
  /// The host copies after this round.
  std::string last = "7";
};

/// A wavelet or the host may come in the middle of a loop.
std::string looping_csl(const LoopChoices& choices) {
  std::string text = kLoopingProgram;
  fill_gap(text, "COUNT", choices.count);
  fill_gap(text, "LAST", choices.last);
  fill_gap(text, "FIRST", choices.first_body);
  fill_gap(text, "SECOND", choices.second_body);
  return text;
}

TEST(LoopRecording, GivesTheResultOfPlainSteppingForKernels) {
  std::map<Status, unsigned> endings;
  for (uint64_t seed = 1; seed <= scenarios_to_compare() && !HasFailure(); ++seed) {
    SCOPED_TRACE(looping_kernels(seed));
    const Cycle limit = seed % 4 == 0 ? 2000 + seed * 53 % 3000 : 200'000;
    ++endings[expect_same_as_plain_stepping(parse_scenario(looping_kernels(seed)), {.max_cycles = limit},
                                            seed % 3 == 0 ? 900 + seed % 2000 : 0)];
  }
  expect_each_ending_more_than(3, endings);
}

TEST(LoopRecording, GivesTheResultOfPlainSteppingForCslPrograms) {
  std::map<Status, unsigned> endings;
  const Scratch scratch;
  for (uint64_t seed = 1; seed <= scenarios_to_compare() / 3 && !HasFailure(); ++seed) {
    Rng rng(seed);
    const std::string program =
        looping_csl({kLoopsInCsl.body(rng), kLoopsInCsl.body(rng),
                     rng.one_of({"1", "column & 1", "(round + column) / 12 * 4 + 1"}), rng.one_of({"5", "7"})});
    SCOPED_TRACE(program);
    const Design design = design_with_host(program, scratch);
    const Cycle limit = seed % 4 == 0 ? 5000 + seed * 53 % 9000 : 200'000;
    ++endings[expect_same_as_plain_stepping(design, {.max_cycles = limit}, seed % 3 == 0 ? 2000 + seed % 3000 : 0)];
  }
  expect_each_ending_more_than(3, endings);
}

TEST(LoopRecording, ALateCoreBreaksTheRuleThatTheRecordedOneHasKept) {
  const Scratch scratch;
  for (const std::string breach :
       {"r += given[j & 1];", "r /= @as(u32, late);", "@fmovs(row(&g, 80 - 9 * late), x);", "@assert(late != 0);"}) {
    SCOPED_TRACE(breach);
    const std::string program = looping_csl({"@fadds(row(&f, 0), row(&f, 0), x); " + breach});
    EXPECT_EQ(expect_same_as_plain_stepping(design_with_host(program, scratch), {}), Status::violation);
  }
}

/// Has a core whose next step is the head of a loop with that body.
class LoopAtItsHead {
 public:
  explicit LoopAtItsHead(std::string_view body)
      : design_(parse_scenario(fmt::format("mesh: [1, 1]\nregions: {{all: {{kernel: a}}}}\nkernels:\n"
                                           "  a: 'i32 n = 20; sp x, f[40]; {{ forall j in [0, 30) {{ {} }} }}'\n",
                                           body))),
        fabric_(design_),
        code_(core().program()) {
    io_.visit(fabric_.at(0));
    while (!code_.heads_recordable_loop(core().task().step)) {
      Core stepped = core();
      execute(stepped, stepped.task(), kTaskThread, io_);
    }
  }

  Core core() const { return fabric_.at(0).core(); }
  std::optional<LoopRecording> record() const { return record_loop(core(), code_, core().task().step, io_).recording; }
  uint16_t& first_word_of(std::string_view variable) const {
    return core().memory()[std::ranges::find(core().program().variables, variable, &Variable::name)->address];
  }

 private:
  Design design_;
  Fabric fabric_;
  LocalCode code_;
  Journal journal_;
  pe::CycleContext cycle_{&journal_};
  Stalls stalls_;
  pe::TileIo<false> io_{design_.mesh, cycle_, stalls_, nullptr};
};

TEST(LoopRecording, FitsOtherDataButNoOtherLengthOrFrame) {
  const LoopAtItsHead loop("x <- f[j]; forall k in [0, n) f[k] <- f[k] + x;");
  const std::optional<LoopRecording> recording = loop.record();
  ASSERT_TRUE(recording);
  ++loop.first_word_of("f");
  ++loop.first_word_of("x");
  EXPECT_TRUE(recording->fits(loop.core()));
  ++loop.first_word_of("n");
  EXPECT_FALSE(recording->fits(loop.core()));
  --loop.first_word_of("n");
  loop.core().state().frame += sizeof(uint32_t);
  EXPECT_FALSE(recording->fits(loop.core()));
}

TEST(LoopRecording, EndsAheadOfABranchThatAVectorDecidesAndOfABrokenRule) {
  const std::string vector = "forall k in [0, n) f[k] <- f[k] + x; ";
  const auto cycles_of = [](const std::string& body) {
    const std::optional<LoopRecording> recording = LoopAtItsHead(body).record();
    return recording ? recording->clock.due : 0;
  };
  EXPECT_EQ(cycles_of(vector + "if (f[3] > 1.0) x <- 2.0;"), 0);
  // Both of these fail in round 20 of 30.
  for (const std::string late : {"if (j == 20) if (f[3] > 1.0) x <- 2.0;", "x <- f[j + n];"}) {
    EXPECT_GT(cycles_of(vector + late), cycles_of(vector) / 2) << late;
    EXPECT_LT(cycles_of(vector + late), cycles_of(vector)) << late;
  }
}

/// Each of these loops is longer than one recording.
TEST(LoopRecording, OneCanFollowAnother) {
  const Design design = parse_scenario(
      "mesh: [20, 1]\nregions: {all: {kernel: a}}\nkernels:\n"
      "  a: 'sp x, f[999]; { f[0] <- (sp)pe.x; forall j in [0, 400) { x <- f[j]; forall k in [0, 999) f[k] <- f[k] * "
      "0.5 + x; } }'");
  EXPECT_EQ(expect_same_as_plain_stepping(design, {}), Status::pass);
}

}  // namespace
}  // namespace weft::test
