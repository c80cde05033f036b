"""Mesa's logs as people save them."""

import re
import unittest

from support import COMMAND, Case

MARGINS = {
    "build service": "2024-05-01T10:00:{n:02}.1234567Z ",
    "journalctl": "May 01 10:00:{n:02} desk game[4{n}]: ",
    "logcat": "I/MESA    ( 41{n}): ",
    "dmesg": "[{n:5}.250000] ",
    "containers": "game-1  | ",
    "ctest": "12: ",
    "cat -n": "{n:6}\t",
    "mail": "> ",
    "colours": "\x1b[1;31m",
}


def with_margin(text, margin):
    lines = enumerate(text.splitlines(), 1)
    return "".join((margin.format(n=n) + line).rstrip() + "\n" for n, line in lines)


def without_headers(text):
    return re.sub(r"GLSL IR for .*\n", "", text)


class Logs(Case):
    def setUp(self):
        super().setUp()
        self.two = self.read("text-before-header.log").replace("Loading... ", "")
        self.green = (self.folder / "latin1-comment.log").read_bytes().decode("ascii", "ignore")

    def printed(self, log):
        return self.lower(self.write("saved.log", log))

    def test_a_vector_of_one_operand(self):
        self.assertEqual(self.results("one-operand-vector.log", "--set", "words=0,0x3fe80000"),
                         {"result": "0.75"})

    def test_a_vector_of_one_operand_is_still_checked(self):
        log = self.read("one-operand-vector.log").replace("double vector", "dvec2 vector")
        self.assertIn("operands of 'vector'", self.refusal(self.write("wrong.log", log)))

    def test_output_ahead_of_a_header(self):
        printed = self.lower("text-before-header.log")
        self.assertEqual(re.findall(r"\((?:stage|origin) (.*)\)", printed),
                         ["program 3", "vertex", "program 3", "fragment"])

    def test_output_ahead_of_a_source(self):
        self.assertIn("(stage fragment)", self.printed("50%\r(1 of 2) 100%" + self.green))

    def test_output_ahead_of_a_list_without_a_header(self):
        bare = without_headers(self.two)
        log = re.sub(r"(?m)^\($", "Loading... (", bare)
        self.assertEqual(self.printed(log), self.printed(bare))

    def test_output_that_looks_like_a_part_of_the_log(self):
        chatter = "reading GLSL source for level 3\n((null):0): no window\nsizes = (\n)\n()\n"
        log = self.two.replace("\nGLSL IR", f"\n{chatter}GLSL IR")
        log = log.replace("3:\n", "3:\n(EE) slow\n")
        self.assertEqual(self.printed(log), self.printed(self.two))

    def test_colours_around_each_line(self):
        log = "".join(f"\x1b[31m{line}\x1b[0m\n" for line in self.green.splitlines())
        self.assertIn("colour codes", self.refusal(self.write("coloured.log", log)))

    def test_a_header_in_a_comment_is_none(self):
        quoted = "// GLSL source for vertex shader 2:\n/*\nGLSL source for the sky\n*/\n"
        log = self.green.replace("out vec4", quoted + "out vec4", 1)
        self.assertIn("(stage fragment)", self.printed(log))
        glsl = ("#version 150\n" + quoted + with_margin(self.two, "// ")
                + "out float f; void main() { f = 2.0; }\n")
        self.assertEqual(self.results(self.write("quoting.frag", glsl)), {"f": "2"})

    def test_ir_in_comments_stays_out(self):
        self.assertEqual(self.printed(with_margin(self.two, "; ") + self.green),
                         self.printed(self.green))

    def test_other_encodings_outside_the_lists(self):
        self.assertEqual(self.results("latin1-comment.log"), {"colour": "0 1 0 1"})
        self.assertEqual(self.printed("読み込み中\n".encode("shift-jis") + self.two.encode()),
                         self.printed(self.two))

    def test_other_encodings_inside_a_list_are_named(self):
        log = self.write("name.log", self.two.replace("corner", "c\xf4té").encode("latin-1"))
        self.assertIn("name.log:4:41: error: the byte 0xf4 is not UTF-8", self.refusal(log))
        self.assertIn("save the file as UTF-8",
                      self.refusal(self.write("wide.log", self.two.encode("utf-16"))))

    def test_no_break_spaces_in_headers(self):
        log = self.green.replace("GLSL ", "GLSL\xa0").replace("fragment ", "fragment\xa0")
        self.assertIn("(stage fragment)", self.printed(log))

    def test_timestamps(self):
        self.assertEqual(self.results("timestamps.log"), {"colour": "0 1 0 1"})

    def test_margins(self):
        for log in self.green + self.two, without_headers(self.two):
            clean = self.printed(log)
            for name, margin in MARGINS.items():
                with self.subTest(name):
                    self.assertEqual(self.printed("\ufeff" + with_margin(log, margin)), clean)

    def test_an_error_behind_a_margin_has_its_own_column(self):
        log = with_margin(self.two.replace("(declare (location=15", "(declare (wrong"), "12: ")
        self.assertIn("saved.log:4:15: error", self.refusal(self.write("saved.log", log)))

    def test_a_margin_on_a_log_without_ir(self):
        log = self.green.split("GLSL IR")[0] + "No GLSL IR for shader 2 (may be from cache)\n"
        saved = self.write("cached.log", with_margin(log, MARGINS["journalctl"]))
        self.assertIn("MESA_SHADER_CACHE_DISABLE=true", self.refusal(saved))

    def test_a_log_that_ends_at_a_header(self):
        log = self.write("cut.log", self.two[:self.two.rindex(":") + 1])
        self.assertIn("cut.log:17:1: warning: GLSL IR for linked fragment program 3: no list",
                      self.tool(COMMAND, log).stderr)


unittest.main()
