"""The committed record of what a prover has settled, so that a proof runs once for each change.

A record has a line for each obligation, sorted by name:

    3f9c1b7a52e0d846 proved       0.4 bitcount: bit_count(uint)

These are a hash of the obligation's basis, how it was settled, the seconds that this took, and its
name. A line vouches for any obligation with that hash, so equal sequences need one proof.
"""
import hashlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Callable, Iterable, Iterator, NamedTuple, Optional

PROVED = "proved"  # a solver showed that there is no counterexample
EXHAUSTED = "exhausted"  # every value of the operands was tried
TESTED = "tested"  # only some were


class Unsettled(Exception):
    """Says why: a counterexample, a timeout, or a solver's error."""


@dataclass(frozen=True)
class Obligation:
    """`basis` is all that the result rests on: the sequence and the claim, as the solver sees them.
    `settle` takes a limit in processor seconds for each query, and returns PROVED, EXHAUSTED or
    TESTED, or raises Unsettled. Slow obligations wait until the others are settled."""

    name: str
    basis: str
    settle: Callable[[int], str]
    is_slow: bool = False

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.basis.encode()).hexdigest()[:16]


class Outcome(NamedTuple):
    how: str
    seconds: float


def attempt(obligation: Obligation, limit: int) -> Optional[Outcome]:
    """Tries to settle an obligation, and prints what came of it."""
    start = time.monotonic()
    try:
        outcome = Outcome(obligation.settle(limit), time.monotonic() - start)
    except Unsettled as reason:
        print(f"FAILED {obligation.name}: {reason}\n", end="", flush=True)
        return None
    print(f"{outcome.how} {obligation.name} ({outcome.seconds:.1f} s)\n", end="", flush=True)
    return outcome


def distinct(obligations: Iterable[Obligation]) -> list[Obligation]:
    """The first with each hash."""
    by_digest: dict[str, Obligation] = {}
    for obligation in obligations:
        by_digest.setdefault(obligation.digest, obligation)
    return list(by_digest.values())


class Record:
    def __init__(self, path: Path, obligations: Iterable[Obligation]) -> None:
        self.path = path
        self.obligations = list(obligations)
        self.outcomes: dict[str, Outcome] = {}
        self.listed: set[tuple[str, str]] = set()
        self.lock = threading.Lock()
        for line in path.read_text().splitlines() if path.exists() else []:
            digest, how, seconds, name = line.split(maxsplit=3)
            if how not in (PROVED, EXHAUSTED, TESTED):
                raise ValueError(f"{path}: '{how}' settles nothing")
            self.outcomes[digest] = Outcome(how, float(seconds))
            self.listed.add((name, digest))

    def wanted(self) -> set[tuple[str, str]]:
        return {(obligation.name, obligation.digest) for obligation in self.obligations}

    def faults(self) -> Iterator[str]:
        """Where the file differs from what ships. This needs no solver."""
        wanted = self.wanted()
        names = {name for name, _ in wanted}
        for name, _ in sorted(wanted - self.listed):
            yield f"{name}: is new or has changed, and is not in the record"
        for name, _ in sorted(self.listed - wanted):
            if name not in names:
                yield f"{name}: is in the record, but no longer ships"

    def save(self) -> None:
        """Keeps only what still ships. A run that is killed leaves a whole file."""
        self.listed = {(name, digest) for name, digest in self.wanted() if digest in self.outcomes}
        lines = []
        for name, digest in sorted(self.listed):
            how, seconds = self.outcomes[digest]
            lines.append(f"{digest} {how:9} {seconds:6.1f} {name}\n")
        draft = self.path.with_suffix(".new")
        draft.write_text("".join(lines))
        draft.replace(self.path)

    def lacking(self) -> list[Obligation]:
        return [each for each in self.obligations if each.digest not in self.outcomes]

    def sample(self, count: int, seconds: float) -> list[Obligation]:
        """Some that were settled within so many seconds. Their hashes decide which."""
        quick = [each for each in distinct(self.obligations)
                 if each.digest in self.outcomes and self.outcomes[each.digest].seconds <= seconds]
        return sorted(quick, key=lambda each: each.digest)[:count]

    def settle(self, chosen: Iterable[Obligation], limit: int, jobs: int) -> int:
        """Saves each outcome as it comes, and returns the number of failures."""
        def settle_one(obligation: Obligation) -> bool:
            outcome = attempt(obligation, limit)
            with self.lock:
                if outcome:
                    self.outcomes[obligation.digest] = outcome
                else:
                    self.outcomes.pop(obligation.digest, None)
                self.save()
            return outcome is None

        self.save()
        with ThreadPoolExecutor(jobs) as pool:
            return sum(pool.map(settle_one, distinct(chosen)))
