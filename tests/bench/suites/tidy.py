"""The tidying passes beside `spirv-opt -O`, and how they grow with the shader.

Each library takes the modules of [glsl_out](#glsl_out) from SPIR-V to SPIR-V without validating, up
to ten times in one process; this part has no further rounds. "Ours" is `propagate,cse,fold,dce`,
and "more" puts `inline,unroll,split` before them, as `-O` does. Modules count if all three take
them; Debian 12's `spirv-opt` reads none from Slang. Ours are no substitute for `-O`: our modules
keep variables in memory, and spell out what the importer expands, such as `normalize`.

Growth is that of the whole command, on pieces that can each be tidied only after the one before.
"""
from pathlib import Path

import machine
from harness import Bench, Skip, fields, geometric_mean, output
from suites.glsl_out import CORPUS, FOLDERS, modules_of
from suites.shape import measure_growth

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


def chained(bench: Bench, pieces: int) -> Path:
    body = "".join(PIECE.replace("#", str(i)).replace("@", str(i - 1) if i else "")
                   for i in range(pieces))
    return bench.written(f"tidy-{pieces}.ir", f"{HEAD}{body})))\n")


def beside_peer(bench: Bench) -> None:
    if not Path("/usr/include/spirv-tools/optimizer.hpp").exists():
        raise Skip("needs the library of SPIRV-Tools (Debian: spirv-tools)")
    bench.section.peers += [f"SPIRV-Tools {machine.package_version('spirv-tools')}"]
    program = bench.peer("tidy", *bench.link_flags(), "-lSPIRV-Tools-opt", "-lSPIRV-Tools",
                         compiler="c++")

    def measure(side: str, module: Path) -> dict[str, float]:
        """Each process takes the best of several runs. `after` is 0 for a refusal."""
        try:
            text = output([program, side, module], bench.libraries())
        except RuntimeError:
            if side != "-O":
                raise
            return {"after": 0}
        return {name: float(value) for name, value in fields(text).items()}

    rows: list[list[object]] = []
    times: list[tuple[float, float]] = []
    for name, title in FOLDERS.items():
        results = [[measure(side, module) for side in (PASSES, LIKE_PEER, "-O")]
                   for module in modules_of(bench, name)]
        taken = [sides for sides in results if all(side["after"] for side in sides)]
        if not taken:
            continue
        columns = list(zip(*taken))
        rows.append([title, f"{len(taken)} of {len(results)}",
                     *(sum(each["us"] for each in side) / 1000 for side in columns),
                     int(sum(each["before"] for each in columns[0])),
                     *(int(sum(each["after"] for each in side)) for side in columns)])
        times += [(ours["us"], theirs["us"]) for ours, _, theirs in taken]
    if not times:
        raise Skip(f"needs shaders in {CORPUS}")
    bench.section.table(["Modules", "That all take", "Ours, ms", "More", "`-O`",
                         "Instructions in functions", "Ours leave", "More", "`-O`"], rows)
    own_total, peer_total = (sum(side) for side in zip(*times))
    bench.section.figure("Times as fast as `-O`, in all", peer_total / own_total, at_least=10)
    bench.section.figure(f"Times as fast as `-O`, mean of {len(times)} modules",
                         geometric_mean(theirs / ours for ours, theirs in times), at_least=10)


def run(bench: Bench) -> None:
    measure_growth(bench, f"--passes={PASSES}", {n: chained(bench, n) for n in SIZES})
    beside_peer(bench)
