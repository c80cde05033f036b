"""The IR's scalar types, and their sorts and literals in SMT-LIB."""
import struct
from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    vector_prefix: str
    kind: str  # bool, signed, unsigned or float
    width: int
    exponent_width: int = 0

    @property
    def is_float(self) -> bool:
        return self.kind == "float"

    @property
    def is_signed(self) -> bool:
        return self.kind == "signed"

    @property
    def smallest(self) -> int:
        return -(1 << (self.width - 1)) if self.is_signed else 0

    @property
    def largest(self) -> int:
        return (1 << (self.width - self.is_signed)) - 1

    @property
    def conversion_name(self) -> str:
        """The `u64` and the `f` of `u642f`."""
        if self.is_float or self.width == 64:
            return self.vector_prefix or "f"
        return self.vector_prefix[0]

    @property
    def format(self) -> str:
        return f"{self.exponent_width} {self.width - self.exponent_width}"

    @property
    def sort(self) -> str:
        if self.is_float:
            return f"(_ FloatingPoint {self.format})"
        return "Bool" if self.kind == "bool" else f"(_ BitVec {self.width})"

    def from_bits(self, bits: str) -> str:
        return f"((_ to_fp {self.format}) {bits})" if self.is_float else bits

    def literal(self, text: str) -> str:
        """The term for a number as IR text spells it."""
        if self.kind == "bool":
            return "false" if text == "0" else "true"
        if not self.is_float:
            return bit_vector(int(text), self.width)
        if text.startswith("nan"):
            return f"(_ NaN {self.format})"
        value = float.fromhex(text) if "0x" in text else float(text)
        packed = struct.pack({16: ">e", 32: ">f", 64: ">d"}[self.width], value)
        return self.from_bits("#x" + packed.hex())


def bit_vector(value: int, width: int) -> str:
    return f"(_ bv{value % (1 << width)} {width})"


def resize(term: str, scalar: Scalar, width: int) -> str:
    """Cuts an integer to a width, or extends it by its own sign."""
    if width <= scalar.width:
        return term if width == scalar.width else f"((_ extract {width - 1} 0) {term})"
    return f"((_ {'sign' if scalar.is_signed else 'zero'}_extend {width - scalar.width}) {term})"


SCALARS = {
    scalar.name: scalar
    for scalar in [
        Scalar("bool", "b", "bool", 1),
        Scalar("int8_t", "i8", "signed", 8),
        Scalar("uint8_t", "u8", "unsigned", 8),
        Scalar("int16_t", "i16", "signed", 16),
        Scalar("uint16_t", "u16", "unsigned", 16),
        Scalar("int", "i", "signed", 32),
        Scalar("uint", "u", "unsigned", 32),
        Scalar("int64_t", "i64", "signed", 64),
        Scalar("uint64_t", "u64", "unsigned", 64),
        Scalar("float16_t", "f16", "float", 16, 5),
        Scalar("float", "", "float", 32, 8),
        Scalar("double", "d", "float", 64, 11),
    ]
}


def unsigned(width: int) -> Scalar:
    return next(s for s in SCALARS.values() if s.kind == "unsigned" and s.width == width)


def shape(type_name: str) -> tuple[Scalar, int]:
    """A scalar or vector type's scalar and number of components."""
    if type_name in SCALARS:
        return SCALARS[type_name], 1
    prefix, rows = type_name.split("vec")
    return next(s for s in SCALARS.values() if s.vector_prefix == prefix), int(rows)
