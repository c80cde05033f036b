#!/usr/bin/env python3
"""Proves that the shipped passes do what their sources claim.

Each proof lowers one operation with the command, and has a solver show that no operands in the
claim's domain break it. Then one value in the lowered code is made wrong, and the solver must find
operands that do: so the domain is not empty, and the claim can fail. A timeout is a failure.
"""
import argparse
import itertools
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from bit_model import BitModel
from claims import Claim, Instance, instances_of, read_claims
from expressions import parse, show
from number_model import NumberModel
from query import counterexample_query, shader_text
from translate import Translation

ROOT = Path(__file__).resolve().parents[2]
SKIPPED = 77
MOST_MUTANTS = 8
SOLVERS = {
    "z3": ["z3", "-in"],
    "cvc5": ["cvc5", "--lang=smt2", "--fp-exp"],
}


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


def solve(solver: str, query: str, timeout: int) -> str:
    """The limit is on processor time, so that a busy machine fails no proof."""
    with subprocess.Popen(SOLVERS[solver], text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (timeout, timeout))
        answer = process.communicate(query)[0].strip()
    return "a timeout" if process.returncode == -signal.SIGKILL else answer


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


def report(proof: Proof, timeout: int) -> bool:
    start = time.monotonic()
    fault = find_fault(proof, timeout)
    outcome = f"FAILED {proof}: {fault}" if fault else f"proved {proof}"
    print(f"{outcome} ({time.monotonic() - start:.1f} s)\n", end="", flush=True)
    return not fault


def coverage_faults(build: Path, claims: list[Claim]) -> Iterator[str]:
    """Every pass needs a proof, or a check by a test that exists."""
    listing = subprocess.check_output([build / "glsl-lower", "--list-passes"], text=True)
    passes = {line.split()[0] for line in listing.splitlines() if line[:1].islower()}
    declared = json.loads((build / "meson-info/intro-tests.json").read_text())
    tests = {test["name"] for test in declared}
    for name in sorted(passes ^ {claim.pass_name for claim in claims}):
        yield f"{name}: " + ("the pass has no proof or check" if name in passes else "no such pass")
    for claim in claims:
        if claim.kind == "check" and claim.options["test"] not in tests:
            yield f"{claim.pass_name}: there is no test '{claim.options['test']}'"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passes", nargs="*", help="the passes to prove (default: all)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--quick", action="store_true", help="only the proofs that the tests run")
    parser.add_argument("--coverage", action="store_true", help="only look for unproved passes")
    parser.add_argument("--timeout", type=int, default=900, help="processor seconds for a query")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    claims = read_claims(ROOT)
    if arguments.coverage:
        faults = list(coverage_faults(arguments.build, claims))
        print("\n".join(faults) or "every pass has a proof or a check")
        return 1 if faults else 0
    if not all(shutil.which(command[0]) for command in SOLVERS.values()):
        print("the proofs need z3 and cvc5")
        return SKIPPED

    proofs = [
        proof
        for claim in claims
        if claim.kind == "prove" and claim.pass_name in (arguments.passes or [claim.pass_name])
        for instance in instances_of(claim)
        if instance.is_quick or not arguments.quick
        for proof in proofs_of(arguments.build / "glsl-lower", instance)
    ]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        proved = sum(pool.map(lambda proof: report(proof, arguments.timeout), proofs))
    print(f"{proved} proved, {len(proofs) - proved} failed")
    return 0 if proofs and proved == len(proofs) else 1


if __name__ == "__main__":
    sys.exit(main())
