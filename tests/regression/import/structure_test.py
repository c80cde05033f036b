"""Entry points, specialisation constants, debug information and empty structs."""

import unittest

from modules import ImportCase
from support import recent_tool


class EntryPoints(ImportCase):
    def test_the_stage_or_the_name_chooses(self):
        module = self.assemble("two-entries.spvasm")
        for choice in ["--stage=frag", "--entry=fsMain"]:
            self.assertEqual(self.results(choice, module), {"o": "1 1 1 1"})
            self.assertIn("(stage fragment)", self.tree(choice, module))
        self.assertIn("(stage vertex)", self.tree("--stage=vert", module))

    def test_glsl_output_chooses_alike(self):
        module = self.assemble("two-entries.spvasm")
        self.assertIn("o = vec4(1.0)", self.lower("--target=gl330", "--stage=frag", module))
        self.assertIn("'fsMain' (Fragment)", self.refusal("--target=gl330", module))
        self.assertIn("o = 2.0", self.lower("--target=gl330", self.assemble("main-second.spvasm")))

    def test_a_choice_that_is_missing_or_wrong_lists_the_entry_points(self):
        module = self.assemble("two-entries.spvasm")
        for choice, cause in [([], "none is named main"), (["--entry=other"], "named 'other'"),
                              (["--stage=comp"], "no GLCompute entry point"),
                              (["--entry=vsMain", "--stage=frag"], "no Fragment entry point")]:
            message = self.refusal("--emit=ir", *choice, module)
            self.assertIn(cause, message)
            self.assertIn("'vsMain' (Vertex), 'fsMain' (Fragment)", message)

    def test_main_is_the_default(self):
        module = self.assemble("main-second.spvasm")
        self.assertEqual(self.results(module), {"o": "2"})
        self.assertEqual(self.results("--stage=frag", module), {"o": "2"})
        self.assertEqual(self.results("--stage=vert", module), {"v": "3"})
        self.assertEqual(self.results("--entry=shadow", module), {"o": "1"})

    def test_two_stages_named_main_need_a_stage(self):
        module = self.edited("two-entries.spvasm", ("vsMain", "main"), ("fsMain", "main"))
        self.assertIn("--stage", self.refusal("run", module))
        self.assertEqual(self.results("--stage=frag", module), {"o": "1 1 1 1"})

    def test_only_the_chosen_entry_point_gives_modes(self):
        module = self.edited(
            "two-entries.spvasm",
            ("OpCapability Shader", "OpCapability Shader\nOpCapability RoundingModeRTZ"),
            ('OpName %o', 'OpExecutionMode %fs RoundingModeRTZ 32\nOpName %o'))
        self.assertNotIn("(layout", self.tree("--stage=vert", module))
        self.assertIn("RoundingModeRTZ", self.refusal("run", "--stage=frag", module))

    def test_a_given_work_group_must_be_the_modules(self):
        self.tree("--group-size=1,1,1", self.compute())
        self.assertIn("1,1,1", self.refusal("--emit=ir", "--group-size=2", self.compute()))


class Constants(ImportCase):
    WIDTHS = """#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x = 1) in;
    layout(constant_id = 0) const int16_t s = 1s;
    layout(constant_id = 1) const uint64_t u = 1ul;
    layout(constant_id = 2) const float16_t h = 1.0hf;
    layout(std430, binding = 0) buffer O { uint64_t ou; int os; float oh; };
    void main() { ou = u; os = s; oh = h; }
    """

    def specialized(self, shader, *values):
        return self.results(shader, *(f"--specialize={value}" for value in values))

    def test_a_value_is_read_by_its_constants_type(self):
        self.assertEqual(self.specialized("specialize.comp", "0=2.5", "1=2", "2=true", "3=-7"),
                         {"od": "2.5", "of": "2", "ob": "1", "oi": "-7"})
        self.assertEqual(self.specialized(self.write("widths.comp", self.WIDTHS), "0=-32768",
                                          f"1={2**64 - 1}", "2=0.25"),
                         {"os": "-32768", "ou": str(2**64 - 1), "oh": "0.25"})

    def test_hexadecimal_gives_the_bits_and_the_last_value_counts(self):
        results = self.specialized("specialize.comp", "1=0x40400000", "3=5", "3=0xffffffff")
        self.assertEqual((results["of"], results["oi"]), ("3", "-1"))

    def test_a_value_of_another_type_is_an_error(self):
        self.write("widths.comp", self.WIDTHS)
        for shader, values in [("specialize.comp", ["3=2.5", "3=2147483648", "2=2", "1=1e39",
                                                    "1=0x100000000", "0=x", "0="]),
                               ("widths.comp", ["0=32768", "1=-1", "2=65520"])]:
            for value in values:
                self.assertIn(f"constant {value[0]}: expected",
                              self.refusal("run", shader, "--specialize", value))

    def test_an_unknown_id_is_an_error(self):
        self.assertIn("id 9", self.refusal("run", "specialize.comp", "--specialize", "9=2"))
        self.assertIn("id 0", self.refusal("run", self.compute(), "--specialize", "0=2"))

    def test_the_work_group_follows_its_constants(self):
        module = self.compute(size="OpExecutionModeId %main LocalSizeId %width %two %one",
                              decorations="OpDecorate %width SpecId 4",
                              declarations="%width = OpSpecConstant %uint 3")
        self.assertIn("(workgroup 3 2 1)", self.tree(module))
        self.assertIn("(workgroup 8 2 1)", self.tree(module, "--specialize=4=8"))


class Shapes(ImportCase):
    def imported(self, functions, main, *optimisations):
        self.write("a.comp", "#version 450\nlayout(binding = 0) buffer B { int a, b; };\n"
                   f"{functions}\nvoid main() {{ {main} }}\n")
        self.tool("glslangValidator", "-V", "a.comp", "-o", "a.spv")
        self.tool("spirv-opt", *optimisations, "a.spv", "-o", "b.spv")
        return self.tree("b.spv")

    def test_a_parameter_is_out_only_if_its_first_value_cannot_matter(self):
        for mode, body in [("out", "x = 1; x += a;"), ("inout", "x = x + 1;"),
                           ("inout", "if (a > 0) x = 1;"), ("inout", "if (a > 0) return; x = 1;")]:
            tree = self.imported(f"void f(inout int x) {{ {body} }}", "f(b);")
            self.assertEqual(self.qualifiers(tree.replace("x)) (", "x)"), "x"), {mode}, body)

    def test_a_parameter_keeps_its_precision(self):
        tree = self.imported("int f(mediump int x, int y) { return x + y; }", "a = f(a, b);")
        self.assertIn("mediump", self.qualifiers(tree, "x"))

    def test_a_switch_tests_each_case_once(self):
        tree = self.imported("", "switch (a) { case 1: b = 5; break; case 2: b = 7; break;"
                                 "default: b = 9; }")
        self.assertEqual(tree.count("=="), 2)
        self.expect({"b": "7"}, "b.spv", "--set", "a=2")
        self.expect({"b": "9"}, "b.spv", "--set", "a=3")

    def test_a_step_goes_straight_to_its_phi(self):
        tree = self.imported("", "for (int i = 0; i < a; i++) b += i;", "-O")
        self.assertRegex(tree, r"\(var_ref (\S+)\) \(expression int \+ \(var_ref \1\) \(const")

    def test_a_step_reads_the_phis_of_the_turn_before(self):
        self.imported("", "int x = 0, y = 1; for (int i = 0; i < a; i++) {"
                          "int z = x + y; x = y; y = z; } b = x;", "-O")
        self.expect({"b": "55"}, "b.spv", "--set", "a=10")


class DebugInformation(ImportCase):
    SCOPE = "%s = OpExtInst %void %dbg DebugScope %cu\n"
    PHI = "%r = OpPhi %int %i7 %t %i9 %e\n"

    def test_a_scope_ahead_of_a_phi(self):
        self.expect({"v": "7"}, self.assemble("debugscope-phi.spvasm"), "--set", "v=0")

    def test_a_scope_between_phis(self):
        module = self.edited("debugscope-phi.spvasm",
                             (self.SCOPE, "%q = OpPhi %int %i9 %t %i7 %e\nOpNop\n" + self.SCOPE))
        self.expect({"v": "7"}, module, "--set", "v=0")

    def test_a_phi_after_other_code_is_an_error(self):
        module = self.edited("debugscope-phi.spvasm", (self.SCOPE, "%s = OpIAdd %int %x %x\n"))
        self.assertIn("phis must come first", self.refusal("run", module))

    def test_phis_that_the_optimiser_adds(self):
        module = self.assemble("debugscope-ssa.spvasm")
        self.tool("spirv-opt", "--ssa-rewrite", module, "-o", "b.spv")
        self.expect({"v": "7"}, "b.spv", "--set", "v=0")

    def test_optimised_code_with_source_level_information(self):
        self.tool(recent_tool("glslang"), "-V", "-gVS", "debug-info.comp", "-o", "a.spv")
        self.tool(recent_tool("spirv-opt"), "-O", "a.spv", "-o", "b.spv")
        self.assertEqual(self.results("b.spv", "--size", "0=64"),
                         self.results("debug-info.comp", "--size", "0=64"))

    def test_source_level_information_gives_errors_their_line(self):
        self.write("a.frag", "#version 450\n#extension GL_ARB_shader_clock : require\n"
                   "layout(location = 0) out uvec2 o;\nvoid main() {\n"
                   "o = clock2x32ARB();\n}\n")
        self.tool(recent_tool("glslang"), "-V", "-gVS", "a.frag", "-o", "a.spv")
        self.assertIn("a.frag:5", self.refusal("run", "a.spv"))

    def test_an_undefined_pointer_is_refused_only_where_it_is_used(self):
        undefined = "%nowhere = OpUndef %pointer\n"
        self.expect({"a": "2"}, self.compute(undefined + "OpStore %pa %two"))
        self.assertIn("OpUndef",
                      self.refusal("run", self.compute(undefined + "OpStore %nowhere %two")))


class Hlsl(ImportCase):
    def test_its_textures_and_names_reach_both_writers(self):
        for options in [], ["-gVS"]:
            self.tool(recent_tool("glslang"), "-D", "-V", "-e", "main", "-S", "frag", *options,
                      "textures.hlsl", "-o", "a.spv")
            text = self.lower("--emit=glsl", "--self-check", "a.spv")
            self.assertIn("sampler2DArrayShadow(depths, compare)", text)
            self.assertIn("in vec2 i_uv;", text)
            self.lower("--emit=spirv", self.write("a.ir", self.tree("a.spv")), "-o", "b.spv")
            self.tool("spirv-val", "--target-env", "vulkan1.0", "b.spv")


class EmptyStructs(ImportCase):
    def test_one_that_is_only_declared(self):
        self.expect({"o": "1"}, self.assemble("empty-struct.spvasm"))

    def test_one_that_is_built_passed_and_returned(self):
        module = self.compute(
            declarations="""%Empty = OpTypeStruct
                %Pair = OpTypeStruct %Empty %uint
                %local = OpTypePointer Function %Empty
                %identity = OpTypeFunction %Empty %Empty
                %nothing = OpConstantComposite %Empty""",
            variables="%v = OpVariable %local Function %nothing",
            body="""%built = OpCompositeConstruct %Empty
                %back = OpFunctionCall %Empty %same %built
                OpStore %v %back
                %pair = OpCompositeConstruct %Pair %back %two
                %second = OpCompositeExtract %uint %pair 1
                OpStore %pa %second""",
            functions="""%same = OpFunction %Empty None %identity
                %given = OpFunctionParameter %Empty
                %start = OpLabel
                OpReturnValue %given
                OpFunctionEnd""")
        self.tree(module)
        self.expect({"a": "2"}, module)

    def test_one_in_a_buffer_has_no_bytes(self):
        module = self.compute(
            result="%Holder",
            decorations="""OpMemberName %Holder 0 "x"
                OpMemberDecorate %Holder 0 Offset 0
                OpMemberDecorate %Holder 1 Offset 4""",
            declarations="""%Empty = OpTypeStruct
                %Holder = OpTypeStruct %uint %Empty
                %nothing = OpConstantNull %Empty
                %holder = OpConstantComposite %Holder %two %nothing""",
            body="OpStore %pc %holder")
        self.expect({"c.x": "2"}, module)
        self.assertEqual(list(self.results(module)), ["a", "b", "c.x"])
        self.lower("run", module, "--save", "0=out")
        self.assertEqual((self.folder / "out").stat().st_size, 20)


unittest.main()
