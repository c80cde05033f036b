"""What the two ways of giving meaning to the IR share: a growing SMT-LIB script, and vectors."""
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass

from passes.scalars import SCALARS, Scalar

BOOL = SCALARS["bool"]
CONVERSION = re.compile(r"[biufd]\d*2[biufd]\d*")


@dataclass(frozen=True)
class Value:
    """One component."""

    scalar: Scalar
    term: str


class Model(ABC):
    def __init__(self) -> None:
        self.lines: list[str] = []

    def free(self, scalar: Scalar) -> str:
        name = f"free{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {self.sort(scalar)})")
        return name

    def define(self, scalar: Scalar, term: str) -> Value:
        name = f"value{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {self.sort(scalar)} {term})")
        return Value(scalar, name)

    def require(self, fact: str) -> None:
        self.lines.append(f"(assert {fact})")

    def apply(self, op: str, result: Scalar, rows: int, operands: list[list[Value]]) -> list[Value]:
        """The components of an expression, given those of its operands."""
        if op == "vector":
            return [operand[0] for operand in operands]
        if re.fullmatch(r"pack\w+2x32", op):
            return [self.join(result, *operands[0])]
        if re.fullmatch(r"unpack\w+2x32", op):
            return self.split(result, operands[0][0])
        if op in ("all_equal", "any_nequal"):
            equal = self.apply("==", BOOL, len(operands[0]), operands)
            every = f"(and true {' '.join(value.term for value in equal)})"
            return [self.define(BOOL, every if op == "all_equal" else f"(not {every})")]
        return [
            self.componentwise(op, result, [operand[i % len(operand)] for operand in operands])
            for i in range(rows)
        ]

    @abstractmethod
    def sort(self, scalar: Scalar) -> str:
        """The SMT-LIB sort of a type's terms."""

    @abstractmethod
    def unknown(self, scalar: Scalar) -> Value:
        """Any value of the type."""

    @abstractmethod
    def constant(self, scalar: Scalar, text: str) -> Value:
        """A number as IR text spells it."""

    @abstractmethod
    def componentwise(self, op: str, result: Scalar, operands: list[Value]) -> Value:
        """One component of an expression."""

    @abstractmethod
    def join(self, result: Scalar, low: Value, high: Value) -> Value:
        """The 64-bit value with these words."""

    @abstractmethod
    def split(self, word: Scalar, x: Value) -> list[Value]:
        """The low and the high word."""

    @abstractmethod
    def spoil(self, value: Value) -> Value:
        """A wrong value in place of this one."""
