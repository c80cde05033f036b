#!/usr/bin/env python3
"""Draws random primitives with `test` and with piglit's runner on llvmpipe, and compares pixels.

Piglit's own files mostly fill the window with green, so they say little of where a line lies or
how a clipped triangle is interpolated. The runner prints each pixel whose probe fails, and `test`
saves the picture of a test that fails, so every probe here asks for a colour that cannot be.
"""
import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from piglit_layer import SKIP, find_shader_runner

sys.path.append(str(Path(__file__).resolve().parent.parent))
import png_files  # noqa: E402

SIZE = 32
Pixels = list[tuple[int, ...]]

VERTEX = """[vertex shader]
#version 400
in vec4 position, data;
out Data { vec4 value; };
void main() {
    gl_Position = position;
    value = data;
    gl_ClipDistance[0] = data.a - %s; // llvmpipe heeds it even while it is not enabled
    gl_PointSize = 1.0 + floor(5.0 * data.r);
}
"""
# Equal spacing leaves a choice only in how the points are joined, which a flat patch hides.
EVALUATION = """[tessellation evaluation shader]
#version 400
layout(%s) in;
in Data { vec4 value; } ins[];
out Data { vec4 value; };
#define MIX(a, b, c) (a + (b - a) * gl_TessCoord.x + (c - a) * gl_TessCoord.y)
void main() {
    gl_Position = MIX(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position);
    value = MIX(ins[0].value, ins[1].value, ins[2].value) * 0.3 + 0.3;
}
"""
GEOMETRY = """[geometry shader]
#version 400
layout(%s) in;
layout(%s, max_vertices = 6) out;
in Data { vec4 value; } ins[];
out Data { vec4 value; };
void main() {
    for (int i = 0; i < gl_in.length(); i++) {
        gl_Position = gl_in[i].gl_Position;
        value = ins[i].value;
        gl_PrimitiveID = gl_PrimitiveIDIn;
        EmitVertex();
    }
}
"""
FRAGMENT = """[fragment shader]
#version 400
in Data { vec4 value; };
out vec4 colour;
void main() { colour = vec4(%s, 1.0); }
"""


class Scene(NamedTuple):
    primitive: str
    colour: str = "value.rgb"
    stages: str = ""
    commands: str = ""
    interpolation: str = ""
    reach: float = 1.3  # of the vertices; the view volume ends at 1
    lines: int = 0  # OpenGL lets each differ by a pixel at either end


FACING = "value.r, gl_FragCoord.z, gl_FrontFacing"
NUMBERED = "value.rg, gl_PrimitiveID / 8.0"
NUMBER = "vec3(gl_PrimitiveID)"  # for points whose order is open
CLIPPED = "enable GL_CLIP_PLANE0"
FIRST = "provoking vertex first"
LEVELS = "patch parameter default level outer 2 3 4 5\npatch parameter default level inner 5 3"
SCENES = [
    Scene("POINTS", commands=CLIPPED),
    Scene("POINTS", "gl_PointCoord, value.b", commands="enable GL_PROGRAM_POINT_SIZE", reach=1),
    Scene("LINES", NUMBERED, commands=CLIPPED, lines=4),
    Scene("LINE_LOOP", interpolation="flat", lines=8),
    Scene("LINE_STRIP_ADJACENCY", commands=FIRST, interpolation="flat", lines=5),
    Scene("TRIANGLES", FACING, commands=CLIPPED),
    Scene("TRIANGLES", commands="polygon mode GL_FRONT_AND_BACK GL_LINE", reach=1, lines=6),
    Scene("TRIANGLES", commands="polygon mode GL_FRONT_AND_BACK GL_POINT", reach=1),
    Scene("TRIANGLE_STRIP", FACING, commands="enable GL_DEPTH_TEST"),
    Scene("TRIANGLE_STRIP", NUMBERED, commands=FIRST, interpolation="flat"),
    Scene("TRIANGLE_FAN", commands=FIRST, interpolation="flat"),
    Scene("TRIANGLE_FAN", interpolation="noperspective", reach=1),  # or llvmpipe makes NaNs
    Scene("TRIANGLE_STRIP_ADJACENCY", FACING, interpolation="flat"),
    Scene("TRIANGLE_STRIP_ADJACENCY", NUMBERED, GEOMETRY % ("triangles_adjacency", "points")),
    Scene("LINE_STRIP_ADJACENCY", FACING, GEOMETRY % ("lines_adjacency", "triangle_strip")),
    Scene("PATCHES", FACING, EVALUATION % "triangles, cw", LEVELS),
    Scene("PATCHES", FACING, EVALUATION % "quads, fractional_odd_spacing", LEVELS),
    Scene("PATCHES", NUMBER, EVALUATION % "triangles, point_mode", LEVELS),
    Scene("PATCHES", NUMBER, EVALUATION % "quads, point_mode", LEVELS),
    Scene("PATCHES", NUMBER, EVALUATION % "isolines, point_mode", LEVELS),
]


def write_test(scene: Scene, seed: int) -> str:
    chance = random.Random(seed)
    rows = []
    for _ in range(8):
        w = chance.uniform(1, 1.5)
        numbers = [chance.uniform(-1, 1) * scene.reach * w for _ in range(3)] + [w]
        rows.append(" ".join(f"{n:.4f}" for n in numbers + [chance.random() for _ in range(4)]))
    vertex = VERTEX % (0.3 if scene.commands == CLIPPED else 0.0)
    shaders = vertex + scene.stages + FRAGMENT % scene.colour
    return "\n".join([
        f"[require]\nGLSL >= 4.00\nSIZE {SIZE} {SIZE}\ndepthbuffer",
        shaders.replace("Data {", "Data { " + scene.interpolation),
        "[vertex data]\nposition/float/4 data/float/4", *rows,
        "[test]\nclear color 0 0 0 0\nclear depth 1\nclear", scene.commands,
        f"draw arrays GL_{scene.primitive} 0 {len(rows)}",
        *(f"probe rgba {x} {y} 9 9 9 9" for y in reversed(range(SIZE)) for x in range(SIZE)), ""])


def draw_on_llvmpipe(runner: str, path: Path) -> Pixels:
    environment = dict(os.environ, PIGLIT_PLATFORM="surfaceless_egl", LIBGL_ALWAYS_SOFTWARE="1",
                       LP_NUM_THREADS="0")
    output = subprocess.run([runner, path, "-auto", "-fbo"], env=environment, text=True,
                            capture_output=True, check=False).stdout
    return [tuple(round(float(word) * 255) for word in line.split())
            for line in re.findall(r"Observed: (.*)", output)]


def count_differences(scene: Scene, ours: Pixels, theirs: Pixels) -> int:
    tolerance = 12 if scene.lines else 3
    return sum(max(abs(a - b) for a, b in zip(*pair, strict=True)) > tolerance
               for pair in zip(ours, theirs, strict=True))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the glsl-lower to test")
    parser.add_argument("--count", type=int, default=len(SCENES))
    arguments = parser.parse_args()
    runner = find_shader_runner()
    if not runner:
        print("skipped: piglit's shader_runner is not installed")
        return SKIP
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        scenes = {Path(folder, f"{seed}.shader_test"): SCENES[seed % len(SCENES)]
                  for seed in range(arguments.count)}
        for path, scene in scenes.items():
            path.write_text(write_test(scene, int(path.stem)))
        subprocess.run([arguments.command, "test", f"--pictures={folder}", *scenes],
                       capture_output=True, check=False)
        for path, scene in scenes.items():
            ours = sum(png_files.read(path.with_suffix(".png")), [])
            differences = count_differences(scene, ours, draw_on_llvmpipe(runner, path))
            drawn = sum(pixel[3] > 0 for pixel in ours)
            print(f"seed {path.stem}, {scene.primitive}: {differences} of {drawn} pixels differ")
            failures += differences > 2 * scene.lines + drawn // 50
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
