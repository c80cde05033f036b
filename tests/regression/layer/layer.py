"""The GL layer, beside the same driver without it.

In the command's place this gets the layer, and then the folder of the programs that it runs.
"""

import os
import subprocess
import sys
import unittest
from pathlib import Path

from support import COMMAND as LAYER, Case

PROGRAMS = Path(sys.argv.pop(1))
SKIP = 77

# llvmpipe has the first two extensions, unless they are hidden.
HIDDEN = "-GL_ARB_gpu_shader5 -GL_MESA_shader_integer_functions -GL_ARB_shading_language_packing"
NATIVE = {"MESA_EXTENSION_OVERRIDE": "-GL_ARB_gpu_shader5"}
BARE = {"MESA_EXTENSION_OVERRIDE": HIDDEN}
LAYERED = {**BARE, "LD_PRELOAD": str(LAYER)}

MESA = "#extension GL_MESA_shader_integer_functions : enable\n"
REQUIRED = MESA.replace("enable", "require")
IF_MESA = "#ifdef GL_MESA_shader_integer_functions\n" + MESA
VERTEX = "#version 330\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }"


def fragment(head, value, version=330):
    return (f"#version {version}\n{head}\nuniform uint x = 0xf0u; out vec4 c;\n"
            f"void main() {{ c = vec4({value}); }}\n")


def grey(value):
    return " ".join([str(value)] * 4)


class Layer(Case):
    def run_on(self, driver, program, *arguments):
        environment = dict(os.environ, LIBGL_ALWAYS_SOFTWARE="1", EGL_PLATFORM="surfaceless",
                           LP_NUM_THREADS="0", MESA_SHADER_CACHE_DISABLE="true")
        environment.update(driver)
        done = subprocess.run([PROGRAMS / program, *arguments], env=environment, text=True,
                              capture_output=True)
        if done.returncode == SKIP:
            self.skipTest("llvmpipe is not installed")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip()

    def draws(self, expected, reference, *fragments, vertex=VERTEX, way="linked"):
        """Through the layer, and on the driver that says what is right."""
        for driver in reference, LAYERED:
            self.assertEqual(self.run_on(driver, "draw", way, vertex, *fragments), expected, driver)


class Finding(Layer):
    def host(self, driver, way, *libraries):
        paths = [PROGRAMS / f"lib{name}.so" for name in libraries]
        return self.run_on(driver, "host", way, *paths).split("\n")

    def test_a_local_plugin(self):
        if self.host(BARE, "run", "plugin") != ["GL"]:
            self.skipTest("llvmpipe is not installed")
        self.assertEqual(self.host(LAYERED, "run", "plugin"), ["GL, extended"])

    def test_two_libraries(self):
        names = ["first", "second", "first"]
        for way, suffix in ("symbol", ""), ("getter", ""), ("run", "-plugin"):
            for driver in BARE, LAYERED:
                with self.subTest(way=way, driver=driver):
                    self.assertEqual(self.host(driver, way, *(n + suffix for n in names)), names)


class Conditions(Layer):
    def test_an_extension_under_a_false_condition(self):
        self.draws(grey(1.5), BARE, self.read("extension-under-if.frag"))

    def test_an_extension_that_is_off_gives_no_functions(self):
        off = MESA.replace("enable", "disable")
        for head in (f"#if 0\n{MESA}#endif", MESA + off, f"{MESA}#if 1\n{off}#endif",
                     MESA + "#extension all : disable"):
            for driver in NATIVE, LAYERED:
                log = self.run_on(driver, "draw", "linked", VERTEX, fragment(head, "bitCount(x)"))
                self.assertIn("no function with name 'bitCount'", log)

    def test_an_own_function_under_a_condition(self):
        for condition, expected in ("1", 42), ("0", 4):
            own = f"#if {condition}\nint bitCount(uint v) {{ return 42; }}\n#endif"
            self.draws(grey(expected), NATIVE, fragment(REQUIRED + own, "bitCount(x)"))

    def test_an_own_function_keeps_the_calls_that_convert(self):
        own = "int bitCount(float f) { return 7; }"
        self.draws(grey(14), NATIVE, fragment(REQUIRED + own, "bitCount(x) + findMSB(x)"))
        self.draws(grey(7), BARE, fragment(f"{MESA}#if 1\n{own}\n#endif", "bitCount(x)"))

    def test_an_own_function_that_macros_spell(self):
        for own in ("#define REAL float\nint bitCount(REAL f) { return 7; }",
                    "#define OWN(T) int bitCount(T f) { return 7; }\nOWN(float)"):
            self.draws(grey(7), NATIVE, fragment(REQUIRED + own, "bitCount(x)"))

    def test_an_own_macro_under_a_condition(self):
        for condition, expected in ("1", 42), ("0", 4):
            own = f"#if {condition}\n#define bitCount(v) 42\n#endif\n"
            for head in own + REQUIRED, REQUIRED + own:
                self.draws(grey(expected), NATIVE, fragment(head, "bitCount(x)"))

    def test_a_constant_that_a_macro_hides(self):
        macros = "#define LOCAL(T, a) T a = 7;\n#define INTEGER(a) LOCAL(int, a)\nconst int n = 1;"
        for use in "LOCAL(int, n)", "INTEGER(n)":
            head = f"{REQUIRED}{macros}\nint f() {{ {use} return bitCount(n); }}"
            self.draws(grey(3), NATIVE, fragment(head, "f()"))

    def test_a_folded_infinity(self):
        self.draws("-inf -inf 0 1", NATIVE, self.read("folded-infinity.frag"))

    def test_a_folded_infinity_beside_an_own_bit_cast(self):
        own = "float uintBitsToFloat(uint v) { return 1.0; }"
        self.draws(grey("inf"), NATIVE,
                   fragment("#extension GL_ARB_shading_language_packing : require\n" + own,
                            "unpackHalf2x16(0x7c007c00u).xyxy", 150))


class Fallback(Layer):
    def test_a_shader_that_needs_the_conversion(self):
        for name, expected in ("guarded.frag", 9), ("guarded-argument.frag", 12):
            for way in "linked", "separable":
                self.draws(grey(expected), BARE, self.read(name), way=way)

    def test_the_log_of_a_cached_shader(self):
        cache = {"MESA_SHADER_CACHE_DISABLE": "false", "MESA_SHADER_CACHE_DIR": str(self.folder)}
        for driver in BARE, LAYERED, LAYERED:
            self.assertEqual(self.run_on({**driver, **cache}, "draw", "linked", VERTEX,
                                         self.read("guarded.frag")), grey(9))

    def test_shaders_that_link_only_as_written(self):
        """Each gets the same overloads beside its own."""
        head = IF_MESA + "#endif\nint bitCount(bool b);\n"
        self.draws(grey(3), BARE, fragment(head, "bitCount(true)"),
                   f"#version 330\n{head}int bitCount(bool b) {{ return 3; }}")

    def test_stages_agree_on_the_macro(self):
        def scale(value):
            return f"{IF_MESA}const uint SCALE = {value};\n#else\nconst uint SCALE = 1u;\n#endif\n"

        def vertex(value):
            return (f"#version 330\n{scale(value)}out float v;\n"
                    "void main() { gl_Position = vec4(0, 0, 0, 1); v = 5.0 * float(SCALE); }")

        pixel = fragment(scale("2u") + "in float v;", "v / float(SCALE), SCALE, 0, 0")
        self.draws("5 2 0 0", NATIVE, pixel, vertex=vertex("2u"))
        self.draws("5 1 0 0", BARE, pixel, vertex=vertex("2"))

    def test_a_mistake_is_reported_at_its_line(self):
        wrong = fragment(REQUIRED + "#if 0\nint findMSB(uint v);\n#endif", "findMSB(x) + mistake")
        for way in "linked", "separable":
            log = self.run_on(LAYERED, "draw", way, VERTEX, wrong)
            self.assertRegex(log, r"^0:7\(\d+\): error: `mistake' undeclared")
            self.assertIn("debug output has an error", log)


unittest.main()
