"""Code objects: LLVM must make the same descriptor, and the simulator must launch them from their
bytes. --count=1048576 runs all that the kernels' checksums cover."""

import csv
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from code_objects import CROWDED, FEATURES, PLAIN, compile_for, noise, run, spirv, stats
from tools import BUILD, COMMAND, ROOT, main, output, sections

KERNELS = ROOT / "tests/data/kernels"
KERNEL_DATA = BUILD / "tests/conformance/kernel-data"
WHOLE = 1 << 20
COUNT = next((int(word[8:]) for word in sys.argv if word.startswith("--count=")), 301)


def llvm_object(chip: str, **settings: int) -> bytes:
    """What is not stated here has the assembler's default."""
    settings |= {"user_sgpr_private_segment_buffer": 1, "user_sgpr_kernarg_segment_ptr": 1,
                 "system_sgpr_workgroup_id_y": 1, "system_sgpr_workgroup_id_z": 1,
                 "reserve_flat_scratch": 0, "float_denorm_mode_32": 3, "ieee_mode": 0}
    lines = "".join(f".amdhsa_{name} {value}\n" for name, value in settings.items())
    return output("llvm-mc-19", "-triple=amdgcn-amd-amdhsa", f"-mcpu={chip}", "-filetype=obj",
                  "--amdhsa-code-object-version=4", *["-mattr=-xnack"][:len(FEATURES[chip])],
                  given=f"k: s_endpgm\n.rodata\n.amdhsa_kernel k\n{lines}.end_amdhsa_kernel\n")


class CodeObjects(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def reference(self, target: str, shader: bytes, buffers: list[bytes], extent: str) -> bytes:
        """The second buffer after the command's run."""
        loads = []
        for binding, data in enumerate(buffers):
            (self.folder / str(binding)).write_bytes(data)
            loads += ["--load", f"{binding}={self.folder / str(binding)}"]
        output(COMMAND, "run", "-", f"--target={target}", extent, *loads,
               "--save", f"1={self.folder}/output", given=shader)
        return (self.folder / "output").read_bytes()

    def test_the_descriptor_is_the_assemblers(self) -> None:
        large = spirv((KERNELS / "sha256_large.comp").read_text())
        for shader, slots, axes, shared, scratch in [
                (spirv(PLAIN), 2, 1, 0, 0), (large, 2, 1, 0, 0), (spirv(CROWDED), 5, 3, 576, 400)]:
            for chip in FEATURES:
                ours, figures = compile_for(chip, shader), stats(chip, shader)
                theirs = llvm_object(
                    chip, next_free_vgpr=figures["vgprs"], next_free_sgpr=figures["sgprs"] - 2,
                    group_segment_fixed_size=shared, private_segment_fixed_size=scratch,
                    system_sgpr_private_segment_wavefront_offset=int(scratch > 0),
                    kernarg_size=32 + 16 * slots, system_vgpr_workitem_id=axes - 1)
                self.assertEqual(ours[:16] + ours[48:52], theirs[:16] + theirs[48:52], chip)
                # The assembler leaves the distance to the code to a linker.
                descriptor = sections(ours)[".rodata"]
                self.assertEqual(descriptor[:16] + bytes(8) + descriptor[24:],
                                 sections(theirs)[".rodata"], chip)

    def test_llvm_reads_the_object(self) -> None:
        """readelf checks the metadata against the guide's schema."""
        path = self.folder / "object"
        path.write_bytes(compile_for("gfx906", spirv(CROWDED)))
        done = subprocess.run(["llvm-readelf-19", "--all", "--hash-symbols", path], text=True,
                              capture_output=True, check=True)
        self.assertEqual(done.stderr, "")
        self.assertRegex(done.stdout, r"\.private_segment_fixed_size: 400")
        self.assertRegex(done.stdout, r"(?s)Symbol table of \.hash.* gll_main\.kd\n.* gll_main\n")
        lines = output("llvm-nm-19", "--dynamic", path).decode().splitlines()
        code, descriptor = (int(line.split()[0], 16) for line in lines)
        self.assertEqual(struct.unpack_from("<q", sections(path.read_bytes())[".rodata"], 16),
                         (code - descriptor,))

    def test_kernels(self) -> None:
        """The host's output has the checksum, and the chips' must be its start."""
        output(KERNEL_DATA, "input", self.folder / "input")
        numbers = (self.folder / "input").read_bytes()
        with open(KERNELS / "expected.tsv", newline="") as table:
            rows = [row for row in csv.DictReader(table, delimiter="\t") if row["checksum"] != "-"]
        for row in rows:
            shader = spirv((KERNELS / f"{row['kernel']}.comp").read_text())
            whole = self.reference("host", shader, [numbers, bytes(4 * WHOLE)], f"--count={WHOLE}")
            self.assertEqual(output(KERNEL_DATA, "checksum", self.folder / "output").decode(),
                             row["checksum"] + "\n")
            for chip in FEATURES:
                with self.subTest(kernel=row["kernel"], chip=chip):
                    result = run(compile_for(chip, shader),
                                 [numbers[:16 * COUNT], bytes(4 * COUNT + 256)], invocations=COUNT)
                    self.assertTrue(result[1] == whole[:4 * COUNT] + bytes(256))

    def test_scratch_and_shared_memory(self) -> None:
        shader, buffers = spirv(CROWDED), [noise(24 * 144 + 100, seed) for seed in range(5)]
        expected = self.reference("interp", shader, buffers, "--groups=2,3,4")
        for chip in FEATURES:
            self.assertTrue(run(compile_for(chip, shader), buffers, (2, 3, 4))[1] == expected, chip)

    def test_the_shaders_own_code_is_the_same(self) -> None:
        shader = spirv((KERNELS / "philox.comp").read_text())
        for chip in FEATURES:
            own = sections(compile_for(chip[:4], shader, "obj"))[".text"]
            self.assertEqual(sections(compile_for(chip, shader))[".text"][32:], own, chip)

    def test_no_load_keeps_half_a_register_under_ecc(self) -> None:
        shader = spirv("""#version 450
            #extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
            layout(std430, binding = 0) readonly buffer In { uint16_t src[]; };
            layout(std430, binding = 1) buffer Out { u16vec2 dst[]; };
            layout(local_size_x = 64) in;
            void main() {
                uint i = gl_GlobalInvocationID.x;
                dst[i] = u16vec2(src[i], src[i + 3u]);
            }""")
        for chip in "gfx900", "gfx902", "gfx906", "gfx90c":
            self.assertEqual(b"load_short_d16" in compile_for(chip, shader, "asm"),
                             chip != "gfx906", chip)
            self.assertEqual(run(compile_for(chip, shader), [b"abcdefgh", bytes(4)])[1], b"abgh")

    def test_other_targets_are_refused(self) -> None:
        for target in "gfx6", "sse2", "interp":
            with self.assertRaisesRegex(AssertionError, f"for '{target}'.*gfx803, gfx900, gfx902"):
                compile_for(target, spirv(PLAIN))

    def test_the_descriptor_decides_the_launch(self) -> None:
        good, buffers = compile_for("gfx900", spirv(CROWDED)), [noise(256)] * 5
        descriptor = good.index(sections(good)[".rodata"])
        for offset, bits, complaint in [
                (49 - descriptor, 1, "XNACK off"),
                (48 - descriptor, 1, "one target in its header and another"),
                (0, 4, "one size in its kernel descriptor"),
                (12, 1, "reserved bit"),
                (16, 4, "misaligned"),
                (18, 1, "not loaded"),
                (48, good[descriptor + 48] & 63, "more vector registers than were declared"),
                (50, 1, "another float mode"),
                (52, 1, "reads s9 that was never written"),  # no offset into scratch
                (52, 2, "miscounts its user registers"),
                (53, 0x10, "reads v. that was never written"),  # only x of the local ID
                (56, 0x0a, "reads s4 that was never written")]:  # the packet for the arguments
            damaged = bytearray(good)
            damaged[descriptor + offset] ^= bits
            with self.subTest(offset=offset), self.assertRaisesRegex(AssertionError, complaint):
                run(bytes(damaged), buffers)
        with self.assertRaisesRegex(AssertionError, "each of 5 slots, found 4"):
            run(good, buffers[:4])


if __name__ == "__main__":
    main("llvm-mc-19", "llvm-readelf-19", "llvm-nm-19")
