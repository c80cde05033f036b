"""Inputs and outputs meet their own, whether the stages are linked or translated alone."""
import unittest

from host import COVER, PLAIN_VERTEX, TARGETS, LinkCase, Program

GEOMETRY = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;"
EACH_VERTEX = ("void main() {{ for (int i = 0; i < 3; i++) "
               "{{ {} gl_Position = gl_in[i].gl_Position; EmitVertex(); }} }}")


def vertex(declarations: str, code: str) -> str:
    return f"{declarations}\nvoid main() {{ {code} {COVER} }}"


def fragment(declarations: str, value: str) -> str:
    return f"{declarations}\nout vec4 o; void main() {{ o = vec4({value}); }}"


def at(location: int, component: int = 0) -> str:
    return f"layout(location = {location}{f', component = {component}' * bool(component)})"


class ByLocation(LinkCase):
    def test_crossed_names(self) -> None:
        self.draws((1, 2, 0, 0), [*TARGETS, "gl410", ""],
                   vert=vertex(f"{at(0)} out float a; {at(1)} out float b;", "a = 1; b = 2;"),
                   frag=fragment(f"{at(1)} in float a; {at(0)} in float b;", "b, a, 0, 0"))

    def test_locations_from_an_extension(self) -> None:
        head = "#extension GL_ARB_separate_shader_objects : require\n"
        self.draws((1, 2, 0, 0), [""], "330",
                   vert=vertex(f"{head}{at(0)} out float a; {at(1)} out float b;", "a = 1; b = 2;"),
                   frag=fragment(f"{head}{at(1)} in float a; {at(0)} in float b;", "b, a, 0, 0"))

    def test_components(self) -> None:
        self.draws((1, 2, 3, 0), ["webgl2", "gl410"],
                   vert=vertex(f"{at(0)} out vec2 a; {at(0, 2)} out float b;",
                               "a = vec2(1, 2); b = 3;"),
                   frag=fragment(f"{at(0)} in vec2 x; {at(0, 2)} in float y;", "x, y, 0"))

    def test_blocks_of_other_names(self) -> None:
        stages = dict(
            vert=vertex(f"{at(1)} out A {{ vec2 p; flat int q; }} a;",
                        "a.p = vec2(1, 2); a.q = 3;"),
            frag=fragment(f"{at(1)} in B {{ vec2 r; flat int s; }};", "r, s, 0"))
        self.draws((1, 2, 3, 0), **stages)
        self.draws((1, 2, 3, 0), ["gl410", ""], also_alone=False, **stages)

    def test_a_block_meets_variables(self) -> None:
        self.draws((1, 2, 3, 0),
                   vert=vertex(f"out A {{ {at(3)} vec2 p; {at(1)} float q; }} a;",
                               "a.p = vec2(1, 2); a.q = 3;"),
                   frag=fragment(f"{at(1)} in float s; {at(3)} in vec2 r;", "r, s, 0"))

    def test_an_input_takes_parts(self) -> None:
        self.draws((1, 2, 4, 8), also_alone=False,
                   vert=vertex(f"{at(0)} out vec4 a; {at(1)} out mat2 m;",
                               "a = vec4(1, 2, 3, 4); m = mat2(5, 6, 7, 8);"),
                   frag=fragment(f"{at(0)} in vec2 x; {at(0, 3)} in float w; {at(2)} in vec2 c;",
                                 "x, w, c.y"))

    def test_an_input_takes_several_outputs(self) -> None:
        self.draws((1, 2, 3, 4), also_alone=False,
                   vert=vertex(f"{at(0)} out vec2 a; {at(1)} out vec3 b;",
                               "a = vec2(1, 2); b = vec3(3, 4, 5);"),
                   frag=fragment(f"{at(0)} in vec2 x[2];", "x[0], x[1]"))

    def test_a_struct_that_is_used_whole(self) -> None:
        struct = "struct I { float a; }; struct S { I i; float b[2]; };"
        self.draws((1, 2, 3, 0),
                   vert=vertex(f"{struct} {at(0)} out S s;",
                               f"s = S(I(1), float[](2, 3)); {COVER} if (gl_VertexID > 0) return;"),
                   frag=fragment(f"{struct} {at(0)} in S t; vec3 f(S s) "
                                 "{ return vec3(s.i.a, s.b[0], s.b[1]); }", "f(t), 0"))

    def test_through_a_geometry_shader(self) -> None:
        self.draws((3, 4, 0, 0), ["gl330", ""],
                   vert=vertex(f"{at(0)} out float a; {at(1)} out int b;", "a = 1; b = 2;"),
                   geom=f"{GEOMETRY} {at(0)} in float c[]; {at(1)} in int d[]; {at(0)} out vec2 a;"
                        + EACH_VERTEX.format("float all[3] = c; a = vec2(all[i], d[i]) + 2;"),
                   frag=fragment(f"{at(0)} in vec2 e;", "e, 0, 0"))

    def test_through_tessellation(self) -> None:
        self.draws((1, 2, 0, 0), ["gl410"],
                   vert=vertex(f"{at(0)} out A {{ float a; }};", "a = 1;"),
                   tesc=f"layout(vertices = 3) out; {at(0)} in float b[]; {at(0)} out float c[];"
                        f"{at(1)} patch out int p; void main() {{ p = 2;"
                        "c[gl_InvocationID] = b[gl_InvocationID];"
                        "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;"
                        "gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner[0] = 1; }",
                   tese=f"layout(triangles) in; {at(0)} in float d[]; {at(1)} patch in int q;"
                        f"{at(0)} out vec2 e; void main() {{ e = vec2(d[1], q); gl_Position = "
                        "mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position)"
                        " * gl_TessCoord; }",
                   frag=fragment(f"{at(0)} in vec2 f;", "f, 0, 0"), also_alone=False)


class ByName(LinkCase):
    def test_a_local_hides_no_member(self) -> None:
        self.draws((14, 14, 14, 14), version="330",
                   vert=vertex("out Data { vec4 _c; } d;", "vec4 Data_c = vec4(7); d._c = Data_c;"),
                   frag="in Data { vec4 _c; } e; out vec4 o;"
                        "void main() { vec4 Data_c = vec4(7); o = Data_c + e._c; }")

    def test_only_one_side_has_a_location(self) -> None:
        self.draws((1, 0, 0, 0), also_alone=False, vert=vertex(f"{at(2)} out float a;", "a = 1;"),
                   frag=fragment("in float a;", "a, 0, 0, 0"))

    def test_integers_become_flat(self) -> None:
        struct = "struct T { int id; };"
        self.draws((1, 2, 0, 0), version="330",
                   vert=vertex(f"{struct} out int n; flat out T t;", "n = 1; t.id = 2;"),
                   frag=fragment(f"{struct} flat in int n; flat in T t;", "n, t.id, 0, 0"))

    def test_the_reader_chooses_the_interpolation(self) -> None:
        self.draws((2, 0, 0, 0), also_alone=False, vert=vertex("out float a;", "a = gl_VertexID;"),
                   frag=fragment("flat in float a;", "a, 0, 0, 0"))

    def test_doubles_through_a_geometry_shader(self) -> None:
        self.draws((0.25, 0, 0, 0), ["gl330"], "410",
                   vert=vertex("out double d;", "d = 0.25lf;"),
                   geom=f"{GEOMETRY} in double d[]; out float f;"
                        + EACH_VERTEX.format("f = float(d[i]);"),
                   frag=fragment("in float f;", "f, 0, 0, 0"))

    def test_an_unused_input_needs_no_output(self) -> None:
        self.draws((1, 1, 1, 1), also_alone=False, vert=PLAIN_VERTEX,
                   frag=fragment(f"in float a; {at(3)} in vec2 b;", "1"))

    def test_legacy_varyings(self) -> None:
        stages = dict(vert=vertex("", "gl_FrontColor = vec4(2, 0.5, -1, 0); gl_TexCoord[1].x = 3;"),
                      frag="void main() { gl_FragColor = vec4(gl_Color.rgb, gl_TexCoord[1].x); }")
        self.draws((1, 0.5, 0, 3), TARGETS, "130", **stages)


class Outputs(LinkCase):
    def test_order_of_declaration(self) -> None:
        source = "out vec4 first, second; void main() { second = vec4(2); first = vec4(1); }"
        for target in TARGETS:
            program = Program(self.alone(target, "330", vert=PLAIN_VERTEX, frag=source))
            self.assertEqual([program.pixel(i)[0] for i in (0, 1)], [1, 2], target)

    def test_frag_data_in_es(self) -> None:
        stages = self.alone("webgl2", "100", frag="void main() { gl_FragData[0] = vec4(3); }")
        self.assertEqual(Program(stages | self.alone("webgl2", vert=PLAIN_VERTEX)).pixel()[0], 3)

    def test_frag_color_reaches_every_draw_buffer(self) -> None:
        source = "void main() { gl_FragColor = vec4(3); if (gl_FragCoord.x < 1) return; discard; }"
        for target in [*TARGETS, ""]:
            program = Program(self.alone(target, "130", vert=PLAIN_VERTEX, frag=source))
            self.assertEqual([program.pixel(i)[0] for i in range(4)], [3] * 4, target)


class Misfits(LinkCase):
    def test_each_names_the_variable_and_both_places(self) -> None:
        for output, read, name in [
            ("out vec3 v;", "in vec4 v;", "'v'"),
            (f"{at(0)} out vec3 w;", f"{at(0)} in vec4 v;", "'v'"),
            (f"{at(0)} out vec4 w;", f"{at(0)} flat in ivec4 v;", "'v'"),
            ("out B { vec4 w; };", "in B { vec4 v; };", "'B'"),
        ]:
            error = self.misfit(vert=vertex(output, ""), frag=fragment(read, "v"))
            for part in (name, "a.vert:2", "a.frag:2"):
                self.assertIn(part, error)

    def test_a_missing_output(self) -> None:
        for read in ("in vec4 v;", f"{at(1)} in vec4 v;"):
            error = self.misfit(vert=vertex(f"{at(0)} out vec4 w;", ""), frag=fragment(read, "v"))
            self.assertRegex(error, r"a\.frag:2.*'v'.*a\.vert")

    def test_stages_that_make_no_program(self) -> None:
        self.assertIn("compute", self.misfit(vert=PLAIN_VERTEX, comp="void main() {}"))
        files = [self.write(name, f"#version 330\n{PLAIN_VERTEX}") for name in ("a.vert", "b.vert")]
        self.assertRegex(self.refusal("link", "--target=gl330", *files, "-o", "out"),
                         r"b\.vert.*second.*a\.vert")


class Spirv(LinkCase):
    VERTEX = vertex("out mat2 a; out vec4 b;", "a = mat2(1); b = vec4(2);")

    def test_linked_varyings_get_equal_locations(self) -> None:
        files = self.files(dict(vert=self.VERTEX,
                                frag=fragment("in vec4 b; in mat2 a;", "a * b.x")))
        self.link_files(["--emit=spirv", "--target-env=vulkan1.0"], files)
        for stage in ("vertex", "fragment"):
            self.assertEqual([self.entry(name, stage)["new"]["location"] for name in "ab"], [0, 2])
            self.tool("spirv-val", "--target-env", "vulkan1.0", f"linked.{stage[:4]}.spv")

    def test_a_lone_stage_is_numbered_only_on_request(self) -> None:
        options = ["--emit=spirv", "--target-env=opengl", *self.files(dict(vert=self.VERTEX))]
        self.assertRegex(self.refusal(*options, "-o", "a.spv"), "link.*--auto-locations")
        self.lower(*options, "--auto-locations", "-o", "a.spv")
        self.assertRegex(self.tool("spirv-dis", "a.spv").stdout, "%b Location 2")


if __name__ == "__main__":
    unittest.main()
