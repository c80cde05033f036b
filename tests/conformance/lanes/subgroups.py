"""Holds each subgroup operation, on each kind of type, to its definition in
GL_KHR_shader_subgroup, which is written here as a loop over the invocations that take part. Each
runs in all lanes, under a divergent `if`, and in a loop that lanes skip and leave. With --vulkan,
lavapipe must agree with those definitions too."""

import functools
import operator
import os
import random
import struct
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable

sys.path.append(str(Path(__file__).resolve().parent.parent))
from common import argument_parser, check_call, runnable, skip  # noqa: E402

LAVAPIPE = Path("/usr/share/vulkan/icd.d/lvp_icd.x86_64.json")
SIZES = {"interp": 8, "sse2": 4, "sse4.1": 4, "avx2": 8, "gfx6": 64, "gfx8": 64,
         "gfx9": 64}
GROUP = 64
WORD = 0xffffffff
HUGE = 1000000  # stands for infinity


@dataclass(frozen=True)
class Type:
    name: str
    kind: str  # i, u, f or b
    bits: int = 32
    rows: int = 1
    scalar: str = ""

    def wrap(self, number: int) -> int:
        if self.kind in "fb":
            return number
        number %= 1 << self.bits
        return number - (number >> self.bits - 1 << self.bits if self.kind == "i" else 0)

    def extreme(self, largest: bool) -> int:
        if self.kind == "f":
            return HUGE if largest else -HUGE
        top = (1 << self.bits - (self.kind == "i")) - 1
        return top if largest else self.wrap(~top)

    def make(self, seed: int) -> int:
        """Floats are small and whole, so that every order of a sum is exact."""
        return self.wrap({"f": seed % 32 - 16, "b": int(seed % 8 != 0)}.get(
            self.kind, seed << 29 ^ seed))

    def factor(self, seed: int) -> int:
        if self.kind == "f":
            return 2 if seed % 16 == 0 else 1 - (seed & 2)
        return self.make(seed | 1)

    def glsl(self) -> str:
        """The same, and a way back to one word."""
        scalar = self.scalar or self.name
        make = {"f": "int(s % 32u) - 16", "b": "s % 8u != 0u"}.get(
            self.kind, "uint64_t(s) << 29 ^ s" if self.bits == 64 else "s << 29 ^ s")
        factor = "s % 16u == 0u ? 2 : 1 - int(s & 2u)" if self.kind == "f" else "one(s | 1u)"
        word = f"uint(int(clamp(float(x), -{HUGE}.0, {HUGE}.0)))" if self.kind == "f" else (
            "uint(x) + 3u * uint(x >> 32)" if self.bits == 64 else "uint(x)")
        rows = range(self.rows)
        return f"""
            #define T {self.name}
            {scalar} one(uint s) {{ return {scalar}({make}); }}
            {scalar} one_factor(uint s) {{ return {scalar}({factor}); }}
            T make(uint s) {{ return T({", ".join(f"one(s >> {i})" for i in rows)}); }}
            T factor(uint s) {{ return T({", ".join(f"one_factor(s >> {i})" for i in rows)}); }}
            uint one_word({scalar} x) {{ return {word}; }}
            uint word(T x) {{
                return {" + ".join(f"{2 * i + 1}u * one_word(x.{'xyzw'[i]})" for i in rows)};
            }}"""

    def word(self, components: list[int]) -> int:
        is_wide = self.bits == 64 and self.kind != "f"
        return sum((2 * i + 1) * (x + (3 * (x >> 32) if is_wide else 0))
                   for i, x in enumerate(components))


TYPES = [
    Type("uint", "u"), Type("int", "i"), Type("float", "f"), Type("bvec2", "b", 1, 2, "bool"),
    Type("double", "f", 64), Type("int64_t", "i", 64), Type("u64vec2", "u", 64, 2, "uint64_t"),
    Type("int8_t", "i", 8), Type("uint16_t", "u", 16), Type("f16vec3", "f", 16, 3, "float16_t"),
]

# The seeds of the lanes of a subgroup that take part, one of those lanes, and the subgroup's size.
Seeds = dict[int, int]
Case = tuple[str, Callable[[Seeds, int, int], int]]


def reductions(t: Type) -> list[Case]:
    operations: dict[str, tuple[Callable[[int, int], int], int]] = {}
    if t.kind != "b":
        operations |= {"Add": (operator.add, 0), "Mul": (operator.mul, 1),
                       "Min": (min, t.extreme(True)), "Max": (max, t.extreme(False))}
    if t.kind != "f":
        operations |= {"And": (operator.and_, 1 if t.kind == "b" else t.wrap(-1)),
                       "Or": (operator.or_, 0), "Xor": (operator.xor, 0)}
    extents: list[tuple[str, str, Callable[[int, int], bool]]] = [
        ("", "", lambda other, lane: True),
        ("Inclusive", "", operator.le),
        ("Exclusive", "", operator.lt),
        ("Clustered", ", 4u", lambda other, lane: other // 4 == lane // 4)]

    def case(name: str, prefix: str, more: str, counts: Callable[[int, int], bool]) -> Case:
        combine, identity = operations[name]
        make = t.factor if name == "Mul" else t.make
        return (f"word(subgroup{prefix}{name}({make.__name__}(s){more}))",
                lambda seeds, lane, _: t.word([t.wrap(functools.reduce(
                    combine, (make(s >> i) for other, s in seeds.items() if counts(other, lane)),
                    identity)) for i in range(t.rows)]))
    return [case(name, *extent) for name in operations for extent in extents]


def moves(t: Type) -> list[Case]:
    def value(seed: int) -> list[int]:
        return [t.make(seed >> i) for i in range(t.rows)]

    def case(call: str, source: str, pick: Callable[[int, int, int], int]) -> Case:
        """What a lane that takes no part would give is hidden."""
        def expected(seeds: Seeds, lane: int, size: int) -> int:
            other = pick(lane, seeds[lane], size)
            return t.word(value(seeds[other])) if other in seeds else 0
        return f"if_active({source}, word(subgroup{call}))", expected
    return [
        case("Shuffle(make(s), s % size)", "s % size", lambda _, s, size: s % size),
        case("ShuffleXor(make(s), 3u)", "lane ^ 3u", lambda lane, *_: lane ^ 3),
        case("ShuffleXor(make(s), size / 2u)", "lane ^ size / 2u",
             lambda lane, _, size: lane ^ size // 2),
        case("ShuffleUp(make(s), 1u)", "lane - 1u", lambda lane, *_: lane - 1),
        case("ShuffleDown(make(s), 2u)", "lane + 2u", lambda lane, *_: lane + 2),
        case("Broadcast(make(s), 3u)", "3u", lambda *_: 3),
        case("QuadBroadcast(make(s), 2u)", "lane & ~3u | 2u", lambda lane, *_: lane & ~3 | 2),
        case("QuadSwapHorizontal(make(s))", "lane ^ 1u", lambda lane, *_: lane ^ 1),
        case("QuadSwapVertical(make(s))", "lane ^ 2u", lambda lane, *_: lane ^ 2),
        case("QuadSwapDiagonal(make(s))", "lane ^ 3u", lambda lane, *_: lane ^ 3),
        ("word(subgroupBroadcastFirst(make(s)))",
         lambda seeds, *_: t.word(value(seeds[min(seeds)]))),
        ("uint(subgroupAllEqual(make(s % size == 0u ? 8u : 1u)))",
         lambda seeds, _, size: len({s % size == 0 for s in seeds.values()}) == 1)]


def fold(lanes: Iterable[int]) -> int:
    bits = sum(1 << lane for lane in lanes)
    return bits + 3 * (bits >> 32)


def odd(seeds: Seeds) -> list[int]:
    return [lane for lane, s in seeds.items() if s & 1]


ODD = "subgroupBallot((s & 1u) != 0u)"
VOTES: list[Case] = [
    ("uint(subgroupElect())", lambda seeds, lane, _: lane == min(seeds)),
    ("uint(subgroupAll(s % size != 0u))",
     lambda seeds, _, size: all(s % size for s in seeds.values())),
    ("uint(subgroupAny(s % size == 0u))",
     lambda seeds, _, size: not all(s % size for s in seeds.values())),
    (f"fold({ODD})", lambda seeds, *_: fold(odd(seeds))),
    (f"uint(subgroupInverseBallot({ODD}))", lambda seeds, lane, _: seeds[lane] & 1),
    (f"uint(subgroupBallotBitExtract({ODD}, s % size))",
     lambda seeds, lane, size: seeds[lane] % size in odd(seeds)),
    (f"subgroupBallotBitCount({ODD})", lambda seeds, *_: len(odd(seeds))),
    ("subgroupBallotBitCount(uvec4(~0u))", lambda _, __, size: size),
    (f"subgroupBallotInclusiveBitCount({ODD})",
     lambda seeds, lane, _: sum(other <= lane for other in odd(seeds))),
    (f"subgroupBallotExclusiveBitCount({ODD})",
     lambda seeds, lane, _: sum(other < lane for other in odd(seeds))),
    ("subgroupBallotFindLSB(subgroupBallot(true))", lambda seeds, *_: min(seeds)),
    ("subgroupBallotFindMSB(subgroupBallot(true))", lambda seeds, *_: max(seeds)),
    ("subgroupAdd(1u)", lambda seeds, *_: len(seeds)),
    ("fold(gl_SubgroupEqMask)", lambda _, lane, size: fold([lane])),
    ("fold(gl_SubgroupLtMask)", lambda _, lane, size: fold(range(lane))),
    ("fold(gl_SubgroupLeMask)", lambda _, lane, size: fold(range(lane + 1))),
    ("fold(gl_SubgroupGeMask)", lambda _, lane, size: fold(range(lane, size))),
    ("fold(gl_SubgroupGtMask)", lambda _, lane, size: fold(range(lane + 1, size))),
    ("fold(uvec4(unpackUint2x32(ballotARB((s & 1u) != 0u) & gl_SubGroupGeMaskARB), 0, 0))",
     lambda seeds, lane, _: fold(other for other in odd(seeds) if other >= lane)),
    ("readInvocationARB(s, readFirstInvocationARB(gl_SubGroupInvocationARB))",
     lambda seeds, *_: seeds[min(seeds)]),
    ("uint(anyInvocationARB(s % size == 0u))",
     lambda seeds, _, size: not all(s % size for s in seeds.values())),
    ("gl_NumSubgroups", lambda _, __, size: GROUP // size),
    ("gl_LocalInvocationIndex - gl_SubgroupID * size", lambda _, lane, size: lane),
]
BARRIER: Case = ("if_active(lane ^ 1u, through_memory(s))",
                 lambda seeds, lane, _: seeds.get(lane ^ 1, 0))

EXTENSIONS = [f"KHR_shader_subgroup_{part}" for part in (
    "vote", "ballot", "shuffle", "shuffle_relative", "arithmetic", "clustered", "quad")] + [
    f"EXT_shader_subgroup_extended_types_{part}" for part in ("int8", "int16", "int64", "float16")
] + ["EXT_shader_explicit_arithmetic_types", "ARB_shader_ballot", "ARB_shader_group_vote",
     "ARB_gpu_shader_int64"]


def shader_for(t: Type, cases: list[Case]) -> str:
    """Each group tries one case. What the loop finds last is used only after it."""
    extensions = "".join(f"#extension GL_{name} : require\n" for name in EXTENSIONS)
    arms = "".join(f"    if (gl_WorkGroupID.x == {i}u) r = {call};\n"
                   for i, (call, _) in enumerate(cases))
    return f"""#version 450\n{extensions}
        #define lane gl_SubgroupInvocationID
        #define size gl_SubgroupSize
        layout(local_size_x = {GROUP}) in;
        layout(binding = 0) readonly buffer Source {{ uvec4 src[]; }};
        layout(binding = 1) writeonly buffer Result {{ uint dst[]; }};
        {t.glsl()}
        uint fold(uvec4 set) {{ return set.x + 3u * set.y + set.z + set.w; }}
        uint if_active(uint other, uint x) {{
            bool is_active = subgroupBallotBitExtract(subgroupBallot(true), other % size);
            return other < size && is_active ? x : 0u;
        }}
        shared uint cells[{GROUP}];
        uint through_memory(uint s) {{
            cells[gl_LocalInvocationIndex] = s;
            subgroupBarrier();
            s = cells[gl_LocalInvocationIndex ^ 1u];
            subgroupBarrier();
            return s;
        }}
        uint apply(uint s) {{ uint r = 0u;\n{arms}    return r; }}
        void main() {{
            uvec4 own = src[gl_GlobalInvocationID.x];
            uint sum = apply(own.x), last = 0u;
            if ((own.y & 3u) != 0u)
                sum += 5u * apply(own.x);
            for (uint i = 0u; i < (own.z & 3u); i++)
                if ((own.w >> i & 1u) != 0u)
                    last = apply(own.x + i / 2u);
            dst[gl_GlobalInvocationID.x] = sum + 7u * last;
        }}"""


def expected_of(case: Case, lanes: list[tuple[int, ...]], size: int) -> list[int]:
    def apply(seeds: Seeds) -> Seeds:
        return {lane: case[1](seeds, lane, size) for lane in seeds}
    first = apply({i: own[0] for i, own in enumerate(lanes)})
    second = apply({i: own[0] for i, own in enumerate(lanes) if own[1] & 3})
    last: Seeds = {}
    for trip in range(3):
        last |= apply({i: own[0] + trip // 2 & WORD for i, own in enumerate(lanes)
                       if trip < own[2] & 3 and own[3] >> trip & 1})
    return [first[i] + 5 * second.get(i, 0) + 7 * last.get(i, 0) & WORD for i in first]


class Trial:
    """One type's shader and data. The last group, which reduces, may be cut short."""

    def __init__(self, command: Path, folder: Path, t: Type, cases: list[Case], *options: str):
        self.command, self.type, self.cases = command, t, cases
        self.module, self.input, self.output = (folder / name for name in ("a.spv", "in", "out"))
        data = random.Random(t.name).randbytes(16 * GROUP * len(self.cases))
        self.invocations = list(struct.iter_unpack("<4I", data))
        self.input.write_bytes(data)
        (folder / "a.comp").write_text(shader_for(t, self.cases))
        check_call(command, folder / "a.comp", "--vulkan", "--target-env=vulkan1.1",
                   "--emit=spirv", *options, "-o", self.module)

    @functools.cache
    def expected(self, size: int, count: int) -> list[int]:
        return [word for first in range(0, count, size) for word in expected_of(
            self.cases[first // GROUP], self.invocations[first:min(first + size, count)], size)]

    def judge(self, name: str, size: int, count: int, has_clusters: bool = True) -> bool:
        found = struct.unpack(f"<{count}I", self.output.read_bytes())
        wrong = {self.cases[i // GROUP][0]
                 for i, word in enumerate(self.expected(size, count)) if word != found[i]}
        wrong = {call for call in wrong if has_clusters or "Clustered" not in call}
        for call in sorted(wrong):
            print(f"{name}, {self.type.name}: WRONG: {call}")
        return not wrong

    def run(self, size: int, *options: str) -> bool:
        count = len(self.invocations) - 27
        check_call(self.command, "run", self.module, *options, "--self-check", f"--count={count}",
                   "--load", f"src={self.input}", "--size", f"dst={4 * count}",
                   "--save", f"dst={self.output}")
        return self.judge(" ".join(options), size, count)

    def run_on_lavapipe(self, runner: Path) -> bool:
        count = len(self.invocations)
        check_call(runner, "-r", 1, "-n", count, "-i", self.input, "-o", self.output, self.module)
        is_old = os.environ["VK_ICD_FILENAMES"] == str(LAVAPIPE)  # Mesa 22 has no clusters
        return self.judge("lavapipe", 8, count, has_clusters=not is_old)


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("--vulkan", type=Path, help="the vulkan-run program; tries only lavapipe")
    parser.add_argument("--types", type=lambda names: names.split(","), help="with commas between")
    arguments = parser.parse_args()
    if arguments.vulkan and not Path(os.environ.setdefault("VK_ICD_FILENAMES",
                                                           str(LAVAPIPE))).exists():
        skip("lavapipe (Debian: mesa-vulkan-drivers) is not installed")
    os.environ["LP_NATIVE_VECTOR_WIDTH"] = "256"
    targets = runnable(arguments.command, arguments.targets)
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for t in (t for t in TYPES if t.name in (arguments.types or [t.name])):
            # Lavapipe gets a barrier under divergent control wrong.
            votes = VOTES + ([] if arguments.vulkan else [BARRIER]) if t.name == "uint" else []
            trial = Trial(arguments.command, Path(folder), t,
                          votes + moves(t) + reductions(t)[::-1])
            if arguments.vulkan:
                results.append(trial.run_on_lavapipe(arguments.vulkan))
                continue
            results += [trial.run(SIZES[target], f"--target={target}") for target in targets]
            results.append(trial.run(64, "--target=interp", "--subgroup-size=64", "--passes=exact"))
            if t.name == "uint":
                results += [trial.run(size, "--target=interp", f"--subgroup-size={size}")
                            for size in (4, 16, 32)]
            if t.name == "double":
                results += [trial.run(SIZES[target], f"--target={target}", "--passes=fp64")
                            for target in targets[:2]]
            if t.name == "u64vec2":  # written from the tree, where it has become an array
                split = Trial(arguments.command, Path(folder), t, moves(t), "--passes=int64,dce")
                results.append(split.run(SIZES["interp"], "--target=interp"))
    print(f"{sum(results)} of {len(results)} runs are right")
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
