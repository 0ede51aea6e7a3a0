// SignalMesh as a module in somebody else's SystemC model.

#include "rtl_models/systemc/signal_mesh.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "rtl_models/systemc/signal_bench.hpp"
#include "testbench/support/paths.hpp"
#include "testbench/support/recording.hpp"
#include "weft/engine.hpp"
#include "weft/scenario.hpp"

namespace weft {
namespace {

using sc_core::SC_NS;
using sc_core::sc_time;
using testing::ElementsAre;
using testing::HasSubstr;

/// It sends some words on color 0, and keeps what it receives with the cycle.
struct UsersCore final : sc_core::sc_module {
  SC_HAS_PROCESS(UsersCore);
  UsersCore(const sc_core::sc_module_name& name, SignalMesh& mesh, PeIndex pe, std::vector<Wavelet> wavelets)
      : sc_module(name), cycle(mesh.cycle()), to_send(std::move(wavelets)) {
    up.bind(mesh.inbound(pe, Port::C));
    down.bind(mesh.outbound(pe, Port::C));
    SC_METHOD(drive);
    sensitive << sent << up.ready << down.request << cycle;
    SC_METHOD(on_edge);
    sensitive << clk.pos();
    dont_initialize();
  }

  void drive() {
    const bool offers = cycle.read() != kNever && sent.read() < to_send.size();
    up.request.write({.colors = offers ? 1U : 0U});
    up.beat.write(offers && up.ready.read() != 0 ? Beat(to_send[sent.read()]) : Beat());
    down.ready.write(down.request.read().colors);
  }

  void on_edge() {
    if (up.beat.read().valid) sent.write(sent.read() + 1);
    if (down.beat.read().valid) received.push_back(down.beat.read().wavelet.bits);
  }

  sc_core::sc_in<bool> clk{"clk"};
  LinkSender up{"up"};
  LinkReceiver down{"down"};
  const sc_core::sc_signal<Cycle>& cycle;
  sc_core::sc_signal<unsigned> sent{"sent"};
  std::vector<Wavelet> to_send;
  std::vector<uint32_t> received;
};

/// A mesh with a clock of 10 ns.
struct Clocking {
  explicit Clocking(SignalMesh& mesh, double duty_cycle = 0.5) : clock("clock", sc_time(10, SC_NS), duty_cycle) {
    mesh.clk(clock);
    mesh.rst_n(rst_n);
  }
  void run(unsigned cycles) {
    sc_core::sc_start(15, SC_NS);
    rst_n.write(true);
    sc_core::sc_start(10.0 * cycles, SC_NS);
  }
  sc_core::sc_clock clock;
  sc_core::sc_signal<bool> rst_n{"rst_n"};
};

Design doubler() {
  return parse_scenario(R"(mesh: [2, 1]
colors: [there, back]
regions:
  left: {rect: [0, 0, 1, 1], routes: {there: C>R, back: R>C}, kernel: left}
  right: {rect: [1, 0, 1, 1], routes: {there: L>C, back: C>L}, kernel: right}
kernels:
  left: "socket there, back; u32 got[3]; { forall k in [0, 3) there[] <- k; forall k in [0, 3) got[k] <- back[]; }"
  right: "socket there, back; { forall k in [0, 3) { u32 word = there[]; back[] <- 2 * word; } }"
)");
}

TEST(SignalMesh, AUsersCoreTakesThePlaceOfAKernel) {
  const Design design = doubler();
  SignalMesh mesh("mesh", design, {}, {.open_edges = {{0, Port::C}}});
  Clocking clocking(mesh);
  UsersCore core("core", mesh, 0, {{5}, {6}, {7}});
  core.clk(clocking.clock);
  clocking.run(200);
  EXPECT_THAT(core.received, ElementsAre(10, 12, 14));
  EXPECT_EQ(sc_core::sc_find_object("mesh.pe_0_0.core"), nullptr);
  EXPECT_EQ(mesh.conclude().status, Status::pass);
  EXPECT_THAT(mesh.memory(0), testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(0)));
}

TEST(SignalMesh, AUsersCoreReopensAColorAfterATeardown) {
  const Design design = parse_scenario("mesh: [1, 1]\ncolors: [loop]\nregions: {all: {routes: {loop: C>C}}}");
  SignalMesh mesh("mesh", design, {}, {.open_edges = {{0, Port::C}}});
  Clocking clocking(mesh);
  const uint32_t teardown = 0x01c00000;
  UsersCore core("core", mesh, 0, {{teardown, WaveletKind::control}, {9}});
  core.clk(clocking.clock);
  clocking.run(50);
  EXPECT_THAT(core.received, ElementsAre());
  mesh.rewrite(0).write({.kind = ColorWrite::Kind::reopen});
  sc_core::sc_start(10, SC_NS);
  mesh.rewrite(0).write({});
  sc_core::sc_start(500, SC_NS);
  EXPECT_THAT(core.received, ElementsAre(9));
}

TEST(SignalMesh, PortCShowsTheLinksOfItsOwnCore) {
  const Design design = doubler();
  SignalBench bench(design);
  std::vector<uint32_t> words;
  while (!bench.mesh().has_ended()) {
    bench.step([&] {
      for (const Link* link : {&bench.mesh().inbound(1, Port::C), &bench.mesh().outbound(1, Port::C)}) {
        if (link->beat.read().valid) words.push_back(link->beat.read().wavelet.bits);
      }
    });
  }
  EXPECT_THAT(words, testing::UnorderedElementsAre(0, 1, 2, 0, 2, 4));
  EXPECT_THROW(bench.mesh().rewrite(1), std::invalid_argument);
}

TEST(SignalMesh, RefusesToOpenAPortOfAPeThatItDoesNotHave) {
  const Design design = doubler();
  EXPECT_THROW(SignalMesh("mesh", design, {}, {.open_edges = {{2, Port::C}}}), std::invalid_argument);
}

// The clock falls at once, before anything has had the time to follow the rising edge.
TEST(SignalMesh, TheFallingEdgeDoesNotMatter) {
  const Design design = load_scenario(test::source_dir() / "configs/collectives/two_phase_allreduce.yaml");
  test::Recording tlm;
  test::Recording signal;
  const Result expected = Engine(design, {.probe = &tlm}).run();
  SignalMesh mesh("mesh", design, {.probe = &signal});
  Clocking clocking(mesh, 0.0001);
  clocking.run(static_cast<unsigned>(expected.cycles) + 200);
  EXPECT_EQ(mesh.conclude().status, Status::pass);
  EXPECT_TRUE(tlm.events == signal.events) << tlm.first_difference(signal);
}

/// A teardown leaves by an open edge, which becomes ready 5 ns after a rising edge.
uint16_t teardowns_handled(const sc_time& input_delay) {
  const Design design = parse_scenario(R"(mesh: [1, 1]
colors: [out]
regions: {all: {routes: {out: C>R}, kernel: main}}
kernels:
  main: |
    socket out;
    u16 handled;
    { out[] <- control(commands(teardown)); }
    task torn on teardown(out[]) { handled <- handled + 1; }
)");
  SignalMesh mesh("mesh", design, {}, {.open_edges = {{0, Port::R}}, .input_delay = input_delay});
  Clocking clocking(mesh);
  clocking.run(50);
  mesh.outbound(0, Port::R).ready.write(1);
  sc_core::sc_start(10, SC_NS);
  mesh.outbound(0, Port::R).ready.write(0);
  sc_core::sc_start(500, SC_NS);
  return mesh.memory(0)[design.program_of(0)->variable_named("handled")->address];
}

TEST(SignalMesh, TheCoresWaitForTheInputDelay) { EXPECT_EQ(teardowns_handled(sc_time(6, SC_NS)), 1); }

TEST(SignalMesh, ReportsAnInputThatCameTooLateForACore) {
  EXPECT_THAT([] { teardowns_handled({}); }, testing::ThrowsMessage<sc_core::sc_report>(HasSubstr("input_delay")));
}

/// Counts the changes of a signal, as its event and as event() tell them.
struct ChangeCounter final : sc_core::sc_module {
  SC_HAS_PROCESS(ChangeCounter);
  ChangeCounter(const sc_core::sc_module_name& name, const Signal<Beat>& its_signal)
      : sc_module(name), signal(its_signal) {
    SC_METHOD(count);
    sensitive << signal;
    dont_initialize();
  }
  void count() { changes += signal.event() ? 1 : 0; }

  const Signal<Beat>& signal;
  unsigned changes = 0;
};

TEST(SignalMesh, AUsersProcessCanBeSensitiveToAnyLink) {
  const Design design = doubler();
  SignalMesh mesh("mesh", design);
  Clocking clocking(mesh);
  const ChangeCounter counter("counter", mesh.outbound(1, Port::L).beat);
  clocking.run(200);
  // Three words come and go, with idle cycles between them.
  EXPECT_EQ(counter.changes, 6);
}

TEST(SignalMesh, ReportsASecondDriverOfALink) {
  const Design design = doubler();
  SignalMesh mesh("mesh", design);
  Clocking clocking(mesh);
  struct Intruder final : sc_core::sc_module {
    SC_HAS_PROCESS(Intruder);
    Intruder(const sc_core::sc_module_name& name, Link& its_link) : sc_module(name), link(its_link) {
      SC_METHOD(drive);
    }
    void drive() { link.request.write({}); }
    Link& link;
  } intruder("intruder", mesh.outbound(0, Port::R));
  EXPECT_THAT([&] { clocking.run(100); },
              testing::ThrowsMessage<sc_core::sc_report>(HasSubstr("more than one driver")));
}

TEST(SignalMesh, LivesUntilTheLastResultIsGone) {
  const Design design = load_scenario(test::source_dir() / "configs/collectives/grid_allreduce.yaml");
  Result result = SignalBench(design, {.stalls = Stalls::jitter(1)}).run();
  sc_core::sc_stop();
  EXPECT_EQ(sc_core::sc_find_object("clock"), nullptr);
  EXPECT_NE(sc_core::sc_find_object("mesh.pe_1_1.router"), nullptr);
  EXPECT_FALSE(result.state->memory(0).empty());
  result = {};
  EXPECT_EQ(sc_core::sc_find_object("mesh"), nullptr);
  EXPECT_EQ(sc_core::sc_find_object("mesh.pe_1_1.router"), nullptr);
}

template <class Wires>
std::string printed(const Wires& wires) {
  std::ostringstream text;
  text << wires;
  return text.str();
}

TEST(Bundles, PrintTheirFieldsByName) {
  EXPECT_EQ(printed(Beat({42, WaveletKind::control, color_at(3)})), "{valid=1 kind=control color=3 data=0x2a}");
  EXPECT_EQ(printed(Request{.colors = 0x24}), "{colors=0x24 flips=0x0}");
  RouterSwitches switches;
  switches.output[5] = 2;
  EXPECT_EQ(printed(switches), "{output_5=2 closed=0x0}");
}

TEST(Bundles, GoIntoSystemCsOwnTraceFile) {
  const test::Scratch scratch;
  const Design design = doubler();
  SignalMesh mesh("mesh", design);
  Clocking clocking(mesh);
  sc_core::sc_trace_file* file = sc_core::sc_create_vcd_trace_file((scratch / "own").c_str());
  sc_trace(file, mesh.clk, "clk");
  sc_trace(file, mesh.outbound(1, Port::L), "link");
  const RouterWires& wires = *mesh.router_wires(1);
  sc_trace(file, wires.setup, "setup");
  sc_trace(file, wires.buffers, "buffers");
  sc_trace(file, wires.inbound[index(Port::C)]->beat, "up");
  clocking.run(100);
  sc_core::sc_close_vcd_trace_file(file);

  const std::string text = test::read_file(scratch / "own.vcd");
  for (const char* name : {" clk ", " colors [31:0]", " ready [31:0]", " valid ", " route_1_last [2:0]", " fill_0 "}) {
    EXPECT_THAT(text, HasSubstr(name));
  }
  const size_t name = text.find("  data [31:0]");
  const size_t code = text.rfind(' ', name - 1);
  EXPECT_THAT(text, HasSubstr("\nb100" + text.substr(code, name - code) + '\n'));
}

}  // namespace
}  // namespace weft
