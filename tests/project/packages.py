"""Installs a build, moves the prefix, and builds the examples against it with each build system.

Usage: packages.py BUILD-FOLDER
"""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()
PICTURE = "".join("".join("#:. "[min(bin(x // 2 & y).count("1"), 3)] for x in range(64)) + "\n"
                  for y in range(32))


@unittest.skipUnless(shutil.which("cmake"), "CMake is not installed")
class Moved(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.scratch = Path(folder.name)
        staged = cls.scratch / "staged"
        subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet",
                        "--destdir", staged], check=True)
        cls.prefix = next(staged.rglob("bin")).parent.rename(cls.scratch / "moved")
        cls.libraries = next(cls.prefix.rglob("libglsl-lower.so")).parent
        cls.reads_glsl = (cls.libraries / "libglsl-lower-adapters.so").exists()

    def setUp(self):
        self.source = Path(tempfile.mkdtemp(prefix="a project ", dir=self.scratch))
        self.build = self.source / "out"
        shutil.copytree(ROOT / "examples", self.source, dirs_exist_ok=True)

    def call(self, *command, fails=False, **environment):
        done = subprocess.run(command, cwd=self.source, env={**os.environ, **environment},
                              text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode != 0, fails, done.stdout)
        return done.stdout

    def configure(self, *options, lines=None, fails=False):
        if lines:
            (self.source / "CMakeLists.txt").write_text(
                f"cmake_minimum_required(VERSION 3.10)\nproject(user C)\n{lines}\n")
        text = self.call("cmake", "-B", self.build, f"-DCMAKE_PREFIX_PATH={self.prefix}", *options,
                         fails=fails)
        return " ".join(text.split())

    def check_rebuilding(self, output, *build):
        """The shader is lowered again after a change to its include, and only then."""
        self.call(*build)
        self.assertIn("#version 300 es", output.read_text())
        self.assertNotIn("1234", output.read_text())
        written = output.stat().st_mtime_ns
        self.call(*build)
        self.assertEqual(output.stat().st_mtime_ns, written)
        include = self.source / "shaders/bayer.glsl"
        include.write_text(include.read_text().replace("16.0", "1234.0"))
        os.utime(include, ns=(written + 10**9,) * 2)
        self.call(*build)
        self.assertIn("1234", output.read_text())

    def check_cmake(self, generator):
        self.configure("-G", generator)
        self.call("cmake", "--build", self.build)
        self.assertEqual(self.call(self.build / "driver"), PICTURE)
        if self.reads_glsl:
            self.check_rebuilding(self.build / "web/dither.frag.glsl", "cmake", "--build", "out")

    def test_cmake_with_ninja(self):
        self.check_cmake("Ninja")

    @unittest.skipUnless(shutil.which("make"), "Make is not installed")
    def test_cmake_with_make(self):
        self.check_cmake("Unix Makefiles")

    def test_meson_through_pkg_config(self):
        self.call("meson", "setup", "out", PKG_CONFIG_PATH=str(self.libraries / "pkgconfig"),
                  PATH=f"{self.prefix / 'bin'}:{os.environ['PATH']}")
        self.call("ninja", "-C", "out", "driver")
        self.assertEqual(self.call(self.build / "driver"), PICTURE)
        if self.reads_glsl:
            self.check_rebuilding(self.build / "dither.frag.glsl",
                                  "ninja", "-C", "out", "dither.frag.glsl")

    def test_the_other_libraries(self):
        calls = {"simulator": "gll_simulator_run"}
        calls |= {"adapters": "gll_glsl_read"} if self.reads_glsl else {}
        lines = f"""find_package(glsl-lower REQUIRED COMPONENTS static {" ".join(calls)})
            find_package(glsl-lower 1...<2 REQUIRED)
            add_executable(static driver.c)
            target_link_libraries(static glsl-lower::static)"""
        for part, function in calls.items():
            (self.source / f"{part}.c").write_text(
                f"#include <glsl-lower/{part}.h>\n"
                f"int main(void) {{ void *volatile found = {function}; return !found; }}\n")
            lines += f"""\nadd_executable({part} {part}.c)
                target_link_libraries({part} glsl-lower::{part})"""
        self.configure("-GNinja", lines=lines)
        self.call("cmake", "--build", self.build)
        for part in calls:
            self.call(self.build / part)
        self.assertEqual(self.call(self.build / "static"), PICTURE)
        self.assertNotIn("libglsl-lower", self.call("readelf", "-d", self.build / "static"))

    def test_what_is_missing_is_named(self):
        found = "find_package(glsl-lower REQUIRED)\n"
        for lines, cause in {
            "find_package(glsl-lower 99 REQUIRED)": 'requested version "99"',
            "set(GLSL_LOWER_TALLOC OFF)\nfind_package(glsl-lower REQUIRED static)": "libtalloc-dev",
            found + "glsl_lower_shaders(s SOURCES a/x.ir b/x.ir)": "are called x.ir",
            found + "glsl_lower_shaders(s x.ir)": "expected a name, then SOURCES",
        }.items():
            self.assertIn(cause, self.configure("-GNinja", lines=lines, fails=True))

    def test_our_set_up_names_a_missing_package(self):
        self.assertIn("libtalloc-dev", self.call("meson", "setup", "out", ROOT, fails=True,
                                                 PKG_CONFIG_LIBDIR=str(self.source)))


if __name__ == "__main__":
    unittest.main()
