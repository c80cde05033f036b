"""Importing SPIR-V beside `spirv-val`, patching it beside `spirv-opt -O`, and writing it.

Patching is with `--passes=exact`. Our times on the kernels are by the wall clock, as the best of
ten in one process. The tools' times leave out start-up: `spirv-val`'s is that of its library call,
and `spirv-opt`'s is less its time on an empty shader.

The times for a word are those of the whole command, on modules full of doubles and 64-bit integers.
Writing goes from IR text that repeats one shape 15,000 or 150,000 times, less the command's
start-up. The longer one outgrows the caches, so the time grows faster than the work: from 1,000
repeats to 10,000, Cachegrind counted at most 10.3 times the instructions.
"""
from pathlib import Path

import machine
from harness import KERNELS, Bench, Command, fields, need, output, usage

WORDS_PER_RUN = 6_000_000
EMPTY = "#version 450\nvoid main() {}\n"
STEP = """
    if (bitCount(h) > {0} % 23) {{ x = x * 0.75 - double(h); w = w * 0x9e3779b9ul + h / {0}u; }}
    h = bitfieldReverse(h) + uint(w >> 17) + dst[{0}];"""

# IR text that is long in different ways: what is repeated at the top level, and what in main. The
# short one must fill several huge pages, or their rounding hides the growth.
LENGTH = 15_000
ADD = "(assign (x) (var_ref o) (expression uint + (var_ref o) {}))"
TEST = "(expression bool < (var_ref o) (constant uint ({0})))"
SHAPES = {
    "arithmetic": ("", 3 * ADD.format("(constant uint ({0}))")),
    "loops": ("", f"(loop ((if {TEST} (break) ()) {ADD.format('(var_ref o)')}))"),
    "functions": ("(function f{0} (signature void (parameters) ("
                  + ADD.format("(var_ref o)") + ")))", "(call f{0} ())"),
    "blocks": ("(structure (block) B{0} (member () uint m)) (declare (uniform) B{0} b{0})",
               ADD.format("(record_ref (var_ref b{0}) m)")),
}


def generated(bench: Bench, functions: int) -> Path:
    """A module with this many functions of 25 branches, on doubles and 64-bit integers."""
    source = bench.written(
        f"generated-{functions}.comp",
        "#version 450\n#extension GL_ARB_gpu_shader_int64 : require\n"
        "layout(binding = 0) buffer Out { uint dst[]; };\n"
        + "".join(f"uint f{f}(uint h) {{\n    double x = h;\n    uint64_t w = h;"
                  + "".join(STEP.format(step) for step in range(1, 26))
                  + "\n    return h + uint(x);\n}\n" for f in range(functions))
        + "void main() {\n" + "".join(f"    dst[{f}] = f{f}(dst[0]);\n" for f in range(functions))
        + "}\n")
    return bench.spirv(source)


def import_us(bench: Bench, module: Path) -> float:
    return float(bench.stats("--emit=ir", "--repeat=10", module)["read_us"])


def patch_us(bench: Bench, module: Path) -> float:
    return float(bench.stats("--passes=exact", "--repeat=10", module)["lower_us"])


def optimise_us(bench: Bench, module: Path) -> float:
    return usage([need("spirv-opt"), "-O", "-o", bench.file("out.spv"), module]).cpu_seconds * 1e6


def words(module: Path) -> int:
    return module.stat().st_size // 4


def beside_peers(bench: Bench) -> None:
    validator = bench.peer("spirv_validate", "-lSPIRV-Tools", "-lstdc++")
    empty = bench.spirv(bench.written("empty.comp", EMPTY))
    start_up = min(optimise_us(bench, empty) for _ in range(20))
    rows: list[tuple[str, int, int, int, int, int]] = []
    for kernel in sorted(set(KERNELS.glob("*.comp")) - {KERNELS / "baseline.comp"}):
        module = bench.spirv(kernel)
        importing, validating, patching, optimising = (round(time) for time in bench.best(
            lambda: import_us(bench, module),
            lambda: float(fields(output([validator, module]))["validate_us"]),
            lambda: patch_us(bench, module),
            lambda: optimise_us(bench, module) - start_up))
        rows.append((kernel.stem, words(module), importing, validating, patching, optimising))
    bench.section.table(["Kernel", "Words", "Import, µs", "`spirv-val`, µs", "Patch, µs",
                         "`spirv-opt -O`, µs"], rows)
    bench.section.figure("Import's time over `spirv-val`'s, at worst",
                         max(row[2] / row[3] for row in rows), at_most=1)
    bench.section.figure("Patching's time over `spirv-opt`'s, at worst",
                         max(row[4] / max(row[5], 1) for row in rows), at_most=1)


def cpu_ns_per_word(bench: Bench, module: Path, option: str) -> float:
    """From the whole process, since the clock of --stats also counts time spent waiting to run."""
    repeat = WORDS_PER_RUN // words(module)
    command: Command = [bench.command, option, f"--repeat={repeat}", module]
    return usage(command).cpu_seconds * 1e9 / (repeat * words(module))


def growth(bench: Bench) -> None:
    rows: list[list[float]] = []
    for functions in 4, 40, 400:
        module = generated(bench, functions)
        rows.append([words(module), *bench.best(
            lambda: cpu_ns_per_word(bench, module, "--emit=ir"),
            lambda: cpu_ns_per_word(bench, module, "--passes=exact"))])
    bench.section.table(["Words", "Import and print, ns a word", "Patch, ns a word"], rows)
    for column, name in (1, "Import"), (2, "Patching"):
        times = [row[column] for row in rows]
        bench.section.figure(f"{name}: time for a word, largest module over the best",
                             times[-1] / min(times), at_most=1.5)


def writing_cost(bench: Bench, shape: str, length: int) -> tuple[float, float]:
    """The milliseconds and megabytes of the whole process, from IR text to SPIR-V."""
    top, body = ("".join(map(part.format, range(length))) for part in SHAPES[shape])
    source = bench.file("long.ir")
    source.write_text(f"((stage fragment) (declare (location=0 shader_out) uint o) {top}"
                      f"(function main (signature void (parameters) ({body}))))")
    seconds, megabytes = bench.least_usage("--emit=spirv", source, "-o", bench.file("out.spv"))
    return 1000 * seconds, megabytes


def growth_of_writing(bench: Bench) -> None:
    rows: list[tuple[str, float, float, float, float]] = []
    start_up = writing_cost(bench, "arithmetic", 0)
    for shape in SHAPES:
        short, long = ([a - b for a, b in zip(writing_cost(bench, shape, n), start_up)]
                       for n in (LENGTH, 10 * LENGTH))
        rows.append((shape, long[0], long[0] / short[0], long[1], long[1] / short[1]))
    bench.section.table(["Writing", "Long, ms", "Over short", "Long, MB", "Over short"], rows)
    bench.section.figure("Writing: time for ten times the length, at worst",
                         max(row[2] for row in rows), at_most=12)
    bench.section.figure("Writing: memory for ten times the length, at worst",
                         max(row[4] for row in rows), at_most=12)


def run(bench: Bench) -> None:
    bench.section.peers += [f"`spirv-val` {machine.package_version('spirv-tools')}",
                            f"`spirv-opt` {machine.program_version('spirv-opt')}"]
    beside_peers(bench)
    growth(bench)
    growth_of_writing(bench)
