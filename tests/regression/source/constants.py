"""In a constant expression each operation rounds to its type, as it does at run time."""

import math
import operator
import random
import re
import struct
import unittest

from support import Case

HALVES = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"


def rounded(number):
    return struct.unpack("f", struct.pack("f", number))[0]


class Constants(Case):
    def fragment(self, text, version=450):
        return self.write("a.frag", f"#version {version}\n{text}\n")

    def assert_all(self, truths, before="", inside=""):
        stores = "".join(f"o[{i}] = int({truth});\n" for i, truth in enumerate(truths))
        source = self.write("a.comp", f"#version 450\n{before}\nlayout(local_size_x = 1) in;"
                                      f"buffer Out {{ int o[{len(truths)}]; }};"
                                      f"void main() {{ {inside}\n{stores} }}")
        found = self.results(source)["o"].split()
        self.assertEqual([truth for truth, o in zip(truths, found, strict=True) if o != "1"], [])


class Operations(Constants):
    def test_each_kind_of_operation(self):
        for truth in ["int(0.7 * 10.0) == 7", "floor(0.9 / 0.1) == 9.0", "0.1 + 0.2 == 0.3",
                      "16777216.0 + 1.0 == 16777216.0", "isinf(1e30 * 1e30)",
                      "double(1.0 / 3.0) == 0.3333333432674407958984375lf",
                      "int(float(16777217)) == 16777216", "16777217 - 16777216.0 == 0.0",
                      "int(converted) == 16777216", "double(float(0.1lf)) != 0.1lf",
                      "sqrt(2.0) == 1.41421354", "dot(vec2(0.7), vec2(10, 0)) == 7.0",
                      "ivec2(vec2(0.7) * mat2(10)) == ivec2(7)", "sized.length() == 7"]:
            source = self.fragment("const float converted = 16777217; float sized[int(0.7 * 10.0)];"
                                   f"out int o; void main() {{ o = int({truth}); }}")
            self.assertEqual(self.results(source), {"o": "1"}, truth)

    def test_halves_and_doubles(self):
        source = self.fragment(HALVES + "out ivec3 o; void main() { o = ivec3(2048.0hf + 1.0hf,"
                               "float16_t(2049.0), 16777216.0lf + 1.0); }")
        self.assertEqual(self.results(source), {"o": "2048 2048 16777217"})

    def test_integers_on_the_way(self):
        seven = "int(0.7 * 10.0)"
        self.assert_all([f"({text.replace('7', seven)}) == {value}" for text, value in [
            ("-7 / 2", -3), ("7 % 4", 3), ("-7 >> 1", -4), ("7 << 29", -536870912), ("~7", -8),
            ("uint(-7) >> 28", 15), ("7 & 5 | 8 ^ 1", 13), ("uint(-7) > 1u ? 1 : 0", 1),
            ("-7 < 1 && !(7 <= 6) ^^ false ? 4 : 5", 4), ("int[](1, 7)[7 - 6]", 7),
            ("int((int64_t(-7) << 40) / 0x10000000000l)", -7), ("max(7, 3) * sign(-7)", -7)]],
            HALVES)

    def test_built_ins(self):
        """Each result is a float, and near what the same call gives at run time."""
        calls = [f"{name}(A)" for name in """abs acos asin atan ceil cos degrees exp exp2 floor
                 fract inversesqrt length log log2 normalize radians round roundEven sign sin sqrt
                 tan trunc""".split()]
        calls += [f"{name}(A, B)" for name in """atan cross distance dot max min mod pow reflect
                  step equal notEqual lessThan lessThanEqual greaterThan""".split()]
        calls += ["greaterThanEqual(A, B)", "faceforward(A, B, C)", "mix(A, B, C)"]
        calls += ["refract(A, B, C.x)", "clamp(B, A.y, 1.0)", "smoothstep(C.x, 3.0, B)",
                  "mix(A, B, lessThan(A, B))", "outerProduct(A, B.xy)[1]", "isinf(A)", "isnan(A)",
                  "any(lessThan(A, B))", "all(lessThan(A, B))", "not(lessThan(A, B))",
                  "mat3(A, B, C) * A", "A * mat3(A, B, C)", "(mat2x3(A, B) * mat2(C, 2))[1]",
                  "mat3(mat2(A, 5))[2] + mat3(C.x)[1] - B.zxy"]
        self.assert_all(
            [f"dvec3(vec3({call})) == dvec3(stored = vec3({call})) && distance(stored, vec3("
             f"{re.sub('[ABC]', lambda name: name[0].lower(), call)})) < 1e-4"
             for call in (re.sub(r"\b([ABC])\b", r"(\1 / 3.0)", call) for call in calls)],
            "const vec3 A = vec3(0.7, 2.2, 1.9), B = vec3(4.1, 0.4, 1.9), C = vec3(0.5, 1.3, 2.9);",
            "vec3 a = A, b = B, c = C, stored;")

    def test_random_expressions(self):
        generator = random.Random(1)
        operations = {"+": operator.add, "-": operator.sub, "*": operator.mul,
                      "/": operator.truediv}
        disguises = ["{}", "vec3(1, {}, 2).y", "float[](0, {})[1]", "S(1, vec2({})).v.t",
                     "(2 > 1 ? {} : 0.0)", "mat2({})[1][1]", "-(-{})"]
        named = []

        def expression(depth):
            if depth == 0:
                value = generator.choice([generator.uniform(0.1, 9), generator.getrandbits(30)])
                return f"float({value})", rounded(value)
            (left, a), (right, b) = expression(depth - 1), expression(generator.randrange(depth))
            symbol = generator.choice("+-*/" if b else "+")
            text, value = f"({left} {symbol} {right})", rounded(operations[symbol](a, b))
            if not 1e-9 < abs(value) < 1e18:
                return left, a
            if generator.random() < 0.2:
                text, value = f"sqrt(abs({text}))", rounded(math.sqrt(abs(value)))
            if generator.random() < 0.2:
                named.append(f"const float k{len(named)} = {text};")
                text = f"k{len(named) - 1}"
            return generator.choice(disguises).format(text), value

        truths = ["double(%s) == %rlf" % expression(4) for _ in range(200)]
        self.assert_all(truths, "struct S { int i; vec2 v; };" + "\n".join(named))

    def test_other_ways_to_a_constant(self):
        self.assert_all(["int(max(0.7, 0.1) * 10.0) == 7", "int(0.7 * (10 + -4 % 2)) == 7",
                         "int((S[](S(1)) == S[](S(1)) ? 0.7 : 0.1) * 10.0) == 7",
                         "int((S(1) == S(2) ? 0.1 : 0.7) * 10.0) == 7",
                         "int(0.7 * (10 * gl_WorkGroupSize.x)) == 7"],
                        "struct S { int i; }; float max(float a, float b, float c) { return a; }")


class Names(Constants):
    def test_what_hides_a_constant_is_no_constant(self):
        for body in ["float k = 2.0; o = k * 10.0;", "float j, k = 2.0; o = k * 10.0;",
                     "for (float k = 2.0; k < 3.0; k++) if (x > 0.0) o = 0.0; else o = k * 10.0;",
                     "highp float[1] k = {2.0}; o = k[0] * 10.0;", "o = f(2.0);",
                     "struct T { float f; } k = T(2.0); o = k.f * 10.0;", "o = sqrt(0.7) * 10.0;",
                     "do { precise float k = 2.0; o = k * 10.0; } while (false);",
                     "switch (1) { default: float k = 2.0; o = k * 10.0; }",
                     "int16_t[1] j = int16_t[1](2s), k = j; o = k[0] * 10.0;",
                     "const float k = x + 2.0; o = k * 10.0;"]:
            source = self.fragment(HALVES + "const float k = 0.7; in float x; out float o;"
                                   "float f(const in float k) { return k * 10.0; }"
                                   "float sqrt(float a) { return 2.0; }"
                                   f"void main() {{ {body} }}")
            self.assertEqual(self.results(source), {"o": "20"}, body)

    def test_a_constant_comes_back_into_scope(self):
        self.assert_all(["int(k * 10.0) == 7", "own == 7"],
                        "const float k = 0.7; void f(float k); struct S { float k; };",
                        "{ float k; } for (float k; false;) {} if (false) float k;"
                        "int own; { int k = int(k * 10.0); own = k; }")

    def test_a_specialisation_constant_is_left_open(self):
        source = self.fragment("layout(constant_id = 0) const int n = 7; const int twice = n * 2;"
                               "float a[twice]; out vec2 o;"
                               "void main() { o = vec2(twice, a.length()) * 0.1 * 10.0; }")
        self.assertEqual(self.results(source, "--specialize=0=10"), {"o": "20 20"})


class Precision(Constants):
    def test_a_rounded_constant_keeps_a_product_high(self):
        for factor, is_relaxed in [("k * 0.123", False), ("1e6 * 0.123", True),
                                   ("low * 0.123", True)]:
            source = self.fragment("precision mediump float; const highp float k = 1e6; in float x;"
                                   "const float low = 3.0; out highp float o;"
                                   f"void main() {{ o = x * ({factor}); }}",
                                   "310 es")
            self.lower("--emit=spirv", source, "-o", "a.spv")
            listing = self.tool("spirv-dis", "a.spv").stdout
            product = re.search(r"(%\d+) = OpFMul", listing)[1]
            self.assertEqual(f"{product} RelaxedPrecision" in listing, is_relaxed, factor)


class Errors(Constants):
    def test_rounding_hides_none(self):
        for text, version, cause in [("float f = 3 * 0.1 * 0.1;", "310 es", "wrong operand types"),
                                     ("int i = 0.1 * 0.1;", 450, "cannot convert"),
                                     ("float f = vec2(0.1 * 0.1, 1, 2).x;", 450, "too many"),
                                     ("0.1 * 0.1 = 1.0;", 450, "l-value")]:
            source = self.fragment(f"precision highp float; void main() {{\n{text} }}", version)
            self.assertRegex(self.refusal("--emit=ir", source), f":3:.*{cause}")


if __name__ == "__main__":
    unittest.main()
