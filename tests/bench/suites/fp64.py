"""Soft doubles and 64-bit integers: each operation's length, and a kernel beside native doubles.

Counts are of scalar operations, without bit casts and moves. Subnormals, zeros, infinities and
overflow stand behind branches, so normal numbers take the usual path;
[64-bit types](64-bit-types.md) has the algorithms. The kernel is `mandelbrot64` on `avx2`, and both
forms must give the same bits. It is timed by the wall clock, as the best of 50 dispatches so short
that some run without a context switch.
"""
import re
from functools import partial

from harness import KERNELS, Bench, checksum, output

COUNT = 2048

# An operation's result type, spelling and operand types.
OPERATIONS = {
    "fp64": [
        "double + double double", "double * double double", "double fma double double double",
        "double / double double", "double sqrt double", "bool < double double",
        "bool == double double", "double min double double", "double trunc double",
        "double floor double", "double round_even double", "double ldexp double int",
        "double frexp_sig double", "float d2f double", "double f2d float", "int d2i double",
        "double i2d int", "int64_t d2i64 double", "double i642d int64_t",
    ],
    "int64": [
        "uint64_t + uint64_t uint64_t", "uint64_t * uint64_t uint64_t",
        "uint64_t / uint64_t uint64_t", "int64_t / int64_t int64_t", "uint64_t << uint64_t uint",
        "bool < int64_t int64_t", "float u642f uint64_t", "uint64_t f2u64 float",
    ],
}
FREE = re.compile(r"vector|i2u|u2i|i642u64|u642i64|bitcast_\w+|(un)?pack\w+2x32")
TOKEN = re.compile(r"\(function (\S+)|\(call (\S+)|\(expression \S+ (\S+)|\(if\b|[()]")


def count_operations(text: str) -> tuple[int, int]:
    """The operations that the last function runs, with those that it calls: when it takes no
    branch, and when it takes all."""
    counts: dict[str, list[int]] = {}
    current = [0, 0]
    stack: list[str] = []
    for token in TOKEN.finditer(text):
        function, callee, operation = token.groups()
        if token[0] == ")":
            stack.pop()
            continue
        is_arm = token[0] == "(" and stack[-1:] == ["(if"] and text[token.end()] in "\n)"
        stack.append("arm" if is_arm else token[0])
        if function:
            current = counts[function] = [0, 0]
        is_counted = int(bool(operation and not FREE.fullmatch(operation)))
        usual, most = counts[callee] if callee else (is_counted, is_counted)
        current[0] += 0 if "arm" in stack else usual
        current[1] += most
    return current[0], current[1]


def measure_operation(bench: Bench, passes: str, operation: str) -> tuple[int, int]:
    result, spelling, *operands = operation.split()
    parameters = " ".join(f"(declare (in) {kind} p{i})" for i, kind in enumerate(operands))
    arguments = " ".join(f"(var_ref p{i})" for i in range(len(operands)))
    source = bench.file("operation.ir")
    source.write_text(f"(function f (signature {result} (parameters {parameters})"
                      f" ((return (expression {result} {spelling} {arguments})))))")
    return count_operations(output([bench.command, f"--passes={passes}", source]))


def time_mandelbrot(bench: Bench, name: str, *options: str) -> float:
    figures = bench.stats(
        "run", bench.spirv(KERNELS / "mandelbrot64.comp"), "--target=avx2", "--threads=1",
        f"--count={COUNT}", "--repeat=50", "--load", f"0={bench.kernel_input()}",
        "--size", f"1={4 * COUNT}", "--save", f"1={bench.file(name)}", *options)
    return float(figures["ns_per_invocation"])


def run(bench: Bench) -> None:
    bench.section.table(
        ["Pass", "Result, operation and operands", "Usual path", "All branches"],
        [[f"`{passes}`", f"`{operation}`", *measure_operation(bench, passes, operation)]
         for passes, operations in OPERATIONS.items() for operation in operations])

    native, soft = bench.best(partial(time_mandelbrot, bench, "native.bin"),
                              partial(time_mandelbrot, bench, "soft.bin", "--passes=fp64"))
    if checksum(bench.file("native.bin")) != checksum(bench.file("soft.bin")):
        raise RuntimeError("soft doubles give another result than native ones")
    bench.section.figure("Native doubles, ns an invocation", native)
    bench.section.figure("With `--passes=fp64`, ns an invocation", soft)
    bench.section.figure("Times as long", soft / native, at_most=40)
