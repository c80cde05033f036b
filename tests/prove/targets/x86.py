"""What x86's instructions do, after Intel's manual, and what a row's tree leaves in each lane.

A register is a function from the number of a word to a term, so shuffles vanish here and the solver
sees only arithmetic. All lanes but the one in question hold free variables.
"""
import json
import re
from typing import Callable, Iterator

from rules.meanings import MEANINGS, Meaning, word
from rules.queries import Query, Rule, Term
from targets import terms
from targets.terms import bits, field, half_of, literal

Register = Callable[[int], Term]
ZERO, ONES = literal(0), literal(-1)


def parts(width: int, part: Callable[[int], str]) -> str:
    """A word from what each of its bytes or halves is, by offset."""
    return f"(concat {' '.join(part(offset) for offset in reversed(range(0, 32, width)))})"


def product(offset: int, width: int, first: str, extra: int) -> str:
    return f"(bvmul ((_ {first}_extend {extra}) {bits('{0}', offset, width)}) " \
           f"((_ sign_extend {extra}) {bits('{1}', offset, width)}))"


def each(width: int, value: str) -> str:
    """A word in which each byte or half is `value` of the same one of {0} and {1}."""
    return parts(width, lambda at: value.format(bits("{0}", at, width), bits("{1}", at, width)))


def interleaved(first: int) -> Meaning:
    """Two bytes of each of two words, by turns."""
    return Meaning("WW", "W", parts(8, lambda at: bits(f"{{{at // 8 % 2}}}",
                                                       first + at // 16 * 8, 8)))


def negated(value: str) -> str:
    return f"((_ to_fp 8 24) (bvxor {value} {word(1 << 31)}))"


def or_indefinite(conversion: Meaning) -> Meaning:
    return Meaning(conversion.operands, "W",
                   f"(ite {conversion.domain} {conversion.value} {word(1 << 31)})")


def funnel(shift: str, first: str, second: str, offset: int) -> str:
    return bits(f"({shift} (concat {first} {second}) ((_ zero_extend 59) {bits('{2}', 0, 5)}))",
                offset, 32)


PRELUDE = terms.PRELUDE + """
(define-fun look_up ((table (_ BitVec 128)) (index (_ BitVec 8))) (_ BitVec 8)
  (ite (bvslt index #x00) #x00
       ((_ extract 7 0) (bvlshr table (concat (_ bv0 121) ((_ extract 3 0) index) #b000)))))
(define-fun to_short ((sum (_ BitVec 18))) (_ BitVec 16)
  (ite (bvsgt sum (_ bv32767 18)) #x7fff
       (ite (bvslt sum (bvneg (_ bv32768 18))) #x8000 ((_ extract 15 0) sum))))"""

# The instructions in which each word of the result comes from the same words of the sources.
BY_WORD = {
    **{name: Meaning("WW", "W", value) for name, value in {
        "paddd add": "(bvadd {0} {1})", "psubd sub": "(bvsub {0} {1})",
        "pmulld imul": "(bvmul {0} {1})", "pand and": "(bvand {0} {1})", "por or": "(bvor {0} {1})",
        "pxor xor": "(bvxor {0} {1})", "pandn andn": "(bvand (bvnot {0}) {1})",
        "pslld psllvd": "(bvshl {0} {1})", "psrld psrlvd": "(bvlshr {0} {1})",
        "psrad psravd": "(bvashr {0} {1})",
        "shl shlx shl_by": MEANINGS["ishl"].value, "shr shrx shr_by": MEANINGS["ushr"].value,
        "sar sarx sar_by": MEANINGS["ishr"].value,
        "rol rol_by": funnel("bvshl", "{0}", "{0}", 32).replace("{2}", "{1}"),
        "ror_by": funnel("bvlshr", "{0}", "{0}", 0).replace("{2}", "{1}"),
        "pcmpgtd": f"(ite (bvsgt {{0}} {{1}}) {word(2 ** 32 - 1)} {word(0)})",
        "psignd": "(ite (bvslt {1} #x00000000) (bvneg {0}) (ite (= {1} #x00000000) {1} {0}))",
        "psignb": each(8, "(ite (bvslt {1} #x00) (bvneg {0}) (ite (= {1} #x00) {1} {0}))"),
        "paddb": each(8, "(bvadd {0} {1})"), "paddw": each(16, "(bvadd {0} {1})"),
        "psubw": each(16, "(bvsub {0} {1})"),
        "pmulhrsw": parts(16, lambda at: bits(
            f"(bvadd (bvlshr {product(at, 16, 'sign', 16)} {word(14)}) {word(1)})", 1, 16)),
        "pmaddubsw": parts(16, lambda at: f"(to_short (bvadd {product(at, 8, 'zero', 10)} "
                                          f"{product(at + 8, 8, 'zero', 10)}))"),
        "pmaddwd": f"(bvadd {product(0, 16, 'sign', 16)} {product(16, 16, 'sign', 16)})",
        "paddusw": terms.saturated_pair("uadd"), "psubusw": terms.saturated_pair("usub"),
        "paddsw": terms.saturated_pair("iadd"), "psubsw": terms.saturated_pair("isub"),
    }.items()},
    **{name: Meaning("W", "W", value) for name, value in {
        "neg": "(bvneg {0})", "pabsd": MEANINGS["iabs"].value, "blsi": "(bvand {0} (bvneg {0}))",
        "blsr": f"(bvand {{0}} (bvsub {{0}} {word(1)}))",
        "blsmsk": f"(bvxor {{0}} (bvsub {{0}} {word(1)}))",
        **{f"mov{sign[0]}x{width}": f"((_ {sign}_extend {32 - width}) {bits('{0}', 0, width)})"
           for sign in ("zero", "sign") for width in (8, 16)},
    }.items()},
    "shld shld_by": Meaning("WWW", "W", funnel("bvshl", "{0}", "{1}", 32)),
    "shrd_by": Meaning("WWW", "W", funnel("bvlshr", "{1}", "{0}", 0)),
    "blendvps vblendvps": Meaning("WWW", "W", f"(ite (bvslt {{2}} {word(0)}) {{1}} {{0}})"),
    "subps": MEANINGS["fsub"],
    "maxps": Meaning("FF", "F", "(ite (fp.gt {0} {1}) {0} {1})"),
    "fmsubps": Meaning("FFW", "F", MEANINGS["ffma"].value.format("{0}", "{1}", negated("{2}"))),
    "fnmaddps": Meaning("WFF", "F", MEANINGS["ffma"].value.format(negated("{0}"), "{1}", "{2}")),
    "cvttps2dq": or_indefinite(MEANINGS["f2i"]),
}
WORD_MEANINGS = {f"x86 {name}": meaning for names, meaning in BY_WORD.items()
                 for name in names.split()}


class X86Query(Query):
    PRELUDE = PRELUDE
    MEANINGS = terms.DAG_MEANINGS | WORD_MEANINGS | {
        "truncate_double": or_indefinite(MEANINGS["d2i"]),
        "shuffle_bytes": Meaning("WWWWW", "W", parts(
            8, lambda at: f"(look_up (concat {{3}} {{2}} {{1}} {{0}}) {bits('{4}', at, 8)})")),
        "interleave_0": interleaved(0), "interleave_1": interleaved(16),
        "shift_quad": Meaning("QW", "Q", "(bvlshr {0} ((_ zero_extend 32) {1}))"),
    }


def immediate(operand: Register) -> int:
    kind, _, value = operand(0)
    assert kind == "literal"
    return int(value)


def chosen(control: Register, index: int) -> int:
    return immediate(control) >> 2 * (index % 4) & 3


def quad(register: Register, i: int) -> Term:
    """The quadword that holds word i."""
    return ["dpack", register(i & ~1), register(i | 1)]


def short(register: Register, index: int) -> Term:
    return field(register(index // 2), index % 2 * 16, 16)


def mask(condition: Term) -> Term:
    return ["select", condition, ONES, ZERO]


def compare(prefix: str, predicate: Register, *operands: Term) -> Term:
    holds = [prefix + ("eq", "lt", "le")[immediate(predicate) & 3], *operands]
    return mask(["bnot", holds] if immediate(predicate) & 4 else holds)


def rounding(mode: Register) -> str:
    return ("round", "floor", "ceil", "trunc")[immediate(mode) & 7]


def shift_by(name: str) -> Callable[..., Term]:
    return lambda i, a, n: [f"x86 {name}", a(i), ["select", ["ieq", n(1), ZERO], n(0), ONES]]


def unpack_bytes(first: int) -> Callable[..., Term]:
    return lambda i, *sources: [f"interleave_{i & 1}",
                                *(source(i & 4 | first | i >> 1 & 1) for source in sources)]


# The others, as word i of the result.
ACROSS_WORDS: dict[str, Callable[..., Term]] = {
    "movd": lambda i, a: ZERO if i else a(0),
    "pshufd": lambda i, a, k: a(i & 4 | chosen(k, i)),
    "shufps": lambda i, a, b, k: (b if i & 2 else a)(i & 4 | chosen(k, i)),
    "unpcklps": lambda i, a, b: (b if i & 1 else a)(i & 4 | i >> 1 & 1),
    "unpckhps": lambda i, a, b: (b if i & 1 else a)(i & 4 | i >> 1 & 1 | 2),
    "punpcklbw": unpack_bytes(0), "punpckhbw": unpack_bytes(2),
    "unpcklpd": lambda i, a, b: (b if i & 2 else a)(i & 5),
    "permq": lambda i, a, k: a(2 * chosen(k, i // 2) + i % 2),
    "inserti128": lambda i, a, b, k: b(i % 4) if i // 4 == immediate(k) else a(i),
    "blendps": lambda i, a, b, k: (b if immediate(k) >> i & 1 else a)(i),
    "pshufb": lambda i, a, b: ["shuffle_bytes", *(a(i & 4 | j) for j in range(4)), b(i)],
    "pmovzxwd": lambda i, a: short(a, i),
    "pmuludq": lambda i, a, b: ["umul_high" if i & 1 else "imul", a(i & ~1), b(i & ~1)],
    "pmuldq": lambda i, a, b: ["imul_high" if i & 1 else "imul", a(i & ~1), b(i & ~1)],
    "imul quad": lambda i, a, b: ["umul_high" if i else "imul", a(0), b(0)],  # of two words
    "psrlq": lambda i, a, n: half_of(["shift_quad", quad(a, i), n(0)], i & 1),
    "shr quad": lambda i, a, n: half_of(["shift_quad", quad(a, i), field(n(0), 0, 6)], i),
    **{f"{name}_by": shift_by(name) for name in ("pslld", "psrld", "psrad")},
    "cmpps": lambda i, a, b, k: compare("f", k, a(i), b(i)),
    "cmppd": lambda i, a, b, k: compare("d", k, quad(a, i), quad(b, i)),
    "roundps": lambda i, a, k: ["f" + rounding(k), a(i)],
    "roundpd": lambda i, a, k: half_of(["d" + rounding(k), quad(a, i)], i & 1),
    "subpd": lambda i, a, b: half_of(["dsub", quad(a, i), quad(b, i)], i & 1),
    "fmsubpd": lambda i, a, b, c: half_of(
        ["dfma", quad(a, i), quad(b, i), ["dneg", quad(c, i)]], i & 1),
    "fnmaddpd": lambda i, a, b, c: half_of(
        ["dfma", ["dneg", quad(a, i)], quad(b, i), quad(c, i)], i & 1),
    "cvtps2dq": lambda i, a: ["x86 cvttps2dq", ["fround", a(i)]],
    "cvtdq2pd": lambda i, a: half_of(["i2d", a(i // 2)], i & 1),
    "cvtps2pd": lambda i, a: half_of(["f2d", a(i // 2)], i & 1),
    "cvttpd2dq": lambda i, a: ["truncate_double", quad(a, 2 * i)],
    "cvtpd2ps": lambda i, a: ["d2f", quad(a, 2 * i)],
    "cvtph2ps": lambda i, a: ["h2f", short(a, i)],
    "cvtps2ph": lambda i, a, k: ["pack_halves", *(
        [{0: "f2h"}[immediate(k)], a(2 * i + j)] for j in (0, 1))],
}


def knows(instruction: str) -> bool:
    return instruction in WORD_MEANINGS or instruction.removeprefix("x86 ") in ACROSS_WORDS


def variable_kinds(term: Term, kind: str = "") -> Iterator[tuple[str, str]]:
    if term[0] == "variable":
        yield term[1], kind
    elif term[0] != "literal":
        for pair in zip(term[1:], X86Query.MEANINGS[term[0]].operands):
            yield from variable_kinds(*pair)


def simplified(term: Term) -> Term:
    """Joins a double's halves again, which spares the solver its arithmetic."""
    if term[0] in ("literal", "variable"):
        return term
    term = [term[0], *map(simplified, term[1:])]
    if term[0] == "dpack" and term[1][0] == "dlow" and term[2] == ["dhigh", term[1][1]]:
        return list(term[1][1])
    return term


class Lane:
    """The lane in question, whose values have the names that the row's match gives them."""

    def __init__(self, row: Rule, number: int) -> None:
        self.row, self.number = row, number
        self.kinds = dict(variable_kinds(row["match"]))
        self.uniform = [*"klm", *re.findall(r'"broadcast", \["variable", "(\w)"',
                                            json.dumps(row["match"]))]

    def variable(self, name: str, half: int | None, i: int) -> Term:
        kind = self.kinds[name]
        if self.row["table"] == "x86 scalar" and i:
            return ZERO
        lane = i if half is None or kind in "WF" else i & ~3 | 2 * half | i >> 1 & 1
        value = ["variable", name if lane == self.number or name in self.uniform
                 else f"{name}{lane}"]
        return mask(value) if kind == "B" else half_of(value, i & 1) if kind in "QD" else value

    def word(self, term: Term, half: int | None, i: int) -> Term:
        def register(operand: Term) -> Register:
            return lambda index: self.word(operand, half, index)

        name, *operands = term
        if name == "variable":
            return self.variable(operands[0], half, i)
        if name == "literal":
            return literal(term[2] >> 32 * (i & 1 if term[1] == 3 else 0))
        if name == "bytes":
            return self.word(operands[i >> 1 & 1], half, i)
        if name.startswith("half "):
            return self.word(operands[0], int(name[-1]), i)
        if name == "by_half" and half is not None:
            return self.word(operands[half], half, i)
        if name in MEANINGS:
            return term  # arithmetic on constants
        if name in WORD_MEANINGS:
            return [name, *(self.word(operand, half, i) for operand in operands)]
        return ACROSS_WORDS[name.removeprefix("x86 ")](i, *map(register, operands))

    def rule(self) -> Rule:
        match, tree, n = self.row["match"], self.row["give"], self.number
        meaning = X86Query.MEANINGS[match[0]]
        if meaning.result in "QD" or (meaning.result == "B" and "D" in meaning.operands):
            low, high = (self.word(tree, n >> 1 & 1, n & 4 | 2 * (n & 1) | j) for j in (0, 1))
            give = low if meaning.result == "B" else ["dpack", low, high]
        else:
            give = self.word(tree, None, n)
        return self.row | {"match": mask(match) if meaning.result == "B" else match,
                           "give": simplified(give)}


def rules_of(row: Rule, lanes: int) -> list[Rule]:
    return [Lane(row, number).rule() for number in range(lanes)]
