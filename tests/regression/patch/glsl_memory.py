"""GLSL output keeps what its input demands of memory, or refuses it by name."""

import unittest

from patching import PatchCase

MODEL = """#extension GL_KHR_memory_scope_semantics : enable
#pragma use_vulkan_memory_model
"""


class Qualifiers(PatchCase):
    def glsl(self, source, *options):
        return self.lower("--emit=glsl", *options, self.write("a.comp", "#version 450\n" + source))

    def test_a_coherent_member(self):
        for options in (), ("--passes=fp64",):
            text = self.glsl("""layout(binding = 0) buffer A { double d; coherent uint flag; };
                layout(binding = 1) buffer B { uint n; };
                void main() { while (flag == 0u) n++; }""", *options)
            self.assertRegex(text, r"\) coherent buffer A")
            self.assertRegex(text, r"\) buffer B")

    def test_volatile(self):
        text = self.glsl("""layout(binding = 0) volatile buffer A { uint a; };
            layout(binding = 1) buffer B { uint plain; volatile uint b; };
            layout(binding = 2, r32ui) volatile uniform uimage2D image;
            void main() { plain = a + b + imageLoad(image, ivec2(0)).x; }""")
        for declared in "buffer A", "buffer B", "uimage2D image":
            self.assertRegex(text, f"volatile .*{declared}")


class Operands(PatchCase):
    environment = "vulkan1.2"

    def test_refused(self):
        buffer = "buffer B { uint n; }"
        image = "layout(r32ui) uniform uimage2D i"
        order = "gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_Semantics"
        for declaration, statement, name in [
                (f"coherent {buffer}", "uint x = n", "MakePointerVisible"),
                (f"coherent {buffer}", "n = 1", "MakePointerAvailable"),
                (f"volatile {buffer}", "n++", "Volatile"),
                (f"coherent {image}", "uvec4 x = imageLoad(i, ivec2(0))", "MakeTexelVisible"),
                (f"coherent {image}", "imageStore(i, ivec2(0), uvec4(1))", "MakeTexelAvailable"),
                (buffer, f"atomicStore(n, 1u, {order}Release)", "Release"),
                (buffer, f"atomicAdd(n, 1u, {order}Acquire)", "Acquire")]:
            text = self.compiled(f"{MODEL} layout(binding = 0) {declaration}; "
                                 f"void main() {{ {statement}; }}")
            self.assertIn(name, self.refused(text, "--emit=glsl"))

    def test_a_volatile_copy(self):
        text = self.compiled("layout(binding = 0) buffer B { uint n; }; "
                             "void main() { uint x = n; }")
        text = self.edited(text, r"%\w+ = OpLoad %uint (%\w+)\nOpStore %x .*",
                           r"OpCopyMemory %x \1 Aligned 4 Volatile")
        self.assertIn("Volatile", self.refused(text, "--emit=glsl"))

    def test_the_sign_of_an_atomic(self):
        for kind, own, other in ("uint", "UMin", "SMin"), ("int", "SMax", "UMax"):
            text = self.compiled(f"layout(binding = 0) buffer B {{ {kind} a, b; }};"
                                 f"void main() {{ atomic{own[1:]}(a, b); }}")
            self.assertIn(f"atomic{own[1:]}", self.lower("--emit=glsl", self.module(text)))
            self.assertIn("sign", self.refused(self.edited(text, own, other), "--emit=glsl"))

    def test_a_shared_initialiser(self):
        text = self.compiled("#extension GL_EXT_null_initializer : enable\n"
                             "shared uint n = {}; void main() { n++; }")
        self.assertIn("initialiser", self.refused(text, "--emit=glsl"))

    def test_shared_memory_and_relaxed_atomics_need_nothing(self):
        module = self.module(self.compiled(MODEL + """layout(binding = 0) buffer B { uint n; };
            shared uint s[2]; void main() { s[1] = 3; barrier(); atomicAdd(n, s[1]); }"""))
        self.lower("--emit=glsl", module, "-o", "a.comp")
        self.assertEqual(self.results("a.comp"), {"n": "3"})


unittest.main()
