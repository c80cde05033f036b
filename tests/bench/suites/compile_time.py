"""How the time and memory of compiling for `avx2` grow with a shader.

A shader repeats one statement. Each compile is a new process, so that no size profits from memory
that is already mapped, and what the command takes for a trivial kernel is subtracted.
"""
from pathlib import Path

from harness import KERNELS, Bench

HEADER = """#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };
uint mix_in(uint x, uint k) { return (x ^ x >> 15) * k + 1u; }
void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint a = src[4u * i], b = src[4u * i + 1u], c = src[4u * i + 2u];
"""

# Each is repeated to make a shader of any length; K is a different constant each time.
SHAPES = {
    "arithmetic": "a += (b ^ K) * c; b = (b << 3 | b >> 29) + a; c ^= a >> 5;",
    "calls": "a = mix_in(a + b, K); b ^= mix_in(c, a);",
    "branches": "if (a < K) { b += c * a; } else { c ^= b >> 3; } a = a * 5u + b;",
    "loops": "for (uint n = 0u; n < (b & 7u); n++) { a = a * K + n; if (a < c) break; } b += a;",
    "returns": "a = a * K + b; if (a == c) { dst[i] = b; return; }",
    "memory": "a += src[(b ^ K) & 1023u]; dst[i + K] = a; b += a;",
}


def compiling(module: Path) -> list[str]:
    """Arguments that compile a module for running, and then run nothing."""
    return ["run", str(module), "--target=avx2", "--relaxed", "--count=0", "--size=0=4",
            "--size=1=4"]


def repeated(bench: Bench, shape: str, count: int) -> Path:
    lines = (SHAPES[shape].replace("K", f"{(n + 1) * 0x9e3779b9 % 2**32}u") for n in range(count))
    text = HEADER + "\n".join(lines) + "\ndst[i] = a ^ b ^ c;\n}\n"
    return bench.spirv(bench.written(f"{shape}-{count}.comp", text))


def run(bench: Bench) -> None:
    at_rest = bench.least_usage(*compiling(bench.spirv(KERNELS / "baseline.comp")))

    def cost(module: Path) -> list[float]:
        return [used - idle for used, idle in zip(bench.least_usage(*compiling(module)), at_rest)]

    rows = []
    for shape in SHAPES:
        short, long = (cost(repeated(bench, shape, count)) for count in (500, 5000))
        rows.append((shape, 1e3 * short[0], 1e3 * long[0], long[0] / short[0], long[1] / short[1]))
    bench.section.table(
        ["Statement", "500 times, ms", "5,000 times, ms", "Time ratio", "Memory ratio"], rows)
    bench.section.figure("Time for ten times the length, at worst", max(row[3] for row in rows),
                         at_most=15)
    bench.section.figure("Memory for ten times the length, at worst", max(row[4] for row in rows),
                         at_most=15)
