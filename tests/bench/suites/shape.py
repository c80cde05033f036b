"""How the time and memory of the structural passes grow with a shader.

The whole command runs `matrices,scalarize,split,indices,jumps,flatten,unroll` on a shader whose
every piece has something for each of them. The longer one's tree is far larger than the caches, so
each walk over it costs more for a node.
"""
from pathlib import Path

from harness import Bench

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


def measure_growth(bench: Bench, option: str, shaders: dict[int, Path]) -> None:
    """Takes two shaders, by their number of pieces. The second has ten times as many."""
    short, long = ((pieces, *bench.least_usage(option, path)) for pieces, path in shaders.items())
    bench.section.table(["Pieces", "Seconds", "Peak, MB"], [short, long])
    bench.section.figure("Time for ten times the length", long[1] / short[1], at_most=12)
    bench.section.figure("Memory for ten times the length", long[2] / short[2], at_most=12)


def run(bench: Bench) -> None:
    shaders = {pieces: bench.file(f"shape-{pieces}.ir") for pieces in SIZES}
    for pieces, shader in shaders.items():
        write_shader(shader, pieces)
    measure_growth(bench, PASSES, shaders)
