"""Instruction counts and compile time for gfx6, gfx8 and gfx9, beside ACO and LLVM."""
import csv
from pathlib import Path
from typing import Any

from harness import KERNELS, Bench, Skip, fields, geometric_mean, output, table

FAMILIES = {"gfx6": "tahiti", "gfx8": "fiji", "gfx9": "vega10"}

# By kernel: ACO's and LLVM's counts, for one target.
PeerCounts = dict[Path, tuple[int, int]]


def ours(bench: Bench, kernel: Path, target: str) -> dict[str, Any]:
    return bench.stats(bench.spirv(kernel), f"--target={target}", "--relaxed", "--emit=obj")


def radv(bench: Bench, kernel: Path, target: str, *options: str | Path,
         debug: str = "") -> dict[str, str]:
    driver = next(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*x86_64.json"), None)
    if not driver:
        raise Skip("needs RADV (Debian: mesa-vulkan-drivers, libvulkan-dev)")
    return fields(output([bench.peer("aco_stats", "-lvulkan"), *options, bench.spirv(kernel)],
                         {"VK_ICD_FILENAMES": str(driver), "RADV_FORCE_FAMILY": FAMILIES[target],
                          "RADV_DEBUG": debug}))


def recorded_counts(target: str) -> PeerCounts:
    with open(KERNELS / "expected.tsv", newline="") as file:
        return {KERNELS / f"{row['kernel']}.comp": (int(row[f"aco_{target}"]),
                                                    int(row[f"llvm_{target}"]))
                for row in csv.DictReader(file, delimiter="\t")}


def installed_counts(bench: Bench, target: str) -> PeerCounts:
    def llvm(kernel: Path) -> int:
        listing = bench.file("llvm.s")
        radv(bench, kernel, target, "-o", listing, debug="llvm")
        return sum(line.startswith("\t") for line in listing.read_text().splitlines())

    return {kernel: (int(radv(bench, kernel, target)["instructions"]), llvm(kernel))
            for kernel in sorted(KERNELS.glob("more/*.comp"))}


def compare_counts(bench: Bench, peers: dict[str, PeerCounts]) -> None:
    kernels = list(peers["gfx9"])
    figures = {target: {kernel: ours(bench, kernel, target) for kernel in kernels}
               for target in FAMILIES}
    table(["kernel: ours / ACO / LLVM", *FAMILIES],
          [[kernel.stem, *(" / ".join(map(str, (figures[target][kernel]["instructions"],
                                                *peers[target][kernel]))) for target in FAMILIES)]
           for kernel in kernels])
    summed = [kernel for kernel in kernels if kernel.stem != "sha256_large"]
    for target, theirs in peers.items():
        counts = {kernel: figures[target][kernel]["instructions"] for kernel in kernels}
        bench.goal(f"{target}: our sum over ACO's",
                   sum(counts[k] for k in summed) / sum(theirs[k][0] for k in summed), at_most=1)
        bench.goal(f"{target}: our worst kernel over the better peer",
                   max(counts[k] / min(theirs[k]) for k in kernels), at_most=1.2)
        bench.goal(f"{target}: spills", sum(f["spills"] for f in figures[target].values()),
                   at_most=0)
    print()


def compare_compile_time(bench: Bench) -> None:
    warm_up = bench.spirv(KERNELS / "baseline.comp")
    rows = []
    for kernel in recorded_counts("gfx9"):
        our_time, their_time = bench.best(
            lambda: 1e3 * float(bench.ours("gfx9", bench.spirv(kernel))["compile_ms"]),
            lambda: 1e3 * float(radv(bench, kernel, "gfx9", "-w", warm_up)["compile_ms"]))
        rows.append((kernel.stem, round(our_time), round(their_time), their_time / our_time))
    table(["kernel", "glsl-lower, us", "ACO, us", "ratio"], rows)
    bench.goal("times as fast as ACO", geometric_mean(row[3] for row in rows), at_least=7)


def run(bench: Bench) -> None:
    compare_counts(bench, {target: recorded_counts(target) for target in FAMILIES})
    compare_counts(bench, {target: installed_counts(bench, target) for target in FAMILIES})
    compare_compile_time(bench)
