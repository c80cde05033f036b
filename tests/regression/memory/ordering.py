"""Blocks with one binding, the order of accesses in machine code, and what a group starts with."""

import re
import struct
import unittest

from support import Case

TARGETS = ["interp", "host", "gfx6", "gfx9"]
HEAD = "#version 450\nlayout(local_size_x = 1) in;\n"


class OneBinding(Case):
    def test_blocks_are_one_buffer(self):
        self.write("in", struct.pack("<4I", 10, 11, 12, 13))
        for target in TARGETS:
            chosen = f"--target={target}"
            self.assertEqual(self.results("same-binding.comp", chosen)["d"], "5")
            self.assertEqual(self.results("two-views.comp", chosen, "--load", "0=in")["d"], "11 11")
            self.lower("test", chosen, "same-binding.shader_test")

    def test_uniform_blocks_are_one_buffer(self):
        self.write("a.comp", HEAD + """
            layout(binding = 2) uniform F { float f; }; layout(binding = 2) uniform U { uint u; };
            layout(binding = 2) buffer D { uint d; float e; };
            void main() { d = u; e = f; }""")
        self.assertEqual(self.results("a.comp", "--set", "f=1"), {"d": "1065353216", "e": "1"})

    def test_other_sets_are_other_buffers(self):
        self.write("a.comp", HEAD + """
            layout(set = 0, binding = 0) buffer A { uint a; };
            layout(set = 1, binding = 0) buffer B { uint b; };
            void main() { a = 5; b += 1; }""")
        self.assertEqual(self.results("a.comp"), {"a": "5", "b": "1"})

    def test_images_are_one_buffer_if_their_texels_have_one_size(self):
        source = HEAD + """
            layout(binding = 0, r32ui) uniform uimage2D words;
            layout(binding = 0, %s) uniform uimage2D bytes;
            layout(binding = 1) buffer D { uvec4 d; };
            void main() {
                imageStore(words, ivec2(1), uvec4(0x04030201));
                d = imageLoad(bytes, ivec2(1));
            }"""
        self.write("a.comp", source % "rgba8ui")
        for target in TARGETS:
            results = self.results("a.comp", f"--target={target}", "--size", "words=2x2")
            self.assertEqual(results["d"], "1 2 3 4")
        self.write("a.comp", source % "rgba16ui")
        self.assertIn("shares binding 0 with 'words'", self.refusal("run", "a.comp"))

    def test_a_retyped_vector_is_read_whole_before_it_is_stored(self):
        self.write("a.ir", """
            (structure (block) A (member () u64vec4 v)) (structure (block) B (member () u64vec2 w))
            (declare (binding=0 shader_storage) A a) (declare (binding=0 shader_storage) B b)
            (function main (signature void (parameters) (
                (assign (yz) (record_ref (var_ref a) v) (record_ref (var_ref b) w)))))""")
        for target in TARGETS:
            results = self.results("a.ir", f"--target={target}", "--passes=int64",
                                   "--set", "a.v=1,2,3,4")
            self.assertEqual(results["A.v"], "1 1 2 4")


class Source(Case):
    def test_glsl_output_keeps_a_flag_coherent(self):
        for block in ["buffer F { uint other; coherent uint flag; };",
                      "buffer F { uint other; volatile uint flag; };",
                      "volatile buffer F { uint flag; };"]:
            self.write("a.comp", HEAD + block + "void main() { while (flag == 0) {} }")
            self.assertRegex(self.lower("--emit=glsl", "a.comp"), "coherent.* buffer F")

    def test_a_coherent_load_is_imported_as_a_statement(self):
        self.write("a.comp", HEAD + "coherent buffer F { uint f; }; buffer D { uint d; };"
                                    "void main() { d = f - f; }")
        loads = re.findall(r"\(assign \(x\) \(var_ref \S+\) +\(record_ref \(var_ref \S+\) f\)",
                           self.lower("--emit=ir", "a.comp"))
        self.assertEqual(len(loads), 2)


class Code(Case):
    def gfx(self, source):
        """The labels, branches, waits and memory instructions."""
        lines = self.lower("--target=gfx9", source).splitlines()
        return "\n".join(line.strip() for line in lines
                         if re.search(r"^\.L|branch|waitcnt|buffer_|ds_|barrier", line))

    def test_a_flag_is_loaded_in_its_loop_and_past_the_cache(self):
        for source in ["volatile-flag.comp", "coherent-flag.comp", "atomic-flag.comp",
                       "coherent-chain.comp"]:
            code = self.gfx(source)
            self.assertNotIn("s_buffer_load", code)
            self.assertRegex(code, r"(?s)(\.L\d+):.*buffer_load[^\n]* glc.*branch\S* \1\n")

    def test_each_volatile_read_is_a_load(self):
        self.write("a.comp", HEAD + """
            layout(binding = 0) volatile buffer F { uint f, g; };
            layout(binding = 1) buffer D { uint d; };
            void main() { f = 1; uint sum = g; for (int i = 0; i < 3; i++) sum += f; d = sum; }""")
        self.assertEqual(len(re.findall("buffer_load_dword .* glc", self.gfx("a.comp"))), 4)

    def test_release_and_acquire_wait(self):
        code = self.gfx("release.comp")
        self.assertRegex(code, r"buffer_store.*\ns_waitcnt vmcnt\(0\).*\nbuffer_atomic")
        self.assertRegex(code, r"buffer_load.* glc\ns_waitcnt vmcnt\(0\).*\nbuffer_load.* glc")

    def test_a_store_waits_for_scalar_loads_that_it_may_overlap(self):
        self.write("a.comp", HEAD + """
            layout(std430, binding = 0) buffer A { uint a[]; };
            layout(std430, binding = 1) readonly buffer B { uint b[]; };
            void main() { uint x = b[0]; a[0] = 7; a[2] = x; }""")
        self.assertRegex(self.gfx("a.comp"),
                         r"s_buffer_load.*\ns_waitcnt lgkmcnt\(0\)\nbuffer_store")

    def test_restrict_lets_a_load_leave_a_loop_that_stores(self):
        source = HEAD + """
            layout(std430, binding = 0) %s buffer A { uint a[]; };
            layout(std430, binding = 1) %s readonly buffer B { uint b[]; };
            void main() { for (uint i = 0; i < gl_NumWorkGroups.x; i++) a[i] = b[0]; }"""
        for qualifiers in [("restrict", ""), ("", "restrict"), ("", "")]:
            self.write("a.comp", source % qualifiers)
            graph = self.lower("--target=gfx9", "--emit=dag", "a.comp")
            self.assertEqual(graph.index("load") < graph.index("loop"), any(qualifiers), graph)

    def test_only_a_fence_with_the_device_costs_an_x86_instruction(self):
        source = HEAD + """
            layout(binding = 0) coherent buffer F { uint mine, yours, seen; };
            void main() { mine = 1; %s(); seen = yours; }"""
        for fence, is_locked in [("memoryBarrier", True), ("memoryBarrierBuffer", True),
                                 ("groupMemoryBarrier", False)]:
            self.write("a.comp", source % fence)
            self.assertEqual("lock\n" in self.lower("--target=avx2", "a.comp"), is_locked)
            self.assertEqual(self.results("a.comp", "--set", "yours=3")["seen"], "3")


class Groups(Case):
    def test_a_shared_initialiser_holds_in_every_group(self):
        for target in TARGETS:
            results = self.results("shared-init.comp", f"--target={target}", "--self-check",
                                   "--threads=1", "--groups=4,1,1", "--size", "o=16")
            self.assertEqual(results["o"], "4 4 4 4")
        self.assertIn("ds_write", self.lower("--target=gfx9", "shared-init.comp"))

    def test_a_group_that_works_together_runs_whole_by_default(self):
        self.assertEqual(self.results("shared-init.comp", "--size", "o=4")["o"], "4")

    def test_a_group_that_works_together_shares_the_default_loop_budget(self):
        """10,000,000 iterations for each eight of its 1,024 invocations."""
        self.assertIn("after 78125 loop iterations",
                      self.refusal("run", "forever-barrier.comp", "--size", "0=256", "--count=1"))
        self.write("a.comp", self.read("forever-barrier.comp").replace("barrier();", ""))
        for target in ["interp", "gfx9"]:
            self.assertIn("after 78125 loop iterations", self.refusal(
                "run", "a.comp", f"--target={target}", "--size", "0=256", "--count=1"))

    def test_a_budget_that_is_given_is_each_members_own(self):
        self.write("a.comp", self.read("forever-barrier.comp").replace(
            "while(a[0]!=7u)", "for (uint n = gl_NumWorkGroups.x * 100; n > 0; n--)"))
        for target in TARGETS:
            self.lower("run", "a.comp", f"--target={target}", "--size", "0=4", "--loop-budget=101")


unittest.main()
