"""What the conformance tests share: their arguments, and running the command."""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

SKIPPED = 77
DATA = Path(__file__).resolve().parent.parent / "data"


def program(path: str) -> Path:
    """Absolute, since a Path drops the ./ that keeps it from being looked up in PATH."""
    return Path(path).absolute()


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("command", type=program, help="the glsl-lower to test")
    parser.add_argument("--targets", default="interp", type=lambda names: names.split(","),
                        help="with commas between")
    return parser


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def call(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in words], capture_output=True, text=True,
                          check=False)


def check_call(*words: object) -> str:
    """Returns standard output, and ends the test if the program fails."""
    result = call(*words)
    if result.returncode != 0:
        sys.exit(f"{' '.join(result.args)}\nexit status {result.returncode}\n{result.stderr}")
    return result.stdout


def runnable(command: Path, targets: list[str]) -> list[str]:
    """Leaves out the x86 targets that this processor lacks."""
    kept = []
    for target in targets:
        result = call(command, "run", DATA / "kernels" / "hamming.ir", f"--target={target}")
        if result.returncode != 0 and "processor" in result.stderr:
            print(f"{target}: left out, since this processor cannot run it")
        else:
            kept.append(target)
    return kept or skip("this processor runs none of the targets")
