"""The shapes that hosts see of 64-bit values: those of docs/spirv.md, with each byte in place."""

import itertools
import re
import unittest

from preparing import COMPUTE, PrepareCase

INDICES = "uniform int i; uniform uint j;\n"
MEMBERS = """
    float f; dvec3 v; double d; dvec2 p; layout(row_major) dmat2x3 r; dmat3x2 c; int k;
    layout(row_major) dmat3 rows[2]; S s[2]; float g; i64vec4 w[5]; u64vec3 last;
"""
STRUCT = "struct S { float mass; dvec3 at; float after; i64vec2 pair; };\n"


class Blocks(PrepareCase):
    def check(self, code: str, layout: str = "std430", functions: str = "") -> None:
        source = (f"{COMPUTE}{INDICES}{STRUCT}"
                  f"layout({layout}, binding = 0) buffer B {{ {MEMBERS} }} b;\n"
                  f"layout(std140, binding = 1) uniform U {{ {MEMBERS} }} u;\n"
                  f"{functions}\nvoid main() {{ b.k = i + int(j) + u.k; {code} }}\n")
        for target in "450", "gl330":
            self.prepare("a.comp", source, target)
            for i, j in itertools.product(range(2), range(3)):
                self.assert_same_bytes(2, f"i={i}", f"j={j}")

    def test_whole_members(self) -> None:
        names = "f v d p r c rows s g w last".split()
        for layout in "std430", "std140":
            self.check("".join(f"b.{name} = u.{name};" for name in names), layout)

    def test_components_by_variable_indices(self) -> None:
        self.check("""b.v[j] = u.r[i][j]; b.r[i][j] = u.v[j]; b.p[i] = u.c[j][i];
                      b.rows[i][j][i] = u.s[i].at[j]; b.s[i].at[j] = u.rows[i][i][j];
                      b.w[j][j + 1u] = u.w[i][j]; b.last[j] = u.last[i];""")

    def test_columns_and_masks(self) -> None:
        self.check("""b.r[i] = u.rows[i][j]; b.c[j] = u.v.zx; b.v.zy = u.p; b.w[j].wx = u.s[i].pair;
                      b.rows[i][j].yz = b.r[i].xy;""")

    def test_overlapping_copies(self) -> None:
        self.check("b.rows[i][j] = b.rows[i][0].zxy; b.s[i] = b.s[1 - i]; b.p = b.p.yx;")

    def test_arguments_and_comparisons(self) -> None:
        self.check("int n = i; swap(b.s[n], b.r[n], n); b.k += int(b.w[j] == u.w[j]) + n;",
                   functions="""void swap(inout S s, inout dvec3 v, inout int n)
                                { dvec3 t = s.at; s.at = v; v = t; n = 1 - n; }""")

    def test_unsized_array(self) -> None:
        self.prepare("a.comp", f"""{COMPUTE}{STRUCT}
            layout(std430, binding = 0) buffer B {{ int count; S all[]; }};
            void main() {{ count = all.length(); all[count - 1] = all[1]; }}""", "450")
        self.assert_same_bytes(1)


class Declarations(PrepareCase):
    def declared(self, text: str, name: str) -> str:
        """The qualifiers and the type of a variable or a member."""
        found = re.search(rf"^.*[ (]{name}\)", text, re.MULTILINE)
        self.assertTrue(found, f"no {name} in\n{text}")
        return found[0] if found else ""

    def test_loose_uniforms_take_words(self) -> None:
        after = self.prepare("a.frag", """#version 410
            uniform dvec2 p; uniform dvec3 a[2]; uniform dmat2 m;
            uniform dvec3 preset = dvec3(1, 2, 3);
            out vec4 o;
            void main() { o = vec4(p.y, a[1].z, m[1].x, preset.z); }""", "gl330")
        self.assertIn("uvec4 p", self.declared(after, "p"))
        self.assertIn("(array uvec4 4)", self.declared(after, "a"))
        self.assertIn("(array uvec4 2)", self.declared(after, "m"))
        two, four, eight = "0x40000000", "0x40100000", "0x40200000"
        given = self.outputs("after.ir", f"p=0,0,0,{two}", f"a={'0,' * 13}{four},0,0",
                             f"m=0,0,0,0,0,{eight},0,0")
        self.assertEqual(given, {"o": "2 4 8 3"})

    def test_a_crowded_vector_is_split_and_a_gap_is_padded(self) -> None:
        after = self.prepare("a.frag", """#version 410
            layout(std140) uniform U { float f; dvec3 v; double d; };
            out vec4 o;
            void main() { o = vec4(v, d) + f; }""", "gl330")
        self.assertRegex(after, r"(?s)float\W+f\b.*uvec4\W+gll_padding.*uvec4\W+v\b.*uvec2\W+v_z\b")

    def test_varyings_are_flat_but_not_those_of_a_patch(self) -> None:
        after = self.prepare("a.tesc", """#version 410
            layout(vertices = 3) out;
            in dvec3 d[]; out dvec2 e[]; patch out double whole;
            void main() { e[gl_InvocationID] = d[gl_InvocationID].zx; whole = d[0].y; }""", "410")
        self.assertIn("flat", self.declared(after, "d"))
        self.assertIn("(array (array uvec4 2)", self.declared(after, "d"))
        self.assertIn("flat", self.declared(after, "e"))
        self.assertNotIn("flat", self.declared(after, "whole"))

    def test_a_vector_makes_room_for_a_component(self) -> None:
        self.prepare("a.vert", """#version 450
            layout(location = 0) out dvec3 a; layout(location = 1, component = 2) out double b;
            uniform int i;
            void main() { a = dvec3(0); a[i] = 2.0; b = 0.0; }""", "450")
        for i, a, a_z in (1, "0 0 0 1073741824", "0 0"), (2, "0 0 0 0", "0 1073741824"):
            self.assertEqual(self.outputs("after.ir", f"i={i}"), {"a": a, "a_z": a_z, "b": "0 0"})

    def test_what_cannot_be_kept_is_refused(self) -> None:
        for declarations, reason in [
            ("layout(location = 0) in dvec4 a; layout(location = 1) in float b; out float o;"
             "void main() { o = float(a.w) + b; }", "'a' cannot keep location 0"),
            ("layout(location = 0, xfb_offset = 0) out dvec3 a; void main() { a = dvec3(1); }",
             "transform feedback"),
        ]:
            self.assertIn(reason, self.refused("a.vert", "#version 450\n" + declarations, "450"))


unittest.main()
