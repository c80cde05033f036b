"""Runs code that llc compiled on the simulator, and compares with the same C on the host. That
catches a mistake which our selector and the simulator share."""

import ctypes
import math
import random
import re
import struct
import tempfile
import unittest
from pathlib import Path

from tools import CHIPS, HELPERS, TRIPLE, assemble, main, mnemonics, output, sections, simulate

SOURCE = Path(__file__).with_name("functions.inc")
FLAGS = ["-x", "c", "-O2", "-w", "-ffp-contract=off", "-fno-math-errno", "-fno-slp-vectorize",
         "-Xclang", "-fdenormal-fp-math-f32=ieee"]
CASES = 256

# Ours that llc has no way to select in straight-line code.
UNREACHED = {"s_and_saveexec_b64", "s_or_saveexec_b64", "s_getpc_b64", "s_setpc_b64"}

# clang would rewrite this into a form that llc does not select as s_bfm_b32 or v_bfm_b32.
FIELD_MASK = b"""define internal i32 @field_mask(i32 %width, i32 %offset) alwaysinline {
    %power = shl i32 1, %width
    %ones = add i32 %power, -1
    %mask = shl i32 %ones, %offset
    ret i32 %mask
}"""

# A function takes three 64-bit arguments in v0 to v5, and returns in v0 and v1.
PROLOGUE = """
    v_lshlrev_b32 v63, 5, v0
    v_mov_b32 v62, s14
    v_lshlrev_b32 v62, {shift}, v62
    v_or_b32 v63, v62, v63
    buffer_load_dwordx4 v[0:3], v63, s[0:3], 0 offen
    buffer_load_dwordx2 v[4:5], v63, s[0:3], 0 offen offset:16
"""
EPILOGUE = "buffer_store_dwordx2 v[0:1], v63, s[0:3], 0 offen offset:24\ns_endpgm"


def sample_float(rng: random.Random, width: int) -> int:
    """A float's bits, often at an end of its range or with a plain significand."""
    fraction_bits, bias = (23, 127) if width == 32 else (52, 1023)
    exponent = rng.choice([0, 1, 2 * bias, 2 * bias + 1, rng.randrange(2 * bias)]
                          + [bias + rng.randrange(-8, 32)] * 4)
    fraction = rng.choice([0, 1, 1 << fraction_bits - 1, (1 << fraction_bits) - 1]
                          + [rng.getrandbits(fraction_bits)] * 4)
    return rng.getrandbits(1) << width - 1 | exponent << fraction_bits | fraction


def sample_arguments(rng: random.Random) -> list[int]:
    def word() -> int:
        return rng.choice([sample_float(rng, 32), sample_float(rng, 32), rng.getrandbits(32),
                           rng.randrange(-40, 40) % 2**32])

    doubles = rng.random() < 0.4
    values = [sample_float(rng, 64) if doubles else word() << 32 | word() for _ in range(3)]
    return [rng.choice(values) for _ in values] if rng.random() < 0.1 else values


def agree(name: str, ours: int, theirs: int) -> bool:
    kind = name[0]
    if kind in "wl":
        return ours == theirs
    x, y = (struct.unpack_from("<d" if kind == "d" else "<f", struct.pack("<Q", bits))[0]
            for bits in (ours, theirs))
    margin = 1e-6 if name == "n_sin" else 1e-44
    return (ours == theirs or math.isnan(x) and math.isnan(y)
            or kind == "n" and math.isclose(x, y, rel_tol=1e-5, abs_tol=margin))


def compile_for_chip(target: str) -> dict[str, str]:
    ir = output("clang", *FLAGS, f"-DGFX={target[3]}", f"--target={TRIPLE}", "-nogpulib",
                f"-mcpu={CHIPS[target]}", "-S", "-emit-llvm", "-o", "-", SOURCE)
    ir = re.sub(rb"declare .*@field_mask.*", FIELD_MASK, ir)
    text = output("llc-19", given=ir).decode()
    return dict(re.findall(r"^([wlfdn]_\w+):.*?\n(.*?)\ts_setpc_b64", text, re.M | re.S))


def family(mnemonic: str) -> str:
    """A comparison's conditions are one instruction to us."""
    return re.sub(r"^v_cmp_(?!class)\w+_", "v_cmp_", mnemonic)


class Functions(unittest.TestCase):
    def check_results(self, target: str, bodies: dict[str, str], host: ctypes.CDLL) -> None:
        rng = random.Random(6)
        arguments = [sample_arguments(rng) for _ in range(CASES)]
        buffer = b"".join(struct.pack("<3Q8x", *three) for three in arguments)
        code = sections(assemble(target, "".join(
            f".section .text.{name}\n{PROLOGUE.format(shift=5 if 'uniform' in name else 11)}"
            f"{body}{EPILOGUE}\n" for name, body in bodies.items())))
        for name in bodies:
            size = 1 if "uniform" in name else 64
            function = ctypes.CFUNCTYPE(*[ctypes.c_uint64] * 4)((name, host))
            with self.subTest(target=target, function=name):
                results = simulate(target, code[f".text.{name}"], buffer, CASES // size, size)
                for *three, ours in struct.iter_unpack("<4Q", results):
                    theirs = function(*three)
                    if not agree(name, ours, theirs):
                        self.fail(f"{[hex(x) for x in three]} gives {ours:#x}, not {theirs:#x}")

    def check_coverage(self, target: str, bodies: dict[str, str]) -> None:
        listing = output(HELPERS / "every-instruction", target).decode()
        ours = {family(name) for name in mnemonics(listing) if not re.match(
            "ds_|buffer_|s_load|s_buffer|s_nop|s_endpgm|s_barrier|s_waitcnt", name)}
        theirs = {family(name) for name in mnemonics("".join(bodies.values()))}
        self.assertEqual(ours - theirs - UNREACHED, set(), f"{target}: these need a function")

    def test_functions(self) -> None:
        for target in CHIPS:
            with self.subTest(target=target), tempfile.TemporaryDirectory() as folder:
                library = Path(folder, f"{target}.so")
                output("clang", *FLAGS, f"-DGFX={target[3]}", "-shared", "-fPIC", "-mf16c", SOURCE,
                       "-lm", "-o", library)
                bodies = compile_for_chip(target)
                self.check_results(target, bodies, ctypes.CDLL(str(library)))
                self.check_coverage(target, bodies)


if __name__ == "__main__":
    main("llvm-mc-19", "llc-19", "clang")
