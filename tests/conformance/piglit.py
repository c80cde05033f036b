"""Runs piglit's tests. All must pass but those that piglit-failures.txt explains, and those must
fail; none may be skipped. With --falsify it changes each test's last probe instead, and every test
must fail."""

import re
import sys
import tempfile
from pathlib import Path

from common import argument_parser, call, runnable, skip

LEAST_PASS_RATE = 0.98
FAILURES = Path(__file__).with_name("piglit-failures.txt")
PROBE = re.compile(r"^\s*(?:relative )?probe .*", re.MULTILINE)
NUMBER = re.compile(r"-?[\d.]+(?:e-?\d+)?")


def check_results(command: Path, options: list[str], files: list[Path], whole: bool) -> bool:
    result = call(command, "test", f"--expect-failures={FAILURES}", *options, *files)
    print(*options)
    print(result.stdout, result.stderr, sep="", end="")
    summary = re.search(r"^(\d+) passed, \d+ failed, 0 skipped$", result.stdout, re.MULTILINE)
    return (result.returncode == 0 and summary is not None
            and (not whole or int(summary[1]) >= LEAST_PASS_RATE * len(files)))


def falsify(text: str) -> str:
    """Moves the last probe's red by a half, or its counter by one."""
    probe = list(PROBE.finditer(text))[-1]
    numbers = list(NUMBER.finditer(probe[0]))
    if "counter" in probe[0]:
        number = numbers[1]
        wrong = str(int(number[0]) + 1)
    else:
        number = numbers[0 if " all " in probe[0] else 4 if " rect " in probe[0] else 2]
        wrong = str((float(number[0]) + 0.5) % 1)
    return text[:probe.start() + number.start()] + wrong + text[probe.start() + number.end():]


def check_falsified(command: Path, options: list[str], files: list[Path]) -> bool:
    known = {line.split()[0] for line in FAILURES.read_text().splitlines()}
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            text = file.read_text()
            if PROBE.search(text) and file.stem not in known:
                Path(folder, file.name).write_text(falsify(text))
        copies = sorted(Path(folder).iterdir())
        report = call(command, "test", "--verbose", *options, *copies).stdout
    caught = report.count("\n  observed: ")
    print(*re.findall(r"^(?:PASS|SKIP) .*", report, re.MULTILINE),
          f"{caught} of {len(copies)} falsified probes fail", sep="\n")
    return caught == len(copies)


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path, help="of .shader_test files")
    parser.add_argument("--every", type=int, default=1, help="run only every Nth test")
    parser.add_argument("--first", type=int, default=0, help="and start at this one")
    parser.add_argument("--falsify", action="store_true")
    arguments, options = parser.parse_known_args()

    files = sorted(arguments.folder.glob("*.shader_test"))
    if not files:
        skip(f"no tests in {arguments.folder}")
    files = files[arguments.first % arguments.every::arguments.every]
    results = []
    for target in runnable(arguments.command, arguments.targets):
        chosen = [f"--target={target}", *options]
        if arguments.falsify:
            results.append(check_falsified(arguments.command, chosen, files))
        else:
            results.append(check_results(arguments.command, chosen, files, arguments.every == 1))
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
