"""Code that a person wrote comes back as it was, even by way of an optimiser."""

import unittest

from support import Case

HEAD = """#version 450
layout(location = 0) in vec4 v; layout(location = 1) flat in int n; layout(location = 0) out vec4 o;
layout(binding = 0) uniform U { mat4 m; mat3 k; mat2 h; };
"""


class Style(Case):
    def assert_kept(self, code: str, expected: str = "") -> None:
        text = self.lower("--emit=glsl", self.write("a.frag", HEAD + code))
        self.assertIn(" ".join((expected or code).split()), " ".join(text.split()))

    def test_loops_and_branches(self) -> None:
        self.assert_kept("""void main() {
            float sum = 0.0;
            for (int i = 0; i < n; i++) { if (sum > v.y) break; sum += v.x; }
            while (sum > 1.0 && n != 0) { sum *= 0.5; }
            do { sum -= v.z; } while (sum > v.w);
            if (n == 1) { sum = -sum; } else if (n == 2) { discard; } else { o.y = sum; }
            o.x = n > 3 ? sum : 1.0; }""")

    def test_continues(self) -> None:
        self.assert_kept("""void main() {
            for (int i = 0; i < n; i++) {
                if (i == 2) continue;
                o.x += v.x;
                if (o.x > 3.0) { if (v.y < 2.0) continue; o.y *= 3.0; }
                o.w *= 2.0; } }""")

    def test_brackets(self) -> None:
        self.assert_kept("""void main() {
            o.x = v.x - (v.y - v.z) * v.w / (v.x * v.y) + -(v.z + 1.0);
            o.y = float(((n + 1) << 2) & n); }""")

    def test_a_signed_remainder_is_short(self) -> None:
        self.assert_kept("void main() { o.x = float(7 % n); }", "7 - n * (7 / n);")

    def test_parameters(self) -> None:
        self.assert_kept("""
            float square(float x) { x *= x; return x; }
            void halve(inout float x, out float half_x) { half_x = x * 0.5; x -= half_x; }
            void main() { float a = square(v.x + 1.0); float b; halve(a, b); o.x = a * b; }""")

    def test_functions_of_matrices(self) -> None:
        self.assert_kept("""void main() {
            o = inverse(m) * v;
            vec3 normal = transpose(inverse(mat3(m))) * v.xyz;
            vec2 turned = inverse(h) * normal.xy;
            o.x = determinant(m) * determinant(k) * determinant(h) * turned.x; }""")

    def test_matrices_that_are_not_square(self) -> None:
        self.assert_kept("void main() { o.x = dot(transpose(mat4x2(m)) * v.xy, v); }")
        self.assert_kept("void main() { o.x = length(transpose(mat3x4(v, m[3], m[0])) * v); }")

    def test_what_is_nearly_a_determinant(self) -> None:
        self.assert_kept("void main() { o.x = h[0].x * h[1].y + h[0].y * h[1].x; }")
        self.assert_kept("void main() { o.x = h[0].x * h[1].y - h[0].y * h[1].y; }")
        self.assert_kept("void main() { o.x = k[0].x * k[1].y - k[0].y * k[1].x; }")
        self.assert_kept("""void main() {
            precise float d = h[0].x * h[1].y - h[0].y * h[1].x; o.x = d; }""", "h[0].y * h[1].x")

    def test_phis_make_a_for_loop(self) -> None:
        self.write("a.frag", HEAD + """void main() {
            float sum = 0.0; for (int i = 0; i < n; i++) sum = sum * v.x + v.y; o = vec4(sum); }""")
        self.tool("glslangValidator", "-V", "a.frag", "-o", "a.spv")
        self.tool("spirv-opt", "-O", "a.spv", "-o", "b.spv")
        self.assertIn("for (int i = 0; i < n; i++)", self.lower("--emit=glsl", "b.spv"))

    def test_temporaries_of_mesa_go(self) -> None:
        self.write("a.ir", """((declare (shader_in) vec4 v) (declare (shader_out) vec4 o)
            (function main (signature void (parameters) (
              (declare (temporary) vec4 abs_retval) (declare (temporary) vec4 vec_ctor)
              (assign (xyzw) (var_ref abs_retval) (expression vec4 abs (var_ref v)))
              (assign (xw) (var_ref vec_ctor) (constant vec2 (2 3)))
              (assign (yz) (var_ref vec_ctor) (swiz wx (var_ref abs_retval)))
              (assign (xyzw) (var_ref o)
                      (expression vec4 + (var_ref vec_ctor) (constant float (-1))))))))""")
        self.assertIn("o = vec4(2.0, abs(v).wx, 3.0) - 1.0;",
                      self.lower("--emit=glsl", "--stage=frag", "a.ir"))


if __name__ == "__main__":
    unittest.main()
