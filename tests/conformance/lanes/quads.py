"""Derivatives, helper invocations and discards, against formulas from the GLSL specification. The
inputs are small whole numbers, so every result is exact."""

import random
import struct
import sys
import tempfile
from pathlib import Path
from typing import Callable

sys.path.append(str(Path(__file__).resolve().parent.parent))
from common import argument_parser, check_call, runnable  # noqa: E402

COUNT = 76  # whole quads, but no whole number of vectors
SOURCE = random.Random(1)
V = [SOURCE.randrange(-20, 20) for _ in range(COUNT)]
HELPERS = [int(SOURCE.random() < 0.3) for _ in range(COUNT)]

PREFIX = """#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(location = 0) in float v;
layout(location = 1) flat in int i;
layout(location = 2) in float pair[2];
layout(location = 0) out float o;
layout(binding = 0) buffer Data { float data[]; };
layout(binding = 1) buffer Counts { int counts[]; };
float square(float x) { return x * x; }
void give(out float x) { x = dFdx(v); }
void leave_if(bool c) { if (c) discard; }
"""


def dx(i: int, f: Callable[[int], float] = V.__getitem__) -> float:
    return f(i | 1) - f(i & ~1)


def dy(i: int, f: Callable[[int], float] = V.__getitem__) -> float:
    return f(i | 2) - f(i & ~2)


def quad(i: int) -> range:
    return range(i & ~3, (i & ~3) + 4)


def element(i: int) -> Callable[[int], float]:
    """The element of `pair` that invocation i picks, in any pixel."""
    return lambda pixel: V[pixel] * (1, -3)[V[i] & 1]


# The body of main, and each invocation's output; None where it is discarded, and has none.
OUTPUTS: list[tuple[str, Callable[[int], float | None]]] = [
    ("o = dFdx(v) + 100.0 * dFdy(v);", lambda i: dx(i) + 100 * dy(i)),
    ("o = dFdxFine(v) + 100.0 * dFdyFine(v);", lambda i: dx(i) + 100 * dy(i)),
    ("o = dFdxCoarse(v) + 100.0 * dFdyCoarse(v);", lambda i: dx(i & ~3) + 100 * dy(i & ~3)),
    ("o = fwidth(v) + 100.0 * fwidthCoarse(vec2(1, v)).y + dFdx(3.0);",
     lambda i: abs(dx(i)) + abs(dy(i)) + 100 * (abs(dx(i & ~3)) + abs(dy(i & ~3)))),
    ("o = dFdyFine(dFdxFine(v));", lambda i: dy(i, dx)),
    ("o = 0.0; if (v > 0.0) { float t = square(v) + 1.0; o = dFdx(t); }",
     lambda i: dx(i, lambda j: V[j] ** 2) if V[i] > 0 else 0),
    ("float t = 0.0; for (int n = 0; n < int(v); n++) t += 2.0; o = dFdy(t);",
     lambda i: dy(i, lambda j: 2 * max(V[j], 0))),
    ("o = v; for (int n = 0; n < i / 4 % 3; n++) o = dFdx(o * v);",
     lambda i: (V[i], dx(i, lambda j: V[j] ** 2), dx(i, lambda j: V[j] ** 2) * dx(i))[i // 4 % 3]),
    ("o = 0.0; if (v > 0.0) o = interpolateAtOffset(pair[int(v) & 1], vec2(0.25, -0.5));",
     lambda i: element(i)(i) + dx(i, element(i)) / 4 - dy(i, element(i)) / 2 if V[i] > 0 else 0),
    ("if (v < 0.0) demote; o = v * v; if (v > 5.0) o = 1.0; o = dFdx(o);",
     lambda i: None if V[i] < 0 else dx(i, lambda j: 1 if V[j] > 5 else V[j] ** 2)),
    ("leave_if(v < 0.0); o = v * v; if (v > 5.0) o = 1.0; o = dFdx(o); leave_if(v > 15.0);",
     lambda i: dx(i, lambda j: 1 if V[j] > 5 else V[j] ** 2) if 0 <= V[i] <= 15 else None),
    ("leave_if(i < 68); o = dFdx(v);", lambda i: None if i < 68 else dx(i)),
    ("if (v < 0.0) demote; o = dFdx(float(helperInvocationEXT()));",
     lambda i: None if V[i] < 0 else dx(i, lambda j: V[j] < 0 or HELPERS[j])),
    # Lanes that have returned pass values on, however deep the code lies.
    ("o = 0.0;" + "".join(f"if (v > {-100 - n}.0) {{" for n in range(70))
     + "if (v < 0.0) return; o = subgroupClusteredMin(v + 1.0, 4u);" + "}" * 70,
     lambda i: min(V[j] + 1 for j in quad(i) if V[j] >= 0) if V[i] >= 0 else 0),
    # Only the discards end these loops for negative numbers.
    ("int n = int(v); leave_if(n < 0); o = 0.0; while (n != 0) n--; o = dFdx(v);",
     lambda i: None if V[i] < 0 else dx(i)),
    ("int n = int(v); o = 0.0; while (true) { leave_if(n < 0); if (n == 0) break;"
     " if (n-- % 2 == 0) continue; o += dFdx(v); }",
     lambda i: None if V[i] < 0 else (V[i] + 1) // 2 * dx(i)),
    # These look counted, but never meet their limits.
    *((f"o = 0.0; if (v < 0.0) for ({header}) {{ leave_if(v < 0.0); o += dFdx(v); }} o = dFdy(v);",
       lambda i: None if V[i] < 0 else dy(i))
      for header in ("int n = 0; n != 5; n += 2", "float n = 1e8; n < 1e8 + 32.0; n += 1.0")),
    # An invocation that has discarded takes no part in a sum, and is no leader.
    ("leave_if(v < 0.0); o = dFdx(v) + 100.0 * subgroupClusteredAdd(v, 4u);",
     lambda i: None if V[i] < 0 else dx(i) + 100 * sum(max(V[j], 0) for j in quad(i))),
    ("leave_if(v < 0.0); while (subgroupBroadcastFirst(v) != v) {} o = dFdx(v);",
     lambda i: None if V[i] < 0 else dx(i)),
]

# The body of main, and what each invocation that is no helper leaves in `data`. It also counts.
STORES: list[tuple[str, Callable[[int], float | None]]] = [
    ("data[i] = dFdx(v);", dx),
    ("give(data[i]);", dx),
    ("data[i] = gl_HelperInvocation ? 1.0 : v;", lambda i: V[i]),
    ("if (v < 0.0) demote; data[i] = dFdy(v);", lambda i: None if V[i] < 0 else dy(i)),
    ("leave_if(v < 0.0); give(data[i]);", lambda i: None if V[i] < 0 else dx(i)),
]

# By an output's or a buffer's name, its letter for `struct`, and its values.
Wanted = dict[str, tuple[str, list[float | None]]]


class Runner:
    def __init__(self, command: Path, targets: list[str], folder: Path):
        self.command, self.targets, self.folder = command, targets, folder
        for name, letter, values in (("v", "f", V), ("i", "i", list(range(COUNT))),
                                     ("pair", "f", [x * k for x in V for k in (1, -3)]),
                                     ("gl_HelperInvocation", "i", HELPERS)):
            (folder / name).write_bytes(struct.pack(f"<{len(values)}{letter}", *values))

    def check(self, body: str, has_helpers: bool, wanted: Wanted) -> bool:
        source, tree = self.folder / "a.frag", self.folder / "a.ir"
        source.write_text(f"{PREFIX}void main() {{ {body} }}\n")
        check_call(self.command, source, "--vulkan", "--emit=ir", "-o", tree)
        inputs = ["v", "i", "pair"] + ["gl_HelperInvocation"] * has_helpers
        options = [f"--load={name}={self.folder / name}" for name in inputs]
        options += [f"--size={name}={4 * COUNT}" for name in ("data", "counts")]
        options += [f"--save={name}={self.folder / name}" for name in wanted]
        is_right = True
        for target in self.targets:
            check_call(self.command, "run", tree, f"--target={target}", f"--count={COUNT}",
                       "--self-check", "--loop-budget=1000", *options)
            for name, (letter, values) in wanted.items():
                found = struct.unpack(f"<{COUNT}{letter}", (self.folder / name).read_bytes())
                if any(value not in (None, got) for value, got in zip(values, found)):
                    print(f"{target}: WRONG: {body}\n  {name} = {found}\n  expected {values}")
                    is_right = False
        return is_right


def main() -> bool:
    arguments = argument_parser(__doc__).parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(arguments.command, runnable(arguments.command, arguments.targets),
                        Path(folder))
        for body, formula in OUTPUTS:
            outputs = [formula(i) for i in range(COUNT)]
            wanted: Wanted = {"o": ("f", outputs)}
            if None in outputs:
                wanted["discarded"] = ("i", [value is None for value in outputs])
            results.append(runner.check(body, "helperInvocation" in body, wanted))
        for body, formula in STORES:
            stored = [None if HELPERS[i] else formula(i) for i in range(COUNT)]
            results.append(runner.check(f"{body} atomicAdd(counts[i], 1);", True, {
                "data": ("f", [value or 0 for value in stored]),
                "counts": ("i", [value is not None for value in stored])}))
    print(f"{sum(results)} of {len(results)} shaders are right")
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
