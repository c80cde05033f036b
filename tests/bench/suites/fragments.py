"""Fragment shaders with textures beside llvmpipe: how fast they draw, and first compile.

`render --target=avx2 --relaxed` draws [each shader](../tests/data/fragments) at 1280×720, after a
check at 320×180 that its picture is alike llvmpipe's. A compile runs from a parsed shader to
machine code. Two threads are timed by the wall clock. A constant colour shows the cost of
[the pixel loop](#tiles) alone.
"""
import json
import math
import sys
from pathlib import Path

import machine
from harness import LAVAPIPE_LIKE, ROOT, Bench, fields, geometric_mean, output, usage

sys.path.append(str(ROOT / "tests/conformance"))
import make_textures  # noqa: E402
import pictures  # noqa: E402
import png_files  # noqa: E402

SIZE = (1280, 720)
CHECKED_SIZE = (320, 180)  # Python compares the pictures
TEN_TIMES = (4048, 2277)


def mesas(bench: Bench) -> list[dict[str, str]]:
    """The environment that picks each installed llvmpipe, held to avx2's instructions."""
    choices = [LAVAPIPE_LIKE["avx2"]]
    if bench.other_mesa:
        vendor = bench.other_mesa / "share/glvnd/egl_vendor.d/50_mesa.json"
        choices.append({**choices[0], "LD_LIBRARY_PATH": str(bench.other_mesa / "lib"),
                        "__EGL_VENDOR_LIBRARY_FILENAMES": str(vendor)})
    return choices


class Shader:
    """One shader's best figures so far, by name."""

    def __init__(self, bench: Bench, source: Path, textures: str = "",
                 size: tuple[int, int] = SIZE, runs: int = 5) -> None:
        self.bench, self.source, self.name = bench, source, source.stem
        self.size, self.runs = size, runs  # in each round
        self.our_options, self.their_options = pictures.options_for(textures, bench.file(""))
        self.best: dict[str, float] = {}
        self.pictures: dict[tuple[int, int], Path] = {}  # ours, by size

    def record(self, name: str, value: float) -> None:
        self.best[name] = min(self.best.get(name, math.inf), value)

    def render(self, size: tuple[int, int], threads: int) -> dict[str, float]:
        """Writing a PNG takes longer than drawing it, so only the first picture of a size is
        written. Later ones must equal it."""
        if size in self.pictures:
            ending = [f"--compare={self.pictures[size]}", "--tolerance=0"]
        else:
            self.pictures[size] = self.bench.file(f"ours-{self.name}-{size[0]}.png")
            ending = ["-o", str(self.pictures[size])]
        used = usage([self.bench.command, "render", self.source, "--target=avx2", "--relaxed",
                      "--size=%dx%d" % size, f"--threads={threads}", f"--repeat={self.runs}",
                      "--stats", *self.our_options, *ending])
        return {**json.loads(used.stderr.splitlines()[-1]), "megabytes": used.peak_megabytes}

    def draw(self, size: tuple[int, int], env: dict[str, str], *more: str) -> dict[str, str]:
        peer = self.bench.peer("llvmpipe_draw", "-lEGL", "-lOpenGL", "-lpng")
        return fields(output([peer, "-s%dx%d" % size, f"-r{self.runs}", *more,
                              *self.their_options, self.source], env))

    def check(self) -> None:
        theirs = self.bench.file("llvmpipe.png")
        self.render(CHECKED_SIZE, 1)
        self.draw(CHECKED_SIZE, {}, f"-o{theirs}")
        mean, far = pictures.distance(png_files.read(self.pictures[CHECKED_SIZE]),
                                      png_files.read(theirs))
        if not pictures.is_alike(mean, far):
            raise RuntimeError(f"{self.name} is unlike llvmpipe's: mean {mean:.2f}, far {far:.2%}")

    def run_round(self) -> None:
        ours = self.render(self.size, 1)
        self.record("ours", ours["processor_ns_per_invocation"])
        self.record("our compile", ours["compile_us"] / 1000)
        self.record("our two", self.render(self.size, 2)["ns_per_invocation"])  # wall clock
        for env in mesas(self.bench):
            theirs = self.draw(self.size, env)
            self.record("theirs", float(theirs["ns_per_invocation"]))
            self.record("their compile", float(theirs["compile_ms"]) - float(theirs["link_ms"]))

    def speed(self) -> float:
        return self.best["theirs"] / self.best["ours"]


def listed_in(bench: Bench, folder: Path) -> list[Shader]:
    return [Shader(bench, *listed) for listed in pictures.shaders_in(folder).items()]


def measure(bench: Bench, title: str, shaders: list[Shader], goal: float,
            lowest: float = 1) -> None:
    for shader in shaders:
        shader.check()
    for _ in range(bench.rounds):
        for shader in shaders:
            shader.run_round()
    bench.section.table(
        [title, "ns a pixel", "llvmpipe", "Times as fast", "Ours on two threads",
         "First compile, ms", "llvmpipe"],
        [[s.name, s.best["ours"], s.best["theirs"], s.speed(), s.best["our two"],
          s.best["our compile"], s.best["their compile"]] for s in shaders])
    speeds = [shader.speed() for shader in shaders]
    if len(shaders) == 1:
        bench.section.figure(f"{title}: times as fast", speeds[0], at_least=goal)
        return
    bench.section.figure(f"{title}: times as fast, mean", geometric_mean(speeds), at_least=goal)
    bench.section.figure(f"{title}: times as fast, lowest", min(speeds), at_least=lowest)


def measure_growth(bench: Bench, shader: Shader) -> None:
    """Memory is the first round's, since the later ones also hold the picture to compare with."""
    shader.pictures.clear()
    pixels = [math.prod(size) for size in (SIZE, TEN_TIMES)]
    small, large = zip(*((shader.render(SIZE, 1), shader.render(TEN_TIMES, 1))
                         for _ in range(bench.rounds)))
    times = [count * min(run["processor_ns_per_invocation"] for run in runs)
             for count, runs in zip(pixels, (small, large))]
    further_bytes = 1e6 * (large[0]["megabytes"] - small[0]["megabytes"])
    bench.section.figure(f"{shader.name}: time for ten times the pixels", times[1] / times[0],
                         at_most=11)
    bench.section.figure(f"{shader.name}: bytes for each further pixel",
                         further_bytes / (pixels[1] - pixels[0]), at_most=4.5)


def run(bench: Bench) -> None:
    bench.section.peers += [machine.mesa("llvmpipe", bench.other_mesa)]
    if not bench.file("odd.png").exists():
        make_textures.write(bench.file(""))
    shaders, more = listed_in(bench, pictures.FRAGMENTS), pictures.FRAGMENTS / "more"
    measure(bench, "Main shaders", shaders, 1.7)
    measure(bench, "Further shaders", listed_in(bench, more), 1.7)
    measure(bench, "A constant", [Shader(bench, more / "constant.frag")], 1)
    measure_growth(bench, shaders[0])
