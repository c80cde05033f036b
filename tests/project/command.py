"""The command's main job, as a user calls it. Usage: command.py GLSL-LOWER"""
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(sys.argv.pop(1)).resolve()
EXAMPLE = ROOT / "examples/brightness.ir"
BROKEN = "(\n\t(declare () float f) (assign (x) (var_ref g) (var_ref f))\n)\n"


class Command(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *arguments, status=0, **more):
        done = subprocess.run([COMMAND, *arguments], cwd=self.folder, capture_output=True,
                              text=True, **more)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def test_lowers_standard_input(self):
        lowered = self.call("--passes=ldexp", "--passes=bitcount", "-", input=EXAMPLE.read_text())
        self.assertNotRegex(lowered.stdout, "ldexp|bit_count")
        run = self.call("run", "-", "--set", "coverage=0xf0f1", "--set", "colour=0.5,0.25,1",
                        input=lowered.stdout)
        self.assertEqual([float(word) for word in run.stdout.split()[2:]], [256, 128, 512])

    def test_a_leading_minus_takes_a_pass_away(self):
        text = self.call("--passes=exact,-ldexp", EXAMPLE).stdout
        self.assertIn("ldexp", text)
        self.assertNotIn("bit_count", text)

    def test_an_error_shows_its_place_and_leaves_the_output_alone(self):
        self.write("out.ir", "kept")
        done = self.call(self.write("broken.ir", BROKEN), "-o", "out.ir", status=1)
        self.assertEqual(done.stderr.splitlines(), [
            "broken.ir:2:44: error: unknown variable 'g'; did you mean 'f'?",
            BROKEN.splitlines()[1].replace("\t", " "),
            " " * 43 + "^"])
        self.assertEqual((self.folder / "out.ir").read_text(), "kept")
        self.assertEqual(len(list(self.folder.iterdir())), 2)

    def test_wrong_calls(self):
        for arguments, message in [
                (["--passes=ldxp", EXAMPLE], "did you mean 'ldexp'"),
                (["--target=avx", EXAMPLE], "did you mean 'avx2'"),
                (["--emit=pdf", EXAMPLE], "--emit takes"),
                (["--repeat=0", EXAMPLE], "--repeat takes a number from 1"),
                (["--count=3", EXAMPLE], "--count is no option of 'glsl-lower'"),
                (["--frobnicate"], "unknown option"),
                (["--passes"], "needs a value"),
                (["polyfill", "bitCount"], "needs --target"),
                ([EXAMPLE, EXAMPLE, "-o", "out"], "the same file"),
                ([], "no input")]:
            self.assertIn(message, self.call(*arguments, status=2).stderr)

    def test_one_bad_file_does_not_stop_the_rest(self):
        inputs = [self.write(f"{i}.ir", BROKEN if i == 3 else EXAMPLE.read_text())
                  for i in range(8)]
        done = self.call("--passes=exact", *inputs, "absent.ir", "-o", "out", status=1)
        self.assertIn("3.ir:2:44: error", done.stderr)
        self.assertIn("cannot read absent.ir", done.stderr)
        alone = self.call("--passes=exact", EXAMPLE).stdout
        self.assertEqual({path.name: path.read_text() for path in (self.folder / "out").iterdir()},
                         {name: alone for name in inputs if name != "3.ir"})

    def test_a_huge_file_is_refused_unread(self):
        with open(self.folder / "huge.ir", "wb") as file:
            file.truncate(300 << 20)
        self.assertIn("limit of 256 MiB", self.call("huge.ir", status=1).stderr)

    def test_a_full_disk_is_an_error(self):
        self.assertIn("No space left", self.call(EXAMPLE, "-o", "/dev/full", status=1).stderr)

    def test_stats_are_json_whatever_the_name(self):
        name = self.write('a"\\\n\u00e9.ir', EXAMPLE.read_text())
        stats = json.loads(self.call("--stats", "--repeat=2", name).stderr)
        self.assertEqual(stats["input"], name)
        self.assertEqual(set(stats), {"input", "read_us", "lower_us", "write_us"})
        stats = json.loads(self.call("--stats", "--target=gfx9", name).stderr)
        for key in "compile_us", "instructions", "code_bytes", "vgprs", "sgprs", "spills":
            self.assertIn(key, stats)

    def test_every_option_is_in_the_manual(self):
        options = set(re.findall(r"--[a-z-]+", self.call("--help").stdout))
        text = (ROOT / "docs/command.md").read_text()
        self.assertEqual({option for option in options if option not in text}, set())

    def test_every_log_with_ir_lowers_and_reads_back(self):
        logs = sorted((ROOT.parent / "shared/corpus/mesa-ir").glob("*.log"))
        if not logs:
            self.skipTest("no corpus")
        for log in logs:
            lists = len(re.findall(r"^\($", log.read_text(), re.MULTILINE))
            done = self.call("--passes=ldexp,bitcount", log, status=0 if lists else 1)
            self.assertEqual("failed to compile" in done.stderr,
                             "failed to compile" in log.read_text(), log)
            self.assertEqual(len(re.findall(r"^\($", done.stdout, re.MULTILINE)), lists, log)
            if lists:
                self.assertEqual(self.call("-", input=done.stdout).stdout, done.stdout, log)


if __name__ == "__main__":
    unittest.main()
