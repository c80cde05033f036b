"""Names are the source's, made legal and unique."""

import re
import unittest
from pathlib import Path

from writing import WriteCase, shader

WORDS = Path(__file__).resolve().parents[3] / "src/source/write/words.txt"


def with_locals(names: list[str]) -> str:
    """Each local is used twice, so that it stays."""
    return shader("(declare (shader_out) float o)", "".join(f"""
        (declare () float {name}) (assign (x) (var_ref {name}) (expression float sin (var_ref o)))
        (assign (x) (var_ref o) (expression float * (var_ref {name}) (var_ref {name})))"""
                                                            for name in names))


class Names(WriteCase):
    def test_no_local_has_a_word_of_the_language(self) -> None:
        lists = re.findall(r"\[(?:KEYWORD.*|BASIC_FUNCTION)\]([^[]*)", WORDS.read_text())
        names = " ".join(lists).split()
        self.assertGreater(len(names), 250)
        names += "vec3 dmat2x3 u16vec2 isampler2DMSArray texture2D image3D subpassInputMS".split()
        text = self.written("frag.ir", with_locals(names), "--target-env=vulkan1.0",
                            "--auto-locations", vulkan=True)
        self.assertEqual(re.findall(r"float (\w+) =", text), [name + "_" for name in names])

    def test_legal_names_stay(self) -> None:
        names = "samplerCubeMap textureColor distance matrix vec _x gll_x average".split()
        text = self.written("frag.ir", with_locals(names), "--target=webgl2")
        self.assertEqual(re.findall(r"float (\w+) =", text), names)

    def test_what_webgl_reserves(self) -> None:
        names = ["a__b", "a_b", "a.b", "webgl_x", "_webgl_x", "GL_ES", "gl", "gl@2", "__",
                 "x" * 2000]
        text = self.written("frag.ir", with_locals(names), "--target=webgl2")
        found = re.findall(r"float (\w+) =", text)
        self.assertEqual(len(set(found)), len(names))
        for name in found:
            self.assertNotRegex(name, r"__|^_?webgl_|^(gl|GL)_|.{1025}")

    def test_no_name_hides_another(self) -> None:
        self.written("a.frag", """#version 330
            struct S { float v; };
            uniform float t; uniform S s; out float o;
            float f(float S) { return S * t; }
            float f(int s) { return float(s); }
            void nothing() {}
            void main() {
                nothing();
                float before = t;
                { float t = f(before) + f(2); { float f = t * t; o = f * f + t + s.v; } }
                o += t;
            }""", "--target=gl330")
        settings = "--set=t=2", "--set=s.v=5"
        self.assertEqual(self.results("out.frag", *settings), self.results("a.frag", *settings))

    def test_a_struct_is_declared_once_for_all_layouts(self) -> None:
        text = self.written("a.frag", """#version 450
            struct Lamp { vec4 tint; float steps[2]; };
            layout(std140) uniform U { Lamp a; }; layout(std430) buffer B { Lamp b; };
            void main() { Lamp c = a; c.tint *= 2.; b = c; }""")
        self.assertEqual(re.findall(r"struct (\w+)", text), ["Lamp"])

    def test_webgl_limits_the_depth_of_structs(self) -> None:
        structs = "".join(f"struct S{i + 1} {{ S{i} m; }};" for i in range(4))
        source = f"""#version 330
            struct S0 {{ float v; }}; {structs}
            uniform S4 s; out float o; void main() {{ o = s.m.m.m.m.v; }}"""
        self.assertRegex(self.refused("a.frag", source, "--target=webgl2"), "'S4': webgl2 has no")
        self.written("a.frag", source, "--target=gl330")
        in_block = source.replace("uniform S4 s;", "uniform U { S3 m; } s;")
        self.assertRegex(self.refused("a.frag", in_block, "--target=webgl2"), "'U': webgl2 has no")

    def test_only_webgl_takes_a_name_from_the_host(self) -> None:
        for name in "fog__density", "webgl_fog":
            source = f"""#version 330
                uniform float {name}; out float o; void main() {{ o = {name}; }}"""
            self.assertRegex(self.refused("a.frag", source, "--target=webgl2"), f":2:.*'{name}'")
            self.assertIn(f"float {name};", self.written("a.frag", source, "--target=gl330"))

    def test_an_extension_that_is_off_takes_no_name(self) -> None:
        source = "#version 330\nuniform float average; out float o; void main() { o = average; }"
        text = self.lower("--target=webgl2", "--self-check", self.write("a.frag", source))
        self.assertIn("uniform float average;", text)


if __name__ == "__main__":
    unittest.main()
