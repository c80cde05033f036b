"""Proves that the shipped passes do what their sources claim.

Each proof lowers one operation with the command, and has a solver show that no operands in the
claim's domain break it. Then one value in the lowered code is made wrong, and the solver must find
operands that do: so the domain is not empty, and the claim can fail. A timeout is a failure.
"""
import itertools
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Iterator

from expressions import parse, show
from passes.bit_model import BitModel
from passes.claims import Instance, instances_of, read_claims
from passes.number_model import NumberModel
from passes.query import counterexample_query, shader_text
from passes.translate import Translation
from record import PROVED, Obligation, Unsettled
from solvers import solve

ROOT = Path(__file__).resolve().parents[3]
MOST_MUTANTS = 8


@dataclass(frozen=True)
class Proof:
    instance: Instance
    lowered: str
    is_portable: bool

    def __str__(self) -> str:
        return str(self.instance) + (" --portable" if self.is_portable else "")

    def translation(self, mutated: int = -1) -> Translation:
        in_numbers = self.instance.claim.options.get("in") == "numbers"
        model = NumberModel() if in_numbers else BitModel(flushes=self.is_portable)
        return Translation(parse(self.lowered)[0], model, mutated)


def lower(command: Path, instance: Instance, *flags: str) -> str:
    passes = f"--passes={instance.claim.pass_name},inline"
    return subprocess.run([command, passes, *flags, "-"], input=shader_text(instance), text=True,
                          stdout=subprocess.PIPE, check=True).stdout


def proofs_of(command: Path, instance: Instance) -> Iterator[Proof]:
    """A sequence of its own under --portable is proved too, for a driver that flushes."""
    plain, portable = lower(command, instance), lower(command, instance, "--portable")
    only = instance.claim.options.get("only")
    if only != "portable":
        yield Proof(instance, plain, False)
    if only == "portable" or (portable != plain and only != "plain"):
        yield Proof(instance, portable, True)


def find_fault(proof: Proof, timeout: int) -> str:
    """Returns why the proof fails, or nothing."""
    solver = proof.instance.claim.options.get("by", "z3")
    faithful = proof.translation()
    query = counterexample_query(proof.instance, faithful)
    answer = solve(solver, query, timeout)
    if answer == "sat":
        return "a counterexample: " + counterexample(proof, faithful, solver, query, timeout)
    if answer != "unsat":
        return f"{solver} gave {answer}"

    # A wrong value can be harmless, as in a bit that is masked off later, and showing that is as
    # slow as the proof. So each variant first gets a short turn.
    count = faithful.value_count
    variants = [*range(count // 2, count - 1, 1 + count // (2 * MOST_MUTANTS)), count - 1]
    for limit, mutated in itertools.product((1, timeout), variants):
        try:
            query = counterexample_query(proof.instance, proof.translation(mutated))
        except ValueError:  # in numbers, a wrong mask or count may have no meaning
            continue
        if solve(solver, query, limit) == "sat":
            return ""
    return "no wrong variant was refuted: the domain is empty, or the claim says nothing"


def counterexample(proof: Proof, lowered: Translation, solver: str, query: str,
                   timeout: int) -> str:
    named = [(name, value.term) for name, values in lowered.inputs.items() for value in values]
    question = f"(get-value ({' '.join(term for _, term in named)}))"
    model = parse(solve(solver, f"(set-option :produce-models true){query}{question}", timeout))[1]
    return ", ".join(f"{name} = {show(value)}" for (name, _), (_, value) in zip(named, model))


def settle(proof: Proof, timeout: int) -> str:
    if fault := find_fault(proof, timeout):
        raise Unsettled(fault)
    return PROVED


def obligations(build: Path) -> Iterator[Obligation]:
    claims = [claim for claim in read_claims(ROOT) if claim.kind == "prove"]
    for instance in itertools.chain.from_iterable(map(instances_of, claims)):
        for proof in proofs_of(build / "glsl-lower", instance):
            query = counterexample_query(instance, proof.translation())
            yield Obligation(str(proof), query, partial(settle, proof), not instance.is_quick)
