"""Holds the picture of examples/torus to llvmpipe's."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import png_files
from common import SKIPPED, check_call, program, skip
from pictures import distance, is_alike

SHADERS = [Path(__file__).resolve().parents[2] / "examples/torus" / name
           for name in ("torus.vert", "torus.frag")]


def draw(driver: Path, shaders: list[Path]) -> png_files.Rows:
    result = subprocess.run([driver, *shaders], stdout=subprocess.PIPE, check=False)
    if result.returncode == SKIPPED:
        skip("llvmpipe does not draw here")
    result.check_returncode()
    _, size, _, values = result.stdout.split(b"\n", 3)
    width = int(size.split()[0])
    pixels = [(*values[at:at + 3], 255) for at in range(0, len(values), 3)]
    return [pixels[at:at + width] for at in range(0, len(pixels), width)]


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=program, help="glsl-lower")
    parser.add_argument("example", type=program, help="torus.c with draw.c")
    parser.add_argument("peer", type=program, help="torus.c with torus_llvmpipe.c")
    arguments = parser.parse_args()
    expected = draw(arguments.peer, SHADERS)
    with tempfile.TemporaryDirectory() as folder:
        modules = [Path(folder) / f"{shader.name}.spv" for shader in SHADERS]
        for shader, module in zip(SHADERS, modules):
            check_call(arguments.command, "--emit=spirv", shader, "-o", module)
        mean, far = distance(draw(arguments.example, modules), expected)
    print(f"mean {mean:.2f}, far {far:.2%}")
    return is_alike(mean, far)


if __name__ == "__main__":
    sys.exit(not main())
