"""GLSL output computes what its input does. The expected values are worked out by hand."""

import math
import random
import struct
import unittest

from support import Case

HEAD = "#version 450\nuniform int n; uniform float x; out vec4 o;\n"


class Meaning(Case):
    def written(self, name: str, *options: str) -> str:
        text = self.lower(*(options or ["--target=webgl2"]), name)
        self.tool("glslangValidator", self.write("out.frag", text))
        return text

    def assert_gives(self, name: str, expected: str, *settings: str) -> None:
        for target in "webgl2", "gl330":
            text = self.written(name, f"--target={target}")
            results = self.results("out.frag", "--target=interp",
                                   *(f"--set={one}" for one in settings))
            self.assertIn(expected, results.values(), text)

    def assert_code_gives(self, code: str, expected: str, *settings: str) -> None:
        self.assert_gives(self.write("a.frag", HEAD + code), expected, *settings)

    def optimised(self, name: str) -> str:
        self.tool("glslangValidator", "-G", "--aml", name, "-o", "a.spv")
        self.tool("spirv-opt", "-O", "a.spv", "-o", "b.spv")
        return "b.spv"

    def test_out_parameters(self) -> None:
        self.assert_gives("out-array-constant.frag", "0.25 0.5 0.25 1")
        self.assert_code_gives("""
            float g;
            void twice(inout float a) { a += 1.0; g = 10.0; a *= 2.0; }
            void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
            void main() { g = x; twice(g); vec2 v = vec2(1, 2); swap(v.y, v[n]);
                          o = vec4(g, v, 0); }
            """, "8 2 1 0", "x=3", "n=0")

    def test_order_of_effects(self) -> None:
        self.assert_gives("order-of-arguments.frag", "1 16 0 0", "n=3")
        self.assert_code_gives("""
            int s; int next() { return ++s; }
            void main() { s = n; o = vec4(s, next(), s > 9 && next() > 0, next()); }
            """, "3 4 0 5", "n=3")

    def test_loops_with_phis(self) -> None:
        self.assert_gives(self.assemble("ssa-loop-break.spvasm", "spv1.0"), "11 11 11 11", "n=2")
        module = self.assemble("optimised.spvasm", "spv1.0")
        self.written(module, "--emit=glsl", "--target-env=opengl")
        self.assertEqual(self.results("out.frag", "--target=interp")["hash"],
                         self.results(module, "--target=interp")["hash"])

    def test_switches(self) -> None:
        self.assert_gives("switch-continue.frag", "2 2 2 2")
        self.assert_gives(self.optimised("switch-continue.frag"), "2 2 2 2")
        self.assert_gives(self.optimised("switch-uint.frag"), "11 11 11 11")
        self.assert_gives(self.assemble("switch64.spvasm", "spv1.0"), "10 0 0 0")

    def test_remainders_of_negative_numbers(self) -> None:
        for name, expected in ("srem-uint", "-1 0 0 0"), ("smod-negative", "2 -1 -1 0"):
            self.assert_gives(self.assemble(name + ".spvasm", "spv1.0"), expected)
            self.assertNotIn("%", self.read("out.frag"))

    def test_comparisons_with_a_nan(self) -> None:
        self.assert_gives(self.assemble("nan-compare.spvasm", "spv1.0"), "0 1 1 1")
        self.assert_code_gives("""
            void main() {
                o = vec4(0);
                if (x < 1.0) {} else o.x = 1.0;
                while (!(x >= 1.0)) { o.y = 1.0; break; }
                o.z = x <= 1.0 ? 0.0 : 1.0;
            }""", "1 1 1 0", "x=nan")

    def test_webgl_cannot_choose_between_structs(self) -> None:
        self.tool("glslangValidator", "-V", "--target-env", "vulkan1.2", "select-struct.frag",
                  "-o", "a.spv")
        self.assertNotIn("?", self.written("a.spv"))

    def test_a_decrement_gives_the_new_count(self) -> None:
        self.write("a.frag", HEAD + "layout(binding = 0) uniform atomic_uint count;"
                   "void main() { o = vec4(atomicCounterDecrement(count)); }")
        self.assertIn("o = vec4(float(atomicCounterDecrement(count)));",
                      self.written("a.frag", "--passes=bitcount"))

    def test_precise_stays(self) -> None:
        self.write("a.frag", HEAD + "void main() { precise float p = x * x + 1.0; o = vec4(p); }")
        self.assertRegex(self.written("a.frag", "--emit=glsl"), r"precise float \w+ = x \* x")

    def test_constants_that_a_compiler_would_fold_wrongly(self) -> None:
        def assert_tree_gives(expected: str, value: str) -> None:
            self.write("a.ir", f"""((stage fragment) (declare (shader_out) float o)
                (function main (signature void (parameters) (
                    (assign (x) (var_ref o) {value})))))""")
            self.write("out.frag", self.lower("--emit=glsl", "a.ir"))
            self.assertEqual(self.results("out.frag"), {"o": expected}, self.read("out.frag"))

        for kind, operation, operand, expected in [
                ("uint", "abs", 16777217, 16777217), ("uint", "sign", 8, 1),
                ("int16_t", "abs", -3, 3), ("int64_t", "sign", 0, 0)]:
            assert_tree_gives("1", f"""(expression float b2f (expression bool ==
                (expression {kind} ^ (expression {kind} {operation} (constant {kind} ({operand})))
                                     (constant {kind} ({expected})))
                (constant {kind} (0))))""")
        assert_tree_gives("0", "(expression float round_even (constant float (0.0)))")
        assert_tree_gives("0", """(expression float - (expression float +
            (constant float (16777216)) (constant float (1))) (constant float (16777216)))""")
        assert_tree_gives("0", """(array_ref (constant vec2 (5 6))
            (expression int + (constant int (1)) (constant int (2))))""")

    def test_a_global_may_start_as_an_infinity(self) -> None:
        self.write("a.frag", HEAD + "float far = 1.0 / 0.0; void main() { o = vec4(far); }")
        self.assert_gives("a.frag", "inf inf inf inf")

    def test_literals_keep_their_bits(self) -> None:
        chance = random.Random(1)
        words = [0, 1, 0x7fffff, 0x800000, 0x7f7fffff, 0x7f800000, 0xff800000, 0x80000000]
        words += [0x15ae43fd]  # a compiler that reads it by way of a double may round twice
        words += [word for word in (chance.getrandbits(32) for _ in range(300))
                  if not math.isnan(struct.unpack("f", struct.pack("I", word))[0])]
        stores = "".join(f"p[{i}].f = uintBitsToFloat({word}u); p[{i}].i = {word:#x};"
                         for i, word in enumerate(words))
        self.write("a.comp", f"""#version 450
            layout(local_size_x = 1) in; struct P {{ float f; int i; }};
            layout(binding = 0) buffer B {{ P p[]; }}; void main() {{ {stores} }}""")
        module = self.write("a.ir", self.lower("--emit=ir", "--passes=fold", "a.comp"))
        self.write("out.comp", self.lower("--emit=glsl", module))
        self.lower("run", "out.comp", "--target=interp", "--save=0=end.bin",
                   "--load=0=" + self.write("start.bin", bytes(8 * len(words))))
        self.assertEqual((self.folder / "end.bin").read_bytes(),
                         b"".join(struct.pack("II", word, word) for word in words))


if __name__ == "__main__":
    unittest.main()
