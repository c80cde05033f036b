"""What must be proved of instruction selection: that the instructions give the value of what they
stand for, wherever that is defined. docs/x86.md and docs/amdgpu.md list what is left out."""
import json
import subprocess
from pathlib import Path
from typing import Iterator

from record import PROVED, Obligation
from rules.obligations import require
from rules.queries import Query, Rule, Term, fails_exactly, situation
from targets import amdgpu, listings, x86

APPROXIMATE = ["fsin_turns", "fcos_turns"]


def show(term: Term) -> str:
    if term[0] in ("variable", "literal"):
        return str(term[1]) if term[0] == "variable" else f"{term[2]:#x}"
    return f"{term[0]}({', '.join(map(show, term[1:]))})"


def is_definition(row: Rule) -> bool:
    """Whether a row is one instruction on the operands as they stand. Then there is nothing to
    prove, unless the instruction is modelled for other rows' sake."""
    operands = row["match"][1:] + row["give"][1:]
    return "when" not in row and all(term[0] == "variable" for term in operands)


def obligation(name: str, model: type[Query], rules: list[Rule]) -> Obligation:
    """No rule may have a counterexample, and the first must have an example."""
    example = model()
    situation(example, rules[0])
    queries = {example.text(anywhere=False): "sat"}
    queries |= {query: "unsat" for rule in rules for query in fails_exactly(model(), rule)}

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
