"""Runs single instructions, and compares with values that Python computes.

These are the ones that glslang never writes, and the expansions at the ends of their ranges. Each
runs as imported, and again after every pass has patched it."""

import math
import struct
import sys
import tempfile
from pathlib import Path
from typing import Callable, Sequence

from tools import argument_parser, check_call, compile_glsl, need, patch

FRAME = """OpCapability Shader
OpCapability Int64
OpCapability Float64
OpCapability Int16
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Data BufferBlock
OpDecorate %group Binding 0
OpDecorate %group DescriptorSet 0
%group = OpDecorationGroup
OpGroupDecorate %group %data
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset 8
OpMemberDecorate %Data 2 Offset 16
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%ulong = OpTypeInt 64 0
%long = OpTypeInt 64 1
%double = OpTypeFloat 64
%float = OpTypeFloat 32
%ushort = OpTypeInt 16 0
%uint = OpTypeInt 32 0
%uvec2 = OpTypeVector %uint 2
%u16vec4 = OpTypeVector %ushort 4
%dvec3 = OpTypeVector %double 3
%pair = OpTypeStruct %ulong %ulong
%Data = OpTypeStruct %ulong %ulong %ulong
%pointer = OpTypePointer Uniform %Data
%member = OpTypePointer Uniform %ulong
%local = OpTypePointer Function %double
%data = OpVariable %pointer Uniform
%i0 = OpConstant %uint 0
%i1 = OpConstant %uint 1
%i2 = OpConstant %uint 2
%zero = OpConstant %ulong 0
%one = OpConstant %ulong 1
%nothing = OpConstantNull %dvec3
%main = OpFunction %void None %signature
%entry = OpLabel
%variable = OpVariable %local Function
%pa = OpAccessChain %member %data %i0
%pb = OpAccessChain %member %data %i1
%pr = OpAccessChain %member %data %i2
%a = OpLoad %ulong %pa
%b = OpLoad %ulong %pb
%x = OpBitcast %double %a
%y = OpBitcast %double %b
{}
OpStore %pr %r
OpReturn
OpFunctionEnd
"""
MASK = (1 << 64) - 1
AS_BITS = "\n%r = OpBitcast %ulong %f"
AS_NUMBER = "\n%r = OpSelect %ulong %c %one %zero"
HIGH_HALF = "\n%r = OpCompositeExtract %ulong %p 1"


def bits(value: float) -> int:
    return int.from_bytes(struct.pack("<d", value), "little")


def word(value: int | float) -> int:
    return bits(value) if isinstance(value, float) else value & MASK


INTEGERS = [(7, -3), (-7, 3), (-6, -3), (-(1 << 62) - 5, (1 << 35) + 1)]
COMPARED = [(1.0, 1.0), (1.0, 2.0), (math.nan, 1.0)]
# The instructions, their operands, and what they give.
CASES: list[tuple[str, Sequence[tuple[float, float]], Callable[..., float]]] = [
    ("%r = OpSMod %ulong %a %b", INTEGERS, lambda a, b: a % b),
    ("%r = OpSRem %ulong %a %b", INTEGERS, lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1)),
    ("%p = OpSMulExtended %pair %a %b" + HIGH_HALF, INTEGERS, lambda a, b: a * b >> 64),
    ("%p = OpUMulExtended %pair %a %b" + HIGH_HALF, INTEGERS,
     lambda a, b: (a & MASK) * (b & MASK) >> 64),
    ("%p = OpIAddCarry %pair %a %b" + HIGH_HALF, INTEGERS,
     lambda a, b: (a & MASK) + (b & MASK) >> 64),
    ("%f = OpFRem %double %x %y" + AS_BITS, [(7.5, -2.0), (-7.5, 2.0)], math.fmod),
    ("%c = OpFUnordEqual %bool %x %y" + AS_NUMBER, COMPARED, lambda x, y: not (x < y or x > y)),
    ("%c = OpFOrdNotEqual %bool %x %y" + AS_NUMBER, COMPARED, lambda x, y: x < y or x > y),
    ("%c = OpFUnordLessThan %bool %x %y" + AS_NUMBER, COMPARED, lambda x, y: not x >= y),
    ("%c = OpFUnordLessThanEqual %bool %x %y" + AS_NUMBER, COMPARED, lambda x, y: not x > y),
    ("%c = OpFUnordGreaterThan %bool %x %y" + AS_NUMBER, COMPARED, lambda x, y: not x <= y),
    ("%c = OpFUnordGreaterThanEqual %bool %x %y" + AS_NUMBER, COMPARED, lambda x, y: not x < y),
    ("%f = OpExtInst %double %glsl Modf %x %variable" + AS_BITS,
     [(-2.25, 0), (-3.0, 0), (math.inf, 0)], lambda x, _: math.modf(x)[0]),
    ("%v = OpBitcast %u16vec4 %x\n%s = OpVectorShuffle %u16vec4 %v %v 3 0 1 2\n"
     "%r = OpBitcast %ulong %s", [(0x1111222233334444, 0)], lambda a, _: a << 16 | a >> 48),
    ("%v = OpVectorInsertDynamic %dvec3 %nothing %x %b\n"
     "%f = OpVectorExtractDynamic %double %v %i2" + AS_BITS,
     [(1.5, 2), (1.5, 1)], lambda x, index: x if index == 2 else 0),
    ("OpSelectionMerge %end None\nOpSwitch %a %other 0x100000001 %far 1 %end\n"
     "%far = OpLabel\nOpBranch %end\n%other = OpLabel\nOpBranch %end\n%end = OpLabel\n"
     "%r = OpPhi %ulong %b %far %one %entry %zero %other",
     [(0x100000001, 9), (1, 9), (0x200000001, 9)], lambda a, b: {0x100000001: b, 1: 1}.get(a, 0)),
    # Phis that swap, in a loop whose header is its own continue target.
    ("OpBranch %loop\n%loop = OpLabel\n%r = OpPhi %ulong %a %entry %s %loop\n"
     "%s = OpPhi %ulong %b %entry %r %loop\n%n = OpPhi %uint %i0 %entry %m %loop\n"
     "%m = OpIAdd %uint %n %i1\n%c = OpULessThan %bool %n %i2\nOpLoopMerge %end %loop None\n"
     "OpBranchConditional %c %loop %end\n%end = OpLabel", [(3, 4)], lambda a, _: a),
]

FUNCTIONS: dict[str, tuple[Callable[[float], float], list[float]]] = {
    "asin": (math.asin, [-1, -0.9999, 1e-9, 0.3, 1]),
    "acos": (math.acos, [-1, 0, 0.3, 0.9999]),
    "tan": (math.tan, [-1.5, 1e-9, 0.7]),
    "sinh": (math.sinh, [-80, -0.023, 1e-9, 0.02, 3]),
    "cosh": (math.cosh, [-80, 0, 3]),
    "tanh": (math.tanh, [-1e30, -0.023, 1e-9, 0.02, 3, 200]),
    "asinh": (math.asinh, [-1e30, -0.023, 1e-9, 0.02, 3, 9000]),
    "acosh": (math.acosh, [1.5, 9000, 1e30]),
    "atanh": (math.atanh, [-0.99, -0.023, 1e-9, 0.02]),
    "exp": (math.exp, [-3, 0.5]),
    "log": (math.log, [0.01, 7]),
}


def run(command: Path, module: Path, data: bytes) -> bytes:
    buffer, result = module.with_name("buffer"), module.with_name("result")
    buffer.write_bytes(data)
    check_call(command, "run", module, "--target=interp", "--self-check", "--load", f"0={buffer}",
               "--save", f"0={result}")
    return result.read_bytes()


def check_instructions(command: Path, folder: Path) -> list[str]:
    problems = []
    text, module = folder / "case.txt", folder / "case.spv"
    for code, operands, meaning in CASES:
        text.write_text(FRAME.format(code))
        check_call("spirv-as", "--target-env", "vulkan1.0", text, "-o", module)
        for form in module, patch(command, module, "exact"):
            for a, b in operands:
                found = run(command, form, struct.pack("<3Q", word(a), word(b), 0))[16:]
                if found != struct.pack("<Q", word(meaning(a, b))):
                    problems.append(f"{form.name}: {code} of {a} and {b} gives {found.hex()}")
    return problems


def check_functions(command: Path, folder: Path) -> list[str]:
    calls = [(name, struct.unpack("f", struct.pack("f", x))[0])
             for name, (_, arguments) in FUNCTIONS.items() for x in arguments]
    source = folder / "functions.comp"
    source.write_text("#version 450\nlayout(binding = 0) buffer B { float v[]; };\nvoid main() {\n"
                      + "".join(f"v[{i}] = {name}(v[{i}]);\n" for i, (name, _) in enumerate(calls))
                      + "}\n")
    module = compile_glsl(source)
    layout = f"<{len(calls)}f"
    passes = "exact,exp,log,pow,fdiv,sqrtabs,fma,lrp,dot,sign,round,sqrt,trig"
    return [f"{form.name}: {name}({x}) gives {found}"
            for form in (module, patch(command, module, passes))
            for (name, x), found in zip(calls, struct.unpack(
                layout, run(command, form, struct.pack(layout, *(x for _, x in calls)))))
            if not math.isclose(found, FUNCTIONS[name][0](x), rel_tol=1e-5)]


def main() -> bool:
    command = argument_parser(__doc__).parse_args().command
    need("glslangValidator", "spirv-as", "spirv-val")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        problems = check_instructions(command, folder) + check_functions(command, folder)
    print(*problems, f"{len(problems)} problems", sep="\n")
    return not problems


if __name__ == "__main__":
    sys.exit(not main())
