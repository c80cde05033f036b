"""Generates random structured functions, and compares what they give once imported with what Python
computes: as glslang writes them, in SSA form, after spirv-opt -O, and on 64 bits after patching."""

import random
import struct
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from tools import argument_parser, check_call, compile_glsl, need, optimise, patch

FUNCTIONS = 12
INVOCATIONS = 24
State = dict[str, int]


@dataclass
class Code:
    """GLSL, and what it does. Running it gives "" or the jump that left it."""
    text: str
    run: Callable[[State], str]


@dataclass
class Test:
    text: str
    holds: Callable[[State], bool]


class Generator:
    def __init__(self, seed: int, width: int) -> None:
        self.random = random.Random(seed)
        self.mask = (1 << width) - 1
        self.loops = 0

    def mix(self) -> Code:
        to, other = self.random.sample("abc", 2)
        factor = self.random.randrange(3, 1 << 31, 2)

        def run(state: State) -> str:
            state[to] = (state[to] * factor + (state[other] >> 3) + 1) & self.mask
            return ""
        return Code(f"{to} = {to} * {factor}u + ({other} >> 3) + 1u;\n", run)

    def rotate(self) -> Code:
        def run(state: State) -> str:
            state["a"], state["b"], state["c"] = state["b"], state["c"], state["a"]
            return ""
        return Code("{ T t = a; a = b; b = c; c = t; }\n", run)

    def test(self) -> Test:
        name, shift = self.random.choice("abc"), self.random.randrange(4, 20)
        first = Test(f"(({name} >> {shift}) & 3u) != 0u", lambda s: s[name] >> shift & 3 != 0)
        if self.random.random() < 0.5:
            return Test(f"!({first.text})", lambda s: not first.holds(s))
        if self.random.random() < 0.7:
            return first
        second = self.test()
        return Test(f"({first.text} && {second.text})",
                    lambda s: first.holds(s) and second.holds(s))

    def block(self, depth: int, jumps: list[str], jump_chance: float = 0.35) -> Code:
        makers = [self.condition, self.condition, self.loop, self.switch]
        parts = [self.random.choice(makers)(depth - 1, jumps)
                 if depth and self.random.random() < 0.55
                 else self.random.choice([self.mix, self.mix, self.rotate])()
                 for _ in range(self.random.randrange(4))]
        if self.random.random() < jump_chance:
            jump = self.random.choice(jumps)
            parts.append(Code("return a ^ b;\n" if jump == "return" else f"{jump};\n",
                              lambda state: jump))
        return Code("".join(part.text for part in parts),
                    lambda state: next(filter(None, (part.run(state) for part in parts)), ""))

    def condition(self, depth: int, jumps: list[str]) -> Code:
        test, arm = self.test(), self.block(depth, jumps)
        if self.random.random() < 0.5:
            return Code(f"if ({test.text}) {{\n{arm.text}}}\n",
                        lambda s: arm.run(s) if test.holds(s) else "")
        other = self.block(depth, jumps)
        return Code(f"if ({test.text}) {{\n{arm.text}}} else {{\n{other.text}}}\n",
                    lambda s: (arm if test.holds(s) else other).run(s))

    def loop(self, depth: int, _: list[str]) -> Code:
        self.loops += 1
        counter, test = f"i{self.loops}", self.test()
        body = self.block(depth, ["break", "continue", "continue", "return"], 0.1)
        tests_first = self.random.random() < 0.6

        def run(state: State) -> str:
            for turn in range(3):
                if (turn or tests_first) and not test.holds(state):
                    break
                jump = body.run(state)
                if jump in ("break", "return"):
                    return jump if jump == "return" else ""
            return ""
        if tests_first:
            return Code(f"for (int {counter} = 0; {counter} < 3 && {test.text}; {counter}++) "
                        f"{{\n{body.text}}}\n", run)
        return Code(f"{{ int {counter} = 0; do {{\n{body.text}}} "
                    f"while (++{counter} < 3 && {test.text}); }}\n", run)

    def switch(self, depth: int, jumps: list[str]) -> Code:
        name = self.random.choice("abc")
        labels = self.random.sample([*range(6), None], self.random.randrange(1, 6))
        bodies = [self.block(depth, [*jumps, "break", "break"], 0.6) for _ in labels]

        def run(state: State) -> str:
            selector = (state[name] >> 7) % 6
            label = selector if selector in labels else None
            for body in bodies[labels.index(label):] if label in labels else []:
                jump = body.run(state)
                if jump:
                    return "" if jump == "break" else jump
            return ""
        cases = "".join(("default" if label is None else f"case {label}u") + f":\n{body.text}"
                        for label, body in zip(labels, bodies))
        return Code(f"switch (uint(({name} >> 7) % 6u)) {{\n{cases}break;\n}}\n", run)


def shader(bodies: list[Code], width: int) -> str:
    functions = "".join(
        f"T f{i}(T a) {{\nT b = a * 7u + 5u, c = a ^ 0x5555u;\n{body.text}return a + c;\n}}\n"
        for i, body in enumerate(bodies))
    calls = "".join(f"dst[{len(bodies)} * x + {i}] = uint(f{i}(x * 2654435761u));\n"
                    for i in range(len(bodies)))
    return ("#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n"
            f"#define T {'uint' if width == 32 else 'uint64_t'}\nlayout(local_size_x = 8) in;\n"
            f"layout(binding = 0) buffer Out {{ uint dst[]; }};\n{functions}"
            f"void main() {{\nuint x = gl_GlobalInvocationID.x;\n{calls}}}\n")


def expected(body: Code, invocation: int, mask: int) -> int:
    a = invocation * 2654435761 & 0xffffffff
    state = {"a": a, "b": (a * 7 + 5) & mask, "c": a ^ 0x5555}
    returned = body.run(state)
    return (state["a"] ^ state["b"] if returned else state["a"] + state["c"]) & 0xffffffff


def check(command: Path, targets: list[str], folder: Path, seed: int) -> bool:
    width = 64 if seed % 3 == 2 else 32
    generator = Generator(seed, width)
    bodies = [generator.block(4, ["return"], 0) for _ in range(FUNCTIONS)]
    source, output = folder / f"flow{seed}.comp", folder / "output"
    source.write_text(shader(bodies, width))
    words = [expected(body, x, generator.mask) for x in range(INVOCATIONS) for body in bodies]

    module = compile_glsl(source)
    forms = [module, optimise(module, "--ssa-rewrite"), optimise(module, "-O")]
    if width == 64:
        forms = [patch(command, form, "int64") for form in forms]
    wrong = []
    for form in forms:
        for target in targets:
            check_call(command, "run", form, f"--target={target}", "--self-check",
                       f"--count={INVOCATIONS}", "--size", f"dst={4 * len(words)}",
                       "--save", f"dst={output}")
            if output.read_bytes() != struct.pack(f"<{len(words)}I", *words):
                wrong.append(f"{form.name} on {target}")
    print(f"seed {seed}:", ", ".join(wrong) or "right", flush=True)
    return not wrong


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=6)
    arguments = parser.parse_args()
    need("glslangValidator", "spirv-opt", "spirv-val")
    with tempfile.TemporaryDirectory() as folder:
        return all([check(arguments.command, arguments.targets, Path(folder), seed)
                    for seed in range(arguments.seeds)])


if __name__ == "__main__":
    sys.exit(not main())
