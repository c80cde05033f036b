"""The passes that remove from code what a version of GLSL cannot say."""

import itertools
import re
import unittest

from preparing import COMPUTE, PrepareCase

FRAGMENT = "#version 450\nuniform int i; uniform uint j;\n"


class Arrays(PrepareCase):
    def check(self, declarations: str, code: str) -> None:
        after = self.prepare("a.frag", f"""{FRAGMENT}out vec4 o; {declarations}
            void main() {{ o = vec4(i, j, 0, 0); {code} }}""", "webgl2")
        self.assertNotIn("(array (array", after)
        for i, j in itertools.product(range(2), range(3)):
            self.assert_same_outputs(f"i={i}", f"j={j}")

    def test_constants(self) -> None:
        self.check("const int K[2][3][2] = {{{1, 2}, {3, 4}, {5, 6}}, {{7, 8}, {9, 0}, {2, 1}}};",
                   "int plane[3][2] = K[i]; o = vec4(K[i][j][1], plane[j][i], K[1][j][i], 0);")

    def test_rows_used_whole(self) -> None:
        self.check("", """float g[2][6];
            g[i] = float[](1., 2., 3., 4., 5., j); g[1 - i] = g[i]; g[i][j] += 10.;
            o = vec4(g[0][j], g[1][5], g[0] == g[1], g[i] != g[i]);""")

    def test_parameters_results_and_members(self) -> None:
        self.check("""struct S { int n; float m[2][3]; };
            float[3] twice(inout float row[3], inout int n)
            { n = 1 - n; for (int k = 0; k < 3; k++) row[k] *= 2.; return row; }
            float[2][3] fill(float x)
            { return float[2][3](float[](x, 2., 3.), float[](4., x, 6.)); }
            float pick(S s[2][2]) { return s[i][1].m[i][j]; }""",
                   """S s[2][2]; s[i][1] = S(i, fill(float(j))); int n = i;
            s[i][1].m[1 - i] = twice(s[n][1].m[n], n);
            o = vec4(pick(s), s[i][1].m[1 - i][j], n, s[i][1].m.length());""")

    def test_blocks_keep_their_bytes(self) -> None:
        self.prepare("a.comp", f"""{COMPUTE}uniform int i;
            layout(std430, binding = 0) buffer B {{ int count; vec3 rows[][3]; }};
            layout(std140, binding = 1) uniform U {{ uint a[2][3]; vec3 v[2][3]; }};
            void main() {{ count = rows.length() + int(a[i][2]); rows[i + 2] = v[i]; }}""", "gl410")
        self.assert_same_bytes(2, "i=1")

    def test_newer_languages_keep_them(self) -> None:
        source = FRAGMENT + "uniform float g[2][3]; out float o; void main() { o = g[i][j]; }"
        self.assertIn("(array (array float 3) 2)", self.prepare("a.frag", source, "430"))
        self.assertIn("(array float 6)", self.prepare("a.frag", source, "420"))


class Indices(PrepareCase):
    def assert_constant(self, text: str, name: str, count: int) -> None:
        found = re.findall(rf"\(array_ref \(var_ref {name}\)\s+\((\w+ \w+ ?\(?\w*)", text)
        self.assertEqual(set(found), {f"constant int ({n}" for n in range(count)}, text)

    def test_fragment_outputs(self) -> None:
        after = self.prepare("a.frag", FRAGMENT + """layout(location = 0) out vec2 c[3];
            void main() { for (int k = 0; k < 3; k++) c[k] = vec2(k); c[j][i] += c[2u - j].y + 8.; }
            """, "webgl2")
        self.assert_constant(after, "c", 3)
        for i, j in itertools.product(range(2), range(3)):
            self.assert_same_outputs(f"i={i}", f"j={j}")

    def test_samplers(self) -> None:
        source = FRAGMENT + """uniform sampler2D t[3]; out vec4 o; int n = 0;
            vec2 next() { return vec2(n++); }
            vec4 fetch(sampler2D s) { return texture(s, vec2(0)); }
            void main() { o = texture(t[j], vec2(i)) + fetch(t[i]) + texture(t[n], next()); }"""
        self.assert_constant(self.prepare("a.frag", source, "gl330"), "t", 3)
        self.assertNotIn("(if", self.prepare("a.frag", source, "gl410"))

    def test_blocks(self) -> None:
        after = self.prepare("a.frag", FRAGMENT + """uniform U { vec4 v[2]; } u[3]; out vec4 o;
            void main() { o = u[j].v[i]; }""", "gl330")
        self.assert_constant(after, "u", 3)


class Operations(PrepareCase):
    def test_signed_remainders(self) -> None:
        after = self.prepare("a.frag", """#version 450
            uniform ivec2 x; uniform int y; out ivec2 o; void main() { o = x % y; }""", "450")
        self.assertNotIn(" % ", after)
        for x, y in itertools.product(["7,-7", "-2147483648,0"], [3, -3]):
            self.assert_same_outputs(f"x={x}", f"y={y}")

    def test_what_came_later(self) -> None:
        source = """#version 450
            uniform float x; uniform uint n; out vec2 o;
            void main() { o = vec2(fma(x, x, 3.), findMSB(n)); }"""
        for operation in " fma ", " find_msb ":
            self.assertIn(operation, self.prepare("a.frag", source, "400"))
            self.assertNotIn(operation, self.prepare("a.frag", source, "330"))
        self.assert_same_outputs("x=1.5", "n=77")

    def test_mediump(self) -> None:
        after = self.prepare("a.ir", """
            (declare (uniform) float x) (declare (shader_out) float o) (declare () float16_t h)
            (assign (x) (var_ref h) (expression float16_t * (expression float16_t f2fmp (var_ref x))
                                                            (constant float16_t (2.5))))
            (function main (signature void (parameters)
              ((assign (x) (var_ref o) (expression float f162f (var_ref h))))))""", "webgl2")
        self.assertNotIn("float16", after)
        self.assert_same_outputs("x=1.5")


class Statements(PrepareCase):
    def test_demoted_invocations_discard_last(self) -> None:
        after = self.prepare("a.frag", """#version 450
            #extension GL_EXT_demote_to_helper_invocation : require
            uniform int i; out float o;
            void main() { if (i > 1) demote; o = 1.; if (i == 3) return; o = 2.; }""", "webgl2")
        self.assertNotIn("(demote", after)
        self.assert_same_outputs("i=1")
        for i in 2, 3:
            self.assertEqual(self.outputs("after.ir", f"i={i}")["discarded"], "1")

    def test_initializers(self) -> None:
        after = self.prepare("a.ir", """
            (declare (shader_out) int o) (constant int (7))
            (declare (shader_out) int p)
            (function main (signature void (parameters) ((assign (x) (var_ref p) (var_ref o)))))
            """, "450")
        self.assertRegex(after, r"\(assign \(x\) \(var_ref o\)")
        self.assertEqual(self.outputs("after.ir"), {"o": "7", "p": "7"})


unittest.main()
