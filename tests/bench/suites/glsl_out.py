"""SPIR-V to GLSL beside SPIRV-Cross, and how it grows with the shader.

Each library turns words in memory into GLSL 4.50 for Vulkan and frees what it made, up to 20 times
in each round's process. The cost of reading the clock is subtracted. The modules come from the
[corpus](development.md#tests), which the project does not ship; those that both take count.

Growth is that of the first run in a new process, and of its private memory, from 2,000 repeats of
one shape to 20,000 (a fifth as many functions). Very large interfaces, which are not among the
shapes, outgrow the caches: from 15,000 uniform blocks to 150,000, single runs took 10 to 20 times
as long.
"""
import shutil
import subprocess
from pathlib import Path
from typing import Callable

import machine
from harness import SHARED, Bench, Skip, fields, geometric_mean, output

PACKAGE = "libspirv-cross-c-shared-dev"
CORPUS = SHARED / "corpus"
FOLDERS = {"glsl": "Applications' GLSL", "ggml": "ggml's kernels",
           "programs/glsl": "Vulkan samples, from glslang", "programs/dxc": "The same, from DXC",
           "programs/slang": "The same, from Slang"}
HEAD = "#version 450\nlayout(location = 0) flat in uint x;\nlayout(location = 0) out uint o;\n"
LENGTH = 2000

# Shaders that are long in different ways.
SHAPES: dict[str, Callable[[int], str]] = {
    "arithmetic": lambda n: "void main() { o = x;" + "o = o * x + (o >> 3);" * n + "}",
    "branches": lambda n: "void main() { o = 0u;" + "if (x > o) o += 1u;" * n + "}",
    "loops": lambda n: "void main() { o = 0u;" + "for (uint i = 0u; i < x; i++) o += i;" * n + "}",
    "like-named locals": lambda n: "void main() { o = x;" + "{ uint t = o + x; o ^= t; }" * n + "}",
    # Fewer, since glslang takes minutes for 20,000.
    "functions": lambda n: (
        "".join(f"uint f{i}(uint p) {{ return p + {i}u; }}" for i in range(n // 5))
        + "void main() { o = x;" + "".join(f"o = f{i}(o);" for i in range(n // 5)) + "}"),
}


class Writers:
    def __init__(self, bench: Bench) -> None:
        if not Path("/usr/include/spirv_cross/spirv_cross_c.h").exists():
            raise Skip(f"needs SPIRV-Cross's library (Debian: {PACKAGE})")
        self.libraries = bench.libraries()
        self.program = bench.peer("glsl_out", *bench.link_flags(), "-lspirv-cross-c-shared")

    def microseconds(self, side: str, module: Path) -> float:
        """0 if that side refuses the module, or if the peer crashes on it."""
        try:
            figures = fields(output([self.program, side, module], self.libraries))
        except RuntimeError:
            if side == "ours":
                raise
            return 0
        return float(figures["write_us"]) if int(figures["bytes"]) else 0

    def first_run(self, module: Path) -> tuple[float, float]:
        """Milliseconds and megabytes. Later runs of a short module would find their memory mapped,
        and of a long one not."""
        figures = fields(output([self.program, "ours", module], self.libraries))
        if not int(figures["bytes"]):
            raise RuntimeError(f"{module} is refused")
        return float(figures["first_us"]) / 1000, float(figures["kib"]) * 1024 / 1e6


def modules_of(bench: Bench, name: str) -> list[Path]:
    """Sources that do not compile alone are left out."""
    sources = [path for path in sorted((CORPUS / name).glob("*")) if path.suffix != ".tsv"]
    if all(path.suffix == ".spv" for path in sources):
        return sources
    folder = bench.file(name.replace("/", "-"))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    subprocess.run([bench.command, "--emit=spirv", "--auto-locations", *sources, "-o", folder],
                   stderr=subprocess.DEVNULL)
    modules = sorted(folder.iterdir())
    if not modules:
        raise RuntimeError(f"nothing in {name} compiles")
    return modules


def beside_peer(bench: Bench, writers: Writers) -> None:
    rows: list[list[object]] = []
    ratios: list[float] = []
    for name, title in FOLDERS.items():
        times = [bench.best(lambda: writers.microseconds("ours", module),
                            lambda: writers.microseconds("cross", module))
                 for module in modules_of(bench, name)]
        if both := [pair for pair in times if all(pair)]:
            ours, theirs = (geometric_mean(side) for side in zip(*both))
            rows.append([title, f"{len(both)} of {len(times)}", ours, theirs, theirs / ours])
            ratios += [cross / own for own, cross in both]
    if not ratios:
        raise Skip(f"needs shaders in {CORPUS}")
    bench.section.table(["Modules", "That both take", "Ours, mean µs", "SPIRV-Cross",
                         "Times as fast"], rows)
    bench.section.figure(f"Times as fast, mean of {len(ratios)} modules", geometric_mean(ratios),
                         at_least=10)


def shaped(bench: Bench, name: str, length: int) -> Path:
    return bench.spirv(bench.written(f"{name.split()[0]}-{length}.frag",
                                     HEAD + SHAPES[name](length)))


def growth(bench: Bench, writers: Writers) -> None:
    rows: list[tuple[str, float, float, float, float]] = []
    for name in SHAPES:
        modules = shaped(bench, name, LENGTH), shaped(bench, name, 10 * LENGTH)
        rounds = [[writers.first_run(module) for module in modules] for _ in range(bench.rounds)]
        short, long = ([min(figure) for figure in zip(*runs)] for runs in zip(*rounds))
        rows.append((name, long[0], long[0] / short[0], long[1], long[1] / short[1]))
    bench.section.table(["Shape", "Long, ms", "Over short", "Long, MB", "Over short"], rows)
    bench.section.figure("Time for ten times the length, at worst", max(row[2] for row in rows),
                         at_most=12)
    bench.section.figure("Memory for ten times the length, at worst", max(row[4] for row in rows),
                         at_most=12)


def run(bench: Bench) -> None:
    writers = Writers(bench)
    bench.section.peers += [f"SPIRV-Cross {machine.package_version(PACKAGE)}"]
    growth(bench, writers)
    beside_peer(bench, writers)
