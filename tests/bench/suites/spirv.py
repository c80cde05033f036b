"""Importing SPIR-V beside spirv-val, and patching it beside spirv-opt -O."""
from pathlib import Path

from harness import KERNELS, Bench, need, table, usage

EMPTY = "#version 450\nvoid main() {}\n"
STEP = """
    if (bitCount(h) > {0} % 23) {{ x = x * 0.75 - double(h); w = w * 0x9e3779b9ul + h / {0}u; }}
    h = bitfieldReverse(h) + uint(w >> 17) + dst[{0}];"""
PEER_RUNS = 10


def generated(bench: Bench, functions: int) -> Path:
    """A module with this many functions of 25 branches, on doubles and 64-bit integers."""
    source = bench.file(f"generated-{functions}.comp")
    source.write_text(
        "#version 450\n#extension GL_ARB_gpu_shader_int64 : require\n"
        "layout(binding = 0) buffer Out { uint dst[]; };\n"
        + "".join(f"uint f{f}(uint h) {{\n    double x = h;\n    uint64_t w = h;"
                  + "".join(STEP.format(step) for step in range(1, 26))
                  + "\n    return h + uint(x);\n}\n" for f in range(functions))
        + "void main() {\n" + "".join(f"    dst[{f}] = f{f}(dst[0]);\n" for f in range(functions))
        + "}\n")
    return bench.spirv(source)


def tool_microseconds(module: Path, *command: str) -> float:
    """The CPU time of a tool, start-up included; run() takes that away."""
    runs = PEER_RUNS if module.stat().st_size < 100_000 else 1
    return min(usage([*command, module]).cpu_seconds for _ in range(runs)) * 1e6


def run(bench: Bench) -> None:
    validate = [need("spirv-val")]
    optimise = [need("spirv-opt"), "-O", "-o", str(bench.file("optimised.spv"))]
    bench.file("empty.comp").write_text(EMPTY)
    empty = bench.spirv(bench.file("empty.comp"))
    modules = [bench.spirv(kernel) for kernel in sorted(KERNELS.glob("*.comp"))
               if kernel.stem != "baseline"] + [generated(bench, 4), generated(bench, 40)]

    rows = []
    for module in modules:
        importing, patching, validating, optimising, idle_validating, idle_optimising = bench.best(
            lambda: bench.stats("--emit=ir", "--repeat=20", module)["read_us"],
            lambda: bench.stats("--passes=exact", "--repeat=20", module)["lower_us"],
            lambda: tool_microseconds(module, *validate),
            lambda: tool_microseconds(module, *optimise),
            lambda: tool_microseconds(empty, *validate),
            lambda: tool_microseconds(empty, *optimise))
        rows.append((module.name.split(".")[0], module.stat().st_size // 4,
                     importing, round(validating - idle_validating),
                     patching, round(optimising - idle_optimising)))

    table(["module", "words", "import, us", "spirv-val, us", "patch, us", "spirv-opt -O, us"], rows)
    bench.goal("import over spirv-val, at worst", max(r[2] / max(r[3], 1) for r in rows), at_most=1)
    bench.goal("patch over spirv-opt, at worst", max(r[4] / max(r[5], 1) for r in rows), at_most=1)
    small, large = rows[-2:]
    growth = large[1] / small[1]
    bench.goal("import time per word, large over small", large[2] / small[2] / growth, at_most=1.5)
    bench.goal("patch time per word, large over small", large[4] / small[4] / growth, at_most=1.5)
