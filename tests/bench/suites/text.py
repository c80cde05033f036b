"""Reading, lowering and printing IR text, beside `gzip -1` on the same file.

The whole command runs `ldexp,bitcount` on straight-line IR in which one expression node in ten
needs lowering. Mesa's own pass is not packaged, so gzip is the yardstick. Measured once apart from
this suite, Mesa 20 took 12 times gzip's time, and 257 MB, on the smaller file.
"""
import machine
from harness import Bench, Command, need, usage


def run(bench: Bench) -> None:
    bench.section.peers += [f"gzip {machine.program_version('gzip')}"]
    rows = []
    for nodes in 200_000, 2_000_000:
        shader = bench.big_shader(nodes)
        lower: Command = [bench.command, "--passes=ldexp,bitcount", shader]
        gzip: Command = [need("gzip"), "-1", "-c", shader]
        ours, theirs = bench.best(lambda: usage(lower).cpu_seconds, lambda: usage(gzip).cpu_seconds)
        rows.append((nodes, ours * 1e3, theirs * 1e3, ours / theirs, usage(lower).peak_megabytes))

    bench.section.table(["Nodes", "Ours, ms", "`gzip -1`, ms", "Ratio", "Our peak, MB"], rows)
    small, large = rows
    bench.section.figure("Time over gzip's, on the smaller file", small[3], at_most=2.4)
    bench.section.figure("Peak on the smaller file, MB", small[4], at_most=100)
    bench.section.figure("Time for ten times the length", large[1] / small[1], at_most=12)
