"""What `test` says of scripts that are wrong, or that ask for what it does not do."""

import unittest

from support import COMMAND, Case

TEST = """[require]
GLSL >= 1.50
SIZE 8 8
{require}
[vertex shader]
in vec4 piglit_vertex;
in mat2 m;
void main() {{ gl_Position = piglit_vertex + m[1].x; }}
[fragment shader]
uniform sampler2D map;
uniform B {{ vec2 v; }} blocks[2];
uniform float f;
out vec4 c;
void main() {{ c = texture(map, blocks[1].v) + f; }}
{sections}
[test]
{commands}
"""
UNKNOWN = "is unknown or not supported"
CORNERS = "[vertex data]\npiglit_vertex/float/2\n0 0\n1 0\n0 1"
INCLUDES = """[shader include]
 /a/b.h \t
void f() {}
[shader include paths]
  /a \r
[fragment shader]
#extension GL_ARB_shading_language_include : require
#include <b.h>"""
GREY = """[fragment shader specializations]
float 3 0.25
[fragment shader spirv]
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %colour
OpExecutionMode %main OriginLowerLeft
OpDecorate %colour Location 0
OpDecorate %grey SpecId 3
%void = OpTypeVoid  %function = OpTypeFunction %void
%float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4
%pointer = OpTypePointer Output %vec4
%colour = OpVariable %pointer Output
%grey = OpSpecConstant %float 1
%main = OpFunction %void None %function
%start = OpLabel
%value = OpCompositeConstruct %vec4 %grey %grey %grey %grey
OpStore %colour %value
OpReturn
OpFunctionEnd"""

# The last command of each is the one that fails.
BAD_COMMANDS = [
    ("draw elements GL_TRIANGLES 3", UNKNOWN),
    ("draw rect textured -1 -1 2 2", UNKNOWN),
    ("draw arrays GL_CIRCLES 0 3", UNKNOWN),
    ("fb ms GL_RGBA8 8 8 4", UNKNOWN),
    ("texture rgbw 0 (2, 2)\ntexparameter 2D min blurred", UNKNOWN),
    ("texture checkerboard 0 1 (2, 2) (0, 0, 0, 0) (1, 1, 1, 1)", UNKNOWN),
    ("fb tex 2d 0 0 0 0 0 0 0 0 0", UNKNOWN),
    ("memory barrier", UNKNOWN),
    ("frustum -1 1 -1 1 1", "expected a number, found the end of the line"),
    ("viewport indexed 16 0 0 1 1", "an integer from 0 to 15"),
    ("clip plane 8 0 0 0 0", "an integer from 0 to 7"),
    ("xfb buffer object 4 16", "an integer from 0 to 3"),
    ("texture rgbw 64 (2, 2)", "an integer from 0 to 63"),
    ("uniform float f 0x100000000", "a value of type float"),
    ("ortho 1 1 0 1", "enclose nothing"),
    ("frustum -1 1 -1 1 0 1", "enclose nothing"),
    ("patch parameter vertices 33", "at most 32"),
    ("texture junk 2DArray 0 (4096, 4096, 4096)", "larger than"),
    ("texture storage 0 2D GL_RGBA8 (3 4 4)\ntexture storage 0 2D GL_RGBA8 (4 4 4)",
     "fewer levels"),
    ("texture storage 0 3D GL_RGBA8 (1 4 4)", "another number of extents"),
    ("texture storage 0 Cube GL_RGBA8 (1 4 8)", "six square faces"),
    ("texture storage 0 CubeArray GL_RGBA8 (1 4 4 7)", "six square faces"),
    ("texture rgbw 0 (2, 2) GL_RGBA4", "the format GL_RGBA4 is not supported"),
    ("texture integer 0 (2, 2) (0, 0) GL_RGBA8", "the format GL_RGBA8 is not supported"),
    ("texture rgbw 0 (2, 2)\ntexparameter 3D mag linear", "unit 0 has no such texture"),
    ("texture rgbw 0 (2, 2)\nimage texture 0 GL_R32F", "the texture's own format"),
    ("texture integer 0 (2, 2) (0, 0) GL_R32I\ndraw rect -1 -1 2 2", "holds int"),
    ("image texture 3 GL_RGBA8", "unit 3 has no texture"),
    ("texture rgbw 0 (2, 2)\nfb tex slice 2D 0 40 0", "no such slice"),
    ("texture rgbw 2DArray 0 (2, 2, 2)\nfb tex slice 2DArray 0 0 2", "no such slice"),
    ("texture rgbw 0 (2, 2)\ntexture rgbw 1 (1, 1)\nfb tex 2d 0 1", "different sizes"),
    ("texture rgbw 0 (2, 2)\nfb draw tex 2d 0\nblit color linear", "blends pixels"),
    ("blit color nearest", "cannot blit"),
    ("texture rgbw 0 (2, 2)\nfb tex 2d 0\nprobe rgb 2 0 0 0 0", "outside the 2x2 pixels"),
    ("uniform float g 1", "no shader has this uniform"),
    ("uniform float 7 1", "no shader has this uniform"),
    ("ubo array index 2\nuniform vec2 B.v 0 0", "no shader has this uniform"),
    ("block binding 0\nblock offset 0\nuniform vec2 misspelt 0 0", "no shader has this"),
    ("uniform float map 1", "another type"),
    ("uniform vec3 B.v 1 2 3", "another type"),
    ("atomic counter buffer 1 2\natomic counter 1 2 7", "only 8 bytes"),
    ("ssbo 0 8\nssbo 0 subdata int64 0 -1\nprobe ssbo uint64 0 0 == 1",
     "observed: 18446744073709551615"),
    ("probe xfb buffer float 0 0 0", "only 0 bytes"),
    ("verify query_object GL_PRIMITIVES_GENERATED 0", "no `xfb draw arrays`"),
    ("draw instanced rect 2000000000 0 0 1 1", "the instances have more than"),
    ("draw rect patch -1 -1 2 2", "patches"),
    ("compute 1 1 1", "no compute shader"),
    ("endlist", "no list is open"),
    ("newlist GL_COMPILE\ncalllist", "a list is open"),
    ("newlist GL_COMPILE\nclear", "not supported in a list"),
    ("link error", "the program links"),
    ("clear depth 0.25\nclear\nprobe depth 0 0 0.5", "expected: 0.5\n  observed: 0.25"),
    ("xfb draw arrays GL_POINTS 0 2\nverify query_object GL_PRIMITIVES_GENERATED 3",
     "expected: 3\n  observed: 2"),
]

BAD_VERTICES = [
    ("m/float\n0", "expected name/type/count for 'm'"),
    ("m/quad/2\n0 0", "type quad/2 is not supported"),
    ("m/float/mat2/x\n0 0", "expected a matrix's column"),
    ("m/float/2\n0 0 0", "expected 2, found 3"),
    ("m/ubyte/1\n256", "a value of type uint8_t"),
    ("m/float/mat2/2\n0 0", "no input for the column 'm'"),
    ("other/float/1\n0", "no input for the column 'other'"),
    ("m/float/2", "there are only 0 vertices"),
]


def script(commands, require="", sections=""):
    return TEST.format(commands=commands, require=require, sections=sections)


class Language(Case):
    def report(self, status, commands, **parts):
        self.write("t", script(commands, **parts))
        return self.tool(COMMAND, "test", "t", status=status).stdout

    def check_failures(self, texts, causes):
        """Runs the tests in one call, and gives the line at which each has failed."""
        names = [self.write(f"t{i}", text) for i, text in enumerate(texts)]
        reports = self.tool(COMMAND, "test", *names, status=1).stdout.split("FAIL ")[1:]
        self.assertEqual([report.split(":")[0] for report in reports], names)
        for report, cause in zip(reports, causes):
            self.assertIn(cause, report)
        return [int(report.split(":")[1]) for report in reports]

    def test_a_bad_command_is_named_with_its_line(self):
        texts = [script(commands) for commands, _ in BAD_COMMANDS]
        lines = self.check_failures(texts, [cause for _, cause in BAD_COMMANDS])
        self.assertEqual(lines, [text.count("\n") for text in texts])

    def test_bad_vertex_data(self):
        texts = [script("draw arrays GL_POINTS 0 1", sections="[vertex data]\n" + data)
                 for data, _ in BAD_VERTICES]
        self.check_failures(texts, [cause for _, cause in BAD_VERTICES])

    def test_requirements(self):
        for line, verdict in [("INT GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS >= 8", "1 passed"),
                              ("/* a remark\nGL_none */", "1 passed"),
                              ("INT GL_MAX_TESS_GEN_LEVEL >= 64", "1 passed"),
                              ("INT GL_MAX_PATCH_VERTICES > 32", "1 skipped"),
                              ("INT GL_MAX_SAMPLES >= 2", "1 skipped"),
                              ("ARB_vertex_program", "1 skipped")]:
            self.assertIn(verdict, self.report(0, "link success", require=line))
        self.assertIn("unknown requirement", self.report(1, "", require="INT GL_MAX_WHAT >= 1"))
        self.assertIn("requires GL_ARB_fragment_program",
                      self.report(0, "", sections="[fragment program]\n!!ARBfp1.0"))

    def test_spirv_takes_the_place_of_glsl_only_if_required(self):
        commands = "draw rect -1 -1 2 2\nprobe all rgb 0.25 0.25 0.25"
        self.report(0, commands, require="SPIRV YES", sections=GREY)
        self.assertIn("observed: 0 0 0", self.report(1, commands, sections=GREY))
        for old, new, cause in [("OpStore", "OpStow", "FAIL t:32: Invalid Opcode name 'OpStow'"),
                                ("3 0.25", "3", "FAIL t:16: expected a type, an id and a value"),
                                ("3 0.25", "4 0.25", "FAIL t:")]:
            self.assertIn(cause, self.report(1, "link success", require="SPIRV ONLY",
                                             sections=GREY.replace(old, new)))

    def test_pixels_that_a_clear_leaves_are_drawn(self):
        self.report(0, "uniform float f 1\ndraw rect -1 -1 2 2\nclear\nprobe rgb 3 3 1 1 1")

    def test_all_pixels_are_drawn_if_none_is_probed(self):
        endless = "while (gl_FragCoord.xy == vec2(5.5)) c += f; }"
        self.write("t", script("draw rect -1 -1 2 2").replace("+ f; }", "+ f; " + endless))
        self.assertIn("stopped after 99 loop iterations",
                      self.tool(COMMAND, "test", "--loop-budget=99", "t", status=1).stdout)

    def test_blanks_around_a_path_mean_nothing(self):
        self.report(0, "link success", sections=INCLUDES)

    def test_a_list_draws_when_it_is_called(self):
        self.report(0, "newlist GL_COMPILE\nuniform float f 1\ndraw arrays GL_TRIANGLES 0 3\n"
                    "endlist\nprobe all rgb 0 0 0\ncalllist\nprobe rgb 4 4 1 1 1", sections=CORNERS)


if __name__ == "__main__":
    unittest.main()
