"""Shows that the checks can fail: that a record notices a change, and a proof a wrong constant."""
import contextlib
import io
import re
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

import solvers
from passes.claims import instances_of, read_claims
from passes.obligations import ROOT, obligation_of, obligations, omissions
from passes.shipped import Sequence, read_passes, read_sequences
from record import PROVED, Obligation, Record, Unsettled

BUILD = Path(sys.argv.pop(1))
CONSTANT = re.compile(r"\(constant (\w+) \(([^ )]+)")


def refuse(_limit: int) -> str:
    raise Unsettled("a timeout")


def spoiled(sequence: Sequence, choice: int) -> Sequence:
    """With one constant changed: an integer in its lowest bit, and a float to another."""
    constants = list(CONSTANT.finditer(sequence.text))
    constant = constants[choice % len(constants)]
    number = constant[2]
    wrong = str(int(number) ^ 1) if re.fullmatch(r"-?\d+", number) else "0.75"
    return replace(sequence, text=sequence.text[:constant.start(2)] + wrong
                   + sequence.text[constant.end(2):])


class Records(unittest.TestCase):
    def setUp(self) -> None:
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "record.txt"
        self.enterContext(contextlib.redirect_stdout(io.StringIO()))
        self.attempts = 0

    def obligation(self, name: str, basis: str) -> Obligation:
        def settle(_limit: int) -> str:
            self.attempts += 1
            return PROVED

        return Obligation(name, basis, settle)

    def settle(self, *listed: Obligation) -> int:
        record = Record(self.path, listed)
        return record.settle(record.lacking(), limit=1, jobs=1)

    def faulty(self, *listed: Obligation) -> list[str]:
        return [fault.split(":")[0] for fault in Record(self.path, listed).faults()]

    def test_a_change_an_addition_and_a_removal_are_faults(self) -> None:
        first, second = self.obligation("first", "x"), self.obligation("second", "y")
        self.settle(first, second)
        self.assertEqual(self.faulty(first, second), [])
        self.assertEqual(self.faulty(first, self.obligation("second", "z")), ["second"])
        self.assertEqual(self.faulty(first, second, self.obligation("third", "z")), ["third"])
        self.assertEqual(self.faulty(first), ["second"])

    def test_a_run_settles_only_what_is_lacking_and_drops_what_is_stale(self) -> None:
        self.settle(self.obligation("first", "x"), self.obligation("second", "y"))
        later = [self.obligation("first", "x"), self.obligation("third", "z"),
                 self.obligation("its twin", "z")]
        self.settle(*later)
        self.assertEqual(self.attempts, 3)
        self.assertEqual(self.faulty(*later), [])

    def test_a_failure_is_not_recorded(self) -> None:
        listed = [Obligation("hard", "x", refuse), self.obligation("easy", "y")]
        self.assertEqual(self.settle(*listed), 1)
        self.assertEqual(self.faulty(*listed), ["hard"])


class SpoiledSequences(unittest.TestCase):
    passes = read_passes(BUILD)
    claims = read_claims(ROOT)
    sequences = read_sequences(BUILD, instances_of(claims), passes)

    def assert_refuted(self, name: str, choice: int, reason: str) -> None:
        sequence = next(each for each in self.sequences if str(each) == name)
        with self.assertRaisesRegex(Unsettled, reason):
            obligation_of(spoiled(sequence, choice), BUILD, self.passes).settle(60)

    def test_none_is_in_the_record(self) -> None:
        record = Record(ROOT / "tests/prove/passes/record.txt", obligations(BUILD))
        recorded = {name: digest for name, digest in record.wanted()}
        with_constants = [each for each in self.sequences
                          if str(each) in recorded and CONSTANT.search(each.text)]
        self.assertGreater(len(with_constants), len(recorded) // 2)
        for choice, sequence in enumerate(with_constants):
            digest = obligation_of(spoiled(sequence, choice), BUILD, self.passes).digest
            self.assertNotEqual(digest, recorded[str(sequence)], sequence)

    @unittest.skipUnless(solvers.are_installed(), "needs the solvers")
    def test_a_solver_finds_a_counterexample(self) -> None:
        self.assert_refuted("bitreverse: bitfield_reverse(uint)", 3, "counterexample")
        self.assert_refuted("findmsb: find_msb(uint64_t) under exact", 0, "counterexample")

    def test_an_operation_without_a_claim_is_found(self) -> None:
        others = [each for each in self.sequences if each.instance.op != "rcp"]
        found = omissions(BUILD, self.passes, self.claims, others)
        self.assertEqual([each.name for each in found], ["fp64: rcp on double"])


if __name__ == "__main__":
    unittest.main()
