"""Takes random GLSL through the writers, and compares each form with what Python computes.

The shaders have what IR cannot: side effects in arguments and indices, and switches inside loops.
They are read afresh by the interpreter, or drawn by a driver."""
import argparse
import struct
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterator

import drivers
from cases import SAMPLES_PER_CASE

sys.path.append(str(Path(__file__).resolve().parent.parent / "spirv"))
from control_flow import Code, Generator, State, Test, expected  # noqa: E402
from tools import argument_parser, check_call, need, optimise, skip  # noqa: E402

Result = tuple[Path, str, str]  # a source, the name of one of its forms, and what that gives
BATCH = 500
INTERPRETED_SAMPLES = 8
OPTIMISED_EVERY = 10
MASK = 0xffffffff
HELPERS = """
uint stir(inout uint x) { x = x * 5u + 1u; return x >> 4; }
uint blend(uint x, uint y) { return x * 3u + y; }
void split(uint x, out uint low, out uint high) { low = x & 0xffffu; high = x >> 16; }
void spread(uint x, out uint row[4]) { row = uint[4](x, 7u, x >> 3, 9u); }
"""


def stir(state: State, name: str) -> int:
    state[name] = (state[name] * 5 + 1) & MASK
    return state[name] >> 4


def step(state: State, name: str) -> int:
    state[name] = (state[name] + 1) & MASK
    return (state[name] - 1) & MASK


def in_arguments(s: State, x: str, y: str, z: str) -> None:
    s[z] = (s[x].bit_count() * 3 + stir(s, x)) * 3 + step(s, x)


def in_index(s: State, x: str, y: str, z: str) -> None:
    row = [s[y], 7, s[y] >> 3, 9]
    row[step(s, x) & 3] += s[z]
    s[y] = row[stir(s, x) & 3] + row[0]


def in_out_argument(s: State, x: str, y: str, z: str) -> None:
    row = [1, 2, 3, 4]
    row[stir(s, x) & 3], s[z] = s[y] & 0xffff, s[y] >> 16
    s[y] += row[1] * 5 + row[2]


def in_choice(s: State, x: str, y: str, z: str) -> None:
    s[z] = stir(s, x) if stir(s, y) & 1 else step(s, y)


def in_component(s: State, x: str, y: str, z: str) -> None:
    vector = [s[y], s[z]]
    vector[step(s, x) & 1] ^= 77
    s[z], s[y] = vector


# GLSL evaluates arguments from left to right, but leaves the order of operands open.
EFFECTS: list[tuple[str, Callable[[State, str, str, str], None]]] = [
    ("{z} = blend(blend(uint(bitCount({x})), stir({x})), {x}++);", in_arguments),
    ("{{ uint row[4]; spread({y}, row); row[{x}++ & 3u] += {z}; "
     "{y} = row[stir({x}) & 3u] + row[0]; }}", in_index),
    ("{{ uint row[4] = uint[4](1u, 2u, 3u, 4u); split({y}, row[stir({x}) & 3u], {z}); "
     "{y} += row[1] * 5u + row[2]; }}", in_out_argument),
    ("{z} = (stir({y}) & 1u) != 0u ? stir({x}) : {y}++;", in_choice),
    ("{{ uvec2 v = uvec2({y}, {z}); v[{x}++ & 1u] ^= 77u; {z} = v.x; {y} = v.y; }}", in_component),
]


class EffectGenerator(Generator):
    def mix(self) -> Code:
        if self.random.random() < 0.5:
            return super().mix()
        (text, effect), (x, y, z) = self.random.choice(EFFECTS), self.random.sample("abc", 3)

        def run(state: State) -> str:
            effect(state, x, y, z)
            state.update({name: value & MASK for name, value in state.items()})
            return ""
        return Code(text.format(x=x, y=y, z=z) + "\n", run)

    def test(self) -> Test:
        if self.random.random() < 0.75:
            return super().test()
        name = self.random.choice("abc")
        return Test(f"(stir({name}) & 3u) != 0u", lambda state: stir(state, name) & 3 != 0)


def shader(bodies: list[Code]) -> str:
    functions = "".join(
        f"T f{i}(T a) {{\nT b = a * 7u + 5u, c = a ^ 0x5555u;\n{body.text}return a + c;\n}}\n"
        for i, body in enumerate(bodies))
    return ("#version 450\n#define T uint\nflat in uvec4 a;\nout uvec4 result;\n"
            f"{HELPERS}{functions}void main() {{\nT x = a.x * 2654435761u;\n"
            "result = uvec4(f0(x), f1(x), f2(x), f3(x));\n}\n")


def make(folder: Path, seeds: range, samples: int) -> dict[Path, str]:
    """Writes the shaders, and gives their outputs in hexadecimal."""
    wanted = {}
    for seed in seeds:
        generator = EffectGenerator(seed, 32)
        bodies = [generator.block(3, ["return"], 0) for _ in range(4)]
        source = folder / f"seed{seed}.frag"
        source.write_text(shader(bodies))
        wanted[source] = b"".join(struct.pack("<I", expected(body, x, MASK))
                                  for x in range(samples) for body in bodies).hex()
    return wanted


def interpret(rewritten: Path, sources: list[Path]) -> Iterator[Result]:
    """Some also go through spirv-opt -O first, and spirv-val sees what we write of those."""
    def run(origins: dict[Path, Path]) -> Iterator[Result]:
        for line in check_call(rewritten, str(INTERPRETED_SAMPLES), *origins).splitlines():
            file, form, found = line.split(" ", 2)
            yield origins[Path(file)], f"{Path(file).name} as {form}", found

    yield from run({source: source for source in sources})
    optimised = {optimise(Path(f"{source}.spv"), "-O"): source
                 for source in sources[::OPTIMISED_EVERY]}
    yield from run(optimised)
    for module in optimised:
        check_call("spirv-val", f"{module}.tree.spv")


def draw(command: Path, driver: str, sources: list[Path]) -> Iterator[Result]:
    samples = b"".join(struct.pack("<4I", x, 0, 0, 0) for x in range(SAMPLES_PER_CASE))
    targets = ["webgl2"] if driver == "chromium" else ["webgl2", "gl330"]
    forms = [(source, target) for source in sources for target in targets]
    jobs = [drivers.Job(check_call(command, f"--target={target}", source), [samples] * 3)
            for source, target in forms]
    results = {"chromium": drivers.chromium, "llvmpipe": drivers.llvmpipe}[driver](jobs)
    for (source, target), result in zip(forms, results, strict=True):
        yield source, f"{source.name} for {target} {result.log}", result.pixels.hex()


def check(arguments: argparse.Namespace, seeds: range) -> bool:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(arguments.keep or temporary)
        if arguments.judge == "interp":
            wanted = make(folder, seeds, INTERPRETED_SAMPLES)
            results = list(interpret(arguments.command, list(wanted)))
        else:
            wanted = make(folder, seeds, SAMPLES_PER_CASE)
            results = list(draw(arguments.command, arguments.judge, list(wanted)))
    wrong = [f"{form}: {found[:100]}" for source, form, found in results if found != wanted[source]]
    print(*wrong, f"seeds {seeds[0]} to {seeds[-1]}: {len(results)} forms, {len(wrong)} wrong",
          sep="\n", flush=True)
    return not wrong


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("judge", choices=["interp", "llvmpipe", "chromium"],
                        help="with interp, the command is the program `rewritten`")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--keep", type=Path, help="a folder to leave the shaders in")
    arguments = parser.parse_args()
    need("spirv-opt", "spirv-val")
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    try:
        return all([check(arguments, seeds[i:i + BATCH]) for i in range(0, len(seeds), BATCH)])
    except drivers.Missing as missing:
        skip(f"needs {missing}")


if __name__ == "__main__":
    sys.exit(not main())
