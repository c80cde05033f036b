"""Under self-checks a program runs on a machine that is as unkind as a real one may be."""

import math
import random
import struct
import unittest

from support import Case

COUNT = 2048
HEAD = """#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer In { float src[]; };
layout(std430, binding = 1) buffer Out { float dst[]; };
shared float cells[64];
void main() { uint i = gl_GlobalInvocationID.x; float x = src[i];
"""


class Machine(Case):
    def compute(self, body, operands, *options):
        layout = f"<{len(operands)}f"
        self.write("in.bin", struct.pack(layout, *operands))
        self.lower("run", self.write("a.comp", HEAD + body + "}"), f"--count={len(operands)}",
                   "--load", "src=in.bin", "--size", f"dst={4 * len(operands)}",
                   "--save", "dst=out.bin", *options)
        return struct.unpack(layout, (self.folder / "out.bin").read_bytes())

    def test_fresh_shared_memory(self):
        body = "dst[i] = x + float(floatBitsToUint(cells[i]) != 0u);"
        for target in "interp", "sse2", "gfx6", "gfx9":
            with self.subTest(target):
                options = [0] * 64, f"--target={target}"
                self.assertEqual(self.compute(body, *options), (0,) * 64)
                self.assertEqual(self.compute(body, *options, "--self-check"), (1,) * 64)

    def test_approximations_err_both_ways_up_to_an_ulp(self):
        rng = random.Random(1)
        operands = [rng.randrange(1, 2**20) / 2**16 for _ in range(COUNT)]
        functions = {"1.0 / x": lambda x: 1 / x, "inversesqrt(x)": lambda x: x ** -0.5,
                     "sqrt(x)": math.sqrt, "exp2(x)": lambda x: 2 ** x, "log2(x)": math.log2}
        for expression, exact in functions.items():
            for options, low, high in ([], 0.45, 0.501), (["--self-check"], 0.95, 1):
                with self.subTest(expression, options=options):
                    found = self.compute(f"dst[i] = {expression};", operands, "--target=gfx9",
                                         "--relaxed", *options)
                    errors = [(y - exact(x)) / math.ulp(exact(x)) / 2**29
                              for x, y in zip(operands, found)]
                    self.assertTrue(low < max(errors) <= high, max(errors))
                    self.assertTrue(low < -min(errors) <= high, min(errors))

    def test_sines_err_both_ways_within_vulkans_bound(self):
        operands = [i / 512 - 2 for i in range(COUNT)]
        for function in math.sin, math.cos:
            found = self.compute(f"dst[i] = {function.__name__}(x);", operands, "--target=gfx8",
                                 "--self-check")
            errors = [y - function(x) for x, y in zip(operands, found)]
            self.assertTrue(2**-13 < max(errors) < 2**-11 and 2**-13 < -min(errors) < 2**-11)


if __name__ == "__main__":
    unittest.main()
