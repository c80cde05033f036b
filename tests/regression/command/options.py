"""Every option, in every subcommand and from each kind of input to each kind of output, takes
effect or is an error."""

import json
import re
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import COMMAND, Case

SHADER = """#version 450
layout(constant_id = 7) const float SCALE = 0.25;
layout(binding = 0) uniform U { vec4 v[4]; int e; };
layout(location = 0) out vec4 colour;
#ifdef INCLUDING
#include <red.glsl>
#endif
float twice(float x) { return x + x; }
void main() {
    vec4 a = v[0] * gl_FragCoord.x, b = v[1] + a.wzyx, c = v[2] / b, d = v[3] + a * c;
    colour = vec4(SCALE, twice(ldexp(0.25, e)), dot(a * d, b * c), 1);
#if defined(HALF) || defined(VULKAN)
    colour.a = 0.5;
#endif
}
"""
INPUTS = {"glsl": "s.frag", "spirv": "s.spv", "ir": "s.ir"}
OUTPUTS = {
    "ir": ["--emit=ir"],
    "spirv": ["--emit=spirv"],
    "glsl": ["--emit=glsl"],
    "dag-invocation": ["--emit=dag-invocation", "--target=sse2"],
    "dag-vector": ["--emit=dag-vector", "--target=sse2"],
    "dag": ["--emit=dag", "--target=sse2"],
    "asm": ["--emit=asm", "--target=sse2"],
    "obj": ["--emit=obj", "--target=sse2"],
    "run": ["run", "--target=interp"],
    "render": ["render", "--target=interp", "--size=1x1"],
}
DAGS = {"dag-invocation", "dag-vector", "dag"}
COMPILED = DAGS | {"asm", "obj"}
RUNNING = {"run", "render"}
ROUTES = {(source, to) for source in INPUTS for to in OUTPUTS}

LOWERING = "passes target relaxed portable self-check registers interleave stats repeat threads " \
           "define include-folder "
READING = LOWERING + "stage entry group-size vulkan specialize "
WRITING = "emit output target-env glsl-version auto-locations reflect depfile "
TEXTURES = "texture sampler "
SUBCOMMANDS = {
    "": READING + WRITING,
    "link": WRITING + "passes target portable self-check entry group-size define include-folder "
                      "vulkan specialize stage strict",
    "run": READING + TEXTURES + "count groups set load size save loop-budget subgroup-size "
                                "patch-size",
    "render": READING + TEXTURES + "output set load size loop-budget subgroup-size compare "
                                   "tolerance",
    "test": LOWERING + "loop-budget subgroup-size via-spirv via-writer expect-failures verbose "
                       "junit pictures time-limit",
    "polyfill": "target portable output prefix",
}


def routes(inputs=INPUTS, outputs=OUTPUTS):
    return {(source, to) for source, to in ROUTES if source in inputs and to in outputs}


class Matrix(Case):
    def setUp(self):
        super().setUp()
        self.lower("--emit=spirv", self.write("s.frag", SHADER), "-o", "s.spv")
        self.lower("--emit=ir", "s.spv", "-o", "s.ir")

    def calls(self, chosen, options, status=0):
        """The finished call on each route."""
        def call(route):
            output = ["-o", "-"] if route[1] == "render" else []
            return self.tool(COMMAND, *OUTPUTS[route[1]], INPUTS[route[0]], *output, *options,
                             status=status)
        with ThreadPoolExecutor(4) as pool:
            return dict(zip(chosen, pool.map(call, chosen)))

    def changed_by(self, option, chosen, *both):
        before, after = self.calls(chosen, both), self.calls(chosen, [*both, option])
        return {route for route in chosen if before[route].stdout != after[route].stdout}

    def changes(self, option, chosen, *both):
        self.assertEqual(self.changed_by(option, chosen, *both), chosen)

    def refused(self, option, chosen, message="has no effect without", status=2):
        for route, done in self.calls(chosen, [option], status).items():
            self.assertIn(message, done.stderr, route)

    def test_passes_and_targets(self):
        self.changes("--passes=ldexp", ROUTES - routes(outputs=RUNNING | COMPILED))
        self.changes("--target=gl330", routes(outputs={"ir", "spirv", "glsl"}))
        self.changes("--target=gfx9", routes(outputs=COMPILED))
        runs = self.calls(routes(outputs=RUNNING), ["--target=gfx8", "--stats"])
        for route, done in runs.items():
            self.assertEqual(json.loads(done.stderr)["target"], "gfx8", route)

    def test_tidying_alone(self):
        self.changes("--passes=inline,dce", routes(outputs={"ir", "spirv", "glsl"}))

    def test_options_for_drivers(self):
        spirv, glsl = routes(outputs={"spirv"}), routes(outputs={"glsl"})
        others = routes(outputs={"ir"} | COMPILED)
        self.changes("--target-env=vulkan1.2", spirv)
        self.refused("--target-env=vulkan9", spirv | glsl, "vulkan1.3")
        self.changes("--glsl-version=460", glsl)
        self.refused("--glsl-version=7", glsl, "7")
        self.refused("--glsl-version=460", spirv | others)
        self.refused("--auto-locations", glsl | others)
        for option in "--target-env=opengl", "--reflect=r.json":
            self.refused(option, others)
        for option in "--target-env=vulkan1.0", "--glsl-version=460":
            self.assertIn("webgl2", self.refusal("--target=webgl2", option, "s.frag", status=2))

    def test_options_for_glsl(self):
        glsl = routes(inputs={"glsl"})
        self.changes("-DHALF", glsl)
        self.changes("--vulkan", glsl)
        self.refused("-DINCLUDING", glsl, "cannot find 'red.glsl'", status=1)
        self.calls(glsl, ["-DINCLUDING", "-I."])
        for option in "-DHALF", "--vulkan", "-I.":
            self.refused(option, ROUTES - glsl)

    def test_options_for_modules(self):
        text = routes(inputs={"ir"})
        self.changes("--specialize=7=0.75", ROUTES - text)
        self.refused("--specialize=8=1", ROUTES - text, "8", status=1)
        self.refused("--entry=absent", ROUTES - text, "absent", status=1)
        for option in "--specialize=7=0.75", "--entry=main":
            self.refused(option, text)

    def test_a_stage_or_a_group_that_contradicts_the_input(self):
        self.refused("--stage=comp", ROUTES, "error", status=1)
        self.refused("--group-size=2,2,2", ROUTES, "group", status=1)

    def test_options_for_code(self):
        lowering = routes(outputs={"ir", "spirv", "glsl"})
        self.changes("--relaxed", routes(outputs=COMPILED))
        self.refused("--relaxed", lowering)
        self.changes("--registers=4", routes(outputs={"asm", "obj"}))
        self.refused("--registers=4", lowering | routes(outputs=DAGS))
        self.refused("--interleave=2", lowering)
        self.refused("--interleave=3", routes(outputs={"asm"}), "1, 2 or 4")
        running = routes(outputs=RUNNING)
        sizes = [{route: json.loads(done.stderr)["code_bytes"] for route, done
                  in self.calls(running, ["--target=gfx9", "--stats", *more]).items()}
                 for more in ([], ["--relaxed"], ["--registers=8"])]
        for route in running:
            self.assertEqual(len({each[route] for each in sizes}), 3, route)

    def test_portable_is_always_on_for_spirv_and_glsl(self):
        chosen = routes(outputs={"ir", "spirv", "glsl"} | COMPILED)
        self.assertEqual(self.changed_by("--portable", chosen, "--passes=ldexp"),
                         chosen - routes(outputs={"spirv", "glsl"}))

    def test_measuring_and_checking_leave_the_result(self):
        plain = self.calls(ROUTES, [])
        measured = self.calls(ROUTES, ["--stats", "--repeat=2", "--threads=1", "--self-check"])
        for route, done in measured.items():
            self.assertEqual(done.stdout, plain[route].stdout, route)
            self.assertRegex(done.stderr, r'^\{"input": "s\..*_us": ', route)

    def test_a_batch_needs_one_input_that_suits(self):
        options = "--emit=ir", "-DHALF", "--specialize=7=0.75", "--entry=main"
        self.lower(*options, *INPUTS.values(), "-o", "out")
        self.assertEqual(self.read("out/s.frag.ir"), self.lower(*options, "s.frag"))
        self.assertEqual(self.read("out/s.spv.ir"), self.lower(options[0], options[2], "s.spv"))
        self.assertEqual(self.read("out/s.ir"), self.lower("s.ir"))
        self.assertIn("--define has no effect without GLSL input",
                      self.refusal(*options, "s.spv", "s.ir", "-o", "none", status=2))
        self.assertFalse((self.folder / "none").exists())


class Subcommands(Case):
    def test_each_takes_only_its_own(self):
        known = set(re.findall(r"--([a-z-]+)", self.lower("--help")))
        known -= {"help", "version", "list-passes", "list-targets"}
        self.assertEqual(known, set(" ".join(SUBCOMMANDS.values()).split()))
        for subcommand, own in SUBCOMMANDS.items():
            for option in known:
                message = self.refusal(*subcommand.split(), f"--{option}", "1", "--none", status=2)
                self.assertEqual("is no option of" in message, option not in own.split(), message)

    def test_statistics_of_a_test(self):
        done = self.tool(COMMAND, "test", "--target=gfx8", "--stats", "--repeat=2",
                         "red.shader_test")
        stats = json.loads(done.stderr)
        self.assertEqual((stats["input"], stats["target"]), ("red.shader_test", "gfx8"))
        self.assertGreater(stats["compile_us"], stats["read_us"])

    def test_a_count_beyond_the_groups(self):
        self.assertEqual(self.results("p.ir", "--groups=1", "--count=2"), {"r": "1 1"})
        self.assertIn("only 64 invocations",
                      self.refusal("run", "p.ir", "--groups=1", "--count=65", status=2))


if __name__ == "__main__":
    unittest.main()
