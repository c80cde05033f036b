"""Rounding, subnormal and fast-math modes are honoured, or refused by name."""

import re
import struct
import unittest

from patching import PatchCase

BLOCK = "layout(binding = 0) buffer B { double a, b; int64_t n; float f, g; uint u; };"
LAYOUT = "<ddqffI"
NAMES = ["a", "b", "n", "f", "g", "u"]


class Modes(PatchCase):
    def with_modes(self, body, *modes):
        text = self.compiled(f"{BLOCK} void main() {{ {body}; }}")
        start = "".join(f"OpCapability {mode.split()[0]}\n" for mode in modes)
        text = self.edited(text, r"(?m)^(?=%1 = OpExtInstImport)",
                           start + 'OpExtension "SPV_KHR_float_controls"\n')
        return self.edited(text, r"(?=OpExecutionMode)",
                           "".join(f"OpExecutionMode %main {mode}\n" for mode in modes))

    def run_without_modes(self, text, **values):
        """The block afterwards, on a device that heeds no mode."""
        plain = re.sub(r".* (Denorm|RoundingMode).*\n", "", text)
        self.write("block", struct.pack(LAYOUT, *(values.get(name, 0) for name in NAMES)))
        self.lower("run", self.module(plain), "--load", "0=block", "--save", "0=after")
        return dict(zip(NAMES, struct.unpack_from(LAYOUT, (self.folder / "after").read_bytes())))

    def test_modes_go_with_the_type(self):
        text = self.patched(self.read("nearest64.spvasm"), "--passes=fp64")
        self.assertNotRegex(text, "RoundingModeRTE|DenormPreserve|float_controls")

    def test_other_widths_keep_theirs(self):
        text = self.patched(self.with_modes("a += b; f += g", "SignedZeroInfNanPreserve 64",
                                            "RoundingModeRTE 64", "RoundingModeRTE 32"))
        self.assertEqual(re.findall(r"%main (?:Rounding|Signed).*", text),
                         ["%main RoundingModeRTE 32"])
        self.assertNotIn("SignedZeroInfNanPreserve", text)

    def test_rounding_to_zero_is_refused(self):
        self.assertIn("RoundingModeRTZ 64",
                      self.refused(self.read("round-to-zero64.spvasm"), "--passes=fp64"))
        for body, width, passes in [("f = float(a)", 32, "fp64"), ("f = float(n)", 32, "int64"),
                                    ("a = double(n)", 64, "int64"), ("a = fract(a)", 64, "dround"),
                                    ("f = ldexp(f, int(u))", 32, "ldexp"),
                                    ("u = packHalf2x16(vec2(f))", 16, "pack")]:
            mode = f"RoundingModeRTZ {width}"
            self.assertIn(mode, self.refused(self.with_modes(body, mode), f"--passes={passes}"))

    def test_rounding_to_zero_where_it_cannot_show(self):
        text = self.with_modes("a = max(-floor(b), double(f)); g = mod(f - g, 3.0); u /= uint(n)",
                               "RoundingModeRTZ 64", "RoundingModeRTZ 32")
        self.assertEqual(re.findall(r"RoundingModeRTZ \d+", self.patched(text)),
                         ["RoundingModeRTZ 32"])

    def test_doubles_are_flushed(self):
        text = self.patched(self.with_modes("u = uint(b > 0); a *= 0.5; b *= 4e300lf",
                                            "DenormFlushToZero 64"))
        self.assertNotIn("Denorm", text)
        after = self.run_without_modes(text, a=-2.0**-1022, b=2.0**-1030)
        self.assertEqual([after["a"].hex(), after["b"], after["u"]], ["-0x0.0p+0", 0, 0])
        after = self.run_without_modes(text, a=2.0**-1021, b=2.0**-1022)
        self.assertEqual([after["a"], after["b"], after["u"]], [2.0**-1022, 4e300 * 2.0**-1022, 1])

    def test_floats_are_flushed(self):
        body = "b = double(f); f = float(a); g = ldexp(g, -127)"
        for mode, tiny in ("DenormFlushToZero 32", 0), ("DenormPreserve 32", 2.0**-127):
            text = self.patched(self.with_modes(body, mode))
            after = self.run_without_modes(text, a=2.0**-127, f=2.0**-127, g=1)
            self.assertEqual([after["b"], after["f"], after["g"]], [tiny] * 3)

    def test_every_shape_is_flushed(self):
        body = "ivec2 e; a = (dmat2(a) * 0.5)[1][1]; b = frexp(dvec2(b), e).y"
        text = self.patched(self.with_modes(body, "DenormFlushToZero 64"))
        after = self.run_without_modes(text, a=2.0**-1022, b=2.0**-1030)
        self.assertEqual([after["a"], after["b"]], [0, 0])

    def test_packed_halves_are_not_flushed(self):
        text = self.with_modes("f = unpackHalf2x16(u).x", "DenormFlushToZero 16")
        self.assertIn("DenormFlushToZero 16", self.refused(text))

    def test_glsl_has_no_modes(self):
        for mode in ("RoundingModeRTZ", "DenormFlushToZero", "DenormPreserve",
                     "SignedZeroInfNanPreserve"):
            text = self.with_modes("f += g", mode + " 32")
            self.assertIn(mode, self.refused(text, "--emit=glsl"))

    def test_glsl_spells_out_a_directed_rounding(self):
        text = self.read("storage16.spvasm")
        nearest, directed = (self.lower("--emit=glsl", "--self-check", self.module(form)) for form
                             in (text, self.decorated(text, "OpDecorate %r FPRoundingMode RTZ")))
        self.assertNotEqual(nearest, directed)

    def test_each_entry_point_has_its_own(self):
        text = self.edited(self.with_modes("a *= 0.5", "DenormFlushToZero 64"),
                           r"(?=OpExecutionMode)", 'OpEntryPoint GLCompute %other "other"\n'
                           "OpExecutionMode %other LocalSize 1 1 1\n")
        other = text[text.index("%main = OpFunction"):].replace("%main", "%other")
        for defined in re.findall(r"(%\d+) = ", other):
            other = re.sub(defined + r"\b", defined + "_", other)
        patched = self.patched(text + other)
        for entry, result in ("main", 0), ("other", 2.0**-1023):
            alone = self.patched(patched, f"--entry={entry}")
            self.assertEqual(self.run_without_modes(alone, a=2.0**-1022)["a"], result)

        shared = self.edited(text + other, r"(?m)^%main = OpFunction (%\w+) None (%\w+)",
                             r"\g<0>\n%start = OpLabel\n%call = OpFunctionCall \1 %shared\nOpReturn"
                             r"\nOpFunctionEnd\n%shared = OpFunction \1 None \2")
        shared = self.edited(shared, r"(%other = .*\n.*\n)",
                             r"\1%too = OpFunctionCall %void %shared\n")
        self.assertIn("DenormFlushToZero 64", self.refused(shared))
        self.patched(shared, "--passes=fp64", "--entry=main")


class NarrowStorage(PatchCase):
    def test_halves(self):
        for name in "storage16.spvasm", "storage16-load.spvasm":
            self.assertNotIn("Capability Float16", self.patched(self.read(name), "--passes=fp64"))

    def convert(self, text, layout, *values):
        self.assertNotRegex(self.patched(text), "Capability (Float16|Int16|Int8)")
        self.write("block", struct.pack(layout, *values))
        self.lower("run", "out.spv", "--load", "0=block", "--save", "0=after")
        return struct.unpack_from(layout, (self.folder / "after").read_bytes())

    def test_a_half_is_rounded_once(self):
        text = self.read("storage16.spvasm")
        for double, half in [(1 + 2.0**-11 + 2.0**-50, 1 + 2.0**-10), (1 + 2.0**-11, 1),
                             (2.0**-25 + 2.0**-70, 2.0**-24), (-1e300, -float("inf")), (1e-300, 0)]:
            self.assertEqual(self.convert(text, "<de6x", double, 7)[1], half)
        self.assertEqual(self.convert(self.read("storage16-load.spvasm"), "<de6x", 0, -2.0**-24)[0],
                         -2.0**-24)

    def test_the_driver_rounds_the_half(self):
        text = self.decorated(self.read("storage16.spvasm"), "OpDecorate %r FPRoundingMode RTZ")
        patched = self.patched(text, "--passes=fp64")
        result, = self.decorations(patched, "FPRoundingMode RTZ")
        self.assertIn(f"%{result} = OpFConvert %half", patched)

    def on_integers(self, name, opcode, bits):
        text = self.read(name)
        for old, new in [("Float64", "Int64"), ("OpFConvert", opcode), ('"main"', '"main" %b'),
                         ("OpTypeFloat 64", "OpTypeInt 64 0"), ("16Bit", f"{bits}Bit"),
                         ("OpTypeFloat 16", f"OpTypeInt {bits} 0")]:
            text = text.replace(old, new)
        return text

    def test_integers(self):
        self.environment = "vulkan1.2"
        for bits, code in (16, "h6x"), (8, "b7x"):
            for opcode, wide in ("OpSConvert", -2), ("OpUConvert", 2**bits - 2):
                load = self.on_integers("storage16-load.spvasm", opcode, bits)
                self.assertEqual(self.convert(load, "<q" + code, 0, -2), (wide, -2))
                store = self.on_integers("storage16.spvasm", opcode, bits)
                self.assertEqual(self.convert(store, "<q" + code, 2**40 - 3, 0), (2**40 - 3, -3))

    def test_a_recipe_computes_with_what_was_only_stored(self):
        text = self.compiled("""layout(binding = 0) buffer B { float16_t h; uint16_t u; int e; };
                                void main() { h = ldexp(h, e); }""")
        text = "OpCapability Float16\n" + text
        self.assertNotIn("Capability Int16", text)
        self.assertEqual(self.patched(text).count("Capability Int16"), 1)


class FastMath(PatchCase):
    environment = "vulkan1.2"
    needs_recent_tools = True

    def test_the_default_for_doubles_leaves_floats_exact(self):
        text = self.patched(self.read("fastmath-default64.spvasm"), "--passes=fp64")
        flags, = re.findall("FPFastMathDefault %float (.*)", text)
        self.assertIn(f"{flags} = OpConstant %uint 0\n", text)

    def test_the_default_for_floats_stays(self):
        text = self.edited(self.read("fastmath-default64.spvasm"), r"(?=OpDecorate)",
                           "OpExecutionModeId %main FPFastMathDefault %f32 %some\n")
        text = self.edited(text, r"(?=%B = )",
                           "%f32 = OpTypeFloat 32\n%some = OpConstant %uint 7\n")
        text = self.decorated(text, "OpDecorate %r FPFastMathMode NotNaN")
        patched = self.patched(text, "--passes=fp64")
        self.assertEqual(re.findall(r"FPFastMath\w+ (.*)", patched), ["%float %uint_7"])

    def test_recipes_take_no_latitude(self):
        text = self.read("fastmath-default32.spvasm").replace("OpConstant %uint 0",
                                                              "OpConstant %uint 0x7000f")
        for source in self.read("fastmath-default32.spvasm"), text:
            patched = self.patched(source)
            steps = re.findall(r"%(\w+) = Op(?:F[A-Z]\w+|ExtInst) ", patched)
            self.assertGreaterEqual(len(steps), 4)
            self.assertEqual(self.decorations(patched, "FPFastMathMode"),
                             dict.fromkeys(steps, "None"))
        self.patched(self.decorated(text, "OpDecorate %r FPFastMathMode None"))


unittest.main()
