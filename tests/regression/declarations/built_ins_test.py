"""Stages, their settings, and the variables that the driver declares."""

import unittest

from writing import WriteCase, shader


class BuiltIns(WriteCase):
    def assert_kept(self, name: str, version: str, *lines: str, code: str = "") -> None:
        text = self.written(name, f"#version {version}\n{''.join(lines)} void main() {{ {code} }}")
        for line in lines:
            self.assertIn(" ".join(line.split()), " ".join(text.split()))

    def test_settings(self) -> None:
        self.assert_kept("a.geom", "400", "layout(lines_adjacency, invocations = 2) in;",
                         "layout(points, max_vertices = 5) out;")
        self.assert_kept("a.tesc", "400", "layout(vertices = 4) out;", "patch out vec2 p;")
        self.assert_kept("a.tese", "400",
                         "layout(quads, fractional_odd_spacing, cw, point_mode) in;")
        self.assert_kept("a.comp", "310 es", "layout(local_size_x = 2, local_size_z = 3) in;")

    def test_fragments(self) -> None:
        self.assert_kept("a.frag", "450", "layout(early_fragment_tests) in;",
                         "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;",
                         "layout(depth_less) out float gl_FragDepth;",
                         "noperspective centroid in float a;", "sample in float b;",
                         code="gl_FragDepth = gl_FragCoord.x + a + b;")

    def test_vertices(self) -> None:
        self.assert_kept("a.vert", "330", "out float gl_ClipDistance[3];", "invariant gl_Position;",
                         code="gl_Position = vec4(1); gl_ClipDistance[gl_VertexID] = 1.;")
        self.assert_kept("a.vert", "440",
                         "out gl_PerVertex {",
                         " layout(xfb_offset = 4, xfb_stride = 20) vec4 gl_Position; };",
                         code="gl_Position = vec4(1);")

    def test_as_many_outputs_as_glslang_has(self) -> None:
        for length in "32", "gl_MaxDrawBuffers":
            self.assert_kept("a.frag", "330", f"out vec4 c[{length}];", code="c[1] = vec4(1);")

    def test_arithmetic_on_a_table_stays_in_floats(self) -> None:
        large, one = (f"(array_ref (var_ref table) (constant int ({i})))" for i in (0, 1))
        self.written("frag.ir", shader(
            "(declare (shader_out) float o) (declare () (array float 2) table)"
            "(constant (array float 2) ((constant float (16777216)) (constant float (1))))",
            f"(assign (x) (var_ref o) (expression float - (expression float + {large} {one}) "
            f"{large}))"))
        self.assertEqual(self.results("out.frag"), {"o": "0"})

    def test_neither_writer_takes_a_prototype_for_an_empty_function(self) -> None:
        source = shader("(function f (signature void (parameters) ()))", "(call f ())")
        for form in "glsl", "spirv":
            self.assertIn("has no body", self.refusal(
                f"--emit={form}", "--stage=frag", self.write("a.ir", source), "-o", "out"))

    def test_specialisation_constants(self) -> None:
        source = """#version 450
            layout(local_size_x = 2, local_size_x_id = 1) in;
            layout(constant_id = 3) const float K = 1.5; layout(constant_id = 4) const int N = 2;
            layout(constant_id = 1) const uint WIDTH = 32u;
            layout(set = 1, binding = 0) buffer B { float o[2]; }; shared float s[N];
            void main() { s[1] = K * 2.; o[0] = s[1] + float(N);
                          o[1] = float(gl_WorkGroupSize.x + WIDTH); }"""
        self.written("a.comp", source, vulkan=True)
        self.assertEqual(self.results("out.comp"), {"o": "5 34"})
        self.assertEqual(self.results("out.comp", "--specialize=3=4", "--specialize=1=8"),
                         {"o": "10 16"})
        self.assertNotIn("_id =", self.written("a.comp", source, "--target-env=opengl"))

    def test_the_compatibility_profile(self) -> None:
        text = self.written("a.vert", """#version 120
            void main() { gl_Position = ftransform();
                          gl_FrontColor = gl_LightSource[1].diffuse; }""")
        self.assertTrue(text.startswith("#version 330 compatibility\n"))
        self.assertNotIn("struct", text)

    def test_other_signs_and_arrays_for_each_built_in(self) -> None:
        text = self.written("geom.ir", shader("""
            (layout triangles output_points max_vertices=1)
            (declare (shader_in) uint gl_PrimitiveID) (declare (shader_out) uint gl_Layer)
            (declare (shader_in) (array vec4 3) gl_Position) (declare (shader_out) vec4 v)""", """
            (declare () (array vec4 3) all) (assign () (var_ref all) (var_ref gl_Position))
            (assign (xyzw) (var_ref v) (array_ref (var_ref all) (var_ref gl_PrimitiveID)))
            (assign (x) (var_ref gl_Layer) (expression uint >> (var_ref gl_PrimitiveID)
                                                               (constant uint (1))))"""),
                            "--target=gl330")
        self.assertIn("gl_Layer = int(uint(gl_PrimitiveIDIn) >> 1u);", text)
        self.assertIn("gl_in[2].gl_Position", text)

    def test_a_patch_is_written_by_the_invocation(self) -> None:
        declarations = """(layout vertices=3) (declare (shader_in) uint gl_InvocationID)
                          (declare (shader_out) (array float 3) v)"""
        store = "(assign (x) (array_ref (var_ref v) {}) (constant float (1)))"
        self.written("tesc.ir", shader(declarations, store.format("(var_ref gl_InvocationID)")))
        copied = """(declare () uint i) (assign (x) (var_ref i) (var_ref gl_InvocationID))"""
        self.assertIn("v[gl_InvocationID] =", self.written(
            "tesc.ir", shader(declarations, copied + store.format("(var_ref i)"))))
        changed = copied + "(assign (x) (var_ref i) (constant uint (0)))"
        for code in changed + store.format("(var_ref i)"), store.format("(constant int (1))"):
            self.assertIn("'v'", self.refused("tesc.ir", shader(declarations, code)))

    def test_an_array_for_each_vertex_needs_a_block(self) -> None:
        source = """#version 450
            layout(points) in; layout(points, max_vertices = 1) out; in float d[][2];
            void main() { gl_Position = vec4(d[0][1]); EmitVertex(); }"""
        self.assertRegex(self.refused("a.geom", source, "--target=gl330"), "'d': gl330.*`link`")

    def test_an_array_that_only_linking_sizes(self) -> None:
        text = shader("(declare (shader_out) int o)", """(declare () (array float 0) a)
            (assign (x) (array_ref (var_ref a) (constant int (4))) (constant float (1)))
            (assign (x) (var_ref o) (expression int implicitly_sized_array_length (var_ref a)))""")
        for target in "gl330", "webgl2":
            self.assertIn("sized by", self.refused("frag.ir", text, f"--target={target}"))

    def test_extensions_come_only_without_a_target(self) -> None:
        source = """#version 450
            out float o;
            void main() { o = gl_SamplePosition.x; }"""
        self.assertIn("#extension GL_ARB_sample_shading",
                      self.written("a.frag", source, "--glsl-version=330"))
        self.assertIn("gl330 has no gl_SamplePosition",
                      self.refused("a.frag", source, "--target=gl330"))

    def test_what_a_target_lacks_is_named(self) -> None:
        for declaration, use, lack in [
            ("buffer Sums { float s; };", "s", "'Sums': webgl2 has no storage buffers"),
            ("layout(r32f) uniform image2D i;", "imageSize(i).x", "'i': webgl2 has no images"),
            ("uniform sampler1D t;", "texture(t, 0.).x", "'t': webgl2 has no 1D textures"),
            ("uniform float u = 1.;", "u", "'u': webgl2 has no initialised uniforms"),
            ("noperspective in float n;", "n", "'n': webgl2 has no noperspective"),
            ("float f() { return gl_ClipDistance[0]; }", "f()", "webgl2 has no gl_ClipDistance"),
            ("float f() { return gl_MaxViewports; }", "f()", "webgl2 has no gl_MaxViewports"),
        ]:
            source = f"#version 450\nout float o;\n{declaration}\nvoid main() {{ o = {use}; }}"
            self.assertRegex(self.refused("a.frag", source, "--target=webgl2"),
                             "a.frag:3:.*" + lack)


if __name__ == "__main__":
    unittest.main()
