"""This build beside another commit's: text, the kernels' speed, first compiles and AMDGPU code."""
import dataclasses
from pathlib import Path

from harness import KERNELS, Bench, Skip, geometric_mean, usage

RUNS = 3  # in each round


def compare_text(bench: Bench, baseline: Path) -> None:
    arguments = ["--passes=ldexp,bitcount", str(bench.big_shader(2_000_000))]
    before, after = bench.best(lambda: usage([baseline / "glsl-lower", *arguments]).cpu_seconds,
                               lambda: usage([bench.command, *arguments]).cpu_seconds)
    bench.section.figure("text: time over the baseline's", after / before, at_most=1.05)


def compare_times(bench: Bench, baseline: Path, kernels: list[Path], target: str) -> None:
    rows = []
    for kernel in kernels:
        arguments = (target, bench.spirv(kernel), f"-i{bench.kernel_input()}", f"-r{RUNS}")
        rounds = [(bench.ours(*arguments, build=baseline), bench.ours(*arguments))
                  for _ in range(bench.rounds)]
        before, after = ([min(float(result[field]) for result in side)
                          for field in ("ns_per_invocation", "compile_ms")]
                         for side in zip(*rounds))
        rows.append((kernel.stem, before[0], after[0], after[0] / before[0], after[1] / before[1]))
    bench.section.table([target, "Baseline, ns", "This build, ns", "Ratio", "Compile time ratio"],
                        rows)
    bench.section.figure(f"{target}: run time over the baseline's",
                         geometric_mean(row[3] for row in rows), at_most=1.03)
    bench.section.figure(f"{target}: compile time over the baseline's",
                         geometric_mean(row[4] for row in rows), at_most=1.05)


def compare_counts(bench: Bench, baseline: Path, kernels: list[Path]) -> None:
    targets = ["gfx6", "gfx8", "gfx9"]
    sides = (dataclasses.replace(bench, build=baseline), bench)
    bench.section.table(
        ["Instructions: baseline / this build", *targets],
        [[kernel.stem,
          *(" / ".join(str(side.stats(bench.spirv(kernel), f"--target={target}", "--relaxed",
                                      "--emit=obj")["instructions"]) for side in sides)
            for target in targets)] for kernel in kernels])


def run(bench: Bench) -> None:
    if not bench.baseline:
        raise Skip("needs --baseline")
    kernels = [path for path in sorted(KERNELS.glob("**/*.comp")) if path.stem != "baseline"]
    compare_text(bench, bench.baseline)
    for target in ("avx2", "sse2"):
        compare_times(bench, bench.baseline, kernels, target)
    compare_counts(bench, bench.baseline, kernels)
