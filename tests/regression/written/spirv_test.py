"""SPIR-V from the tree keeps whatever a result depends on."""

import json
import re
import unittest

from support import Case

OUT = "layout(binding = 0) buffer B { int r[]; };\n"


class Written(Case):
    def written(self, name, source, environment="vulkan1.1", *options):
        """The disassembly of a valid module. `link` never patches."""
        self.write(name, "#version 460\n" + source)
        (self.folder / "out").mkdir(exist_ok=True)
        self.lower("link", "--emit=spirv", f"--target-env={environment}", "--self-check",
                   "--reflect=host.json", *options, name, "-o", "out")
        self.module, = (self.folder / "out").glob(name + "*")
        self.tool("spirv-val", "--target-env", environment.replace("opengl", "opengl4.5"),
                  self.module)
        return self.tool("spirv-dis", self.module).stdout

    def assertHas(self, listing, *patterns):
        for pattern in patterns:
            self.assertRegex(listing, pattern)

    def outputs(self, count, *constants):
        options = [f"--specialize={constant}" for constant in constants]
        printed = self.results(self.module, "--size", f"B={4 * count}", *options)
        return [int(word) for word in re.findall(r"-?\d+", " ".join(printed.values()))]

    def fixed(self):
        constants = json.loads(self.read("host.json"))["constants"]
        return {constant["id"] for constant in constants if constant.get("fixed")}


class Constants(Written):
    def test_the_host_can_set_them(self):
        self.written("a.comp", OUT + """
            layout(constant_id = 0) const int a = 7;
            layout(constant_id = 1) const bool b = false;
            layout(constant_id = 5) const float f = 1.5;
            const int rest = a % 4;
            const ivec2 pair = ivec2(a + 1, rest);
            const int chosen = b ? pair.y : pair.x;
            int twice() { return int(vec2(f, 2).x * 2); }
            void main() { r[0] = rest; r[1] = chosen; r[2] = twice(); }""")
        self.assertEqual(self.outputs(3), [3, 8, 3])
        self.assertEqual(self.outputs(3, "0=10", "1=true", "5=4.5"), [2, 2, 9])
        self.assertEqual(self.fixed(), set())

    def test_an_option_sets_the_default(self):
        self.written("a.comp", OUT + "layout(constant_id = 2) const int a = 7;"
                     "void main() { r[0] = a; }", "vulkan1.0", "--specialize=2=-3")
        self.assertEqual(self.outputs(1), [-3])
        self.assertEqual(self.outputs(1, "2=4"), [4])

    def test_the_work_group(self):
        for environment in ("vulkan1.0", "vulkan1.3"):
            self.written("a.comp", OUT + "layout(local_size_x_id = 3) in; void main() {"
                         "r[0] = int(gl_WorkGroupSize.x); }", environment)
            self.assertEqual(self.outputs(1, "3=5"), [5])
            self.assertIn("(workgroup 5 1 1)",
                          self.lower("--emit=ir", "--specialize=3=5", self.module))

    def test_one_that_sizes_an_array_is_fixed_everywhere(self):
        listing = self.written("a.comp", OUT + """
            layout(local_size_x_id = 0) in;
            layout(constant_id = 0) const int n = 1;
            layout(constant_id = 1) const int free = 2;
            shared int cache[n * 2];
            void main() { cache[n] = free; r[0] = cache[1] + n; }""")
        self.assertEqual(re.findall(r"SpecId (\d+)", listing), ["1"])
        self.assertEqual(self.fixed(), {0})
        self.assertEqual(self.outputs(1, "1=10"), [11])

    def test_so_is_one_that_an_instruction_needs(self):
        self.written("a.frag", """
            layout(constant_id = 0) const int x = 1;
            layout(constant_id = 1) const int level = 1;
            layout(binding = 0) uniform sampler2D s;
            layout(location = 0) out vec4 o;
            void main() { o = texelFetchOffset(s, ivec2(0), level, ivec2(x, 2)); }""")
        self.assertEqual(self.fixed(), {0})

    def test_a_double_has_no_form_without_doubles(self):
        self.write("a.comp", "#version 460\n" + OUT + "layout(constant_id = 0) const double d = 1;"
                   "void main() { r[0] = int(d * r[1]); }")
        self.assertIn("'d'", self.refusal("link", "--emit=spirv", "--passes=fp64", "a.comp",
                                          "-o", "."))


class Kept(Written):
    def test_only_precise_arithmetic_is_marked(self):
        listing = self.written("a.vert", """
            layout(location = 0) in vec4 a;
            layout(location = 0) invariant out vec4 o;
            invariant gl_Position;
            void main() { precise vec4 p = a * a + a; gl_Position = p; o = a - 1; }""")
        self.assertEqual(listing.count("NoContraction"), 2)
        self.assertHas(listing, "%o Invariant", "%gl_Position Invariant")

    def test_access_flags(self):
        listing = self.written("a.comp", """
            layout(binding = 0) coherent restrict buffer A { int x; } a;
            layout(binding = 1) buffer B { volatile int y; int z; } b;
            layout(binding = 2, r32i) readonly uniform iimage2D c;
            layout(binding = 3, set = 2) writeonly uniform iimage2D d;
            void main() { a.x = b.y; imageStore(d, ivec2(0), imageLoad(c, ivec2(0))); }""")
        self.assertHas(listing, "%a Coherent", "%a Restrict", "%b Volatile", "%c NonWritable",
                       "%d NonReadable", "%d DescriptorSet 2", "R32i")

    def test_layouts_of_blocks(self):
        listing = self.written("a.comp", """
            layout(binding = 0, std140) buffer B {
                layout(offset = 32, row_major) mat2x3 m; float f[2]; } b;
            void main() { b.f[1] = b.m[1][2]; }""")
        self.assertHas(listing, "0 Offset 32", "0 RowMajor", "0 MatrixStride 16", "1 Offset 80",
                       "ArrayStride 16")

    def test_non_uniform_only_where_the_source_asks(self):
        source = """#extension GL_EXT_nonuniform_qualifier : enable
            layout(set = 0, binding = 0) uniform sampler2D s[4];
            layout(location = 0) flat in int i;
            layout(location = 0) out vec4 o;
            void main() { o = texture(s[%s(i)], vec2(0)); }"""
        listing = self.written("a.frag", source % "nonuniformEXT")
        sampler = re.search(r"OpImageSampleImplicitLod \S+ (\S+)", listing)[1]
        self.assertIn(f"{sampler} NonUniform", listing)
        self.assertNotIn("NonUniform", self.written("a.frag", source % ""))

    def test_fragment(self):
        listing = self.written("a.frag", """
            layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
            layout(depth_greater) out float gl_FragDepth;
            layout(location = 1, component = 2) sample noperspective in float v;
            layout(location = 0, index = 1) out vec4 o;
            void main() { o = gl_FragCoord; gl_FragDepth = v; }""", "opengl")
        self.assertHas(listing, "OriginUpperLeft", "PixelCenterInteger", "DepthGreater",
                       "DepthReplacing", "%v Sample", "%v NoPerspective", "%v Component 2",
                       "%o Index 1")

    def test_geometry_and_transform_feedback(self):
        listing = self.written("a.geom", """
            layout(lines_adjacency, invocations = 3) in;
            layout(points, max_vertices = 5) out;
            layout(location = 0, stream = 1, xfb_buffer = 2, xfb_offset = 8, xfb_stride = 48)
                out vec4 o;
            layout(location = 1, xfb_buffer = 1, xfb_offset = 4) out Block { float a, b; } block;
            out gl_PerVertex { layout(xfb_buffer = 0, xfb_offset = 16) vec4 gl_Position; };
            void main() { o = gl_Position = gl_in[3].gl_Position; block.b = 1;
                          EmitStreamVertex(1); }""")
        self.assertHas(listing, "InputLinesAdjacency", "Invocations 3", "OutputPoints",
                       "OutputVertices 5", "%main Xfb", "%o Stream 1", "%o XfbBuffer 2",
                       "%o Offset 8", "%o XfbStride 48", "%block XfbBuffer 1", "%Block 1 Offset 8",
                       "%gl_Position Offset 16", "%gl_Position XfbBuffer 0",
                       "%gl_Position XfbStride 32", "OpEmitStreamVertex")

    def test_tessellation(self):
        listing = self.written("a.tesc", """
            layout(vertices = 4) out;
            layout(location = 0) patch out float p;
            void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; barrier();
                          p = gl_TessLevelOuter[0] = 2; }""")
        self.assertHas(listing, "OutputVertices 4", "%p Patch", "OpControlBarrier")
        listing = self.written("a.tese", """
            layout(quads, fractional_odd_spacing, cw, point_mode) in;
            void main() { gl_Position = vec4(gl_TessCoord, 1); }""")
        self.assertHas(listing, "Quads", "SpacingFractionalOdd", "VertexOrderCw", "PointMode")


class Dumps(Written):
    def dump(self, declarations, statements):
        self.write("a.ir", f"((stage tess_control) (layout vertices=3) {declarations}"
                   f"(function main (signature void (parameters) ({statements}))))")
        return ["--emit=spirv", "--target-env=vulkan1.0", "--auto-locations", "a.ir", "-o", "a.spv"]

    def test_mesas_tessellation_levels_are_the_built_ins(self):
        level = "(var_ref gl_TessLevelOuterMESA)"
        self.lower(*self.dump("(declare (location=26 patch shader_out) vec4 gl_TessLevelOuterMESA)",
                              f"(assign (xyzw) {level} (swiz wzyx {level}))"))
        self.tool("spirv-val", "--target-env", "vulkan1.0", "a.spv")
        listing = self.tool("spirv-dis", "a.spv").stdout
        self.assertHas(listing, "BuiltIn TessLevelOuter")
        self.assertEqual(listing.count("OpStore"), 4)

    def test_its_packed_clip_distances_are_no_varying(self):
        message = self.refusal(*self.dump(
            "(declare (location=17 shader_out) (array (array vec4 1) 3) gl_ClipDistanceMESA)"
            "(declare (shader_in) (array (array vec4 1) 3) given)",
            "(assign () (var_ref gl_ClipDistanceMESA) (var_ref given))"))
        self.assertIn("'gl_ClipDistanceMESA': SPIR-V has no such built-in", message)


class Environments(Written):
    VOTE = ("#version 460\n#extension GL_KHR_shader_subgroup_arithmetic : enable\n" + OUT
            + "void main() {\n r[0] = subgroupAdd(1); }")

    def test_the_default_is_the_lowest_that_will_do(self):
        self.lower("--emit=ir", self.write("a.comp", self.VOTE), "-o", "a.ir")
        self.lower("--emit=spirv", "a.ir", "-o", "a.spv")
        self.assertIn("Version: 1.3", self.tool("spirv-dis", "a.spv").stdout)

    def test_what_one_lacks_is_refused_by_name_and_line(self):
        message = self.refusal("--emit=spirv", "--target-env=vulkan1.0",
                               self.write("a.comp", self.VOTE), "-o", "a.spv")
        self.assertRegex(message, r"a\.comp:5:.*(GroupNonUniform|subgroup)")
        self.assertFalse((self.folder / "a.spv").exists())


if __name__ == "__main__":
    unittest.main()
