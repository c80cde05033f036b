"""Shaders at the edges: the chips' limits, long branches, spills, and waits around loops."""

import json
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools import CHIPS, COMMAND, assemble, main, mnemonics, output, sections

COUNT = 100
INPUT = struct.pack("<4096I", *(n * 0x9e3779b9 % 2**32 for n in range(4096)))


class Shaders(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.shader = self.folder / "shader.spv"

    def write(self, body: str, declarations: str = "", group_size: int = 64) -> None:
        output(COMMAND, "--stage=comp", "--emit=spirv", "-o", self.shader, "-", given=f"""
            #version 450
            layout(local_size_x = {group_size}) in;
            layout(std430, binding = 0) readonly buffer In {{ uint src[]; }};
            layout(std430, binding = 1) buffer Out {{ uint dst[]; }};
            {declarations}
            void main() {{ uint i = gl_GlobalInvocationID.x, x = src[i]; {body} dst[i] = x; }}""")

    def listing(self, target: str, *options: str) -> str:
        return output(COMMAND, f"--target={target}", "--self-check", *options, self.shader).decode()

    def stats(self, target: str, *options: str) -> dict[str, int]:
        done = subprocess.run([COMMAND, f"--target={target}", "--stats", *options, self.shader],
                              capture_output=True, check=True)
        figures: dict[str, int] = json.loads(done.stderr)
        return figures

    def check_everywhere(self, *options: str) -> None:
        """The results are the interpreter's, and the bytes are the assembler's."""
        (self.folder / "input").write_bytes(INPUT)
        results = {}
        for target in "interp", *CHIPS:
            output(COMMAND, "run", self.shader, f"--target={target}", f"--count={COUNT}", *options,
                   "--load", f"0={self.folder}/input", "--size", f"1={4 * COUNT}",
                   "--save", f"1={self.folder}/output")
            results[target] = (self.folder / "output").read_bytes()
        for target in CHIPS:
            self.assertEqual(results[target], results["interp"], target)
            ours = output(COMMAND, f"--target={target}", "--emit=obj", *options, self.shader)
            theirs = assemble(target, self.listing(target, *options))
            self.assertTrue(sections(ours)[".text"] == sections(theirs)[".text"], target)

    def test_shared_memory_limit(self) -> None:
        self.write("words[i] = x; barrier(); x = words[x];", "shared uint words[8193];")
        with self.assertRaisesRegex(AssertionError, "32772 bytes of shared memory.*gfx6 has 32768"):
            self.listing("gfx6")
        self.assertIn("ds_write_b32", self.listing("gfx8"))
        self.write("words[i] = x; barrier(); x = words[x];", "shared uint words[16385];")
        with self.assertRaisesRegex(AssertionError, "65540 bytes of shared memory.*gfx9 has 65536"):
            self.listing("gfx9")

    def test_scratch_limit(self) -> None:
        self.write("uint words[40000]; words[x] = i; x = words[i];")
        with self.assertRaisesRegex(AssertionError, r"160\d\d\d bytes of scratch.*has 131056"):
            self.listing("gfx9")

    def test_group_size_limit(self) -> None:
        with self.assertRaisesRegex(AssertionError, "1024 invocations.*64x32x1"):
            self.write("", "layout(local_size_y = 32) in;")
            self.listing("gfx9")

    def test_dispatch_limit(self) -> None:
        self.write("")
        with self.assertRaisesRegex(AssertionError, "134217792 invocations.*134217728"):
            output(COMMAND, "run", self.shader, "--target=gfx9", f"--groups={2**21 + 1},1,1",
                   "--size", "0=4", "--size", "1=4")

    def test_long_branches(self) -> None:
        steps = "x = (x ^ 0x12345678u) * 0x9e3779b9u + (x >> 7 & 0x5555u);" * 4500
        self.write(f"for (uint n = 0u; n < (i & 3u); n++) if (x % 5u != n) {{ {steps} }}")
        listing = self.listing("gfx9")
        self.assertRegex(listing, r"s_addc_u32 s\d+, s\d+, 0\n\ts_setpc_b64")
        self.assertRegex(listing, r"s_addc_u32 s\d+, s\d+, -1\n\ts_setpc_b64")
        self.check_everywhere()

    def write_crowd(self, count: int, address: str, group_size: int = 64) -> None:
        """All the values are live through a loop."""
        names = [f"a{n}" for n in range(count)]
        self.write("".join(f"uint {a} = src[{address} + {n}u];" for n, a in enumerate(names))
                   + "for (uint n = 0u; n < src[1] % 3u + 1u; n++) {"
                   + "".join(f"{a} = {a} * 3u ^ {b};" for a, b in zip(names, names[1:] + names))
                   + "}" + "".join(f"x = x * 5u + {a};" for a in names), group_size=group_size)

    def test_vector_spills_past_the_offset_field(self) -> None:
        self.write_crowd(1400, "i")
        self.assertGreater(self.stats("gfx9")["spills"], 1024)
        self.check_everywhere()

    def test_scalar_spills(self) -> None:
        self.write_crowd(200, "0u")
        self.assertIn("v_writelane_b32", self.listing("gfx9"))
        self.assertLessEqual(self.stats("gfx9", "--registers=8")["vgprs"], 8)
        self.check_everywhere()
        self.check_everywhere("--registers=8")

    def test_a_large_group_fits_one_compute_unit(self) -> None:
        self.write_crowd(100, "i", group_size=1024)
        self.assertLessEqual(self.stats("gfx9")["vgprs"], 64)
        self.check_everywhere()

    def test_a_load_is_awaited_around_a_loop(self) -> None:
        self.write("uint y = src[i + 1u];"
                   "for (uint n = 0u; n < src[2] % 4u + 2u; n++) { x += y; y = src[x & 1023u]; }")
        self.check_everywhere()

    def test_adjacent_loads_share_an_instruction_and_a_wait(self) -> None:
        self.write("x = src[i + 64u] * src[i + 65u] * src[i + 66u] * src[i + 67u] * x;")
        for target in CHIPS:
            listing = self.listing(target)
            self.assertIn("buffer_load_dwordx4", listing)
            self.assertEqual(mnemonics(listing).count("s_waitcnt"), 1, listing)

    def test_uniform_work_stays_scalar(self) -> None:
        self.write("x ^= bitCount(src[0] * src[1] + gl_WorkGroupID.x) << 3;")
        for target in CHIPS:
            listing = self.listing(target)
            self.assertLessEqual({"s_buffer_load_dwordx2", "s_mul_i32", "s_bcnt1_i32_b32"},
                                 set(mnemonics(listing)))
        self.check_everywhere()

    def test_the_object_tells_a_driver_how_to_launch(self) -> None:
        self.write("words[i] = x; barrier(); x = words[x];", "shared uint words[300];", 128)
        for target, granule in zip(CHIPS, (256, 512, 512)):
            elf = output(COMMAND, f"--target={target}", "--emit=obj", self.shader)
            settings = dict(struct.iter_unpack("<II", sections(elf)[".AMDGPU.config"]))
            highest = max(map(int, re.findall(r"\bv(?:\[\d+:)?(\d+)", self.listing(target))))
            self.assertEqual(settings[0xb848] & 63, highest // 4)
            self.assertEqual(settings[0xb84c] >> 15 & 511, -(-1200 // granule))
            self.assertEqual(settings[0xb81c], 128)


if __name__ == "__main__":
    main("llvm-mc-19")
