"""Runs lowered IR text symbolically, so that each variable ends as SMT-LIB terms."""
from typing import Optional

from expressions import Tree
from passes.model import Model, Value
from passes.scalars import shape

COMPONENTS = "xyzw"


class Translation:
    """Takes a main of scalars and vectors, with branches but no loops or calls.

    With `mutated`, the value of that number comes out wrong."""

    def __init__(self, shader: Tree, model: Model, mutated: Optional[int] = None) -> None:
        self.model = model
        self.variables: dict[str, list[Value]] = {}
        self.inputs: dict[str, list[Value]] = {}
        self.mutated = mutated
        self.value_count = 0
        self.run(shader)

    def run(self, statements: Tree) -> None:
        for kind, *parts in statements:
            if kind == "declare":
                self.declare(*parts)
            elif kind == "assign":
                self.assign(*parts)
            elif kind == "if":
                self.branch(*parts)
            elif kind == "function" and parts[0] == "main":
                self.run(parts[1][3])
            else:
                raise ValueError(f"the prover cannot translate a '{kind}' statement")

    def declare(self, qualifiers: list[str], type_name: str, name: str) -> None:
        """Inputs, and variables that are yet to be assigned, may hold anything."""
        scalar, rows = shape(type_name)
        self.variables[name] = [self.model.unknown(scalar) for _ in range(rows)]
        if "shader_in" in qualifiers:
            self.inputs[name] = self.variables[name]

    def assign(self, mask: list[str], target: Tree, value: Tree) -> None:
        components = list(self.variables[target[1]])
        for letter, component in zip(mask[0], self.evaluate(value)):
            components[COMPONENTS.index(letter)] = component
        self.variables[target[1]] = components

    def branch(self, condition: Tree, then: Tree, otherwise: Tree) -> None:
        test = self.evaluate(condition)[0].term
        before = dict(self.variables)
        self.run(then)
        if_true, self.variables = self.variables, dict(before)
        self.run(otherwise)
        for name in before:
            self.variables[name] = [
                x if x == y else self.model.define(x.scalar, f"(ite {test} {x.term} {y.term})")
                for x, y in zip(if_true[name], self.variables[name])
            ]

    def evaluate(self, tree: Tree) -> list[Value]:
        components = self.evaluate_faithfully(tree)
        self.value_count += 1
        if self.value_count - 1 == self.mutated:
            return [self.model.spoil(component) for component in components]
        return components

    def evaluate_faithfully(self, tree: Tree) -> list[Value]:
        kind, first, *rest = tree
        if kind == "var_ref":
            return self.variables[first]
        if kind == "swiz":
            source = self.evaluate(rest[0])
            return [source[COMPONENTS.index(letter)] for letter in first]
        if kind == "constant":
            return [self.model.constant(shape(first)[0], number) for number in rest[0]]
        if kind == "expression":
            return self.model.apply(rest[0], *shape(first), list(map(self.evaluate, rest[1:])))
        raise ValueError(f"the prover cannot translate a '{kind}' value")
