"""Rounding modes, float controls, and what --relaxed must leave alone."""

import bisect
import math
import struct
import unittest

from modules import TARGETS, ImportCase
from support import recent_tool

NAN = "0x7fc00000"
HALVES = sorted({struct.unpack("<e", struct.pack("<H", sign | bits))[0]
                 for sign in (0, 0x8000) for bits in range(0x7c01)})


def rounded(value, mode):
    """The half that IEEE 754 gives, found by searching all halves."""
    upwards = mode == "RTP" or (mode == "RTZ" and value < 0)
    index = bisect.bisect_left(HALVES, value) if upwards else bisect.bisect(HALVES, value) - 1
    return math.copysign(HALVES[index], value)


class Rounding(ImportCase):
    def test_a_half_is_rounded_as_the_decoration_says(self):
        for mode in ["RTZ", "RTP", "RTN"]:
            module = self.edited("round-to-zero.spvasm", ("RTZ", mode))
            for magnitude in [70000, 1 + 2**-12, 2 - 2**-12, 1.5, 2**-30, math.inf, 0.0]:
                for value, target in [(sign * magnitude, target)
                                      for sign in (1, -1) for target in TARGETS]:
                    with self.subTest(mode=mode, value=value, target=target):
                        self.lower("run", module, f"--target={target}", "--set", f"f={value}",
                                   "--save", "0=out")
                        self.assertEqual((self.folder / "out").read_bytes()[4:6],
                                         struct.pack("<e", rounded(value, mode)))

    def test_a_double_is_rounded_to_a_float_likewise(self):
        for mode, expected in [("RTZ", 1), ("RTP", 1 + 2**-23), ("RTE", 1)]:
            module = self.compute(
                "%x = OpLoad %double %pa\n%r = OpFConvert %float %x\nOpStore %pc %r",
                capabilities="OpCapability Float64", declarations="%double = OpTypeFloat 64",
                decorations=f"OpDecorate %r FPRoundingMode {mode}", type="%double", result="%float")
            self.lower("run", module, "--set", f"a={1 + 2**-40}", "--save", "0=out")
            self.assertEqual((self.folder / "out").read_bytes()[16:20], struct.pack("<f", expected))

    def test_another_instruction_refuses_the_mode_by_name(self):
        module = self.compute("%x = OpLoad %uint %pa\n%r = OpConvertUToF %float %x\nOpStore %pc %r",
                              decorations="OpDecorate %r FPRoundingMode RTN", result="%float")
        self.assertIn("rounding mode RTN", self.refusal("run", module))

    def test_modes_that_change_all_arithmetic_are_refused_by_name(self):
        for mode in ["RoundingModeRTZ", "DenormFlushToZero"]:
            module = self.compute(capabilities=f"OpCapability {mode}",
                                  modes=f"OpExecutionMode %main {mode} 32")
            self.assertIn(f"execution mode {mode}", self.refusal("run", module))


class Relaxed(ImportCase):
    TIMES_ZERO = """%x = OpLoad %float %pa
        %r = OpFMul %float %x %nought
        OpStore %pc %r"""

    def times_zero(self, **parts):
        return self.compute(self.TIMES_ZERO, type="%float",
                            declarations="%nought = OpConstant %float 0\n"
                            "%everything = OpConstant %uint 0x7000f", **parts)

    def keeps_nan(self, module):
        """--relaxed folds x * 0 to 0 wherever it may."""
        return "nan" in self.results(module, "--target=sse2", "--relaxed", "--set", f"a={NAN}")["c"]

    def test_nmin_and_its_kin_give_the_operand_that_is_no_nan(self):
        for operation in ["NMin %x %y", "NMin %y %x", "NMax %x %y", "NMax %y %x",
                          "NClamp %y %x %x", "NClamp %x %y %y"]:
            module = self.edited("nmin.spvasm", ("NMin %x %y", operation))
            self.expect({"o": "2"}, module, "--relaxed", "--set", "a=2", "--set", f"b={NAN}")

    def test_no_contraction(self):
        self.assertFalse(self.keeps_nan(self.times_zero()))
        self.assertTrue(self.keeps_nan(self.times_zero(decorations="OpDecorate %r NoContraction")))

    def test_signed_zero_inf_nan_preserve(self):
        module = self.times_zero(capabilities="OpCapability SignedZeroInfNanPreserve",
                                 modes="OpExecutionMode %main SignedZeroInfNanPreserve 32")
        self.assertTrue(self.keeps_nan(module))
        self.assertTrue(self.keeps_nan(self.write("strict.ir", self.tree(module))))

    def test_denorm_preserve(self):
        module = self.compute("%x = OpLoad %float %pa\n%r = OpFAdd %float %x %x\nOpStore %pc %r",
                              type="%float", capabilities="OpCapability DenormPreserve",
                              modes="OpExecutionMode %main DenormPreserve 32")
        for target in TARGETS:
            self.lower("run", module, f"--target={target}", "--relaxed", "--set", "a=0x3",
                       "--save", "0=out")
            self.assertEqual((self.folder / "out").read_bytes()[16:20], struct.pack("<I", 6))

    def test_fast_math_flags(self):
        recent = {"assembler": recent_tool("spirv-as"),
                  "capabilities": "OpCapability FloatControls2"}
        default = "OpExecutionModeId %main FPFastMathDefault %float "
        self.assertTrue(self.keeps_nan(self.times_zero(modes=default + "%zero", **recent)))
        self.assertFalse(self.keeps_nan(self.times_zero(modes=default + "%everything", **recent)))
        module = self.times_zero(modes=default + "%everything",
                                 decorations="OpDecorate %r FPFastMathMode NSZ", **recent)
        self.assertTrue(self.keeps_nan(module))


class Signs(ImportCase):
    """The opcode gives the sign, whatever the operands' type."""

    def test_arithmetic(self):
        cases = {"OpSDiv": (-7, 2, -3), "OpUDiv": (-8, 2, 2**31 - 4), "OpSRem": (-7, 2, -1),
                 "OpSMod": (-7, 2, 1), "OpUMod": (-7, 10, 9), "OpShiftRightArithmetic": (-8, 1, -4),
                 "OpShiftRightLogical": (-8, 1, 2**31 - 4), "SMin": (-1, 5, -1), "UMin": (-1, 5, 5),
                 "SMax": (-1, 5, 5), "UMax": (-1, 5, -1)}
        for name, (a, b, c) in cases.items():
            for kind in ["%int", "%uint"]:
                operation = f"{name} {kind}" if name[0] == "O" else f"OpExtInst {kind} %std {name}"
                module = self.compute(f"%x = OpLoad {kind} %pa\n%y = OpLoad {kind} %pb\n"
                                      f"%r = {operation} %x %y\nOpStore %pc %r", type=kind)
                self.expect({"c": str(c if kind == "%int" else c % 2**32)}, module,
                            "--set", f"a={a % 2**32:#x}", "--set", f"b={b}", targets=["interp"])

    def test_a_signed_atomic_on_unsigned_memory(self):
        self.expect({"a": "4294967295"}, self.assemble("atomic-smin-uint.spvasm"),
                    "--set", "a=5", "--set", "b=0xffffffff")

    def test_atomics_give_the_old_value_whether_or_not_they_win(self):
        for name, kind, winner in [("SMin", "%uint", -1), ("SMax", "%uint", 5),
                                   ("UMin", "%int", 5), ("UMax", "%int", -1)]:
            module = self.compute(f"%y = OpLoad {kind} %pb\n"
                                  f"%r = OpAtomic{name} {kind} %pa %one %zero %y\nOpStore %pc %r",
                                  type=kind)
            shown = {5: "5", -1: "-1" if kind == "%int" else str(2**32 - 1)}
            for old, new in [(5, -1), (-1, 5)]:
                self.expect({"a": shown[winner], "c": shown[old]}, module,
                            "--set", f"a={shown[old]}", "--set", f"b={shown[new]}")

    def test_atomics_that_contend(self):
        module = self.compute(
            """%index = OpLoad %uint %invocation
            %value = OpSNegate %uint %index
            %old = OpAtomicSMin %uint %pa %one %zero %value""",
            size="OpExecutionMode %main LocalSize 100 1 1",
            decorations="OpDecorate %invocation BuiltIn LocalInvocationIndex",
            declarations="""%input = OpTypePointer Input %uint
                %invocation = OpVariable %input Input""")
        self.expect({"a": str(2**32 - 99)}, module, "--groups=2", "--set", "a=5")


unittest.main()
