"""Uses run, test and render as a user would."""

import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import png_files
from common import DATA, call, program

COMMAND = program(sys.argv.pop(1))
EXAMPLES = DATA.parent.parent / "examples" / "shaders"

INPUTS_AND_OUTPUTS = """
(declare (uniform) mat2 turn)
(declare (uniform) float scale) (constant float (0.5))
(declare (shader_in) vec2 p)
(declare (shader_in) mat3 frame)
(declare (shader_out) vec2 q)
(declare (shader_out) vec3 last)
(function main (signature void (parameters) (
  (assign (xy) (var_ref q)
    (expression vec2 * (var_ref scale) (expression vec2 * (var_ref turn) (var_ref p))))
  (assign (xyz) (var_ref last) (array_ref (var_ref frame) (constant int (2)))))))
"""
BUFFERS = """#version 450
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 3) buffer Counts { uint counts[]; } totals;
layout(binding = 4) buffer Step { uint step; };
layout(r8ui, binding = 0) uniform uimage2D marks;
void main() {
    atomicAdd(totals.counts[gl_WorkGroupID.y], step);
    imageStore(marks, ivec2(gl_GlobalInvocationID), uvec4(gl_LocalInvocationIndex));
}
"""


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def expect(self, status: int, *words: object) -> subprocess.CompletedProcess[str]:
        result = call(COMMAND, words[0], "--target=interp", *words[1:])
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result


class Run(InFolder):
    def test_prints_outputs_and_keeps_initialisers(self) -> None:
        result = self.expect(0, "run", self.file("a.ir", INPUTS_AND_OUTPUTS),
                             "--set", "turn=0,1,-1,0", "--set", "p=0.2,0x40400000")
        self.assertEqual(result.stdout, "q = -1.5 0.1\nlast = 0 0 0\n")

    def test_files_of_values_have_no_padding(self) -> None:
        frames = self.file("frames", struct.pack("<18f", *range(18)))
        result = self.expect(0, "run", self.file("a.ir", INPUTS_AND_OUTPUTS), "--count=2",
                             "--load", f"frame={frames}", "--save", f"last={self.folder}/last")
        self.assertEqual(struct.unpack("<6f", (self.folder / "last").read_bytes()),
                         (6, 7, 8, 15, 16, 17))
        self.assertEqual(result.stdout, "q = 0 0 0 0\n")

    def test_finds_a_buffer_by_any_of_its_names(self) -> None:
        shader = self.file("a.comp", BUFFERS)
        for name in ("3", "Counts", "totals", "counts", "totals.counts"):
            result = self.expect(0, "run", shader, "--groups=3,2,1", "--repeat=2", "--threads=3",
                                 "--size", f"{name}=8", "--set", "step=5",
                                 "--size", "marks=3x2", "--save", f"marks={self.folder}/marks")
            self.assertEqual(result.stdout, "Counts.counts = 60 60\n")
        self.assertEqual(list((self.folder / "marks").read_bytes()), [0, 1, 0, 2, 3, 2])

    def test_wrong_calls_are_explained(self) -> None:
        shader = self.file("a.ir", INPUTS_AND_OUTPUTS)
        for status, option, value, message in [
            (2, "--set", "scael=1", "did you mean 'scale'"),
            (2, "--set", "p=1", "expected 2, found 1"),
            (2, "--set", "p=1,two", "found 'two'"),
            (2, "--set", "p", "expected NAME=VALUE"),
            (1, "--load", f"p={self.file('short', 'abc')}", "expected 8, found 3"),
        ]:
            self.assertIn(message, self.expect(status, "run", shader, option, value).stderr)

    def test_a_runaway_loop_leaves_no_output(self) -> None:
        shader = self.file("a.ir", "(declare (shader_out) int n)"
                           "(function main (signature void (parameters) ((loop ()))))")
        result = self.expect(1, "run", shader, "--save", f"n={self.folder}/n")
        self.assertIn("--loop-budget", result.stderr)
        self.assertFalse((self.folder / "n").exists())


class Test(InFolder):
    def test_reports_failures_and_skips(self) -> None:
        good = (EXAMPLES / "unpack-colour.shader_test").read_text()
        files = {
            "crlf": good.replace("\n", "\r\n"),
            "probe": good.replace("rgba 1.0 0.5", "rgba 1.0 0.25"),
            "syntax": good.replace("unpackUnorm4x8", "unpack"),
            "uniform": good.replace("packed_colour 0x", "colour 0x"),
            "requirement": good.replace("GLSL >= 4.00", "GL_NV_unheard_of"),
            "command": good + "enable GL_BLEND\n",
        }
        result = self.expect(1, "test", *(self.file(name, text) for name, text in files.items()))
        lines = result.stdout.replace(f"{self.folder}/", "").splitlines()
        self.assertTrue(lines.pop(3).startswith("FAIL syntax:15: "), result.stdout)
        self.assertEqual(lines, [
            "FAIL probe:21: probe all rgba 1.0 0.25 0.0 1.0: at pixel (0, 0)",
            "  expected: 1 0.25 0 1",
            "  observed: 1 0.501961 0 1",
            "FAIL uniform:19: uniform uint colour 0xff0080ff: no shader has this uniform",
            "SKIP requirement:4: the test requires GL_NV_unheard_of",
            "FAIL command:22: the command 'enable GL_BLEND' is unknown or not supported",
            "1 passed, 4 failed, 1 skipped",
        ])

    def test_a_listed_failure_that_passes_is_an_error(self) -> None:
        listed = self.file("listed", "unpack-colour  for no reason\n")
        result = self.expect(1, "test", f"--expect-failures={listed}",
                             EXAMPLES / "unpack-colour.shader_test")
        self.assertIn("XPASS", result.stdout)

    def test_language(self) -> None:
        """These pass under piglit's shader_runner on llvmpipe too."""
        files = sorted((Path(__file__).parent / "language").glob("*.shader_test"))
        for target in "interp", "host", "gfx9":
            self.assertEqual(self.expect(0, "test", f"--target={target}", *files).stdout,
                             f"{len(files)} passed, 0 failed, 0 skipped\n")

    def test_rasteriser(self) -> None:
        files = sorted((Path(__file__).parent / "rasteriser").glob("*.shader_test"))
        self.assertEqual(self.expect(0, "test", *files).stdout,
                         f"{len(files)} passed, 0 failed, 0 skipped\n")


class Render(InFolder):
    def render(self, text: str, *options: str) -> png_files.Rows:
        self.expect(0, "render", self.file("a.glsl", text), *options, "-o", self.folder / "a.png")
        return png_files.read(self.folder / "a.png")

    def test_shadertoy_as_pasted(self) -> None:
        rows = self.render("""// No main() here.
            void mainImage(out vec4 colour, in vec2 at) {
                colour.rgb = vec3(floor(at), iTime + iResolution.x) / 255.0;
            }""", "--size=11x10", "--set", "iTime=4")
        self.assertEqual(rows, [[(x, 9 - y, 15, 255) for x in range(11)] for y in range(10)])

    def test_inputs_span_the_picture_and_discards_are_clear(self) -> None:
        rows = self.render("""varying vec2 uv; varying float blue;
            void main() { if (uv.x > 0.5) discard; gl_FragColor = vec4(uv, blue, 0.2); }""",
                           "--size=2x1", "--set", "blue=1")
        self.assertEqual(rows, [[(64, 128, 255, 51), (0, 0, 0, 0)]])

    def test_errors_are_on_the_users_lines(self) -> None:
        for statement, message in [("c = nothing;", "nothing"),
                                   ("c = texture(iChannel4, p);", "iChannel4")]:
            shader = self.file("a.glsl", f"void mainImage(out vec4 c, vec2 p)\n{{\n{statement}\n}}")
            errors = self.expect(1, "render", shader, "-o", self.folder / "a.png").stderr
            self.assertRegex(errors, f"a.glsl:3.*{message}")
            self.assertFalse((self.folder / "a.png").exists())

    def test_the_example_shines_in_the_middle(self) -> None:
        rows = self.render((EXAMPLES / "lantern.frag").read_text(), "--size=24x10")
        self.assertGreater(rows[4][12][0], 2 * rows[0][0][0])


if __name__ == "__main__":
    unittest.main()
