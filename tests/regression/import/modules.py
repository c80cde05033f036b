"""Small SPIR-V modules, made from the few lines in which they differ."""

from support import Case

TARGETS = ["interp", "sse2", "gfx9"]

# %pa, %pb and %pc point at the members a, b and c of the buffer %buffer.
COMPUTE = """
OpCapability Shader
{capabilities}
%std = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical {model}
OpEntryPoint GLCompute %main "main" %buffer
{size}
{modes}
OpName %B "B"
OpMemberName %B 0 "a"
OpMemberName %B 1 "b"
OpMemberName %B 2 "c"
OpDecorate %B Block
OpMemberDecorate %B 0 Offset 0
OpMemberDecorate %B 1 Offset 8
OpMemberDecorate %B 2 Offset 16
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
{decorations}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%two = OpConstant %uint 2
{declarations}
%B = OpTypeStruct {type} {type} {result}
%pointer_B = OpTypePointer StorageBuffer %B
%pointer = OpTypePointer StorageBuffer {type}
%pointer_c = OpTypePointer StorageBuffer {result}
%buffer = OpVariable %pointer_B StorageBuffer
%main = OpFunction %void None %signature
%entry = OpLabel
{variables}
%pa = OpAccessChain %pointer %buffer %zero
%pb = OpAccessChain %pointer %buffer %one
%pc = OpAccessChain %pointer_c %buffer %two
{body}
OpReturn
OpFunctionEnd
{functions}
"""


class ImportCase(Case):
    def compute(self, body="", assembler="spirv-as", **parts):
        """Assembles COMPUTE with these parts, and gives the module's name."""
        defaults = dict.fromkeys(
            ["capabilities", "modes", "decorations", "declarations", "variables", "functions"], "")
        defaults.update(model="GLSL450", size="OpExecutionMode %main LocalSize 1 1 1",
                        type="%uint", result=parts.get("type", "%uint"), body=body)
        text = COMPUTE.format(**{**defaults, **parts})
        return self.assemble(self.write("case.spvasm", text), "vulkan1.2", assembler)

    def edited(self, specimen, *pairs, **more):
        """Assembles a specimen after replacing the first of each pair by the second."""
        text = self.read(specimen)
        for old, new in pairs:
            self.assertIn(old, text)
            text = text.replace(old, new)
        return self.assemble(self.write("edited.spvasm", text), **more)

    def tree(self, *arguments):
        """The IR text of an input, which must read back as it is."""
        text = self.lower("--emit=ir", "--self-check", *arguments)
        self.assertEqual(self.lower("--emit=ir", self.write("tree.ir", text)), text)
        return text

    def qualifiers(self, tree, name):
        """Those of the variable or the member that has this name."""
        for line in map(str.strip, tree.splitlines()):
            if line.startswith(("(declare", "(member")) and line.rstrip(")").endswith(" " + name):
                return set(line.split("(")[2].split(")")[0].split())
        self.fail(f"nothing is named {name} in\n{tree}")

    def expect(self, expected, *arguments, targets=TARGETS):
        """Runs on each target, and compares the results that `expected` names."""
        for target in targets:
            with self.subTest(target=target, arguments=arguments):
                results = self.results(f"--target={target}", "--self-check", *arguments)
                self.assertEqual({name: results.get(name) for name in expected}, expected)
