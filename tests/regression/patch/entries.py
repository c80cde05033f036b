"""The entry point, the stage and the constants count for SPIR-V and for GLSL output."""

import re
import unittest

from patching import PatchCase

CONSTANTS = """
layout(local_size_x_id = 4) in;
layout(constant_id = 0) const int I = 1;
layout(constant_id = 1) const float F = 1;
layout(constant_id = 2) const bool B = true;
layout(constant_id = 3) const double D = 1;
layout(binding = 0) buffer O { int i; float f; int b; double d; };
void main() { i = I + 1; f = F; b = int(B); d = D; }
"""


class Constants(PatchCase):
    def test_spirv_output(self):
        self.lower("--emit=spirv", "--specialize", "0=5", "specialize.comp", "-o", "a.spv")
        self.assertEqual(self.results("a.spv"), {"n": "5"})
        self.assertEqual(self.results("a.spv", "--specialize", "0=6"), {"n": "6"})

    def test_each_type(self):
        self.patched(self.compiled(CONSTANTS), "--specialize=0=-3", "--specialize=1=2",
                     "--specialize=2=false", "--specialize=3=2.5")
        self.assertEqual(self.results("out.spv"), {"i": "-2", "f": "2", "b": "0", "d": "2.5"})

    def test_glsl_output(self):
        module = self.module(self.compiled(CONSTANTS))
        self.lower("--emit=glsl", "--specialize=1=2", "--specialize=3=2.5", module, "-o", "a.comp")
        self.assertEqual(self.results("a.comp"), {"i": "2", "f": "2", "b": "1", "d": "2.5"})

    def test_wrong_ones(self):
        for output in "--emit=spirv", "--emit=glsl":
            for value, message in ("9=1", "id 9"), ("0=1.5", "integer"):
                self.assertIn(message, self.refusal(output, "--specialize", value,
                                                    "specialize.comp", "-o", "a.out"))

    def test_a_refusal_after_specialising_names_its_place(self):
        atomic = CONSTANTS.replace("d = D", "d = atomicAdd(d, D)")
        text = self.compiled("#extension GL_EXT_shader_atomic_float : enable" + atomic)
        message = self.refused(text, "--passes=fp64", "--specialize=0=2")
        self.assertRegex(message, r"word \d+: OpAtomicFAddEXT: 64-bit atomics")

    def test_work_group(self):
        text = self.compiled(CONSTANTS)
        self.assertIn("work group is 1,1,1", self.refused(text, "--group-size=8,1,1"))
        self.patched(text, "--group-size=8,1,1", "--specialize=4=8")

    def test_work_group_in_glsl_output(self):
        source = """#version 450
            layout(local_size_x = 16, local_size_x_id = 0, local_size_y = 2) in;
            layout(binding = 0) buffer O { uint n; };
            const uint COUNT = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
            void main() { n = COUNT; }"""
        for rules in (), ("--vulkan",):
            for options, count in ((), 32), (("--specialize=0=4",), 8):
                self.lower("--emit=glsl", *rules, *options, self.write("a.comp", source),
                           "-o", "b.comp")
                self.assertEqual(self.results(*rules, "b.comp"), {"n": str(count)})


class Entries(PatchCase):
    def glsl(self, *options):
        return self.lower("--target=gl330", *options, self.assemble("main-second.spvasm"))

    def test_glsl_takes_main(self):
        self.assertIn("o = 2.0", self.glsl())

    def test_glsl_takes_the_chosen_one(self):
        self.assertIn("o = 1.0", self.glsl("--entry=shadow"))
        text = self.glsl("--stage=vert")
        self.assertIn("v.value = 3.0", text)
        self.assertNotIn("float o", text)

    def test_glsl_needs_a_choice(self):
        module = self.assemble("two-entry-locations.spvasm")
        self.assertRegex(self.refusal("--emit=glsl", module), "'vs'.*'fs'")
        self.assertIn("'other'", self.refusal("--emit=glsl", "--entry=other", "specialize.comp"))

    def test_spirv_keeps_all_or_the_chosen_one(self):
        for options, names in ((["--passes=exact"], ["shadow", "main", "light"]),
                               (["--entry=shadow"], ["shadow"]), (["--stage=frag"], ["main"]),
                               (["--stage=vert"], ["light"])):
            text = self.patched(self.read("main-second.spvasm"), *options)
            self.assertEqual(re.findall(r'OpEntryPoint \w+ %\w+ "(\w+)"', text), names)
            self.assertEqual(text.count("OpFunctionEnd"), len(names))
        self.assertEqual(self.results("out.spv"), {"v": "3"})

    def test_spirv_refuses_a_missing_one(self):
        text = self.read("main-second.spvasm")
        self.assertIn("'dark'", self.refused(text, "--entry=dark"))
        self.assertIn("GLCompute", self.refused(text, "--stage=comp"))

    def test_what_only_another_needs_is_no_obstacle(self):
        self.write("a.frag", "#version 450\nlayout(location = 0) out float o;\n"
                   "float half_of(float x) { return x / 2; } void main() { o = half_of(8); }")
        self.write("b.comp", "#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n"
                   "#extension GL_EXT_shader_atomic_int64 : enable\n"
                   "layout(binding = 0) buffer B { uint64_t n; };"
                   "void count() { atomicAdd(n, 1ul); } void main() { count(); }")
        for source in "a.frag", "b.comp":
            self.tool("glslangValidator", "-V", source, "-o", source + ".spv")
        self.tool("spirv-link", "--target-env", "spv1.0", "a.frag.spv", "b.comp.spv", "-o", "c.spv")
        text = self.listing("c.spv")
        self.assertIn("atomics", self.refused(text))
        self.patched(text, "--passes=exact", "--stage=frag")
        self.lower("--target=webgl2", "--stage=frag", "c.spv", "-o", "c.frag")
        self.assertEqual(self.results("c.frag"), {"o": "4"})


unittest.main()
