"""Calls that share a loop. Random straight-line code must give the bits that it gives with native
doubles."""

import random
import re
import struct

from patching import PatchCase

LOOP = r"OpFunctionCall %\w+ %gll_\d+_calls"
HEAD = """layout(binding = 0) buffer B { double m[16]; };
    struct S { dvec2 p; double q[2]; };
    double twice(inout double x) { x += x; return x; }
    void main() {
        int k = int(m[0] > 1);
        dvec3 v = dvec3(m[1], m[2], m[3]);
        S s = S(v.zx, double[](m[4], m[5]));
        double a = m[6], b = m[7], passed = m[8], indexed[2] = s.q;
    """
LOCALS = ["a", "b", "v.x", "v.y", "v.z", "s.p.x", "s.p.y", "s.q[0]", "s.q[1]"]
OTHERS = ["passed", "indexed[k]", "indexed[1]", "m[k]", "m[1]", "m[9]"]


def statement(draw):
    w, x, y, z = (draw.choice(LOCALS if draw.random() < 0.9 else OTHERS) for _ in range(4))
    return draw.choice([
        f"{w} = {x} * 0.75 - {y} * {z} / (1 + {z} * {z});",
        f"{w} = {x} * 0.3 + {y} * 0.4 - {z} * 0.1;",
        f"{w} = sqrt(abs({x})) + sqrt(abs({y})) - sqrt(abs({z}));",
        f"s.p = s.p.yx * 0.5 + v.xz / 3; v = fma(v.zxy, dvec3(0.6), dvec3({x}) * 0.1);",
        f"s = S(dvec2({x}, {y}), s.q); {w} = twice(passed); passed *= 0.4;",
        f"k = int({x} * 3 > {y} * 5);",
    ])


def program(seed):
    draw = random.Random(seed)
    first, looped, last = ("\n".join(statement(draw) for _ in range(12)) for _ in range(3))
    return (f"{HEAD}{first} for (int i = 0; i < 2; i++) {{ {looped} }} {last}"
            "m[10] = a; m[11] = b; m[12] = v.x + v.y + v.z; m[13] = s.p.x + s.p.y;"
            "m[14] = s.q[0] + s.q[1]; m[15] = passed + indexed[0] + indexed[1]; }")


class Sharing(PatchCase):
    def memory_after(self, module):
        self.write("before", struct.pack("<16d", *(1.1 + 0.37 * i for i in range(16))))
        self.lower("run", module, "--target=interp", "--load", "0=before", "--save", "0=after")
        return struct.unpack("<16d", (self.folder / "after").read_bytes())

    def test_random_code_keeps_its_results(self):
        for seed in range(4):
            self.assertRegex(self.patched(self.compiled(program(seed)), "--passes=fp64"), LOOP)
            self.assertEqual(self.memory_after("out.spv"), self.memory_after("in.spv"))

    def test_phis_stay_first(self):
        self.compiled(program(9))
        self.tool("spirv-opt", "--ssa-rewrite", "source.spv", "-o", "ssa.spv")
        self.assertRegex(self.patched(self.listing("ssa.spv"), "--passes=fp64"), LOOP)
        self.assertEqual(self.memory_after("out.spv"), self.memory_after("in.spv"))

    def products(self, count):
        """Independent products that all go through one variable."""
        lines = "".join(f"t.x = m[{i}] * m[{i + 1}]; r{i} = t.x;" for i in range(count))
        names = ", ".join(f"r{i}" for i in range(count))
        return self.patched(self.compiled(
            f"layout(binding = 0) buffer B {{ double m[{count + 1}], o[{count}]; }};"
            f"void main() {{ dvec2 t; double {names}; {lines} o = double[]({names}); }}"))

    def test_a_reused_variable_is_no_obstacle(self):
        self.assertEqual(len(re.findall(LOOP, self.products(48))), 6)

    def test_a_small_module_has_no_loops(self):
        self.assertNotRegex(self.products(8), LOOP)
