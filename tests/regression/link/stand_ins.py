"""What `link` puts in place of a feature that a target lacks does what the feature does."""
import struct
import unittest

from host import COVER, PLAIN_VERTEX, TARGETS, VULKAN_COVER, LinkCase, Program, device

import drivers
import scene

CLIP_DISTANCE0, TEXTURE_1D, RED, R32F = 0x3000, 0x0de0, 0x1903, 0x822e

# The triangle's corners lie at different depths, so that perspective shows.
SLANTED = f"{COVER} gl_Position *= float(1 + 3 * gl_VertexID);"


def fragment(declarations: str, value: str) -> str:
    return f"{declarations}\nlayout(location = 0) out vec4 o; void main() {{ o = vec4({value}); }}"


def bits(number: int) -> float:
    return float(struct.unpack("f", struct.pack("i", number))[0])


class Rasteriser(LinkCase):
    def assert_draws_as_written(self, vert: str, frag: str, planes: int = 0) -> None:
        gl, output = device().gl, self.linked("webgl2", "330", vert=vert, frag=frag)
        enabled = [CLIP_DISTANCE0 + i for i in range(8) if planes >> i & 1]
        for plane in enabled:
            gl.glEnable(plane)
        original = Program(dict(vert=self.read("a.vert"), frag=self.read("a.frag"))).picture()
        for plane in enabled:
            gl.glDisable(plane)
        program = Program(output)
        if planes:
            program.set("gll_DisabledClipDistances", ~planes, scalar="i")
        self.assertFalse(original.is_blank)
        self.assertEqual(original.differences(program.picture()), 0)

    def test_noperspective(self) -> None:
        block = "B { noperspective vec2 a; float b; noperspective float c[2]; };"
        self.assert_draws_as_written(
            f"out {block} noperspective out float unread; void main() {{ {SLANTED}"
            "a = vec2(gl_VertexID, 2 - gl_VertexID); b = a.x; c = float[](0, 5 * a.y);"
            "unread = 1; if (gl_VertexID == 1) return; a.y += 1; }",
            fragment(f"in {block}", "a, b, c[1]"))

    def test_whole_pixel_centres(self) -> None:
        self.assert_draws_as_written(PLAIN_VERTEX, fragment(
            "layout(pixel_center_integer) in vec4 gl_FragCoord;", "gl_FragCoord"))

    def test_the_host_chooses_the_planes_that_clip(self) -> None:
        for planes in range(1, 4):
            self.assert_draws_as_written(
                f"void main() {{ {COVER} gl_ClipDistance[0] = gl_Position.x;"
                f"gl_ClipDistance[1] = 0.5 - gl_Position.y; {SLANTED.replace(COVER, '')} }}",
                fragment("", "1"), planes)

    def test_at_first_every_plane_clips(self) -> None:
        for distance, red in [(1, 7), (-1, 0)]:
            self.draws((red, 0, 0, 0), ["webgl2"], also_alone=False,
                       frag=fragment("", "7, 0, 0, 0"),
                       vert="out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; };"
                            f"void main() {{ {VULKAN_COVER} gl_ClipDistance[0] = {distance}; }}")


class InitialValues(LinkCase):
    STAGES = dict(
        vert=f"uniform float k; out float v; void main() {{ v = k; {COVER} }}",
        frag=fragment("uniform float k = 2, w[2] = float[](3, 4), z = 0; in float v;",
                      "v, w[0], w[1], k + z"))

    def test_they_hold_until_the_host_sets_others(self) -> None:
        for target in TARGETS:
            program = Program(self.linked(target, "330", **self.STAGES))
            self.assertEqual(program.pixel(), (2, 3, 4, 2))
            program.set("k", 5)
            program.set("w[1]", 6)
            self.assertEqual(program.pixel(), (5, 3, 6, 5))

    def test_zeros_can_be_meant(self) -> None:
        program = Program(self.linked("webgl2", "330", **self.STAGES))
        program.set(self.entry("gll_k_is_set")["new"]["name"], 1, scalar="i")
        self.assertEqual(program.pixel(), (0, 3, 4, 0))


class Words(LinkCase):
    BLOCK = """#extension GL_EXT_scalar_block_layout : require
        struct S { float x; vec2 y; };
        layout(scalar, binding = 0) uniform U {
            int n; vec3 v; float w[3]; S s[2]; layout(row_major) mat2x3 m; bool on;
        } u;
        float sum(S s) { return s.x + s.y.y; }"""

    def test_members_are_read_from_their_offsets(self) -> None:
        """Each float holds the index of its word."""
        for value, pixel in [
            ("u.v, u.w[u.n]", (1, 2, 3, 5)),
            ("u.s[u.n].y, sum(u.s[u.n]), u.on", (11, 12, 22, 1)),
            ("u.m[u.n], u.s[0] == S(7, vec2(8, 9))", (14, 16, 18, 1)),
        ]:
            for target in TARGETS:
                program = Program(self.linked(target, vert=f"void main() {{ {VULKAN_COVER} }}",
                                              frag=fragment(self.BLOCK, value)))
                program.fill("U", bits(1), *range(1, 20))
                self.assertEqual(program.pixel(), pixel)


class Textures(LinkCase):
    def test_a_row_stands_for_a_1d_texture(self) -> None:
        gl, texels = device().gl, scene.pack("f", [1, 2, 4, 8])
        output = self.linked("webgl2", "330", vert=PLAIN_VERTEX, frag=fragment(
            "uniform sampler1D t; float at(sampler1D s, float x) { return texture(s, x).x; }",
            "at(t, gl_FragCoord.x / 16) + textureProj(t, gl_FragCoord.yx).x, textureSize(t, 0),"
            "texelFetchOffset(t, 1, 0, 2).x, textureGradOffset(t, 0.3, 0.01, 0.01, 1).x"))
        original = dict(vert=self.read("a.vert"), frag=self.read("a.frag"))
        gl.glTexImage1D(TEXTURE_1D, 0, R32F, 4, 0, RED, scene.FLOAT, texels)
        gl.glTexImage2D(scene.TEXTURE_2D, 0, R32F, 4, 1, 0, RED, scene.FLOAT, texels)
        for kind in (TEXTURE_1D, scene.TEXTURE_2D):
            gl.glTexParameteri(kind, scene.MIN_FILTER, scene.LINEAR)
        picture = Program(original).picture()
        self.assertEqual(picture.channels[1:3], (4, 8))
        self.assertEqual(picture.differences(Program(output).picture()), 0)


class Attributes(LinkCase):
    def test_each_element_keeps_its_location(self) -> None:
        program = Program(self.linked(
            "webgl2", frag=fragment("in vec2 v;", "v, 0, 0"),
            vert="layout(location = 2) in mat2 m[2]; uniform int i; out vec2 v;"
                 f"void main() {{ v = vec2(m[i][1].x, m[i + 1][0].x); {COVER} }}"))
        for location in range(2, 6):
            program.gl.glVertexAttrib1s(location, location)
        self.assertEqual(program.pixel(), (3, 4, 0, 0))
        self.assertEqual(self.entry("m_1")["location"], 4)


class Requests(LinkCase):
    def test_the_host_asks_for_transform_feedback(self) -> None:
        self.draws((1, 1, 1, 1), also_alone=False, frag=fragment("in float v;", "v"),
                   vert="layout(xfb_buffer = 1, xfb_offset = 4) out float v;"
                        f"void main() {{ v = 1; {COVER} }}")
        self.assertIn("v was captured to buffer 1 at offset 4", self.read("linked.vert"))
        self.assertEqual(self.entry("v", "vertex")["xfb_offset"], 4)

    def test_early_tests_go_unless_they_could_show(self) -> None:
        early = "layout(early_fragment_tests) in;"
        self.draws((1, 1, 1, 1), ["webgl2"], vert=PLAIN_VERTEX, frag=fragment(early, "1"))
        for code in ("if (gl_FragCoord.x > 3) discard;", "gl_FragDepth = 0;"):
            self.assertIn("early_fragment_tests", self.misfit(
                vert=PLAIN_VERTEX, frag=f"{early} void main() {{ {code} }}"))


class Draws(LinkCase):
    def test_the_view_is_one_uniform_for_both_stages(self) -> None:
        head = "#extension GL_EXT_multiview : require\n"
        for target in TARGETS:
            program = Program(self.linked(
                target, "460", frag=fragment(f"{head}layout(location = 0) in vec2 v;",
                                             "v, gl_ViewIndex, 0"),
                vert=f"{head}layout(location = 0) out vec2 v;"
                     f"void main() {{ v = vec2(gl_ViewIndex, gl_DrawID); {VULKAN_COVER} }}"))
            program.set("gll_ViewIndex", 3, scalar="i")
            program.set("gll_DrawID", 4, scalar="i")
            self.assertEqual(program.pixel(), (3, 4, 3, 0))


class Browser(LinkCase):
    def test_it_links_them(self) -> None:
        programs = [
            self.linked("webgl2", "330", **InitialValues.STAGES),
            self.linked("webgl2", vert=PLAIN_VERTEX,
                        frag=fragment(Words.BLOCK, "u.m[u.n], sum(u.s[u.n])")),
            self.linked("webgl2", "330", frag=fragment("noperspective in vec4 v;", "v"),
                        vert="noperspective out vec4 v;"
                             f"void main() {{ v = vec4(1); gl_ClipDistance[1] = 1; {COVER} }}"),
        ]
        try:
            results = drivers.chromium([drivers.Job(program["frag"], own_vertex=program["vert"])
                                        for program in programs])
        except drivers.Missing as missing:
            self.skipTest(f"needs {missing}")
        self.assertEqual([result.log for result in results], [""] * len(programs))


if __name__ == "__main__":
    unittest.main()
