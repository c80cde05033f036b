"""What the benchmark suites share: paths, inputs, peers and timing.

A suite is a module in suites/ with `def run(bench: Bench) -> None`, which fills `bench.section`.
Its docstring goes into docs/figures.md as it is: a line on what is measured, and then the method.
"""
import json
import math
import os
import re
import shutil
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, Optional, Sequence, Union

from section import Section

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "tests/data/kernels"
SHARED = ROOT.parent / "shared"
INVOCATIONS = 1 << 20
SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")

# In the build folder.
GL_LAYER = "src/layer/libglsl-lower-gl.so"
VULKAN_LAYER = "src/layer/vulkan/libVkLayer_glsl_lower.so"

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


@dataclass
class Bench:
    build: Path
    rounds: int
    other_mesa: Optional[Path]  # the prefix of a second Mesa, for the faster of two lavapipes
    baseline: Optional[Path]  # the build folder of another commit
    section: Section

    @property
    def command(self) -> Path:
        return self.build / "glsl-lower"

    def file(self, name: str) -> Path:
        """A path for a file that the benchmark makes."""
        folder = self.build / "bench"
        folder.mkdir(exist_ok=True)
        return folder / name

    def written(self, name: str, text: str) -> Path:
        """A file with this text. One that has it already keeps its date, and so its SPIR-V."""
        path = self.file(name)
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
        return path

    def stats(self, *arguments: Union[str, Path]) -> dict[str, Any]:
        """Runs glsl-lower with --stats, and gives its figures."""
        messages = usage([self.command, *arguments, "--stats"]).stderr
        figures: dict[str, Any] = json.loads(messages.splitlines()[-1])
        return figures

    def best(self, *measures: Callable[[], float]) -> list[float]:
        """Runs the measures in turns, and gives the smallest result of each."""
        rounds = [[measure() for measure in measures] for _ in range(self.rounds)]
        return [min(results) for results in zip(*rounds)]

    def least_usage(self, *arguments: Union[str, Path]) -> tuple[float, float]:
        """Runs glsl-lower once in each round, and gives its least seconds and megabytes."""
        runs = [usage([self.command, *arguments]) for _ in range(self.rounds)]
        return min(run.cpu_seconds for run in runs), min(run.peak_megabytes for run in runs)

    def link_flags(self) -> list[str]:
        """For a program of peers/ that calls our library."""
        return [f"-I{ROOT / 'include'}", f"-L{self.build / 'src'}", "-lglsl-lower"]

    def libraries(self, build: Optional[Path] = None) -> dict[str, str]:
        """The environment in which such a program takes this build's library, or another's."""
        return {"LD_LIBRARY_PATH": str((build or self.build) / "src")}

    def peer(self, name: str, *flags: str, compiler: str = "cc") -> Path:
        """Builds a program of peers/."""
        suffix = "cpp" if compiler == "c++" else "c"
        program, source = self.file(name), ROOT / "tests/bench/peers" / f"{name}.{suffix}"
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            output([need(compiler), "-O2", source, "-o", program, *flags, "-lm"])
        return program

    def spirv(self, source: Path) -> Path:
        """A GLSL shader as glslang compiles it for Vulkan."""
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
        program = self.peer("our_run", *self.link_flags())
        command: Command = [program, target, passes, "-w", self.spirv(KERNELS / "baseline.comp"),
                            *arguments, shader]
        return fields(output(command, self.libraries(build)))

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
