"""SPIR-V to GLSL beside SPIRV-Cross's library, and its growth with the shader."""
import shutil
import subprocess
from pathlib import Path
from typing import Callable

from harness import ROOT, SHARED, Bench, Skip, fields, geometric_mean, output, table

CORPUS = SHARED / "corpus"
FOLDERS = ["glsl", "ggml", "programs/glsl", "programs/dxc", "programs/slang"]
HEAD = "#version 450\nlayout(location = 0) flat in uint x;\nlayout(location = 0) out uint o;\n"
LENGTH = 2000

# Shaders that are long in different ways.
SHAPES: dict[str, Callable[[int], str]] = {
    "arithmetic": lambda n: "void main() { o = x;" + "o = o * x + (o >> 3);" * n + "}",
    "branches": lambda n: "void main() { o = 0u;" + "if (x > o) o += 1u;" * n + "}",
    "loops": lambda n: "void main() { o = 0u;" + "for (uint i = 0u; i < x; i++) o += i;" * n + "}",
    "like-named locals": lambda n: "void main() { o = x;" + "{ uint t = o + x; o ^= t; }" * n + "}",
    # Fewer, since glslang takes minutes for 20,000.
    "functions": lambda n: (
        "".join(f"uint f{i}(uint p) {{ return p + {i}u; }}" for i in range(n // 5))
        + "void main() { o = x;" + "".join(f"o = f{i}(o);" for i in range(n // 5)) + "}"),
}


class Writers:
    def __init__(self, bench: Bench) -> None:
        if not Path("/usr/include/spirv_cross/spirv_cross_c.h").exists():
            raise Skip("needs SPIRV-Cross's library (Debian: libspirv-cross-c-shared-dev)")
        self.libraries = {"LD_LIBRARY_PATH": str(bench.build / "src")}
        self.program = bench.peer("glsl_out", f"-I{ROOT / 'include'}", f"-L{bench.build / 'src'}",
                                  "-lglsl-lower", "-lspirv-cross-c-shared")

    def microseconds(self, side: str, module: Path) -> float:
        """0 if that side refuses the module, or if the peer crashes on it."""
        try:
            figures = fields(output([self.program, side, module], self.libraries))
        except RuntimeError:
            if side == "ours":
                raise
            return 0
        return float(figures["write_us"]) if int(figures["bytes"]) else 0

    def first_run(self, module: Path, figure: str) -> float:
        """Later runs of a short module would find their memory mapped, and of a long one not."""
        figures = fields(output([self.program, "ours", module], self.libraries))
        if not int(figures["bytes"]):
            raise RuntimeError(f"{module} is refused")
        return float(figures[figure])


def modules_of(bench: Bench, name: str) -> list[Path]:
    """Sources that do not compile alone are left out."""
    sources = [path for path in sorted((CORPUS / name).glob("*")) if path.suffix != ".tsv"]
    if all(path.suffix == ".spv" for path in sources):
        return sources
    folder = bench.file(name.replace("/", "-"))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    subprocess.run([bench.command, "--emit=spirv", "--auto-locations", *sources, "-o", folder],
                   stderr=subprocess.DEVNULL)
    modules = sorted(folder.iterdir())
    if not modules:
        raise RuntimeError(f"nothing in {name} compiles")
    return modules


def beside_peer(bench: Bench, writers: Writers) -> None:
    rows: list[list[object]] = []
    ratios: list[float] = []
    for name in FOLDERS:
        times = [bench.best(lambda: writers.microseconds("ours", module),
                            lambda: writers.microseconds("cross", module))
                 for module in modules_of(bench, name)]
        if both := [pair for pair in times if all(pair)]:
            ours, theirs = (geometric_mean(side) for side in zip(*both))
            rows.append([name, f"{len(both)} of {len(times)}", ours, theirs, theirs / ours])
            ratios += [cross / own for own, cross in both]
    if not ratios:
        raise Skip(f"needs shaders in {CORPUS}")
    table(["folder", "modules that both take", "ours, us", "SPIRV-Cross, us", "ratio"], rows)
    bench.goal("speed over SPIRV-Cross's, geometric mean", geometric_mean(ratios), at_least=10)


def shaped(bench: Bench, name: str, length: int) -> Path:
    source = bench.file(f"{name.split()[0]}-{length}.frag")
    text = HEAD + SHAPES[name](length)
    if not source.exists() or source.read_text() != text:
        source.write_text(text)
    return bench.spirv(source)


def growth(bench: Bench, writers: Writers) -> None:
    rows: list[tuple[str, float, float, float, float]] = []
    for name in SHAPES:
        short, long = shaped(bench, name, LENGTH), shaped(bench, name, 10 * LENGTH)
        times = bench.best(lambda: writers.first_run(short, "first_us"),
                           lambda: writers.first_run(long, "first_us"))
        peaks = [writers.first_run(module, "kib") * 1024 / 1e6 for module in (short, long)]
        rows.append((name, times[1] / 1000, times[1] / times[0], peaks[1], peaks[1] / peaks[0]))
    table(["shape", "long, ms", "over short", "long, MB", "over short"], rows)
    bench.goal("time for ten times the length, at worst", max(r[2] for r in rows), at_most=12)
    bench.goal("memory for ten times the length, at worst", max(r[4] for r in rows), at_most=12)


def run(bench: Bench) -> None:
    writers = Writers(bench)
    growth(bench, writers)
    beside_peer(bench, writers)
