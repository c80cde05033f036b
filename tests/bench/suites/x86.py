"""The x86 targets beside lavapipe: how fast the kernels run, and how fast they compile.

The chart goes to x86.svg in the build folder's bench/.
"""
import csv
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, Optional

from harness import (INVOCATIONS, KERNELS, Bench, Skip, chart, fields, geometric_mean, output,
                     table)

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
        if not self.is_exact and any(abs(ours - theirs) > 1 for ours, theirs
                                     in zip(saved.read_bytes(), self.reference.read_bytes())):
            raise RuntimeError(f"{self.name}: a byte from {who} is not within 1 of lavapipe's")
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
        if has_feature("avx512f"):
            self.run_lavapipe("native")
        if self.name in HAND_WRITTEN:
            floor = self.bench.peer("floor", "-O3", "-mavx2", "-ffp-contract=off", compiler="clang")
            self.record("floor", fields(output([floor, self.name])))
        # Two threads can only be timed by the wall clock, so the command runs them.
        self.record("two threads", self.bench.stats(
            "run", self.module, "--target=avx2", "--relaxed", "--threads=2", f"--repeat={RUNS}",
            f"--count={INVOCATIONS}", "--load", f"src={self.bench.kernel_input()}",
            "--size", f"dst={4 * INVOCATIONS}", "--save", f"dst={self.bench.file('ours.bin')}"))


def has_feature(flag: str) -> bool:
    return flag in Path("/proc/cpuinfo").read_text().split()


def report_speed(bench: Bench, title: str, kernels: list[Kernel]) -> None:
    table(["kernel", "avx2 ns", "lavapipe ns", "speed", "compile us", "lavapipe us", "speed"],
          [[k.name, k.best["avx2"].nanoseconds, k.best["lavapipe avx2"].nanoseconds,
            k.speed("avx2", "lavapipe avx2"), round(k.best["avx2"].compile_us),
            round(k.best["lavapipe avx2"].compile_us), round(k.compile_speed())] for k in kernels])
    speeds = {k.name: k.speed("avx2", "lavapipe avx2") for k in kernels}
    bench.goal(f"{title}: speed", geometric_mean(speeds.values()), at_least=2.6)
    if "sha256_large" in speeds:
        bench.goal("sha256_large: speed", speeds.pop("sha256_large"), at_least=0.95)
    bench.goal(f"{title}: lowest speed", min(speeds.values()), at_least=1.8)
    bench.goal(f"{title}: compile speed", geometric_mean(k.compile_speed() for k in kernels),
               at_least=100)
    print()


def report_others(bench: Bench, kernels: list[Kernel]) -> None:
    columns = {
        "sse2": ("sse2", "lavapipe sse2"),
        "sse4.1": ("sse4.1", "lavapipe sse4.1"),
        "avx2 over AVX-512 lavapipe": ("avx2", "lavapipe native"),
        "two threads over one": ("two threads", "avx2"),
        "floor over avx2": ("floor", "avx2"),
    }
    speeds = [{k.name: k.speed(*pair) for k in kernels if set(pair) <= set(k.best)}
              for pair in columns.values()]
    rows = [[k.name, *(column.get(k.name, "") for column in speeds)] for k in kernels]
    means = [geometric_mean(column.values()) if column else "" for column in speeds]
    table(["speed", *columns], [*rows, ["geometric mean", *means]])
    for kernel in kernels:
        for target, goal in LOWERED_GOALS.items():
            if f"lowered {target}" in kernel.best:
                bench.goal(f"lowered {kernel.name}.ir on {target}: speed",
                           kernel.speed(f"lowered {target}", f"lavapipe {target}"), at_least=goal)


def run(bench: Bench) -> None:
    if not has_feature("avx2"):
        raise Skip("needs a processor with AVX2")
    with open(KERNELS / "expected.tsv", newline="") as rows:
        main = [Kernel(bench, KERNELS / f"{row['kernel']}.comp", row["checksum"])
                for row in csv.DictReader(rows, delimiter="\t")]
    more = [Kernel(bench, source, None) for source in sorted(KERNELS.glob("more/*.comp"))]
    for kernel in (main + more) * bench.rounds:
        kernel.run_pair("avx2")
    report_speed(bench, "main kernels", main)
    report_speed(bench, "more kernels", more)
    chart(bench.file("x86.svg"), {
        "Runs this many times as fast as lavapipe":
            {k.name: k.speed("avx2", "lavapipe avx2") for k in main + more},
        "A first compile is this many times as fast":
            {k.name: k.compile_speed() for k in main + more}})

    for kernel in main * min(bench.rounds, ROUNDS_OF_OTHERS):
        kernel.run_others()
    report_others(bench, main)
