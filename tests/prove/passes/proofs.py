"""Has a solver show that no operands in a claim's domain make a sequence break it.

Then one value in the sequence is made wrong, and the solver must find operands that do: so the
domain is not empty, and the claim can fail. A timeout is a failure.
"""
import itertools
from functools import partial
from typing import Optional

from expressions import parse, show
from passes.bit_model import BitModel, Flushing
from passes.model import Model
from passes.number_model import NumberModel
from passes.query import counterexample_query
from passes.shipped import Sequence
from passes.translate import Translation
from record import PROVED, Obligation, Unsettled
from solvers import solve

MOST_MUTANTS = 8
SHORT_TURN = 2  # seconds


def model_for(sequence: Sequence) -> Model:
    claim = sequence.instance.claim
    if claim.options.get("in") == "numbers":
        return NumberModel()
    if not sequence.is_portable:
        return BitModel(Flushing.NEVER)
    return BitModel(Flushing.ALWAYS if claim.allows_flushing else Flushing.ANYWHERE)


def translate(sequence: Sequence, mutated: Optional[int] = None) -> Translation:
    return Translation(parse(sequence.text)[0], model_for(sequence), mutated)


def counterexample(lowered: Translation, solver: str, query: str, limit: int) -> str:
    named = [(name, value.term) for name, values in lowered.inputs.items() for value in values]
    question = f"(get-value ({' '.join(term for _, term in named)}))"
    model = parse(solve(solver, f"(set-option :produce-models true){query}{question}", limit))[1]
    return ", ".join(f"{name} = {show(value)}" for (name, _), (_, value) in zip(named, model))


def refutes_a_mutant(sequence: Sequence, count: int, solver: str, limit: int) -> bool:
    """A wrong value can be harmless, as in a bit that is masked off later, and showing that is as
    slow as the proof. So each of them first gets a short turn."""
    variants = [count - 1, *range(count // 2, count - 1, 1 + count // (2 * MOST_MUTANTS))]
    for seconds, mutated in itertools.product((SHORT_TURN, limit), variants):
        try:
            query = counterexample_query(sequence.instance, translate(sequence, mutated))
        except ValueError:  # in numbers, a wrong mask or count may have no meaning
            continue
        if solve(solver, query, seconds) == "sat":
            return True
    return False


def first_answer(solvers: list[str], query: str, limit: int) -> tuple[str, str]:
    """Returns a solver and its answer. Several first get a short turn each."""
    limits = [SHORT_TURN, limit] if len(solvers) > 1 else [limit]
    for seconds, solver in itertools.product(limits, solvers):
        if (answer := solve(solver, query, seconds)) in ("sat", "unsat"):
            break
    return solver, answer


def prove(sequence: Sequence, query: str, limit: int) -> str:
    by = sequence.instance.claim.options.get("by", "z3")
    solver, answer = first_answer([by] if isinstance(by, str) else by, query, limit)
    faithful = translate(sequence)
    if answer == "sat":
        raise Unsettled("a counterexample: " + counterexample(faithful, solver, query, limit))
    if answer != "unsat":
        raise Unsettled(f"{solver} gave {answer}")
    if not refutes_a_mutant(sequence, faithful.value_count, solver, limit):
        raise Unsettled("no wrong variant fails: the domain is empty, or the claim says nothing")
    return PROVED


def proof_of(sequence: Sequence) -> Obligation:
    query = counterexample_query(sequence.instance, translate(sequence))
    return Obligation(str(sequence), query, partial(prove, sequence, query),
                      is_slow="FloatingPoint" in query)
