#!/usr/bin/env python3
"""Proves what ships. Settles each obligation that the committed records lack, and records it.

A prover is a folder beside this file. Its obligations.py has a function `obligations(build)` that
lists them from what is in the build folder, without a solver, and its record.txt is the record.
"""
import argparse
import importlib
import os
import sys
from pathlib import Path

import solvers
from record import Obligation, Record, attempt

HERE = Path(__file__).resolve().parent
PROVERS = sorted(path.parent.name for path in HERE.glob("*/obligations.py"))
SKIPPED = 77
SAMPLE_SIZE = 24
SAMPLE_SECONDS = 2


def record_of(prover: str, build: Path) -> Record:
    module = importlib.import_module(f"{prover}.obligations")
    return Record(HERE / prover / "record.txt", module.obligations(build))


def check(records: list[Record]) -> int:
    faults = [fault for record in records for fault in record.faults()]
    print("\n".join(faults + ["run tests/prove/prove.py"]) if faults else "the records are whole")
    return len(faults)


def settle_sample(records: list[Record], limit: int) -> int:
    sample = [each for record in records for each in record.sample(SAMPLE_SIZE, SAMPLE_SECONDS)]
    return sum(attempt(each, limit) is None for each in sample)


def settle(records: list[Record], arguments: argparse.Namespace) -> int:
    def is_named(obligation: Obligation) -> bool:
        return obligation.name.startswith(tuple(arguments.names or [""]))

    if not any(is_named(each) for record in records for each in record.obligations):
        sys.exit("no obligation has such a name")
    chosen = {record: record.obligations if arguments.again else record.lacking()
              for record in records}
    failures = 0
    for is_slow in False, True:
        for record, candidates in chosen.items():
            turn = [each for each in candidates if is_named(each) and each.is_slow == is_slow]
            failures += record.settle(turn, arguments.timeout, arguments.jobs)
    for record in records:
        lacking = len(record.lacking())
        print(f"{record.path.parent.name}: {len(record.obligations) - lacking} settled, "
              f"{lacking} not")
    return failures


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the obligations whose names start so")
    parser.add_argument("--prover", action="append", choices=PROVERS, help="only this prover's")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="only see that the records are whole")
    mode.add_argument("--sample", action="store_true", help="only settle a few quick ones again")
    mode.add_argument("--again", action="store_true", help="settle what is recorded too")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--timeout", type=int, default=900, help="processor seconds for a query")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    if not arguments.check and not solvers.are_installed():
        print("the proofs need z3 and cvc5")
        return SKIPPED
    build = arguments.build.resolve()
    records = [record_of(prover, build) for prover in arguments.prover or PROVERS]
    if arguments.check:
        failures = check(records)
    elif arguments.sample:
        failures = settle_sample(records, arguments.timeout)
    else:
        failures = settle(records, arguments)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
