"""What the built library really emits for each instance of a claim."""
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from expressions import parse
from passes.claims import Instance
from passes.query import shader_text
from passes.scalars import shape

LISTER = "tests/prove/list-sequences"
# A pass may leave operations that the models know only by their lowerings.
FOLLOWERS = {"int16": "addsat,bitextract,bitinsert"}


@dataclass(frozen=True)
class Pass:
    name: str
    is_exact: bool
    is_in_exact: bool  # `exact` names it
    types: set[str]  # those that it removes
    operations: list[list[str]]  # each that it rewrites: a spelling and a scalar type


@dataclass(frozen=True)
class Sequence:
    """An instance after `passes`: the name of one pass, or `exact`."""

    instance: Instance
    passes: str
    is_portable: bool
    text: str

    @property
    def has_floats(self) -> bool:
        scalars = (shape(name)[0] for name in set(re.findall(r"\(expression (\w+)", self.text)))
        return any(scalar.is_float for scalar in [*scalars, *self.instance.operand_scalars])

    def __str__(self) -> str:
        under = "" if self.passes == self.instance.claim.owner else f" under {self.passes}"
        return f"{self.instance}{under}{' --portable' if self.is_portable else ''}"


def ask(build: Path, lines: list[str]) -> list[str]:
    return subprocess.run([build / LISTER], input="".join(lines), text=True, check=True,
                          stdout=subprocess.PIPE).stdout.split("\0")[:-1]


def read_passes(build: Path) -> dict[str, Pass]:
    return {name: Pass(name, is_exact == "1", is_in_exact == "1", set(types), operations)
            for name, is_exact, is_in_exact, types, operations in parse(ask(build, [])[0])}


def passes_for(instance: Instance, passes: dict[str, Pass]) -> Iterator[str]:
    """A lowering alone, each pass that removes one of the instance's types alone, and `exact`.
    A pass on types that is no part of `exact` answers only for its own claims."""
    owner = passes.get(instance.claim.owner)
    if owner and not owner.types:
        yield owner.name
    if not owner or owner.is_exact:
        yield from (each.name for each in passes.values()
                    if (each.is_in_exact or each is owner) and each.types & instance.scalar_names)
    if not owner or owner.is_in_exact:
        yield "exact"


def read_sequences(build: Path, instances: list[Instance],
                   passes: dict[str, Pass]) -> list[Sequence]:
    wanted = [(instance, name, is_portable) for instance in instances
              for name in passes_for(instance, passes) for is_portable in (False, True)]
    texts = ask(build, [f"{name},{FOLLOWERS.get(name, '')},inline {int(is_portable)} "
                        f"{shader_text(instance)}\n"
                        for instance, name, is_portable in wanted])[1:]
    return [Sequence(*request, text) for request, text in zip(wanted, texts, strict=True)]
