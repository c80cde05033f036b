"""Declarations that a compiler or a GPU could not take are refused by name."""

import unittest

from writing import WriteCase, shader


class Refusals(WriteCase):
    def test_es_has_no_wide_types(self) -> None:
        for scalar, name, lowering in [("double", "doubles", "fp64"),
                                       ("int64_t", "64-bit integers", "int64")]:
            source = f"""#version 450
                #extension GL_ARB_gpu_shader_int64 : require
                uniform int i; out float o; void main() {{ o = float({scalar}(i) * 3); }}"""
            self.assertIn(f"GLSL ES 3.10 has no {name}",
                          self.refused("a.frag", source, "--glsl-version=310 es"))
            self.written("a.frag", source, "--glsl-version=310 es", f"--passes={lowering}")

    def test_shared_locations(self) -> None:
        for mode in "shader_out", "uniform":
            def pair(location: int) -> str:
                return shader(f"""(declare (location=0 {mode}) (array vec4 2) a)
                    (declare (location={location} {mode}) vec4 b)""", "")
            self.assertRegex(self.refused("vert.ir", pair(1)), "'b' shares location 1 with 'a'")
            self.written("vert.ir", pair(2))

    def test_a_legacy_output_of_another_stage(self) -> None:
        source = shader("(declare (shader_out) vec4 gl_FrontColor)",
                        "(assign (x) (var_ref gl_FrontColor) (constant float (1)))")
        self.assertIn("'gl_FrontColor' is no output of a fragment shader",
                      self.refused("frag.ir", source))

    def test_misaligned_parts(self) -> None:
        for member, cause in [
            ("(offset=6) float", "the offset of 'm' is 6, which is no multiple of 4"),
            ("(offset=1) int16_t", "the offset of 'm' is 1, which is no multiple of 2"),
            ("(offset=0 matrix_stride=9) mat2", "the matrix stride of 'm' is 9"),
            ("(offset=0) (array uint 2 stride=5)", "an array's stride is 5"),
        ]:
            self.write("a.ir", shader(
                f"""(structure (block) B (member {member} m) (member (offset=64) int n))
                (declare (shader_storage) B b)""",
                "(assign (x) (record_ref (var_ref b) n) (constant int (1)))"))
            self.lower("a.ir")
            self.assertIn(cause, self.refusal("--target=gfx9", "a.ir"))
            if "int16_t" in member:
                self.assertIn(cause, self.refusal("--passes=int16", "a.ir"))

    def test_retyping_makes_no_array_of_vertices(self) -> None:
        source = shader("(stage tess_control) (declare (shader_out) dvec3 a)", "")
        self.assertIn("'a' must be an array, with an element for each vertex",
                      self.refusal("--passes=fp64", self.write("a.ir", source)))

    def test_words_are_not_made_of_undefined_types(self) -> None:
        store = "(assign (x) (record_ref (var_ref b) low) {})"
        for member, value, cause in [
            ("", "(record_ref (var_ref u) m)", "needs the type of U.m, which the dump never"),
            ("(member (offset=4) U u)", "(constant uint8_t (1))", "never defines its type 'U'"),
        ]:
            source = shader(f"""(structure (block) B (member (offset=0) uint8_t low) {member})
                (declare (shader_storage) B b) (declare (uniform) U u)""", store.format(value))
            self.write("a.ir", source)
            command = ["run", "--passes=int16"] if member else ["--passes=int16"]
            self.assertIn(cause, self.refusal(*command, "a.ir"))


if __name__ == "__main__":
    unittest.main()
