"""Uses --texture, --sampler and --compare as a user would, also with Shadertoy's channels."""

import itertools
import random
import sys
import tempfile
import unittest
from pathlib import Path

import png_files
from common import call, program
from png_files import GREY, GREY_ALPHA, PALETTE, RGB, RGBA, Rows

COMMAND = program(sys.argv.pop(1))
COPY = """#version 450
uniform sampler2D t; out vec4 c; void main() { c = texelFetch(t, ivec2(gl_FragCoord), 0); }"""


def reds(*rows: list[int]) -> Rows:
    return [[(red, 0, 0, 255) for red in row] for row in rows]


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.numbers = itertools.count()

    def file(self, suffix: str, content: bytes) -> Path:
        path = self.folder / f"file{next(self.numbers)}.{suffix}"
        path.write_bytes(content)
        return path

    def pngs(self, *pictures: Rows) -> str:
        return ",".join(str(self.file("png", png_files.encode(rows))) for rows in pictures)

    def layers(self, *values: int) -> str:
        return self.pngs(*(reds([value]) for value in values))

    def expect(self, status: int, subcommand: str, shader: str, *options: object) -> str:
        result = call(COMMAND, subcommand, self.file("frag", shader.encode()), *options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr if status else result.stdout

    def values(self, uniforms: str, expressions: list[str], *options: str) -> list[int]:
        """Gives the first component of each expression, as a byte."""
        elements = ", ".join(f"int(round(255.0 * {each}.x))" for each in expressions)
        shader = f"""#version 450
            {uniforms}; layout(location = 0) out int v[{len(expressions)}];
            void main() {{ v = int[]({elements}); }}"""
        return [int(word) for word in self.expect(0, "run", shader, *options).split()[2:]]

    def render(self, shader: str, *options: str) -> Rows:
        self.expect(0, "render", shader, *options, "-o", self.folder / "out.png")
        return png_files.read(self.folder / "out.png")


class Textures(InFolder):
    def test_every_kind_of_file_comes_out_upright(self) -> None:
        generator = random.Random(1)
        palette = [tuple(generator.randbytes(4)) for _ in range(16)]
        chunks = {"PLTE": bytes(value for entry in palette for value in entry[:3]),
                  "tRNS": bytes(entry[3] for entry in palette)}
        sources = {GREY: [0, 0, 0], GREY_ALPHA: [0, 0, 0, 1], RGB: [0, 1, 2], RGBA: [0, 1, 2, 3],
                   PALETTE: [0]}
        for kind, depth, interlaced in [
                (GREY, 1, False), (GREY, 4, True), (GREY, 16, False), (GREY_ALPHA, 8, False),
                (PALETTE, 4, True), (RGB, 8, False), (RGB, 16, True), (RGBA, 16, False)]:
            stored = [[tuple(generator.getrandbits(depth) for _ in set(sources[kind]))
                       for _ in range(11)] for _ in range(9)]
            expected = [[palette[pixel[0]] if kind == PALETTE else
                         (*(round(pixel[i] * 255 / (2**depth - 1)) for i in sources[kind]), 255)[:4]
                         for pixel in row] for row in stored]
            file = self.file("png", png_files.encode(stored, kind, depth, interlaced,
                                                     **(chunks if kind == PALETTE else {})))
            self.assertEqual(self.render(COPY, "--size=11x9", f"--texture=t={file}"), expected,
                             (kind, depth))

    def test_the_words_of_a_sampler(self) -> None:
        texture = "--texture=t=" + self.pngs(reds([0, 40, 120, 240]))
        lookups = [f"textureLod(t, vec2({s}, 0.5), {lod})"
                   for s, lod in [(0.4375, 0), (1.375, 0), (0.375, 2)]]
        for words, expected in [("", [60, 40, 100]), ("mipmap,repeat", [60, 40, 100]),
                                ("linear,clamp", [60, 240, 40]), ("nearest,mirror", [40, 120, 40]),
                                ("srgb,nearest", [5, 5, 5])]:
            options = [texture] + [f"--sampler=t={words}"] * bool(words)
            self.assertEqual(self.values("uniform sampler2D t", lookups, *options), expected, words)

    def test_levels_are_means(self) -> None:
        fetches = [f"texelFetch(t, ivec2({x}, 0), {level})"
                   for x, level in [(0, 1), (1, 1), (0, 2)]]
        odd = self.pngs(reds([8, 40, 255, 0, 0], [0, 0, 255, 80, 160]))
        self.assertEqual(self.values("uniform sampler2D t", fetches, f"--texture=t={odd}"),
                         [16, 50, 33])
        # Half of white's light; the mean of the bytes would give 55.
        self.assertEqual(self.values("uniform sampler2D t", fetches[:1], "--sampler=t=srgb",
                                     "--texture=t=" + self.pngs(reds([0, 255]))), [128])

    def test_helpers_fill_the_last_quad(self) -> None:
        shader = """#version 450
            uniform sampler2D t; in vec2 uv; out float red; buffer B { int runs; };
            void main() { red = texture(t, uv).r; atomicAdd(runs, 1); if (red < 0.0) discard; }"""
        options = ["--texture=t=" + self.pngs(reds([0, 0, 0, 255])), "--set=uv=0.875,0.5",
                   f"--save=discarded={self.folder / 'flags'}"]
        for count, target in [(1, "interp"), (1, "gfx9"), (2, "host"), (7, "host")]:
            lines = self.expect(0, "run", shader, *options, f"--count={count}", "--target", target)
            self.assertCountEqual(lines.splitlines(), ["red =" + " 1" * count, f"runs = {count}"])
            self.assertEqual((self.folder / "flags").read_bytes(), bytes(4 * count))

    def test_layers_faces_and_slices(self) -> None:
        wide = self.pngs(reds([10, 30]), reds([100, 200]))
        self.assertEqual(self.values(
            "uniform sampler2DArray a; uniform sampler3D s; uniform samplerCube c",
            ["texelFetch(a, ivec3(1, 0, 1), 0)", "texelFetch(a, ivec3(0, 0, 1), 1)",
             "texelFetch(s, ivec3(0, 0, 1), 0)", "texelFetch(s, ivec3(0), 1)",
             "texture(c, vec3(-1, 0, 0))", "texture(c, vec3(0, 0, 1))"],
            f"--texture=a={wide}", f"--texture=s={wide}",
            "--texture=c=" + self.layers(1, 2, 3, 4, 5, 6)), [200, 150, 100, 85, 2, 5])

    def test_an_array_and_its_elements(self) -> None:
        for zero in "0", "zero":
            self.assertEqual(self.values(
                "uniform int zero; uniform sampler2D maps[3]",
                [f"texture(maps[{zero} + {i}], vec2(0))" for i in range(3)],
                "--texture=maps[1]=" + self.layers(7), "--texture=maps=" + self.layers(9)),
                [9, 7, 9])

    def test_a_separate_sampler(self) -> None:
        self.assertEqual(self.values(
            "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s",
            ["texture(sampler2D(t, s), vec2(1.25))"], "--sampler=s=clamp",
            "--texture=t=" + self.pngs(reds([3, 8]))), [8])

    def test_an_external_texture_in_old_es(self) -> None:
        shader = """#version 100
            #extension GL_OES_EGL_image_external : require
            uniform samplerExternalOES t; void main() { gl_FragColor = texture2D(t, vec2(0)); }"""
        self.assertEqual(self.render(shader, "--size=1x1", "--texture=t=" + self.layers(7)),
                         reds([7]))

    def test_bad_input_is_named(self) -> None:
        shader = """#version 450
            layout(binding = 0) uniform sampler2D plain;
            layout(binding = 1) uniform samplerCube sky;
            layout(binding = 2) uniform texture1D ramp; layout(binding = 3) uniform sampler lone;
            layout(location = 0) out vec4 c;
            void main() { c = texture(plain, c.xy) + texture(sky, c.xyz) +
                              texture(sampler1D(ramp, lone), c.x); }"""
        dot, tall = self.layers(0), self.pngs(reds([0], [0]))
        text, cut = self.file("png", b"no picture"), self.file("png", Path(dot).read_bytes()[:-14])
        for status, option, named in [
                (1, f"--texture=plain={text}", f"{text}: .*Not a PNG"),
                (1, f"--texture=plain={cut}", f"{cut}: .*ends too early"),
                (1, "--texture=plain=absent.png", "absent.png"),
                (1, f"--texture=sky={dot},{tall}" + f",{dot}" * 4, f"{tall}: .*1x2.*1x1"),
                (1, f"--texture=sky={tall}" + f",{tall}" * 5, f"{tall}: .*square"),
                (1, f"--texture=ramp={tall}", f"{tall}: .*height"),
                (2, f"--texture=sky={dot}", "'sky' takes 6"),
                (2, f"--texture=plain={dot},{dot}", "'plain' has no layers"),
                (2, f"--texture=plane={dot}", "'plane'; did you mean 'plain'"),
                (2, f"--texture=iChannel0={dot}", "'iChannel0'"),
                (2, f"--texture=lone={dot}", "'lone' is a lone sampler"),
                (2, "--texture=plain", "NAME=FILE"),
                (2, "--sampler=plain=linear,cubic", "unknown word 'cubic'"),
                (2, "--sampler=plain=linear,nearest", "'nearest' would undo"),
                (2, "--sampler=ramp=clamp", "'ramp' has no sampler"),
                (2, "--sampler=ski=clamp", "'ski'; did you mean 'sky'"),
                (2, "--tolerance=1", "--compare")]:
            errors = self.expect(status, "render", shader, option, "-o", self.folder / "out.png")
            self.assertRegex(errors, named)
            self.assertFalse((self.folder / "out.png").exists())
        self.expect(2, "render", shader, f"--texture=plain={dot}", "-o", dot)


class Compare(InFolder):
    def test_it_says_where_and_by_how_much(self) -> None:
        options = ["--size=3x2", "--texture=t=" + self.pngs(reds([1, 2, 3], [4, 5, 6])),
                   "--compare=" + self.pngs(reds([1, 4, 3], [4, 5, 1]))]
        self.expect(0, "render", COPY, *options, "--tolerance=5")
        self.assertRegex(self.expect(1, "render", COPY, *options, "--tolerance=4"),
                         r"1 of 6 pixels .* 5, at \(2, 1\).*expected 1 0 0 255, drawn 6 0 0 255")
        self.assertIn("2 of 6", self.expect(1, "render", COPY, *options, "-o", self.folder / "o"))
        self.assertEqual(png_files.read(self.folder / "o"), reds([1, 2, 3], [4, 5, 6]))
        self.assertIn("3x2", self.expect(1, "render", COPY, *options, "--size=2x3"))


class Shadertoy(InFolder):
    def colour(self, body: str, *options: str) -> tuple[int, ...]:
        shader = "float slice(sampler3D s) { return texture(s, vec3(0.75)).r; }\n" \
                 f"void mainImage(out vec4 c, vec2 p) {{ c = {body}; }}"
        return self.render(shader, "--size=1x1", *options)[0][0][:3]

    def test_channels_have_the_types_that_the_shader_uses(self) -> None:
        body = "vec4(texture(iChannel0, vec3(0, 1, 0)).r, texture(iChannel1, p).r, " \
               "slice(iChannel3), 1)"
        six = self.layers(1, 2, 3, 4, 5, 6)
        self.assertEqual(self.colour(body), (0, 0, 0))
        self.assertEqual(self.colour(body, f"--texture=iChannel0={six}",
                                     f"--texture=iChannel3={six}",
                                     "--texture=iChannel1=" + self.layers(9)), (3, 9, 5))

    def test_or_that_the_files_imply(self) -> None:
        self.assertEqual(self.colour("texture(iChannel2, vec3(0.75))",
                                     "--texture=iChannel2=" + self.layers(1, 2)), (2, 0, 0))

    def test_the_sites_uniforms(self) -> None:
        self.assertEqual(self.colour(
            "vec4(iChannelResolution[1].x, iChannelResolution[3].y, 1.0 / iTimeDelta, 1) / 255.0 "
            "+ texture(iChannel1, p) + iMouse + iDate + iChannelTime[2] + float(iFrame)",
            "--texture=iChannel1=" + self.pngs(reds([0] * 5)),
            "--texture=iChannel3=" + self.pngs(reds([0], [0]))), (5, 2, 60))

    def test_main_image_as_people_write_it(self) -> None:
        head, body = "void mainImage(out vec4 O, vec2 U)", "{ O = U.xxxx * 0.4; }\n"
        main = "void main() { mainImage(gl_FragColor, vec2(1)); }\n"
        for grey, shader in [
                (51, "\ufeff// Caf\u00e9\r\n#define A \\\r\n  0.2\r\n" + head + "{ O += A; }\r\n"),
                (51, "#define mainImage(O, u) vec2 U = u * iResolution.xy; \\\n O += U.x * .4 //"),
                (51, "#define mainImage paint\nvoid paint(out vec4 O, vec2 U)" + body),
                (102, "#define mainImage once(out vec4 O, vec2 U); \\\n"
                      f"{head} {{ once(O, U); O *= 2.0; }} void once\n" + head + body),
                (51, f"{head}{body}#ifdef ELSEWHERE\n{main}#endif"),
                (102, f"{head}{body}#ifndef ELSEWHERE\n{main}#endif")]:
            self.assertEqual(self.render(shader, "--size=1x1")[0][0][:3], (grey,) * 3, shader)

    def test_errors_in_those_are_on_their_lines(self) -> None:
        image = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }\n"
        for shader in ["\n\n#define mainImage(O, U) O = no\n\n",
                       "float t = iTime;\n\nfloat x = no;\n#if 0\nvoid main() {}\n#endif\n" + image,
                       image + "#if 1\nvoid main() { no; }\n#endif"]:
            errors = self.expect(1, "render", shader, "-o", self.folder / "o")
            self.assertRegex(errors, "frag:3:.*'no'")

    def test_a_later_error_is_not_blamed_on_a_channel(self) -> None:
        shader = "void mainImage(out vec4 c, vec2 p) {\nc = texture(iChannel0, p.xxy);\nc = no; }"
        self.assertRegex(self.expect(1, "render", shader, "-o", self.folder / "o"), "frag:3:.*'no'")


if __name__ == "__main__":
    unittest.main()
