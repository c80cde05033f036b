"""Indices into resources that may differ between invocations."""

import re
import unittest

from writing import WriteCase

HEAD = """#version 450
    #extension GL_EXT_nonuniform_qualifier : enable
    layout(location = 0) flat in int i; layout(location = 1) in vec3 p;
    layout(location = 0) out vec4 o; layout(set = 1, binding = 0) uniform sampler2D t[3];
    layout(binding = 1) uniform texture2D u[2]; layout(binding = 2) uniform sampler s;
    layout(binding = 3) uniform B { vec4 v; } b[2];
    vec4 look(sampler2D one) { return texture(one, p.xy); }
    """


class Choices(WriteCase):
    def choose(self, value: str, *options: str, mark: str = "nonuniformEXT") -> str:
        source = f"{HEAD} void main() {{ o = {value.replace('[i]', f'[{mark}(i)]')}; }}"
        return self.written("a.frag", source, *options, vulkan=not options)

    def test_vulkan_is_told(self) -> None:
        self.assertNotIn("nonuniform", self.choose("texture(t[i], p.xy) + b[i].v", mark=""))
        self.choose("texture(t[i], p.xy) + look(t[i]) + texture(sampler2D(u[i], s), p.xy) + b[i].v")
        listing = self.tool("spirv-dis", "frag.spv").stdout
        operands = re.findall(r"(?:OpImageSampleImplicitLod|OpLoad) %v4float (%\d+)", listing)
        self.assertEqual(len(operands), 4)
        for operand in operands:
            self.assertIn(f"OpDecorate {operand} NonUniform", listing)

    def test_gradients_come_before_the_branches(self) -> None:
        for target in "webgl2", "gl410":
            for value in "texture(t[i], p.xy)", "look(t[i])":
                before, branches = self.choose(value, f"--target={target}").split("if (", 1)
                self.assertRegex(before, "(?s)dFdx.*dFdy")
                self.assertEqual(re.findall(r"(\w+)\(t\[(\w)", branches),
                                 [("textureGrad", n) for n in "012"])

    def test_other_lookups_do_not_branch(self) -> None:
        for value in "texture(t[i], p.xy, 1.)", "textureProj(t[i], p)":
            text = self.choose(value, "--target=webgl2")
            self.assertNotRegex(text, r"if \(|[?:] texture")
            self.assertEqual(sorted(re.findall(r"\(t\[(\w)", text)), ["0", "1", "2"])

    def test_opengl_keeps_only_a_uniform_index(self) -> None:
        self.assertIn("b[i]", self.choose("b[i].v", "--target=gl410", mark=""))
        self.assertNotIn("b[i]", self.choose("b[i].v", "--target=gl410"))


if __name__ == "__main__":
    unittest.main()
