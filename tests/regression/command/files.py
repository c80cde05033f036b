"""An output replaces no input and no other output, and appears whole or not at all."""

import os
import resource
import shutil
import signal
import stat
import subprocess
import time
import unittest

from support import COMMAND, Case

INCLUDER = """#version 450
#include "red.glsl"
layout(location = 0) out vec4 colour;
void main() { colour = red(); }
"""
TWO_BUFFERS = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer A { uint a; };
layout(binding = 1) buffer B { uint b; };
void main() { a = 0x41414141u; b = 0x42424242u; }
"""


class Files(Case):
    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def changes_nothing(self, message, *arguments, status=2, **more):
        before = self.contents()
        self.assertIn(message, self.refusal(*arguments, status=status, **more))
        self.assertEqual(self.contents(), before)

    def shell(self, line, status=0):
        return self.tool("sh", "-c", line, COMMAND, status=status)


class Inputs(Files):
    def keeps(self, name, *arguments):
        self.changes_nothing(f"would change the input {name}", *arguments)

    def test_a_batch_into_its_own_folder(self):
        self.keeps("a.frag", "--target=webgl2", "a.frag", "b.frag", "-o", ".")

    def test_any_spelling_of_the_input(self):
        (self.folder / "sub").mkdir()
        (self.folder / "soft").symlink_to("a.frag")
        (self.folder / "here").symlink_to(".")
        os.link(self.folder / "a.frag", self.folder / "hard")
        for path in "a.frag", "sub/../a.frag", self.folder / "a.frag", "soft", "hard", "here/soft":
            self.keeps("a.frag", "--target=gfx9", "a.frag", "-o", path)
            self.keeps(path, "--target=gfx9", path, "-o", "a.frag")

    def test_an_input_that_is_anothers_output(self):
        self.write("p.ir.s", "no shader")
        self.keeps("p.ir.s", "--target=gfx9", "p.ir", "k.comp", "p.ir.s", "-o", ".")

    def test_standard_streams(self):
        before = self.contents()
        for line in '"$0" - -o p.ir <p.ir', '"$0" p.ir >>p.ir', '"$0" run p.ir >>p.ir':
            self.assertIn("would change the input", self.shell(line, status=2).stderr)
        self.assertEqual(self.contents(), before)

    def test_standard_input_is_read_once(self):
        self.changes_nothing("only once", "run", "-", "--stage=comp", "--load", "a=-", status=1,
                             input=TWO_BUFFERS)

    def test_run_and_render(self):
        self.write("data", bytes(4))
        self.keeps("k.comp", "run", "k.comp", "--size", "0=4", "--save", "0=k.comp")
        self.keeps("data", "run", "k.comp", "--load", "0=data", "--save", "0=./data")
        self.keeps("a.frag", "render", "a.frag", "-o", "a.frag")
        self.write("u.frag", "uniform float u; void main() { gl_FragColor = vec4(u); }")
        self.keeps("data", "render", "u.frag", "--load", "u=data", "-o", "data")

    def test_included_files(self):
        self.write("c.frag", INCLUDER)
        for call in ["--emit=spirv"], ["--target=gl330"], ["--target=gfx9"], ["render"]:
            self.keeps("red.glsl", *call, "c.frag", "-o", "red.glsl")
        self.keeps("red.glsl", "run", "c.frag", "--save", "colour=red.glsl")

    def test_a_file_that_a_later_input_includes(self):
        (self.folder / "out").mkdir()
        shutil.copy(self.folder / "red.glsl", self.folder / "out/a.frag")
        self.write("c.frag", INCLUDER.replace("red.glsl", "out/a.frag"))
        self.keeps("out/a.frag", "--threads=1", "a.frag", "b.frag", "c.frag", "-o", "out")

    def test_suffixes_in_any_case(self):
        self.assertEqual(self.results("UPPER.FRAG"), {"colour": "0.5 0.5 0.5 0.5"})
        self.assertEqual(self.results(self.write("k.Comp.GLSL", TWO_BUFFERS))["a"], "1094795585")


class Outputs(Files):
    def test_two_inputs_with_one_output(self):
        self.lower("--emit=spirv", "a.frag", "-o", "k.comp.spv")
        self.changes_nothing("k.comp and k.comp.spv would be written to the same file",
                             "--emit=spirv", "k.comp", "k.comp.spv", "-o", "out")

    def test_outputs_that_links_join(self):
        (self.folder / "out").mkdir()
        (self.folder / "out/a.frag").symlink_to("b.frag")
        self.changes_nothing("the same file", "a.frag", "b.frag", "-o", "out")

    def test_two_saves(self):
        call = "run", self.write("two.comp", TWO_BUFFERS), "--save", "a=x", "--save"
        self.changes_nothing("the same file", *call, "b=./x")
        self.changes_nothing("No such file", *call, "b=absent/y", status=1)
        self.changes_nothing("No space left", *call, "b=/dev/full", status=1)
        self.assertIn("the same file", self.shell('"$0" run two.comp --save a=x >x', 2).stderr)
        self.assertEqual(self.lower(*call[:2], "--save", "a=-", "--save", "b=/dev/stdout"),
                         "AAAABBBB")

    def test_binaries_are_not_run_together(self):
        self.changes_nothing("is binary", "--emit=spirv", "a.frag", "b.frag", "-o", "-")

    def test_an_open_descriptor_is_appended_to(self):
        text = self.lower("p.ir")
        for ending in "/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/5 5>>log":
            self.write("log", "earlier\n")
            self.shell(f'"$0" p.ir -o {ending}')
            self.assertEqual(self.read("log"), "earlier\n" + text)

    def test_links_stay(self):
        (self.folder / "sub").mkdir()
        (self.folder / "link").symlink_to("sub/second")
        (self.folder / "sub/second").symlink_to("target")
        for source in "p.ir", "a.frag":  # the target is new, and then it exists
            self.lower(source, "-o", "link")
            self.assertEqual(os.readlink(self.folder / "link"), "sub/second")
            self.assertEqual(os.readlink(self.folder / "sub/second"), "target")
            self.assertEqual(self.read("sub/target"), self.lower(source))

    def test_a_loop_of_links(self):
        (self.folder / "loop").symlink_to("loop")
        self.changes_nothing("Too many levels", "p.ir", "-o", "loop", status=1)

    def test_a_file_that_is_read_only(self):
        # Root may write any file, unless it gives that up.
        as_user = [] if os.getuid() else ["setpriv", "--bounding-set=-dac_override"]
        (self.folder / self.write("f", "keep")).chmod(0o444)
        for call in ["p.ir", "-o", "f"], ["run", "p.ir", "--save", "r=f"]:
            done = self.tool(*as_user, COMMAND, *call, status=1)
            self.assertIn("cannot write f: Permission denied", done.stderr)
            self.assertEqual(self.read("f"), "keep")

    def test_a_file_keeps_its_mode(self):
        (self.folder / self.write("f", "")).chmod(0o640)
        self.lower("p.ir", "-o", "f")
        self.assertEqual(stat.S_IMODE((self.folder / "f").stat().st_mode), 0o640)

    @unittest.skipUnless(os.geteuid() == 0, "only root may give a file away")
    def test_a_file_keeps_its_owner(self):
        os.chown(self.folder / self.write("f", ""), 12, 34)
        self.lower("p.ir", "-o", "f")
        status = (self.folder / "f").stat()
        self.assertEqual((status.st_uid, status.st_gid), (12, 34))

    def test_long_names(self):
        longest = os.pathconf(self.folder, "PC_NAME_MAX")
        for length in longest - 5, longest:
            self.lower("p.ir", "-o", "0" * length)
            self.assertEqual(self.read("0" * length), self.lower("p.ir"))
        self.changes_nothing("too long", "p.ir", "-o", "0" * (longest + 1), status=1)

    def test_a_write_that_fails_half_way(self):
        self.write("f", "keep")
        for call in ["p.ir"], ["render", "a.frag"], ["polyfill", "--target=webgl2"]:
            self.changes_nothing(
                "File too large", *call, "-o", "f", status=1,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16)))

    def test_a_signal_leaves_no_temporary(self):
        out = self.folder / "out"
        out.mkdir()
        os.mkfifo(out / "b.frag")  # which nobody reads, so that the batch waits there
        with subprocess.Popen([COMMAND, "--threads=1", "a.frag", "b.frag", "-o", "out"],
                              cwd=self.folder) as batch:
            while len(os.listdir(out)) == 1 and batch.poll() is None:
                time.sleep(0.01)
            batch.terminate()
        self.assertEqual(batch.returncode, -signal.SIGTERM)
        self.assertEqual(os.listdir(out), ["b.frag"])


if __name__ == "__main__":
    unittest.main()
