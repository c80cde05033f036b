"""Runs a sequence that no solver finishes, and compares it with a reference: on all operands if
they are few enough, and else on a sample."""
import subprocess
from functools import partial
from pathlib import Path

from expressions import parse, show
from passes.query import shader_text
from passes.shipped import Sequence
from record import EXHAUSTED, TESTED, Obligation, Unsettled

CHECKER = "tests/prove/check-references"
SAMPLES = 2_000_000
MOST_BITS = 32
MOST_BITS_AGAINST_MPFR = 16  # it takes hours for 32


def run(command: list[str], shader: str, how: str, _limit: int) -> str:
    done = subprocess.run(command, input=shader, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    if done.returncode != 0:
        raise Unsettled(done.stdout.strip())
    return how


def trial_of(sequence: Sequence, build: Path, is_exact: bool) -> Obligation:
    exhausts = sequence.instance.operand_bits <= (MOST_BITS if is_exact else MOST_BITS_AGAINST_MPFR)
    extent = ["-e"] if exhausts else ["-n", str(SAMPLES)]
    shader = shader_text(sequence.instance)
    command = [str(build / CHECKER), *extent, "-S" if sequence.is_portable else "-s",
               sequence.passes]
    basis = "\n".join([*extent, shader, show(parse(sequence.text))])
    return Obligation(str(sequence), basis,
                      partial(run, command, shader, EXHAUSTED if exhausts else TESTED))
