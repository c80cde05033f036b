"""What the DAG's operations mean in SMT-LIB, written apart from the folder's own arithmetic.

Types are B (bool), W (word), F (a word as a float), Q (a double's bits) and D (double).
"""
from typing import NamedTuple


class Meaning(NamedTuple):
    operands: str
    result: str
    value: str  # of {0}, {1} and {2}
    domain: str = "true"  # outside it, any value may come out


def word(value: int) -> str:
    return f"#x{value:08x}"


def ladder(bits: range, results: range) -> str:
    """The result for the last of `bits` that is set, or -1."""
    text = word(0xffffffff)
    for bit, result in zip(bits, results):
        text = f"(ite (= ((_ extract {bit} {bit}) {{0}}) #b1) {word(result)} {text})"
    return text


def high_product(extend: str) -> str:
    return f"((_ extract 63 32) (bvmul ((_ {extend} 32) {{0}}) ((_ {extend} 32) {{1}})))"


def to_integer(kind: str, signed: bool) -> Meaning:
    sort = "8 24" if kind == "F" else "11 53"
    low, high = ("(- 2147483649.0)", "2147483648.0") if signed else ("(- 1.0)", "4294967296.0")
    return Meaning(kind, "W", f"((_ fp.to_{'s' if signed else 'u'}bv 32) RTZ {{0}})",
                   f"(fp.lt ((_ to_fp {sort}) RTN {low}) {{0}} ((_ to_fp {sort}) RNE {high}))")


COUNT = f"(bvult {{1}} {word(32)})"
FIELD = f"(and {COUNT} (bvult {{2}} {word(32)}) (bvule (bvadd {{1}} {{2}}) {word(32)}))"
SPARE = f"(bvsub {word(32)} {{2}})"
AT_TOP = f"(bvshl (bvlshr {{0}} {{1}}) {SPARE})"
ONE = "((_ to_fp 8 24) RNE 1.0)"
ZERO = "(_ +zero 8 24)"
BITS = [f"((_ extract {i} {i}) {{0}})" for i in range(32)]
# An exponent field of 15 bits holds the product exactly.
SCALE = "(fp #b0 ((_ extract 14 0) (bvadd {1} #x00003fff)) (_ bv0 23))"

MEANINGS = {
    "imul": Meaning("WW", "W", "(bvmul {0} {1})"),
    "umul_high": Meaning("WW", "W", high_product("zero_extend")),
    "imul_high": Meaning("WW", "W", high_product("sign_extend")),
    "inot": Meaning("W", "W", "(bvnot {0})"),
    "ishl": Meaning("WW", "W", f"(bvshl {{0}} (bvand {{1}} {word(31)}))", COUNT),
    "ushr": Meaning("WW", "W", f"(bvlshr {{0}} (bvand {{1}} {word(31)}))", COUNT),
    "ishr": Meaning("WW", "W", f"(bvashr {{0}} (bvand {{1}} {word(31)}))", COUNT),
    "imin": Meaning("WW", "W", "(ite (bvslt {0} {1}) {0} {1})"),
    "imax": Meaning("WW", "W", "(ite (bvsgt {0} {1}) {0} {1})"),
    "umin": Meaning("WW", "W", "(ite (bvult {0} {1}) {0} {1})"),
    "umax": Meaning("WW", "W", "(ite (bvugt {0} {1}) {0} {1})"),
    "iabs": Meaning("W", "W", f"(ite (bvslt {{0}} {word(0)}) (bvneg {{0}}) {{0}})"),
    "bit_count": Meaning("W", "W", "((_ zero_extend 26) (bvadd "
                         + " ".join(f"((_ zero_extend 5) {bit})" for bit in BITS) + "))"),
    "bit_reverse": Meaning("W", "W", f"(concat {' '.join(BITS)})"),
    "find_lsb": Meaning("W", "W", ladder(range(31, -1, -1), range(31, -1, -1))),
    "bit_select": Meaning("WWW", "W", "(bvor (bvand {0} {1}) (bvand (bvnot {0}) {2}))"),
    "funnel": Meaning("WWW", "W", "((_ extract 31 0) (bvlshr (concat {0} {1}) "
                      "((_ zero_extend 59) ((_ extract 4 0) {2}))))"),
    "ufield": Meaning("WWW", "W", f"(bvlshr {AT_TOP} {SPARE})", FIELD),
    "ifield": Meaning("WWW", "W", f"(bvashr {AT_TOP} {SPARE})", FIELD),
    "pack_halves": Meaning("WW", "W", "(concat ((_ extract 15 0) {1}) ((_ extract 15 0) {0}))"),
    "carry": Meaning("WW", "B", "(bvugt {0} (bvnot {1}))"),
    "bnot": Meaning("B", "B", "(not {0})"),
    "select": Meaning("BWW", "W", "(ite {0} {1} {2})"),
    "dselect": Meaning("BQQ", "Q", "(ite {0} {1} {2})"),
    "fsat": Meaning("F", "F", f"(ite (fp.gt {{0}} {ONE}) {ONE} "
                    f"(ite (fp.gt {{0}} {ZERO}) {{0}} {ZERO}))"),
    "fldexp": Meaning("FW", "F", f"((_ to_fp 8 24) RNE (fp.mul RNE ((_ to_fp 15 24) RNE {{0}}) "
                      f"{SCALE}))", "(bvult (bvadd {1} #x00001000) #x00002000)"),
    "frcp": Meaning("F", "F", f"(fp.div RNE {ONE} {{0}})"),
    "frsq": Meaning("F", "F", f"(fp.div RNE {ONE} (fp.sqrt RNE {{0}}))"),
    "f2d": Meaning("F", "D", "((_ to_fp 11 53) RNE {0})"),
    "d2f": Meaning("D", "F", "((_ to_fp 8 24) RNE {0})"),
    "h2f": Meaning("W", "F", "((_ to_fp 8 24) RNE ((_ to_fp 5 11) ((_ extract 15 0) {0})))"),
    "f2h": Meaning("F", "H", "((_ to_fp 5 11) RNE {0})"),
    "dpack": Meaning("WW", "Q", "(concat {1} {0})"),
    "dlow": Meaning("Q", "W", "((_ extract 31 0) {0})"),
    "dhigh": Meaning("Q", "W", "((_ extract 63 32) {0})"),
}

for name, function in dict(iadd="bvadd", isub="bvsub", iand="bvand", ior="bvor",
                           ixor="bvxor").items():
    MEANINGS[name] = Meaning("WW", "W", f"({function} {{0}} {{1}})")
for name, function in dict(ieq="=", ilt="bvslt", ult="bvult").items():
    MEANINGS[name] = Meaning("WW", "B", f"({function} {{0}} {{1}})")
for name, function in dict(band="and", bor="or", bxor="xor").items():
    MEANINGS[name] = Meaning("BB", "B", f"({function} {{0}} {{1}})")

for p, t, sort in ("f", "F", "8 24"), ("d", "D", "11 53"):
    for name in "add", "sub", "mul", "div":
        MEANINGS[p + name] = Meaning(t + t, t, f"(fp.{name} RNE {{0}} {{1}})")
    for name, function in dict(eq="eq", lt="lt", le="leq").items():
        MEANINGS[p + name] = Meaning(t + t, "B", f"(fp.{function} {{0}} {{1}})")
    for name, mode in dict(floor="RTN", ceil="RTP", trunc="RTZ", round="RNE").items():
        MEANINGS[p + name] = Meaning(t, t, f"(fp.roundToIntegral {mode} {{0}})")
    for name, function in dict(min="lt", max="gt").items():
        MEANINGS[p + name] = Meaning(t + t, t, f"(ite (fp.{function} {{0}} {{1}}) {{0}} {{1}})",
                                     "(not (fp.isNaN {1}))")
    MEANINGS[p + "sqrt"] = Meaning(t, t, "(fp.sqrt RNE {0})")
    MEANINGS[p + "fma"] = Meaning(t * 3, t, "(fp.fma RNE {0} {1} {2})")
    MEANINGS[p + "neg"] = Meaning(t, t, "(fp.neg {0})")
    MEANINGS[p + "abs"] = Meaning(t, t, "(fp.abs {0})")
    MEANINGS["i2" + p] = Meaning("W", t, f"((_ to_fp {sort}) RNE {{0}})")
    MEANINGS["u2" + p] = Meaning("W", t, f"((_ to_fp_unsigned {sort}) RNE {{0}})")
    MEANINGS[p + "2i"] = to_integer(t, True)
    MEANINGS[p + "2u"] = to_integer(t, False)

# The same without rounding, by the name less its prefix, for the rules that --relaxed allows.
REAL_MEANINGS = {
    "add": "(+ {0} {1})", "sub": "(- {0} {1})", "mul": "(* {0} {1})", "neg": "(- {0})",
    "fma": "(+ (* {0} {1}) {2})", "div": "(* {0} (inverse {1}))", "rcp": "(inverse {0})",
    "sqrt": "(root {0})", "rsq": "(inverse (root {0}))",
}

# Words as unbounded integers, for products, on which bit vectors defeat the solvers.
INTEGER_PRELUDE = """
(define-fun wrap ((a Int)) Int (mod a 4294967296))
(define-fun sign ((a Int)) Int (ite (< a 2147483648) 0 1))
(define-fun signed ((a Int)) Int (- a (* 4294967296 (sign a))))
(declare-const x Int) (assert (and (<= 0 x) (< x 4294967296)))
(declare-const y Int) (assert (and (<= 0 y) (< y 4294967296)))
"""
INTEGER_MEANINGS = {
    "isub": "(wrap (- {0} {1}))", "ilt": "(< (signed {0}) (signed {1}))",
    "select": "(ite {0} {1} {2})", "umul_high": "(div (* {0} {1}) 4294967296)",
    "imul_high": "(wrap (div (* (signed {0}) (signed {1})) 4294967296))",
}
