"""Division and square root must round correctly on the operands that bring them nearest to a tie,
while the simulator's estimates err as far as they may.

Python's doubles are the reference. Rounding one of those to a float is right for both operations.
"""

import ctypes
import math
import random
import struct
import unittest

from expressions import op, run, shader
from tools import CHIPS, main

COUNT = 8192
# By type: struct's letter, the bits of precision, and the largest exponent.
FORMATS = {"float": ("f", 24, 127), "double": ("d", 53, 1023)}


def hard_quotient(rng: random.Random, precision: int) -> tuple[int, int]:
    """Integers whose quotient misses the midpoint of two floats by as little as it can."""
    modulus = 2 ** (precision + 1)
    denominator = rng.choice([rng.getrandbits(precision) | 1] * 6
                             + [2**precision - 1, 2**precision - rng.randrange(1, 300, 2)])
    miss = rng.choice([-1, 1])
    midpoint = miss * pow(denominator, -1, modulus) % modulus
    return (denominator * midpoint - miss) // modulus, denominator


def hard_square(rng: random.Random, precision: int) -> int:
    """An integer next to a midpoint's square, by Hensel lifting of a small residue's root."""
    residue, root = 8 * rng.randrange(-400, 400) + 1, 1
    for bit in range(3, precision + 2):
        root += (root * root - residue) >> bit & 1 and 1 << bit - 1
    return (2 ** (precision + 1) - root) ** 2 - residue


class Rounding(unittest.TestCase):
    def check(self, kind: str, name: str, columns: dict[str, list[float]],
              expected: list[float]) -> None:
        layout = f"<{COUNT}{FORMATS[kind][0]}"
        source = shader(dict.fromkeys(columns, kind), kind, op(name, *columns, kind=kind))
        inputs = {variable: struct.pack(layout, *column) for variable, column in columns.items()}
        for target in CHIPS:
            results = struct.unpack(layout, run(target, source, inputs, COUNT))
            for *operands, found, wanted in zip(*columns.values(), results, expected):
                if found.hex() != wanted.hex():
                    self.fail(f"{target}: {kind} {name} of {[x.hex() for x in operands]} "
                              f"gives {found.hex()}, not {wanted.hex()}")

    def test_hard_cases(self) -> None:
        rng = random.Random(4)
        for kind, (_, precision, largest) in FORMATS.items():
            def rounded(x: float) -> float:
                return ctypes.c_float(x).value if kind == "float" else x

            def anywhere(significand: int) -> float:
                """At any even exponent, subnormal ones too."""
                exponent = rng.randrange(4 - largest - precision, largest) & ~1
                return rounded(math.ldexp(significand, exponent - (significand.bit_length() & ~1)))

            pairs = [hard_quotient(rng, precision) for _ in range(COUNT)]
            a, b = ([anywhere(pair[side]) for pair in pairs] for side in (0, 1))
            self.check(kind, "/", {"a": a, "b": b}, [rounded(x / y) for x, y in zip(a, b)])
            a = [anywhere(hard_square(rng, precision)) for _ in range(COUNT)]
            self.check(kind, "sqrt", {"a": a}, [rounded(math.sqrt(x)) for x in a])

    def test_integer_division(self) -> None:
        """A divisor that rounds down as a float brings its reciprocal nearest to being too high."""
        rng = random.Random(5)
        b = [60492498] + [2**32 // rng.randrange(2, 256) + rng.randrange(1, 4)
                          for _ in range(COUNT - 1)]
        a = [rng.choice([2**32 - 1, rng.getrandbits(32)]) for _ in b]
        layout = f"<{COUNT}I"
        source = shader({"a": "uint", "b": "uint"}, "uint", op("/", "a", "b"))
        inputs = {"a": struct.pack(layout, *a), "b": struct.pack(layout, *b)}
        for target in CHIPS:
            for x, y, found in zip(a, b, struct.unpack(layout, run(target, source, inputs, COUNT))):
                self.assertEqual(found, x // y, f"{target}: {x} / {y}")


if __name__ == "__main__":
    main()
