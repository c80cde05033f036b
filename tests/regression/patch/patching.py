"""What the patcher's tests share: modules as text, and Khronos's verdict on every output."""

import re
import unittest

from support import Case, recent_tool

EXTENSIONS = ["GL_EXT_shader_explicit_arithmetic_types", "GL_EXT_nonuniform_qualifier"]


class PatchCase(Case):
    environment = "vulkan1.1"
    needs_recent_tools = False

    def khronos(self, name):
        return recent_tool(name) if self.needs_recent_tools else name

    def validate(self, module):
        validators = {self.khronos("spirv-val")}
        try:
            validators.add(recent_tool("spirv-val"))
        except unittest.SkipTest:
            pass
        for validator in validators:
            self.tool(validator, "--target-env", self.environment, module)

    def listing(self, module):
        return self.tool(self.khronos("spirv-dis"), "--no-header", "--no-indent", module).stdout

    def module(self, text):
        """Assembles a valid module."""
        module = self.assemble(self.write("in.spvasm", text), self.environment,
                               self.khronos("spirv-as"))
        self.validate(module)
        return module

    def compiled(self, source, stage="comp"):
        """The listing of a shader for Vulkan, whose #version line is added here."""
        lines = "".join(f"#extension {name} : enable\n" for name in EXTENSIONS)
        name = self.write(f"source.{stage}", f"#version 450\n{lines}{source}")
        self.tool("glslangValidator", "--target-env", self.environment, name, "-o", "source.spv")
        return self.listing("source.spv")

    def patched(self, text, *options):
        """The listing of the patched module, which is valid and stays in out.spv."""
        self.lower(*(options or ["--passes=exact"]), self.module(text), "-o", "out.spv")
        self.validate("out.spv")
        return self.listing("out.spv")

    def refused(self, text, *options):
        message = self.refusal(*(options or ["--passes=exact"]), self.module(text), "-o", "no.spv")
        self.assertFalse((self.folder / "no.spv").exists())
        return message

    def edited(self, text, pattern, replacement):
        text, count = re.subn(pattern, replacement, text, count=1)
        self.assertEqual(count, 1, pattern)
        return text

    def decorated(self, text, *decorations):
        lines = "".join(f"{line}\n" for line in decorations)
        return self.edited(text, r"(?m)^(?=%\w+ = OpTypeVoid)", lines)

    def decorations(self, text, kind):
        """The values of one decoration, by the name of what has it."""
        return dict(re.findall(rf"Decorate %(\w+(?: \d+)?) {kind} ?(.*)", text))
