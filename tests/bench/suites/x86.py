"""Compute kernels on x86 beside lavapipe: how fast they run, and how fast they first compile.

Each [kernel](../tests/data/kernels) runs 2^20 invocations, on `avx2` and under `--relaxed`, and
every run's output is checked. The further kernels use tables, shared memory, atomics, scattered
loads, local arrays and division. A kernel that runs
[several vectors in step](back-end.md#interleaving) has more code to compile: `interleave = 1`
trades that back. "Lowered" is Mesa's IR of a kernel after `--passes=ldexp,bitcount`, without
`--relaxed`.

The last table is of two rounds at most. Two threads are timed by the wall clock, and the
hand-written kernels are those of [floor.c](../tests/bench/peers/floor.c).
"""
import csv
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, Optional

import charts
import machine
from harness import INVOCATIONS, KERNELS, Bench, Skip, fields, geometric_mean, output
from section import Section

HAND_WRITTEN = ["hamming", "philox", "rgb9e5", "hash64", "mandelbrot64"]
LOWERED_GOALS = {"sse4.1": 1.2, "avx2": 1.5}
RUNS = 2  # in each round
ROUNDS_OF_OTHERS = 2  # the figures that are only reported


@dataclass
class Best:
    """The best of each figure so far."""
    nanoseconds: float = math.inf
    compile_us: float = math.inf


class Kernel:
    """One kernel's figures, by who ran it. Every run's output is checked."""

    def __init__(self, bench: Bench, source: Path, expected: Optional[str]) -> None:
        self.bench = bench
        self.name = source.stem
        self.module = bench.spirv(source)
        self.is_exact = "check: exact" in source.read_text()
        self.expected = expected
        self.reference = bench.file("lavapipe.bin")
        self.best: dict[str, Best] = {}
        self.found_close: set[str] = set()  # checksums of our outputs, if not exact

    def record(self, who: str, result: Mapping[str, Any]) -> None:
        best = self.best.setdefault(who, Best())
        best.nanoseconds = min(best.nanoseconds, float(result["ns_per_invocation"]))
        best.compile_us = min(best.compile_us, 1000 * float(result.get("compile_ms", math.inf)))

    def speed(self, ours: str, theirs: str) -> float:
        return self.best[theirs].nanoseconds / self.best[ours].nanoseconds

    def compile_speed(self) -> float:
        return self.best["lavapipe avx2"].compile_us / self.best["avx2"].compile_us

    def check(self, who: str, checksum: str) -> None:
        self.expected = self.expected or checksum
        if self.is_exact and checksum != self.expected:
            raise RuntimeError(f"{self.name}: {who} gives {checksum}, not {self.expected}")

    def peer_options(self, saved: Path) -> list[str]:
        return [f"-i{self.bench.kernel_input()}", f"-o{saved}", f"-r{RUNS}"]

    def run_lavapipe(self, like: str) -> None:
        for result in self.bench.lavapipes(self.module, like, *self.peer_options(self.reference)):
            self.check("lavapipe", result["checksum"])
            self.record(f"lavapipe {like}", result)

    def run_ours(self, who: str, target: str, shader: Path, passes: str = "") -> None:
        saved = self.bench.file("ours.bin")
        result = self.bench.ours(target, shader, *self.peer_options(saved), passes=passes)
        self.check(who, result["checksum"])
        if not self.is_exact and result["checksum"] not in self.found_close:
            if any(abs(ours - theirs) > 1 for ours, theirs
                   in zip(saved.read_bytes(), self.reference.read_bytes())):
                raise RuntimeError(f"{self.name}: a byte from {who} is not within 1 of lavapipe's")
            self.found_close.add(result["checksum"])
        self.record(who, result)

    def run_pair(self, target: str) -> None:
        self.run_lavapipe(target)
        self.run_ours(target, target, self.module)
        if self.name in ("hamming", "rgb9e5") and target in LOWERED_GOALS:
            self.run_ours(f"lowered {target}", target, KERNELS / f"{self.name}.ir",
                          "ldexp,bitcount")

    def run_others(self) -> None:
        self.run_pair("sse4.1")
        self.run_pair("sse2")
        if machine.has_feature("avx512f"):
            self.run_lavapipe("native")
        if self.name in HAND_WRITTEN:
            floor = self.bench.peer("floor", "-O3", "-mavx2", "-ffp-contract=off", compiler="clang")
            self.record("floor", fields(output([floor, self.name])))
        # Two threads can only be timed by the wall clock, so the command runs them.
        self.record("two threads", self.bench.stats(
            "run", self.module, "--target=avx2", "--relaxed", "--threads=2", f"--repeat={RUNS}",
            f"--count={INVOCATIONS}", "--load", f"src={self.bench.kernel_input()}",
            "--size", f"dst={4 * INVOCATIONS}", "--save", f"dst={self.bench.file('ours.bin')}"))


def report_speed(section: Section, title: str, kernels: list[Kernel]) -> None:
    section.table([title, "ns an invocation", "lavapipe", "Times as fast", "First compile, µs",
                   "lavapipe", "Times as fast"],
                  [[k.name, k.best["avx2"].nanoseconds, k.best["lavapipe avx2"].nanoseconds,
                    k.speed("avx2", "lavapipe avx2"), k.best["avx2"].compile_us,
                    k.best["lavapipe avx2"].compile_us, k.compile_speed()] for k in kernels])
    speeds = {k.name: k.speed("avx2", "lavapipe avx2") for k in kernels}
    section.figure(f"{title}: times as fast, mean", geometric_mean(speeds.values()), at_least=2.6)
    if "sha256_large" in speeds:
        section.figure(f"{title}: times as fast, sha256_large", speeds.pop("sha256_large"),
                       at_least=0.95)
    section.figure(f"{title}: times as fast, lowest of {len(speeds)}", min(speeds.values()),
                   at_least=1.8)
    section.figure(f"{title}: first compile, times as fast, mean",
                   geometric_mean(k.compile_speed() for k in kernels), at_least=100)


def report_others(section: Section, kernels: list[Kernel]) -> None:
    pairs = {
        "`sse2` over lavapipe": ("sse2", "lavapipe sse2"),
        "`sse4.1` over lavapipe": ("sse4.1", "lavapipe sse4.1"),
        "`avx2` over lavapipe with AVX-512": ("avx2", "lavapipe native"),
        "Two threads over one": ("two threads", "avx2"),
        "Hand-written over `avx2`": ("floor", "avx2"),
    }
    columns = {title: speeds for title, pair in pairs.items()
               if (speeds := {k.name: k.speed(*pair) for k in kernels if set(pair) <= set(k.best)})}
    rows = [[k.name, *(column.get(k.name, "") for column in columns.values())] for k in kernels]
    means = [geometric_mean(column.values()) for column in columns.values()]
    section.table(["Speed", *columns], [*rows, ["Mean", *means]])
    for kernel in kernels:
        for target, goal in LOWERED_GOALS.items():
            if f"lowered {target}" in kernel.best:
                section.figure(f"Lowered {kernel.name} on `{target}`: times as fast",
                               kernel.speed(f"lowered {target}", f"lavapipe {target}"),
                               at_least=goal)


def run(bench: Bench) -> None:
    if not machine.has_feature("avx2"):
        raise Skip("needs a processor with AVX2")
    bench.section.peers += [machine.mesa("lavapipe", bench.other_mesa),
                            f"hand-written code by clang {machine.program_version('clang')}"]
    with open(KERNELS / "expected.tsv", newline="") as rows:
        main = [Kernel(bench, KERNELS / f"{row['kernel']}.comp", row["checksum"])
                for row in csv.DictReader(rows, delimiter="\t")]
    more = [Kernel(bench, source, None) for source in sorted(KERNELS.glob("more/*.comp"))]
    for kernel in (main + more) * bench.rounds:
        kernel.run_pair("avx2")
    report_speed(bench.section, "Main kernels", main)
    report_speed(bench.section, "Further kernels", more)
    bench.section.chart = charts.bars({
        "Runs this many times as fast as lavapipe":
            {k.name: k.speed("avx2", "lavapipe avx2") for k in main + more},
        "A first compile is this many times as fast":
            {k.name: k.compile_speed() for k in main + more}})

    for kernel in main * min(bench.rounds, ROUNDS_OF_OTHERS):
        kernel.run_others()
    report_others(bench.section, main)
