"""The locations and bindings that SPIR-V output gets where the source states none."""

import re
import unittest

from support import Case


class Numbering(Case):
    def numbers(self, decoration, text, *options, stage="frag"):
        source = self.write(f"a.{stage}", f"#version 450\n{text}\n")
        self.lower("--emit=spirv", "--auto-locations", *options, source, "-o", "a.spv")
        self.tool("spirv-val", "--target-env", "vulkan1.1" if options else "opengl4.5", "a.spv")
        listing = self.tool("spirv-dis", "a.spv").stdout
        return {name: int(number)
                for name, number in re.findall(rf"OpDecorate %(\w+) {decoration} (\d+)", listing)}

    def test_varyings_take_the_first_gap_that_fits(self):
        self.assertEqual(
            self.numbers("Location", "in float a; in mat2 m; layout(location = 2) in float stated;"
                         "in float b; in Own { layout(location = 5) vec4 v[2]; } own;"
                         "in Block { vec4 v, w; } block; flat in dvec3 d; in float c; out vec4 o;"
                         "void main() { o.x = c + m[0].x; }", "--vulkan"),
            {"a": 0, "b": 1, "stated": 2, "m": 3, "block": 7, "d": 9, "c": 11, "o": 0})

    def test_an_array_for_each_vertex_counts_as_one_element(self):
        self.assertEqual(
            self.numbers("Location", "layout(vertices = 3) out; in vec4 a[][2], b[];"
                         "out vec4 c[]; patch out vec4 p[4]; out vec4 d[]; void main() {}",
                         "--vulkan", stage="tesc"),
            {"a": 0, "b": 2, "c": 0, "p": 1, "d": 5})

    def test_a_length_that_is_worked_out_from_a_specialisation_constant(self):
        text = ("layout(constant_id = 0) const int n = 2; in vec4 a[n + 1], b;"
                "uniform sampler2D s[n * 2], t; void main() {}")
        self.assertEqual(self.numbers("Location", text), {"a": 0, "b": 3, "s": 0, "t": 4})
        self.assertEqual(self.numbers("Binding", text), {"s": 0, "t": 4})

    def test_loose_uniforms(self):
        self.assertEqual(
            self.numbers("Location", "struct S { float f[2]; dvec4 d; }; uniform float unused;"
                         "uniform S s; layout(location = 1) uniform int stated; uniform int a, b;"
                         "void main() { gl_FragDepth = s.f[a + b]; }"),
            {"a": 0, "stated": 1, "s": 2, "b": 6, "unused": 7})

    RESOURCES = ("uniform sampler2D unused, row[2], last;"
                 "layout(binding = 1) uniform sampler2D one;"
                 "uniform U { int i; } u; layout(binding = 0) buffer B { int i; } b;"
                 "buffer C { int i; } c; layout(r32i) uniform iimage1D image; void main() {"
                 "c.i = u.i + imageSize(image) + textureSize(row[1], 0).x"
                 "+ textureSize(last, 0).x; }")

    def test_opengl_counts_each_kind_of_resource(self):
        self.assertEqual(self.numbers("Binding", self.RESOURCES),
                         {"last": 0, "one": 1, "row": 2, "unused": 4, "u": 0, "b": 0, "c": 1,
                          "image": 0})

    def test_vulkan_counts_in_each_set(self):
        self.assertEqual(
            self.numbers("Binding", self.RESOURCES + "layout(set = 1) uniform sampler2D other;",
                         "--vulkan"),
            {"b": 0, "one": 1, "row": 2, "last": 3, "u": 4, "c": 5, "image": 6, "unused": 7,
             "other": 0})

    def test_two_varyings_without_one_are_refused_at_the_second(self):
        source = self.write("a.vert", "#version 450\nout vec4 a;\nout B { vec4 b; };\n"
                                      "void main() {}")
        self.assertRegex(self.refusal("--emit=spirv", source),
                         "a.vert:3:.*'a' and 'B' have no location")


if __name__ == "__main__":
    unittest.main()
