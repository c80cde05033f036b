"""Decorations, memory operands and capabilities survive patching, or are refused by name."""

import re
import unittest

from patching import PatchCase

MEMORY = """OpCapability Shader
OpCapability Float64
OpCapability VulkanMemoryModel
OpCapability VariablePointers
OpMemoryModel Logical Vulkan
OpEntryPoint GLCompute %main "main" %buffer %shared
OpExecutionMode %main LocalSize 1 1 1
OpName %main "main"
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpMemberDecorate %Block 1 Offset 32
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%int = OpTypeInt 32 1
%zero = OpConstant %int 0
%one = OpConstant %int 1
%two = OpConstant %int 2
%five = OpConstant %int 5
%double = OpTypeFloat 64
%dvec3 = OpTypeVector %double 3
%Block = OpTypeStruct %dvec3 %dvec3
%to_block = OpTypePointer StorageBuffer %Block
%to_vector = OpTypePointer StorageBuffer %dvec3
%buffer = OpVariable %to_block StorageBuffer
%Pair = OpTypeStruct %double %double
%to_pair = OpTypePointer Workgroup %Pair
%to_double = OpTypePointer Workgroup %double
%shared = OpVariable %to_pair Workgroup
%main = OpFunction %void None %signature
%start = OpLabel
%a = OpAccessChain %to_vector %buffer %zero
%b = OpAccessChain %to_vector %buffer %one
{}
OpReturn
OpFunctionEnd
"""


class Memory(PatchCase):
    environment = "vulkan1.2"

    def operands(self, body):
        """Those of the loads and those of the stores."""
        text = self.patched(MEMORY.format(body))
        return (re.findall(r"OpLoad %\w+ %\w+ ?(.*)", text),
                re.findall(r"OpStore %\w+ %\w+ ?(.*)", text))

    def test_pieces_are_volatile_but_not_aligned(self):
        self.assertEqual(
            self.operands("%x = OpLoad %dvec3 %a Volatile|Aligned 32\n"
                          "OpStore %b %x Aligned|MakePointerAvailable|NonPrivatePointer 32 %five"),
            (["Volatile"] * 6, ["MakePointerAvailable|NonPrivatePointer %int_5"] * 6))

    def test_a_copy_with_one_set_of_operands(self):
        self.assertEqual(
            self.operands("OpCopyMemory %b %a Volatile|MakePointerAvailable|MakePointerVisible|"
                          "NonPrivatePointer %two %five"),
            (["Volatile|MakePointerVisible|NonPrivatePointer %int_5"] * 6,
             ["Volatile|MakePointerAvailable|NonPrivatePointer %int_2"] * 6))

    def test_a_copy_with_two(self):
        self.assertEqual(self.operands("OpCopyMemory %b %a Nontemporal Volatile"),
                         (["Volatile"] * 6, ["Nontemporal"] * 6))

    def test_a_pointer_that_comes_round_a_loop(self):
        self.assertIn("pointer into 64-bit data", self.refused(MEMORY.format("""
            %null = OpUndef %to_double
            OpBranch %head
            %head = OpLabel
            %pointer = OpPhi %to_double %null %start %next %head
            %next = OpAccessChain %to_double %shared %one
            OpLoopMerge %end %head None
            OpBranchConditional %true %end %head
            %end = OpLabel""")))

    def test_qualifiers_stay(self):
        text = self.compiled("""layout(binding = 0) restrict buffer B {
            volatile dvec3 a; coherent double b; readonly int64_t c; };
            void main() { b = a.y + c; }""")
        patched = self.patched(text)
        for kind in "Volatile", "Coherent", "NonWritable", "Restrict":
            self.assertEqual(self.decorations(patched, kind), self.decorations(text, kind))
            self.assertTrue(self.decorations(text, kind))


class Decorations(PatchCase):
    SUM = """layout(binding = 0) buffer B { double a; int64_t n; float f; };
             void main() { int64_t local = n; n = local + 1; f = float(a + a); }"""

    def result_of(self, text, opcode):
        return re.search(rf"(%\w+) = {opcode} ", text)[1]

    def test_words_keep_their_precision(self):
        text = self.compiled(self.SUM)
        targets = ["%local", self.result_of(text, "OpIAdd"), self.result_of(text, "OpFConvert")]
        patched = self.patched(self.decorated(
            text, *(f"OpDecorate {target} RelaxedPrecision" for target in targets),
            "OpMemberDecorate %B 1 RelaxedPrecision", "OpMemberDecorate %B 2 RelaxedPrecision"))
        relaxed = set(self.decorations(patched, "RelaxedPrecision")) - {"B 2"}
        self.assertIn("%B 2 RelaxedPrecision", patched)
        self.assertEqual([re.search(rf"%{id} = \w+ (%\w+)", patched)[1] for id in relaxed],
                         ["%float"])

    def test_groups(self):
        text = self.compiled(self.SUM)
        patched = self.patched(self.decorated(
            text, "OpDecorate %group NoContraction", "OpDecorate %group Uniform",
            "%group = OpDecorationGroup",
            f"OpGroupDecorate %group {self.result_of(text, 'OpFAdd')}"))
        self.assertRegex(patched, r"OpGroupDecorate %\w+\n")
        self.assertEqual(len(self.decorations(patched, "Uniform")), 2)

    def test_strings_on_members(self):
        self.environment = "vulkan1.2"
        text = self.decorated(self.compiled(self.SUM),
                              'OpMemberDecorateString %B 1 UserSemantic "N"')
        self.assertIn('%B 1 UserSemantic "N"', self.patched(text))

    def test_non_uniform(self):
        self.environment = "vulkan1.2"
        text = self.compiled("""layout(binding = 0) buffer B { double a; float f; } b[];
            void main() { b[nonuniformEXT(gl_LocalInvocationIndex)].f = 1; }""")
        start = "OpAccessChain %_ptr_StorageBuffer_float"
        chain = re.search(rf"(%\w+) = {start} %b (%\w+) (%\w+)", text)
        text = text.replace(f"OpDecorate {chain[1]} NonUniform", "OpDecorate %block NonUniform")
        text = text.replace(chain[0], f"%block = OpAccessChain %to_block %b {chain[2]}\n"
                            f"{chain[1]} = {start} %block {chain[3]}")
        text = self.edited(text, r"(?=%b = )", "%to_block = OpTypePointer StorageBuffer %B\n")
        patched = self.patched(text)
        pointer, index = re.search(r"%(\w+) = OpAccessChain %\w+ %b %(\w+)", patched).groups()
        self.assertLessEqual({pointer, index}, set(self.decorations(patched, "NonUniform")))

    def test_printf(self):
        text = self.compiled("""#extension GL_EXT_debug_printf : enable
            layout(binding = 0) buffer B { uint64_t n; };
            void main() { debugPrintfEXT("%lu", n); }""")
        self.assertIn("DebugPrintf", self.refused(text))

    def test_a_length_in_debug_information(self):
        text = self.compiled("layout(binding = 0) buffer B { uint64_t n; uint u; };"
                             "void main() { n = 3; }")
        text = self.edited(text, "%1 = OpExtInstImport", """OpExtension "SPV_KHR_non_semantic_info"
            %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
            %1 = OpExtInstImport""")
        text = self.edited(text, "OpSource ", '%name = OpString "int"\nOpSource ')
        text = self.patched(self.edited(text, "%main = OpFunction", """
            %bits = OpConstant %uint 32
            %signed = OpConstant %uint 4
            %basic = OpExtInst %void %debug DebugTypeBasic %name %bits %signed %signed
            %array = OpExtInst %void %debug DebugTypeArray %basic %signed %ulong_3
            %main = OpFunction"""))
        self.assertRegex(text, r"DebugTypeArray %\w+ %uint_4 %uint_3")


class References(PatchCase):
    environment = "vulkan1.2"
    LIST = """#extension GL_EXT_buffer_reference : enable
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; int n; float values[]; };
        layout(push_constant) uniform P { Node head; int64_t i; };"""

    def test_a_forward_pointer_passes_through(self):
        self.lower("--passes=exact", self.assemble("forward-pointer.spvasm", self.environment),
                   "-o", "out.spv")
        self.assertEqual((self.folder / "out.spv").read_bytes(),
                         (self.folder / "forward-pointer.spv").read_bytes())

    def test_a_list(self):
        text = self.compiled(self.LIST + "void main() { head.next.n = bitCount(head.n) + int(i); }")
        self.assertNotIn("OpBitCount", self.patched(text))

    def test_a_long_index(self):
        text = self.compiled(self.LIST + "void main() { head.values[int(i)] = 1; }")
        self.patched(text)
        text = self.edited(text, r"= OpSConvert %int", "= OpCopyObject %long")
        self.assertIn("gll_IMul_uint64_t", self.patched(text))

    def test_a_second_result_is_stored_aligned(self):
        text = self.compiled(self.LIST + "void main() { head.n = 77; head.values[0] = 0.5; }")
        text = self.edited(text, r"OpStore (%\w+) %int_77.*",
                           r"%fraction = OpExtInst %float %1 Frexp %float_0_5 \1")
        self.assertNotIn(" Frexp ", self.patched(text))


class NewerInstructions(PatchCase):
    needs_recent_tools = True

    def extended(self, body, capability, extension):
        text = self.compiled("layout(binding = 0) buffer B { float f; double d[]; };"
                             f"void main() {{ {body}; }}")
        return self.edited(text, r"(?=%1 = )",
                           f'OpCapability {capability}\nOpExtension "{extension}"\n')

    def test_their_results_are_operands(self):
        text = self.extended("f = fma(f, f, f) - fma(f, 2, 1); d[0] = fma(f, 3, 1)", "FMAKHR",
                             "SPV_KHR_fma").replace("OpExtInst %float %1 Fma", "OpFmaKHR %float")
        self.assertNotRegex(self.patched(text), "OpFSub|OpFConvert")

    def test_debug_information_with_forward_references(self):
        text = self.compiled("layout(binding = 0) buffer B { uint64_t n; uint u; };"
                             "void main() { n = 3; }")
        text = self.edited(text, "%1 = OpExtInstImport", """OpExtension "SPV_KHR_non_semantic_info"
            OpExtension "SPV_KHR_relaxed_extended_instruction"
            %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
            %1 = OpExtInstImport""")
        text = self.edited(text, "OpSource ", '%name = OpString "int"\nOpSource ')
        text = self.patched(self.edited(text, "%main = OpFunction", """
            %bits = OpConstant %uint 32
            %signed = OpConstant %uint 4
            %array = OpExtInstWithForwardRefsKHR %void %debug DebugTypeArray %basic %ulong_3
            %basic = OpExtInst %void %debug DebugTypeBasic %name %bits %signed %signed
            %main = OpFunction"""))
        self.assertRegex(text, r"DebugTypeArray %\w+ %uint_3")

    def test_long_indices(self):
        text = self.extended("f = 1", "Shader64BitIndexingEXT", "SPV_EXT_shader_64bit_indexing")
        self.assertIn("Shader64BitIndexingEXT", self.refused(text))
        self.patched(text, "--passes=fp64")


class Capabilities(PatchCase):
    def test_a_kernel(self):
        self.environment = "spv1.0"
        for passes in "--passes=fp64", "--passes=bitcount":
            self.assertIn("Kernel", self.refused(self.read("opencl-kernel.spvasm"), passes))

    def test_those_that_need_64_bits_go(self):
        text = self.edited(self.compiled(Decorations.SUM), r"(?=%1 = )", """
            OpCapability AtomicFloat64AddEXT
            OpCapability Int64ImageEXT
            OpExtension "SPV_EXT_shader_atomic_float_add"
            OpExtension "SPV_EXT_shader_image_int64"
            """)
        self.assertNotRegex(self.patched(text), "Op(Capability|Extension).*(Float64|[iI]nt64)")


unittest.main()
