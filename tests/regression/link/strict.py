"""OpenGL's rules for linking. Each program breaks one rule, and links after one small change."""

import re
import unittest

from support import SPECIMENS, Case

POINTS = "layout(points) in; layout(points, max_vertices = 1) out;"
COPY_POSITION = "@ gl_Position = gl_in[0].gl_Position; }"
SECTIONS = {"V": "vertex", "C": "tessellation control", "E": "tessellation evaluation",
            "G": "geometry", "F": "fragment", "K": "compute"}

# The requirement, the shaders, and what the error says. In "{{wrong|right}}", the first breaks the
# rule. `@` starts a `main`, and in a vertex shader writes gl_Position.
RULES = [
    # Stages.
    ("1.50", f"{{{{|V: @}}}}}} G: {POINTS} @}} F: @}}", "geometry shader needs a vertex shader"),
    ("ES 3.00", "V: @} {{|F: @} }}", "needs a fragment shader"),
    ("4.30", "K: {{|layout(local_size_x = 1) in;}} @}", "states the size of the work group"),
    ("1.30", "V: void main() { {{gl_PointSize = 1.0|gl_Position = vec4(0)}}; }",
     "must write gl_Position"),
    ("1.30", "V: @ gl_ClipDistance[0] = 1.0; {{gl_ClipVertex = vec4(0);|}} }",
     "writes both gl_ClipVertex and gl_ClipDistance"),
    ("1.10", "V: @} F: void f(); @ gl_FragColor = vec4(0); f(); }"
     "F: void f() { {{gl_FragData[0]|gl_FragColor}} = vec4(0); }",
     "writes both gl_FragColor and gl_FragData"),
    ("4.00", "V: @} G: layout(points) in; layout({{line_strip|points}}, max_vertices = 1) out;"
     "@ EmitStreamVertex(1); }", "uses stream 1, so its output must be points"),
    ("4.00", f"V: @}} G: {POINTS} @ EmitStreamVertex({{{{4|3}}}}); }}", "the streams are 0 to 3"),
    ("1.50", "V: @} G: layout(points) in; layout(points{{|, max_vertices = 1}}) out; @}",
     "max_vertices"),
    ("1.10", "V: void f(){{;| {} }} @ f(); }", "No function definition"),
    ("1.10", "V: void f(); void g() { {{f();|}} } void f() { g(); } @ f(); }", "[Rr]ecursion"),
    ("1.10", "V: {{void f() {}|@} }}", "Missing entry point"),

    # The sources of one stage.
    ("1.50", "V: @} F: layout(pixel_center_integer) in vec4 gl_FragCoord; @} F: void e() {}"
     "F: layout({{origin_upper_left|pixel_center_integer}}) in vec4 gl_FragCoord;",
     "redeclares gl_FragCoord, and another gives it another layout"),
    ("1.50", "V: @} F: in vec4 gl_FragCoord; @}"
     "F: {{|in vec4 gl_FragCoord;}} float f() { return gl_FragCoord.x; }",
     "uses gl_FragCoord, and another redeclares it"),
    ("4.20", "V: @} F: layout(depth_less) out float gl_FragDepth; @} F: void e() {}"
     "F: layout(depth_{{any|less}}) out float gl_FragDepth;", "redeclares gl_FragDepth"),
    ("1.20", "V: float a = 0.0, g[2] = float[](1.0, 2.0); @}"
     "V: float g[2] = float[](1.0, {{3.0|1.0 + 1.0}});", "must match: g"),
    ("1.10", "V: uniform float u; float g = u; @} V: uniform float u; float g{{ = u|}};",
     "several shaders initialise a global"),
    ("1.50", "V: out float v; @} G: layout(lines) in; layout(points, max_vertices = 1) out; @}"
     "G: in float v[]; float f() { return v[{{2|1}}]; }", "index out of range"),
    ("1.50", "V: out float v; @} G: {{|layout(lines) in;}} layout(points, max_vertices = 1) out; @}"
     "G: in float v[2];", "an input layout primitive"),
    ("4.10 SEPARABLE", "V: {{|out gl_PerVertex { vec4 gl_Position; };}} @}",
     "must redeclare out gl_PerVertex"),
    ("4.10 SEPARABLE", f"G: {POINTS} out vec4 p; {{{{|in gl_PerVertex {{ vec4 gl_Position; }}"
     " gl_in[];}} @ p = gl_in[0].gl_Position; }", "must redeclare in gl_PerVertex"),

    # Locations.
    ("4.40", "V: layout(location = 0) out vec3 a;"
     "layout(location = 0, component = {{2|3}}) out float b; @}", "overlapping use of location 0"),
    ("4.40", "V: layout(location = 0) out vec2 a[2]; @}"
     "V: layout(location = 1, component = {{1|2}}) out float b;", "location 1"),
    ("4.40", "V: layout(location = 0) flat out {{int|float}} a;"
     "layout(location = 0, component = 1) flat out float b; @ a = 1; b = 1; }",
     "(their kinds of number differ|must be the same basic type)"),  # glslang 16 finds it first
    ("4.40", "V: layout(location = 0) {{|flat}} out float a;"
     "layout(location = 0, component = 1) flat out float b; @ a = 1; b = 1; }",
     "their interpolation differs"),
    ("4.40", "V: layout(location = 0) out vec4 a; @ a = vec4(0); }"
     "F: layout(location = 0) in {{vec3|vec4}} b; out float o; @ o = b.x; }",
     "no output of its type, location and component"),
    ("4.30", "V: layout(location = 2) uniform float a[3]; @}"
     "F: layout(location = {{4|5}}) uniform float b; @}", "'b' shares location 4 with 'a'"),
    ("4.40", "V: layout(xfb_offset = 0) out vec2 a; layout(xfb_offset = {{4|8}}) out float b; @}",
     "overlapping offsets"),

    # What two stages share.
    ("1.20", "V: varying float v; @ {{|v = 1.0;}} } F: varying float v; @ gl_FragDepth = v; }",
     "'v' is read, but the vertex shader never writes it"),
    ("1.30", "V: {{flat|}} out float v; @ v = 1.0; } F: in float v; @ gl_FragDepth = v; }",
     "'v' differs in interpolation"),
    ("1.30", "V: {{|smooth}} out vec4 gl_BackColor; @ gl_BackColor = vec4(0); }"
     "F: smooth in vec4 gl_Color; @ gl_FragColor = gl_Color; }",
     r"'gl_Color' differs in interpolation from 'gl_BackColor' at line \d"),
    ("4.00", "V: {{|sample}} out float v; @ v = 1.0; } F: sample in float v; @ gl_FragDepth = v; }",
     "differs in `sample`"),
    ("1.50", f"V: {{{{|invariant}}}} out float v; @ v = 1.0; }} G: {POINTS}"
     "invariant in float v[]; @ gl_PointSize = v[0]; }", "'v' differs in invariance"),
    ("1.50", "V: out B { float x; {{|flat}} float y; }; @ y = 1.0; }"
     "F: in B { float x; flat float y; } b; @ gl_FragDepth = b.y; }",
     "'B.y' differs in interpolation"),
    ("4.00", "V: out B { {{sample|}} float x; } b; @ b.x = 1.0; }"
     "F: in B { float x; } b; @ gl_FragDepth = b.x; }", "'B.x' differs in `sample`"),
    ("1.50", "V: out gl_PerVertex { vec4 gl_Position; {{float gl_PointSize;|}} }; @}"
     f"G: {POINTS} in gl_PerVertex {{ vec4 gl_Position; }} gl_in[];" + COPY_POSITION,
     "redeclares gl_PerVertex with other members than the vertex shader"),
    ("1.50", "V: {{out gl_PerVertex { vec4 gl_Position; };|}} @}" f"G: {POINTS}" + COPY_POSITION,
     "uses gl_PerVertex as it is, but the vertex shader redeclares it"),
    ("1.50", "V: {{|out gl_PerVertex { vec4 gl_Position; };}} @}"
     f"G: {POINTS} in gl_PerVertex {{ vec4 gl_Position; }} gl_in[];" + COPY_POSITION,
     "redeclares gl_PerVertex, but the vertex shader uses it as it is"),
    ("4.30", "V: buffer B { float a[]; float b[]; }; @ b[0] = {{1.0|a[2]}}; }",
     "'a' has no size, and is not its block's last member"),
    ("4.30", "V: buffer B { float[{{|1}}] a; float b[][2]; } c; @ c.b[0][0] = 1.0; }",
     "'a' has no size"),
    ("ES 1.00", "V: {{|invariant gl_Position;}} @}"
     "F: invariant gl_FragCoord; @ gl_FragColor = gl_FragCoord; }", "only if gl_Position is"),
    ("4.00", f"V: @}} G: {POINTS} layout(stream = {{{{1|0}}}}) out float v; @ v = 1.0; }}"
     "F: in float v; @ gl_FragDepth = v; }", "only stream 0 is rasterised"),
    ("4.20", "V: layout(binding = 1) uniform B { float x; }; @}"
     "F: layout(binding = {{2|1}}) uniform B { float x; }; @}", "'B' has the binding 2"),
    ("4.20", "V: layout(binding = 1) uniform B { float x; }; @}"
     "F: layout(binding = 1) uniform B { float x; {{float y;|}} }; @}", "'B' has other members"),
    ("4.20", "V: layout(binding = 0, offset = 0) uniform atomic_uint n; @ atomicCounter(n); }"
     "F: layout(binding = 0, offset = {{4|0}}) uniform atomic_uint n; @ atomicCounter(n); }",
     "'n' differs in its offset"),
    ("ES 3.00", "V: uniform highp float u; @} F: uniform {{mediump|highp}} float u; @}",
     "'u' differs in precision"),
]


def script(requirement, shaders, is_wrong, command):
    shaders = re.sub(r"\{\{(.*?)\|(.*?\}?)\}\}", lambda m: m[1 if is_wrong else 2], shaders)
    version = requirement.removesuffix(" SEPARABLE")
    text = "[require]\n" + (f"GL ES >= {'2.0' if '1.00' in version else '3.0'}\n"
                            if "ES" in version else "")
    text += "GLSL " + re.sub(r"\d", r">= \g<0>", version, count=1) + "\n"
    text += "SEPARABLE PROGRAM ENABLED\n" * (version != requirement)
    for stage, code in re.findall(r"([A-Z]): (.*?)(?=[A-Z]: |$)", shaders):
        main = "void main() {" + " gl_Position = vec4(0);" * (stage == "V")
        text += f"[{SECTIONS[stage]} shader]\n{code.replace('@', main)}\n"
    return f"{text}[test]\n{command}\n"


class Rules(Case):
    def scripts(self, is_wrong, command):
        return [self.write(f"{i:02}.shader_test", script(*rule[:2], is_wrong, command))
                for i, rule in enumerate(RULES)]

    def test_each_is_found(self):
        report = self.lower("test", "--verbose", *self.scripts(True, "link error"))
        for i, (_, shaders, message) in enumerate(RULES):
            self.assertRegex(report, rf"PASS {i:02}\.shader_test.*{message}", shaders)

    def test_each_links_once_it_is_put_right(self):
        report = self.lower("test", *self.scripts(False, "link success"))
        self.assertIn(f"{len(RULES)} passed", report)

    def test_neither_passes_for_the_other(self):
        for is_wrong, command in [(True, "link success"), (False, "link error")]:
            report = self.lower("test", *self.scripts(is_wrong, command), status=1)
            self.assertIn(f"{len(RULES)} failed", report)

    def test_no_other_failure_is_a_link_error(self):
        unlinkable = "V: void f(); @ f(); }"
        for shaders in ["V: @ undeclared = 1; }", f"{unlinkable} F: @ undeclared = 1; }}",
                        "V: @} F: spirv_instruction(id = 1) void f(); @}",
                        "V: layout(location = 2000) out float v; @}",
                        "V: #error Linking"]:
            test = self.write("a.shader_test", script("4.50", shaders, True, "link error"))
            self.assertIn("1 failed", self.lower("test", test, status=1), shaders)


class Queries(Case):
    def test_each_fails_if_it_is_untrue(self):
        lines = (SPECIMENS / "../source/programs/queries.shader_test").read_text().splitlines()
        asked = [i for i, line in enumerate(lines) if line.startswith(("verify", "active"))]
        tests = [self.write(f"{i}.shader_test", "\n".join([*lines[:i], lines[i] + "1"]))
                 for i in asked]
        report = self.lower("test", *tests, status=1)
        for i in asked:
            value = lines[i].split()[-1]
            self.assertRegex(report, rf"FAIL {i}.shader_test:{i + 1}: .*\n"
                                     rf"  expected: {value}1\n  observed: {value}\n")


class Command(Case):
    def test_strict_refuses_what_link_mends(self):
        vertex = self.write("a.vert", "#version 330\nflat out float v; void main() { v = 1.0; }")
        fragment = self.write("a.frag", "#version 330\n\nin float v; out float o;"
                                        "void main() { o = v; }")
        arguments = ["link", "--target=gl330", vertex, fragment, "-o", "out"]
        self.assertRegex(self.refusal(*arguments, "--strict"),
                         r"a\.frag:3.*'v' differs in interpolation from 'v' at a\.vert:2")
        self.assertFalse((self.folder / "out").exists())
        self.lower(*arguments)
        self.write("a.frag", self.read("a.frag").replace("in float", "flat in float"))
        self.lower(*arguments, "--strict", "--self-check")


if __name__ == "__main__":
    unittest.main()
