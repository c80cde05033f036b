"""What run, test and render make of tests, names and pasted shaders."""

import struct
import unittest

from support import COMMAND, Case

UNMATCHED = "has no output"
PIXEL_TEST = """[require]
GLSL >= 1.50
SIZE 10 10
[vertex shader passthrough]
[fragment shader]
#version 150
{declarations}
out vec4 c;
void main() {{ c = {colour}; }}
[test]
draw rect -1 -1 2 2
{probes}
"""


class Played(Case):
    def passes(self, *arguments):
        self.assertEqual(self.lower("test", *arguments), "1 passed, 0 failed, 0 skipped\n")

    def fails(self, name, cause):
        report = self.tool(COMMAND, "test", name, status=1).stdout
        self.assertIn(f"FAIL {name}{cause}" if cause.startswith(":") else cause, report)
        self.assertIn("0 passed, 1 failed, 0 skipped", report)


class Test(Played):
    def red(self, old, new):
        self.assertIn(old, self.read("red.shader_test"))
        return self.write("t", self.read("red.shader_test").replace(old, new))

    def pixels(self, declarations, colour, probes):
        return self.write("t", PIXEL_TEST.format(**locals()))

    def test_only_an_unmet_requirement_is_a_skip(self):
        self.assertIn("0 passed, 0 failed, 1 skipped", self.lower("test", "unmet.shader_test"))
        for requirement in "GLSL >= 4.70", "!GL_ARB_gpu_shader5", "SHADER CACHE":
            self.assertIn("SKIP t:2", self.lower("test", self.red("GLSL >= 3.30", requirement)))
        self.fails(self.red("GLSL >=", "GSLS >="), ":2: unknown requirement 'GSLS >= 3.30'")

    def test_what_is_not_understood_fails(self):
        self.fails("typo.shader_test", ":10: the command 'prob all")
        self.fails("unknown-command.shader_test", ":11: the command 'enable GL_BLEND'")
        self.fails("section-typo.shader_test", ":8: the section [tests]")
        self.fails(self.red("[fragment", "[mesh"), ":4: the section [mesh shader]")
        self.fails(self.red("2 2\n", "2 2; probe all rgba 0 0 0 0\n"), ":9: the command 'draw")
        self.fails(self.red("[test]", "[test]\nssbo 0 8\nprobe ssbo int 0 0 == 0 1"),
                   ":10: the command 'probe ssbo")

    def test_what_piglit_ignores(self):
        self.passes(self.red("rgba 1 0 0 1", "rgb 1 0 0 1 // only red"))

    def test_what_cannot_run_fails(self):
        self.fails("cannot-run.shader_test", ":7: cannot run")
        self.fails(self.pixels("", "gl_Fog.color", ""), "the built-in uniform 'gl_Fog.color'")
        self.fails(self.pixels("in vec4 v;", "v", "link success"), UNMATCHED)

    def test_files_as_people_save_them(self):
        text = self.read("red.shader_test")
        self.passes(self.write("t", text.replace("\n", "\r\n").encode("utf-8-sig")))
        for encoding in "utf-16", "utf-16-be":
            self.fails(self.write("t", text.encode(encoding)), ": a test cannot hold a zero byte; "
                       "if this is UTF-16")
        self.fails(self.write("t", text.replace("\n", "\r")), ": a line ends in a lone CR")

    def test_lists_of_failures_as_people_save_them(self):
        call = "test", "--expect-failures=list", "typo.shader_test"
        self.write("list", "typo  a typo\r\n".encode("utf-8-sig"))
        self.assertIn("XFAIL", self.lower(*call))
        self.write("list", "typo  a typo\r\n".encode("utf-16"))
        self.assertIn("UTF-16", self.refusal(*call))

    def test_conventions_of_the_fragment_coordinate(self):
        self.passes("origin.shader_test")
        for layout, x, y in ("origin_upper_left", 0.25, 0.85), ("pixel_center_integer", 0.2, 0.1):
            self.passes(self.pixels(f"layout({layout}) in vec4 gl_FragCoord;",
                                    "gl_FragCoord / 10.0", f"probe rgb 2 1 {x} {y} 0.05"))

    def test_the_primitive_and_the_depth_range(self):
        colour = "vec4(gl_PrimitiveID, gl_DepthRange.near, gl_DepthRange.far, 1)"
        self.passes(self.pixels("", colour, "probe rgb 0 0 0 0 1\nprobe rgb 9 9 1 0 1"))

    def test_includes_and_macros(self):
        self.passes("-I", ".", "include.shader_test")
        self.passes("-DRED=vec4(1,0,0,1)", self.red("vec4(1,0,0,1)", "RED"))

    def test_a_quoted_include_lies_beside_the_test(self):
        (self.folder / "sub").mkdir()
        self.write("sub/t", self.read("include.shader_test").replace("<red.glsl>", '"r.glsl"'))
        self.write("r.glsl", "vec4 red() { return vec4(0); }")
        self.write("sub/r.glsl", self.read("red.glsl"))
        self.passes("sub/t")
        self.write("sub/r.glsl", "\nvec4 red() { return nothing; }")
        self.fails("sub/t", ":4: sub/r.glsl:2: ")

    def test_blocks_with_one_binding(self):
        for target in "interp", "host", "gfx9":
            self.passes(f"--target={target}", "same-binding.shader_test")


class Linking(Played):
    def link(self, outputs, inputs, colour="vec4(a, b, 0, 1)"):
        return self.write("t", f"""[vertex shader]
#version 450
in vec4 corner;
{outputs}
void main() {{ gl_Position = corner; a = 1.0; b = 0.0; }}
[fragment shader]
#version 450
{inputs}
out vec4 c;
void main() {{ c = {colour}; }}
[test]
draw rect -1 -1 2 2
probe all rgba 1 0 0 1
""")

    def test_stated_locations_come_before_names(self):
        outputs = "layout(location = 0) out float a; layout(location = 1) out float b;"
        swapped = "layout(location = 1) in float a; layout(location = 0) in float b;"
        self.passes(self.link(outputs, swapped, "vec4(b, a, 0, 1)"))
        self.fails(self.link(outputs, "layout(location = 2) in float a; in float b;"), UNMATCHED)

    def test_names_count_where_a_stage_states_no_location(self):
        for outputs in "out float a, b;", "layout(location = 1) out float a; out float b;":
            self.passes(self.link(outputs, "in float b, a;"))
            self.passes("--via-spirv", "--passes=exact", "t")

    def test_a_misspelt_or_mistyped_varying(self):
        self.fails(self.link("out float a, b;", "in float a, bb;", "vec4(a, bb, 0, 1)"), UNMATCHED)
        self.fails(self.link("out float a, b;", "in vec2 a;", "vec4(a, 0, 1)"),
                   ":8: the input 'a' is vec2, but the output at line 4 is float")

    def test_an_input_that_is_not_read_needs_no_source(self):
        self.passes(self.link("out float a, b;", "in float a, b, spare;"))


class ArraysOfBlocks(Played):
    ARRAY = "layout(std430, binding = 1) buffer A { uint a, b; } blocks[2];"

    def compute(self, declarations, body, commands):
        return self.write("t", f"""[compute shader]
#version 430
layout(local_size_x = 1) in;
{self.ARRAY}
{declarations}
void main() {{ {body} }}
[test]
ssbo 1 8
ssbo 2 16
ssbo 2 subdata uvec4 0 10 20 30 40
compute 1 1 1
{commands}
""")

    def test_each_element_has_a_binding(self):
        self.compute("", "blocks[0].b = blocks[1].a++;",
                     "probe ssbo uvec2 1 0 == 0 10\nprobe ssbo uvec4 2 0 == 11 20 30 40\n"
                     "compute 1 1 1\nprobe ssbo uint 1 4 == 11")
        for target in "interp", "host", "gfx9":
            self.passes(f"--target={target}", "t")

    def test_another_block_sees_an_element(self):
        self.passes(self.compute("layout(binding = 2) buffer B { uint c, d; };",
                                 "blocks[1].a = 7u; d = c + 1u;", "probe ssbo uint 2 4 == 8"))
        self.fails(self.compute("layout(binding = 2) buffer B { uint c[]; };", "c[3] = 1u;", ""),
                   ":11: compute 1 1 1: 'B' shares a binding")

    def test_two_stages_share_one(self):
        self.passes(self.write("t", f"""[vertex shader]
#version 430
{self.ARRAY}
in vec4 piglit_vertex;
void main() {{ gl_Position = piglit_vertex; blocks[1].a = 5u; }}
[fragment shader]
#version 430
{self.ARRAY}
void main() {{ blocks[0].b = 6u; }}
[test]
ssbo 1 8
ssbo 2 8
draw rect -1 -1 2 2
probe ssbo uint 2 0 == 5
probe ssbo uint 1 4 == 6
"""))

    def test_run_takes_the_array_whole(self):
        self.write("in", struct.pack("<4I", 1, 2, 3, 4))
        for kind in "buffer", "uniform":
            self.write("a.comp", f"""#version 430
                layout(local_size_x = 1) in;
                layout(binding = 1) {kind} A {{ uvec2 a; }} blocks[2];
                layout(binding = 0) buffer B {{ uint d; }};
                void main() {{ d = blocks[1].a.y; }}""")
            self.assertEqual(self.results("a.comp", "--set", "blocks[1].a=3,4")["d"], "4")
            for name in "1", "2", "blocks[1]":
                self.assertIn("give 'blocks'",
                              self.refusal("run", "a.comp", "--load", f"{name}=in", status=2))
        self.write("a.comp", self.read("a.comp").replace("uniform", "buffer"))
        self.assertEqual(self.results("a.comp", "--load", "blocks=in")["d"], "4")


class Run(Case):
    def test_an_image_by_its_name(self):
        self.write("in", struct.pack("<4I", 1, 2, 3, 4))
        for name in "picture", "0":
            self.lower("run", "image.comp", "--groups=1,2", "--size", f"{name}=2x2",
                       "--load", f"{name}=in", "--save", f"{name}=out")
            self.assertEqual((self.folder / "out").read_bytes(), struct.pack("<4I", 2, 3, 4, 5))

    def test_a_block_whose_name_has_dots(self):
        module = self.assemble("member-by-instance.spvasm", "vulkan1.2")
        for name in "params.gain", "gain", "type.PushConstant.Params.gain":
            self.assertEqual(self.results(module, "--set", f"{name}=2"), {"o": "2"})
        self.write("two", struct.pack("<f", 2))
        self.assertEqual(self.results(module, "--load", "params=two"), {"o": "2"})
        self.assertIn("unknown name", self.refusal("run", module, "--set", "params.Params.gain=2",
                                                   status=2))

    def test_blocks_with_one_binding(self):
        self.write("in", struct.pack("<4I", 10, 11, 12, 13))
        self.assertEqual(self.results("same-binding.comp")["d"], "5")
        self.lower("run", "same-binding.comp", "--load", "0=in", "--save", "0=out")
        self.assertEqual((self.folder / "out").read_bytes(), struct.pack("<4I", 10, 5, 12, 13))
        for name in "0", "a", "a4", "A", "A4":
            self.assertEqual(self.results("two-views.comp", "--load", f"{name}=in"), {"d": "11 11"})
        for options in ["--set", "a4=0,7,0,0"], ["--size", "0=16", "--set", "a[1]=7"]:
            self.assertEqual(self.results("two-views.comp", *options), {"d": "7 7"})

    def test_each_view_of_a_buffer_is_printed_by_its_own_layout(self):
        shader = self.write("views.comp", """#version 450
            layout(local_size_x = 1) in;
            struct Pair { uint x, y; };
            layout(binding = 0) buffer Words { uint first[4]; uint rest[]; } words;
            layout(binding = 0) buffer Pairs { Pair pairs[]; } other;
            void main() { words.first[0] = other.pairs[2].y; }""")
        self.write("in", struct.pack("<6I", *range(6)))
        self.assertEqual(self.results(shader, "--load", "other=in"), {
            "Words.first": "5 1 2 3", "Words.rest": "4 5",
            "Pairs.pairs[].x": "5 2 4", "Pairs.pairs[].y": "1 3 5"})

    def test_an_unknown_chip_gets_the_list_and_no_suggestion(self):
        for chip in "gfx908", "gfx90a", "GFX803", "gfx1030", "gxf900", "gfx310", "navi21", "906":
            refusal = self.refusal(f"--target={chip}", "plain.comp", status=2)
            self.assertIn("gfx6, gfx8, gfx9, gfx803, gfx900, gfx902, gfx906 and gfx90c", refusal)
            self.assertNotIn("mean", refusal)


class Render(Case):
    def picture(self, shader, *options):
        self.lower("render", shader, "--size=4x4", *options, "-o", "a.png")
        return (self.folder / "a.png").read_bytes()

    def plain(self, colour, declarations=""):
        return self.write("plain.frag", f"#version 450\n{declarations}\n"
                          f"layout(location = 0) out vec4 c; void main() {{ c = {colour}; }}")

    def test_the_colour_as_mesa_names_it(self):
        red = self.picture(self.plain("vec4(1, 0, 0, 1)"))
        self.write("t.ir", """((declare (shader_out) float gl_FragDepth)
            (declare (shader_out) int gl_FragStencilRefARB)
            (declare (shader_out) vec4 gl_out_FragData0)
            (function main (signature void (parameters)
              ((assign (x) (var_ref gl_FragDepth) (constant float (0)))
               (assign (x) (var_ref gl_FragStencilRefARB) (constant int (0)))
               (assign (xyzw) (var_ref gl_out_FragData0) (constant vec4 (1 0 0 1)))))))""")
        self.assertEqual(self.picture("t.ir"), red)

    def test_a_variable_named_main(self):
        ramp = self.picture(self.plain("vec4(gl_FragCoord.xy / 4.0, 0, 1)"))
        self.assertEqual(self.picture("toy-main-variable.frag"), ramp)
        self.write("toy", "#  version 300 es\nstruct S { vec2 main; }; /* void main() */\n"
                   "void mainImage (out vec4 c, vec2 p) { c = vec4(S(p).main / 4.0, 0, 1); }")
        self.assertEqual(self.picture("toy"), ramp)

    def test_a_toy_is_read_as_any_glsl(self):
        flat = self.picture(self.plain("vec4(1)"))
        self.write("toy", "#version 300 es /* two\nlines */\n// not yet: \\\nvoid main() {}\n"
                   "void main\\\nImage(out vec4 c, vec2 p) { c = vec4(1); }")
        self.assertEqual(self.picture("toy"), flat)
        self.write("toy", "void mainImage(out vec4 c, vec2 p) {}\n/* open")
        report = self.tool(COMMAND, "render", "toy", "-o", "a.png", status=1).stderr
        self.assertIn("toy:1:1: error: the comment after this line has no end", report)

    def test_words_that_later_versions_reserve(self):
        flat = self.picture(self.plain("vec4(0.5, 0.25, 1, 1)"))
        self.assertEqual(self.picture("toy-reserved.frag"), flat)
        self.write("toy", "void mainImage(out vec4 c, vec2 p) {"
                   "float a = 0.5, shared[1], buffer, b;"
                   "shared[0] = 0.25; buffer = 1.0; c = vec4(a, shared[0], buffer, 1); }")
        self.assertEqual(self.picture("toy"), flat)

    def test_conventions_of_the_fragment_coordinate(self):
        turned = self.picture(self.plain("vec4(vec2(-0.5, 3.5) + gl_FragCoord.xy * vec2(1, -1),"
                                         "0, 4) / 4"))
        layout = "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;"
        qualified = self.plain("vec4(gl_FragCoord.xy, 0, 4) / 4", layout)
        self.assertEqual(self.picture(qualified), turned)

    def test_loads_buffers_inputs_and_images(self):
        red = self.picture(self.plain("vec4(1, 0, 0, 1)"))
        self.write("red", struct.pack("<4f", 1, 0, 0, 1))
        for declaration, colour, more in [
                ("buffer B { vec4 v[]; };", "v[0]", []), ("in vec4 v;", "v", []),
                ("layout(rgba32f) uniform image2D v;", "imageLoad(v, ivec2(0))", ["--size=v=1x1"])]:
            self.assertEqual(self.picture(self.plain(colour, declaration), "--load=v=red", *more),
                             red)

    def test_each_round_starts_afresh(self):
        shader = self.plain("vec4(++n[int(gl_FragCoord.y) * 8 + int(gl_FragCoord.x)]) / 4",
                            "buffer B { uint n[64]; };")
        self.assertEqual(self.picture(shader, "--repeat=3"), self.picture(shader))


if __name__ == "__main__":
    unittest.main()
