"""What users made with release 1.0 still works: their programs, and the IR text in `released`,
which that release printed.

Usage: promises.py GLSL-LOWER LIBRARY
"""
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "tests/project/released"
RELEASE = "4b295c4"
COMMAND, LIBRARY = (Path(sys.argv.pop(1)).resolve() for _ in range(2))


def output(*command, **more):
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, check=True, **more).stdout


@unittest.skipUnless(shutil.which("git"), "git is not installed")
class Programs(unittest.TestCase):
    def setUp(self):
        archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE, "include", "examples"],
                                 capture_output=True)
        if archive.returncode:
            self.skipTest("needs the project's git history")
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.release = Path(folder.name)
        subprocess.run(["tar", "-x", "-C", self.release], input=archive.stdout, check=True)

    def example(self, name, source, headers):
        program = self.release / name
        output("cc", "-std=c11", "-Wall", "-Werror", f"-I{headers}/include",
               source / f"examples/{name}.c", LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}",
               "-o", program)
        arguments = ["exact", source / "examples/brightness.ir"] if name == "lower" else []
        return output(program, *arguments)

    def test_the_released_examples_work_with_its_headers_and_with_ours(self):
        """Built on its headers, they pass its structs, as a program that is not rebuilt does."""
        for name in ["lower", "custom_pass", "driver"]:
            expected = self.example(name, ROOT, ROOT)
            self.assertTrue(expected)
            for headers in [self.release, ROOT]:
                self.assertEqual(self.example(name, self.release, headers), expected, name)


class Text(unittest.TestCase):
    def test_it_prints_as_it_was_stored(self):
        for name in ["every-form.ir", "resources.ir"]:
            stored = re.sub(r"^;.*\n", "", (STORED / name).read_text())
            self.assertEqual(output(COMMAND, "--self-check", STORED / name), stored)

    def test_lookups_and_subgroup_operations_stay(self):
        stored = (STORED / "lookups.ir").read_text()
        lowered = output(COMMAND, "--self-check", "--passes=exact", STORED / "lookups.ir")
        self.assertEqual(output(COMMAND, "-", input=lowered), lowered)
        for form in ["(call ", "(tex ", "(assign ", "samplerCubeShadow", "texture2DArray"]:
            self.assertGreaterEqual(lowered.count(form), max(stored.count(form), 1), form)

    def test_it_computes_the_same(self):
        for options in [["--target=interp"], ["--passes=exact"], ["--target=gfx9"]]:
            results = output(COMMAND, "run", STORED / "resources.ir", *options, "--groups=1,1,1",
                             "--size", "marks=2x2", "--size", "1=48", "--set", "turn=1,2,3,4",
                             "--set", "scales=0,0.5")
            self.assertEqual(results, (STORED / "resources.expected").read_text())


unittest.main()
