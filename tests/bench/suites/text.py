"""Reading, lowering and printing IR text, beside gzip -1 on the same file."""
from harness import Bench, Command, need, table, usage


def run(bench: Bench) -> None:
    rows = []
    for nodes in 200_000, 2_000_000:
        shader = bench.big_shader(nodes)
        lower: Command = [bench.command, "--passes=ldexp,bitcount", shader]
        gzip: Command = [need("gzip"), "-1", "-c", shader]
        ours, theirs = bench.best(lambda: usage(lower).cpu_seconds, lambda: usage(gzip).cpu_seconds)
        rows.append((nodes, ours * 1e3, theirs * 1e3, ours / theirs, usage(lower).peak_megabytes))

    table(["nodes", "glsl-lower, ms", "gzip -1, ms", "ratio", "peak, MB"], rows)
    small, large = rows
    bench.goal("time over gzip's", small[3], at_most=2.4)
    bench.goal("peak MB", small[4], at_most=100)
    bench.goal("time for ten times the input", large[1] / small[1], at_most=12)
