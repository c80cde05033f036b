"""What the IR's operations mean bit for bit. A result that GLSL leaves undefined is a free
variable, so a proof holds whatever a driver gives for it."""
import re
from enum import Enum, auto
from typing import NamedTuple

from passes.model import BOOL, CONVERSION, Model, Value
from passes.scalars import Scalar, bit_vector, resize, unsigned

BITS = [f"((_ extract {n} {n}) {{0}})" for n in range(32)]


def first_of(cases: list[tuple[int, str, int]], otherwise: int) -> str:
    """Each case is a bit's index, the value that the bit must differ from, and the result."""
    tests = (f"(ite (distinct {BITS[index]} {usual}) {bit_vector(result, 32)} "
             for index, usual, result in cases)
    return "".join(tests) + bit_vector(otherwise, 32) + ")" * len(cases)


# {0}, {1} and {2} are the operands, {s} is the s or u of their sign, {sign} is a word's sign bit if
# it has one, and {any} is a free result.
ON_ALL = {"csel": "(ite {0} {1} {2})", "==": "(= {0} {1})", "!=": "(distinct {0} {1})"}
ON_BOOLS = {"!": "(not {0})", "&&": "(and {0} {1})", "||": "(or {0} {1})", "^^": "(xor {0} {1})"}
ON_INTEGERS = {
    "+": "(bvadd {0} {1})",
    "*": "(bvmul {0} {1})",
    "neg": "(bvneg {0})",
    "abs": "(ite (bv{s}lt {0} {zero}) (bvneg {0}) {0})",
    "sign": "(ite (bv{s}lt {0} {zero}) (bvnot {zero}) (ite (= {0} {zero}) {zero} {one}))",
    "/": "(ite (= {1} {zero}) {any} (bv{s}div {0} {1}))",
    "%": "(ite (= {1} {zero}) {any} (bv{s}rem {0} {1}))",
    "~": "(bvnot {0})",
    "&": "(bvand {0} {1})",
    "|": "(bvor {0} {1})",
    "^": "(bvxor {0} {1})",
    "<": "(bv{s}lt {0} {1})",
    ">=": "(bv{s}ge {0} {1})",
    "min": "(ite (bv{s}lt {1} {0}) {1} {0})",
    "max": "(ite (bv{s}lt {0} {1}) {1} {0})",
    "carry": "(ite (bvult (bvadd {0} {1}) {0}) {one} {zero})",
    "borrow": "(ite (bvult {0} {1}) {one} {zero})",
}
ON_WORDS = {
    "bit_count": f"(bvadd {' '.join(f'((_ zero_extend 31) {bit})' for bit in BITS)})",
    "bitfield_reverse": "".join(f"(concat {bit} " for bit in BITS[:-1]) + BITS[-1] + ")" * 31,
    "find_lsb": first_of([(n, "#b0", n) for n in range(32)], -1),
    "find_msb": first_of([(n, "{sign}", n) for n in reversed(range(32))], -1),
    "clz": first_of([(n, "#b0", 31 - n) for n in reversed(range(32))], 32),
    "imul_high": "((_ extract 63 32) (bvmul ({extend} {0}) ({extend} {1})))",
}
ON_FLOATS = {
    "+": "(fp.add RNE {0} {1})",
    "-": "(fp.sub RNE {0} {1})",
    "*": "(fp.mul RNE {0} {1})",
    "/": "(fp.div RNE {0} {1})",
    "fma": "(fp.fma RNE {0} {1} {2})",
    "neg": "(fp.neg {0})",
    "abs": "(fp.abs {0})",
    "floor": "(fp.roundToIntegral RTN {0})",
    "ceil": "(fp.roundToIntegral RTP {0})",
    "trunc": "(fp.roundToIntegral RTZ {0})",
    "round_even": "(fp.roundToIntegral RNE {0})",
    "<": "(fp.lt {0} {1})",
    ">=": "(fp.geq {0} {1})",
    "==": "(fp.eq {0} {1})",
    "!=": "(not (fp.eq {0} {1}))",
    "min": "(ite (or (fp.isNaN {0}) (fp.isNaN {1})) {any} (ite (fp.lt {1} {0}) {1} {0}))",
    "max": "(ite (or (fp.isNaN {0}) (fp.isNaN {1})) {any} (ite (fp.lt {0} {1}) {1} {0}))",
}
BY_KIND = {"bool": ON_BOOLS, "signed": ON_INTEGERS, "unsigned": ON_INTEGERS, "float": ON_FLOATS}
NEVER_SUBNORMAL = ("floor", "ceil", "trunc", "round_even")


class Flushing(Enum):
    """Whether a subnormal operand or result of float arithmetic becomes zero."""

    NEVER = auto()
    ANYWHERE = auto()  # each one may or may not
    ALWAYS = auto()


class Step(NamedTuple):
    """One float operation of a sequence, between the flushes."""

    template: str
    operands: list[Value]
    result: Value


def flushed(term: str) -> str:
    """For a float of any format."""
    return f"(let ((x {term})) (ite (fp.isSubnormal x) (fp.roundToIntegral RTZ x) x))"


class BitModel(Model):
    def __init__(self, flushing: Flushing) -> None:
        super().__init__()
        self.flushing = flushing
        self.has_flushed = False
        self.not_subnormal: set[str] = set()
        self.steps: list[Step] = []
        self.bits_of: dict[str, str] = {}

    def sort(self, scalar: Scalar) -> str:
        return scalar.sort

    def unknown(self, scalar: Scalar) -> Value:
        stored = unsigned(scalar.width) if scalar.is_float else scalar
        return self.from_bits(scalar, self.free(stored))

    def constant(self, scalar: Scalar, text: str) -> Value:
        return Value(scalar, scalar.literal(text))

    def spoil(self, value: Value) -> Value:
        scalar = value.scalar
        if scalar is BOOL or scalar.is_float:
            return self.define(scalar, f"({'fp.neg' if scalar.is_float else 'not'} {value.term})")
        return self.define(scalar, f"(bvxor {value.term} {bit_vector(1, scalar.width)})")

    def from_bits(self, scalar: Scalar, bits: str) -> Value:
        value = self.define(scalar, scalar.from_bits(bits))
        self.bits_of[value.term] = bits
        return value

    def bits(self, value: Value) -> str:
        """A NaN that arithmetic gave may have the bits of any NaN."""
        if value.scalar.is_float and value.term not in self.bits_of:
            bits = self.bits_of[value.term] = self.free(unsigned(value.scalar.width))
            self.require(f"(= {value.scalar.from_bits(bits)} {value.term})")
        return self.bits_of.get(value.term, value.term)

    def join(self, result: Scalar, low: Value, high: Value) -> Value:
        return self.from_bits(result, f"(concat {high.term} {low.term})")

    def split(self, word: Scalar, x: Value) -> list[Value]:
        bits = self.bits(x)
        return [self.define(word, f"((_ extract {low + 31} {low}) {bits})") for low in (0, 32)]

    def maybe_flushed(self, value: Value) -> Value:
        if (self.flushing is Flushing.NEVER or not value.scalar.is_float
                or value.term in self.not_subnormal):
            return value
        self.has_flushed = True
        if self.flushing is Flushing.ALWAYS:
            value = self.define(value.scalar, flushed(value.term))
            self.not_subnormal.add(value.term)
            return value
        x, layout = value.term, value.scalar.format
        zero = f"(ite (fp.isNegative {x}) (_ -zero {layout}) (_ +zero {layout}))"
        is_flushed = f"(and (fp.isSubnormal {x}) {self.free(BOOL)})"
        return self.define(value.scalar, f"(ite {is_flushed} {zero} {x})")

    def shift(self, op: str, x: Value, count: Value) -> str:
        name = "bvshl" if op == "<<" else "bvashr" if x.scalar.is_signed else "bvlshr"
        shifted = f"({name} {x.term} {resize(count.term, count.scalar, x.scalar.width)})"
        is_defined = f"(bvult {count.term} {bit_vector(x.scalar.width, count.scalar.width)})"
        return f"(ite {is_defined} {shifted} {self.free(x.scalar)})"

    def truncate(self, x: Value, to: Scalar) -> str:
        lowest, beyond = (x.scalar.literal(str(limit)) for limit in (to.smallest, to.largest + 1))
        is_defined = f"(and (fp.leq {lowest} {x.term}) (fp.lt {x.term} {beyond}))"
        converted = f"((_ fp.to_{'s' if to.is_signed else 'u'}bv {to.width}) RTZ {x.term})"
        return f"(ite {is_defined} {converted} {self.free(to)})"

    def convert(self, x: Value, to: Scalar) -> str:
        if x.scalar is BOOL:
            return f"(ite {x.term} {to.literal('1')} {to.literal('0')})"
        if to is BOOL:
            return self.arithmetic("!=", BOOL, [x, self.constant(x.scalar, "0")])
        if to.is_float:
            name = "to_fp_unsigned" if x.scalar.kind == "unsigned" else "to_fp"
            return f"((_ {name} {to.format}) RNE {x.term})"
        return self.truncate(x, to) if x.scalar.is_float else resize(x.term, x.scalar, to.width)

    def arithmetic(self, op: str, result: Scalar, operands: list[Value]) -> str:
        if CONVERSION.fullmatch(op):
            return self.convert(operands[0], result)
        if op in ("<<", ">>"):
            return self.shift(op, *operands)
        scalar = operands[-1].scalar
        template = BY_KIND[scalar.kind].get(op) or ON_ALL.get(op)
        if scalar.name in ("int", "uint"):
            template = ON_WORDS.get(op, template)
        if not template:
            raise ValueError(f"the prover has no meaning for '{op}' on {scalar.name}")
        return template.format(
            *(operand.term for operand in operands),
            s="s" if scalar.is_signed else "u",
            sign=BITS[31].format(operands[0].term) if scalar.is_signed else "#b0",
            zero=scalar.literal("0"),
            one=scalar.literal("1"),
            extend=f"(_ {'sign' if scalar.is_signed else 'zero'}_extend 32)",
            any=self.free(result) if "{any}" in template else "",
        )

    def negated(self, x: Value) -> Value:
        if number := re.fullmatch(r"\(_ bv(\d+) \d+\)", x.term):
            return self.constant(x.scalar, f"-{number[1]}")
        return self.componentwise("neg", x.scalar, [x])

    def is_never_subnormal(self, op: str, operand: Value) -> bool:
        if op == "neg":
            return operand.term in self.not_subnormal
        is_from_integer = bool(CONVERSION.fullmatch(op)) and not operand.scalar.is_float
        return is_from_integer or op in NEVER_SUBNORMAL

    def componentwise(self, op: str, result: Scalar, operands: list[Value]) -> Value:
        if op.startswith("bitcast_"):
            return self.from_bits(result, self.bits(operands[0]))
        if op == "-" and not result.is_float:  # so the `sub` pass changes no query
            return self.componentwise("+", result, [operands[0], self.negated(operands[1])])
        operands = [self.maybe_flushed(operand) for operand in operands]
        value = self.define(result, self.arithmetic(op, result, operands))
        if result.is_float and op in ("+", "-", "*", "/"):
            self.steps.append(Step(ON_FLOATS[op], operands, value))
        if self.is_never_subnormal(op, operands[0]):
            self.not_subnormal.add(value.term)
        return self.maybe_flushed(value)
