"""Runs piglit's tests on the interpreter, beside llvmpipe under piglit's own shader_runner."""
import os
import resource
import shutil
import subprocess
from pathlib import Path

from harness import ROOT, SHARED, Bench, Command, Skip, table, usage

# No display is needed, and no compiled shader may be left over from an earlier run.
LLVMPIPE = {"PIGLIT_PLATFORM": "surfaceless_egl", "LIBGL_ALWAYS_SOFTWARE": "1",
            "GALLIUM_DRIVER": "llvmpipe", "MESA_SHADER_CACHE_DISABLE": "true"}


def find_shader_runner() -> str:
    installed = map(str, Path("/usr/lib").glob("*/piglit/bin/shader_runner"))
    path = os.environ.get("SHADER_RUNNER") or shutil.which("shader_runner") or next(installed, None)
    if not path:
        raise Skip("needs shader_runner: see tests/conformance/drivers/fetch-shader-runner")
    return path


def children_cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def time_llvmpipe(runner: str, files: list[Path]) -> tuple[float, int]:
    """The CPU time and the number of passes, with a process for each test as piglit has it."""
    start = children_cpu_seconds()
    passed = 0
    for file in files:
        done = subprocess.run([runner, str(file), "-auto", "-fbo"], env={**os.environ, **LLVMPIPE},
                              capture_output=True, text=True, errors="replace")
        passed += '"result": "pass"' in done.stdout
    return children_cpu_seconds() - start, passed


def run(bench: Bench) -> None:
    files = sorted((SHARED / "corpus/piglit").glob("*.shader_test"))
    if not files:
        raise Skip(f"needs piglit's tests in {SHARED}/corpus/piglit")
    runner = find_shader_runner()
    failures = ROOT / "tests/conformance/piglit-failures.txt"
    command: Command = [bench.command, "test", "--target=interp",
                        f"--expect-failures={failures}", *files]

    (ours,) = bench.best(lambda: usage(command).cpu_seconds)
    theirs, passed = time_llvmpipe(runner, files)  # once, since it takes minutes
    table(["runner", "CPU seconds", f"passed, of {len(files)}"],
          [["glsl-lower test, interp", ours, len(files) - len(failures.read_text().splitlines())],
           ["shader_runner, llvmpipe", theirs, passed]])
    bench.goal("our time, as a share of llvmpipe's", ours / theirs, at_most=0.25)
