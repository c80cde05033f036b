"""Reads what the passes claim, from the comments that start with "Proof." in their sources.
docs/adding-a-lowering.md describes the forms."""
import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

from expressions import Tree, parse
from passes.scalars import SCALARS, Scalar, unsigned

PROOF_COMMENT = re.compile(r"/\* Proof\.(.*?)\*/", re.DOTALL)
KEYS = {
    "prove": {"pass", "for", "also", "each", "with", "naming", "in", "given",
              "equals", "satisfies", "by", "slow", "only"},
    "check": {"pass", "test", "how"},
}
TYPE_GROUPS = {
    "integers": ("signed", "unsigned"),
    "signed": ("signed",),
    "unsigned": ("unsigned",),
    "floats": ("float",),
}


@dataclass(frozen=True)
class Claim:
    kind: str  # prove or check
    pass_name: str
    operation: Tree  # (RESULT OP OPERAND...), for a proof
    options: dict[str, Tree]
    definitions: list[Tree]  # the define-funs of its comment


@dataclass(frozen=True)
class Instance:
    """A claim for one type, and for one value of each constant operand."""

    claim: Claim
    scalar: Scalar
    result: str
    op: str
    operands: tuple[tuple[str, Optional[str]], ...]  # a type, and a constant's value
    index: Optional[int]  # the claim's `i`, if it has :each
    is_quick: bool

    def __str__(self) -> str:
        operands = ", ".join(constant or type_name for type_name, constant in self.operands)
        index = "" if self.index is None else f", i = {self.index}"
        return f"{self.claim.pass_name}: {self.op}({operands}){index}"


def read_claim(path: Path, form: Tree, definitions: list[Tree]) -> Claim:
    kind, *rest = form
    operation = rest.pop(0) if kind == "prove" else None
    options = {key.lstrip(":"): value for key, value in zip(rest[::2], rest[1::2])}
    if kind not in KEYS or len(rest) % 2 or not set(options) <= KEYS[kind]:
        raise ValueError(f"{path}: expected (prove ...) or (check ...) with known keys")
    return Claim(kind, options.get("pass", path.stem), operation, options, definitions)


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


def type_named(name: str, scalar: Scalar) -> str:
    return scalar.name if name == "T" else unsigned(scalar.width).name if name == "U" else name


def operand_choices(operand: Tree, scalar: Scalar) -> list[tuple[str, Optional[str]]]:
    """An operand is TYPE, or a constant: (TYPE VALUE...) or (TYPE FIRST to LAST)."""
    if isinstance(operand, str):
        return [(type_named(operand, scalar), None)]
    values = [str(limits_of(scalar).get(value, value)) for value in operand[1:]]
    if "to" in values:
        values = [str(value) for value in range(int(values[0]), int(values[2]) + 1)]
    return [(type_named(operand[0], scalar), value) for value in values]


def instances_of(claim: Claim) -> Iterator[Instance]:
    """The quick ones have a type of 32 bits, or else the last type, and the middle constants."""
    result, op, *operands = claim.operation
    scalars = scalars_named(claim.options["for"])
    usual = [scalar for scalar in scalars if scalar.width == 32] or scalars[-1:]
    slow = scalars_named(claim.options.get("slow", []))
    indices = range(int(claim.options["each"])) if "each" in claim.options else [None]
    variants = [operands, *claim.options.get("also", [])]
    for scalar, variant in itertools.product(scalars, variants):
        choices = list(itertools.product(indices, *(operand_choices(x, scalar) for x in variant)))
        for number, (index, *choice) in enumerate(choices, 1):
            is_quick = scalar in usual and scalar not in slow and number == len(choices) // 2 + 1
            yield Instance(claim, scalar, type_named(result, scalar), op, tuple(choice), index,
                           is_quick)
