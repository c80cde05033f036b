"""Prepares shaders, and runs them in the interpreter before and after."""

import os
import random

from support import Case

PREPARED = os.environ["GLL_PREPARED"]
COMPUTE = ("#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n"
           "layout(local_size_x = 1) in;\n")


class PrepareCase(Case):
    def tree(self, name: str, source: str) -> str:
        return self.write("before.ir", self.lower("--emit=ir", self.write(name, source)))

    def prepare(self, name: str, source: str, target: str) -> str:
        """Leaves before.ir and after.ir, and returns the latter's text."""
        after = self.tool(PREPARED, target, self.tree(name, source)).stdout
        self.write("after.ir", after)
        return after

    def refused(self, name: str, source: str, target: str) -> str:
        return self.tool(PREPARED, target, self.tree(name, source), status=1).stderr

    def outputs(self, tree: str, *settings: str) -> dict[str, str]:
        return self.results(tree, "--target=interp", *(f"--set={one}" for one in settings))

    def assert_same_outputs(self, *settings: str) -> None:
        before = self.outputs("before.ir", *settings)
        self.assertTrue(before)
        self.assertEqual(before, self.outputs("after.ir", *settings), settings)

    def assert_same_bytes(self, bindings: int, *settings: str) -> None:
        """Each binding starts as random bytes. The first is compared, and must have changed."""
        start = [random.Random(binding).randbytes(2048) for binding in range(bindings)]
        loads = [f"--load={binding}={self.write(f'{binding}.bin', data)}"
                 for binding, data in enumerate(start)]
        ends = []
        for tree in "before.ir", "after.ir":
            self.lower("run", tree, "--target=interp", *loads, "--save=0=end.bin",
                       *(f"--set={one}" for one in settings))
            ends.append((self.folder / "end.bin").read_bytes())
        self.assertNotEqual(start[0], ends[0])
        self.assertEqual(ends[0], ends[1], settings)
