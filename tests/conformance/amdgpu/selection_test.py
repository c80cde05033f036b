"""Pins the instructions that bit fields and saturation take, and checks their results."""

import random
import re
import shutil
import struct
import unittest

from expressions import compile_all, op, run, shader
from tools import CHIPS, TRIPLE, main, mnemonics, output

LANES = 128


def work(assembly: str) -> list[str]:
    """The ALU instructions, less those ahead of the first load that only make addresses."""
    before, _, after = assembly.partition("buffer_load")
    constants = [name for name in mnemonics(before) if name.startswith("s_mov")]
    return constants + [name for name in mnemonics(after)
                        if not re.match("buffer_|s_load|s_waitcnt|s_nop|s_endpgm", name)]


def vector_work(assembly: str) -> list[str]:
    return [name for name in work(assembly) if name.startswith("v_")]


def or_tree(rng: random.Random, leaves: list[str]) -> str:
    """In any order and of any shape."""
    if len(leaves) == 1:
        return leaves[0]
    leaves = rng.sample(leaves, len(leaves))
    cut = rng.randrange(1, len(leaves))
    return op("|", or_tree(rng, leaves[:cut]), or_tree(rng, leaves[cut:]))


def partition(rng: random.Random, count: int) -> list[int]:
    owners = rng.sample([bit % count for bit in range(32)], 32)
    return [sum(1 << bit for bit in range(32) if owners[bit] == part) for part in range(count)]


def merge(rng: random.Random, masks: list[int]) -> str:
    leaves = [op("&", *rng.sample([f"x{i}", mask], 2)) for i, mask in enumerate(masks)]
    return shader({f"x{i}": "uint" for i in range(len(masks))}, "uint", or_tree(rng, leaves))


class BitFields(unittest.TestCase):
    def test_packing_10_10_10(self) -> None:
        def scaled(name: str) -> str:
            return op("f2u", op("*", name, "(constant float (1023.0))", kind="float"))

        packed = op("|", op("|", op("&", scaled("z"), 0xc00003ff),
                            op("&", op("<<", op("f2u", "y"), 10), 0xffc00)),
                    op("&", op("<<", scaled("x"), 20), 0x3ff00000))
        source = shader(dict.fromkeys("xyz", "float"), "uint", packed)
        for target in CHIPS:
            (listing,) = compile_all(target, [source])
            names = vector_work(listing)
            self.assertEqual((len(names), names.count("v_bfi_b32")), (9, 2), listing)

    def test_partitions_become_chains(self) -> None:
        rng = random.Random(1)
        counts = [2, 3, 4, 5, 6, 8, 11, 16, 32] * 4
        shaders = [merge(rng, partition(rng, count)) for count in counts]
        for target in CHIPS:
            for count, listing in zip(counts, compile_all(target, shaders)):
                self.assertEqual(vector_work(listing), ["v_bfi_b32"] * (count - 1), listing)

    def test_any_masks_stay_right(self) -> None:
        rng = random.Random(2)
        for case in range(60):
            masks = partition(rng, rng.randrange(2, 7))
            for _ in range(case % 4):  # overlaps and gaps
                masks[rng.randrange(len(masks))] ^= 1 << rng.randrange(32)
            columns = [[rng.getrandbits(32) for _ in range(LANES)] for _ in masks]
            expected = [0] * LANES
            for mask, column in zip(masks, columns):
                expected = [merged | word & mask for merged, word in zip(expected, column)]
            inputs = {f"x{i}": struct.pack(f"<{LANES}I", *c) for i, c in enumerate(columns)}
            self.assertEqual(run(list(CHIPS)[case % 3], merge(rng, masks), inputs, LANES),
                             struct.pack(f"<{LANES}I", *expected), masks)

    def test_other_users_cost_nothing_more(self) -> None:
        """Beside the multiply, at most the three `and`s and two `or`s as written."""
        low, middle, high = (op("&", name, 0x7ff << 11 * i & 0xffffffff)
                             for i, name in enumerate("abc"))
        whole = op("|", op("|", low, middle), high)
        shaders = [shader(dict.fromkeys("abc", "uint"), "uint", op("*", whole, inner))
                   for inner in (low, middle, high, op("|", low, middle))]
        for target in CHIPS:
            for listing in compile_all(target, shaders):
                self.assertLessEqual(len(work(listing)), 6, listing)

    def test_idioms(self) -> None:
        low_ones = op("-", op("<<", 1, "b"), 1)
        cases = [  # an expression, its one instruction, and the generations that have it
            (op("&", op(">>", "a", 5), 0x7f), "v_bfe_u32", "689"),
            (op("&", op(">>", "a", "c"), low_ones), "v_bfe_u32", "689"),
            (op("<<", low_ones, "c"), "v_bfm_b32", "689"),
            (op("|", op("&", "a", "b"), op("&", op("~", "a"), "c")), "v_bfi_b32", "689"),
            (op("^", op("&", op("^", "b", "c"), "a"), "c"), "v_bfi_b32", "689"),
            (op("|", op("<<", "a", 7), op(">>", "b", 25)), "v_alignbit_b32", "689"),
            (op("|", op("<<", "a", 7), "b"), "v_lshl_or_b32", "9"),
            (op("+", op("<<", "a", "c"), "b"), "v_lshl_add_u32", "9"),
            (op("<<", op("+", "a", "b"), 3), "v_add_lshl_u32", "9"),
            (op("|", op("&", "a", "b"), "c"), "v_and_or_b32", "9"),
            (op("|", op("|", "a", "b"), "c"), "v_or3_b32", "9"),
            (op("+", op("+", "a", "b"), "c"), "v_add3_u32", "9"),
            (op("+", op("^", "a", "b"), "c"), "v_xad_u32", "9"),
        ]
        shaders = [shader(dict.fromkeys("abc", "uint"), "uint", value) for value, _, _ in cases]
        for target in CHIPS:
            for (value, name, generations), listing in zip(cases, compile_all(target, shaders)):
                with self.subTest(target=target, value=value):
                    self.assertEqual(work(listing) == [name], target[3] in generations, listing)


WIDTHS = 7, 8, 16, 32, 64
SATURATIONS = [(name, width, rows) for name in ("sadd", "ssub", "uadd", "usub")
               for width in WIDTHS for rows in (1, 2, 3, 4)]


class Pairs(unittest.TestCase):
    """Selection knows these by the shapes that the int64 pass gives them."""

    def test_a_shift_is_one_instruction(self) -> None:
        for kind, name, stem in (("uint64_t", "<<", "lshl"), ("uint64_t", ">>", "lshr"),
                                 ("int64_t", ">>", "ashr")):
            shaders = [shader({"a": kind, "n": "uint"}, kind, op(name, "a", count, kind=kind))
                       for count in ("n", op("&", "n", 63), op("min", "n", 63))]
            for target in CHIPS:
                for listing, most in zip(compile_all(target, shaders), (1, 1, 2), strict=True):
                    names = [name for name in vector_work(listing) if "lshlrev_b32" not in name]
                    self.assertRegex(names[-1], f"v_{stem}.*64", listing)
                    self.assertLessEqual(len(names), most, listing)

    def test_a_comparison_is_one_instruction_or_a_borrow(self) -> None:
        for kind, wanted in ("int64_t", "v_cmp_lt_i64"), ("uint64_t", "v_subb"):
            less = op("b2i", op("<", "a", "b", kind="bool"), kind="int")
            for target in CHIPS:
                (listing,) = compile_all(target, [shader({"a": kind, "b": kind}, "int", less)])
                self.assertIn(wanted, listing)


# A row for each operation, in it a group for each width, and in that 1 to 4 components.
SATURATION_COUNTS = {
    "gfx6": [
        "  5  9 13 17   3  6  8 10   3  9  8 18   7 14 21 28   9 18 27 36",
        "  5  9 13 17   3  6  8 10   3  9  8 18   7 14 21 28   9 18 27 36",
        "  4  8 12 16   2  4  6  8   2  7  6 14   3  6  9 12   4  8 12 16",
        "  4  8 12 16   2  4  6  8   2 10  6 20   2  4  6  8   4  8 12 16",
    ],
    "gfx8": [
        "  5  9 13 17   3  6  8 10   2  3  6  6   7 14 21 28   9 18 27 36",
        "  5  9 13 17   3  6  8 10   2  3  6  6   7 14 21 28   9 18 27 36",
        "  4  8 12 16   2  4  6  8   1  2  4  4   1  2  3  4   4  8 12 16",
        "  3  6  9 12   1  2  3  4   1  2  4  4   1  2  3  4   4  8 12 16",
    ],
    "gfx9": [
        "  4  8 12 16   3  6  8 10   1  1  2  2   1  2  3  4   9 18 27 36",
        "  4  8 12 16   3  6  8 10   1  1  2  2   1  2  3  4   9 18 27 36",
        "  4  8 12 16   2  4  6  8   1  1  2  2   1  2  3  4   4  8 12 16",
        "  3  6  9 12   1  2  3  4   1  1  2  2   1  2  3  4   4  8 12 16",
    ],
}


def saturating_shader(name: str, width: int, rows: int) -> str:
    bits = "" if width == 32 else max(width, 8)
    scalar = f"{'u' if name[0] == 'u' else ''}int{bits}{'_t' if bits else ''}"
    kind = scalar if rows == 1 else f"{'u' if name[0] == 'u' else 'i'}{bits}vec{rows}"
    narrower = [width] if width == 7 else []
    value = op(f"{name[1:]}_sat", "a", "b", *narrower, kind=kind)
    return shader({"a": kind, "b": kind}, kind, value)


def llc_counts(target: str) -> list[int]:
    """The better of its two selectors."""
    source = ""
    for index, (name, width, rows) in enumerate(SATURATIONS):
        kind = f"i{width}" if rows == 1 else f"<{rows} x i{width}>"
        intrinsic = f"llvm.{name}.sat.{'' if rows == 1 else f'v{rows}'}i{width}"
        source += (f"define {kind} @f{index}({kind} %a, {kind} %b) {{\n"
                   f"%r = call {kind} @{intrinsic}({kind} %a, {kind} %b)\nret {kind} %r }}\n")
    counts = []
    for selector in "-global-isel=0", "-global-isel=1":
        text = output("llc-19", f"-mtriple={TRIPLE}", f"-mcpu={CHIPS[target]}", selector,
                      given=source).decode()
        counts.append([len(work("buffer_load" + body))
                       for body in re.findall(r"^f\d+:(.*?)s_setpc", text, re.M | re.S)])
    return [min(pair) for pair in zip(*counts)]


class Saturation(unittest.TestCase):
    def test_counts(self) -> None:
        shaders = [saturating_shader(*case) for case in SATURATIONS]
        for target, expected in SATURATION_COUNTS.items():
            counts = [len(work(listing)) for listing in compile_all(target, shaders)]
            rows = [" ".join("".join(f"{n:3}" for n in counts[start + i:start + i + 4])
                             for i in range(0, 20, 4)) for start in range(0, len(counts), 20)]
            self.assertEqual(rows, expected, target)

    @unittest.skipUnless(shutil.which("llc-19"), "needs llc-19")
    def test_never_longer_than_llc(self) -> None:
        shaders = [saturating_shader(*case) for case in SATURATIONS]
        for target in CHIPS:
            ours = [len(work(listing)) for listing in compile_all(target, shaders)]
            longer = {case: counts for case, *counts
                      in zip(SATURATIONS, ours, llc_counts(target), strict=True)
                      if counts[0] > counts[1]}
            with self.subTest(target=target):
                self.assertEqual(longer, {})

    def test_a_pair_takes_one_packed_instruction(self) -> None:
        (listing,) = compile_all("gfx9", [saturating_shader("sadd", 16, 2)])
        self.assertEqual(work(listing), ["v_pk_add_i16"])
        self.assertRegex(listing, r"v_pk_add_i16 .* clamp")

    def test_results(self) -> None:
        rng = random.Random(3)
        for name, width, rows in SATURATIONS:
            signed, size = name[0] == "s", max(width, 8) // 8
            low, high = (-2**(width - 1), 2**(width - 1) - 1) if signed else (0, 2**width - 1)
            edges = [low, low + 1, 0, 1, high // 2, high]
            a, b = ([rng.choice(edges + [rng.randint(low, high)] * 3)
                     for _ in range(LANES * rows)] for _ in "ab")
            exact = [x + y if "add" in name else x - y for x, y in zip(a, b)]
            a_bytes, b_bytes, expected = (
                b"".join(min(max(x, low), high).to_bytes(size, "little", signed=signed)
                         for x in column) for column in (a, b, exact))
            for target in CHIPS:
                with self.subTest(target=target, case=(name, width, rows)):
                    self.assertEqual(run(target, saturating_shader(name, width, rows),
                                         {"a": a_bytes, "b": b_bytes}, LANES), expected)


if __name__ == "__main__":
    main()
