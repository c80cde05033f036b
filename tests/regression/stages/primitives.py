"""Geometry and tessellation shaders, on every target and by every route, against models of them."""

import re
import unittest

from routes import HEADER, TARGETS, EveryRoute, flat


class Primitives(EveryRoute):
    def test_streams_strips_and_dropped_vertices(self):
        source = """
            layout(lines, invocations = 3) in;
            layout(points, max_vertices = 5) out;
            in int turns[];
            layout(stream = 0) out int even;
            layout(stream = 2) out int odd;
            void main() {
                for (int i = 0; i < turns[gl_InvocationID % 2]; i++) {
                    even = odd = gl_PrimitiveIDIn * 100 + gl_InvocationID * 10 + i;
                    if (i % 2 == 0) EmitStreamVertex(0); else EmitStreamVertex(2);
                    if (i == gl_InvocationID) EndStreamPrimitive(0);
                    if (i == 3 && gl_PrimitiveIDIn == 7) return;
                }
            }"""
        count = 30
        turns = [i * 5 % 9 for i in range(2 * count)]
        expected = {"emitted": [], "even": [], "stream": [], "starts_strip": []}
        for primitive in range(count):
            for invocation in range(3):
                emitted = min(turns[2 * primitive + invocation % 2], 4 if primitive == 7 else 5)
                expected["emitted"].append(emitted)
                for i in range(emitted):
                    expected["even"].append(primitive * 100 + invocation * 10 + i)
                    expected["stream"].append(i % 2 * 2)
                    expected["starts_strip"].append(i < 2 or i == invocation // 2 * 2 + 2)
        self.check("a.geom", source, [f"--count={count}", self.load("turns", "i", turns)], expected)

    def test_blocks_structs_and_wide_types_pass_through(self):
        source = """
            layout(triangles) in;
            layout(triangle_strip, max_vertices = 3) out;
            struct S { float f; dvec3 d; };
            in In { S s[2]; int64_t big; } v[];
            in float weight[];
            out Out { S s; int64_t big; } o[2];
            float sum(float all[3]) { return all[0] + all[1] + all[2]; }
            void main() {
                for (int i = 2; i >= 0; i--) {
                    gl_Position = gl_in[i].gl_Position * sum(weight);
                    o[0].s = v[i].s[1];  o[1].s = v[(i + 1) % 3].s[i / 2];
                    o[0].big = o[1].big = v[i].big + 1l;
                    EmitVertex();
                }
            }"""
        self.check("a.geom", source, [
            "--count=2", self.load("weight", "f", [1, 2, 3, 4, 5, 6]),
            "--set=gl_Position=1,0,0,0,0,1,0,0,0,0,1,0",
            "--set=In.s[0].f=1,2,3", "--set=In.s[1].f=4,5,6",
            "--set=In.s[1].d=1,2,3,4,5,6,7,8,9", "--set=In.big=4294967295,1,2",
        ], {"gl_Position": flat([0, 0, n, 0, 0, n, 0, 0, n, 0, 0, 0] for n in (6, 15)),
            "Out[0].s.f": [6, 5, 4] * 2, "Out[1].s.f": [4, 3, 2] * 2,
            "Out[0].s.d": [7, 8, 9, 4, 5, 6, 1, 2, 3] * 2, "Out[1].big": [3, 2, 2**32] * 2})

    def test_a_patch_shares_its_outputs(self):
        for size in 3, 11, 32:
            source = f"""
                layout(vertices = {size}) out;
                in int given[];
                out int first[], second[];
                patch out ivec4 corners;
                patch out dvec3 wide;
                patch out int total;
                void main() {{
                    int id = gl_InvocationID;
                    first[gl_InvocationID] = given[id % gl_PatchVerticesIn] + id;
                    if (id < 3) {{ corners[id] = gl_PrimitiveID + id;  wide[id] = id + 0.5; }}
                    barrier();
                    second[gl_InvocationID] = first[(id + 1) % {size}] + corners[2 - id % 3];
                    barrier();
                    first[gl_InvocationID] = second[{size - 1} - id];
                    if (id == 1) {{
                        total = 0;
                        for (int i = 0; i < {size}; i++) total += second[i];
                    }}
                    if (id < 2) gl_TessLevelInner[id] = float(wide[2 - id]);
                }}"""
            count, given = 23, [i * i % 101 for i in range(23 * 5)]
            second = [[given[5 * p + (i + 1) % size % 5] + (i + 1) % size + p + 2 - i % 3
                       for i in range(size)] for p in range(count)]
            self.check("a.tesc", source,
                       [f"--count={count}", "--patch-size=5", self.load("given", "i", given)],
                       {"first": flat(map(reversed, second)), "second": flat(second),
                        "corners": flat([p, p + 1, p + 2, 0] for p in range(count)),
                        "total": [sum(row) for row in second],
                        "gl_TessLevelInner": [2.5, 1.5] * count})

    def test_a_barrier_that_only_some_patches_reach(self):
        """SPIR-V allows it and GLSL does not, so a fence stands in for it in the source."""
        for size in 2, 3, 20:
            self.write("a.tesc", HEADER + f"""layout(vertices = {size}) out; out int a[], b[];
                void main() {{
                    if (gl_PrimitiveID % 3 != 1) return;
                    a[gl_InvocationID] = gl_PrimitiveID + gl_InvocationID;
                    memoryBarrier();
                    b[gl_InvocationID] = a[{size - 1} - gl_InvocationID];
                }}""")
            tree, fences = re.subn(r"\(call __intrinsic_memory_barrier \(\)\)", "(barrier)",
                                   self.lower("--emit=ir", "a.tesc"))
            self.assertEqual(fences, 1)
            expected = [(p + size - 1 - i) * (p % 3 == 1) for p in range(40) for i in range(size)]
            for target in TARGETS:
                found = self.results(self.write("a.ir", tree), "--count=40", f"--target={target}")
                self.assertEqual(list(map(int, found["b"].split())), expected, (size, target))

    def test_points_of_a_domain(self):
        source = """
            layout(quads) in;
            in vec2 corner[];
            patch in dmat2 turn;
            out vec2 point;
            out float beyond;
            void main() {
                vec2 mixed = mix(corner[0], corner[gl_PatchVerticesIn - 1], gl_TessCoord.xy);
                point = vec2(turn * mixed) + gl_TessLevelOuter[3];
                beyond = corner[gl_PatchVerticesIn].x;
            }"""
        points = [(i / 8, j / 8, 0) for i in range(9) for j in range(9)]
        self.check("a.tese", source, [
            "--count=81", "--patch-size=2", self.load("gl_TessCoord", "f", flat(points)),
            "--set=corner=8,16,16,32", "--set=turn=0,1,-1,0", "--set=gl_TessLevelOuter=0,0,0,100",
        ], {"point": flat([84 - 16 * v, 108 + 8 * u] for u, v, _ in points), "beyond": [0] * 81})

    def test_what_a_dump_does_not_state(self):
        self.write("a.geom", HEADER + """layout(lines) in; layout(points, max_vertices = 2) out;
            in float x[]; out float y; void main() { y = x[1]; EmitVertex(); }""")
        dump = re.sub(r"\((stage|layout) .*?\)", "", self.lower("--emit=ir", "a.geom"))
        self.write("dump.ir", dump)
        self.assertIn("--stage", self.refusal("run", "dump.ir"))
        self.assertIn("max_vertices=N", self.refusal("run", "--stage=geometry", "dump.ir"))
        self.write("dump.ir", dump.replace("(", "( (stage geometry) (layout max_vertices=1)", 1))
        self.assertEqual(self.results("dump.ir", "--set=x=3,4")["y"], "4")
        self.write("dump.ir", self.read("dump.ir").replace("vertices=1", "vertices=2000000000"))
        self.assertIn("'max_vertices': expected 0 to", self.refusal("run", "dump.ir"))

    def test_a_patch_is_as_long_as_its_outputs_and_starts_with_their_initialisers(self):
        self.write("dump.ir", """
            (declare (sys) int gl_InvocationID)
            (declare (shader_out) (array int 2) n)
            (constant (array int 2) ((constant int (5)) (constant int (7))))
            (function main (signature void (parameters) (
              (assign (x) (array_ref (var_ref n) (var_ref gl_InvocationID))
                (expression int * (array_ref (var_ref n) (var_ref gl_InvocationID))
                                  (constant int (2)))))))""")
        self.assertIn("--stage", self.refusal("run", "dump.ir"))
        self.assertEqual(self.results("--stage=tess_control", "--count=2", "dump.ir"),
                         {"n": "10 14 10 14"})

    def test_wrong_counts(self):
        self.write("a.vert", HEADER + "void main() {}")
        self.assertIn("no effect", self.refusal("run", "a.vert", "--patch-size=2", status=2))
        self.write("a.tesc", HEADER + "layout(vertices = 32) out; void main() {}")
        self.assertIn("too many", self.refusal("run", "a.tesc", "--count=4000000000", status=2))
        self.assertIn("--count", self.refusal("run", "a.tesc", "--groups=1,2,1", status=2))


if __name__ == "__main__":
    unittest.main()
