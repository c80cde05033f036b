"""What the regression scripts share. Start them through run.py."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMAND = Path(sys.argv.pop(1)).resolve()
SPECIMENS = Path(sys.argv[0]).resolve().parent


def recent_tool(name):
    """A Khronos tool of 2025 or later, from the folder that GLL_RECENT_TOOLS names."""
    path = shutil.which(name, path=os.environ.get("GLL_RECENT_TOOLS", ""))
    if not path:
        raise unittest.SkipTest(f"GLL_RECENT_TOOLS names no folder with {name}")
    return path


class Case(unittest.TestCase):
    """Each test works in a folder of its own, on copies of the files beside its script."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        shutil.copytree(SPECIMENS, self.folder, dirs_exist_ok=True)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def tool(self, program, *arguments, status=0, **more):
        """Runs a program, and checks its exit status."""
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")
        done = subprocess.run([program, *map(str, arguments)], cwd=self.folder, text=True,
                              errors="replace", capture_output=True, **more)
        self.assertEqual(done.returncode, status, f"{done.args}\n{done.stdout}{done.stderr}")
        return done

    def lower(self, *arguments, **more):
        """The standard output of a call of glsl-lower that succeeds."""
        return self.tool(COMMAND, *arguments, **more).stdout

    def refusal(self, *arguments, status=1, **more):
        """The standard error of a call that fails."""
        return self.tool(COMMAND, *arguments, status=status, **more).stderr

    def results(self, *arguments):
        """What `run` prints, by name."""
        lines = self.lower("run", *arguments).splitlines()
        return dict(line.split(" = ", 1) for line in lines)

    def assemble(self, source, environment="vulkan1.1", assembler="spirv-as"):
        module = Path(source).stem + ".spv"
        self.tool(assembler, "--target-env", environment, source, "-o", module)
        return module
