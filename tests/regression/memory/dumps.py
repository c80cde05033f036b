"""What a Mesa dump does not state is never guessed where a result could tell."""

import struct
import unittest

from support import Case

BUILT_INS = """
(declare (location=39 sys ) uvec3 gl_GlobalInvocationID)
(declare (location=37 sys ) uvec3 gl_LocalInvocationID)
(declare (location=38 sys ) uint gl_LocalInvocationIndex)
(declare (location=42 sys ) uvec3 gl_WorkGroupID)
(declare (location=44 sys ) uvec3 gl_NumWorkGroups)"""
X = "(swiz x (var_ref gl_GlobalInvocationID))"


def dump(declarations, body):
    return f"({declarations}{BUILT_INS} (function main (signature void (parameters) ({body}))))"


def storing(value, before=""):
    return dump("(declare (shader_storage ) (array uint 0) dst) (declare (shader_shared ) uint s)",
                f"{before} (assign (x) (array_ref (var_ref dst) {X}) {value})")


class WorkGroup(Case):
    RUN = ["a.ir", "--count=6", "--size", "dst=24"]

    def test_what_cannot_tell_the_size_runs(self):
        self.write("a.ir", storing(X))
        self.assertEqual(self.results(*self.RUN)["dst"], "0 1 2 3 4 5")

    def test_what_can_tell_it_is_refused(self):
        users = {
            "gl_LocalInvocationID": storing("(swiz x (var_ref gl_LocalInvocationID))"),
            "gl_LocalInvocationIndex": storing("(var_ref gl_LocalInvocationIndex)"),
            "gl_WorkGroupID": storing("(swiz x (var_ref gl_WorkGroupID))"),
            "gl_NumWorkGroups": storing("(swiz x (var_ref gl_NumWorkGroups))"),
            "gl_GlobalInvocationID": storing("(swiz y (var_ref gl_GlobalInvocationID))"),
            "s": storing("(var_ref s)"),
            "barrier": storing(X, "(barrier)"),
        }
        for name, text in users.items():
            self.write("a.ir", text)
            for call in [["run", *self.RUN], ["--target=gfx9", "a.ir"]]:
                self.assertRegex(self.refusal(*call), f"'{name}'.*--group-size")
            self.lower("--passes=exact", "a.ir")

    def test_groups_have_the_size_that_is_given(self):
        self.write("a.ir", storing(X))
        results = self.results("a.ir", "--groups=2,1,1", "--size", "dst=24", "--group-size=2,1,1")
        self.assertEqual(results["dst"], "0 1 2 3 0 0")

    def test_the_option_supplies_it_and_the_output_keeps_it(self):
        self.write("a.ir", storing("(swiz x (var_ref gl_LocalInvocationID))"))
        self.assertEqual(self.results(*self.RUN, "--group-size=4,1,1")["dst"], "0 1 2 3 0 1")
        self.write("a.ir", self.lower("--group-size=3,1,1", "a.ir"))
        self.assertEqual(self.results(*self.RUN)["dst"], "0 1 2 0 1 2")
        self.assertIn("3,1,1", self.refusal("run", *self.RUN, "--group-size=4,1,1"))

    def test_the_option_must_agree_with_the_constant(self):
        self.write("a.ir", dump("(declare () uvec3 gl_WorkGroupSize) (constant uvec3 (5 3 2))", ""))
        self.lower("run", "a.ir", "--group-size=5,3,2")
        self.assertIn("gl_WorkGroupSize", self.refusal("run", "a.ir", "--group-size=5,3,1"))


class Layout(Case):
    """std140 gives `float first; float rest[2]; float sum;` the offsets 0, 16 and 32, and 48."""
    STRUCTURE = """(structure (block) B (member (offset=0) float first)
        (member (offset=16) (array float 2 stride=16) rest) (member (offset=48) float sum))"""
    SUM = """(assign (x) (var_ref sum) (expression float + (var_ref first)
                 (array_ref (var_ref rest) (constant int (1)))))"""

    @staticmethod
    def members(binding):
        return "".join(f"(declare ({binding}shader_storage ) {member})"
                       for member in ["float first", "(array float 2) rest", "float sum"])

    def test_members_of_one_block_are_refused(self):
        for binding in ["", "binding=3 "]:
            self.write("a.ir", dump(self.members(binding), self.SUM))
            self.assertRegex(self.refusal("run", "a.ir"), "'first'.*'rest'.*structure")

    def test_a_lone_matrix_is_refused(self):
        self.write("a.ir", dump(
            "(declare (shader_storage ) mat2 m) (declare (binding=1 shader_storage ) vec2 v)",
            "(assign (xy) (var_ref v) (array_ref (var_ref m) (constant int (1))))"))
        self.assertRegex(self.refusal("run", "a.ir"), "'m'.*rows.*structure")

    def test_a_structure_form_supplies_the_layout(self):
        self.write("in", struct.pack("<13f", *range(1, 14)))
        self.write("a.ir", dump(self.STRUCTURE + self.members("binding=3 "), self.SUM))
        self.write("b.ir", self.lower("a.ir", "--self-check"))
        for name in ["a.ir", "b.ir"]:
            for target in ["interp", "host", "gfx9"]:
                results = self.results(name, f"--target={target}", "--load", "3=in", "--count=1")
                self.assertEqual(results["sum"], "10")

    def test_a_lone_member_and_a_block_with_its_binding_are_one_buffer(self):
        self.write("a.ir", dump(
            """(structure (block) B (member () uint x) (member () uint y))
            (declare (binding=1 shader_storage ) B b)
            (declare (binding=1 shader_storage ) (array uint 2) a)""",
            "(assign (x) (record_ref (var_ref b) y) (constant uint (5)))"))
        self.assertEqual(self.results("a.ir")["a"], "0 5")

    def test_a_logs_source_shows_which_lone_members_are_not_std430(self):
        for block, element, runs in [
                ("layout(std430) buffer B { %s a[]; };", "uint", True),
                ("layout(std430) buffer; /* std140 */ buffer B { %s a[]; };", "uint", True),
                ("layout(std140) buffer B { %s a[]; };", "uvec4", True),
                ("layout(std140) buffer B { %s a[]; };", "uint", False),
                ("// layout(std430)\nbuffer B { %s a[]; };", "uvec2", False),
                ("layout(packed) buffer B { uint unused; %s a[]; };", "uvec4", False),
                ("layout(std430) buffer B { layout(offset = 16) %s a[]; };", "uint", False)]:
            shader = dump(f"(declare (shader_storage ) (array {element} 0) a)",
                          f"(assign (x) (array_ref (var_ref a) {X}) {X})")
            for header in ["shader 1", "linked compute program 2"]:
                self.write("a.log", f"GLSL source for compute shader 1:\n{block % element}\n"
                                    f"GLSL IR for {header}:\n{shader}\n")
                self.write("a.ir", self.lower("a.log"))
                for name in ["a.log", "a.ir"]:
                    errors = self.refusal("run", name, "--size", "a=16", status=int(not runs))
                    self.assertEqual("not plain std430" in errors, not runs, block)

    def test_counters_of_one_binding_need_their_offsets(self):
        counters = "(declare (%s uniform ) atomic_uint x) (declare (%s uniform ) atomic_uint y)"
        self.write("a.ir", dump(counters % ("", ""), ""))
        self.assertRegex(self.refusal("run", "a.ir"), "'y'.*offset=N")
        for stated in [("offset=4", "offset=0"), ("", "binding=1")]:
            self.write("a.ir", dump(counters % stated, ""))
            self.lower("run", "a.ir")

    def test_a_structure_form_must_fit(self):
        self.write("a.ir", dump(self.STRUCTURE.replace("float sum", "int sum") + self.members(""),
                                self.SUM))
        self.assertIn("expected int, found float", self.refusal("a.ir"))

    def test_unbound_variables_of_other_ir_are_buffers_apart(self):
        self.write("a.ir", self.members("") +
                   "(function main (signature void (parameters) (" + self.SUM + ")))")
        results = self.results("a.ir", "--count=1", "--set", "first=1", "--set", "rest=2,3")
        self.assertEqual(results["sum"], "4")


unittest.main()
