"""The command's side of writing for a driver: link's files, the reflection, the Make rule, the
environment, and varyings without locations."""

import json
import os
import re
import struct
import unittest
from pathlib import Path

from support import Case

ROOT = Path(__file__).resolve().parents[3]
EXAMPLE = ROOT / "examples/vulkan"
VERTEX = """#version 450
layout(constant_id = 1) const float SCALE = 0.25;
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 first;
void main() { first = position.xy * SCALE; gl_Position = position; }
"""
FRAGMENT = """#version 450
layout(constant_id = 2) const float BLUE = 0.25;
layout(location = 0) in vec2 other_name;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(other_name, BLUE, 1); }
"""
BARE = """(
(declare (shader_out ) float NAME)
( function main (signature void (parameters) (
  (assign (x) (var_ref NAME) (constant float (1.0))))))
)
"""
UNNUMBERED = "#version 330\nout vec2 a, b;\nvoid main() { a = vec2(1); b = vec2(2); }\n"


class Programs(Case):
    def setUp(self):
        super().setUp()
        self.write("v.vert", VERTEX)
        self.write("f.frag", FRAGMENT)

    def files(self, folder="out"):
        return sorted(path.name for path in (self.folder / folder).iterdir())

    def expect_to_link(self, vertex, fragment):
        self.tool("glslangValidator", "-l", self.write("linked.vert", self.read(vertex)),
                  self.write("linked.frag", self.read(fragment)))

    def test_the_manuals_example(self):
        page = (ROOT / "docs/linking.md").read_text()
        (self.folder / "examples").symlink_to(ROOT / "examples")
        call = re.search(r"^glsl-lower (link .*)", page.replace("\\\n", ""), re.MULTILINE)
        self.lower(*call[1].split(), "--self-check")
        self.assertEqual(self.files("web"), ["globe.frag", "globe.json", "globe.vert"])
        self.expect_to_link("web/globe.vert", "web/globe.frag")
        self.assertIn('"smoothing"', json.dumps(json.loads(self.read("web/globe.json"))))
        shown = re.search(r"```glsl\n(.*?)```", page, re.DOTALL)[1]
        for piece in shown.split("...\n"):
            self.assertIn(piece, self.read("web/globe.frag"))

    def test_inputs_of_any_kinds_in_any_order(self):
        self.lower("--emit=spirv", "v.vert", "-o", "v.spv")
        self.lower("--emit=ir", "f.frag", "-o", "f.ir")
        self.lower("link", "--target=gl330", "f.ir", "v.spv", "-o", "out")
        self.assertEqual(self.files(), ["f.ir.glsl", "v.spv.glsl"])
        self.expect_to_link("out/v.spv.glsl", "out/f.ir.glsl")
        self.lower("link", "--emit=spirv", "v.spv", "f.frag", "-o", "modules")
        self.assertEqual(self.files("modules"), ["f.frag.spv", "v.spv"])
        self.tool("spirv-val", "modules/f.frag.spv")

    def test_a_module_with_both_stages(self):
        for name in "v.vert", "f.frag":
            self.lower("--emit=spirv", "--vulkan", name, "-o", name + ".spv")
        self.tool("spirv-link", "v.vert.spv", "f.frag.spv", "-o", "both.spv")
        self.lower("link", "--target=webgl2", "both.spv", "-o", "out")
        self.expect_to_link("out/both.spv.vert.glsl", "out/both.spv.frag.glsl")

    def test_a_log_gives_its_last_program(self):
        def dump(stage, program, name):
            return (f"GLSL IR for linked {stage} program {program}:\n"
                    + BARE.replace("NAME", name))
        self.write("a.log", dump("geometry", 1, "older") + dump("vertex", 2, "wanted")
                   + dump("fragment", 2, "wanted") + dump("fragment", 0, "mesas"))
        self.lower("link", "--target=gl330", "a.log", "-o", "out")
        self.assertEqual(self.files(), ["a.log.frag.glsl", "a.log.vert.glsl"])
        self.assertIn("wanted", self.read("out/a.log.frag.glsl"))
        self.assertIn("wanted", self.lower("--emit=glsl", "--stage=frag", "a.log"))

    def test_text_needs_a_stage_and_a_main(self):
        self.write("bare.ir", BARE)
        call = "link", "--target=gl330", "v.vert", "bare.ir", "-o", "out"
        self.assertIn("give --stage", self.refusal(*call))
        self.lower(*call, "--stage=frag")
        self.expect_to_link("out/v.vert", "out/bare.ir.glsl")
        self.write("other.frag.ir", BARE.replace("main", "other"))
        for kind in "glsl", "spirv":
            self.assertIn("void main()", self.refusal(f"--emit={kind}", "other.frag.ir", "-o", "o"))

    def test_a_declaration_is_refused_at_its_line(self):
        self.write("h.h", "\nlayout(binding = 0) buffer\n Sums { float sum; };\n")
        self.write("b.frag", '#version 450\nfloat f(float Sums) { return Sums; }\n#include "h.h"\n'
                             "out float c;\nvoid main() { c = f(sum); }\n")
        self.assertRegex(self.refusal("--target=webgl2", "b.frag"), r"^h\.h:3:.*Sums")

    def test_a_version_is_obeyed_or_refused(self):
        source = EXAMPLE / "globe.frag"
        for version in "330", "300 es", "310 es":
            text = self.lower(f"--glsl-version={version}", "--self-check", source)
            self.assertTrue(text.startswith(f"#version {version}"), text)
            self.assertEqual("push_constant" in text, version == "310 es")
        self.assertIn("420", self.refusal("--glsl-version=330", "--target-env=vulkan1.0", source,
                                          status=2))
        self.write("u.vert", UNNUMBERED)
        self.lower("--target-env=vulkan1.0", "--auto-locations", "u.vert", "-o", "o.vert")
        self.tool("glslangValidator", "-V", "o.vert")

    def test_each_stage_takes_the_constants_that_it_has(self):
        self.lower("link", "--target=gl330", "--specialize=1=0.625,2=0.875", "v.vert", "f.frag",
                   "-o", "out")
        self.assertIn("0.625", self.read("out/v.vert"))
        self.assertIn("0.875", self.read("out/f.frag"))
        for setting, cause in ("3=1", "no stage has"), ("1=high", "high"):
            self.assertIn(cause, self.refusal("link", "--specialize", setting, "v.vert", "f.frag",
                                              "-o", "none"))

    def test_a_failure_writes_nothing(self):
        self.write("wrong.frag", FRAGMENT.replace("in vec2", "flat in ivec2"))
        before = self.files(".")
        message = self.refusal("link", "--reflect=r.json", "--depfile=r.d", "v.vert", "wrong.frag",
                               "-o", "out")
        for part in "v.vert:4", "wrong.frag:3", "other_name":
            self.assertIn(part, message)
        self.refusal("link", "--reflect=absent/r.json", "v.vert", "f.frag", "-o", "out")
        self.assertEqual(self.files("."), before)

    def test_wrong_calls(self):
        self.lower("--emit=spirv", "v.vert", "-o", "v.spv")
        before = self.files(".")
        for arguments, cause in [
                ("link v.vert f.frag", "give -o FOLDER"),
                ("link --stage=geom v.vert f.frag -o out", "no effect"),
                ("link v.spv f.frag -o out", "one kind"),
                ("link --target=gfx9 v.vert f.frag -o out", "one kind"),
                ("link v.vert f.frag -o .", "would change the input"),
                ("link v.vert f.frag -o out --reflect=f.frag", "would change the input"),
                ("link v.vert f.frag -o out --depfile=out/v.vert", "the same file"),
                ("v.vert --depfile=v.vert -o o.vert", "would change the input"),
                ("v.vert --depfile=v.d", "give -o"),
                ("v.vert --reflect=-", "share standard output"),
                ("v.vert f.frag --reflect=r.json -o out", "one shader")]:
            self.assertIn(cause, self.refusal(*arguments.split(), status=2))
            self.assertEqual(self.files("."), before)
        self.assertEqual(self.read("f.frag"), FRAGMENT)

    def test_the_rule_is_spelt_as_the_c_compiler_spells_it(self):
        header = self.write("a #$\\ b.h", "")
        self.write("i.frag", FRAGMENT + f'#include "{header}"\n')
        self.write("i.c", f'#include "{header}"\n')
        self.lower("link", "v.vert", "i.frag", "-o", "out", "--depfile=r.d")
        spelt = self.tool("cc", "-MM", "i.c").stdout.split("i.c ")[1].strip()
        self.assertEqual(self.read("r.d"),
                         f"out/v.vert out/i.frag: {spelt} \\\n i.frag \\\n v.vert\n")

    def test_make_and_ninja_see_a_changed_header(self):
        header = self.folder / self.write("a b:#$%é.h", "")
        self.write("i.frag", FRAGMENT + f'#include "{header.name}"\n')
        self.write("Makefile", "i\\ \\:.ir:\n\ttrue\ninclude r.d\n")
        self.write("build.ninja", "rule touch\n command = touch $out\n depfile = r.d\n"
                                  "build i$ $:.ir: touch\n")
        self.lower("--emit=ir", "i.frag", "-o", "i :.ir", "--depfile=r.d")
        self.tool("ninja")
        self.tool("make", "-q")
        self.assertIn("no work", self.tool("ninja", "-n").stdout)
        later = (self.folder / "i :.ir").stat().st_mtime + 1
        os.utime(header, (later, later))
        self.tool("make", "-q", status=1)
        self.assertIn("touch", self.tool("ninja", "-n").stdout)

    def test_an_output_appears_only_with_what_describes_it(self):
        self.write("a;b.frag", FRAGMENT)
        self.write("wrong.frag", "#version 450\nwrong")
        before = self.files(".")
        for arguments, cause in [("a;b.frag --depfile=r.d -o o.frag", "cannot name"),
                                 ("f.frag --reflect=/dev/full -o o.frag", "No space"),
                                 ("f.frag wrong.frag --depfile=r.d -o out", "wrong.frag:2"),
                                 ("wrong.frag -o out/", "wrong.frag:2")]:
            self.assertIn(cause, self.refusal(*arguments.split()))
            self.assertEqual(self.files("."), before)

    def test_a_lone_stage_is_reflected(self):
        for kind in "spirv", "glsl":
            self.lower(f"--emit={kind}", "--reflect=r.json", "f.frag", "-o", "o")
            self.assertIn('"colour"', json.dumps(json.loads(self.read("r.json"))))

    def test_each_environment_from_each_kind(self):
        self.lower("--emit=spirv", "f.frag", "-o", "f.spv")
        self.lower("--emit=ir", "f.frag", "-o", "f.ir")
        for name, minor in [("opengl", 0), ("vulkan1.0", 0), ("vulkan1.1", 3), ("vulkan1.2", 5),
                            ("vulkan1.3", 6)]:
            for source in "f.frag", "f.spv", "f.ir":
                self.lower("--emit=spirv", f"--target-env={name}", source, "-o", "o.spv")
                self.tool("spirv-val", "--target-env", name.replace("gl", "gl4.5"), "o.spv")
                version, = struct.unpack_from("I", (self.folder / "o.spv").read_bytes(), 4)
                self.assertEqual(version, 0x10000 | minor << 8, (name, source))

    def test_a_module_that_suits_its_environment_stays_as_it_is(self):
        self.lower("--emit=spirv", "--vulkan", "f.frag", "-o", "f.spv")
        self.lower("--target-env=vulkan1.0", "f.spv", "-o", "o.spv")
        self.assertEqual(*[(self.folder / name).read_bytes() for name in ("f.spv", "o.spv")])

    def test_a_module_is_tidied_as_a_whole(self):
        self.write("c.frag", FRAGMENT.replace("void main", "float f() { return 1.0; }\nvoid main")
                   .replace(", 1);", ", f());"))
        self.lower("--emit=spirv", "c.frag", "-o", "c.spv")
        for passes, calls in ("ldexp", 1), ("ldexp,inline", 0):
            self.lower(f"--passes={passes}", "c.spv", "-o", "o.spv")
            self.tool("spirv-val", "o.spv")
            self.assertEqual(self.tool("spirv-dis", "o.spv").stdout.count("OpFunctionCall"), calls)

    def test_varyings_are_numbered_only_on_request(self):
        self.write("u.vert", UNNUMBERED)
        for more in [], ["--target-env=vulkan1.1"]:
            call = "--emit=spirv", "u.vert", "-o", "u.spv", *more
            self.assertRegex(self.refusal(*call), "--auto-locations.*link|link.*--auto-locations")
            self.lower(*call, "--auto-locations")
            self.assertRegex(self.tool("spirv-dis", "u.spv").stdout, r"%b Location 1")

    def test_limits_stay_the_drivers(self):
        self.write("l.frag", "#version 330\nout vec4 c[gl_MaxDrawBuffers];\n"
                   "void main() { c[0] = vec4(gl_MaxVertexAttribs); }\n")
        text = self.lower("--target=webgl2", "--self-check", "l.frag")
        self.assertIn("gl_MaxVertexAttribs", text)
        self.assertIn("c[gl_MaxDrawBuffers]", text)


if __name__ == "__main__":
    unittest.main()
