"""What `test` does with many files: folders, lists of failures, reports and accidents."""

import contextlib
import os
import pty
import signal
import struct
import subprocess
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import COMMAND, Case

ENDLESS = """[require]
GLSL >= 4.30
[compute shader]
#version 430
layout(local_size_x = 1) in;
layout(binding = 0) buffer b { uint n; };
void main() { while (n != 1u) n += 2u; }
[test]
ssbo 0 4
compute 1 1 1
"""
UNBOUNDED = "--target=interp", "--loop-budget=4000000000", "--threads=1"


class Suite(Case):
    def setUp(self):
        super().setUp()
        self.good = self.read("red.shader_test")
        self.bad = self.good.replace("rgba 1 0 0 1", "rgba 0 1 0 1")

    def put(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.write(name, content)

    def requiring(self, requirement):
        return self.good.replace("GLSL >= 3.30", requirement)

    def verdicts(self, *arguments, status=0):
        lines = self.lower("test", "--verbose", *arguments, status=status).splitlines()
        return [line.split(":")[0] for line in lines[:-1] if not line.startswith(" ")]


class Folders(Suite):
    def test_order_and_links(self):
        for name in "t/b", "t/a/z", "t/a/Z", "t/c/d/e", "t/.hidden/f", "outside/g":
            self.put(f"{name}.shader_test", self.good)
        self.put("t/notes.txt", "no test")
        os.mkfifo(self.folder / "t/pipe.shader_test")
        for link, target in ("t/a/up", ".."), ("t/knot", "knot"), ("t/out", "../outside"):
            (self.folder / link).symlink_to(target)
        self.assertEqual(self.verdicts("t/", "red.shader_test"), [
            f"PASS {name}.shader_test"
            for name in ("t/a/Z", "t/a/z", "t/b", "t/c/d/e", "t/out/g", "red")])

    def test_nothing_is_no_success(self):
        self.put("t/notes.txt", "no test")
        self.assertIn("holds no .shader_test file", self.refusal("test", "t"))
        (self.folder / "t/gone.shader_test").symlink_to("nowhere")
        self.assertEqual(self.verdicts("t", status=1), ["FAIL t/gone.shader_test"])

    def test_skips_are_counted_by_requirement(self):
        for i, requirement in enumerate(["GL_NV_b", "GL_NV_c", "GL_NV_a", "GL_NV_c"]):
            self.put(f"t/{i}.shader_test", self.requiring(requirement))
        self.assertEqual([line.split() for line in self.lower("test", "t").splitlines()[-4:-1]],
                         [["2", "GL_NV_c"], ["1", "GL_NV_a"], ["1", "GL_NV_b"]])

    def test_only_a_terminal_shows_progress(self):
        call = [COMMAND, "test", "red.shader_test", "red.shader_test"]
        self.assertEqual(self.tool(*call).stderr, "")
        ours, theirs = pty.openpty()
        subprocess.run(call, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
        os.close(theirs)
        shown = b""
        # A terminal hands its text over in pieces, and ends it with an error.
        with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
            while piece := terminal.read(100):
                shown += piece
        self.assertEqual(shown, b"\r1 of 2 tests\r2 of 2 tests\r\033[K")


class Expected(Suite):
    def test_folders_tell_names_apart(self):
        for name in "t/a/x", "t/ba/x", "t/c/x":
            self.put(f"{name}.shader_test", self.bad)
        self.write("list", "a/x  first\n./t/c/x.shader_test  second\n")
        self.assertEqual(self.verdicts("--expect-failures=list", "t", status=1), [
            "XFAIL t/a/x.shader_test", "FAIL t/ba/x.shader_test", "XFAIL t/c/x.shader_test"])
        self.folder /= "t/a"
        self.lower("test", "--expect-failures=../../list", "x.shader_test", "../c")

    def test_causes(self):
        for name in "a", "b", "c d", "e", "sub/a":
            self.put(f"t/{name}.shader_test", self.bad)
        self.write("list", '# shared\na\nb  own\n"c d"\n\ne\nsub/a\tlongest\n')
        report = self.lower("test", "--expect-failures=list", "t").splitlines()
        self.assertEqual([line.split(": ")[1] for line in report if "listed" in line],
                         ["shared", "own", "shared", "", "longest"])


class Reports(Suite):
    def cases(self, *arguments):
        self.refusal("test", "--junit=out.xml", *arguments)
        suite = ElementTree.parse(self.folder / "out.xml").find("testsuite")
        for total, element in ("tests", "."), ("failures", "failure"), ("skipped", "skipped"):
            self.assertEqual(int(suite.get(total)), len(suite.findall(f"testcase/{element}")))
        return list(suite)

    def test_each_verdict(self):
        texts = self.good, self.bad, self.requiring("GL_NV_a"), self.bad, self.good
        for i, text in enumerate(texts):
            self.put(f"t/{i}.shader_test", text)
        cases = self.cases("t", "--expect-failures=" + self.write("list", "# known\n3\n4\n"))
        self.assertEqual([[child.tag for child in case] for case in cases],
                         [[], ["failure"], ["skipped"], ["skipped"], ["failure"]])
        self.assertEqual([cases[1].get(key) for key in ("classname", "name", "file", "line")],
                         ["t", "1", "t/1.shader_test", "10"])
        self.assertIn("\n  observed: 1 0 0 1", cases[1][0].text)
        self.assertEqual(cases[3][0].get("message"), "listed as a failure: known")

    def test_text_stays_text(self):
        raw = b"<a b=\"&amp;\">]]>\xc3\xa9\xf0\x9f\x98\x80\x01\xff\xc0\x80\xed\xa0\x80\xef\xbf\xbf."
        spelt = '<a b="&amp;">]]>\xe9\U0001f600' r"\x01\xff\xc0\x80\xed\xa0\x80\xef\xbf\xbf."
        name = self.write(os.fsdecode(raw + b"\n\t"), self.good.encode() + raw + b"\n")
        (case,) = self.cases(name)
        self.assertEqual(case.get("name"), spelt + "\n\t")
        self.assertIn(spelt, case[0].get("message"))

    def test_no_output_replaces_an_input(self):
        self.put("t/a.shader_test", self.good)
        self.write("list", "x  y\n")
        for output in "t/a.shader_test", "list", "red.glsl":
            before = self.read(output)
            self.assertIn("would change the input", self.refusal(
                "test", "-I.", "--expect-failures=list", f"--junit={output}", "t",
                "include.shader_test", status=2))
            self.assertEqual(self.read(output), before)
        self.write("red.png", self.bad)
        self.refusal("test", "--pictures=.", "red.shader_test", "red.png", status=2)
        self.assertIn("cannot write", self.refusal("test", "--junit=no/out.xml", "t"))

    def test_pictures_of_failures(self):
        half = self.good.replace("-1 -1 2 2", "-1 -1 2 1").replace("3.30", "3.30\nSIZE 6 4", 1)
        self.put("t/a/x.shader_test", half.replace("probe all rgba", "probe rgba 0 3"))
        self.put("t/b/x.shader_test", self.bad)
        self.put("t/good.shader_test", self.good)
        self.put("t/unread.shader_test", "[nonsense]")
        cases = self.cases("--pictures=shots", "t")
        self.assertEqual(sorted(os.listdir(self.folder / "shots")), ["x-2.png", "x.png"])
        self.assertEqual(cases[1].findtext("system-out"), "[[ATTACHMENT|shots/x-2.png]]")
        self.assertEqual(struct.unpack(">2I", (self.folder / "shots/x.png").read_bytes()[16:24]),
                         (6, 4))
        self.write("lower.frag", "void main() { gl_FragColor = vec4(1, 0, 0, 1) * "
                                 "float(gl_FragCoord.y < 2.0); }")
        self.lower("render", "lower.frag", "--size=6x4", "--compare=shots/x.png")


class Accidents(Suite):
    def start_endless(self, *arguments):
        """The command, and the process of its worker."""
        command = subprocess.Popen(
            [COMMAND, "test", *UNBOUNDED, *arguments, self.write("endless", ENDLESS),
             "red.shader_test"], cwd=self.folder, stdout=subprocess.PIPE, text=True)
        children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
        while not children.read_text():
            time.sleep(0.01)
        return command, int(children.read_text())

    def test_a_test_that_runs_away(self):
        report = self.lower("test", *UNBOUNDED, "--time-limit=2", self.write("endless", ENDLESS),
                            "unmet.shader_test", status=1).splitlines()
        self.assertEqual(report[::2], [
            "FAIL endless: the test ran past the limit of 2 s of processor time",
            "0 passed, 1 failed, 1 skipped"])

    def test_a_worker_that_dies(self):
        command, worker = self.start_endless()
        os.kill(worker, signal.SIGKILL)
        self.assertEqual(command.communicate()[0], "FAIL endless: the test crashed: Killed\n"
                                                   "1 passed, 1 failed, 0 skipped\n")
        self.assertEqual(command.returncode, 1)

    def test_an_interrupted_run_leaves_the_old_report_and_no_worker(self):
        command, _ = self.start_endless("--junit=" + self.write("out.xml", "old"))
        before = os.listdir(self.folder)
        command.terminate()
        command.communicate(timeout=30)  # the worker holds the pipe open
        self.assertEqual((self.read("out.xml"), os.listdir(self.folder)), ("old", before))


if __name__ == "__main__":
    unittest.main()
