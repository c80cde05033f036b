"""Checks every row of edge-cases.tsv, as written and after the exact lowerings.

The operands come in four ways, which take four paths through a compiler: as constants, from a
uniform block, from a storage buffer, and from a place that differs between invocations."""

import csv
import re
import struct
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import DATA, argument_parser, check_call, runnable

INVOCATIONS = 11  # more than a vector of lanes, and no multiple of one
SOURCES = {
    "constant": "{value:#x}u",
    "uniform": "uniform_words[{index} / 4][{index} % 4]",
    "buffer": "words[{index}]",
    "varying": "words[{index} + gl_GlobalInvocationID.x * WORD_COUNT]",
}
FROM_WORDS = {
    "int": "int({})", "uint": "{}", "float": "uintBitsToFloat({})", "uvec4": "uvec4({})",
    "double": "packDouble2x32(uvec2({}))", "uint64_t": "packUint2x32(uvec2({}))",
    "int64_t": "int64_t(packUint2x32(uvec2({})))",
}
TO_WORDS = {
    "bool": "uint(r), 0, 0, 0", "int": "r, 0, 0, 0", "uint": "r, 0, 0, 0", "uvec4": "r",
    "float": "floatBitsToUint(r), 0, 0, 0", "double": "unpackDouble2x32(r), 0, 0",
    "uint64_t": "unpackUint2x32(r), 0, 0", "int64_t": "unpackInt2x32(r), 0, 0",
}
INFINITIES = {"float": 0x7f800000, "double": 0x7ff0000000000000}
HEADER = """#version 450
#extension GL_ARB_gpu_shader_int64 : require
#define WORD_COUNT {count}u
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Words {{ uint words[]; }};
layout(std140, binding = 1) uniform Uniforms {{ uvec4 uniform_words[WORD_COUNT / 4u + 1u]; }};
layout(std430, binding = 2) writeonly buffer Results {{ uvec4 results[]; }};
void main()
{{
"""


@dataclass
class Case:
    kind: str
    expr: str
    operand_types: str
    operand_bits: str
    result_type: str
    result_bits: str

    def operands(self) -> list[tuple[str, list[int]]]:
        return [(name, to_words(name, bits))
                for name, bits in zip(self.operand_types.split(), self.operand_bits.split())]

    def accepts(self, words: tuple[int, ...]) -> bool:
        if self.result_bits == "any":
            return True
        expected = to_words(self.result_type, self.result_bits)
        observed = list(words[:len(expected)])
        return observed == expected or (self.is_nan(observed) and self.is_nan(expected))

    def is_nan(self, words: list[int]) -> bool:
        if self.result_type not in INFINITIES:
            return False
        bits = sum(word << 32 * i for i, word in enumerate(words))
        return bits % (1 << 32 * len(words) - 1) > INFINITIES[self.result_type]


def to_words(type_name: str, bits: str) -> list[int]:
    values = [int(component, 16) for component in bits.split(":")]
    if re.search("64|double", type_name):
        return [values[0] & 0xffffffff, values[0] >> 32]
    return values


def write_shader(cases: list[Case], source: str) -> tuple[str, list[int]]:
    """Returns a shader that evaluates every case, and the words that it reads."""
    words: list[int] = []
    body = ""
    for number, case in enumerate(cases):
        body += "    {\n"
        for name, (type_name, values) in zip("abcd", case.operands()):
            reads = [source.format(value=value, index=len(words) + i)
                     for i, value in enumerate(values)]
            words += values
            body += f"        {type_name} {name} = "
            body += FROM_WORDS[type_name].format(", ".join(reads)) + ";\n"
        body += f"        precise {case.result_type} r = ({case.expr});\n"
        body += f"        results[gl_GlobalInvocationID.x * {len(cases)}u + {number}u] = "
        body += f"uvec4({TO_WORDS[case.result_type]});\n    }}\n"
    return HEADER.format(count=len(words)) + body + "}\n", words


def count_wrong(cases: list[Case], results: bytes, label: str) -> int:
    wrong = {}
    for index, words in enumerate(struct.iter_unpack("<4I", results)):
        if not cases[index % len(cases)].accepts(words):
            wrong[index % len(cases)] = words
    for index, words in wrong.items():
        print(f"{label}: {cases[index]}: observed", *(f"{word:#010x}" for word in words))
    return len(wrong)


def main() -> bool:
    arguments = argument_parser(__doc__).parse_args()
    command = arguments.command
    targets = runnable(command, arguments.targets)
    with open(DATA / "edge-cases.tsv", newline="") as table:
        cases = [Case(**row) for row in csv.DictReader(table, delimiter="\t")]

    wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        glsl, spirv, operands, results = (Path(folder, name) for name in
                                          ("cases.comp", "cases.spv", "operands", "results"))
        for way, source in SOURCES.items():
            text, words = write_shader(cases, source)
            glsl.write_text(text)
            operands.write_bytes(struct.pack(f"<{len(words)}I", *words) * INVOCATIONS)
            check_call(command, glsl, "--emit=spirv", "-o", spirv)
            for options in ([f"--target={target}", *passes] for target in targets
                            for passes in ([], ["--passes=exact"])):
                # A result that is never stored keeps bits that no row expects.
                before = results.with_name("before")
                before.write_bytes(b"\xa5" * 16 * len(cases) * INVOCATIONS)
                check_call(command, "run", spirv, *options, f"--count={INVOCATIONS}",
                           "--load", f"words={operands}", "--load", f"Uniforms={operands}",
                           "--load", f"results={before}", "--save", f"results={results}")
                wrong += count_wrong(cases, results.read_bytes(), f"{way} {' '.join(options)}")
    print(f"{len(cases)} rows on {', '.join(targets)}: {wrong} wrong")
    return wrong == 0


if __name__ == "__main__":
    sys.exit(not main())
