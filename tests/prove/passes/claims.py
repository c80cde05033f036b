"""Reads what the passes claim, from the comments that start with "Proof." in their sources.
docs/adding-a-lowering.md describes the forms."""
import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

from expressions import Tree, parse, show
from passes.scalars import SCALARS, Scalar, shape, unsigned

PROOF_COMMENT = re.compile(r"/\* Proof\.(.*?)\*/", re.DOTALL)
KEYS = {
    "prove": {"for", "from", "also", "each", "with", "naming", "step", "in", "given",
              "equals", "satisfies", "by", "tested-under"},
    "test": {"for", "also"},
    "check": {"test", "how"},
}
CONVERSIONS = {"convert": "", "bitcast": "bitcast_"}  # how their spellings start
TYPE_GROUPS = {
    "integers": ("signed", "unsigned"),
    "signed": ("signed",),
    "unsigned": ("unsigned",),
    "floats": ("float",),
}


@dataclass(frozen=True)
class Claim:
    kind: str  # prove, test or check
    owner: str  # the stem of its file's name, which in src/ is a pass's
    operation: Tree  # (RESULT OP OPERAND...), except in a check
    options: dict[str, Tree]
    definitions: list[Tree]  # the define-funs of its comment

    @property
    def allows_flushing(self) -> bool:
        return "(flushed " in show(list(self.options.values()))


@dataclass(frozen=True)
class Instance:
    """A claim for one type, and for one value of each constant operand."""

    claim: Claim
    scalar: Scalar
    result: str
    op: str
    operands: tuple[tuple[str, Optional[str]], ...]  # a type, and a constant's value
    index: Optional[int]  # the claim's `i`, if it has :each

    @property
    def operand_scalars(self) -> list[Scalar]:
        return [shape(type_name)[0] for type_name, _ in self.operands]

    @property
    def scalar_names(self) -> set[str]:
        return {scalar.name for scalar in [shape(self.result)[0], *self.operand_scalars]}

    @property
    def operand_bits(self) -> int:
        shapes = [shape(type_name) for type_name, constant in self.operands if not constant]
        return sum(scalar.width * rows for scalar, rows in shapes)

    def __str__(self) -> str:
        operands = ", ".join(constant or type_name for type_name, constant in self.operands)
        result = f" to {self.result}" if self.op in CONVERSIONS else ""
        index = "" if self.index is None else f", i = {self.index}"
        return f"{self.claim.owner}: {self.op}({operands}){result}{index}"


def read_claim(path: Path, form: Tree, definitions: list[Tree]) -> Claim:
    kind, *rest = form
    operation = None if kind == "check" else rest.pop(0)
    options = {key.lstrip(":"): value for key, value in zip(rest[::2], rest[1::2])}
    if kind not in KEYS or len(rest) % 2 or not set(options) <= KEYS[kind]:
        raise ValueError(f"{path}: expected (prove ...), (test ...) or (check ...) with known keys")
    return Claim(kind, path.stem, operation, options, definitions)


def read_claims(root: Path) -> list[Claim]:
    texts = [(path, path.read_text()) for path in sorted(root.glob("tests/prove/passes/*.proof"))]
    for path in sorted(root.glob("src/glsl/**/*.c")):
        for comment in PROOF_COMMENT.findall(path.read_text()):
            texts.append((path, re.sub(r"(?m)^ \*", "", comment)))
    claims = []
    for path, text in texts:
        forms = parse(text)
        definitions = [form for form in forms if form[0] == "define-fun"]
        claims += [read_claim(path, form, definitions) for form in forms if form not in definitions]
    return claims


def scalars_named(names: Tree) -> list[Scalar]:
    if isinstance(names, list):
        return [scalar for name in names for scalar in scalars_named(name)]
    if names in TYPE_GROUPS:
        return [scalar for scalar in SCALARS.values() if scalar.kind in TYPE_GROUPS[names]]
    return [SCALARS[names]]


def limits_of(scalar: Scalar) -> dict[str, int]:
    return {"width": scalar.width, "smallest": scalar.smallest, "largest": scalar.largest}


def operand_choices(operand: Tree, types: dict[str, str]) -> list[tuple[str, Optional[str]]]:
    """An operand is TYPE, or a constant: (TYPE VALUE...) or (TYPE FIRST to LAST)."""
    if isinstance(operand, str):
        return [(types.get(operand, operand), None)]
    values = [str(limits_of(SCALARS[types["T"]]).get(value, value)) for value in operand[1:]]
    if "to" in values:
        values = [str(value) for value in range(int(values[0]), int(values[2]) + 1)]
    return [(types.get(operand[0], operand[0]), value) for value in values]


def type_choices(claim: Claim) -> Iterator[dict[str, str]]:
    """What T, U and S stand for. Nothing converts to its own type."""
    for scalar in scalars_named(claim.options["for"]):
        types = {"T": scalar.name, "U": unsigned(max(scalar.width, 8)).name}
        if "from" not in claim.options:
            yield types
        for source in scalars_named(claim.options.get("from", [])):
            if source != scalar:
                yield {**types, "S": source.name}


def choices_in(claim: Claim) -> Iterator[Instance]:
    result, op, *operands = claim.operation
    indices = range(int(claim.options["each"])) if "each" in claim.options else [None]
    variants = [operands, *claim.options.get("also", [])]
    for types, variant in itertools.product(type_choices(claim), variants):
        choices = (operand_choices(operand, types) for operand in variant)
        for index, *choice in itertools.product(indices, *choices):
            yield Instance(claim, SCALARS[types["T"]], types.get(result, result), op, tuple(choice),
                           index)


def instances_of(claims: list[Claim]) -> list[Instance]:
    return [each for claim in claims if claim.kind != "check" for each in choices_in(claim)]
