"""Valid GLSL that glslang alone refuses or gets wrong."""

import struct
import unittest

from support import Case, recent_tool

HALVES = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"


class Language(Case):
    def fragment(self, text, version=450):
        return self.write("a.frag", f"#version {version}\n{text}\n")

    def validate(self, source, *options, validator="spirv-val"):
        self.lower("--emit=spirv", "--auto-locations", *options, source, "-o", "a.spv")
        self.tool(validator, "a.spv")


class Subroutines(Language):
    def source(self, count):
        functions = "".join(f"subroutine(T) int f{i}() {{ return {3 * i}; }}" for i in range(count))
        return self.fragment(f"subroutine int T(); subroutine uniform T t; {functions}"
                             "out int o; void main() { o = t(); }")

    def test_a_uniform_chooses_when_running(self):
        for number, result in [(0, "0"), (255, "765"), (256, "0")]:
            self.assertEqual(self.results(self.source(256), f"--set=gll_fragment_t={number}"),
                             {"o": result})

    def test_refusals(self):
        self.assertIn("limit of 256 pairs", self.refusal("run", self.source(257)))
        for emit in ["spirv", "glsl"]:
            self.assertIn("subroutines are not supported",
                          self.refusal(f"--emit={emit}", self.source(2)))


class Literals(Language):
    def test_one_with_no_suffix_is_a_float(self):
        self.assertEqual(self.results("float-literal.frag"), {"c": "1.4901161"})

    def test_every_spelling(self):
        for literal, form in [(".1f", "f"), ("1e-1", "f"), ("16777217.", "f"), ("1e-45F", "f"),
                              ("0.3hf", "e"), ("0.1lf", "d")]:
            number = float(literal.rstrip("fFhl"))
            exact, = struct.unpack(form, struct.pack(form, number))
            source = self.fragment(f"{HALVES}#define K {literal}\nout int o;"
                                   f"void main() {{ o = int(double(K) == {exact!r}lf); }}")
            self.assertEqual(self.results(source), {"o": "1"}, literal)

    def test_overflow_and_integers(self):
        source = self.fragment("out ivec3 o; void main() { double d = 1e39;"
                               "o = ivec3(isinf(d), 16777217, 0x1e+1); }")
        self.assertEqual(self.results(source), {"o": "1 16777217 31"})


class Names(Language):
    def test_a_member_named_length(self):
        self.assertEqual(self.results("member-length.frag"), {"o": "3 3 3 3"})

    def test_it_keeps_its_name_beside_the_method_and_the_function(self):
        source = self.fragment("uniform U { float length; float a[3]; } u; out float o; void main()"
                               "{ o = u.length + u.a.length() + length(vec2(3, 4)); }")
        self.assertEqual(self.results(source, "--set", "length=2"), {"o": "10"})
        self.assertIn("float length;", self.lower("--target=gl330", source))

    def test_a_legacy_varying_is_unknown_in_other_stages(self):
        for stage, name in [("frag", "gl_FrontColor"), ("comp", "gl_FogFragCoord"),
                            ("vert", "gl_TexCoordIn")]:
            source = self.write(f"a.{stage}", f"#version 430\nvoid main() {{ {name}; }}\n")
            self.assertIn(f"'{name}': undeclared", self.refusal("--emit=ir", source))

    def test_a_built_in_block_names_nothing_else(self):
        for rest in ["{ vec4 gl_PerVertex; }", "{ vec4 gl_Position; } gl_PerVertex"]:
            source = self.write("a.vert", f"#version 450\nout gl_PerVertex {rest};")
            self.assertRegex(self.refusal("--emit=ir", source), ":2:.*can only name a block")

    def test_a_no_break_space_is_named(self):
        self.assertRegex(self.refusal("--emit=ir", "no-break-space.frag"), r":4:.*U\+00A0")

    def test_other_characters_are_named(self):
        for line, name in [("int a = \u22121;", "U+2212"), ("#define\u00a0A", "U+00A0"),
                           ("#if 1\u200b\n#endif", "U+200B"), ("\U0001F600", "U+1F600")]:
            self.assertIn(name, self.refusal("--emit=ir", self.fragment(line)))
        self.write("a.frag", b"#version 330\n\xa0void main() {}")
        self.assertIn("0xA0", self.refusal("--emit=ir", "a.frag"))

    def test_any_character_may_stand_in_comments_and_skipped_text(self):
        source = self.fragment("// \u00a0\n#if 0\nc'est d\u00e9j\u00e0 \"vu\n#endif\n"
                               "#define UNUSED \u00e9\nout int o; void main() { o = 1; }")
        self.assertEqual(self.results(source), {"o": "1"})


class Overloads(Language):
    def test_an_int_is_no_uint_in_330(self):
        self.assertEqual(self.results("overload330.frag"), {"c": "1 1 1 1"})

    def test_the_version_decides(self):
        text = ("int f(float a, float b) { return 1; } int f(uint a, int b) { return 2; }"
                "out int o; void main() { o = f(1, 1); }")
        self.assertEqual(self.results(self.fragment(text, 130)), {"o": "1"})
        text = text.replace("float a, float b", "uint a, float b")
        self.assertEqual(self.results(self.fragment(text, 400)), {"o": "2"})

    def test_later_features_still_work(self):
        source = self.fragment("out int o; void main() { uint u = 7u; o = bitCount(u); }", 330)
        self.assertEqual(self.results(source), {"o": "3"})

    def test_later_features_change_no_call(self):
        source = self.fragment("#extension GL_ARB_texture_query_levels : require\n"
                               "uniform sampler2D s; int g() { return textureQueryLevels(s); }"
                               "int f(float a, float b) { return 1; }"
                               "int f(uint a, int b) { return 2; }"
                               "out ivec2 o; void main() { o = ivec2(f(1, 1), max(3u, -1)); }", 330)
        self.assertEqual(self.results(source), {"o": "1 3"})

    def test_a_call_that_only_later_versions_match(self):
        source = self.fragment("int f(uint a) { return 2; } out int o; void main() { o = f(1); }",
                               330)
        self.assertEqual(self.results(source), {"o": "2"})

    def test_the_type_of_any_argument_is_followed(self):
        before = ("int f(float a) { return 1; } int f(uint a) { return 2; } int f(vec2 a);"
                  "int f(uvec2 a) { return 2; } int f(vec2 a) { return 1; } int own() { return 0; }"
                  "struct S { ivec2 v[2]; uint u; }; uniform S s; uniform B { int member; };"
                  "uniform isampler2D t; uniform float x; uniform uint hidden;"
                  "int f(vec3 a) { return 3; } float min(float a) { return a; }"
                  "int steady; precise steady; float y; int g(out int i) { return i = 1; }")
        for argument, chosen in [
                ("s.v[1]", 1), ("s.v[0].y << s.u", 1), ("-member % 3", 1), ("own()", 1),
                ("f(1)", 1), ("abs(member)", 1), ("x > 0. ? 1 : member", 1), ("gl_PrimitiveID", 1),
                ("texture(t, vec2(0)).xy", 1), ("textureSize(t, 0).x", 1), ("s.v.length()", 1),
                ("floatBitsToInt(x)", 1), ("hidden++", 1), ("(x, hidden = 2)", 1),
                ("textureSize(t, 0)", 1), ("max(textureSize(t, 0), uvec2(1))", 1),
                ("gl_SampleMaskIn[0]", 1), ("min(1, 2)", 1), ("steady", 1), ("g(y)", 1),
                ("s.u", 2), ("uvec2(s.v[1])", 2), ("floatBitsToUint(x)", 2)]:
            source = self.fragment(
                f"{before} out int o; void main() {{ int hidden = 0; o = f({argument}); }}", 330)
            code = self.lower("--emit=glsl", "--passes=inline,propagate,fold,dce", source)
            self.assertIn(f"o = {chosen};", code, argument)

    def test_an_unknown_function_is_blamed(self):
        text = self.read("overload330.frag").replace("f(i)", "f(i) + missing(i)")
        self.assertIn("'missing'", self.refusal("run", self.write("a.frag", text)))


class Rules(Language):
    def test_a_counter_past_binding_0(self):
        self.assertEqual(self.results("counter-binding.comp"), {"a": "1"})

    def test_other_limits_that_drivers_exceed(self):
        self.validate(self.fragment("layout(binding = 100) uniform sampler2D s; out vec4 o;"
                                    "void main() { o = textureOffset(s, o.xy, ivec2(15)); }"))
        self.validate(self.write("a.comp",
                                 "#version 430\nlayout(local_size_z = 128) in; void main() {}"))

    def test_scalar_layout(self):
        self.assertEqual(self.results("scalar-layout.comp", "--size", "0=24"),
                         {"v": "1 0 0 0 0 0"})

    def test_other_signs_of_vulkan(self):
        for declaration in ["uniform textureCubeArray t;", "uniform highp utexture3D t;"]:
            self.validate(self.fragment(declaration + "void main() {}"))

    def test_names_that_are_no_signs_of_vulkan(self):
        source = self.fragment("const int set = 0; struct textured { int i; }; uniform textured t;"
                               "layout(location = set) out int o; void main() { o = t.i + 1; }")
        self.assertEqual(self.results(source), {"o": "1"})

    def test_the_vulkan_memory_model_gets_spirv_1_3(self):
        for options in [["--vulkan"], []]:
            self.validate("memory-model.comp", *options)
            version, = struct.unpack_from("I", (self.folder / "a.spv").read_bytes(), 4)
            self.assertEqual(version, 0x10300)

    def test_a_recent_validator_agrees(self):
        self.validate("memory-model.comp", "--vulkan", validator=recent_tool("spirv-val"))


class StoredBools(Language):
    def test_copy(self):
        self.validate("bool-struct-copy.comp")
        self.assertEqual(self.results("bool-struct-copy.comp", "--set", "src.on=1"),
                         {"dst.on": "1"})

    def test_select(self):
        self.validate("bool-struct-select.frag")
        self.assertEqual(self.results("bool-struct-select.frag", "--set", "n=1",
                                      "--set", "light.r=5"), {"colour": "5 5 5 5"})

    def test_equal(self):
        self.validate("bool-struct-equal.frag")
        for on in "01":
            self.assertEqual(self.results("bool-struct-equal.frag", "--set", f"light.on={on}",
                                          "--set", "light.r=1"), {"colour": " ".join(on * 4)})

    def test_wherever_a_struct_may_stand(self):
        """a and b are equal, though their bytes differ; c is not."""
        self.write("in", struct.pack("24I", *[1, 0, 0, 1, 1, 0, 9, 0], *[7, 0, 0, 2, 3, 0, 9, 0],
                                     *[0, 0, 1, 1, 1, 0, 9, 0]))
        truths = ["a == b", "a != c", "k == a", "b == k", "k != c", "P(b).s == k",
                  "S[](c, b)[n] == k", "same(b) == k", "from_block() == k",
                  "(n > 0 ? b : c) == k", "(n > 0 ? b : k).on", "(n < 0 ? k : c).v.x",
                  "(n++, b) == k", "(d = b) == k", "d == a", "b.r == k.r", "(n, b).on"]
        source = self.write("a.comp", """#version 450
            layout(local_size_x = 1) in;
            struct S { bool on; bvec2 v; bool r[2]; uint u; };
            struct P { S s; };
            layout(std430, binding = 0) buffer A { S a, b, c; };
            layout(std140, binding = 1) buffer B { S d; };
            layout(std430, binding = 2) buffer C { uint wrong; };
            S same(const S s) { return s; }
            S from_block() { return b; }
            void main() {
                int n = 1;
                S k = S(true, bvec2(false, true), bool[](true, false), 9u);
            """ + "".join(f"if (!({t})) wrong |= {1 << i}u;\n" for i, t in enumerate(truths)) + "}")
        self.validate(source)
        self.assertEqual(self.results(source, "--load", "0=in")["wrong"], "0")

    def test_uints_are_still_compared_as_numbers(self):
        source = self.fragment("struct S { bool on; uint u; }; uniform U { S a, b; }; out int o;"
                               "void main() { o = int(a == b); }")
        self.assertEqual(self.results(source, "--set", "a.u=1", "--set", "b.u=2"), {"o": "0"})


class HalfMatrices(Language):
    def test_resize(self):
        self.validate("f16-matrix-resize.frag")
        self.assertEqual(self.results("f16-matrix-resize.frag"), {"colour": "0 0 0 1"})

    def test_from_a_float_matrix(self):
        source = self.fragment(HALVES + "uniform float x; out vec3 o; void main()"
                               "{ o = vec3(f16mat3(mat2(x)) * f16vec3(1, 2, 3)); }")
        self.validate(source)
        self.assertEqual(self.results(source, "--set", "x=2"), {"o": "2 4 3"})


class SpirvIntrinsics(Language):
    def test_a_type_of_the_sources_own_is_refused(self):
        source = self.fragment("#extension GL_EXT_spirv_intrinsics : enable\n"
                               "void main() { spirv_type(id = 23, 6, 100000000) v; v; }")
        self.assertIn("spirv_type is not supported", self.refusal("--emit=spirv", source))

    def test_an_instruction_of_the_sources_own_is_refused(self):
        for extension in ("GL_EXT_spirv_intrinsics : enable", "all : warn"):
            source = self.fragment(f"#extension {extension}\n#define JOIN(a, b) a##b\n"
                                   "JOIN(spirv_, instruction)(id = 62) void f();\n"
                                   "void main() { f(); }")
            self.assertIn("spirv_instruction is not supported",
                          self.refusal("--emit=spirv", source))


class Precise(Language):
    def assembly(self, source):
        return self.lower("--target=avx2", "--relaxed", source)

    def test_mix(self):
        self.assertNotIn("vfm", self.assembly("precise-mix.frag"))

    def test_other_functions(self):
        for call in ["dot(a, b)", "mod(a.x, b.x)", "cross(a, b).x", "distance(a, b)"]:
            text = f"in vec3 a, b; out float r; void main() {{ float m = {call}; r = m; }}"
            self.assertRegex(self.assembly(self.fragment(text)), "vfn?m", call)
            source = self.fragment(text.replace("float m", "precise float m"))
            self.assertNotRegex(self.assembly(source), "vfn?m", call)
            self.validate(source)


if __name__ == "__main__":
    unittest.main()
