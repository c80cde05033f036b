"""GLSL output keeps what its input demands of memory."""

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

    def glsl(self, text):
        return self.lower("--emit=glsl", "--self-check", self.module(text))

    def test_they_become_qualifiers_and_fences(self):
        buffer = "buffer B { uint n; }"
        image = "layout(r32ui) uniform uimage2D i"
        order = "gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_Semantics"
        for declaration, statement, pattern in [
                (f"coherent {buffer}", "uint x = n", "coherent buffer B"),
                (f"coherent {buffer}", "n = 1", "coherent buffer B"),
                (f"volatile {buffer}", "n++", "volatile buffer B"),
                (f"coherent {image}", "uvec4 x = imageLoad(i, ivec2(0))", "coherent uniform"),
                (f"coherent {image}", "imageStore(i, ivec2(0), uvec4(1))", "coherent uniform"),
                (buffer, f"atomicStore(n, 1u, {order}Release)", r"memoryBarrier\(\);\s+atomic"),
                (buffer, f"atomicAdd(n, 1u, {order}Acquire)", r"atomicAdd.*\s+memoryBarrier\(")]:
            text = self.compiled(f"{MODEL} layout(binding = 0) {declaration}; "
                                 f"void main() {{ {statement}; }}")
            self.assertRegex(self.glsl(text), pattern)

    def test_a_volatile_copy(self):
        text = self.compiled("layout(binding = 0) buffer B { uint n; }; "
                             "void main() { uint x = n; }")
        text = self.edited(text, r"%\w+ = OpLoad %uint (%\w+)\nOpStore %x .*",
                           r"OpCopyMemory %x \1 Aligned 4 Volatile")
        self.assertIn("volatile buffer B", self.glsl(text))

    def test_the_sign_of_an_atomic(self):
        for kind, own, other, large in [("uint", "UMin", "SMin", 2**32 - 1),
                                        ("int", "SMax", "UMax", -1)]:
            text = self.compiled(f"layout(binding = 0) buffer B {{ {kind} a, b; }};"
                                 f"void main() {{ atomic{own[1:]}(a, b); }}")
            for module, result in (text, 1), (self.edited(text, own, other), large):
                found = self.results(self.write("a.comp", self.glsl(module)), "--set=a=1",
                                     f"--set=b={large}")
                self.assertEqual(found["a"], str(result))

    def test_shared_memory_and_relaxed_atomics_need_nothing(self):
        module = self.module(self.compiled(MODEL + """layout(binding = 0) buffer B { uint n; };
            shared uint s[2]; void main() { s[1] = 3; barrier(); atomicAdd(n, s[1]); }"""))
        self.lower("--emit=glsl", module, "-o", "a.comp")
        self.assertEqual(self.results("a.comp"), {"n": "3"})


unittest.main()
