"""Each member of a block lies where it did, by glslang's reflection."""

import random
import re
import unittest

from writing import WriteCase, shader

TYPES = "float int uvec2 vec3 vec4 mat2 mat3x2 mat2x4 mat3".split()


def random_members(chance: random.Random, types: list[str], prefix: str) -> list[str]:
    return [f"{chance.choice(types)} {prefix}{i}{chance.choice(['', '', '[2]', '[3]'])};"
            for i in range(chance.randint(1, 5))]


class Layouts(WriteCase):
    def places(self, name: str) -> dict[str, tuple[str, ...]]:
        text = self.tool("glslangValidator", "-l", "-q", "--reflect-all-block-variables",
                         name).stdout
        found = re.findall(r"^(\S+): offset (\d+), type (\w+), size (\d+).*?(, arrayStride \d+)?"
                           r"(?:, topLevelArrayStride \d+)?$", text, re.MULTILINE)
        return {row[0]: row[1:] for row in found
                if "gll_padding" not in row[0] and row[0] != "o"}

    def check_random(self, kind: str, packing: str, *options: str) -> None:
        for seed in range(3):
            chance = random.Random(seed)
            members = [chance.choice(["", "", "layout(row_major)", "layout(align = 64)"]) + member
                       for member in random_members(chance, TYPES + ["S"] * 3, "m")]
            source = f"""#version 450
                struct S {{ {" ".join(random_members(chance, TYPES, "s"))} }};
                layout({packing}) {kind} B {{ {" ".join(members)} float last; }};
                out float o; void main() {{ o = last; }}"""
            with self.subTest(source):
                text = self.written("a.frag", source, *options)
                self.assertIn("last", self.places("a.frag"))
                self.assertEqual(self.places("out.frag"), self.places("a.frag"), text)

    def test_padding(self) -> None:
        self.check_random("uniform", "std140", "--target=webgl2")
        self.check_random("buffer", "std430", "--glsl-version=430")
        self.check_random("buffer", "std140", "--glsl-version=430")

    def test_offsets(self) -> None:
        self.check_random("uniform", "std140")
        self.check_random("buffer", "std430")

    def test_gaps_in_structs_and_between_them(self) -> None:
        for mode in "uniform", "shader_storage":
            self.written("frag.ir", shader(f"""
                (structure () S (member (offset=0) float a) (member (offset=40) vec2 b))
                (structure (block) B (member (offset=200) float last)
                                     (member (offset=0) (array S 2 stride=96) s))
                (declare (anonymous {mode}) B B) (declare (shader_out) vec2 o)""", """
                (assign (x) (var_ref o) (record_ref (var_ref B) last))"""))
            offsets = {name: int(row[0]) for name, row in self.places("out.frag").items()}
            self.assertEqual(offsets, {"s[0].a": 0, "s[0].b": 40, "s[1].a": 96, "s[1].b": 136,
                                       "last": 200})

    def test_what_no_rule_fits_is_refused(self) -> None:
        source = """#version 450
            #extension GL_EXT_scalar_block_layout : require
            layout(scalar, binding = 0) uniform U { float a; vec3 v; };
            layout(location = 0) out vec3 o; void main() { o = v; }"""
        self.assertRegex(self.refused("a.frag", source, "--target=gl330"),
                         r"a.frag:3.*'U': gl330 has no layout that gives 'v' its offset")
        self.assertIn("layout(scalar", self.written("a.frag", source, vulkan=True))

    def test_structs_of_one_shape_do_not_mix(self) -> None:
        self.written("frag.ir", """(
            (structure () A (member (offset=0) float x) (member (offset=4) (array int 9) y))
            (structure () B (member (offset=0) float p) (member (offset=4) (array int 9) q))
            (declare (uniform) A a) (declare (shader_out) float o)
            (function f (signature A (parameters (declare (inout) B b)) ((return (var_ref b)))))
            (function main (signature void (parameters) (
                (declare () A mine) (declare () B result)
                (assign () (var_ref mine) (var_ref a))
                (call f (var_ref result) ((var_ref mine)))
                (if (expression bool all_equal (var_ref mine) (var_ref result))
                    ((assign (x) (var_ref o) (record_ref (var_ref result) p))) ())))))""")
        self.assertEqual(self.results("out.frag", "--set=a.x=3"), {"o": "3"})

    def test_a_block_is_copied_by_members(self) -> None:
        self.written("frag.ir", shader("""
            (structure (block) B (member (offset=0) float x) (member (offset=16) vec4 y))
            (declare (anonymous uniform) B B) (declare (shader_out) vec4 o)""", """
            (declare () B all) (assign () (var_ref all) (var_ref B))
            (assign (xyzw) (var_ref o) (record_ref (var_ref all) y))"""), "--target=webgl2")


if __name__ == "__main__":
    unittest.main()
