"""Shaders that apply one operation to each sample, and samples made of edge values.

A sample is three uvec4, a, b and c, where c.w picks the case. Every result is defined by GLSL, and
NaNs are made alike, so any two right implementations give the same bits.
"""
import random
import re
import struct
from pathlib import Path

SAMPLES_PER_CASE = 512
EDGE_CASES = Path(__file__).resolve().parents[2] / "data/edge-cases.tsv"

HELPERS = """
highp uvec4 wide(highp int x) { return uvec4(x, 0, 0, 0); }
highp uvec4 wide(highp uint x) { return uvec4(x, 0, 0, 0); }
highp uvec4 wide(bool x) { return uvec4(x); }
highp uvec4 wide(highp ivec4 x) { return uvec4(x); }
highp uvec4 wide(highp uvec4 x) { return x; }
highp uint tame(highp uint x) { return (x & 0x7fffffffu) > 0x7f800000u ? 0x7fc00000u : x; }
highp uvec4 wide(highp vec4 x) {
    highp uvec4 bits = floatBitsToUint(x);
    return uvec4(tame(bits.x), tame(bits.y), tame(bits.z), tame(bits.w));
}
highp uvec4 wide(highp vec2 x) { return wide(x.xyxy); }
highp uvec4 wide(highp float x) { return wide(vec4(x)); }
highp float number(highp uint x) { return uintBitsToFloat(tame(x) == 0x7fc00000u ? 0u : x); }
highp vec4 numbers(highp uvec4 x) {
    return vec4(number(x.x), number(x.y), number(x.z), number(x.w));
}
"""
WIDE_HELPERS = """
uvec4 wide(uint64_t x) { return unpackUint2x32(x).xyxy; }
uvec4 wide(int64_t x) { return wide(uint64_t(x)); }
uvec4 wide(double x) { return isnan(x) ? uvec4(1) : unpackDouble2x32(x).xyxy; }
uvec4 wide(dvec3 x) { return uvec4(wide(x.x).xy ^ wide(x.z).yx, wide(x.y).xy); }
"""
LOCALS = """
    highp int offset = int(c.x % 33u), bits = min(int(c.y % 33u), 32 - offset);
    highp ivec4 i = ivec4(a), j = ivec4(b), scale = j >> (c.z % 32u), e;
    highp uvec4 high, low;
    highp vec4 f = uintBitsToFloat(a), n = numbers(a);
"""
WIDE_LOCALS = """
    uint64_t u = packUint2x32(a.xy), v = packUint2x32(b.xy);
    int64_t s = int64_t(u), t = int64_t(v);
    double x = packDouble2x32(a.xy), y = packDouble2x32(b.xy), z = packDouble2x32(a.zw);
"""

# A $ stands before each built-in that has a polyfill.
INTEGER = [
    "$bitCount(a)", "$bitCount(i)", "$findLSB(a)", "$findLSB(i)", "$findMSB(a)", "$findMSB(i)",
    "$bitfieldReverse(a)", "$bitfieldReverse(i)",
    "$bitfieldExtract(a, offset, bits)", "$bitfieldExtract(i, offset, bits)",
    "$bitfieldInsert(a, b, offset, bits)", "$bitfieldInsert(i, j, offset, bits)",
    "$uaddCarry(a, b, high)", "($uaddCarry(a, b, high), high)",
    "$usubBorrow(a, b, high)", "($usubBorrow(a, b, high), high)",
    "$umulExtended(a, b, high, low); uvec4(high.xy, low.xy)",
    "$imulExtended(i, j, e, scale); ivec4(e.xy, scale.xy)",
    "$ldexp(f, scale)", "$frexp(f, e)", "($frexp(f, e), e)",
    "$packUnorm4x8(n)", "$packSnorm4x8(n)", "$unpackUnorm4x8(a.x)", "$unpackSnorm4x8(a.x)",
    "$countLeadingZeros(a)", "$countTrailingZeros(a)",
    *(f"${name}({operands})" for operands in ("a, b", "i, j") for name in (
        "absoluteDifference", "addSaturate", "subtractSaturate", "average", "averageRounded",
        "multiply32x16")),
]
# ES 3.00 has these, so lowered shaders leave them to the driver, which may round otherwise.
PAIRS = [f"$pack{kind}2x16(n.xy)" for kind in ("Half", "Snorm", "Unorm")] + \
        [f"$unpack{kind}2x16(a.x)" for kind in ("Half", "Snorm", "Unorm")]
WIDE_POLYFILLS = [
    "$ldexp(x, scale.x)", "$frexp(x, e.x)", "($frexp(x, e.x), e.x)",
    *(f"${name}({operands})" for operands in ("u, v", "s, t") for name in (
        "absoluteDifference", "addSaturate", "subtractSaturate", "average", "averageRounded")),
]
INT64 = [
    "u + v", "u - v", "u * v", "u / max(v, 1ul)", "s / (t == -1l || t == 0l ? 3l : t)",
    "u % max(v, 1ul)", "u << (c.x & 63u)", "u >> (c.x & 63u)", "s >> (c.x & 63u)", "u < v",
    "s < t", "abs(s)", "min(s, t)", "float(u)", "float(s)",
]
DOUBLE = [
    "x + y", "x - y", "x * y", "x / y", "sqrt(abs(x))", "fma(x, y, z)", "x < y", "x == y",
    "floor(x)", "ceil(x)", "trunc(x)", "roundEven(x)", "float(x)", "double(f.x)", "double(i.x)",
    "double(s)", "abs(x) < 2e9lf ? int(x) : 0", "ldexp(x, scale.x)", "frexp(x, e.x)",
    "dvec3(x, y, z) * y",
]


def shader(header: str, cases: list[str], prefix: str = "") -> str:
    """A case is an expression, perhaps after a statement."""
    is_wide = "GL_ARB_gpu_shader_int64" in header
    lines = []
    for number, case in enumerate(cases):
        statement, _, value = case.replace("$", prefix).rpartition(";")
        lines.append(f"    if (c.w == {number}u) {{ {statement}; result = wide({value}); }}\n")
    return (f"{header}\nflat in highp uvec4 a, b, c;\nout highp uvec4 result;\n"
            f"{HELPERS}{WIDE_HELPERS if is_wide else ''}"
            f"void main() {{{LOCALS}{WIDE_LOCALS if is_wide else ''}    result = uvec4(0);\n"
            f"{''.join(lines)}}}\n")


def edge_pairs() -> list[tuple[int, int]]:
    """Pairs of words, low first, that are edge values both as 32-bit and as 64-bit numbers."""
    digits = set(re.findall(r"0x([0-9a-f]+)", EDGE_CASES.read_text()))
    words = sorted({int(text, 16) for text in digits if len(text) <= 8} |
                   {(1 << bit) - less for bit in range(32) for less in (0, 1)})
    longs = sorted(int(text, 16) for text in digits if len(text) > 8)
    return [(value & 0xffffffff, value >> 32) for value in longs] + \
        list(zip(words, reversed(words))) + [(word, word) for word in words]


def samples(case_count: int) -> list[bytes]:
    """The values of a, of b and of c."""
    generator = random.Random(1)
    pairs = edge_pairs()

    def pair() -> tuple[int, int]:
        if generator.random() < 0.8:
            return generator.choice(pairs)
        return generator.getrandbits(32), generator.getrandbits(32)

    a, b = (b"".join(struct.pack("<2I", *pair()) for _ in range(2 * SAMPLES_PER_CASE))
            for _ in "ab")
    c = [[generator.getrandbits(32) for _ in "xyz"] for _ in range(SAMPLES_PER_CASE)]
    picks = b"".join(struct.pack("<4I", *row, case) for case in range(case_count) for row in c)
    return [a * case_count, b * case_count, picks]
