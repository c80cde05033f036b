"""64-bit types in specialisation constants, addresses, subgroups and at the end of a block.
tests/conformance/spirv/wide.py holds most of these to lavapipe."""

import random
import struct

from patching import PatchCase

PASSES = "--passes=fp64,int64"


class WideCase(PatchCase):
    environment = "vulkan1.2"

    def lowered(self, name, *options):
        self.lower("--vulkan", PASSES, "--emit=spirv", *options, name, "-o", "out.spv")
        self.validate("out.spv")
        text = self.listing("out.spv")
        self.assertNotRegex(text, r"OpType(Int|Float) 64|OpCapability (Int|Float)64")
        return text

    def output(self, *options):
        return float(self.results("out.spv", *options)["o"])


class Constants(WideCase):
    def test_a_wide_one_keeps_its_default_or_the_given_value(self):
        self.assertNotIn("SpecId", self.lowered("double-constant.comp"))
        self.assertEqual(self.output("--set", "x=8"), 2)
        self.lowered("double-constant.comp", "--specialize", "0=0.5")
        self.assertEqual(self.output("--set", "x=8"), 4)

    def test_a_widened_one_can_still_be_set(self):
        self.lowered("widened-constant.comp", "--specialize", "1=4")
        self.assertEqual(self.output("--set", "x=8"), 8 * 1.5 + 8 * 4)
        self.assertEqual(self.output("--set", "x=8", "--specialize", "1=5,2=0.5"), 8 * 0.5 + 8 * 5)

    def test_one_that_sizes_an_array_through_a_wide_type_is_fixed(self):
        text = self.compiled("""layout(constant_id = 0) const uint N = 3;
            layout(constant_id = 1) const uint M = 5;
            layout(binding = 0) buffer B { float o; };
            shared float cache[uint((uint64_t(N) << 40) >> 39)];
            void main() { o = cache.length() + N + float(uint64_t(M) << 1); }""")
        text = self.patched(text, PASSES, "--specialize", "0=4")
        self.assertEqual(self.decorations(text, "SpecId"), {"M": "1"})
        self.assertEqual(self.output("--specialize", "1=50"), 8 + 4 + 100)

    def test_composites_are_folded(self):
        text = self.compiled("""layout(constant_id = 0) const int64_t L = 3;
            layout(binding = 0) buffer B { float o; };
            void main() { o = float(L + int64_t(7)); }""")
        text = self.edited(text, r"(%\w+) = OpSpecConstantOp %long IAdd %L %long_7", r"""
            %pair = OpTypeVector %long 2
            %box = OpTypeStruct %long %pair
            %empty = OpConstantNull %box
            %filled = OpSpecConstantOp %box CompositeInsert %L %empty 1 1
            %inner = OpSpecConstantOp %pair CompositeExtract %filled 1
            %other = OpSpecConstantComposite %pair %long_7 %L
            %mixed = OpSpecConstantOp %pair VectorShuffle %inner %other 2 1
            %product = OpSpecConstantOp %pair IMul %mixed %other
            %first = OpSpecConstantOp %long CompositeExtract %product 0
            %second = OpSpecConstantOp %long CompositeExtract %product 1
            \1 = OpSpecConstantOp %long ISub %first %second""")
        self.patched(text, PASSES, "--specialize", "0=-2")
        self.assertEqual(self.output(), 7 * 7 - 2 * 2)


class Addresses(WideCase):
    def test_they_become_words(self):
        for name in "address.comp", "address-of.comp", "double-reference.comp":
            self.assertNotRegex(self.lowered(name), "OpConvert(UToPtr|PtrToU)")

    def test_the_extension_allows_that(self):
        self.environment = "vulkan1.1"
        text = self.compiled(self.read("address.comp").split("\n", 1)[1])
        self.patched(text.replace("SPV_KHR_physical", "SPV_EXT_physical"), PASSES)

    def test_a_pointer_to_a_component_can_be_stepped_and_converted(self):
        text = self.compiled("""#extension GL_EXT_buffer_reference : enable
            layout(buffer_reference) buffer V { dvec3 v; };
            layout(push_constant) uniform P { V p; };
            layout(binding = 0) buffer B { uint64_t n; };
            void main() { p.v.y = 0.5; n = 9; }""")
        text = self.decorated(text, "OpDecorate %_ptr_PhysicalStorageBuffer_double ArrayStride 8")
        text = self.edited(text, r"OpStore (%\w+) %double_0_5.*", r"""
            %address = OpConvertPtrToU %ulong \1
            %near = OpPtrAccessChain %_ptr_PhysicalStorageBuffer_double \1 %ulong_9
            %far = OpPtrAccessChain %_ptr_PhysicalStorageBuffer_double %near %address
            OpStore %far %double_0_5 Aligned 8""")
        text = self.patched(text, PASSES)
        self.assertRegex(text, r"OpPtrAccessChain %\w+ %\w+ %int_9")
        self.assertIn("gll_IMul_uint64_t", text)


class Subgroups(WideCase):
    def memory_after(self, module):
        draw = random.Random(1)
        values = [draw.uniform(-9, 9) for _ in range(64)] + [0] * 64 * 16
        self.write("before", struct.pack(f"<{len(values)}d", *values))
        self.lower("run", module, "--target=interp", "--load", "0=before", "--save", "0=after")
        return (self.folder / "after").read_bytes()

    def test_sums_and_scans_are_valid(self):
        self.lowered("subgroup-add.comp")
        self.lowered("subgroup-scan.comp")

    def test_clusters_identities_and_nans(self):
        """Debian 12's lavapipe cannot tell these, so the interpreter's own operations do."""
        values = ["subgroupClusteredAdd(floor(d), 4)", "subgroupClusteredMin(d, 2)",
                  "subgroupClusteredMul(u, 4)", "subgroupClusteredAdd(u, 2)",
                  "subgroupClusteredXor(u, 4)", "subgroupExclusiveMin(d)",
                  "subgroupExclusiveMax(d)", "subgroupExclusiveMin(u)", "subgroupExclusiveMax(u)",
                  "subgroupExclusiveMin(int64_t(u))", "subgroupExclusiveMax(int64_t(u))",
                  "subgroupExclusiveAnd(u)", "subgroupMax(i == 2 ? nan : d)",
                  "uint64_t(subgroupAllEqual(nan))"]
        stores = "".join(f"o[{64 * n} + i] = bits({value});" for n, value in enumerate(values))
        self.patched(self.compiled(f"""#extension GL_KHR_shader_subgroup_arithmetic : enable
            #extension GL_KHR_shader_subgroup_clustered : enable
            #extension GL_KHR_shader_subgroup_vote : enable
            #extension GL_EXT_shader_subgroup_extended_types_int64 : enable
            layout(local_size_x = 64) in;
            layout(binding = 0) buffer B {{ double x[64]; uint64_t o[]; }};
            uint64_t bits(double x) {{ return doubleBitsToUint64(x); }}
            uint64_t bits(uint64_t x) {{ return x; }}
            uint64_t bits(int64_t x) {{ return x; }}
            void main() {{
                uint i = gl_LocalInvocationIndex;
                double d = x[i], nan = sqrt(-1 - abs(x[0]));
                uint64_t u = bits(d);
                if (i % 3 != 0) {{ {stores} }}
            }}"""), PASSES)
        self.assertEqual(self.memory_after("out.spv"), self.memory_after("in.spv"))


class Ends(WideCase):
    def test_push_constants_end_where_they_did(self):
        text = self.lowered("push-size.comp")
        self.assertIn("%C = OpTypeStruct %_arr_v2uint_uint_3\n", text)
        self.assertEqual(self.decorations(text, "ArrayStride"), {"_arr_v2uint_uint_3": "8"})

    def test_no_block_ends_in_spare_words(self):
        for block in ["buffer B { float f; dvec3 v; }", "uniform B { dvec3 v; }",
                      "buffer B { S s; }", "uniform B { S s; }", "buffer B { dvec3 v[2]; }",
                      "buffer B { dmat2x3 m; }", "buffer B { S s[2]; }"]:
            text = self.patched(self.compiled(
                f"struct S {{ i64vec3 v; }}; layout(binding = 0) {block} b[2]; void main() {{}}"))
            self.assertNotIn("OpTypeArray %v4uint", text, block)

    def test_a_shader_test_can_set_the_split_vector(self):
        self.lower("test", PASSES, "--via-spirv", "last-vector.shader_test")
