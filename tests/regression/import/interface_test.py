"""Execution modes, decorations and capabilities are kept in the tree, or refused by name."""

import re
import unittest

from modules import ImportCase


class Modes(ImportCase):
    def layout(self, name, source=None):
        if source:
            self.write(name, f"#version 450\n{source}\nvoid main() {{}}\n")
        return set(re.search(r"^\(layout (.*)\)$", self.tree(name), re.MULTILINE)[1].split())

    def test_geometry(self):
        self.assertEqual(self.layout("modes.geom"),
                         {"triangles", "line_strip", "max_vertices=2", "invocations=1"})
        self.assertEqual(
            self.layout("a.geom", "layout(points, invocations = 3) in;"
                                  "layout(points, max_vertices = 0) out;"),
            {"points", "output_points", "max_vertices=0", "invocations=3"})

    def test_tessellation(self):
        self.assertEqual(self.layout("a.tesc", "layout(vertices = 4) out;"), {"vertices=4"})
        self.assertEqual(
            self.layout("a.tese", "layout(quads, fractional_odd_spacing, cw, point_mode) in;"),
            {"quads", "fractional_odd_spacing", "cw", "point_mode"})

    def test_fragments(self):
        module = self.edited("empty-struct.spvasm", ("OpName", """
            OpExecutionMode %main PixelCenterInteger
            OpExecutionMode %main EarlyFragmentTests
            OpExecutionMode %main DepthReplacing
            OpExecutionMode %main DepthGreater
            OpName"""))
        self.assertEqual(self.layout(module), {"origin_upper_left", "pixel_center_integer",
                                               "early_fragment_tests", "depth_greater"})

    def test_lowering_keeps_them(self):
        self.assertIn("max_vertices=2", self.tree("--passes=exact,inline,dce", "modes.geom"))

    def test_wrong_text(self):
        for words, cause in [("hexagons", "unknown layout qualifier 'hexagons'"),
                             ("max_vertices", "takes '=' and a number"),
                             ("cw=1", "takes no number")]:
            self.assertIn(cause, self.refusal(self.write("a.ir", f"((layout {words}))")))


class Decorations(ImportCase):
    def shader(self, name, source):
        return self.tree(self.write(name, f"#version 450\n{source}\n"))

    def test_of_a_fragments_outputs(self):
        tree = self.shader("a.frag", """
            layout(location = 0, index = 1) out vec4 second;
            layout(location = 1, component = 2) out vec2 upper;
            void main() { second = vec4(1); upper = vec2(2); }""")
        self.assertLessEqual({"location=0", "index=1"}, self.qualifiers(tree, "second"))
        self.assertLessEqual({"location=1", "component=2"}, self.qualifiers(tree, "upper"))

    def test_of_an_input_attachment(self):
        tree = self.shader("a.frag", """
            layout(input_attachment_index = 2, set = 0, binding = 0) uniform subpassInput before;
            layout(location = 0) out vec4 colour;
            void main() { colour = subpassLoad(before); }""")
        self.assertIn("input_attachment_index=2", self.qualifiers(tree, "before"))

    def test_of_streams_and_transform_feedback(self):
        tree = self.shader("a.geom", """layout(points) in;
            layout(points, max_vertices = 1) out;
            layout(location = 0, stream = 1, xfb_buffer = 2, xfb_offset = 8, xfb_stride = 32)
            out vec2 kept;
            void main() { kept = vec2(1); EmitStreamVertex(1); }""")
        self.assertLessEqual({"stream1", "xfb_buffer=2", "xfb_offset=8", "xfb_stride=32"},
                             self.qualifiers(tree, "kept"))

    def test_of_members(self):
        tree = self.shader("a.vert", """
            out Block {
                layout(location = 3, component = 1) centroid float x;
                layout(location = 1) sample float y;
            } block;
            void main() { block.x = 1.0; block.y = 2.0; }""")
        self.assertLessEqual({"location=3", "component=1", "centroid"}, self.qualifiers(tree, "x"))
        self.assertLessEqual({"location=1", "sample"}, self.qualifiers(tree, "y"))

    def test_offsets_of_transform_feedback_are_no_addresses(self):
        for second in ["", "layout(xfb_offset = 36)"]:
            tree = self.shader("a.vert", f"""
                layout(location = 0, xfb_buffer = 0) out Block {{
                    layout(xfb_offset = 0) mat3 m;
                    {second} float after;
                }} block;
                void main() {{ block.after = 5.0; block.m = mat3(1.0); }}""")
            self.assertIn("xfb_offset=0", self.qualifiers(tree, "m"))
            self.assertEqual(sorted(self.results("a.vert").values()), ["1 0 0 0 1 0 0 0 1", "5"])


class Drawing(ImportCase):
    def draw(self, outputs, inputs, colours):
        """The vertex shader's a and b must arrive as x and y, and `colour` be drawn."""
        self.lower("test", self.write("a.shader_test", "\n".join([
            "[vertex shader]", "#version 440", "in vec4 piglit_vertex;", outputs,
            "void main() { gl_Position = piglit_vertex; a = 0.25; b = 0.75; }",
            "[fragment shader]", "#version 440", inputs, colours,
            "void main() { other = vec4(1); colour = vec4(x, y, 0, 1); }",
            "[test]", "draw rect -1 -1 2 2", "probe all rgba 0.25 0.75 0 1\n"])))

    def test_components_and_the_second_source(self):
        self.draw("layout(location = 0) out float a;"
                  "layout(location = 0, component = 1) out float b;",
                  "layout(location = 0, component = 1) in float y;"
                  "layout(location = 0) in float x;",
                  "layout(location = 0, index = 1) out vec4 other;"
                  "layout(location = 0, index = 0) out vec4 colour;")

    def test_locations_of_members(self):
        self.draw("out V { layout(location = 2) float a; layout(location = 1) float b; };",
                  "layout(location = 1) in F { float y; float x; };",
                  "layout(location = 1) out vec4 other; layout(location = 0) out vec4 colour;")

    def test_a_colour_in_two_parts(self):
        self.lower("test", self.write("a.shader_test", "\n".join([
            "[vertex shader passthrough]", "[fragment shader]", "#version 440",
            "layout(location = 0) out vec3 rgb; layout(location = 0, component = 3) out float a;",
            "void main() { rgb = vec3(1, 0, 1); a = 0.5; }",
            "[test]", "draw rect -1 -1 2 2", "probe all rgba 1 0 1 0.5\n"])))


class BuiltIns(ImportCase):
    def test_a_name_alone_makes_none(self):
        parts = {"declarations": """%input = OpTypePointer Input %uint
                                    %index = OpVariable %input Input""",
                 "modes": 'OpName %index "gl_LocalInvocationIndex"',
                 "body": "%x = OpLoad %uint %index\nOpStore %pa %x"}
        self.assertNotIn("gl_LocalInvocationIndex", self.tree(self.compute(**parts)))
        self.assertIn("(sys) uint gl_LocalInvocationIndex", self.tree(self.compute(
            decorations="OpDecorate %index BuiltIn LocalInvocationIndex", **parts)))


class Refusals(ImportCase):
    def test_each_names_what_it_refuses(self):
        for parts, cause in [
                ({"capabilities": "OpCapability SparseResidency"}, "capability SparseResidency"),
                ({"capabilities": "OpCapability !4432"}, "capability numbered 4432"),
                ({"model": "OpenCL"}, "memory model OpenCL"),
                ({"modes": "OpExecutionMode %main ContractionOff"}, "mode ContractionOff"),
                ({"modes": "OpExecutionMode %main !9999"}, "mode numbered 9999"),
                ({"decorations": "OpDecorate %one SaturatedConversion"}, "SaturatedConversion"),
                ({"decorations": "OpDecorate %buffer !9999"}, "decoration numbered 9999"),
                ({"decorations": "OpMemberDecorate %B 0 PerViewNV"}, "decoration PerViewNV"),
                ({"decorations": "OpDecorateId %buffer AlignmentId %one"}, "AlignmentId")]:
            self.assertIn(cause, self.refusal("--emit=ir", self.compute(**parts)))

    def test_notes_and_promises_change_nothing(self):
        body = "%x = OpLoad %uint %pa\n%r = OpIAdd %uint %x %one\nOpStore %pb %r"
        plain = self.tree(self.compute(body))
        self.assertEqual(plain, self.tree(self.compute(body, decorations="""
            OpDecorate %r NoSignedWrap
            OpDecorate %r NonUniform
            OpDecorateString %buffer UserTypeGOOGLE "rwstructuredbuffer"
            OpMemberDecorateString %B 0 UserSemantic "A" """)))


unittest.main()
