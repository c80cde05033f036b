"""`glsl-lower test` beside piglit's own `shader_runner` on llvmpipe, and on all of Debian's piglit.

The sample is the 500 files with the lowest seeded hashes. `shader_runner` has no shader cache, and
runs once. It takes all tests that need one kind of context in one process, and starts again if a
test ends it. All of piglit runs once too, with a worker for each core: the time is their sum, and
the peak that of the largest process.
"""
import os
import re
import resource
import runpy
import subprocess
from pathlib import Path

import machine
from harness import ROOT, Bench, Command, Skip, need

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


def run_ours(bench: Bench, paths: list[Path], workers: int) -> tuple[float, list[int], float]:
    """The processor time; the passes, failures and skips; the megabytes of the largest process."""
    start = processor_seconds()
    report = printed([need("time"), "--quiet", "--format=%M", bench.command, "test",
                      f"--threads={workers}", *paths])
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

    ours, our_totals, _ = min(run_ours(bench, sample, 1) for _ in range(bench.rounds))
    theirs, their_totals = run_theirs(runner, sample)
    bench.section.peers += [machine.mesa("llvmpipe")]
    bench.section.figure("Times as fast as `shader_runner`", theirs / ours, at_least=20)

    seconds, totals, megabytes = run_ours(bench, [folder], os.cpu_count() or 1)
    bench.section.figure("Peak on all of piglit, MB", megabytes)
    bench.section.table(["Runner", "Files", "Seconds", "Passed", "Failed", "Skipped"],
                        [["`shader_runner`", len(sample), theirs, *their_totals],
                         ["`glsl-lower test`", len(sample), ours, *our_totals],
                         ["`glsl-lower test`", len(names), seconds, *totals]])
