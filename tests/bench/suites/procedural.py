"""Fragment shaders without textures beside llvmpipe: ray marchers, a path tracer and noise.

[The shaders](../tests/data/fragments/procedural) are drawn at 640×360, by the method of
[fragments](#fragments). They are our own, and the choice of
[how many vectors run in step](back-end.md#interleaving) was fitted on them and on the kernels.
"""
import charts
import machine
from harness import ROOT, Bench
from suites.fragments import Shader, measure

SIZE = (640, 360)


def run(bench: Bench) -> None:
    bench.section.peers += [machine.mesa("llvmpipe", bench.other_mesa)]
    sources = sorted((ROOT / "tests/data/fragments/procedural").glob("*.frag"))
    shaders = [Shader(bench, source, size=SIZE, runs=2) for source in sources]
    measure(bench, "Shaders", shaders, goal=2, lowest=1.1)
    bench.section.chart = charts.bars(
        {"Draws this many times as fast as llvmpipe": {s.name: s.speed() for s in shaders}})
