"""The simulator must refuse each kind of wrong code, and take the same code once it is mended."""

import re
import struct
import unittest

from tools import CHIPS, assemble, main, output, sections, simulate

ALL = " ".join(CHIPS)
LOAD = "buffer_load_dword {}, off, s[0:3], 0"
LDS = "s_mov_b32 m0, -1; v_mov_b32 v1, 0"
FOUR_WORDS = "; ".join(f"v_mov_b32 v{i}, 0" for i in range(1, 5))

# The chips, the code with a gap, what is too little in it and what is enough, and the complaint.
CASES = [
    (ALL, "{}; v_not_b32 v2, v1", "", "v_mov_b32 v1, 0", "reads v1 that was never written"),
    (ALL, "{}; s_not_b32 s21, s20", "", "s_mov_b32 s20, 0", "reads s20 that was never written"),
    (ALL, "{}; v_cndmask_b32 v1, 0, v0, vcc", "s_mov_b32 vcc_lo, 0", "s_mov_b64 vcc, 0",
     "reads vcc that was never written"),
    ("gfx6 gfx8", "{}; v_mov_b32 v1, 0; ds_read_b32 v2, v1", "", "s_mov_b32 m0, -1", "reads m0"),
    (ALL, f"{LOAD.format('v1')}; {LOAD.format('v2')}; {{}}; v_not_b32 v3, v1",
     "s_waitcnt vmcnt(2)", "s_waitcnt vmcnt(1)", "reads v1 without waiting"),
    (ALL, f"{LOAD.format('v1')}; {{}}; v_mov_b32 v1, 0", "s_waitcnt lgkmcnt(0)",
     "s_waitcnt vmcnt(0)", "writes v1 without waiting"),
    (ALL, "s_load_dword s20, s[12:13], 0; s_load_dword s21, s[12:13], 0; {}; s_not_b32 s22, s20",
     "s_waitcnt lgkmcnt(1)", "s_waitcnt lgkmcnt(0)", "reads s20 without waiting"),
    (ALL, f"{LDS}; ds_read_b32 v2, v1; ds_read_b32 v3, v1; {{}}; v_not_b32 v4, v2",
     "s_waitcnt lgkmcnt(2)", "s_waitcnt lgkmcnt(1)", "reads v2 without waiting"),
    (ALL, f"{LDS}; ds_write_b32 v1, v0; {{}}; s_barrier", "s_waitcnt vmcnt(0)",
     "s_waitcnt lgkmcnt(0)", "without waiting for a store"),
    ("gfx6", "buffer_store_dword v0, off, s[0:3], 0; {}; v_mov_b32 v0, 0", "s_waitcnt lgkmcnt(0)",
     "s_waitcnt expcnt(0)", "without waiting for a store to read it"),
    ("gfx8 gfx9", f"{FOUR_WORDS}; buffer_store_dwordx4 v[1:4], off, s[0:3], 0; {{}};"
     "v_mov_b32 v3, 1", "", "s_nop 0", "too soon after a wide store"),
    (ALL, "v_readfirstlane_b32 s20, v0; {}; buffer_load_dword v1, off, s[0:3], s20", "s_nop 3",
     "s_nop 4", "reads s20 too soon"),
    (ALL, "v_readfirstlane_b32 s20, v0; s_branch past; s_nop 7; past: {};"
     "buffer_load_dword v1, off, s[0:3], s20", "s_nop 2", "s_nop 3", "reads s20 too soon"),
    (ALL, "v_readfirstlane_b32 s20, v0; {}; v_readlane_b32 s21, v0, s20", "s_nop 2", "s_nop 3",
     "reads s20 too soon"),
    (ALL, "v_cmp_eq_u32 vcc, 0, v0; {}; v_div_fmas_f32 v1, v0, v0, v0", "s_nop 2", "s_nop 3",
     "reads vcc too soon"),
    ("gfx6", "v_readfirstlane_b32 s20, v0; {}; s_load_dword s21, s[12:13], s20", "s_nop 2",
     "s_nop 3", "too soon after a vector instruction"),
    ("gfx6", "s_mov_b32 s2, 16; {}; s_buffer_load_dword s21, s[0:3], 0", "s_nop 2", "s_nop 3",
     "too soon after a scalar instruction"),
    (ALL, "v_mov_b32 {}, 0", "v64", "v63", "more vector registers than were declared"),
    (ALL, "s_mov_b32 {}, 0", "s62", "s61", "more scalar registers than were declared"),
    (ALL, "v_mov_b32 v1, {}; buffer_load_dword v2, v1, s[0:3], 0 offen", "2", "4", "misaligned"),
    (ALL, "s_movk_i32 s20, {}; buffer_load_dword v2, off, s[0:3], s20", "256", "252", "unmapped"),
    (ALL, "s_movk_i32 s20, {}; again: s_sub_u32 s20, s20, 1; s_cbranch_scc0 again", "1001", "1000",
     "stopped after 1000 loop iterations"),
    (ALL, "s_mov_b32 s3, {}; buffer_load_dword v1, off, s[0:3], 0", "0x7fac", "0x27fac",
     "wrong format"),
    # v_cndmask_b32 v1, s0 or 0, v0, vcc, which the assembler itself would refuse.
    (ALL, "s_mov_b64 vcc, 0; .long {}", "0x00020000", "0x00020080", "exceeds the constant bus"),
    ("gfx6", ".long {}, 0x80000100", "0xe03c0000", "0xe0380000", "unknown opcode"),  # x3 and x4
]


def run(target: str, code: str, buffer: bytes = bytes(256), size: int = 64) -> bytes:
    text = code.replace(";", "\n") + "\ns_endpgm"
    return simulate(target, sections(assemble(target, text))[".text"], buffer, size=size)


class Faults(unittest.TestCase):
    def test_wrong_code_and_its_mending(self) -> None:
        for targets, code, wrong, right, complaint in CASES:
            for target in targets.split():
                with self.subTest(target=target, code=code):
                    run(target, code.format(right))
                    with self.assertRaisesRegex(AssertionError, complaint):
                        run(target, code.format(wrong))

    def test_each_word_has_its_own_bounds(self) -> None:
        code = ("buffer_load_dwordx4 v[1:4], off, s[0:3], 0 offset:8; s_waitcnt vmcnt(0);"
                "buffer_store_dwordx4 v[1:4], off, s[0:3], 0;"
                "buffer_store_dword v1, off, s[0:3], 0 offset:16")
        for target in CHIPS:
            self.assertEqual(run(target, code, struct.pack("<4I", 1, 2, 3, 4)),
                             struct.pack("<4I", 3, 4, 0, 0))

    def test_the_scratch_descriptor_is_the_one_that_llc_makes(self) -> None:
        """Except in its formats on gfx6, where any but 0 will do."""
        code = ("s_load_dwordx4 s[20:23], s[12:13], {}; s_waitcnt lgkmcnt(0); v_mov_b32 v1, s23;"
                "buffer_store_dword v1, off, s[0:3], 0")
        source = ("define amdgpu_kernel void @k() { %a = alloca i32, addrspace(5)\n"
                  "store volatile i32 1, ptr addrspace(5) %a\nret void }")
        for target, chip in CHIPS.items():
            listing = output("llc-19", "-mtriple=amdgcn--", f"-mcpu={chip}", given=source).decode()
            (theirs,) = (int(word, 16) for word in re.findall(r"s_mov_b32 \w+, (0x\w+)", listing))
            (ours,) = struct.unpack("<I", run(target, code.format(4 if target == "gfx6" else 16),
                                              bytes(4)))
            self.assertEqual(ours, theirs & ~(15 << 15) | 4 << 15 if target == "gfx6" else theirs)

    def test_waves_meet_at_a_barrier(self) -> None:
        code = ("s_mov_b32 m0, -1; v_lshlrev_b32 v1, 2, v0; ds_write_b32 v1, v0;"
                "s_waitcnt lgkmcnt(0); s_barrier; v_xor_b32 v2, 0x1fc, v1; ds_read_b32 v2, v2;"
                "s_waitcnt lgkmcnt(0); buffer_store_dword v2, v1, s[0:3], 0 offen")
        for target in CHIPS:
            self.assertEqual(run(target, code, bytes(512), size=128),
                             struct.pack("<128I", *reversed(range(128))))


if __name__ == "__main__":
    main("llvm-mc-19", "llc-19")
