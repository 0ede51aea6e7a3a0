"""The color fabric's speed and scale."""
from collections.abc import Iterator
from functools import partial

import peers
from measure import Bench, BenchmarkError, Row, Timing, result_of

GRID = "collectives/grid_allreduce.yaml"
GIB = 1 << 30
# Enough rounds that starting the program does not count.
ROUNDS = {"tlm": 200, "signal": 10, "rtl": 8}
LEAST_TIMES_BOOKSIM = {"tlm": 50, "signal": 0.4, "rtl": 0.2}
DELAY = """
params: {CYCLES: 1}
mesh: [300, 300]
regions: {all: {kernel: wait}}
kernels: {wait: "i32 param CYCLES; { delay CYCLES; }"}
"""
STREAMS = """
params: {SIZE: 2}
mesh: [SIZE, SIZE]
colors: [a]
regions:
  senders: {where: x == 0 && y < 2, routes: {a: C>R}, kernel: send}
  between: {where: x > 0 && x < SIZE - 1 && y < 2, routes: {a: L>R}}
  receivers: {where: x == SIZE - 1 && y < 2, routes: {a: L>C}, kernel: receive}
  others: {where: y >= 2, kernel: rest}
kernels:
  send: "socket a; u32 v; { let i in [0, 30000); forall i a[] <- v; }"
  receive: "socket a; u32 v; { let i in [0, 30000); forall i v <- a[]; }"
  rest: "u32 v; { v <- 1; }"
"""


def hops(timing: Timing) -> int:
    return int(result_of(timing)["wavelet_hops"])


def at_most(work: str, ours: str, baseline: str, ratio: float, bar: float) -> Row:
    return Row(work, ours, baseline, ratio, f"at most {bar:g}", ratio <= bar)


def per_hop_row(work: str, large: Timing, small: Timing, start_up: Timing, small_name: str, bar: float) -> Row:
    """Start-up is taken off, since it would flatter the comparison with a short run."""
    ours, theirs = ((each.cpu_seconds - start_up.cpu_seconds) / hops(each) * 1e9 for each in (large, small))
    return at_most(work, f"{ours:.0f} ns a hop, {large.cpu_seconds:.2f} s in all", f"{small_name}: {theirs:.0f} ns",
                   ours / theirs, bar)


def beside_booksim(bench: Bench) -> Iterator[Row]:
    if bench.booksim is None:
        raise BenchmarkError("these rows need --booksim")
    load = peers.BOOKSIM_LOADS[0]
    peer, *views = bench.side_by_side(
        partial(peers.run_booksim, bench.booksim, load, bench.scratch),
        *(partial(bench.run_weft, GRID, f"--view={view}", W=32, H=32, M=256, R=rounds)
          for view, rounds in ROUNDS.items()))
    theirs = peers.booksim_flit_hops(peer, load) / peer.cpu_seconds
    for view, timing in zip(ROUNDS, views):
        ours = hops(timing) / timing.cpu_seconds
        bar = LEAST_TIMES_BOOKSIM[view]
        yield Row(f"`{view}` view, grid all-reduce, 32×32, M=256", f"{ours / 1e6:.3g} M wavelet-hops/s",
                  f"BookSim, {load}: {theirs / 1e6:.3g} M flit-hops/s", ours / theirs,
                  f"at least {bar}", ours / theirs >= bar)


def wafer(bench: Bench) -> Iterator[Row]:
    whole, part, start_up = bench.side_by_side(
        *(partial(bench.run_weft, GRID, W=width, H=height, M=4) for width, height in ((750, 1200), (75, 120), (2, 2))))
    work = "grid all-reduce, 750×1200, M=4"
    yield per_hop_row(work, whole, part, start_up, "75×120", bar=5)
    yield at_most(f"{work}: peak memory", f"{whole.peak_bytes / GIB:.2f} GiB", "1 GiB", whole.peak_bytes / GIB, bar=1)


def sparse(bench: Bench) -> Iterator[Row]:
    long, short, start_up = bench.side_by_side(
        *(partial(bench.run_weft, "routing/echo.yaml", P=pes) for pes in (100_000, 10_000, 2)))
    yield per_hop_row("one wavelet along a row of 100,000 PEs and back", long, short, start_up, "10,000 PEs", bar=2)
    file = bench.scratch / "delay.yaml"
    file.write_text(DELAY, encoding="utf-8")
    long, short = bench.side_by_side(*(partial(bench.run_weft, str(file), CYCLES=each) for each in (1_000_000, 10)))
    yield at_most("a `delay` of 1,000,000 cycles on 90,000 PEs", f"{long.cpu_seconds * 1e3:.0f} ms",
                  f"10 cycles: {short.cpu_seconds * 1e3:.0f} ms", long.cpu_seconds / short.cpu_seconds, bar=2)


def threads(bench: Bench) -> Iterator[Row]:
    """The vectors are too short for pipelines, which one thread works out."""
    one, two = bench.side_by_side(
        *(partial(bench.run_weft, GRID, f"--threads={count}", W=256, H=256, M=60, R=4) for count in (1, 2)))
    if one.output != two.output:
        raise BenchmarkError("two threads gave another result than one")
    ratio = one.wall_seconds / two.wall_seconds
    yield Row("`--threads 2`, grid all-reduce, 256×256, M=60", f"{two.wall_seconds:.2f} s elapsed",
              f"one thread: {one.wall_seconds:.2f} s", ratio, "at least 1.6", ratio >= 1.6)


def waveform(bench: Bench) -> Iterator[Row]:
    run = partial(bench.run_weft, GRID, "--view=signal", W=16, H=16, M=256, R=2)
    traced, plain = bench.side_by_side(partial(run, f"--vcd={bench.scratch / 'all.vcd'}"), run)
    yield at_most("a VCD of everything, `signal` view, grid all-reduce, 16×16, M=256", f"{traced.cpu_seconds:.2f} s",
                  f"untraced: {plain.cpu_seconds:.2f} s", traced.cpu_seconds / plain.cpu_seconds, bar=5)


def block(bench: Bench) -> Iterator[Row]:
    """The block is busy in every cycle, and the rest of the mesh is light, so that the difference is no noise."""
    file = bench.scratch / "streams.yaml"
    file.write_text(STREAMS, encoding="utf-8")
    run = partial(bench.run_weft, str(file))
    mixed, plain, alone = bench.side_by_side(
        partial(run, "--block=0,0,2,2:rtl", SIZE=200), partial(run, SIZE=200), partial(run, "--view=rtl", SIZE=2))
    if mixed.output != plain.output:
        raise BenchmarkError("the block changed the result")
    added = mixed.cpu_seconds - plain.cpu_seconds
    yield at_most("a 2×2 `rtl` block that streams into a 200×200 mesh", f"{added:.2f} s more than without it",
                  f"the block alone: {alone.cpu_seconds:.2f} s", added / alone.cpu_seconds, bar=2)


GROUPS = {"fabric": beside_booksim, "wafer": wafer, "sparse": sparse, "threads": threads, "waveform": waveform,
          "block": block}
