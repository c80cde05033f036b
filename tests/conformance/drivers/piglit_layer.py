#!/usr/bin/env python3
"""Runs piglit's tests of the layer's three extensions on llvmpipe, with the extensions hidden.

usage: piglit_layer.py LAYER PIGLIT_FOLDER

The runner is piglit's own: $SHADER_RUNNER, or the one that fetch-piglit or Debian's package brings.
"""
import glob
import os
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))
from piglit_files import find_shader_runner  # noqa: E402

SKIP = 77
OVERRIDE = "-GL_ARB_gpu_shader5 -GL_MESA_shader_integer_functions -GL_ARB_shading_language_packing"
# What to hide for each. llvmpipe lacks Intel's, and with the override it would lose GL 4.0.
EXTENSIONS = {
    "mesa_shader_integer_functions": OVERRIDE,
    "arb_shading_language_packing": OVERRIDE,
    "intel_shader_integer_functions2": "",
}
EXPECTED_FAILURES = {
    "mesa_shader_integer_functions__const-ldexp": "demands that a subnormal result be flushed",
    "mesa_shader_integer_functions__overloads": "needs the implicit conversion from int to uint",
}


def run(runner: str, tests: list[str], hidden: str, layer: str) -> tuple[list[str], str]:
    """Gives each test's result, and the output. One process runs them all."""
    environment = dict(os.environ, PIGLIT_PLATFORM="surfaceless_egl", LIBGL_ALWAYS_SOFTWARE="1",
                       MESA_SHADER_CACHE_DISABLE="true", LP_NUM_THREADS="0",
                       MESA_EXTENSION_OVERRIDE=hidden, LD_PRELOAD=layer)
    output = subprocess.run([runner, *tests, "-auto", "-fbo", "-report-subtests"], env=environment,
                            text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    results = dict(re.findall(r'"subtest": {"([^"]+)" *: "(\w+)"', output))
    # A last test that gets a context of its own is reported only as the whole run's result.
    for result in re.findall(r'"result": "(\w+)"', output):
        results.setdefault(name_of(tests[-1]), result)
    return [results.get(name_of(test), "fail") for test in tests], output


def name_of(test: str) -> str:
    return os.path.basename(test).removesuffix(".shader_test")


def check_extension(runner: str, tests: list[str], hidden: str, layer: str) -> bool:
    if run(runner, tests[:1], hidden, "")[0] != ["skip"]:
        print("the driver has the extension without the layer")
        return False
    # The runner exits when a shader does not compile, so the known failures each run alone.
    failing = [test for test in tests if name_of(test) in EXPECTED_FAILURES]
    # The 64-bit tests need another kind of context, and each change of context is slow.
    passing = sorted((test for test in tests if test not in failing),
                     key=lambda test: "int64" in name_of(test))
    results, output = run(runner, passing, hidden, layer)
    print(f"{results.count('pass')} of {len(tests)} pass")
    if set(results) != {"pass"}:
        print(output)
        return False
    for test in failing:
        if run(runner, [test], hidden, layer)[0] != ["fail"]:
            print(f"{name_of(test)} is listed as failing, but does not")
            return False
        print(f"{name_of(test)} fails: it {EXPECTED_FAILURES[name_of(test)]}")
    return True


def main() -> int:
    layer, folder = os.path.abspath(sys.argv[1]), sys.argv[2]
    runner = find_shader_runner()
    if not runner or not os.path.isdir(folder):
        print("skipped: needs piglit's shader_runner and its tests")
        return SKIP
    is_good = True
    for extension, hidden in EXTENSIONS.items():
        print(extension)
        tests = sorted(glob.glob(os.path.join(glob.escape(folder), extension + "__*.shader_test")))
        is_good &= check_extension(runner, tests, hidden, layer)
    return 0 if is_good else 1


if __name__ == "__main__":
    sys.exit(main())
