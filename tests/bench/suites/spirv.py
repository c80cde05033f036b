"""Importing SPIR-V beside spirv-val, patching it beside spirv-opt -O, and how writing it grows."""
from pathlib import Path

from harness import KERNELS, Bench, Command, fields, need, output, table, usage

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
    bench.file("empty.comp").write_text(EMPTY)
    start_up = min(optimise_us(bench, bench.spirv(bench.file("empty.comp"))) for _ in range(20))
    rows: list[tuple[str, int, int, int, int, int]] = []
    for kernel in sorted(set(KERNELS.glob("*.comp")) - {KERNELS / "baseline.comp"}):
        module = bench.spirv(kernel)
        importing, validating, patching, optimising = (round(time) for time in bench.best(
            lambda: import_us(bench, module),
            lambda: float(fields(output([validator, module]))["validate_us"]),
            lambda: patch_us(bench, module),
            lambda: optimise_us(bench, module) - start_up))
        rows.append((kernel.stem, words(module), importing, validating, patching, optimising))
    table(["kernel", "words", "import, us", "spirv-val, us", "patch, us", "spirv-opt -O, us"], rows)
    bench.goal("import over spirv-val, at worst", max(r[2] / r[3] for r in rows), at_most=1)
    bench.goal("patch over spirv-opt, at worst", max(r[4] / max(r[5], 1) for r in rows), at_most=1)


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
    table(["words", "import and print, ns a word", "patch, ns a word"], rows)
    for column, name in (1, "import"), (2, "patch"):
        times = [row[column] for row in rows]
        bench.goal(f"{name} time a word, largest over best", times[-1] / min(times), at_most=1.5)


def writing_cost(bench: Bench, shape: str, length: int) -> tuple[float, float]:
    """The milliseconds and megabytes of the whole process, from IR text to SPIR-V."""
    top, body = ("".join(map(part.format, range(length))) for part in SHAPES[shape])
    source = bench.file("long.ir")
    source.write_text(f"((stage fragment) (declare (location=0 shader_out) uint o) {top}"
                      f"(function main (signature void (parameters) ({body}))))")
    command: Command = [bench.command, "--emit=spirv", source, "-o", bench.file("out.spv")]
    seconds, = bench.best(lambda: usage(command).cpu_seconds)
    return 1000 * seconds, usage(command).peak_megabytes


def growth_of_writing(bench: Bench) -> None:
    rows: list[tuple[str, float, float, float, float]] = []
    start_up = writing_cost(bench, "arithmetic", 0)
    for shape in SHAPES:
        short, long = ([a - b for a, b in zip(writing_cost(bench, shape, n), start_up)]
                       for n in (LENGTH, 10 * LENGTH))
        rows.append((shape, long[0], long[0] / short[0], long[1], long[1] / short[1]))
    table(["shape", "long, ms", "over short", "long, MB", "over short"], rows)
    bench.goal("writing time for ten times the length", max(r[2] for r in rows), at_most=12)
    bench.goal("writing memory for ten times the length", max(r[4] for r in rows), at_most=12)


def run(bench: Bench) -> None:
    beside_peers(bench)
    growth(bench)
    growth_of_writing(bench)
