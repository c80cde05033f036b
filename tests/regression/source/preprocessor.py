"""Directives and macros. Expected values follow GLSL 4.60, section 3.3, and C++'s rules."""

import unittest

from support import Case


class Preprocessor(Case):
    def source(self, lines, expression="0", version="330"):
        return self.write("a.frag", f"#version {version}\n{lines}\n"
                                    f"out highp int o; void main() {{ o = {expression}; }}\n")

    def value(self, *arguments, options=(), **more):
        return int(self.results(self.source(*arguments, **more), *options)["o"])

    def holds(self, condition, lines="", **more):
        return self.value(f"{lines}\n#if {condition}\n#define R 1\n#else\n#define R 0\n#endif",
                          "R", **more) == 1

    def after_lowering(self, source, *options):
        return self.results(self.write("lowered.frag", self.lower(*options, source)))


class Predefined(Preprocessor):
    def test_glsl_to_glsl_is_no_spirv(self):
        self.assertEqual(self.after_lowering("spirv-macro.frag", "--target=gl330"),
                         {"o": "2 2 2 2"})

    def test_a_module_for_opengl_is(self):
        self.lower("--emit=spirv", "spirv-macro.frag", "-o", "a.spv")
        self.assertEqual(self.results("a.spv"), {"o": "1 1 1 1"})

    def test_the_profile(self):
        self.assertEqual(self.after_lowering("profile-macros.frag", "--passes=fp64"),
                         {"c": "0 0 1 0"})

    def test_no_profile_in_120(self):
        self.assertEqual(self.after_lowering("macros120.frag", "--target=gl330")["gll_FragColor"],
                         "120 0 0 2")

    def test_each_version(self):
        names = ["GL_core_profile", "GL_compatibility_profile", "GL_ES", "GL_FRAGMENT_SHADER",
                 "GL_FRAGMENT_PRECISION_HIGH", "GL_ARB_gpu_shader5", "GL_EXT_no_such_thing",
                 "GL_ARB_draw_buffers"]
        for version, defined in [("140", "00001101"), ("150", "10001101"),
                                 ("460 compatibility", "01001101"), ("300 es", "00101000")]:
            condition = " && ".join(f"defined {n} == {d}" for n, d in zip(names, defined))
            self.assertTrue(self.holds(condition, version=version), version)

    def test_vulkan_by_the_shaders_own_signs(self):
        self.assertEqual(self.results("vulkan-macro.vert"), {"y": "-1"})

    def test_a_shader_that_insists_on_vulkan(self):
        self.write("once.h", "#pragma once\n#define ONE 1")
        lines = '#include "once.h"\n#ifndef VULKAN\n#error no Vulkan\n#endif\n'
        block = "layout(set = 1, binding = 0) uniform U { int i; };"
        self.assertEqual(self.value(lines + block, "VULKAN + ONE", version="450"), 101)
        self.assertIn("no Vulkan", self.refusal("run", self.source(lines)))

    def test_a_shader_for_both_is_opengls(self):
        lines = "#ifdef VULKAN\nlayout(set = 1) uniform U { int i; };\n#else\nint i = 4;\n#endif"
        self.assertEqual(self.value(lines, "i", version="450"), 4)

    def test_lines(self):
        self.assertEqual(self.value("#define L __LINE__\n/*\n*/", "L"), 5)
        self.assertEqual(self.value("#define N 40\n#line N + 2 7", "__LINE__ * __FILE__"), 294)
        self.assertEqual(self.value("#line 42", "__LINE__", version="130"), 43)

    def test_line_numbers_the_next_line_in_every_es_version(self):
        for version in ["100", "300 es"]:
            source = self.write("a.frag", f"#version {version}\n#line 42\n#error here\n")
            self.assertIn("a.frag:42:", self.refusal("--emit=ir", source), version)


class Conditions(Preprocessor):
    def test_defined_from_a_macro(self):
        self.assertEqual(self.results("defined-macro.frag"), {"o": "2 2 2 2"})
        self.assertEqual(self.results("defined-macro.frag", "-DFOG"), {"o": "1 1 1 1"})
        self.assertTrue(self.holds("BOTH", "#define A 0\n#define BOTH (defined A && !defined B)"))

    def test_arithmetic(self):
        self.assertTrue(self.holds(
            "1 + 2 * 3 == 7 && -7 / 2 == -3 && 7 % 4 == 3 && 0x10 >> 2 == 04 && 1u << 3 == 8 && "
            "(6 & 3 | 8 ^ 1) == 11 && ~0 < 0 && 2 <= 2 && !(2 > 2) && 3 >= 2 && 1 != 2 && "
            "9 - 3 - 2 == 4 && UNKNOWN == 0 && (1 || 1 / 0)"))
        self.assertFalse(self.holds("0 && 1 / 0"))
        self.assertTrue(self.holds("1ULL << 40 == 0x10000000000 && 0xe == 14lu"))

    def test_one_branch_is_taken(self):
        self.assertEqual(self.value("#if 0\n#if 1 +\n#else\n#what\n#endif\n#elif 1\n#define R 2\n"
                                    "#elif 1 / 0\n#else\n#define R 3\n#endif", "R"), 2)


class Macros(Preprocessor):
    def test_expansion(self):
        cat = "#define CAT(a, b) a ## b\n"
        for lines, expression, expected in [
            ("int A = 2;\n#define A (A + 1)", "A", 3),
            ("int A = 2;\n#define A B + 1\n#define B A\n#define F(x) x", "F(F(A))", 3),
            ("#define F(x) (x * 2)\n#define G F", "G(G(3))", 12),
            ("#define F(x) x\nint F = 5;", "F + F\n(1)", 6),
            ("#define F (4)\n#define G() 1", "F + G()", 5),
            ("#define F(a, b) a b", "F(, max(1, 2))", 2),
            ("#define F(a) a", "F(1\n#ifdef F\n+ 2\n#else\n+ 4\n#endif\n)", 3),
            ("#define M -", "-M 1", 1),
            (cat + "#define A 1\n#define AA 7", "CAT(A, A)", 7),
            (cat + "#define A 1\n#define X(a, b) CAT(a, b)", "X(A, A) + CAT(, 2) + CAT(3, )", 16),
            (cat + "int v = 1;", "v CAT(<<, =) 3", 8),
            ("#define LO\\\nNG 1\\\r\n2", "LONG + __LINE__", 17),
            ("#define A 1\n#define A  1\n#undef A\n#define A 2", "A", 2),
        ]:
            self.assertEqual(self.value(lines, expression), expected, lines)

    def test_from_the_command_line(self):
        self.assertEqual(self.value("", "F(N)", options=["-DF(x)=x*2", "-DN=1", "-DN=4"]), 8)

    def test_faults_have_a_line_and_a_cause(self):
        for lines, expected in [
            ("#if 1", "2:1: error: #if has no #endif"),
            ("#endif", "#endif has no #if"),
            ("#if 1\n#else\n#elif 1\n#endif", "4:1: error: #elif comes after #else"),
            ("#if 1 +\n#endif", "expected an operand, found the end of the line"),
            ("#if 1.5\n#endif", "found '1.5'"),
            ("#if 1 % 0\n#endif", "divides by zero"),
            ("#ifdef A && B\n#endif", "found '&&'"),
            ("#define A 1\n#define A 2", "3:1: error: the macro 'A' has another definition"),
            ("#define GL_A", "reserved"),
            ("#define F(a, a)", "a new parameter"),
            ("#define F(a) a\nF(1, 2)", "expected 1, found 2"),
            ("#define F(a) a\nF(", "has no ')'"),
            ("#define H #\nH include \"a.h\"", "stray '#'"),
            ("#version 330", "must come first"),
            ("#defin A", "expected a directive, found 'defin'"),
            ("/* open", "has no end"),
            ("#line 9 \"b.glsl\"\n#extension all : disable\nint a = b;", "b.glsl:10:"),
        ]:
            self.assertIn(expected, self.refusal("--emit=ir", self.source(lines)))

    def test_a_string_stays_as_written(self):
        source = self.write("a.comp", "#version 450\n#extension GL_EXT_debug_printf : require\n"
                            '#define A 1\nvoid main() { debugPrintfEXT("A  // %d", A); }')
        self.lower("--vulkan", "--emit=spirv", source, "-o", "a.spv")
        self.assertIn(b"A  // %d\0", (self.folder / "a.spv").read_bytes())


class Includes(Preprocessor):
    def test_the_command_follows_any_path(self):
        (self.folder / "inner").mkdir()
        self.write("two.h", "#pragma once\nint two = 2;")
        self.write("inner/a.frag", f'#version 330\n#include "../two.h"\n'
                                   f'#include "{self.folder}/two.h"\n'
                                   "out int o; void main() { o = two + __LINE__; }")
        self.assertEqual(self.results("inner/a.frag"), {"o": "6"})

    def test_once_counts_only_where_it_is_live(self):
        self.write("step.h", "#if 0\n#pragma once\n#endif\n+ 1")
        self.assertEqual(self.value("", '0\n#include "step.h"\n#include "step.h"\n'), 2)


if __name__ == "__main__":
    unittest.main()
