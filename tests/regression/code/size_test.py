"""Long and deep shaders. tests/bench measures how the time grows."""

import unittest

from support import Case

HEAD = "#version 330\nuniform uint x; out uint o;\n"


class Size(Case):
    def written(self, code: str) -> str:
        return self.lower("--target=webgl2", self.write("a.frag", HEAD + code))

    def test_many_branches(self) -> None:
        text = self.written("void main() { o = 0u;" + "if (x > o) o += 2u;" * 1700 + "}")
        self.assertEqual(text.count("o += 2u;"), 1700)

    def test_functions_that_each_call_the_last_twice(self) -> None:
        text = self.written("uint f0(uint p) { return p * p; }" + "".join(
            f"uint f{i + 1}(uint p) {{ return f{i}(p) + f{i}(p + 1u); }}" for i in range(40))
            + "void main() { o = f40(x); }")
        self.assertIn("return f39(p) + f39(p + 1u);", text)

    def test_many_functions(self) -> None:
        """As a module from IR text, since glslang takes quadratic time over calls."""
        functions = "".join(f"(function f{i} (signature uint (parameters (declare (in) uint p)) ("
                            f"(return (expression uint + (var_ref p) (constant uint ({i})))))))"
                            for i in range(8000))
        calls = "".join(f"(call f{i} (var_ref o) ((var_ref o)))" for i in range(8000))
        self.write("a.ir", f"((declare (shader_out) uint o) {functions}"
                           f"(function main (signature void (parameters) ({calls}))))")
        self.lower("--emit=spirv", "--stage=frag", "a.ir", "-o", "a.spv")
        self.assertEqual(self.lower("--target=webgl2", "a.spv").count("\nuint f"), 8000)

    def test_many_locals_of_one_name(self) -> None:
        text = self.written("void main() { o = x;" + "{ uint t = o + 1u; o = t; }" * 24000 + "}")
        self.assertEqual(text.count(" = o + 1u;"), 24000)


if __name__ == "__main__":
    unittest.main()
