"""Blocks that int16 and fp16 make words of: atomics, neighbours and constants, by their bytes."""

import struct
import unittest

from support import Case

EXTENSIONS = ("EXT_shader_explicit_arithmetic_types", "EXT_shader_atomic_float")
HEAD = "#version 450\n" + "".join(f"#extension GL_{name} : require\n" for name in EXTENSIONS)


class Words(Case):
    def assertBytes(self, shader, layout, before, after, *options):
        """Lowers the shader, and runs 200 invocations on its one buffer."""
        self.lower(shader, "--passes=int16,fp16", *options, "--emit=ir", "-o", "lowered.ir")
        self.write("in", struct.pack(layout, *before))
        for target in "interp", "sse2", "gfx9":
            with self.subTest(target):
                self.lower("run", "lowered.ir", f"--target={target}", "--self-check",
                           "--count=200", "--load", "0=in", "--save", "0=out")
                self.assertEqual(struct.unpack(layout, (self.folder / "out").read_bytes()), after)

    def compute(self, text):
        return self.write("a.comp", HEAD + "layout(local_size_x = 50) in;\n" + text)

    def test_narrow_atomics_wrap_and_leave_their_neighbours(self):
        call = "(call __intrinsic_atomic_{} (var_ref {}) ((record_ref (var_ref c) {}) {}))"
        shader = self.write("a.ir", f"""(workgroup 50 1 1)
            (structure (block) C (member (offset=0) uint8_t sum) (member (offset=1) uint8_t kept)
                                 (member (offset=2) int16_t least) (member (offset=4) float16_t h))
            (declare (binding=0 shader_storage) C c)
            (function main (signature void (parameters) (
              (declare () uint8_t byte) (declare () int16_t short) (declare () float16_t half)
              {call.format("add", "byte", "sum", "(constant uint8_t (3))")}
              {call.format("add", "half", "h", "(constant float16_t (1.0))")}
              {call.format("min", "short", "least", "(constant int16_t (-5))")})))""")
        # From 2048 on, a half is too coarse to gain 1.
        self.assertBytes(shader, "<BBheh", (1, 77, 9, 2000, 8), (601 % 256, 77, -5, 2048, 8))

    def test_atomics_that_a_word_cannot_do(self):
        shader = self.compute("""
            layout(binding = 0) buffer B { float16_t h; int16_t kept; int least; float sum; };
            void main() {
                atomicMin(least, 7 - int(gl_GlobalInvocationID.x));
                atomicAdd(sum, 0.25);
            }""")
        self.assertBytes(shader, "<ehif", (2, -3, 0, 1), (2, -3, 7 - 199, 51), "--vulkan")

    def test_invocations_write_neighbouring_bytes(self):
        shader = self.compute("""
            layout(constant_id = 0) const uint8_t factor = uint8_t(1);
            layout(binding = 0) buffer B { uint8_t first; uint8_t bytes[]; };
            void main() { uint i = gl_GlobalInvocationID.x; bytes[i] = uint8_t(i) * factor; }""")
        after = (99, *(i * 7 % 256 for i in range(200)), 99, 99, 99)
        self.assertBytes(shader, "204B", [99] * 204, after, "--vulkan", "--specialize=0=7")


if __name__ == "__main__":
    unittest.main()
