"""What must be proved of instruction selection: that the instructions give the value of what they
stand for, wherever that is defined. docs/proofs.md lists what is left out.

Some wrong code must be refuted, so that each of the three models is known to have teeth.
"""
import json
import subprocess
from pathlib import Path
from typing import Iterator

from record import PROVED, Obligation
from rules.obligations import require
from rules.queries import Query, Rule, Term, fails_exactly, situation
from targets import amdgpu, listings, x86
from targets.terms import literal

APPROXIMATE = ["fsin_turns", "fcos_turns"]

X, Y, Z = (["variable", name] for name in "xyz")
WRONG_X86 = {
    "a signed compare for an unsigned one": (["ult", X, Y], ["x86 pcmpgtd", Y, X]),
    "two lanes change places": (["iadd", X, literal(0)], ["x86 pshufd", X, literal(0xe1)]),
    "one lane's count shifts all": (["ushr", X, Y], ["x86 psrld_by", X, Y]),
}
WRONG_GCN = {
    "a field of 32 bits": (["uextract", X, Y, Z], ["v_bfe_u32", X, Y, Z]),
    "a count in the wrong place": (["ishl", X, Y], ["v_lshlrev_b32", X, Y]),
}
WRONG_LISTING = """
    buffer_load_dword v1, v0, s[0:3], 0 offen
    buffer_load_dword v2, v0, s[4:7], 0 offen
    v_add_u32_e32 v1, v1, v2
    buffer_store_dword v1, v0, s[8:11], 0 offen"""


def show(term: Term) -> str:
    if term[0] in ("variable", "literal"):
        return str(term[1]) if term[0] == "variable" else f"{term[2]:#x}"
    return f"{term[0]}({', '.join(map(show, term[1:]))})"


def is_definition(row: Rule) -> bool:
    """Whether a row is one instruction on the operands as they stand. Then there is nothing to
    prove, unless the instruction is modelled for other rows' sake."""
    operands = row["match"][1:]
    return ("when" not in row and row["give"][1:] == operands
            and all(term[0] == "variable" for term in operands))


def obligation(name: str, model: type[Query], rules: list[Rule],
               is_right: bool = True) -> Obligation:
    """The first rule must have an example. None may have a counterexample; or, if they are not
    right, each must."""
    example = model()
    situation(example, rules[0])
    queries = {example.text(anywhere=False): "sat"}
    queries |= {query: "unsat" if is_right else "sat"
                for rule in rules for query in fails_exactly(model(), rule)}

    def settle(limit: int) -> str:
        for query, expected in queries.items():
            require(query, expected, limit)
        return PROVED

    return Obligation(name, json.dumps(queries), settle)


def x86_lanes(row: Rule, rows: list[Rule]) -> int:
    """A row is right on four lanes if it is on eight, but an earlier one may keep it from AVX2."""
    def hides(other: Rule) -> bool:
        is_general = all(term[0] == "variable" for term in other["match"][1:])
        return (other["table"] == row["table"] and other["needs_avx2"] and "when" not in other
                and other["match"][0] == row["match"][0] and is_general)

    if row["table"] == "x86 scalar":
        return 1
    return 4 if not row["needs_avx2"] and any(map(hides, rows[:rows.index(row)])) else 8


def refutations() -> Iterator[Obligation]:
    for name, (match, give) in WRONG_X86.items():
        row = {"table": "x86 vector", "match": match, "give": give}
        yield obligation(f"wrong x86 row: {name}", x86.X86Query, x86.rules_of(row, 1), False)
    for name, (match, give) in WRONG_GCN.items():
        yield obligation(f"wrong amdgpu row: {name}", amdgpu.GcnQuery,
                         [{"match": match, "give": give}], False)
    yield obligation("wrong listing: a saturating sum with no clamp", listings.ListingQuery,
                     [listings.rule_of("gfx9", "add_sat(uint)", WRONG_LISTING)], False)


def obligations(build: Path) -> Iterator[Obligation]:
    listing = subprocess.check_output([build / "tests/prove/targets/list-rows"], text=True)
    rows = [json.loads(line) for line in listing.splitlines()]
    for row in rows:
        instruction = row["give"][0]
        if row["table"].startswith("x86"):
            if x86.knows(instruction) or not is_definition(row):
                yield obligation(f"{row['table']}: {row['name']}", x86.X86Query,
                                 x86.rules_of(row, x86_lanes(row, rows)))
        elif not row["is_relaxed"] and row["match"][0] not in APPROXIMATE:
            if instruction in amdgpu.GCN or not is_definition(row):
                yield obligation(f"{row['table']}: {show(row['match'])} as {instruction}",
                                 amdgpu.GcnQuery, [row])
    for rule in listings.rules(build):
        yield obligation(f"{rule['table']}: {rule['name']}", listings.ListingQuery, [rule])
    yield from refutations()
