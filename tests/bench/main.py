"""Runs glsl-lower beside its peers, and prints the ratios."""
import argparse
import importlib
import os
import sys
from pathlib import Path

from harness import ROOT, Bench, Skip


def main() -> int:
    names = sorted(path.stem for path in (Path(__file__).parent / "suites").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE",
                        help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5, help="turns for each side (default: 5)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--mesa", type=Path, default=os.environ.get("MESA_PREFIX"),
                        help="the prefix of a second Mesa (default: $MESA_PREFIX)")
    parser.add_argument("--baseline", type=Path,
                        help="the build folder of another commit, for the suite 'baseline'")
    options = parser.parse_args()
    for name in set(options.suites) - set(names):
        parser.error(f"unknown suite '{name}'; there are {', '.join(names)}")

    bench = Bench(options.build.resolve(), options.rounds, options.mesa, options.baseline)
    for name in options.suites or names:
        suite = importlib.import_module(f"suites.{name}")
        print(f"\n## {name}: {(suite.__doc__ or '').splitlines()[0]}\n", flush=True)
        try:
            suite.run(bench)
        except Skip as reason:
            print(f"skipped: {reason}")
    if bench.missed:
        print("\nGoals missed: " + "; ".join(bench.missed))
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
