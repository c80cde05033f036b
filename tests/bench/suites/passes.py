"""Many lowerings together: the time for each node, at two sizes of shader.

Some thirty lowerings run with `inline,fold,dce`, on straight-line code in which one expression node
in twenty needs lowering. The time is that of the whole command, with reading and printing.
"""
import itertools
import subprocess
from pathlib import Path

from harness import Bench

SIZES = (200_000, 2_000_000)
PASSES = "--passes=exact,ddot,dlrp,fdiv,ddiv,exp,log,pow,sqrtabs,inline,fold,dce"
TYPES = {"f": "float", "i": "int", "u": "uint", "d": "double", "l": "int64_t", "v": "vec2"}

# The result's variable, the operator, and the operands' variables: something for each of them.
USES = """
f ldexp f i, d ldexp d i, f frexp_sig f, i frexp_exp d, i bit_count u, u bitfield_reverse u,
i bitfield_extract i i i, u bitfield_insert u u i i, i find_lsb u, i find_msb i, u carry u u,
u borrow u u, i imul_high i i, l * i i, l + l l, i add_sat i i, u / u u, d floor d, d sign d,
u packHalf2x16 v, v unpackUnorm2x16 u, f - f f, f sat f, f % f f, d dot d d, d lrp d d d, f / f f,
d / d d, f exp f, f log f, f pow f f, f sqrt f
"""
FILLERS = 19


def statement(use: str) -> str:
    """One operation to lower among others that stay."""
    result, op, *operands = use.split()
    kind = TYPES[result]
    value = f"(expression {kind} {op} {' '.join(f'(var_ref {name})' for name in operands)})"
    filler = "(var_ref i)"
    for other in itertools.islice(itertools.cycle("+^*"), FILLERS):
        filler = f"(expression int {other} {filler} (var_ref i))"
    return (f"(assign ({'xy' if kind == 'vec2' else 'x'}) (var_ref {result}) {value})\n"
            f"(assign (x) (var_ref i) {filler})\n")


def write_shader(path: Path, nodes: int) -> None:
    """The variables are outputs, so that no statement is dead."""
    statements = itertools.cycle(map(statement, USES.split(",")))
    with path.open("w") as text:
        text.writelines(f"(declare (shader_out) {kind} {name})\n" for name, kind in TYPES.items())
        text.write("(function main (signature void (parameters) (\n")
        text.writelines(itertools.islice(statements, nodes // (1 + FILLERS)))
        text.write(")))\n")


def nodes_written(bench: Bench, shader: Path) -> int:
    with subprocess.Popen([bench.command, PASSES, shader], stdout=subprocess.PIPE) as process:
        assert process.stdout
        nodes = sum(line.count(b"(expression ") for line in process.stdout)
    if process.returncode:
        raise RuntimeError(f"lowering {shader} failed")
    return nodes


def run(bench: Bench) -> None:
    rows, costs = [], []
    for nodes in SIZES:
        shader = bench.file(f"every-pass-{nodes}.ir")
        write_shader(shader, nodes)
        written = nodes_written(bench, shader)
        seconds, _ = bench.least_usage(PASSES, shader)
        costs.append(1e9 * seconds / (nodes + written))
        rows.append((nodes, written, seconds, costs[-1]))
    bench.section.table(["Nodes read", "Written", "Seconds", "ns a node read or written"], rows)
    bench.section.figure("Time for a node, large shader over small", costs[1] / costs[0],
                         at_most=1.5)
