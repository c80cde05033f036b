"""Writes the one-operation shader of an instance, and the question whether its lowered form can
break the claim."""
import re
from abc import ABC, abstractmethod
from pathlib import Path

from passes.claims import Instance, limits_of
from expressions import Tree, parse, show
from passes.model import Model, Value
from passes.number_model import NumberModel, numeral
from passes.scalars import bit_vector, resize, shape
from passes.translate import COMPONENTS, Translation

OPERAND_NAMES = "abcd"
PRELUDE = parse((Path(__file__).parent / "prelude.smt2").read_text())
FLOAT_PRELUDE = parse((Path(__file__).parent / "floats.smt2").read_text())


def shader_text(instance: Instance) -> str:
    lines, operands = [f"(declare (shader_out) {instance.result} result)"], []
    for name, (type_name, constant) in zip(OPERAND_NAMES, instance.operands):
        if constant:
            operands.append(f"(constant {type_name} ({constant}))")
        else:
            lines.append(f"(declare (shader_in) {type_name} {name})")
            operands.append(f"(var_ref {name})")
    mask = COMPONENTS[:shape(instance.result)[1]]
    value = f"(expression {instance.result} {instance.op} {' '.join(operands)})"
    lines.append("(function main (signature void (parameters) (")
    lines.append(f"(assign ({mask}) (var_ref result) {value}))))")
    return "\n".join(lines)


class Vocabulary(ABC):
    """Turns the terms of a claim into plain SMT-LIB, for one instance."""

    def __init__(self, instance: Instance) -> None:
        self.scalar = instance.scalar
        self.names = {name: str(value) for name, value in limits_of(self.scalar).items()}
        self.names["i"] = str(instance.index) if instance.index is not None else "i"
        self.widths: dict[str, str] = {}
        self.prelude: list[Tree] = []

    @abstractmethod
    def number(self, value: int) -> str:
        """A numeral as a Whole."""

    @abstractmethod
    def whole(self, value: Value) -> str:
        """An integer of the IR as a Whole."""

    def expand(self, tree: Tree, names: dict[str, str]) -> Tree:
        if isinstance(tree, str):
            tree = names.get(tree, tree)
            if re.fullmatch(r"-?\d+", tree):
                return self.number(int(tree))
            return self.scalar.literal(tree) if re.fullmatch(r"-?\d+\.\d+", tree) else tree
        if tree[:1] == ["_"]:
            return [self.widths.get(index, index) for index in tree]
        if tree[:1] == ["sum-over-bits"]:
            _, index, term = tree
            terms = (self.expand(term, {**names, index: str(i)}) for i in range(self.scalar.width))
            return ["bvadd", *terms]
        return [self.expand(part, names) for part in tree]

    def text(self, tree: Tree) -> str:
        return show(self.expand(tree, self.names))

    def bind(self, name: str, values: list[Value]) -> str:
        """Defines `name`. For a vector it is the component at the claim's `i`."""
        value = values[int(self.names["i"])] if len(values) > 1 else values[0]
        if value.scalar.kind in ("float", "bool"):
            return f"(define-fun {name} () {value.scalar.sort} {value.term})"
        return f"(define-fun {name} () {self.text('Whole')} {self.whole(value)})"


class BitVocabulary(Vocabulary):
    def __init__(self, instance: Instance) -> None:
        super().__init__(instance)
        scalar = self.scalar
        types = [instance.result, *(type_name for type_name, _ in instance.operands)]
        widths = [shape(name)[0].width for name in types if not shape(name)[0].is_float]
        self.width = max([32, *widths]) + 2
        digits = scalar.width - scalar.exponent_width
        self.widths = {
            "exponent-width": str(scalar.exponent_width),
            "digits": str(digits),
            "fraction-width": str(digits - 1),
            "whole-width": str(self.width),
        }
        self.names["Whole"] = f"(_ BitVec {self.width})"
        self.names["T"] = scalar.sort
        self.names["is-signed"] = str(scalar.is_signed).lower()
        self.prelude = PRELUDE + (FLOAT_PRELUDE if scalar.is_float else [])

    def number(self, value: int) -> str:
        return bit_vector(value, self.width)

    def whole(self, value: Value) -> str:
        return resize(value.term, value.scalar, self.width)


class NumberVocabulary(Vocabulary):
    def __init__(self, instance: Instance, model: NumberModel) -> None:
        super().__init__(instance)
        self.model = model
        self.names["Whole"] = "Int"

    def number(self, value: int) -> str:
        return numeral(value)

    def whole(self, value: Value) -> str:
        return self.model.wrapped(value).term


def as_declared(model: Model, type_name: str, values: list[Value]) -> list[Value]:
    """Joins the words into which a pass has split a 64-bit scalar."""
    scalar, rows = shape(type_name)
    return [model.join(scalar, *values)] if len(values) > rows else values


def counterexample_query(instance: Instance, lowered: Translation) -> str:
    model, options = lowered.model, instance.claim.options
    words = (NumberVocabulary(instance, model) if isinstance(model, NumberModel)
             else BitVocabulary(instance))
    lines = [words.text(form) for form in words.prelude + instance.claim.definitions]
    for name, (type_name, constant) in zip(OPERAND_NAMES, instance.operands):
        scalar = shape(type_name)[0]
        values = [model.constant(scalar, constant)] if constant else lowered.inputs[name]
        lines.append(words.bind(name, as_declared(model, type_name, values)))
    result = as_declared(model, instance.result, lowered.variables["result"])
    lines.append(words.bind("result", result))
    for temporary in options.get("naming", []):
        by_name = {spelling.partition("@")[0]: x for spelling, x in lowered.variables.items()}
        lines.append(words.bind(temporary, by_name[temporary]))
    lines += [words.text(["declare-const", name, "Whole"]) for name in options.get("with", [])]

    promise = options.get("satisfies") or ["=", "result", options["equals"]]
    lines.append(words.text(["assert", options.get("given", "true")]))
    lines.append(words.text(["assert", ["not", promise]]))
    return "\n".join(["(set-logic ALL)", *model.lines, *lines, "(check-sat)", ""])
