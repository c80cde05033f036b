"""Turns a rule's row into queries for a solver.

An exact rule must keep every defined result, any NaN standing for any other; an undefined result in
what it gives is a free variable. A fast-math rule must hold for real numbers.
"""
import itertools
import json
import struct
from typing import Any

from rules.meanings import MEANINGS, NUMBER_MEANINGS, NUMBER_PRELUDE, REAL_MEANINGS

Term = list[Any]
Rule = dict[str, Any]

BITS_OF = {"F": "W", "D": "Q"}
FROM_BITS = {"F": "((_ to_fp 8 24) {})", "D": "((_ to_fp 11 53) {})"}
LITERAL_TYPES = {1: "B", 2: "W", 3: "Q"}


class Query:
    """Gathers the declarations and assumptions that a rule's terms need, bit for bit."""

    SORTS = {"B": "Bool", "W": "(_ BitVec 32)", "Q": "(_ BitVec 64)", "F": "Float32",
             "D": "Float64"}
    MEANINGS = MEANINGS
    PRELUDE = ""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[str, tuple[str, str]] = {}
        self.splits: list[str] = []  # conditions whose two cases are solved apart

    def declare(self, kind: str, value: str = "") -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {self.SORTS[kind]} {value})" if value
                          else f"(declare-const {name} {self.SORTS[kind]})")
        return name

    def assume(self, claim: str) -> None:
        self.lines.append(f"(assert {claim})")

    def convert(self, value: str, have: str, want: str) -> str:
        if have == want:
            return value
        if have in FROM_BITS:
            bits = self.declare(BITS_OF[have])
            self.assume(f"(= {FROM_BITS[have].format(bits)} {value})")
            return self.convert(bits, BITS_OF[have], want)
        return FROM_BITS[want].format(value)

    def leaf(self, term: Term, want: str) -> tuple[str, str]:
        if term[0] == "literal":
            kind = LITERAL_TYPES[term[1]]
            if kind == "B":
                return str(bool(term[2])).lower(), kind
            return f"(_ bv{term[2]} {32 if kind == 'W' else 64})", kind
        kind = BITS_OF.get(want, want)
        name = self.declare(kind)
        if term[0] == "possible":
            self.assume(f"(= (bvor {self.value(term[1], 'W', 'when')} {name}) {name})")
        elif term[0] == "maximum":
            self.assume(f"(bvule {self.value(term[1], 'W', 'when')} {name})")
        return name, kind

    def operation(self, term: Term, side: str) -> tuple[str, str]:
        meaning = self.MEANINGS[term[0]]
        operands = [self.value(*pair, side) for pair in zip(term[1:], meaning.operands)]
        domain = meaning.domain.format(*operands)
        real = self.declare("R") if meaning.known else ""
        if meaning.known:
            self.assume(f"(=> {domain} {meaning.known.format(*operands, real=real)})")
        value = meaning.value.format(*operands, real=real)
        if side == "match":
            self.lines.append(f"(assert (or anywhere {domain}))")
        elif side == "give" and domain != "true":
            value = f"(ite {domain} {value} {self.declare(meaning.result)})"
        return self.declare(meaning.result, value), meaning.result

    def value(self, term: Term, want: str, side: str) -> str:
        key = json.dumps(term)
        if key not in self.names:
            is_leaf = term[0] in ("literal", "variable", "possible", "maximum")
            self.names[key] = self.leaf(term, want) if is_leaf else self.operation(term, side)
        if key + want not in self.names:
            self.names[key + want] = self.convert(*self.names[key], want), want
        return self.names[key + want][0]

    def text(self, anywhere: bool) -> str:
        return "\n".join([self.PRELUDE, f"(define-fun anywhere () Bool {str(anywhere).lower()})",
                          *self.lines])


class NumberQuery(Query):
    """The same with words as integers and doubles as reals."""

    SORTS = {"B": "Bool", "W": "Int", "I": "Int", "R": "Real"}
    MEANINGS = NUMBER_MEANINGS
    PRELUDE = NUMBER_PRELUDE

    def leaf(self, term: Term, want: str) -> tuple[str, str]:
        if term[0] == "literal":
            return str(term[2]), "W"
        name = self.declare("W")
        lowest = self.value(term[1], "W", "when") if term[0] == "maximum" else 0
        self.assume(f"(<= {lowest} {name} 4294967295)")
        if term[0] == "variable":
            self.splits.append(f"(< {name} 2147483648)")
        return name, "W"


def situation(query: Query, rule: Rule) -> tuple[str, str]:
    """Assumes that the rule applies. Returns what it matches, and that value's type."""
    # An undefined operand may be taken to be whatever the rule gives.
    match = [rule["give"] if operand == ["undef"] else operand for operand in rule["match"]]
    kind = query.MEANINGS[match[0]].result
    before = query.value(match, kind, "match")
    if "when" in rule:
        query.assume(query.value(rule["when"], "B", "when"))
    return before, kind


def applies(query: Query, rule: Rule) -> str:
    """Finds a case that meets the rule's condition, be its value defined or not."""
    situation(query, rule)
    return query.text(anywhere=True)


def fails_exactly(query: Query, rule: Rule) -> list[str]:
    """Between them, these find any counterexample."""
    before, kind = situation(query, rule)
    query.assume(f"(distinct {before} {query.value(rule['give'], kind, 'give')})")
    cases = [(f"(assert {split})", f"(assert (not {split}))") for split in query.splits]
    return ["\n".join([query.text(anywhere=False), *case]) for case in itertools.product(*cases)]


def real_value(term: Term) -> str:
    if term[0] == "variable":
        return str(term[1])
    if term[0] == "literal":
        formats = ("<f", "<I") if term[1] == 2 else ("<d", "<Q")
        return f"{struct.unpack(formats[0], struct.pack(formats[1], term[2]))[0]:f}"
    if term[0] == "select":
        return "(ite (< 0 {}) {} {})".format(*map(real_value, term[1:]))
    return REAL_MEANINGS[term[0][1:]].format(*map(real_value, term[1:]))


def fails_in_reals(rule: Rule) -> str:
    lines = [f"(declare-const {name} Real)" for name in "xyzkl"]
    lines += [f"(declare-fun {name} (Real) Real)" for name in ("root", "inverse")]
    lines.append(f"(assert (distinct {real_value(rule['match'])} {real_value(rule['give'])}))")
    return "\n".join(lines)
