"""The structural passes: their limits, their outputs, and what neighbouring invocations see."""

import unittest

from support import Case

STRUCTURAL = "--passes=matrices,scalarize,split,indices,jumps,flatten,unroll"
COMPUTE = "#version 450\nlayout(binding = 0) buffer B { int n; int r; };\n"


class Limits(Case):
    def refuses(self, name, body):
        return self.refusal("--passes=" + name, self.write("a.comp", COMPUTE + body))

    def test_a_long_loop(self):
        message = self.refuses("unroll", "void main() {\nfor (int i = 0; i < 1 << 30; i++) r++; }")
        self.assertRegex(message, r"a.comp:4:.*unrolling this loop passes the limit of 2097152")

    def test_nested_loops(self):
        loops = "".join(f"for (int {i} = 0; {i} < 99; {i}++)\n" for i in "abcdef")
        self.assertRegex(self.refuses("unroll", f"void main() {{\n{loops} r++; }}"),
                         r"a.comp:7:.*unrolling this loop")

    def test_loops_that_are_counted_one_after_the_other(self):
        loops = "".join(f"for (int {j} = {i}; {j} < {i} + 99; {j}++)\n"
                        for i, j in zip("abcde", "bcdef"))
        self.assertIn("unrolling this loop passes the limit",
                      self.refuses("unroll", f"void main() {{ int a = 0; {loops} r++; }}"))

    def test_a_long_loop_with_another_way_out_stays(self):
        body = "void main() { for (int i = 0; i < 1 << 30; i++) if (++r > n) break; }"
        self.assertIn("for (", self.lower("--passes=unroll", self.write("a.comp", COMPUTE + body)))

    def test_indices(self):
        body = "void main() { int big[2000][2000]; big[n][r] = 1; r = big[1][1]; }"
        self.assertIn("trying each index of 'big' passes the limit", self.refuses("indices", body))

    def test_split(self):
        body = "void main() { int big[60][60][60][60]; big[1][1][1][1] = n; r = big[1][1][1][1]; }"
        self.assertRegex(self.refuses("split", body), r"splitting 'big\w*' passes the limit")

    def test_many_jumps_do_not_nest(self):
        text = "(declare (shader_out) int r) (function main (signature void (parameters) ((loop ("
        step = "(assign (x) (var_ref r) (expression int + (var_ref r) (constant int (1))))"
        for i in range(1500):
            test = f"(expression bool == (var_ref r) (constant int ({2 * i + 1501})))"
            text += f"{step} (if {test} ({('continue', 'break', '(return)')[i % 3]}) ())"
        self.lower("--passes=jumps", self.write("a.ir", text + ")))))"), "-o", "b.ir")
        self.assertEqual(self.results("b.ir"), self.results("a.ir"))

    def test_a_discard_needs_a_main(self):
        self.write("a.ir", "(function f (signature void (parameters) ((discard))))")
        self.assertIn("has no main", self.refusal("--passes=jumps", "a.ir"))


class Outputs(Case):
    def test_spirv_is_not_merely_patched(self):
        self.write("a.comp", COMPUTE + """void main() {
            mat2 m = mat2(n + 1, 2, 3, 4);
            for (int i = 0; i < 3; i++) { if (i == n) continue; r += int((m * m[i & 1])[n]); }
        }""")
        self.lower("--emit=spirv", "a.comp", "-o", "a.spv")
        self.lower("--emit=spirv", STRUCTURAL, "a.spv", "-o", "b.spv")
        self.tool("spirv-val", "b.spv")
        for gone in "OpLoopMerge", "OpMatrixTimesVector":
            self.assertIn(gone, self.tool("spirv-dis", "a.spv").stdout)
            self.assertNotIn(gone, self.tool("spirv-dis", "b.spv").stdout)
        self.assertEqual(self.results("b.spv")["r"], str(15 + 7))

    def test_a_patch_keeps_its_ifs(self):
        self.write("a.tesc", """#version 450
            layout(vertices = 3) out;
            void main() { if (gl_InvocationID == 0) gl_TessLevelInner[0] = 2.0; }""")
        self.assertIn("if (", self.lower("--passes=flatten", "a.tesc"))

    def test_an_interpolation_keeps_its_input(self):
        self.write("a.frag", """#version 450
            layout(location = 0) in mat2 m;  layout(location = 2) flat in int i;
            layout(location = 0) out vec2 c;
            void main() { c = interpolateAtCentroid(m[i]) + interpolateAtSample(m[0][i], i); }""")
        self.lower("--emit=spirv", STRUCTURAL, "a.frag", "-o", "a.spv")
        self.tool("spirv-val", "a.spv")


class Neighbours(Case):
    def same_picture(self, body):
        self.write("a.frag", """#version 450
            #extension GL_KHR_shader_subgroup_arithmetic : require
            layout(location = 0) out vec4 c;
            void maybe(bool goes) { if (goes) discard; }
            void main() { vec2 p = gl_FragCoord.xy;""" + body + "}")
        self.lower("render", "--size=16x16", "a.frag", "-o", "a.png")
        self.lower(STRUCTURAL, "a.frag", "-o", "b.ir")
        self.lower("render", "--size=16x16", "b.ir", "--compare=a.png")
        self.lower("render", "--size=16x16", STRUCTURAL, "a.frag", "--compare=a.png")

    def test_derivatives_after_a_discard(self):
        self.same_picture("""maybe(int(p.x + p.y) % 3 == 0);  c = vec4(0, 0, 0, 1);
            for (int i = 0; i < int(p.y) / 2; i++) { p.x *= 1.1; c.r += dFdx(p.x) / 16.0; }""")

    def test_subgroups_after_a_discard(self):
        self.same_picture("maybe(int(p.x + p.y) % 3 == 0);  c = vec4(subgroupAdd(0.1), 0, 0, 1);")

    def test_a_loop_that_only_a_discard_ends(self):
        self.same_picture("""c = vec4(dFdx(p.x), 0, 0, 1);
            for (int i = int(p.x); i != 8; i++) { maybe(i > 8); c.g += 0.1; }""")


if __name__ == "__main__":
    unittest.main()
