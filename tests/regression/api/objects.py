"""What an x86 object tells its caller and its linker."""

import re
import struct
import unittest

from support import Case

BARRIERS = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer O { uint o[]; };
shared uint s[64];
void main() {
    s[gl_LocalInvocationIndex] = o[gl_LocalInvocationIndex];
    barrier();
    o[gl_LocalInvocationIndex] = s[63u - gl_LocalInvocationIndex];
}
"""


class Objects(Case):
    def objects(self, source, target):
        """The object that is written, and the one that GNU as makes of the assembly."""
        self.lower(f"--target={target}", "--emit=obj", source, "-o", "written.o")
        self.lower(f"--target={target}", "--emit=asm", source, "-o", "listed.s")
        self.tool("as", "listed.s", "-o", "assembled.o")
        return "written.o", "assembled.o"

    def needs(self, name):
        """Each slot's binding and set."""
        self.tool("objcopy", "-O", "binary", "-j", ".rodata", name, "needs")
        data = (self.folder / "needs").read_bytes()
        words = struct.unpack(f"<{len(data) // 4}i", data)
        end = 5 + 5 * words[4]
        self.assertEqual(len(words), end + words[4])
        return sorted(zip(words[6:end:5], words[end:]))

    def test_two_sets_are_told_apart(self):
        for name in self.objects("two-sets.comp", "sse2"):
            self.assertEqual(self.needs(name), [(0, 0), (0, 1)])
        self.assertIn("set 1, binding 0", self.read("listed.s"))

    def test_sets_go_with_their_slots(self):
        source = self.write("mixed.frag", """#version 450
            layout(set = 3, binding = 1) uniform U { vec4 u; };
            layout(set = 2, binding = 5) buffer B { vec4 b; };
            layout(location = 0) out vec4 c;
            void main() { c = u + b; }""")
        for name in self.objects(source, "avx2"):
            self.assertEqual(self.needs(name), [(-1, -1), (1, 3), (5, 2)])

    def test_a_program_keeps_its_control_flow_protection(self):
        for target in "sse2", "avx2":
            for name in self.objects("two-sets.comp", target):
                self.tool("ld", "-r", "-z", "cet-report=error", name, "-o", "linked.o")
                self.assertIn("IBT, SHSTK", self.tool("readelf", "-n", "linked.o").stdout)
                self.assertRegex(self.tool("objdump", "-d", name).stdout,
                                 r"<gll_shader_main>:\n.*endbr64")

    def test_coroutines_resume_on_endbr64(self):
        for name in self.objects(self.write("barriers.comp", BARRIERS), "avx2"):
            code = self.tool("objdump", "-d", name).stdout
            taken = re.findall(r"lea .*\(%rip\),%rax +# (\w+)", code)
            self.assertGreaterEqual(len(taken), 3)
            self.assertLessEqual(set(taken), set(re.findall(r"(\w+):.*endbr64", code)))


unittest.main()
