"""The top comment and the reflection show each change, and no name breaks out of either."""
import json
import re
import unittest

from host import PLAIN_VERTEX, LinkCase, Program

DUMP = """(
(declare (location=32 shader_in) vec4 tint)
(declare (location=1 shader_in) vec4 gl_Color)
(declare (location=2 shader_out) vec4 gl_FragColor)
(declare (location=5 shader_out) vec4 colour)
(function main (signature void (parameters) ((assign (xyzw) (var_ref colour) (var_ref tint)))))
)"""


class Reports(LinkCase):
    def comment(self, declarations: str, value: str, target: str = "webgl2") -> str:
        source = (f"{declarations}\nlayout(location = 0) out vec4 o;"
                  f"void main() {{ o = vec4({value}); }}")
        text = self.lower(f"--target={target}", *self.files(dict(frag=source)), "--reflect=r.json")
        self.text = text
        self.reflection = json.loads(self.read("r.json"))
        return "\n".join(re.findall(r"^// (.*)", text, re.MULTILINE))

    def test_nothing_changed(self) -> None:
        self.assertEqual(self.comment("uniform float k; in vec2 v;", "k, v, 0"), "")

    def test_fixed_constants_and_lost_settings(self) -> None:
        comment = self.comment("layout(early_fragment_tests) in;"
                               "layout(constant_id = 7) const float K = 2.;", "K")
        self.assertEqual(comment, "K had constant_id 7; its value is now fixed.\n"
                                  "early_fragment_tests is gone.")
        self.assertIn("o = vec4(2.0);", self.text)
        self.assertEqual(self.reflection["constants"],
                         [dict(name="K", id=7, type="float", stage="fragment", fixed=True)])
        self.assertEqual(self.reflection["lost_settings"],
                         [dict(name="early_fragment_tests", stage="fragment")])

    def test_bindings_and_locations(self) -> None:
        comment = self.comment("layout(binding = 0) uniform A { vec3 a; };"
                               "layout(location = 3) uniform float k;", "a, k")
        self.assertIn("A had binding 0", comment)
        self.assertIn("k had location 3", comment)
        self.assertEqual((self.entry("A")["binding"], self.entry("A")["new"]["binding"]), (0, None))

    def test_sets_and_pairs(self) -> None:
        comment = self.comment(
            "layout(set = 2, binding = 3) uniform texture2D atlas;"
            "layout(set = 2, binding = 4) uniform sampler near;"
            "layout(set = 1, binding = 5) uniform sampler far;",
            "texture(sampler2D(atlas, near), vec2(0)) + texture(sampler2D(atlas, far), vec2(0))")
        self.assertIn("atlas had set 2, binding 3", comment)
        self.assertRegex(comment, "atlas_far is the texture atlas .* far.* set 1, binding 5")

    def test_row_major_push_constants(self) -> None:
        comment = self.comment("layout(push_constant) uniform P { layout(row_major) mat2 m; } pc;",
                               "pc.m")
        self.assertRegex(comment, r"\bm row-major")
        self.assertTrue(self.entry("P")["members"][0]["row_major"])

    def test_new_types(self) -> None:
        comment = self.comment("uniform dvec2 centre; uniform float grid[2][3];"
                               "uniform B { float f; double d; };", "centre, grid[1][2], d")
        self.assertIn("centre was dvec2; it is now uvec4", comment)
        self.assertIn("grid was float[2][3]; it is now float[6]", comment)
        self.assertIn("B holds its 64-bit values", comment)
        self.assertEqual(self.entry("centre")["declared_type"], "dvec2")
        self.assertEqual([(member["type"], member["offset"])
                          for member in self.entry("B")["new"]["members"]],
                         [("float", 0), ("uvec2", 8)])

    def test_any_bytes_may_be_a_name(self) -> None:
        file, = self.files(dict(frag="layout(location = 0) uniform vec4 placeholder;"
                                     "out vec4 o; void main() { o = placeholder; }"))
        self.lower("--emit=spirv", file, "-o", "a.frag.spv")
        module = (self.folder / "a.frag.spv").read_bytes()
        for name in [b'a"b\\\nvoid x', b"\xff\xc3\xa9*/.\r__\t\\"]:
            self.write("b.frag.spv", module.replace(b"placeholder", name))
            program = Program(self.link_files(
                ["--target=webgl2"], [*self.files(dict(vert=PLAIN_VERTEX)), "b.frag.spv"]))
            uniform, = self.reflection["resources"]
            self.assertEqual(uniform["name"], name.replace(b"\xff", "\xff".encode()).decode())
            program.set(uniform["new"]["name"], 1, 2, 3, 4)
            self.assertEqual(program.pixel(), (1, 2, 3, 4))

    def test_mesa_counts_its_built_ins_first(self) -> None:
        text = self.lower("--target=gl410", "--stage=frag", self.write("dump.ir", DUMP))
        self.assertIn("layout(location = 0) in vec4 tint", text)
        self.assertIn("layout(location = 1) out vec4 colour", text)
        self.assertNotIn("Color", text)


if __name__ == "__main__":
    unittest.main()
