"""What the two targets' models share: small terms, and arithmetic on parts of words."""
from rules.meanings import MEANINGS, Meaning, word
from rules.queries import Term


def literal(bits: int) -> Term:
    return ["literal", 2, bits & 0xffffffff]


def field(value: Term, offset: int, width: int, is_signed: bool = False) -> Term:
    return ["ifield" if is_signed else "ufield", value, literal(offset), literal(width)]


def half_of(double: Term, high: int) -> Term:
    return ["dhigh" if high else "dlow", double]


def bits(value: str, offset: int, width: int) -> str:
    return f"((_ extract {offset + width - 1} {offset}) {value})"


def saturated(name: str, width: int, offset: int = 0) -> str:
    """uadd, usub, iadd or isub on this field of {0} and {1}, worked out with two more bits."""
    is_signed = name[0] == "i"
    extend = f"(_ {'sign' if is_signed else 'zero'}_extend 2)"
    exact = f"(bv{name[1:]} ({extend} {bits('{0}', offset, width)}) " \
            f"({extend} {bits('{1}', offset, width)}))"
    most = 2 ** (width - is_signed) - 1
    high, low = (f"(_ bv{bound % 2 ** (width + 2)} {width + 2})"
                 for bound in (most, ~most if is_signed else 0))
    return bits(f"(ite (bvsgt {exact} {high}) {high} (ite (bvslt {exact} {low}) {low} {exact}))",
                0, width)


def saturated_pair(name: str) -> str:
    return f"(concat {saturated(name, 16, 16)} {saturated(name, 16)})"


SATURATING = ["uadd", "usub", "iadd", "isub"]

# An instruction that converts to a half is the DAG's operation by definition, so only the way of
# the operand to it, and of the result from it, is in question.
PRELUDE = "(declare-fun to_half (Float32) (_ BitVec 16))"
DAG_MEANINGS = MEANINGS | {
    "broadcast": Meaning("W", "W", "{0}"),
    "f2h": Meaning("F", "W", "((_ zero_extend 16) (to_half {0}))"),
    **{name + "_sat": Meaning("WWW", "W", saturated_pair(name), f"(= {{2}} {word(4)})")
       for name in SATURATING},
}
