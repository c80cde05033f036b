"""Checks what writes docs/figures.md, with suites that measure nothing."""
import contextlib
import io
import sys
import tempfile
import types
import unittest
from pathlib import Path
from typing import Callable
from unittest import mock

import main
import page
from harness import Bench, Skip
from section import format_table


def finding(speed: float, then: Exception | None = None) -> Callable[[Bench], None]:
    def run(bench: Bench) -> None:
        bench.section.figure("Speed", speed, at_least=2)
        bench.section.chart = f"a chart of {speed}"
        if then:
            raise then
    return run


class Page(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.page, self.images = Path(folder.name, "figures.md"), Path(folder.name, "images")
        self.images.mkdir()

    def bench(self, **runs: Callable[[Bench], None]) -> int:
        suites = {f"suites.{name}": types.SimpleNamespace(__doc__=f"Of {name}.\n\nHow.", run=run)
                  for name, run in runs.items()}
        with (mock.patch.dict(sys.modules, suites), mock.patch("main.PAGE", self.page),
              mock.patch("sys.argv", ["bench", *runs]),
              mock.patch("machine.describe", return_value="an abacus"),
              contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO())):
            return main.main()

    def sections(self) -> dict[str, str]:
        return page.sections_of(self.page.read_text("utf-8"))

    def test_a_run_replaces_only_its_sections_and_keeps_the_order(self) -> None:
        self.assertEqual(self.bench(text=finding(3.0), x86=finding(4.0)), 0)
        before = self.sections()
        self.bench(size=finding(5.0), x86=finding(6.0), baseline=finding(7.0))
        after = self.sections()
        self.assertEqual(list(after), ["x86", "size", "text"])
        self.assertEqual(after["text"], before["text"])
        self.assertEqual(after["x86"], before["x86"].replace("4.00", "6.00"))
        self.assertIn("Of x86.\n\nHow.\n\nMachine: an abacus.\nRounds: 5.\n", after["x86"])
        self.assertEqual((self.images / "x86.svg").read_text(), "a chart of 6.0")

    def test_a_suite_that_stops_changes_nothing_and_stops_no_other(self) -> None:
        self.bench(x86=finding(3.0), text=finding(3.0))
        before = self.sections()
        self.assertEqual(self.bench(x86=finding(4.0, Skip())), 0)
        self.assertEqual(self.bench(text=finding(4.0, KeyError()), size=finding(4.0)), 1)
        after = self.sections()
        self.assertIn("4.00", after.pop("size"))
        self.assertEqual(after, before)
        self.assertEqual((self.images / "x86.svg").read_text(), "a chart of 3.0")

    def test_a_miss_is_shown(self) -> None:
        self.assertEqual(self.bench(x86=finding(1.5), text=finding(2.0)), 1)
        self.assertRegex(self.sections()["x86"], r"1\.50 \| at least 2: \*\*missed\*\*")
        self.assertNotIn("missed", self.sections()["text"])
        self.assertRegex(self.page.read_text("utf-8"), r"\[x86\]\(#x86\) +\| Of x86\. +\| +1 \|")

    def test_numbers_stand_to_the_right(self) -> None:
        self.assertEqual(format_table(["a", "b"], [["x", 0.9456], ["y", 12345.6], ["z", ""]]),
                         "| a   |      b |\n| --- | -----: |\n| x   |  0.946 |\n"
                         "| y   | 12,346 |\n| z   |        |")

    def test_every_suite_is_listed(self) -> None:
        files = (Path(__file__).parent / "suites").glob("[a-z]*.py")
        self.assertCountEqual([path.stem for path in files], main.SUITES)


if __name__ == "__main__":
    unittest.main()
