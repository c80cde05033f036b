"""A host can still set every uniform, block and texture."""
import unittest

from host import COVER, PLAIN_VERTEX, TARGETS, VULKAN_COVER, LinkCase, Program

PUSH = "layout(push_constant) uniform"


def vertex(declarations: str, value: str, cover: str = VULKAN_COVER) -> str:
    return (f"{declarations}\nlayout(location = 0) out float v;"
            f"void main() {{ v = {value}; {cover} }}")


def fragment(declarations: str, value: str) -> str:
    return (f"{declarations}\nlayout(location = 0) in float v; layout(location = 0) out vec4 o;"
            f"void main() {{ o = vec4(v, {value}); }}")


def bound(binding: int, number: int = 0) -> str:
    return f"layout(set = {number}, binding = {binding}) uniform"


class Programs(LinkCase):
    def programs(self, vert: str, frag: str):  # type: ignore[no-untyped-def]
        for target in TARGETS:
            yield Program(self.linked(target, vert=vert, frag=frag))


class Blocks(Programs):
    def test_those_that_only_share_a_name_stay_two(self) -> None:
        for program in self.programs(vertex(f"{bound(0)} UBO {{ float a; }};", "a"),
                                     fragment(f"{bound(1)} UBO {{ vec3 a; }};", "a")):
            program.fill(self.entry("UBO", "vertex")["new"]["name"], 1, 0, 0, 0)
            program.fill(self.entry("UBO", "fragment")["new"]["name"], 2, 3, 4, 0)
            self.assertEqual(program.pixel(), (1, 2, 3, 4))

    def test_views_of_one_buffer_are_merged(self) -> None:
        for program in self.programs(
                vertex(f"{bound(0)} UBO {{ float a; }} u;", "u.a"),
                fragment(f"{bound(0)} UBO {{ layout(offset = 16) vec3 b; }};", "b")):
            program.fill("UBO", 1, 0, 0, 0, 2, 3, 4, 0)
            self.assertEqual(program.pixel(), (1, 2, 3, 4))

    def test_views_that_overlap_stay_apart(self) -> None:
        for program in self.programs(vertex(f"{bound(0)} UBO {{ float a; }} u;", "u.a"),
                                     fragment(f"{bound(0)} UBO {{ vec3 b; }} u;", "u.b")):
            for stage in ("vertex", "fragment"):
                program.fill(self.entry("UBO", stage)["new"]["name"], 1, 2, 3, 4)
            self.assertEqual(program.pixel(), (1, 1, 2, 3))

    def test_a_struct_has_one_name(self) -> None:
        lamp = "struct Lamp { vec3 tint; bool on; }; layout(std140) uniform Scene { Lamp lamp; };"
        for target in TARGETS:
            program = Program(self.alone(
                target, vert=vertex(lamp, "lamp.tint.x", COVER),
                frag=fragment(lamp + "vec3 f(Lamp l) { return l.on ? l.tint : vec3(0); }",
                              "f(lamp)")))
            program.fill("Scene", 1, 2, 3, 1)
            self.assertEqual(program.pixel(), (1, 1, 2, 3))

    def test_structs_that_only_share_a_name(self) -> None:
        for program in self.programs(vertex("struct S { float a; }; uniform S s;", "s.a", COVER),
                                     fragment("struct S { vec3 b; }; uniform S t;", "t.b")):
            program.set("s.a", 1)
            program.set("t.b", 2, 3, 4)
            self.assertEqual(program.pixel(), (1, 2, 3, 4))

    def test_misfits(self) -> None:
        for first, second, name in [
            ("uniform float k;", "uniform vec3 k;", "'k'"),
            ("uniform float k = 1;", "uniform float k = 2;", "'k'"),
            ("uniform B { float k; };", "uniform B { vec3 k; };", "'B'"),
            ("layout(location = 1) uniform float k;", "layout(location = 2) uniform float k;",
             "'k'"),
        ]:
            error = self.misfit(vert=vertex(first, "k", COVER), frag=fragment(second, "vec3(k)"))
            for part in (name, "a.vert:2", "a.frag:2"):
                self.assertIn(part, error)

    def test_what_the_target_lacks_may_be_declared(self) -> None:
        unused = "buffer B { int b[]; }; layout(r32f) uniform image2D i; uniform sampler1D line;"
        self.draws((1, 2, 2, 2), vert=vertex(unused, "1", COVER), frag=fragment(unused, "vec3(2)"))


class PushConstants(Programs):
    def test_parts_are_merged(self) -> None:
        for program in self.programs(
                vertex(f"{PUSH} PC {{ float a; }} pc;", "pc.a"),
                fragment(f"{PUSH} Other {{ layout(offset = 64) vec3 b; }} rest;", "rest.b")):
            program.set("pc.a", 1)
            program.set("pc.b", 2, 3, 4)
            self.assertEqual(program.pixel(), (1, 2, 3, 4))

    def test_bare_ones_are_a_block_if_they_can_be(self) -> None:
        for program in self.programs(vertex("", "1"), fragment(f"{PUSH} PC {{ vec3 b; }};", "b")):
            program.fill("PC", 2, 3, 4, 0)
            self.assertEqual(program.pixel(), (1, 2, 3, 4))

    def test_else_they_are_loose(self) -> None:
        block = f"{PUSH} PC {{ float w[2]; float k; }};"
        for program in self.programs(vertex(block, "k"), fragment(block, "w[0], w[1], k")):
            for name, value in [("w[0]", 2), ("w[1]", 3), ("k", 4)]:
                program.set(name, value)
            self.assertEqual(program.pixel(), (4, 2, 3, 4))


class Textures(Programs):
    def bind_all(self, program: Program, texels: dict[tuple[str, str | None], float]) -> None:
        pairs = {entry["new"]["name"]: (entry["texture"]["name"],
                                        entry["sampler"] and entry["sampler"]["name"])
                 for entry in self.reflection["resources"] if "texture" in entry}
        self.assertCountEqual(pairs.values(), texels)
        for name, pair in pairs.items():
            program.bind(name, texels[pair])

    HALVES = (f"{bound(0)} texture2D t; {bound(1)} texture2D u;"
              f"{bound(2)} sampler a; {bound(3)} sampler b;")

    def test_each_pair_is_a_sampler(self) -> None:
        look = "textureLod(sampler2D({}), vec2(0), 0).x".format
        for program in self.programs(
                vertex(self.HALVES, look("t, b")),
                fragment(self.HALVES, f"{look('t, a')}, {look('t, b')}, {look('u, a')}")):
            self.bind_all(program, {("t", "a"): 1, ("t", "b"): 2, ("u", "a"): 3})
            self.assertEqual(program.pixel(), (2, 1, 2, 3))

    def test_through_functions(self) -> None:
        functions = """
            float last(sampler2D s) { return texture(s, vec2(0)).x; }
            float both(texture2D x, sampler s) { return texture(sampler2D(x, s), vec2(0)).x; }
            float of_texture(texture2D x) { return both(x, a); }
            float of_sampler(sampler s) { return both(u, s); }"""
        for program in self.programs(vertex("", "0"), fragment(
                self.HALVES + functions, "of_texture(t), of_sampler(b), both(t, b)")):
            self.bind_all(program, {("t", "a"): 1, ("u", "b"): 2, ("t", "b"): 3})
            self.assertEqual(program.pixel(), (0, 1, 2, 3))

    def test_a_fetch_borrows_a_sampler(self) -> None:
        head = "#extension GL_EXT_samplerless_texture_functions : require\n"
        for program in self.programs(vertex("", "0"), fragment(
                head + self.HALVES, "textureSize(t, 0).x, texelFetch(u, ivec2(0), 0).x, "
                "texture(sampler2D(t, a), vec2(0)).x")):
            self.bind_all(program, {("t", "a"): 5, ("u", None): 6})
            self.assertEqual(program.pixel(), (0, 2, 6, 5))

    def test_arrays(self) -> None:
        arrays = f"{bound(0)} texture2D t[2]; {bound(1)} texture2D u; {bound(2)} sampler s[2];"
        look = "texture(sampler2D({}), vec2(0)).x".format
        for program in self.programs(vertex("", "0"), fragment(
                arrays, f"{look('t[1], s[0]')}, {look('t[0], s[1]')}, {look('u, s[1]')}")):
            for name, red in [("t[2]", 1), ("t[1]", 2), ("u[1]", 3)]:
                program.bind(name, red)
            self.assertEqual(program.pixel(), (0, 1, 2, 3))

    def test_subpass_inputs(self) -> None:
        source = ("layout(input_attachment_index = 1, binding = 0) uniform subpassInput albedo;"
                  "vec3 load(subpassInput i) { return subpassLoad(i).xyw; }")
        for program in self.programs(vertex("", "0"), fragment(source, "load(albedo)")):
            program.bind("albedo", 7)
            self.assertEqual(program.pixel(), (0, 7, 0, 1))

    def test_a_binding_in_one_stage(self) -> None:
        program = Program(self.linked(
            "", vert=vertex("layout(binding = 2) uniform sampler2D t;",
                            "textureLod(t, vec2(0), 0).x", COVER),
            frag=fragment("uniform sampler2D t;", "texture(t, vec2(0)).xxx")))
        program.fill_unit(2, 9)
        self.assertEqual(program.pixel(), (9, 9, 9, 9))

    def test_sets_do_not_meet_in_opengl(self) -> None:
        source = fragment(f"{bound(1)} sampler2D t[2]; {bound(1, 1)} sampler2D u;"
                          f"{bound(2)} sampler2D w;",
                          "texture(t[1], vec2(0)).x, texture(u, vec2(0)).x, texture(w, vec2(0)).x")
        program = Program(self.link_files(["--emit=glsl", "--target-env=opengl"],
                                          self.files(dict(vert=vertex("", "0"), frag=source))))
        for name, element, red in [("t", 1, 1), ("u", 0, 2), ("w", 0, 3)]:
            program.fill_unit(self.entry(name)["new"]["binding"] + element, red)
        self.assertEqual(program.pixel(), (0, 1, 2, 3))


class Draws(Programs):
    def test_the_base_instance_is_a_uniform(self) -> None:
        for program in self.programs(vertex("", "gl_InstanceIndex"), fragment("", "vec3(0)")):
            self.assertEqual(program.pixel()[0], 0)
            program.set("gll_BaseInstance", 5, scalar="i")
            self.assertEqual(program.pixel()[0], 5)


class Names(Programs):
    def test_link_renames_what_the_target_reserves(self) -> None:
        source = ("uniform float a__b, a_b, step; out vec4 o;"
                  "void main() { o = vec4(a__b, a_b, step, 0); }")
        program = Program(self.linked("webgl2", "330", vert=PLAIN_VERTEX, frag=source))
        self.assertEqual(self.entry("a_b")["new"]["name"], "a_b")
        for value, name in enumerate(["a__b", "a_b", "step"], 1):
            program.set(self.entry(name)["new"]["name"], value)
        self.assertEqual(program.pixel(), (1, 2, 3, 0))
        self.assertRegex(self.refusal("--target=webgl2", "a.frag"), r"a\.frag:2.*'a__b'.*link")


class Stripped(LinkCase):
    def test_stages_agree_on_names(self) -> None:
        shared = (f"struct S {{ float x, y; }}; {bound(1)} U {{ float a; S s; }};"
                  "float sum(S whole) { return whole.x + whole.y; }")
        sources = self.files(dict(
            vert=vertex(f"{shared} {bound(2)} V {{ float b; }}; {PUSH} P {{ float p; }};",
                        "a + b + p"),
            frag=fragment(f"{PUSH} P {{ layout(offset = 4) float q; }}; {shared}"
                          f"{bound(3)} sampler2D t;", "sum(s), q, texture(t, vec2(0)).x")))
        modules = [f"{source}.spv" for source in sources]
        for source, module in zip(sources, modules):
            self.tool("glslangValidator", "-V", "-g0", source, "-o", module)
        for target in ("--target=webgl2", "--target=gl330"):
            alone = dict(zip(("vert", "frag"), (self.lower(target, module) for module in modules)))
            for stages, first, second in [(alone, "vertex_", "fragment_"),
                                          (self.link_files([target], modules), "", "")]:
                program = Program(stages)
                program.fill("Set0_Binding1", 1, 0, 0, 0, 2, 3, 0, 0)
                program.fill("Set0_Binding2", 10, 0, 0, 0)
                program.set(f"{first}push_constants.offset0", 100)
                program.set(f"{second}push_constants.offset4", 6)
                program.bind("set0_binding3", 7)
                self.assertEqual(program.pixel(), (111, 5, 6, 7))


class Spirv(LinkCase):
    def link_for(self, environment: str, vert: str, frag: str) -> None:
        self.link_files(["--emit=spirv", f"--target-env={environment}"],
                        self.files(dict(vert=vert, frag=frag)))
        for stage in ("vert", "frag"):
            self.tool("spirv-val", "--target-env", environment.replace("opengl", "opengl4.5"),
                      f"linked.{stage}.spv")

    def test_loose_uniforms_lie_in_one_block_under_vulkan(self) -> None:
        self.link_for("vulkan1.0", vertex("uniform float k; uniform mat2 m;", "k + m[1].x", COVER),
                      fragment("uniform float w[2]; uniform float k; uniform bool on;"
                               "layout(binding = 0) uniform sampler2D t;"
                               "layout(binding = 0) uniform B { float b; };",
                               "w[1] + b, k, on ? texture(t, vec2(0)).x : 0"))
        # By the rules of std140.
        self.assertEqual([self.entry(name)["member"]["offset"] for name in ("k", "m", "w", "on")],
                         [0, 16, 48, 80])
        self.assertEqual(self.entry("k", "fragment")["member"]["offset"], 0)
        bindings = {(entry["new"]["name"], entry["new"]["binding"])
                    for entry in self.reflection["resources"] if entry["new"]}
        self.assertCountEqual([binding for _, binding in bindings], [0, 1, 2])

    def test_a_program_for_vulkan_under_opengl(self) -> None:
        self.link_for("opengl", vertex(f"{PUSH} PC {{ float a; }} pc;", "pc.a + gl_InstanceIndex"),
                      fragment(Textures.HALVES, "texture(sampler2D(t, a), vec2(0)).x, "
                               "texture(sampler2D(t, b), vec2(0)).xy"))
        units = [entry["new"]["binding"] for entry in self.reflection["resources"]
                 if "texture" in entry]
        self.assertEqual(len(set(units)), 2)


if __name__ == "__main__":
    unittest.main()
