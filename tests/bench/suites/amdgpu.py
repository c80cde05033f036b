"""Compute kernels for AMDGPU beside ACO and LLVM: instructions, and the time of a first compile.

The kernels are those of [x86](#x86), under `--relaxed`. A cell has our count, ACO's and LLVM's,
with prologues and waits. These are lengths, not what runs: a loop that one side unrolls counts in
full. RADV loads its descriptors, which takes it up to five instructions that our convention spares.
The sums leave out `sha256_large`, which would outweigh the rest. The code has never run on an AMD
GPU, so there is no figure for its speed.

The peers' counts for the main kernels are [recorded](../tests/data/kernels/expected.tsv): ACO
25.0.7, and LLVM 15 under RADV 22.3.6. The rest comes from the RADV named below. A compile is for
`gfx9`, beside one `vkCreateComputePipelines`.
"""
import csv
from pathlib import Path
from typing import Any

import machine
from harness import KERNELS, Bench, Skip, fields, geometric_mean, output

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


def compare_counts(bench: Bench, title: str, peers: dict[str, PeerCounts]) -> None:
    kernels = list(peers["gfx9"])
    figures = {target: {kernel: ours(bench, kernel, target) for kernel in kernels}
               for target in FAMILIES}
    counts = {(target, kernel): (figures[target][kernel]["instructions"], *peers[target][kernel])
              for target in FAMILIES for kernel in kernels}
    bench.section.table(
        [f"{title}: ours / ACO / LLVM", *FAMILIES],
        [[kernel.stem, *(" / ".join(map(str, counts[target, kernel])) for target in FAMILIES)]
         for kernel in kernels])
    for target in FAMILIES:
        summed = [counts[target, kernel] for kernel in kernels if kernel.stem != "sha256_large"]
        own, aco, _ = map(sum, zip(*summed))
        bench.section.figure(f"{title}: our sum over ACO's, on `{target}`", own / aco, at_most=1)
    bench.section.figure(f"{title}: ours over the better peer's, at worst",
                         max(own / min(theirs) for own, *theirs in counts.values()), at_most=1.2)
    bench.section.figure(f"{title}: spills", sum(figures[target][kernel]["spills"]
                                                 for target, kernel in counts), at_most=0)


def compare_compile_time(bench: Bench) -> None:
    warm_up = bench.spirv(KERNELS / "baseline.comp")
    rows = []
    for kernel in recorded_counts("gfx9"):
        our_time, their_time = bench.best(
            lambda: 1e3 * float(bench.ours("gfx9", bench.spirv(kernel))["compile_ms"]),
            lambda: 1e3 * float(radv(bench, kernel, "gfx9", "-w", warm_up)["compile_ms"]))
        rows.append((kernel.stem, our_time, their_time, their_time / our_time))
    bench.section.table(["First compile", "Ours, µs", "ACO, µs", "Times as fast"], rows)
    bench.section.figure("First compile: times as fast as ACO, mean",
                         geometric_mean(row[3] for row in rows), at_least=7)
    bench.section.figure("The same without sha256_large",
                         geometric_mean(row[3] for row in rows if row[0] != "sha256_large"))


def run(bench: Bench) -> None:
    bench.section.peers += [machine.mesa("RADV")]
    compare_counts(bench, "Main kernels", {target: recorded_counts(target) for target in FAMILIES})
    compare_counts(bench, "Further kernels",
                   {target: installed_counts(bench, target) for target in FAMILIES})
    compare_compile_time(bench)
