"""What the DAG's operations mean in SMT-LIB, written apart from the folder's own arithmetic.

Types are B (bool), W (word), F (a word as a float), Q (a double's bits) and D (double). Among
numbers, a double is I (an integer) or R (a real).
"""
from typing import NamedTuple


class Meaning(NamedTuple):
    operands: str
    result: str
    value: str  # of {0}, {1} and {2}
    domain: str = "true"  # outside it, any value may come out
    known: str = ""  # all that is known of {real}, which the value may use


def word(value: int) -> str:
    return f"#x{value:08x}"


def ladder(bits: range, results: range, none: int = 0xffffffff, found: str = "#b1") -> str:
    """The result for the last of `bits` that is `found`."""
    text = word(none)
    for bit, result in zip(bits, results):
        text = f"(ite (= ((_ extract {bit} {bit}) {{0}}) {found}) {word(result)} {text})"
    return text


def high_product(extend: str) -> str:
    return f"((_ extract 63 32) (bvmul ((_ {extend} 32) {{0}}) ((_ {extend} 32) {{1}})))"


def to_integer(kind: str, signed: bool) -> Meaning:
    sort = "8 24" if kind == "F" else "11 53"
    low, high = ("(- 2147483649.0)", "2147483648.0") if signed else ("(- 1.0)", "4294967296.0")
    return Meaning(kind, "W", f"((_ fp.to_{'s' if signed else 'u'}bv 32) RTZ {{0}})",
                   f"(fp.lt ((_ to_fp {sort}) RTN {low}) {{0}} ((_ to_fp {sort}) RNE {high}))")


def is_field(offset: str, width: str) -> str:
    parts = offset, width, f"(bvadd {offset} {width})"
    return f"(and {' '.join(f'(bvule {part} {word(32)})' for part in parts)})"


def blended_bytes(first: int) -> Meaning:
    """The weights share - 128 and -share are signed bytes, and the sum wraps at 16 bits."""
    share = "((_ extract 6 0) {2})"
    weights = f"(concat #b1 {share})", f"(bvneg (concat #b0 {share}))"

    def half(at: int) -> str:
        terms = (f"(bvmul ((_ zero_extend 10) ((_ extract {at + 7} {at}) {{{i}}})) "
                 f"((_ sign_extend 10) {weight}))" for i, weight in enumerate(weights))
        return f"((_ extract 15 0) (bvadd {' '.join(terms)}))"
    return Meaning("WWW", "W", f"(concat {half(first + 8)} {half(first)})")


def blended_half(at: int) -> str:
    start, end = (f"((_ extract {at + 15} {at}) {{{i}}})" for i in (0, 1))
    step = f"(bvmul ((_ sign_extend 16) (bvsub {end} {start})) " \
           "((_ sign_extend 16) (concat #b0 ((_ extract 14 0) {2}))))"
    return f"(bvadd {start} ((_ extract 30 15) (bvadd {step} {word(0x4000)})))"


COUNT = f"(or (bvult {{1}} {word(32)}) (= {{0}} {word(0)}))"
FIELD = is_field("{1}", "{2}")
SHORT_FIELD = f"(and {FIELD} (distinct {{2}} {word(32)}))"
DIVIDES = f"(distinct {{1}} {word(0)})"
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
    "udiv": Meaning("WW", "W", "(bvudiv {0} {1})", DIVIDES),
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
    "count_zeros": Meaning("W", "W", ladder(range(32), range(31, -1, -1))),
    "clz": Meaning("W", "W", ladder(range(32), range(31, -1, -1), none=32)),
    "ufind_msb": Meaning("W", "W", ladder(range(32), range(32))),
    "ifind_msb": Meaning("W", "W", ladder(range(32), range(32), found=f"(bvnot {BITS[31]})")),
    "bit_select": Meaning("WWW", "W", "(bvor (bvand {0} {1}) (bvand (bvnot {0}) {2}))"),
    "funnel": Meaning("WWW", "W", "((_ extract 31 0) (bvlshr (concat {0} {1}) "
                      "((_ zero_extend 59) ((_ extract 4 0) {2}))))"),
    "ufield": Meaning("WWW", "W", f"(bvlshr {AT_TOP} {SPARE})", SHORT_FIELD),
    "ifield": Meaning("WWW", "W", f"(bvashr {AT_TOP} {SPARE})", SHORT_FIELD),
    "uextract": Meaning("WWW", "W", f"(bvlshr {AT_TOP} {SPARE})", FIELD),
    "iextract": Meaning("WWW", "W", f"(bvashr {AT_TOP} {SPARE})", FIELD),
    "field_mask": Meaning("WW", "W", f"(bvshl (bvnot (bvshl {word(0xffffffff)} {{1}})) {{0}})",
                          is_field("{0}", "{1}")),
    "pack_halves": Meaning("WW", "W", "(concat ((_ extract 15 0) {1}) ((_ extract 15 0) {0}))"),
    "blend_low_bytes": blended_bytes(0),
    "blend_high_bytes": blended_bytes(16),
    "blend_halves": Meaning("WWW", "W", f"(concat {blended_half(16)} {blended_half(0)})"),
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

# Words as unbounded integers, for the products and quotients on which bit vectors defeat the
# solvers. A double's quotient of two words is exact if it is an integer, and else within 2^-53.
NUMBER_PRELUDE = """
(define-fun wrap ((a Int)) Int (mod a 4294967296))
(define-fun signed ((a Int)) Int (ite (< a 2147483648) a (- a 4294967296)))
(define-fun truncated ((r Real)) Int (ite (< r 0) (- (to_int (- r))) (to_int r)))
(define-fun quotient ((a Int) (b Int)) Int
  (let ((size (div (abs a) (abs b)))) (ite (= (< a 0) (< b 0)) size (- size))))
(define-fun is-rounded-quotient ((r Real) (a Int) (b Int)) Bool
  (and (<= (* 9007199254740992 (abs (- (* r b) a))) a) (=> (= (mod a b) 0) (= r (div a b)))))
"""
NUMBER_MEANINGS = {
    "iadd": Meaning("WW", "W", "(wrap (+ {0} {1}))"),
    "isub": Meaning("WW", "W", "(wrap (- {0} {1}))"),
    "umul_high": Meaning("WW", "W", "(div (* {0} {1}) 4294967296)"),
    "imul_high": Meaning("WW", "W", "(wrap (div (* (signed {0}) (signed {1})) 4294967296))"),
    "udiv": Meaning("WW", "W", "(div {0} {1})", "(distinct {1} 0)"),
    "idiv": Meaning("WW", "W", "(wrap (quotient (signed {0}) (signed {1})))",
                    "(and (distinct {1} 0) (or (distinct {0} 2147483648) (< {1} 4294967295)))"),
    "ieq": Meaning("WW", "B", "(= {0} {1})"),
    "ilt": Meaning("WW", "B", "(< (signed {0}) (signed {1}))"),
    "ult": Meaning("WW", "B", "(< {0} {1})"),
    "band": MEANINGS["band"],
    "select": MEANINGS["select"],
    "i2d": Meaning("W", "I", "(signed {0})"),
    "u2d": Meaning("W", "I", "{0}"),
    "ddiv": Meaning("II", "R", "(ite (= (< {0} 0) (< {1} 0)) {real} (- {real}))",
                    "(distinct {1} 0)", "(is-rounded-quotient {real} (abs {0}) (abs {1}))"),
    "d2i": Meaning("R", "W", "(wrap (truncated {0}))", "(< (- 2147483649.0) {0} 2147483648.0)"),
    "d2u": Meaning("R", "W", "(truncated {0})", "(< (- 1.0) {0} 4294967296.0)"),
}
