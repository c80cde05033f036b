"""What must hold of the tree's passes: each claim, for every sequence that ships in its place."""
import itertools
import json
from pathlib import Path
from typing import Iterator

from passes.claims import Claim, instances_of, read_claims
from passes.proofs import proof_of
from passes.shipped import Pass, Sequence, passes_for, read_passes, read_sequences
from passes.trials import trial_of
from record import Obligation, Unsettled, distinct

ROOT = Path(__file__).resolve().parents[3]


def omission(name: str, reason: str) -> Obligation:
    """Nothing settles it but a change to the claims."""
    def refuse(_limit: int) -> str:
        raise Unsettled(reason)

    return Obligation(name, name, refuse)


def omissions(build: Path, passes: dict[str, Pass], claims: list[Claim],
              sequences: list[Sequence]) -> Iterator[Obligation]:
    """Each operation that a pass rewrites needs a claim on each type, and any other pass a test."""
    claimed = {(each.passes, each.instance.op, scalar.name)
               for each in sequences for scalar in each.instance.operand_scalars}
    declared = json.loads((build / "meson-info/intro-tests.json").read_text())
    tests = {test["name"] for test in declared}
    checked = {claim.owner for claim in claims
               if claim.kind == "check" and claim.options["test"] in tests}
    for each in passes.values():
        for op, type_name in each.operations:
            if (each.name, op, type_name) not in claimed:
                yield omission(f"{each.name}: {op} on {type_name}", "no claim covers it")
        if not each.operations and each.name not in checked:
            yield omission(f"{each.name}: its check", "no claim names a test that exists")


def is_beyond_solvers(sequence: Sequence, passes: dict[str, Pass]) -> bool:
    claim = sequence.instance.claim
    ran = passes_for(sequence.instance, passes) if sequence.passes == "exact" else [sequence.passes]
    return claim.kind == "test" or not set(ran).isdisjoint(claim.options.get("tested-under", []))


def obligation_of(sequence: Sequence, build: Path, passes: dict[str, Pass]) -> Obligation:
    if not is_beyond_solvers(sequence, passes):
        try:
            return proof_of(sequence)
        except ValueError as fault:  # the sequence has something that the model lacks
            return omission(str(sequence), str(fault))
    return trial_of(sequence, build, sequence.passes == "exact" or passes[sequence.passes].is_exact)


def obligations(build: Path) -> Iterator[Obligation]:
    """Where several choices of passes give the solver the same question, the first names it."""
    passes, claims = read_passes(build), read_claims(ROOT)
    sequences = read_sequences(build, instances_of(claims), passes)
    yield from omissions(build, passes, claims, sequences)

    for _, of_one_instance in itertools.groupby(sequences, key=lambda each: each.instance):
        different: dict[tuple[str, bool], Sequence] = {}
        for each in of_one_instance:
            different.setdefault((each.text, each.is_portable and each.has_floats), each)
        yield from distinct(obligation_of(each, build, passes) for each in different.values())
