"""The x86 targets beside lavapipe: how fast the kernels run, and how fast they compile.

The chart goes to x86.svg in the build folder's bench/.
"""
import csv
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from harness import (INVOCATIONS, KERNELS, Bench, Skip, checksum, fields, geometric_mean, output,
                     table)

TARGETS = ["avx2", "sse4.1", "sse2"]
HAND_WRITTEN = ["hamming", "philox", "rgb9e5", "hash64", "mandelbrot64"]
LOWERED_GOALS = {"sse4.1": 1.2, "avx2": 1.5}
RUNS = 3  # in each round
COMPILES = 200


@dataclass
class Best:
    """The best of each figure so far."""
    nanoseconds: float = math.inf
    compile_us: float = math.inf

    def offer(self, nanoseconds: float = math.inf, compile_us: float = math.inf) -> None:
        self.nanoseconds = min(self.nanoseconds, nanoseconds)
        self.compile_us = min(self.compile_us, compile_us)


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

    def figures(self, who: str) -> Best:
        return self.best.setdefault(who, Best())

    def speed(self, ours: str, theirs: str) -> float:
        return self.best[theirs].nanoseconds / self.best[ours].nanoseconds

    def compile_speed(self) -> float:
        return self.best["lavapipe avx2"].compile_us / self.best["avx2"].compile_us

    def run_lavapipe(self, like: str) -> None:
        arguments = [f"-i{self.bench.kernel_input()}", f"-o{self.reference}", f"-r{RUNS}"]
        for result in self.bench.lavapipes(self.module, like, *arguments):
            self.expected = self.expected or result["checksum"]
            if self.is_exact and result["checksum"] != self.expected:
                raise RuntimeError(f"{self.name}: lavapipe's checksum is not {self.expected}")
            self.figures(f"lavapipe {like}").offer(float(result["ns_per_invocation"]),
                                                   1000 * float(result["compile_ms"]))

    def check(self, saved: Path) -> None:
        ours, theirs = saved.read_bytes(), self.reference.read_bytes()
        if ours == theirs or (checksum(saved) == self.expected if self.is_exact else
                              all(abs(a - b) <= 1 for a, b in zip(ours, theirs))):
            return
        raise RuntimeError(f"{self.name}: our output is wrong")

    def run_ours(self, who: str, shader: Path, *options: str) -> None:
        saved = self.bench.file("ours.bin")
        stats = self.bench.stats("run", shader, *options, f"--count={INVOCATIONS}",
                                 f"--repeat={RUNS}", "--load", f"src={self.bench.kernel_input()}",
                                 "--size", f"dst={4 * INVOCATIONS}", "--save", f"dst={saved}")
        if who not in self.best:
            self.check(saved)
        self.figures(who).offer(nanoseconds=stats["ns_per_invocation"])

    def compile_ours(self) -> None:
        stats = self.bench.stats("run", self.module, "--target=avx2", "--relaxed", "--threads=1",
                                 f"--repeat={COMPILES}")
        self.figures("avx2").offer(compile_us=stats["compile_us"])

    def run_round(self, targets: list[str]) -> None:
        for target in targets:
            self.run_lavapipe(target)
            self.run_ours(target, self.module, f"--target={target}", "--relaxed", "--threads=1")
            if self.name in ("hamming", "rgb9e5") and target in LOWERED_GOALS:
                self.run_ours(f"lowered {target}", KERNELS / f"{self.name}.ir", "--threads=1",
                              f"--target={target}", "--passes=ldexp,bitcount")
        self.compile_ours()

    def run_extras(self) -> None:
        self.run_ours("two threads", self.module, "--target=avx2", "--relaxed", "--threads=2")
        if has_feature("avx512f"):
            self.run_lavapipe("native")
        if self.name in HAND_WRITTEN:
            floor = self.bench.peer("floor", "-O3", "-mavx2", "-ffp-contract=off", compiler="clang")
            result = fields(output([floor, "-i", self.bench.kernel_input(), self.name]))
            self.figures("floor").offer(float(result["ns_per_invocation"]))


def has_feature(flag: str) -> bool:
    return flag in Path("/proc/cpuinfo").read_text().split()


def report_speed(bench: Bench, title: str, kernels: list[Kernel]) -> None:
    table(["kernel", "avx2 ns", "lavapipe ns", "speed", "compile us", "lavapipe us", "speed"],
          [[k.name, k.best["avx2"].nanoseconds, k.best["lavapipe avx2"].nanoseconds,
            k.speed("avx2", "lavapipe avx2"), round(k.best["avx2"].compile_us),
            round(k.best["lavapipe avx2"].compile_us), round(k.compile_speed())] for k in kernels])
    speeds = {k.name: k.speed("avx2", "lavapipe avx2") for k in kernels}
    bench.goal(f"{title}: speed", geometric_mean(speeds.values()), at_least=2)
    if "sha256_large" in speeds:
        bench.goal("sha256_large: speed", speeds.pop("sha256_large"), at_least=0.8)
    bench.goal(f"{title}: lowest speed", min(speeds.values()), at_least=0.9)
    bench.goal(f"{title}: compile speed", geometric_mean(k.compile_speed() for k in kernels),
               at_least=150)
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


def draw_chart(path: Path, kernels: list[Kernel]) -> None:
    try:
        import matplotlib  # type: ignore
        from matplotlib.figure import Figure  # type: ignore
    except ImportError:
        raise Skip("the chart needs matplotlib (Debian: python3-matplotlib)") from None
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "x86"})
    figure = Figure(figsize=(9, 0.26 * len(kernels) + 1), layout="tight")
    panels = {"Runs this many times as fast as lavapipe":
              ([k.speed("avx2", "lavapipe avx2") for k in kernels], "%.1f"),
              "Compiles this many times as fast": ([k.compile_speed() for k in kernels], "%.0f")}
    for axes, (title, (ratios, style)) in zip(figure.subplots(1, 2, sharey=True), panels.items()):
        axes.bar_label(axes.barh([k.name for k in kernels], ratios, color="#2f6fb0"), fmt=style,
                       padding=3)
        axes.axvline(1, color="#555555", linewidth=0.8)
        axes.set(title=title, ylim=(len(kernels) - 0.4, -0.6), xlim=(0, 1.12 * max(ratios)))
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})
    print(f"\nchart: {path}")


def run(bench: Bench) -> None:
    if not has_feature("avx2"):
        raise Skip("needs a processor with AVX2")
    with open(KERNELS / "expected.tsv", newline="") as rows:
        main = [Kernel(bench, KERNELS / f"{row['kernel']}.comp", row["checksum"])
                for row in csv.DictReader(rows, delimiter="\t")]
    more = [Kernel(bench, source, None) for source in sorted(KERNELS.glob("more/*.comp"))]
    for _ in range(bench.rounds):
        for kernel in main:
            kernel.run_round(TARGETS)
            kernel.run_extras()
        for kernel in more:
            kernel.run_round(["avx2"])

    report_speed(bench, "main kernels", main)
    report_speed(bench, "more kernels", more)
    report_others(bench, main)
    draw_chart(bench.file("x86.svg"), main + more)
