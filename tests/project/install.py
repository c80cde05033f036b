"""Installs a build outside the checkout, and uses it as an outsider would.

Usage: install.py BUILD-FOLDER
"""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()


def output(*command, **environment):
    done = subprocess.run(command, env={**os.environ, **environment}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, f"{command}:\n{done.stdout}"
    return done.stdout


def symbols(*arguments):
    """The kind and the name of each symbol that nm lists."""
    return re.findall(r"^[0-9a-f]* +(\w) ([^@\s]+)", output("nm", *arguments), re.MULTILINE)


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        output("meson", "install", "-C", BUILD, "--no-rebuild", "--strip", "--destdir", cls.folder)
        cls.library = next(cls.folder.rglob("libglsl-lower.so"))
        cls.prefix = next(cls.folder.rglob("bin")).parent

    def compile(self, compiler, source, *flags):
        found = output("pkg-config", f"--define-variable=prefix={self.prefix}",
                       "--cflags", "--libs", "glsl-lower",
                       PKG_CONFIG_PATH=str(self.library.parent / "pkgconfig"))
        program = self.folder / "program"
        output(compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", *flags, source, "-o", program,
               *found.split(), "-lm", f"-Wl,-rpath,{self.library.parent}")
        return program

    def example(self, name, *arguments):
        return output(self.compile("cc", ROOT / f"examples/{name}.c", "-std=c11"), *arguments)

    def modules(self, name):
        modules = [self.prefix / f"{stage}.spv" for stage in ("vert", "frag")]
        for module in modules:
            output(self.prefix / "bin/glsl-lower", "--emit=spirv", "-o", module,
                   ROOT / f"examples/{name}.{module.stem}")
        return modules

    def test_the_command_and_the_one_call_example_agree(self):
        shader = ROOT / "examples/brightness.ir"
        lowered = output(self.prefix / "bin/glsl-lower", "--passes=ldexp,bitcount", shader)
        self.assertIn("(function main", lowered)
        self.assertNotRegex(lowered, "ldexp|bit_count")
        self.assertEqual(self.example("lower", "ldexp,bitcount", shader), lowered)
        self.assertTrue((self.prefix / "share/man/man1/glsl-lower.1").exists())

    def test_the_custom_pass_computes_its_operand_once(self):
        text = self.example("custom_pass")
        self.assertEqual([text.count(f"ivec2 {op}") for op in ("abs", "max", "- ")], [0, 1, 1])

    def test_a_program_links(self):
        text = self.example("link", *self.modules("vulkan/globe"))
        self.assertEqual(text.count("#version 300 es"), 2)
        self.assertIn('"Camera"', text)

    def test_the_driver_draws(self):
        shades = ["".join("#:. "[min(bin(x // 2 & y).count("1"), 3)] for x in range(64))
                  for y in range(32)]
        self.assertEqual(self.example("driver").splitlines(), shades)

    def test_a_tile_is_shaded(self):
        gradient = "".join(shade * 12 for shade in ".:o#")
        self.assertEqual(self.example("tiles").splitlines(),
                         [gradient[:4 * y].ljust(48) for y in range(1, 13)])

    def test_the_torus_is_drawn(self):
        folder = ROOT / "examples/torus"
        program = self.compile("cc", folder / "torus.c", "-std=c11", folder / "draw.c")
        picture = subprocess.check_output([program, *self.modules("torus/torus")])
        self.assertTrue(picture.startswith(b"P6\n720 360\n"))
        self.assertGreater(len(set(picture)), 200)

    def test_the_imaginary_gpu_runs_a_kernel(self):
        *others, last = sorted((ROOT / "examples/gpu").glob("*.c"))
        gpu = self.compile("cc", last, "-std=c11", *others)
        self.assertRegex(output(gpu, ROOT / "tests/data/kernels/philox.ir"),
                         r"^\d+ instructions\n((?!0{8})[0-9a-f]{8}\n){8}$")

    def test_each_header_stands_alone_in_c_and_cpp(self):
        headers = sorted((self.prefix / "include/glsl-lower").glob("*.h"))
        self.assertIn("glsl-lower.h", [header.name for header in headers])
        for compiler, language in ("cc", "c"), ("c++", "c++"):
            output(compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only",
                   "-x", language, *headers)

    def test_the_shared_library_is_small_and_self_contained(self):
        self.assertLess(self.library.stat().st_size, 2_000_000)
        dynamic = output("readelf", "-d", self.library)
        self.assertIn("[libglsl-lower.so.1]", dynamic)
        needed = set(re.findall(r"NEEDED.*\[(\w+)", dynamic))
        self.assertEqual(needed, {"libc", "libm", "libtalloc"})

    def test_it_exports_just_what_the_headers_declare(self):
        headers = [path.read_text() for path in (ROOT / "include/glsl-lower").glob("*.h")
                   if path.name not in ("adapters.h", "simulator.h")]
        declared = set(re.findall(r"^GLL_API [^(;]*\b(gll_\w+)\(", "".join(headers), re.MULTILINE))
        exported = {name for _, name in symbols("-D", "--defined-only", self.library)}
        self.assertEqual(exported, declared)

    def test_the_vulkan_layer_lies_where_its_manifest_says(self):
        if not (BUILD / "src/layer/vulkan/VkLayer_glsl_lower.json").exists():
            self.skipTest("the Vulkan layer is not built")
        (manifest,) = (self.prefix / "share/vulkan/explicit_layer.d").glob("*.json")
        library = manifest.parent / json.loads(manifest.read_text())["layer"]["library_path"]
        self.assertEqual([name for _, name in symbols("-D", "--defined-only", library)],
                         ["vkNegotiateLoaderLayerInterfaceVersion"])

    def test_the_archive_can_sit_inside_a_driver(self):
        self.assertTrue(self.library.with_suffix(".a").exists())
        archive = BUILD / "src/libglsl-lower.a"
        self.assertEqual([name for _, name in symbols("-g", "--defined-only", archive)
                          if not name.startswith("gll_")], [])
        self.assertEqual(re.findall(r" O \.t?(?:data|bss)(?!\.rel\.ro).*",
                                    output("objdump", "-t", archive)), [])
        forbidden = {"printf", "fprintf", "puts", "fputs", "fwrite", "exit", "abort", "malloc",
                     "getenv", "pthread_create", "__assert_fail"}
        self.assertEqual({name for _, name in symbols("-u", archive)} & forbidden, set())


if __name__ == "__main__":
    unittest.main()
