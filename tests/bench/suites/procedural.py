"""Ray marchers, a path tracer, noise and the like through `render`, beside llvmpipe.

The method is that of the suite `fragments`. The chart goes to procedural.svg in the build folder's
bench/.
"""
from harness import ROOT, Bench, chart
from suites.fragments import Shader, measure

SIZE = (640, 360)


def run(bench: Bench) -> None:
    sources = sorted((ROOT / "tests/data/fragments/procedural").glob("*.frag"))
    shaders = [Shader(bench, source, size=SIZE, runs=2) for source in sources]
    measure(bench, "procedural shaders", shaders, goal=2, lowest=1.1)
    chart(bench.file("procedural.svg"),
          {"Draws this many times as fast as llvmpipe": {s.name: s.speed() for s in shaders}})
