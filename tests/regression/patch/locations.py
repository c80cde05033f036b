"""Every location, component and offset of an interface stays, or the shader is refused."""

import unittest

from patching import PatchCase


class OpenGl(PatchCase):
    def shader(self, declarations, value):
        return self.write("a.vert", f"#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n"
                          f"{declarations} void main() {{ gl_Position = vec4({value}); }}")

    def locations(self, source):
        self.lower("--passes=exact", "--emit=spirv", "--auto-locations", source, "-o", "a.spv")
        found = self.decorations(self.listing("a.spv"), "Location")
        return {name: int(location) for name, location in found.items()}

    def test_a_uniform_without_room(self):
        for output in "--emit=spirv", "--emit=glsl":
            message = self.refusal("--passes=fp64", output, "uniform-location.vert", "-o", "a")
            self.assertRegex(message, "'a' cannot keep location 0.*'b' is at location 1")

    def test_others_without_room(self):
        for first, second, value in [("uniform dmat2 a", "4) uniform float", "a[1].x"),
                                     ("uniform i64vec3 a[2]", "6) uniform float", "a[1].x"),
                                     ("in dvec4 a", "4) in float", "a.x")]:
            source = self.shader(f"layout(location = 3) {first}; layout(location = {second} b;",
                                 f"{value}, b, b, b")
            self.assertIn("'a' cannot keep location 3",
                          self.refusal("--passes=exact", "--emit=spirv", source, "-o", "a.spv"))

    def test_with_room(self):
        source = self.shader("layout(location = 0) uniform dvec4 a; layout(location = 2) uniform "
                             "dvec2 b; layout(location = 3) uniform dmat4 c;", "a * b.x * c")
        self.assertEqual(self.locations(source), {"a": 0, "b": 2, "c": 3})

    def test_assigned_locations_leave_room(self):
        source = self.shader("""uniform dmat3 a; uniform float b; layout(location = 1) uniform
            dvec3 c; in dvec4 d; in float e; flat out i64vec4 f; out float g;""",
                             "a * c * d.x * e * b, g = float(f.x = 1)")
        found = self.locations(source)
        for sizes in {"a": 6, "b": 1, "c": 2}, {"d": 2, "e": 1}, {"f": 2, "g": 1}:
            filled = [found[name] + i for name, size in sizes.items() for i in range(size)]
            self.assertEqual(len(set(filled)), len(filled), found)
        self.assertEqual(found["c"], 1)

    def test_parts_of_a_uniform(self):
        types = "struct Moves { dvec4 v; float f; }; struct Stays { float f; dmat2 v; };"
        for declaration, value in [("Moves a", "a.f"), ("dvec3 a[2]", "a[1].x"),
                                   ("Stays a[2]", "a[1].f"), ("Moves a[1]", "a[0].f")]:
            assigned = self.shader(f"{types} uniform {declaration};", value)
            self.assertEqual(self.locations(assigned), {"a": 0})
            source = self.shader(f"{types} uniform dvec4 b[2]; layout(location = 20) uniform "
                                 f"{declaration};", f"b[1] * {value}")
            for output in "--emit=spirv", "--emit=glsl":
                self.assertIn("'a' cannot keep location 20 and those after it",
                              self.refusal("--passes=exact", output, source, "-o", "a.out"))
        for declaration, value in ("Stays a", "a.f"), ("dvec2 a[2]", "a[1].x"):
            source = self.shader(f"{types} layout(location = 20) uniform {declaration};", value)
            self.assertEqual(self.locations(source), {"a": 20})

    def test_a_target_has_no_locations_to_keep(self):
        text = self.lower("--target=gl330", "uniform-location.vert")
        self.assertIn("a had location 0", text)
        self.assertIn("b had location 1", text)


class Vulkan(PatchCase):
    def test_each_entry_point_has_its_own(self):
        text = self.read("two-entry-locations.spvasm")
        self.assertEqual(self.decorations(self.patched(text, "--passes=fp64"), "Location"),
                         self.decorations(self.listing("in.spv"), "Location"))

    def test_a_component_beside_a_vector(self):
        self.lower("--vulkan", "--passes=fp64", "--emit=spirv", "component.vert", "-o", "a.spv")
        self.validate("a.spv")
        text = self.listing("a.spv")
        self.assertEqual(self.decorations(text, "Location"),
                         {"p": "0", "a": "0", "a_z": "1", "b": "1"})
        self.assertEqual(self.decorations(text, "Component"), {"b": "2"})
        self.assertEqual(set(self.decorations(text, "Flat")), {"a", "a_z", "b"})
        results = self.results("a.spv", "--set", "p=1,2,3,4")
        self.assertEqual([results["a"], results["a_z"], results["b"]],
                         [f"0 {0x3ff00000} 0 {0x40000000}", f"0 {0x40080000}", f"0 {0x40100000}"])

    def test_the_next_stage_reads_it(self):
        self.patched(self.compiled("""
            layout(location = 0) flat in dvec3 a;
            layout(location = 1, component = 2) flat in double b;
            layout(location = 2) flat in int i; layout(location = 0) out vec4 o;
            void main() { o = vec4(a.xy, a[i], b); }""", "frag"))
        inputs = ["a=0,0x3ff00000,0,0x40000000", "a_z=0,0x40080000", "b=0,0x40100000", "i=2"]
        self.assertEqual(self.results("out.spv", *(f"--set={each}" for each in inputs)),
                         {"o": "1 2 3 4"})

    def test_for_each_vertex_and_in_blocks(self):
        text = self.patched(self.compiled("""
            layout(vertices = 3) out;
            layout(location = 0) in dvec3 a[]; layout(location = 1, component = 2) in double b[];
            out Block { layout(location = 4) dvec3 c; layout(location = 5, component = 2) double d;
                        layout(location = 6) dvec3 e; } o[];
            void main() { o[gl_InvocationID].c = a[1]; o[gl_InvocationID].d = b[2]; }""", "tesc"))
        self.assertEqual(self.decorations(text, "Location"),
                         {"a": "0", "a_z": "1", "b": "1", "Block 0": "4", "Block 1": "5",
                          "Block 2": "5", "Block 3": "6"})

    def test_what_cannot_be_split(self):
        start = """layout(location = 0) in int i; layout(location = 0) out dvec3 a[2];
                   layout(location = 4) out dvec3 b;
                   layout(location = 5, component = 2) out double c;"""
        text = self.compiled(start + "void main() { a[0].x = b[i] = c = 1; }", "vert")
        self.assertIn("varying index", self.refused(text))
        self.assertIn("'a' cannot keep location 0",
                      self.refused(self.edited(text, "%c Location 5", "%c Location 1")))

    def captured(self, declaration):
        return self.compiled(f"""struct Padded {{ float f; double d; }};
            struct Tight {{ vec2 f; double d; }};
            layout(location = 0, xfb_buffer = 0, xfb_stride = 64{declaration}; void main() {{}}""",
                             "vert")

    def test_transform_feedback(self):
        for declaration in (", xfb_offset = 8) out dvec4 a", ", xfb_offset = 8) out Tight a",
                            ") out B { dvec3 a; layout(xfb_offset = 8) double b; }"):
            self.assertEqual(list(self.decorations(self.patched(self.captured(declaration)),
                                                   "Offset").values()), ["8"])
        for declaration in (", xfb_offset = 0) out dvec3 a", ", xfb_offset = 0) out Padded a",
                            ") out B { layout(xfb_offset = 0) dmat2x3 a; }"):
            self.assertIn("transform feedback", self.refused(self.captured(declaration)))


unittest.main()
