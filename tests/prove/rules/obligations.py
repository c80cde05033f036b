"""What must be proved of the DAG's folds and expansions, from their table rows.

Each rule must have no counterexample, and its condition must be satisfiable. Some well-known wrong
rules must be refuted, so that the queries are known to have teeth.
"""
import json
import subprocess
from pathlib import Path
from typing import Iterator

from record import PROVED, Obligation, Unsettled
from rules.queries import NumberQuery, Query, Rule, applies, fails_exactly, fails_in_reals
from solvers import solve

IN_NUMBERS = """add_to_high high_without_signs expand_imul_high expand_small_udiv
    expand_signless_udiv expand_udiv expand_idiv""".split()
FIRST_TRY_SECONDS = 10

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


def require(query: str, expected: str, limit: int) -> None:
    """Gives each solver a short try and then a long one. The first answer counts."""
    for seconds in min(FIRST_TRY_SECONDS, limit), limit:
        for solver in "cvc5", "z3":
            answer = solve(solver, f"(set-logic ALL)\n{query}\n(check-sat)\n", seconds)
            if answer == expected:
                return
            if answer in ("sat", "unsat"):
                raise Unsettled("a counterexample" if answer == "sat" else "no case was found")
    raise Unsettled(answer)


def obligation(rule: Rule, is_right: bool) -> Obligation:
    model = NumberQuery if rule["name"] in IN_NUMBERS else Query
    fails = [fails_in_reals(rule)] if rule.get("fast_math") else fails_exactly(model(), rule)
    queries = [(applies(model(), rule), "sat")] if "when" in rule else []
    queries += [(query, "unsat" if is_right else "sat") for query in fails]

    def settle(limit: int) -> str:
        for query, expected in queries:
            require(query, expected, limit)
        return PROVED

    name = f"{'rule' if is_right else 'wrong rule'}: {rule['name']}"
    return Obligation(name, json.dumps([rule, queries]), settle)


def obligations(build: Path) -> Iterator[Obligation]:
    lister = build / "tests/prove/rules/list-rules"
    for line in subprocess.check_output([lister], text=True).splitlines():
        yield obligation(json.loads(line), is_right=True)
    for rule in WRONG:
        yield obligation(rule, is_right=False)
