"""What the IR's operations mean in SMT-LIB. A result that GLSL leaves undefined is a free variable,
so a proof holds whatever a driver gives for it."""
import re
from dataclasses import dataclass

from scalars import SCALARS, Scalar, bit_vector, resize, unsigned

BOOL = SCALARS["bool"]


@dataclass(frozen=True)
class Value:
    """One component. A float that was made from bits remembers them."""

    scalar: Scalar
    term: str
    bits: str = ""


class Script:
    """The declarations and definitions of a query, in order."""

    def __init__(self, flushes: bool) -> None:
        self.lines: list[str] = []
        self.flushes = flushes
        self.bits_of: dict[str, str] = {}

    def free(self, scalar: Scalar) -> str:
        name = f"free{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {scalar.sort})")
        return name

    def define(self, scalar: Scalar, term: str) -> Value:
        name = f"value{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {scalar.sort} {term})")
        return Value(scalar, name)

    def from_bits(self, scalar: Scalar, bits: str) -> Value:
        return Value(scalar, self.define(scalar, scalar.from_bits(bits)).term, bits)

    def bits(self, value: Value) -> str:
        """A NaN that arithmetic gave may have the bits of any NaN."""
        if value.bits or not value.scalar.is_float:
            return value.bits or value.term
        if value.term not in self.bits_of:
            bits = self.bits_of[value.term] = self.free(unsigned(value.scalar.width))
            self.lines.append(f"(assert (= {value.scalar.from_bits(bits)} {value.term}))")
        return self.bits_of[value.term]

    def maybe_flushed(self, value: Value) -> Value:
        """On a driver that flushes, a subnormal may become zero at each use."""
        if not self.flushes or not value.scalar.is_float:
            return value
        x, layout = value.term, value.scalar.format
        zero = f"(ite (fp.isNegative {x}) (_ -zero {layout}) (_ +zero {layout}))"
        flushed = f"(and (fp.isSubnormal {x}) {self.free(BOOL)})"
        return self.define(value.scalar, f"(ite {flushed} {zero} {x})")


# {0}, {1} and {2} are the operands, {s} is the s or u of their sign, and {any} is a free result.
ON_ALL = {"csel": "(ite {0} {1} {2})", "==": "(= {0} {1})", "!=": "(distinct {0} {1})"}
ON_BOOLS = {"!": "(not {0})", "&&": "(and {0} {1})", "||": "(or {0} {1})", "^^": "(xor {0} {1})"}
ON_INTEGERS = {
    "+": "(bvadd {0} {1})",
    "-": "(bvsub {0} {1})",
    "*": "(bvmul {0} {1})",
    "neg": "(bvneg {0})",
    "abs": "(ite (bv{s}lt {0} {zero}) (bvneg {0}) {0})",
    "~": "(bvnot {0})",
    "&": "(bvand {0} {1})",
    "|": "(bvor {0} {1})",
    "^": "(bvxor {0} {1})",
    "<": "(bv{s}lt {0} {1})",
    ">=": "(bv{s}ge {0} {1})",
    "min": "(ite (bv{s}lt {1} {0}) {1} {0})",
    "max": "(ite (bv{s}lt {0} {1}) {1} {0})",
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
CONVERSION = re.compile(r"[biufd]\d*2[biufd]\d*")


def shift(script: Script, op: str, x: Value, count: Value) -> str:
    name = "bvshl" if op == "<<" else "bvashr" if x.scalar.is_signed else "bvlshr"
    shifted = f"({name} {x.term} {resize(count.term, count.scalar, x.scalar.width)})"
    is_defined = f"(bvult {count.term} {bit_vector(x.scalar.width, count.scalar.width)})"
    return f"(ite {is_defined} {shifted} {script.free(x.scalar)})"


def float_to_integer(script: Script, x: Value, to: Scalar) -> str:
    lowest, beyond = (x.scalar.literal(str(limit)) for limit in (to.smallest, to.largest + 1))
    is_defined = f"(and (fp.leq {lowest} {x.term}) (fp.lt {x.term} {beyond}))"
    converted = f"((_ fp.to_{'s' if to.is_signed else 'u'}bv {to.width}) RTZ {x.term})"
    return f"(ite {is_defined} {converted} {script.free(to)})"


def convert(script: Script, x: Value, to: Scalar) -> str:
    if x.scalar is BOOL:
        return f"(ite {x.term} {to.literal('1')} {to.literal('0')})"
    if to is BOOL:
        return f"(not ({'fp.eq' if x.scalar.is_float else '='} {x.term} {x.scalar.literal('0')}))"
    if to.is_float:
        name = "to_fp_unsigned" if x.scalar.kind == "unsigned" else "to_fp"
        return f"((_ {name} {to.format}) RNE {x.term})"
    if x.scalar.is_float:
        return float_to_integer(script, x, to)
    return resize(x.term, x.scalar, to.width)


def arithmetic(script: Script, op: str, result: Scalar, operands: list[Value]) -> str:
    if CONVERSION.fullmatch(op):
        return convert(script, operands[0], result)
    if op in ("<<", ">>"):
        return shift(script, op, *operands)
    scalar = operands[-1].scalar
    template = BY_KIND[scalar.kind].get(op) or ON_ALL.get(op)
    if not template:
        raise ValueError(f"the prover has no meaning for '{op}' on {scalar.name}")
    return template.format(
        *(operand.term for operand in operands),
        s="s" if scalar.is_signed else "u",
        zero=scalar.literal("0"),
        extend=f"(_ {'sign' if scalar.is_signed else 'zero'}_extend 32)",
        any=script.free(result) if "{any}" in template else "",
    )


def componentwise(script: Script, op: str, result: Scalar, operands: list[Value]) -> Value:
    if op.startswith("bitcast_"):
        return script.from_bits(result, script.bits(operands[0]))
    operands = [script.maybe_flushed(operand) for operand in operands]
    return script.maybe_flushed(script.define(result, arithmetic(script, op, result, operands)))


def apply(script: Script, op: str, result: Scalar, rows: int,
          operands: list[list[Value]]) -> list[Value]:
    """The components of an expression, given those of its operands."""
    if op == "vector":
        return [operand[0] for operand in operands]
    if re.fullmatch(r"pack\w+2x32", op):
        low, high = operands[0]
        return [script.from_bits(result, f"(concat {high.term} {low.term})")]
    if re.fullmatch(r"unpack\w+2x32", op):
        bits = script.bits(operands[0][0])
        return [script.define(result, f"((_ extract {low + 31} {low}) {bits})") for low in (0, 32)]
    if op in ("all_equal", "any_nequal"):
        equal = apply(script, "==", BOOL, len(operands[0]), operands)
        every = f"(and true {' '.join(value.term for value in equal)})"
        return [script.define(BOOL, every if op == "all_equal" else f"(not {every})")]
    return [
        componentwise(script, op, result, [operand[i % len(operand)] for operand in operands])
        for i in range(rows)
    ]
