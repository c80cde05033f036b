"""Writes the one-operation shader of an instance, and the question whether its lowered form can
break the claim."""
import re
from pathlib import Path

from claims import Instance, limits_of
from expressions import Tree, parse, show
from operations import Value
from scalars import bit_vector, resize, shape
from translate import COMPONENTS, Translation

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


class Vocabulary:
    """Turns the terms of a claim into plain SMT-LIB, for one type T."""

    def __init__(self, instance: Instance) -> None:
        self.scalar = instance.scalar
        types = [instance.result, *(type_name for type_name, _ in instance.operands)]
        widths = [shape(name)[0].width for name in types if not shape(name)[0].is_float]
        self.whole_width = max([32, *widths]) + (0 if self.scalar.is_float else self.scalar.width) + 2
        self.names = {name: str(value) for name, value in limits_of(self.scalar).items()}
        self.names["is-signed"] = str(self.scalar.is_signed).lower()
        digits = self.scalar.width - self.scalar.exponent_width
        self.indices = {
            "exponent-width": str(self.scalar.exponent_width),
            "digits": str(digits),
            "fraction-width": str(digits - 1),
            "whole-width": str(self.whole_width),
        }
        self.names.update({"Whole": f"(_ BitVec {self.whole_width})", "T": self.scalar.sort})

    def expand(self, tree: Tree, names: dict[str, str]) -> Tree:
        if isinstance(tree, str):
            tree = names.get(tree, tree)
            if re.fullmatch(r"-?\d+", tree):
                return bit_vector(int(tree), self.whole_width)
            if re.fullmatch(r"-?\d+\.\d+", tree):
                return self.scalar.literal(tree)
            return tree
        if tree[:1] == ["_"]:
            return [self.indices.get(index, index) for index in tree]
        if tree[:1] == ["sum-over-bits"]:
            _, index, term = tree
            terms = (self.expand(term, {**names, index: str(i)}) for i in range(self.scalar.width))
            return ["bvadd", *terms]
        return [self.expand(part, names) for part in tree]

    def text(self, tree: Tree) -> str:
        return show(self.expand(tree, self.names))

    def bind(self, name: str, type_name: str, values: list[Value]) -> str:
        """Defines `name`, or for a vector `(name-at index)`, with the type that the claim gives."""
        scalar, rows = shape(type_name)
        if len(values) > rows:  # a pass has split the type into words
            values = [Value(scalar, scalar.from_bits(f"(concat {values[1].term} {values[0].term})"))]
        sort, terms = scalar.sort, [value.term for value in values]
        if scalar.kind in ("signed", "unsigned"):
            sort, terms = self.text("Whole"), [resize(x, scalar, self.whole_width) for x in terms]
        if rows == 1:
            return f"(define-fun {name} () {sort} {terms[0]})"
        chosen = terms.pop()
        for index, term in enumerate(terms):
            chosen = f"(ite (= index {self.text(str(index))}) {term} {chosen})"
        return f"(define-fun {name}-at ((index {self.text('Whole')})) {sort} {chosen})"


def counterexample_query(instance: Instance, lowered: Translation) -> str:
    words, options = Vocabulary(instance), instance.claim.options
    prelude = PRELUDE + (FLOAT_PRELUDE if instance.scalar.is_float else [])
    lines = ["(set-logic ALL)", *lowered.script.lines]
    lines += [words.text(form) for form in prelude + instance.claim.definitions]
    for name, (type_name, constant) in zip(OPERAND_NAMES, instance.operands):
        scalar = shape(type_name)[0]
        values = [Value(scalar, scalar.literal(constant))] if constant else lowered.inputs[name]
        lines.append(words.bind(name, type_name, values))
    lines.append(words.bind("result", instance.result, lowered.variables["result"]))
    lines += [words.text(["declare-const", name, "Whole"]) for name in options.get("with", [])]

    promise = options.get("satisfies") or ["=", "result", options["equals"]]
    lines.append(words.text(["assert", options.get("given", "true")]))
    lines.append(words.text(["assert", ["not", promise]]))
    return "\n".join([*lines, "(check-sat)", ""])
