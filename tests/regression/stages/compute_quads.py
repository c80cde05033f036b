"""Derivatives in compute shaders, as GL_NV_compute_shader_derivatives defines them."""

import unittest
from itertools import product

from routes import HEADER, EveryRoute, flat

WIDTH, HEIGHT, DEPTH = 12, 4, 2  # of two groups side by side
PLACES = list(product(range(DEPTH), range(HEIGHT), range(WIDTH)))


def source(group: str) -> str:
    return f"""#extension GL_NV_compute_shader_derivatives : require
        layout(local_size_x = {WIDTH // 2}, local_size_y = {HEIGHT}, local_size_z = {DEPTH}) in;
        {group and f"layout(derivative_group_{group}NV) in;"}
        layout(binding = 0) buffer Results {{ vec4 results[{WIDTH * HEIGHT * DEPTH}]; }};
        void main() {{
            uvec3 id = gl_GlobalInvocationID;
            float square = float(gl_LocalInvocationIndex * gl_LocalInvocationIndex);
            results[(id.z * {HEIGHT} + id.y) * {WIDTH} + id.x] =
                vec4(dFdxFine(square), dFdyFine(square), gl_LocalInvocationID.yz);
        }}"""


class ComputeQuads(EveryRoute):
    def test_both_arrangements(self):
        for group in "quads", "linear":
            expected = []
            for z, y, x in PLACES:
                index = (z * HEIGHT + y) * 6 + x % 6
                step, is_upper = (6, y % 2) if group == "quads" else (2, index // 2 % 2)
                left, lower = index - index % 2, index - step * is_upper
                expected.append([(left + 1)**2 - left**2, (lower + step)**2 - lower**2, y, z])
            self.check("a.comp", source(group), ["--groups=2"], {"results": flat(expected)})

    def test_only_whole_groups_run(self):
        self.write("a.comp", HEADER + source("quads"))
        self.assertIn("whole groups", self.refusal("run", "a.comp", "--count=4", status=2))

    def test_with_no_arrangement_they_are_zero(self):
        expected = flat([0, 0, y, z] for z, y, _ in PLACES)
        self.check("a.comp", source(""), ["--groups=2"], {"results": expected})


if __name__ == "__main__":
    unittest.main()
