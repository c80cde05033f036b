"""Runs a seeded sample of piglit beside piglit's own shader_runner on llvmpipe, and then all of it.

Each side has one thread, and as many tests in a process as it can take.
"""
import os
import re
import resource
import runpy
import subprocess
from pathlib import Path

from harness import ROOT, Bench, Command, Skip, need, table

FILES = runpy.run_path(str(ROOT / "tests/conformance/piglit_files.py"))
SAMPLE_SIZE = 500

# No display is needed, and no compiled shader may be left over from an earlier run.
LLVMPIPE = {"PIGLIT_PLATFORM": "surfaceless_egl", "LIBGL_ALWAYS_SOFTWARE": "1",
            "GALLIUM_DRIVER": "llvmpipe", "MESA_SHADER_CACHE_DISABLE": "true",
            "LP_NUM_THREADS": "0"}


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def printed(command: Command) -> str:
    """Both streams, whatever the exit status."""
    return subprocess.run(command, env={**os.environ, **LLVMPIPE}, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def run_ours(bench: Bench, paths: list[Path]) -> tuple[float, list[int], float]:
    """The processor time; the passes, failures and skips; the megabytes of the largest process."""
    start = processor_seconds()
    report = printed([need("time"), "--quiet", "--format=%M", bench.command, "test", "--threads=1",
                      *paths])
    found = re.search(r"(\d+) passed, (\d+) failed, (\d+) skipped\n(\d+)\n\Z", report)
    if not found:
        raise RuntimeError(f"glsl-lower test gave no totals:\n{report[-1000:]}")
    *totals, kibibytes = map(int, found.groups())
    return processor_seconds() - start, totals, kibibytes * 1024 / 1e6


def context_of(test: Path) -> list[bytes]:
    """What decides the kind of context. shader_runner is slow to change that."""
    return sorted(re.findall(rb"^(?:GL(?:SL)? [^\n]*|SIZE.*|depthbuffer)", test.read_bytes(), re.M))


def run_theirs(runner: str, tests: list[Path]) -> tuple[float, list[int]]:
    """A failure or a skip may end shader_runner. It is then started again at the next test."""
    groups: dict[bytes, list[Path]] = {}
    for test in tests:
        groups.setdefault(b"\n".join(context_of(test)), []).append(test)
    verdicts: list[str] = []
    start = processor_seconds()
    for left in groups.values():
        while left:
            output = printed([runner, *left, "-auto", "-fbo", "-report-subtests"])
            found = re.findall(r'^PIGLIT: {"subtest": {".*" *: "(\w+)"', output, re.M)
            if len(found) < len(left):
                found += re.findall(r'^PIGLIT: {"result": "(\w+)"', output, re.M)[:1] or ["crash"]
            verdicts += found
            left = left[len(found):]
    passes, skips = verdicts.count("pass"), verdicts.count("skip")
    return processor_seconds() - start, [passes, len(tests) - passes - skips, skips]


def run(bench: Bench) -> None:
    folder, runner = FILES["find_folder"](), FILES["find_shader_runner"]()
    names = FILES["find_tests"](folder) if folder else []
    if not runner or not FILES["is_whole"](names):
        raise Skip(f"needs all of piglit: {FILES['HOW_TO_FETCH']} --all")
    sample = [folder / name for name in sorted(sorted(names, key=FILES["rank"])[:SAMPLE_SIZE])]

    ours, our_totals, _ = min(run_ours(bench, sample) for _ in range(bench.rounds))
    theirs, their_totals = run_theirs(runner, sample)  # once, since it takes minutes
    table([f"{len(sample)} files", "processor seconds", "passed", "failed", "skipped"],
          [["glsl-lower test", ours, *our_totals],
           ["shader_runner on llvmpipe", theirs, *their_totals]])
    bench.goal("times as fast as shader_runner", theirs / ours, at_least=20)

    seconds, totals, megabytes = run_ours(bench, [folder])
    table([f"{len(names)} files", "processor seconds", "passed", "failed", "skipped", "peak MB"],
          [["glsl-lower test", seconds, *totals, megabytes]])
