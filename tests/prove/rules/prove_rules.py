"""Proves the DAG's folds and expansions from their table rows, with z3 or cvc5.

An exact rule must keep every defined result, any NaN standing for any other; an undefined result in
what it gives is a free variable. A fast-math rule must hold for real numbers. Each rule's condition
must be satisfiable, and some well-known wrong rules must be refuted. A timeout is a failure.
"""
import argparse
import json
import shutil
import struct
import subprocess
import sys
import time
from typing import Any

from meanings import INTEGER_MEANINGS, INTEGER_PRELUDE, MEANINGS, REAL_MEANINGS

Term = list[Any]
Rule = dict[str, Any]

SORTS = {"B": "Bool", "W": "(_ BitVec 32)", "Q": "(_ BitVec 64)", "F": "Float32", "D": "Float64",
         "H": "Float16"}
BITS_OF = {"F": "W", "D": "Q", "H": "W"}
FROM_BITS = {"F": "((_ to_fp 8 24) {})", "D": "((_ to_fp 11 53) {})",
             "H": "((_ to_fp 5 11) ((_ extract 15 0) {}))"}
LITERAL_TYPES = {1: "B", 2: "W", 3: "Q"}
SOLVERS = [["cvc5", "--lang=smt2", "--fp-exp"], ["z3", "-in"]]

# These take a solver a second or more, so --quick leaves them out.
SLOW = """multiply_by_power high_by_power shift_left_twice shift_right_twice shift_makes_field
    shift_signed_twice shifts_make_field fdiv_by_power scale_by_constant ddiv_by_two
    dfma_minus_zero f2i_truncated expand_ifield expand_ffloor expand_fceil expand_ftrunc
    expand_fround expand_small_u2f expand_u2f expand_f2u expand_u2d expand_d2u
    expand_imul_high""".split()
IN_INTEGERS = ["expand_imul_high"]

X, Y, K, L = (["variable", name] for name in "xykl")
ZERO = ["literal", 2, 0]
WRONG: list[Rule] = [
    {"name": "x + 0.0 is x", "match": ["fadd", X, ZERO], "give": X},
    {"name": "x * 0.0 is 0.0", "match": ["fmul", X, ZERO], "give": ZERO},
    {"name": "x == x", "match": ["feq", X, X], "give": ["literal", 1, 1]},
    {"name": "!(x < y) is y <= x", "match": ["bnot", ["flt", X, Y]], "give": ["fle", Y, X]},
    {"name": "shift counts add", "match": ["ishl", ["ishl", X, K], L],
     "give": ["ishl", X, ["iadd", K, L]]},
    {"name": "f2u is f2i", "match": ["f2u", X], "give": ["f2i", X]},
    {"name": "a mask above the maximum is idle", "match": ["iand", X, K], "give": X,
     "when": ["ult", ["maximum", X], K]},
    {"name": "x - y is y - x", "match": ["fsub", X, Y], "give": ["fsub", Y, X], "fast_math": True},
]


class Query:
    """Gathers the declarations and assumptions that a rule's terms need."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[str, tuple[str, str]] = {}

    def declare(self, kind: str, value: str = "") -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {SORTS[kind]} {value})" if value
                          else f"(declare-const {name} {SORTS[kind]})")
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
        meaning = MEANINGS[term[0]]
        operands = [self.value(*pair, side) for pair in zip(term[1:], meaning.operands)]
        value, domain = meaning.value.format(*operands), meaning.domain.format(*operands)
        if side == "match":
            self.lines.append(f"(assert (or anywhere {domain}))")
        elif side == "give" and domain != "true":
            value = f"(ite {domain} {value} {self.declare(meaning.result)})"
        return self.declare(meaning.result, value), meaning.result

    def value(self, term: Term, want: str, side: str) -> str:
        key = json.dumps(term)
        if key not in self.names:
            is_leaf = term[0] not in MEANINGS
            self.names[key] = self.leaf(term, want) if is_leaf else self.operation(term, side)
        if key + want not in self.names:
            self.names[key + want] = self.convert(*self.names[key], want), want
        return self.names[key + want][0]


def exact_queries(rule: Rule) -> tuple[str, str]:
    """One that finds a case where the rule applies, and one that finds a counterexample."""
    # An undefined operand may be taken to be whatever the rule gives.
    match = [rule["give"] if operand == ["undef"] else operand for operand in rule["match"]]
    kind = MEANINGS[match[0]].result
    query = Query()
    before = query.value(match, kind, "match")
    if "when" in rule:
        query.assume(query.value(rule["when"], "B", "when"))
    applies = "\n".join(["(define-fun anywhere () Bool true)", *query.lines])
    after = query.value(rule["give"], kind, "give")
    query.assume(f"(distinct {before} {after})")
    return applies, "\n".join(["(define-fun anywhere () Bool false)", *query.lines])


def real_value(term: Term) -> str:
    if term[0] == "variable":
        return str(term[1])
    if term[0] == "literal":
        formats = ("<f", "<I") if term[1] == 2 else ("<d", "<Q")
        return f"{struct.unpack(formats[0], struct.pack(formats[1], term[2]))[0]:f}"
    return REAL_MEANINGS[term[0][1:]].format(*map(real_value, term[1:]))


def real_query(rule: Rule) -> str:
    lines = [f"(declare-const {name} Real)" for name in "xyzkl"]
    lines += [f"(declare-fun {name} (Real) Real)" for name in ("root", "inverse")]
    lines.append(f"(assert (distinct {real_value(rule['match'])} {real_value(rule['give'])}))")
    return "\n".join(lines)


def integer_value(term: Term) -> str:
    if term[0] in ("variable", "literal"):
        return str(term[-1])
    return INTEGER_MEANINGS[term[0]].format(*map(integer_value, term[1:]))


def integer_query(rule: Rule) -> str:
    sides = " ".join(integer_value(rule[side]) for side in ("match", "give"))
    return f"{INTEGER_PRELUDE}(assert (distinct {sides}))"


def solve(query: str, seconds: float) -> str:
    """Gives each solver a short try and then a long one; returns the first answer."""
    for limit in seconds / 30, seconds:
        for command in SOLVERS:
            try:
                done = subprocess.run(command, input=f"(set-logic ALL)\n{query}\n(check-sat)\n",
                                      text=True, capture_output=True, timeout=limit)
            except subprocess.TimeoutExpired:
                continue
            if done.stdout.strip() in ("sat", "unsat"):
                return done.stdout.strip()
    return "unknown"


def verdict(rule: Rule, seconds: float) -> str:
    applies, fails = exact_queries(rule)
    if "when" in rule and solve(applies, seconds) != "sat":
        return "never applies"
    if rule.get("fast_math"):
        fails = real_query(rule)
    elif rule["name"] in IN_INTEGERS:
        fails = integer_query(rule)
    answer = solve(fails, seconds)
    return {"unsat": "proved", "sat": "refuted"}.get(answer, "undecided")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lister", help="the list-rules program")
    parser.add_argument("names", nargs="*", help="only these rules")
    parser.add_argument("--quick", action="store_true", help="leave out the slow proofs")
    parser.add_argument("--seconds", type=float, default=600, help="for each solver and query")
    arguments = parser.parse_intermixed_args()
    if not all(shutil.which(command[0]) for command in SOLVERS):
        print("needs cvc5 and z3")
        return 77

    listing = subprocess.run([arguments.lister], text=True, capture_output=True, check=True).stdout
    cases = [(json.loads(line), "proved") for line in listing.splitlines()]
    cases += [(rule, "refuted") for rule in WRONG]
    cases = [(rule, expected) for rule, expected in cases
             if (rule["name"] in arguments.names if arguments.names
                 else not (arguments.quick and rule["name"] in SLOW))]
    failures = 0
    for rule, expected in cases:
        start = time.monotonic()
        found = verdict(rule, arguments.seconds)
        failures += found != expected
        print(f"{'ok  ' if found == expected else 'FAIL'} {rule['name']}: {found}, "
              f"{time.monotonic() - start:.1f} s", flush=True)
    print(f"{len(cases) - failures} as expected, {failures} not")
    return int(failures > 0 or not cases)


if __name__ == "__main__":
    sys.exit(main())
