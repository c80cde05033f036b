"""The tidying passes beside spirv-opt -O, and their growth with the shader."""
from pathlib import Path

from harness import ROOT, Bench, Skip, fields, geometric_mean, output, table, usage
from suites.glsl_out import CORPUS, FOLDERS, modules_of

PASSES = "propagate,cse,fold,dce"
LIKE_PEER = "inline,unroll,split," + PASSES  # what -O does besides
SIZES = (5_000, 50_000)

HEAD = """(declare (shader_in) int a) (declare (shader_out) int o)
(function main (signature void (parameters) (
(declare () int k) (declare () int x) (declare () int y)
(assign (x) (var_ref k) (constant int (1)))
(assign (x) (var_ref x) (var_ref a)) (assign (x) (var_ref y) (var_ref a))
"""

# Each piece can be tidied only once the one before has been: k is constant, and y equals x.
PIECE = """
(if (expression bool != (var_ref k) (constant int (0)))
  ((assign (x) (var_ref k) (expression int + (var_ref k) (constant int (1))))) ())
(declare () int x#) (declare () int y#)
(assign (x) (var_ref x#) (expression int * (var_ref x@) (var_ref k)))
(assign (x) (var_ref y#) (expression int * (var_ref y@) (var_ref k)))
(loop ((assign (x) (var_ref o) (expression int + (var_ref o) (var_ref y#)))
  (if (expression bool < (var_ref o) (var_ref x#)) (break) ())))
"""


def growth(bench: Bench) -> None:
    rows = []
    for pieces in SIZES:
        shader = bench.file(f"tidy-{pieces}.ir")
        shader.write_text(HEAD + "".join(
            PIECE.replace("#", str(i)).replace("@", str(i - 1) if i else "")
            for i in range(pieces)) + ")))\n")
        runs = [usage([bench.command, f"--passes={PASSES}", shader]) for _ in range(bench.rounds)]
        rows.append((pieces, min(r.cpu_seconds for r in runs), min(r.peak_megabytes for r in runs)))
    table(("pieces", "seconds", "megabytes"), rows)
    bench.goal("time, ten times the length", rows[1][1] / rows[0][1], at_most=12)
    bench.goal("memory, ten times the length", rows[1][2] / rows[0][2], at_most=12)


def beside_peer(bench: Bench) -> None:
    if not Path("/usr/include/spirv-tools/optimizer.hpp").exists():
        raise Skip("needs the library of SPIRV-Tools (Debian: spirv-tools)")
    program = bench.peer("tidy", f"-I{ROOT / 'include'}", f"-L{bench.build / 'src'}",
                         "-lglsl-lower", "-lSPIRV-Tools-opt", "-lSPIRV-Tools", compiler="c++")

    def measure(side: str, module: Path) -> dict[str, float]:
        """Each process takes the best of several runs. `after` is 0 for a refusal."""
        try:
            text = output([program, side, module], {"LD_LIBRARY_PATH": str(bench.build / "src")})
        except RuntimeError:
            if side != "-O":
                raise
            return {"after": 0}
        return {name: float(value) for name, value in fields(text).items()}

    rows: list[list[object]] = []
    times: list[tuple[float, float]] = []
    for name in FOLDERS:
        results = [[measure(side, module) for side in (PASSES, LIKE_PEER, "-O")]
                   for module in modules_of(bench, name)]
        taken = [sides for sides in results if all(side["after"] for side in sides)]
        if not taken:
            continue
        columns = list(zip(*taken))
        rows.append([name, f"{len(taken)} of {len(results)}",
                     *(sum(each["us"] for each in side) / 1000 for side in columns),
                     int(sum(each["before"] for each in columns[0])),
                     *(int(sum(each["after"] for each in side)) for side in columns)])
        times += [(ours["us"], theirs["us"]) for ours, _, theirs in taken]
    if not times:
        raise Skip(f"needs shaders in {CORPUS}")
    print(f"'ours' is {PASSES}, and 'more' is {LIKE_PEER}.\n")
    table(["folder", "modules that all take", "ours, ms", "more, ms", "-O, ms",
           "instructions in functions", "ours leaves", "more leaves", "-O leaves"], rows)
    own_total, peer_total = (sum(side) for side in zip(*times))
    bench.goal("speed over spirv-opt's, in all", peer_total / own_total, at_least=10)
    bench.goal("speed over spirv-opt's, geometric mean",
               geometric_mean(theirs / ours for ours, theirs in times), at_least=10)


def run(bench: Bench) -> None:
    growth(bench)
    beside_peer(bench)
