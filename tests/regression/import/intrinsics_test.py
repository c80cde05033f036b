"""Subgroup operations, clocks and combined samplers become intrinsics that have their meanings."""

import re
import unittest

from modules import ImportCase

EXTENSIONS = [f"KHR_shader_subgroup_{name}" for name in (
    "vote", "ballot", "arithmetic", "shuffle", "shuffle_relative", "clustered", "quad")] + [
    "ARB_shader_ballot", "ARB_shader_group_vote", "ARB_shader_clock", "EXT_shader_realtime_clock",
    "ARB_gpu_shader_int64", "EXT_demote_to_helper_invocation"]
VARIABLES = """layout(binding = 0) buffer B { uint u; float f; uvec4 mask; bool b; dvec3 d; };
layout(binding = 1) uniform texture2D t; layout(binding = 2) uniform samplerShadow s;"""


class Intrinsics(ImportCase):
    def shader(self, statements):
        required = "".join(f"#extension GL_{name} : require\n" for name in EXTENSIONS)
        return self.write("a.frag", f"#version 450\n{required}{VARIABLES}\n"
                                    f"void main() {{ {statements} }}\n")

    def test_each_built_in_has_its_row(self):
        calls = {
            "subgroupBarrier()": "subgroup_barrier",
            "subgroupElect()": "subgroup_elect",
            "subgroupAll(b)": "vote_all", "allInvocationsARB(b)": "vote_all",
            "subgroupAny(b)": "vote_any", "anyInvocationARB(b)": "vote_any",
            "subgroupAllEqual(f)": "vote_eq", "allInvocationsEqualARB(b)": "vote_eq",
            "subgroupBallot(b)": "ballot", "ballotARB(b)": "ballot",
            "subgroupBroadcast(f, 2)": "read_invocation",
            "readInvocationARB(f, u)": "read_invocation",
            "subgroupBroadcastFirst(d)": "read_first_invocation",
            "readFirstInvocationARB(f)": "read_first_invocation",
            "subgroupInverseBallot(mask)": "subgroup_inverse_ballot",
            "subgroupBallotBitExtract(mask, u)": "subgroup_bit_extract",
            "subgroupBallotBitCount(mask)": "subgroup_bit_count",
            "subgroupBallotInclusiveBitCount(mask)": "subgroup_inclusive_bit_count",
            "subgroupBallotExclusiveBitCount(mask)": "subgroup_exclusive_bit_count",
            "subgroupBallotFindLSB(mask)": "subgroup_find_lsb",
            "subgroupBallotFindMSB(mask)": "subgroup_find_msb",
            "clock2x32ARB()": "shader_clock", "clockRealtime2x32EXT()": "device_clock",
            "helperInvocationEXT()": "is_helper_invocation",
            "texture(sampler2DShadow(t, s), vec3(f))": "combine_sampler",
        }
        regular = [f"{name}(f, 1)" for name in (
            "Shuffle", "ShuffleXor", "ShuffleUp", "ShuffleDown", "QuadBroadcast")]
        regular += [f"QuadSwap{way}(f)" for way in ("Horizontal", "Vertical", "Diagonal")]
        for ops, values in [("Add Mul Min Max", ["u", "int(u)", "f"]), ("And Or Xor", ["u", "b"])]:
            regular += [f"{scan}{op}({value}{', 4' if scan == 'Clustered' else ''})"
                        for scan in ("", "Inclusive", "Exclusive", "Clustered")
                        for op in ops.split() for value in values]
        for call in regular:
            calls["subgroup" + call] = "subgroup" + re.sub(
                "[A-Z]", lambda capital: "_" + capital[0].lower(), call.split("(")[0])

        tree = self.tree("--vulkan", self.shader("".join(f"{call};" for call in calls)))
        found = [name for name in re.findall(r"\(call __intrinsic_(\w+)", tree)
                 if name != "memory_barrier"]
        self.assertEqual(found, list(calls.values()))
        self.assertEqual(re.findall(r"\(function (\w+)", tree), ["main"])

    def test_words_may_be_moved_but_not_added(self):
        moved = self.shader("d = subgroupShuffle(d, u);")
        self.assertNotIn("dvec3", self.tree("--vulkan", "--passes=fp64", moved))
        text = self.write("a.ir", self.tree("--vulkan", self.shader("d = subgroupAdd(d);")))
        self.assertIn("64-bit '__intrinsic_subgroup_add'", self.refusal("--passes=fp64", text))

    def minimum(self, operands):
        return self.compute(f"%x = OpLoad %uint %pa\n%r = OpGroupNonUniformSMin %uint {operands}\n"
                            "OpStore %pb %r", declarations="%subgroup = OpConstant %uint 3",
                            capabilities="OpCapability GroupNonUniformArithmetic")

    def test_a_minimum_has_the_sign_of_its_opcode(self):
        self.assertRegex(self.tree(self.minimum("%subgroup Reduce %x")),
                         r"subgroup_min \S+ \S+ \(\(expression int u2i")

    def test_what_has_no_row_is_refused(self):
        for operands, cause in [("%two Reduce %x", "scope Workgroup"),
                                ("%subgroup PartitionedReduceNV %x %x", "group operation")]:
            self.assertIn(cause, self.refusal("--emit=ir", self.minimum(operands)))


unittest.main()
