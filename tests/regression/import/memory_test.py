"""Memory qualifiers, operands and semantics; and initialisers."""

import re
import unittest

from modules import ImportCase

VULKAN_MODEL = {"capabilities": "OpCapability VulkanMemoryModel", "model": "Vulkan"}

IMAGE = {
    "decorations": 'OpName %image "image"\nOpDecorate %image Binding 1',
    "declarations": """%ivec2 = OpTypeVector %int 2
        %uvec4 = OpTypeVector %uint 4
        %origin = OpConstantNull %ivec2
        %Image = OpTypeImage %uint 2D 0 0 0 2 R32ui
        %pointer_Image = OpTypePointer UniformConstant %Image
        %pointer_texel = OpTypePointer Image %uint
        %takes_image = OpTypeFunction %void %pointer_Image
        %image = OpVariable %pointer_Image UniformConstant""",
}


class Qualifiers(ImportCase):
    def of(self, module, name="B"):
        return self.qualifiers(self.tree(module), name) & {"volatile", "coherent", "restrict"}

    def test_one_member_makes_a_buffer_volatile_or_coherent(self):
        for decoration in ["Volatile", "Coherent"]:
            module = self.compute(decorations=f"OpMemberDecorate %B 1 {decoration}")
            self.assertEqual(self.of(module), {decoration.lower()})

    def test_so_does_a_member_of_a_member(self):
        module = self.compute(
            decorations="OpMemberDecorate %Inner 0 Offset 0\nOpMemberDecorate %Inner 0 Volatile",
            declarations="%Inner = OpTypeStruct %uint\n%inners = OpTypeArray %Inner %two",
            result="%inners")
        self.assertEqual(self.of(module), {"volatile"})

    def test_restrict_needs_every_member_and_no_aliased(self):
        members = [f"OpMemberDecorate %B {member} Restrict\n" for member in range(3)]
        for decorations, expected in [
                (members, {"restrict"}), (members[:2], set()),
                (["OpDecorate %buffer Restrict"], {"restrict"}),
                (members + ["OpDecorate %buffer Aliased"], set()),
                (["OpDecorate %buffer Restrict\nOpMemberDecorate %B 0 Aliased"], set())]:
            self.assertEqual(self.of(self.compute(decorations="".join(decorations))), expected)

    def test_memory_operands(self):
        for body, expected in [
                ("%x = OpLoad %uint %pa Aligned|Nontemporal 4", set()),
                ("%x = OpLoad %uint %pa Volatile", {"volatile"}),
                ("%x = OpLoad %uint %pa MakePointerVisible|NonPrivatePointer %two", {"coherent"}),
                ("OpStore %pa %one Volatile|NonPrivatePointer", {"volatile", "coherent"}),
                ("OpCopyMemory %pa %pb Aligned 4 Volatile", {"volatile"}),
                ("%x = OpAtomicIAdd %uint %pa %two %volatile %one", {"volatile"})]:
            module = self.compute(body, declarations="%volatile = OpConstant %uint 0x8000",
                                  **VULKAN_MODEL)
            self.assertEqual(self.of(module), expected, body)

    def test_image_operands(self):
        for operands, expected in [("ZeroExtend", set()), ("VolatileTexel", {"volatile"}),
                                   ("MakeTexelVisible|NonPrivateTexel %two", {"coherent"})]:
            module = self.compute("%i = OpLoad %Image %image\n"
                                  f"%t = OpImageRead %uvec4 %i %origin {operands}",
                                  **IMAGE, **VULKAN_MODEL)
            self.assertEqual(self.of(module, "image"), expected)

    def test_an_access_through_a_parameter_marks_the_argument(self):
        module = self.compute("%nothing = OpFunctionCall %void %read %image",
                              functions="""%read = OpFunction %void None %takes_image
                                  %given = OpFunctionParameter %pointer_Image
                                  %start = OpLabel
                                  %i = OpLoad %Image %given
                                  %t = OpImageRead %uvec4 %i %origin VolatileTexel
                                  OpReturn
                                  OpFunctionEnd""", **IMAGE, **VULKAN_MODEL)
        self.assertEqual(self.of(module, "image"), {"volatile"})

    def test_what_would_be_lost_is_refused_by_name(self):
        read = "%i = OpLoad %Image %image\n%t = OpImageRead %uvec4 %i %origin "
        for body, cause in [(read + "SignExtend", "image operand SignExtend"),
                            (read + "Lod %one", "image operand Lod"),
                            (read + "ConstOffset %origin", "image operand ConstOffset"),
                            ("OpStore %pa %one !0x400", "memory operand numbered 1024"),
                            ("OpMemoryBarrier %one %one", "semantics bit numbered 1"),
                            ("OpControlBarrier %one %one %zero", "execution scope Device")]:
            self.assertIn(cause, self.refusal("--emit=ir", self.compute(body, **IMAGE)))


class Order(ImportCase):
    def steps(self, module):
        """The intrinsics and the members that main mentions, in order."""
        main = self.tree(module).split("(function main")[1]
        return [intrinsic or member for intrinsic, member in
                re.findall(r"__intrinsic_(\w+)|\(var_ref B\) (\w)", main)]

    def test_volatile_loads_are_made_once_each_and_in_order(self):
        module = self.compute("""%x = OpLoad %uint %pa Volatile
            %y = OpLoad %uint %pb Volatile
            %unused = OpLoad %uint %pa Volatile
            %r = OpISub %uint %y %x
            OpStore %pc %r""")
        self.assertEqual(self.steps(module), ["a", "b", "a", "c"])

    def test_a_release_comes_before_its_atomic_and_an_acquire_after(self):
        fence = ["memory_barrier"]
        for semantics, before, after in [(0, [], []), (0x44, fence, []), (0x42, [], fence),
                                         (0x48, fence, fence), (0x50, fence, fence)]:
            module = self.compute("%x = OpAtomicIAdd %uint %pa %one %order %one",
                                  declarations=f"%order = OpConstant %uint {semantics}")
            self.assertEqual(self.steps(module), before + ["atomic_add", "a"] + after)

    def test_atomic_loads_and_stores_stay_atomic(self):
        module = self.compute("""%x = OpAtomicLoad %uint %pa %one %zero
            OpAtomicStore %pb %one %zero %x""")
        self.assertEqual(self.steps(module), ["atomic_read", "a", "atomic_exchange", "b"])
        self.expect({"a": "7", "b": "7"}, module, "--set", "a=7")

    def test_an_atomic_load_of_a_texel_writes_nothing(self):
        module = self.compute("""%texel = OpImageTexelPointer %pointer_texel %image %origin %zero
            %x = OpAtomicLoad %uint %texel %one %zero
            %y = OpIAdd %uint %x %two
            OpStore %pa %y""", **IMAGE)
        self.assertEqual(self.steps(module), ["image_load", "a"])
        self.assertIn("volatile", self.qualifiers(self.tree(module), "image"))
        self.expect({"a": "2"}, module, "--size", "image=1x1")

    def test_a_signed_atomic_on_an_unsigned_texel(self):
        module = self.compute("""%texel = OpImageTexelPointer %pointer_texel %image %origin %zero
            %negative = OpSNegate %uint %two
            %old = OpAtomicSMin %uint %texel %one %zero %negative
            %new = OpAtomicLoad %uint %texel %one %zero
            OpStore %pa %new""", **IMAGE)
        self.expect({"a": str(2**32 - 2)}, module, "--size", "image=1x1")


class Initializers(ImportCase):
    def test_a_shared_variable_starts_anew_in_each_group(self):
        self.expect({"o": "4 4 4 4"}, "shared-init.comp", "--groups=4", "--size", "o=16")

    def test_so_do_arrays_and_structs_in_a_group_of_two_dimensions(self):
        self.write("bins.comp", """#version 450
            #extension GL_EXT_null_initializer : require
            layout(local_size_x = 3, local_size_y = 2) in;
            struct Bin { uint total; uint parts[3]; };
            shared Bin bins[20] = {};
            layout(std430, set = 0, binding = 0) buffer O { uint o[]; };
            void main() {
                uint sum = 0u;
                for (int i = 0; i < 20; i++) {
                    atomicAdd(bins[i].total, 1u);
                    atomicAdd(bins[i].parts[2], 2u);
                }
                barrier();
                for (int i = 0; i < 20; i++)
                    sum += bins[i].total + bins[i].parts[0] + bins[i].parts[2];
                o[gl_WorkGroupID.x] = sum;
            }""")
        self.tree("bins.comp")
        self.expect({"o": "360 360 360"}, "bins.comp", "--groups=3", "--size", "o=12")

    def test_each_class_that_may_have_one(self):
        for storage_class in ["Private", "Workgroup", "Function"]:
            variable = f"%v = OpVariable %held {storage_class} %two"
            is_local = storage_class == "Function"
            module = self.compute(
                "OpCopyMemory %pa %v", variables=variable if is_local else "",
                declarations=f"%held = OpTypePointer {storage_class} %uint\n" +
                ("" if is_local else variable))
            self.expect({"a": "2"}, module)

    def test_an_output(self):
        module = self.edited("empty-struct.spvasm", ("OpStore %o %one", ""),
                             ("%one = OpConstant %float 1", ""),
                             ("%o = OpVariable %p Output",
                              "%one = OpConstant %float 1\n%o = OpVariable %p Output %one"))
        self.expect({"o": "1"}, module)

    def test_a_block_of_built_ins(self):
        module = self.assemble(self.write("block.spvasm", """OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %out
            OpDecorate %PerVertex Block
            OpMemberDecorate %PerVertex 0 BuiltIn PointSize
            %void = OpTypeVoid
            %signature = OpTypeFunction %void
            %float = OpTypeFloat 32
            %PerVertex = OpTypeStruct %float
            %pointer = OpTypePointer Output %PerVertex
            %three = OpConstant %float 3
            %initial = OpConstantComposite %PerVertex %three
            %out = OpVariable %pointer Output %initial
            %main = OpFunction %void None %signature
            %entry = OpLabel
            OpReturn
            OpFunctionEnd"""))
        self.expect({"gl_PointSize": "3"}, module)

    def test_a_buffer_cannot_have_one(self):
        module = self.compute(declarations="""%held = OpTypePointer StorageBuffer %uint
            %v = OpVariable %held StorageBuffer %two""")
        self.assertIn("initialiser of the class StorageBuffer", self.refusal("run", module))


unittest.main()
