"""What the benchmark suites share: paths, peers, timing and tables.

A suite is a module in suites/ with a docstring and `def run(bench: Bench) -> None`.
"""
import json
import math
import os
import re
import shutil
import struct
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, Optional, Sequence, Union

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "tests/data/kernels"
SHARED = ROOT.parent / "shared"
INVOCATIONS = 1 << 20

Command = Sequence[Union[str, Path]]

# What makes lavapipe use the same instructions as each of our targets.
LAVAPIPE_LIKE: dict[str, dict[str, str]] = {
    "sse2": {"LP_NATIVE_VECTOR_WIDTH": "128", "GALLIUM_OVERRIDE_CPU_CAPS": "sse2"},
    "sse4.1": {"LP_NATIVE_VECTOR_WIDTH": "128", "GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1"},
    "avx2": {"LP_NATIVE_VECTOR_WIDTH": "256", "GALLIUM_OVERRIDE_CPU_CAPS": "avx"},
    "native": {},
}


class Skip(Exception):
    """A suite cannot run here; the message says what is missing."""


@dataclass
class Usage:
    """What a finished process used."""
    cpu_seconds: float
    peak_megabytes: float
    stderr: str


def geometric_mean(values: Iterable[float]) -> float:
    logarithms = [math.log(value) for value in values]
    return math.exp(sum(logarithms) / len(logarithms))


def need(program: str) -> str:
    path = shutil.which(program)
    if not path:
        raise Skip(f"needs {program}")
    return path


def output(command: Command, env: Optional[Mapping[str, str]] = None) -> str:
    """Runs a command that must succeed, and gives both of its streams."""
    done = subprocess.run(command, env={**os.environ, **(env or {})}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout}")
    return done.stdout


def usage(command: Command, env: Optional[Mapping[str, str]] = None) -> Usage:
    """Runs a command that must succeed, with its standard output thrown away."""
    # A child of this process would start with Python's own peak; one of `time` does not.
    child = subprocess.Popen([need("time"), "--format=%M", *command], text=True,
                             env={**os.environ, **(env or {})},
                             stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert child.stderr
    messages, _, kibibytes = child.stderr.read().rstrip("\n").rpartition("\n")
    _, status, used = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{messages}")
    return Usage(used.ru_utime + used.ru_stime, int(kibibytes) * 1024 / 1e6, messages)


def fields(text: str) -> dict[str, str]:
    """The name=value words that the peers print."""
    return dict(re.findall(r"(\w+)=(\S+)", text))


def checksum(path: Path) -> str:
    """A kernel's checksum, as peers/peer.h defines it."""
    value = 0xcbf29ce484222325
    for (word,) in struct.iter_unpack("<I", path.read_bytes()):
        value = (value ^ word) * 0x100000001b3 & 0xffffffffffffffff
    return f"{(value ^ value >> 32) & 0xffffffff:08x}"


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table."""
    cells = [list(heading)]
    cells += [[f"{c:.2f}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    widths = [max(len(row[i]) for row in cells) for i in range(len(heading))]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")
    print(flush=True)


def chart(path: Path, panels: Mapping[str, Mapping[str, float]]) -> None:
    """Draws bar charts side by side: for each title, ratios by name."""
    try:
        import matplotlib
        from matplotlib.figure import Figure
    except ImportError:
        print("the chart needs matplotlib (Debian: python3-matplotlib)")
        return
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": path.stem})
    count = max(map(len, panels.values()))
    figure = Figure(figsize=(9, 0.26 * count + 1), layout="tight")
    all_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, ratios) in zip(all_axes, panels.items()):
        largest = max(ratios.values())
        axes.bar_label(axes.barh(list(ratios), list(ratios.values()), color="#2f6fb0"),
                       fmt="%.1f" if largest < 30 else "%.0f", padding=3)
        axes.axvline(1, color="#555555", linewidth=0.8)
        axes.set(title=title, ylim=(count - 0.4, -0.6), xlim=(0, 1.12 * largest))
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})
    print(f"chart: {path}\n", flush=True)


@dataclass
class Bench:
    build: Path
    rounds: int
    other_mesa: Optional[Path]  # the prefix of a second Mesa, for the faster of two lavapipes
    baseline: Optional[Path]  # the build folder of another commit
    missed: list[str] = field(default_factory=list)

    @property
    def command(self) -> Path:
        return self.build / "glsl-lower"

    def file(self, name: str) -> Path:
        """A path for a file that the benchmark makes."""
        folder = self.build / "bench"
        folder.mkdir(exist_ok=True)
        return folder / name

    def stats(self, *arguments: Union[str, Path]) -> dict[str, Any]:
        """Runs glsl-lower with --stats, and gives its figures."""
        messages = usage([self.command, *arguments, "--stats"]).stderr
        figures: dict[str, Any] = json.loads(messages.splitlines()[-1])
        return figures

    def best(self, *measures: Callable[[], float]) -> list[float]:
        """Runs the measures in turns, and gives the smallest result of each."""
        rounds = [[measure() for measure in measures] for _ in range(self.rounds)]
        return [min(results) for results in zip(*rounds)]

    def goal(self, what: str, value: float, *, at_least: float = -math.inf,
             at_most: float = math.inf) -> None:
        """Prints a figure beside its goal."""
        bound = f"at least {at_least:g}" if at_least > -math.inf else f"at most {at_most:g}"
        is_met = at_least <= value <= at_most
        print(f"{what}: {value:.2f} (goal: {bound}){'' if is_met else '  MISSED'}", flush=True)
        if not is_met:
            self.missed.append(what)

    def peer(self, name: str, *flags: str, compiler: str = "cc") -> Path:
        """Builds a program of peers/."""
        suffix = "cpp" if compiler == "c++" else "c"
        program, source = self.file(name), ROOT / "tests/bench/peers" / f"{name}.{suffix}"
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            output([need(compiler), "-O2", source, "-o", program, *flags, "-lm"])
        return program

    def spirv(self, source: Path) -> Path:
        """A GLSL kernel as glslang compiles it for Vulkan."""
        module = self.file(source.name + ".spv")
        if not module.exists() or module.stat().st_mtime < source.stat().st_mtime:
            output([need("glslangValidator"), "-V", source, "-o", module])
        return module

    def big_shader(self, nodes: int) -> Path:
        """Straight-line IR with this many expression nodes."""
        path = self.file(f"big-{nodes}.ir")
        if not path.exists():
            path.write_text(output(["python3", ROOT / "tests/bench/big-shader.py", str(nodes)]))
        return path

    def kernel_input(self) -> Path:
        """The kernels' input, as peers/peer.h defines it."""
        path = self.file("input.bin")
        if not path.exists():
            mask = 0xffffffffffffffff
            words = []
            for i in range(1, 4 * INVOCATIONS + 1):
                z = i * 0x9e3779b97f4a7c15 & mask
                z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9 & mask
                z = (z ^ z >> 27) * 0x94d049bb133111eb & mask
                words.append((z ^ z >> 31) >> 32)
            path.write_bytes(struct.pack(f"<{len(words)}I", *words))
        return path

    def ours(self, target: str, shader: Path, *arguments: str, passes: str = "",
             build: Optional[Path] = None) -> dict[str, str]:
        """Compiles a kernel and runs it, as the peers do, with this build's library or another's.
        The result has compile_ms, and for a processor ns_per_invocation and checksum."""
        program = self.peer("our_run", f"-I{ROOT / 'include'}", f"-L{self.build / 'src'}",
                            "-lglsl-lower")
        command: Command = [program, target, passes, "-w", self.spirv(KERNELS / "baseline.comp"),
                            *arguments, shader]
        return fields(output(command, {"LD_LIBRARY_PATH": str((build or self.build) / "src")}))

    def lavapipes(self, module: Path, like: str, *arguments: str) -> list[dict[str, str]]:
        """Runs a kernel on each installed lavapipe, on one thread and with the instructions of
        our target `like`. Each result has compile_ms, ns_per_invocation and checksum."""
        prefixes = [Path("/usr")] + ([self.other_mesa] if self.other_mesa else [])
        drivers = [icd for prefix in prefixes
                   for icd in prefix.glob("share/vulkan/icd.d/lvp_icd*x86_64.json")]
        if not drivers:
            raise Skip("needs lavapipe (Debian: mesa-vulkan-drivers, libvulkan-dev)")
        command: Command = [self.peer("lavapipe_run", "-lvulkan"),
                            "-w", self.spirv(KERNELS / "baseline.comp"), *arguments, module]
        return [fields(output(command, {**LAVAPIPE_LIKE[like], "VK_ICD_FILENAMES": str(icd)}))
                for icd in drivers]
