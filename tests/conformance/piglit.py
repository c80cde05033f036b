"""Runs piglit's shader tests. Exactly those in piglit-failures.txt may fail, and a test may be
skipped only for a requirement in piglit-skips.txt. Options that are not known here go to
`glsl-lower test`."""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from common import argument_parser, runnable, skip
from piglit_falsify import Falsified, falsify
from piglit_files import (HOW_TO_FETCH, SUFFIX, find_folder, find_tests, is_generated, is_in_sample,
                          is_whole)

FAILURES = Path(__file__).resolve().with_name("piglit-failures.txt")
SKIPS = FAILURES.with_name("piglit-skips.txt")
# The ways through a rewritten shader. Each has a list of what else fails there.
ROUTES = {"patched": ["--passes=exact", "--via-spirv"], "written-as-glsl": ["--via-writer=glsl"],
          "written-as-spirv": ["--via-writer=spirv"]}
UNEXPLAINED = "# UNEXPLAINED"
LEAST_PASSES = 34000
LEAST_HAND_WRITTEN_SHARE = 0.8
FILES_IN_A_CALL = 8000
BYTES_OF_COPIES = 256 << 20
RESULT = re.compile(r"^(X?)(PASS|FAIL|SKIP) (\S+\.shader_test)(?::(\d+))?:? ?(.*(?:\n  .*)*)", re.M)


@dataclass
class Result:
    is_listed: bool
    verdict: str
    line: int
    message: str

    @property
    def requirement(self) -> str:
        return self.message.split("\n")[0].removeprefix("the test requires ")


Results = dict[str, Result]


def run(command: Path, options: list[str], folder: Path, names: list[str]) -> Results:
    results = {}
    for start in range(0, len(names), FILES_IN_A_CALL):
        done = subprocess.run(
            [command, "test", "--verbose", *options, *names[start:start + FILES_IN_A_CALL]],
            cwd=folder, stdout=subprocess.PIPE, text=True, errors="replace")
        found = {name: Result(bool(listed), verdict, int(line or 0), message)
                 for listed, verdict, name, line, message in RESULT.findall(done.stdout)}
        if done.returncode != any(map(is_surprise, found.values())):
            sys.exit(f"glsl-lower ended with status {done.returncode}")
        results |= found
    if list(results) != names:
        sys.exit("the report does not name every test")
    return results


def is_surprise(result: Result) -> bool:
    return result.verdict == ("PASS" if result.is_listed else "FAIL")


def processor_seconds() -> float:
    return os.times().children_user + os.times().children_system


def complain(problems: list[str]) -> bool:
    print(*(problem + "\n" for problem in problems), sep="", end="", flush=True)
    return not problems


# ---- The lists ----

def list_for_route(route: str) -> str:
    """A name with a minus before it passes there, though it is in the common list."""
    own = FAILURES.with_stem(f"{FAILURES.stem}-{route}").read_text().splitlines()
    common = [line for line in FAILURES.read_text().splitlines() if f"-{line}" not in own]
    return "\n".join([*common, "", *(line for line in own if not line.startswith("-"))])


def count_skips(results: Results) -> str:
    counts = Counter(r.requirement for r in results.values() if r.verdict == "SKIP")
    return "".join(f"{count:5} {requirement}\n" for requirement, count in counts.most_common())


def record(results: Results) -> None:
    """Drops the listed tests that do not fail, and adds the other failures by their messages."""
    mended = {name.removesuffix(SUFFIX) for name, r in results.items() if r.verdict != "FAIL"}
    groups = [[line for line in group.splitlines() if line not in mended]
              for group in FAILURES.read_text().split("\n\n")]
    new = defaultdict(list)
    for name, result in results.items():
        if result.verdict == "FAIL" and not result.is_listed:
            cause = re.sub(r"\b\d[\d.]*", "N", result.message.split("\n")[0])
            new[cause].append(name.removesuffix(SUFFIX))
        result.is_listed = result.verdict == "FAIL"
    groups += [[f"{UNEXPLAINED} {cause}", *names] for cause, names in sorted(new.items())]
    FAILURES.write_text("\n".join("\n".join(group) + "\n" for group in groups if len(group) > 1))
    SKIPS.write_text(count_skips(results))


def check_lists(results: Results) -> bool:
    lacking = {line.split(None, 1)[1] for line in SKIPS.read_text().splitlines()}
    return complain([
        f"{'X' * r.is_listed}{r.verdict} {name}:{r.line}: {r.message}"
        for name, r in results.items()
        if is_surprise(r) or r.verdict == "SKIP" and r.requirement not in lacking])


def check_goals(results: Results) -> bool:
    hand_written = [r.verdict for name, r in results.items() if not is_generated(name)]
    share = hand_written.count("PASS") / len(hand_written)
    passes = sum(r.verdict == "PASS" for r in results.values())
    print(f"{passes} of {len(results)} pass (goal: {LEAST_PASSES})",
          f"{hand_written.count('PASS')} of the {len(hand_written)} hand-written ones: {share:.1%} "
          f"(goal: {LEAST_HAND_WRITTEN_SHARE:.0%})", "Skips by requirement:", count_skips(results),
          sep="\n")
    return passes >= LEAST_PASSES and share >= LEAST_HAND_WRITTEN_SHARE


# ---- The runs ----

@dataclass
class Piglit:
    command: Path
    folder: Path
    records: bool
    failures: Path
    first: Results | None = None

    def check(self, options: list[str], names: list[str]) -> bool:
        """Each run must agree with the lists, and with the first run."""
        print("==", *options, flush=True)
        start = processor_seconds()
        results = run(self.command, [f"--expect-failures={self.failures}", *options], self.folder,
                      names)
        if self.records and not self.first:
            record(results)
        first = self.first = self.first or results
        totals = Counter(result.verdict for result in results.values())
        print(f"{totals['PASS']} passed, {totals['FAIL']} failed, {totals['SKIP']} skipped, "
              f"in {processor_seconds() - start:.1f} s of processor time")
        return check_lists(results) & complain([
            f"{name}: {r.verdict}, but {first[name].verdict} in the first run"
            for name, r in results.items() if r.verdict != first[name].verdict])

    def falsified_batches(self, names: list[str]) -> Iterator[dict[str, Falsified]]:
        batch, size = {}, 0
        for name in names:
            for i, copy in enumerate(falsify((self.folder / name).read_bytes())):
                batch[f"{i}/{name}"] = copy
                size += len(copy.text)
            if size > BYTES_OF_COPIES:
                yield batch
                batch, size = {}, 0
        yield batch

    def check_falsified(self, options: list[str], names: list[str], shows_errors: bool) -> bool:
        """A copy must fail at the changed line, or for a link error with an error that we found."""
        print("== falsified", *options, flush=True)
        if self.first:
            names = [name for name in names if self.first[name].verdict == "PASS"]
        caught, missed = Counter(), []
        for batch in self.falsified_batches(names):
            with tempfile.TemporaryDirectory() as copies:
                for name, copy in batch.items():
                    Path(copies, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(copies, name).write_bytes(copy.text)
                results = run(self.command, [f"--expect-failures={self.failures}", *options],
                              Path(copies), list(batch))
            for name, r in results.items():
                if r.is_listed or r.verdict == "SKIP":
                    continue
                line = batch[name].line
                if r.verdict == "FAIL" and (r.line == line and "observed" in r.message if line else
                                            not re.search("not supported|cannot run", r.message)):
                    caught["probes and queries" if line else "link errors"] += 1
                else:
                    missed.append(f"{name[2:]}:{line}: falsified, it gives {r}")
                if shows_errors and not line:
                    print(f"{name[2:]}:{r.line}: {r.message}")
        print(*(f"{count} {kind}" for kind, count in caught.items()), f"fail; {len(missed)} do not")
        return complain(missed) and bool(caught)


def main(scratch: Path) -> bool:
    parser = argument_parser(__doc__)
    parser.set_defaults(targets=["host"])
    parser.add_argument("folder", type=Path, nargs="?", default=find_folder(),
                        help="of .shader_test files (default: Debian's piglit)")
    parser.add_argument("--sample", action="store_true", help="of the generated tests")
    parser.add_argument("--every", type=int, default=1, help="run only every Nth test")
    parser.add_argument("--first", type=int, default=0, help="and start at this one")
    parser.add_argument("--route", choices=ROUTES, help="run the shaders as they are rewritten")
    parser.add_argument("--falsify", action="store_true", help="run untrue copies instead")
    parser.add_argument("--link-errors", action="store_true", help="print those that they show")
    parser.add_argument("--everything", action="store_true",
                        help="go on with interp, exact, gfx9 on every tenth, and --falsify")
    parser.add_argument("--record", action="store_true", help="rewrite both lists by the first run")
    arguments, options = parser.parse_known_args()

    names = find_tests(arguments.folder) if arguments.folder else []
    if not names:
        skip(f"no tests in {arguments.folder}" if arguments.folder else HOW_TO_FETCH)
    names = list(filter(is_in_sample, names)) if arguments.sample else names
    names = names[arguments.first % arguments.every::arguments.every]
    is_all = arguments.every == 1 and is_whole(names) and not (arguments.falsify or arguments.route)
    if arguments.record and not is_all:
        parser.error("--record needs a run of all of piglit")

    piglit = Piglit(arguments.command, arguments.folder, arguments.record, FAILURES)
    if arguments.route:
        options += ROUTES[arguments.route]
        piglit.failures = scratch / FAILURES.name
        piglit.failures.write_text(list_for_route(arguments.route))
    ways = [[f"--target={t}", *options] for t in runnable(arguments.command, arguments.targets)]
    if arguments.falsify:
        return all([piglit.check_falsified(way, names, arguments.link_errors) for way in ways])
    checks = [piglit.check(way, names) for way in ways]
    if is_all:
        checks.append(check_goals(piglit.first))
    if arguments.everything:
        checks += [piglit.check([*options, "--target=interp"], names),
                   piglit.check([*options, "--passes=exact"], names),
                   piglit.check([*options, "--target=gfx9"], names[::10]),
                   piglit.check_falsified(options, names, arguments.link_errors)]
    if UNEXPLAINED in FAILURES.read_text():
        checks.append(complain([f"{FAILURES.name} has failures without a cause"]))
    return all(checks)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(not main(Path(temporary)))
