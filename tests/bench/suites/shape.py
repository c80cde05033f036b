"""The structural passes together: time and memory on a shader, and on one ten times as long."""
from pathlib import Path

from harness import Bench, table, usage

PASSES = "--passes=matrices,scalarize,split,indices,jumps,flatten,unroll"
SIZES = (1_000, 10_000)

HEAD = """(stage fragment)
(declare (uniform) mat2 m) (declare (shader_in) int n) (declare (shader_out) vec2 v)
(function main (signature void (parameters) (
"""

# Something for every pass. Each piece may leave, so all that follows it depends on that.
PIECE = """
(declare () (array vec2 3) a#) (declare () (array vec2 2) b#) (declare () int i#)
(assign (x) (var_ref i#) (constant int (0)))
(loop (
  (if (expression bool >= (var_ref i#) (constant int (2))) (break) ())
  (assign (xy) (array_ref (var_ref b#) (var_ref i#)) (expression vec2 * (var_ref m) (var_ref v)))
  (assign (x) (var_ref i#) (expression int + (var_ref i#) (constant int (1))))))
(assign (xy) (array_ref (var_ref a#) (var_ref n)) (array_ref (var_ref b#) (constant int (1))))
(if (expression bool < (var_ref n) (constant int (#)))
  ((assign (xy) (var_ref v) (array_ref (var_ref a#) (var_ref n)))) ())
(if (expression bool == (var_ref n) (constant int (#))) (JUMP) ())
"""


def write_shader(path: Path, pieces: int) -> None:
    """The first half is the body of one loop."""
    def half(first: int, jumps: list[str]) -> str:
        return "".join(PIECE.replace("#", str(i)).replace("JUMP", jumps[i % len(jumps)])
                       for i in range(first, first + pieces // 2))

    leaving = ["(return)", "(discard)"]
    path.write_text(f"{HEAD}(loop ({half(0, ['continue', 'break', *leaving])}))"
                    f"{half(pieces, leaving)})))\n")


def run(bench: Bench) -> None:
    rows = []
    for pieces in SIZES:
        shader = bench.file(f"shape-{pieces}.ir")
        write_shader(shader, pieces)
        runs = [usage([bench.command, PASSES, shader]) for _ in range(bench.rounds)]
        rows.append((pieces, min(r.cpu_seconds for r in runs), min(r.peak_megabytes for r in runs)))
    table(("pieces", "seconds", "megabytes"), rows)
    bench.goal("time, ten times the length", rows[1][1] / rows[0][1], at_most=12)
    bench.goal("memory, ten times the length", rows[1][2] / rows[0][2], at_most=12)
