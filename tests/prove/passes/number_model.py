"""What the IR's operations mean in unbounded integers, for products and quotients, which defeat
solvers bit by bit. A float is known only to lie within GLSL's error bounds of its exact value, and
no more is known of a result than this model can say, so a proof here holds on any driver."""
from dataclasses import dataclass, replace
from fractions import Fraction

from passes.model import BOOL, CONVERSION, Model, Value
from passes.scalars import SCALARS, Scalar

UNIT = Fraction(1, 1 << 23)  # the most that one rounding of a float changes it, in any mode
RECIPROCAL_UNITS = Fraction(5, 2)
COMPARISONS = {"<": "<", ">=": ">=", "==": "=", "!=": "distinct"}


@dataclass(frozen=True)
class Integer(Value):
    """`term` lies from `low` to `high`, and may still have to wrap into the type's range."""

    low: int = 0
    high: int = 0


@dataclass(frozen=True)
class Estimate(Value):
    """A float of moderate size: `term` / `divisor`, times a factor from `low` to `high`."""

    divisor: str = "1"
    low: Fraction = Fraction(1)
    high: Fraction = Fraction(1)
    is_negative: str = "false"  # the other fields give the magnitude

    def blurred(self, units: Fraction = Fraction(1)) -> "Estimate":
        return replace(self, low=self.low * (1 - units * UNIT), high=self.high * (1 + units * UNIT))


def numeral(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def remainder(term: str, divisor: int) -> str:
    """Without `mod`, so that a solver can multiply out a product of the two parts of a number."""
    return f"(- {term} (* {divisor} (div {term} {divisor})))"


class NumberModel(Model):
    def sort(self, scalar: Scalar) -> str:
        return "Bool" if scalar is BOOL else "Int"

    def integer(self, scalar: Scalar, term: str, low: int, high: int) -> Integer:
        return Integer(scalar, self.define(scalar, term).term, low, high)

    def in_range(self, scalar: Scalar, term: str) -> Integer:
        return self.integer(scalar, term, scalar.smallest, scalar.largest)

    def unknown(self, scalar: Scalar) -> Integer:
        name = self.free(scalar)
        self.require(f"(<= {numeral(scalar.smallest)} {name} {scalar.largest})")
        return Integer(scalar, name, scalar.smallest, scalar.largest)

    def constant(self, scalar: Scalar, text: str) -> Value:
        if scalar.is_float:  # the text is the shortest that rounds to the float
            magnitude = abs(Fraction(text))
            is_negative = str(text.startswith("-")).lower()
            return Estimate(scalar, "1", "1", magnitude, magnitude, is_negative).blurred()
        return Integer(scalar, numeral(int(text)), int(text), int(text))

    def spoil(self, value: Value) -> Value:
        if isinstance(value, Integer):
            return self.integer(value.scalar, f"(+ {value.term} 1)", value.low + 1, value.high + 1)
        if isinstance(value, Estimate):
            return value.blurred(Fraction(1 << 22))
        return self.define(BOOL, f"(not {value.term})")

    def wrapped(self, x: Value) -> Integer:
        assert isinstance(x, Integer)
        scalar = x.scalar
        if scalar.smallest <= x.low and x.high <= scalar.largest:
            return x
        offset, period = -scalar.smallest, 1 << scalar.width
        return self.in_range(scalar, f"(- {remainder(f'(+ {x.term} {offset})', period)} {offset})")

    def ring(self, op: str, result: Scalar, x: Integer, y: Integer) -> Integer:
        """+, - and * need no wrapping first."""
        function = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}[op]
        ends = [function(i, j) for i in (x.low, x.high) for j in (y.low, y.high)]
        return self.integer(result, f"({op} {x.term} {y.term})", min(ends), max(ends))

    def shifted(self, result: Scalar, x: Integer, count: int) -> Integer:
        return self.integer(result, f"(div {x.term} {1 << count})", x.low >> count, x.high >> count)

    def exclusive_or(self, x: Integer, y: Integer) -> Integer:
        """Exact where y is all signs; of any other result only the sign is known."""
        if (y.low, y.high) == (-1, 0):
            return self.in_range(x.scalar, f"(ite (= {y.term} 0) {x.term} (- (- 1) {x.term}))")
        result = self.unknown(x.scalar)
        self.require(f"(= (< {result.term} 0) (xor (< {x.term} 0) (< {y.term} 0)))")
        return result

    def truncated(self, x: Estimate, to: Scalar) -> Integer:
        """Only of a result that is in range is anything known."""
        result = self.unknown(to)
        low, high = (f"(* {factor.numerator} {x.term})" for factor in (x.low, x.high))
        times = f"(* {result.term} {x.divisor})"
        self.require(
            f"(=> (and {'true' if to.is_signed else f'(not {x.is_negative})'} (> {x.divisor} 0)"
            f"         (< {high} (* {(to.largest + 1) * x.high.denominator} {x.divisor})))"
            f"    (and (>= {result.term} 0) (<= (* {x.high.denominator} {times}) {high})"
            f"         (> (* {x.low.denominator} (+ {times} {x.divisor})) {low})))")
        if not to.is_signed:
            return result
        signed = f"(ite {x.is_negative} (- {result.term}) {result.term})"
        return self.integer(to, signed, result.low, -result.low)

    def convert(self, x: Value, to: Scalar) -> Value:
        if isinstance(x, Estimate):
            return self.truncated(x, to)
        if x.scalar is BOOL:
            return self.integer(to, f"(ite {x.term} 1 0)", 0, 1)
        if to is SCALARS["float"]:
            x = self.wrapped(x)
            if x.low >= 0:
                return Estimate(to, x.term).blurred()
            return Estimate(to, f"(abs {x.term})", is_negative=f"(< {x.term} 0)").blurred()
        return replace(x if to.width <= x.scalar.width else self.wrapped(x), scalar=to)

    def on_floats(self, op: str, x: Estimate, y: Estimate) -> Estimate:
        if op == "rcp":
            inverse = Estimate(x.scalar, x.divisor, x.term, 1 / x.high, 1 / x.low, x.is_negative)
            return inverse.blurred(RECIPROCAL_UNITS)
        if op == "*":
            return Estimate(x.scalar, f"(* {x.term} {y.term})", f"(* {x.divisor} {y.divisor})",
                            x.low * y.low, x.high * y.high,
                            f"(xor {x.is_negative} {y.is_negative})").blurred()
        raise ValueError(f"in numbers, the prover has no meaning for '{op}' on floats")

    def on_integers(self, op: str, result: Scalar, x: Integer, y: Integer) -> Value:
        if op in COMPARISONS:
            return self.define(BOOL, f"({COMPARISONS[op]} {x.term} {y.term})")
        if op == "min":
            return self.in_range(result, f"(ite (< {y.term} {x.term}) {y.term} {x.term})")
        if op == "abs":
            return self.integer(result, f"(abs {x.term})", 0, max(-x.low, x.high))
        if op == "^":
            return self.exclusive_or(x, y)
        if op == "carry":
            return self.shifted(result, self.ring("+", result, x, y), result.width)
        if op == "imul_high":
            return self.shifted(result, self.ring("*", result, x, y), 32)
        if op == ">>" and 0 <= y.low == y.high < result.width:
            return self.shifted(result, x, y.low)
        if op == "&" and 0 <= y.low == y.high and y.low & (y.low + 1) == 0:
            return self.integer(result, remainder(x.term, y.low + 1), 0, y.low)
        raise ValueError(f"in numbers, the prover has no meaning for this '{op}'")

    def componentwise(self, op: str, result: Scalar, operands: list[Value]) -> Value:
        x, y = operands[0], operands[-1]
        if CONVERSION.fullmatch(op):
            return self.convert(x, result)
        if isinstance(x, Estimate) and isinstance(y, Estimate):
            return self.on_floats(op, x, y)
        assert isinstance(x, Integer) and isinstance(y, Integer)
        if op == "neg":
            return self.ring("-", result, Integer(result, "0"), x)
        if op == "~":
            return self.ring("-", result, Integer(result, "(- 1)", -1, -1), x)
        if op in ("+", "-", "*"):
            return self.ring(op, result, x, y)
        return self.on_integers(op, result, self.wrapped(x), self.wrapped(y))

    def join(self, result: Scalar, low: Value, high: Value) -> Value:
        word = Integer(result, str(1 << 32), 1 << 32, 1 << 32)
        assert isinstance(high, Integer)
        return self.ring("+", result, self.ring("*", result, high, word), self.wrapped(low))

    def split(self, word: Scalar, x: Value) -> list[Value]:
        """As unknowns, the words keep the products of their parts polynomials."""
        assert isinstance(x, Integer)
        low, high = self.unknown(word), Integer(word, self.free(word), x.low >> 32, x.high >> 32)
        self.require(f"(= {x.term} {self.join(x.scalar, low, high).term})")
        return [low, high]
