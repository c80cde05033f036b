"""Runs glsl-lower beside its peers, and writes each suite's section of docs/figures.md."""
import argparse
import importlib
import os
import sys
import time
import traceback
from pathlib import Path

import machine
import page
from harness import ROOT, Bench, Skip
from section import Section

PAGE = ROOT / "docs/figures.md"
ON_THE_PAGE = ["x86", "procedural", "fragments", "amdgpu", "size", "piglit", "glsl_out", "spirv",
               "tidy", "fp64", "fft", "vulkan_layer", "layer", "tiles", "text", "passes", "shape",
               "compile_time"]
SUITES = [*ON_THE_PAGE, "baseline"]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE",
                        help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5, help="turns for each side (default: 5)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--mesa", type=Path, default=os.environ.get("MESA_PREFIX") or None,
                        help="the prefix of a second Mesa (default: $MESA_PREFIX)")
    parser.add_argument("--baseline", type=Path,
                        help="another commit's build folder, for 'baseline', which only prints")
    options = parser.parse_args()
    for name in set(options.suites) - set(SUITES):
        parser.error(f"unknown suite '{name}'; there are {', '.join(SUITES)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.mesa and not (options.mesa / "share/vulkan/icd.d").is_dir():
        parser.error(f"{options.mesa} is not the prefix of a Mesa: it has no share/vulkan/icd.d")
    return options


def run_suite(name: str, options: argparse.Namespace) -> list[str]:
    """Gives what went wrong. Only a suite that gets to its end changes the page."""
    suite = importlib.import_module(f"suites.{name}")
    section = Section(name, suite.__doc__ or "", options.rounds)
    print(f"\n## {name}: {section.method.splitlines()[0]}\n", flush=True)
    bench = Bench(options.build.resolve(), options.rounds, options.mesa, options.baseline, section)
    try:
        suite.run(bench)
    except Skip as reason:
        print(f"skipped: {reason}")
        return []
    except Exception:
        traceback.print_exc()
        return [f"{name} FAILED"]
    if name in ON_THE_PAGE:
        page.replace(PAGE, section, machine.describe(bench.build), ON_THE_PAGE)
    return [f"{name} missed a goal: {what}" for what in section.missed()]


def main() -> int:
    options = parse_options()
    faults = []
    for name in options.suites or SUITES:
        start = time.monotonic()
        faults += run_suite(name, options)
        print(f"({name} took {time.monotonic() - start:.0f} s)", flush=True)
    print("", *faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
