"""Writes the one-operation shader of an instance, and the question whether its lowered form can
break the claim."""
import re
from abc import ABC, abstractmethod
from pathlib import Path

from expressions import TOKEN, Tree, parse, show
from passes.bit_model import BitModel, flushed
from passes.claims import CONVERSIONS, Instance, limits_of
from passes.model import Model, Value
from passes.number_model import NumberModel, numeral
from passes.scalars import bit_vector, resize, shape
from passes.translate import COMPONENTS, Translation

OPERAND_NAMES = "abcd"
PRELUDE = parse((Path(__file__).parent / "prelude.smt2").read_text())
FLOAT_PRELUDE = parse((Path(__file__).parent / "floats.smt2").read_text())


def spelling(instance: Instance) -> str:
    if instance.op not in CONVERSIONS:
        return instance.op
    source, result = instance.operand_scalars[0], shape(instance.result)[0]
    return f"{CONVERSIONS[instance.op]}{source.conversion_name}2{result.conversion_name}"


def shader_text(instance: Instance) -> str:
    lines, operands = [f"(declare (shader_out) {instance.result} result)"], []
    for name, (type_name, constant) in zip(OPERAND_NAMES, instance.operands):
        if constant:
            operands.append(f"(constant {type_name} ({constant}))")
        else:
            lines.append(f"(declare (shader_in) {type_name} {name})")
            operands.append(f"(var_ref {name})")
    mask = COMPONENTS[:shape(instance.result)[1]]
    value = f"(expression {instance.result} {spelling(instance)} {' '.join(operands)})"
    lines.append("(function main (signature void (parameters) (")
    lines.append(f"(assign ({mask}) (var_ref result) {value}))))")
    return " ".join(lines)


class Vocabulary(ABC):
    """Turns the terms of a claim into plain SMT-LIB, for one instance."""

    def __init__(self, instance: Instance) -> None:
        self.scalar = instance.scalar
        self.names = {name: str(value) for name, value in limits_of(self.scalar).items()}
        self.names["i"] = str(instance.index) if instance.index is not None else "i"
        self.widths: dict[str, str] = {}
        self.prelude: list[Tree] = []
        self.flushes = False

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
        if tree[:1] == ["flushed"]:
            value = self.expand(tree[1], names)
            return flushed(show(value)) if self.flushes else value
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
    def __init__(self, instance: Instance, model: BitModel) -> None:
        super().__init__(instance)
        self.flushes = model.has_flushed
        scalar = self.scalar
        types = [instance.result, *(type_name for type_name, _ in instance.operands)]
        widths = [shape(name)[0].width for name in types if not shape(name)[0].is_float]
        self.width = max([32, *widths]) + 2
        digits = scalar.width - scalar.exponent_width
        self.widths = {
            "exponent-width": str(scalar.exponent_width),
            "digits": str(digits),
            "wide-digits": str(digits + 3),
            "wide-fraction-width": str(digits + 2),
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


def as_operand(model: Model, type_name: str, values: list[Value]) -> list[Value]:
    """Of an input that a pass has widened, only the low bits count. A result counts whole."""
    scalar = shape(type_name)[0]
    return [model.define(scalar, resize(value.term, value.scalar, scalar.width))
            if value.scalar.width > scalar.width else value
            for value in as_declared(model, type_name, values)]


def congruences(model: BitModel, step: Tree) -> list[str]:
    """Tells that equal operands give equal results, which no solver finds out bit by bit."""
    function, _, x, y = map(show, step)
    return [f"(assert (=> (and (= {each.operands[0].term} {x}) (= {each.operands[1].term} {y}))"
            f" (= {each.result.term} {show(step)})))"
            for each in model.steps if each.template.startswith(f"({function} ")]


def definitions_used(definitions: list[Tree], terms: Tree) -> list[Tree]:
    """The others stay out of the query, so that editing one of them undoes no proof."""
    used: list[Tree] = []
    for definition in reversed(definitions):
        if definition[1] in TOKEN.findall(show([terms, used])):
            used.insert(0, definition)
    return used


def counterexample_query(instance: Instance, lowered: Translation) -> str:
    model, options = lowered.model, instance.claim.options
    assert isinstance(model, (BitModel, NumberModel))
    words = (NumberVocabulary(instance, model) if isinstance(model, NumberModel)
             else BitVocabulary(instance, model))
    definitions = words.prelude + instance.claim.definitions
    lines = [words.text(form) for form in definitions_used(definitions, list(options.values()))]
    for name, (type_name, constant) in zip(OPERAND_NAMES, instance.operands):
        scalar = shape(type_name)[0]
        values = [model.constant(scalar, constant)] if constant else lowered.inputs[name]
        lines.append(words.bind(name, as_operand(model, type_name, values)))
    result = as_declared(model, instance.result, lowered.variables["result"])
    lines.append(words.bind("result", result))
    by_name = {name.partition("@")[0]: values for name, values in lowered.variables.items()}
    for temporary in options.get("naming", []):
        if temporary not in by_name:
            raise ValueError(f"the sequence has no temporary '{temporary}'")
        lines.append(words.bind(temporary, by_name[temporary]))
    lines += [words.text(["declare-const", name, "Whole"]) for name in options.get("with", [])]

    if "step" in options and isinstance(model, BitModel):
        lines.append(words.text(["define-fun", "step", [], "T", options["step"]]))
        lines += congruences(model, words.expand(options["step"], words.names))

    promise = options.get("satisfies") or ["=", "result", options["equals"]]
    lines.append(words.text(["assert", options.get("given", "true")]))
    lines.append(words.text(["assert", ["not", promise]]))
    return "\n".join(["(set-logic ALL)", *model.lines, *lines, "(check-sat)", ""])
