"""Runs what the ABI passes rewrite for all targets: open arrays of blocks, and float atomics."""

import struct
import sys
import tempfile
from pathlib import Path

from common import argument_parser, check_call, runnable

# Each case has its declarations, the body of main for the invocation i of four, its options, and
# the lines that `run` must print.
CASES = [
    ("""layout(binding = 2) buffer B { int count; int d[]; } b[3];
        layout(binding = 0) buffer O { int lengths[4], read[4], old[4]; };""",
     """lengths[i] = b[i].d.length();
        read[i] = b[i].d[b[i].d[0]] + b[2].d[2];
        old[i] = atomicAdd(b[3 - i].count, 10 + i);
        b[i].d[0] = -i;""",
     ["--set=B[0].d=0", "--set=b[1].d=1,20", "--set=b[2].d=1,30,400", "--set=B[1].count=7"],
     ["B[0].count = 13", "B[0].d = 0", "B[1].count = 19", "B[1].d = -1 20", "B[2].count = 11",
      "B[2].d = -2 30 400", "lengths = 1 2 3 0", "read = 400 420 430 400", "old = 0 0 7 0"]),
    ("""layout(set = 0, binding = 1) uniform U { int x; } u[];
        layout(set = 0, binding = 0) buffer O { int read[4]; };""",
     "read[i] = u[nonuniformEXT(i)].x;",
     ["--load=u={blocks}"],
     ["read = 5 6 0 0"]),
    ("""layout(binding = 0) buffer O { float sum, least, most, olds, own[4], texel; };
        layout(binding = 0, r32f) uniform image2D picture;""",
     """atomicAdd(olds, atomicAdd(sum, 0.5));
        atomicMin(least, 1.5 - i);
        atomicMax(most, -1.5 - i);
        atomicAdd(own[2 * i], 1.0 + i);
        imageAtomicAdd(picture, ivec2(0), 0.25 * i);
        memoryBarrier();
        barrier();
        texel = imageLoad(picture, ivec2(0)).x;""",
     ["--set=sum=2", "--set=most=-9", "--set=own=-0.0,1,2,3", "--size=picture=1x1"],
     ["sum = 4", "least = -1.5", "most = -1.5", "olds = 11", "own = 1 1 4 3", "texel = 1.5"]),
]
SHADER = """#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
layout(local_size_x = 4) in;
{}
void main() {{ int i = int(gl_LocalInvocationIndex); {} }}
"""


def main() -> bool:
    arguments = argument_parser(__doc__).parse_args()
    is_right = True
    with tempfile.TemporaryDirectory() as folder:
        shader, blocks = Path(folder) / "case.comp", Path(folder) / "blocks"
        blocks.write_bytes(struct.pack("<2i", 5, 6))
        for target in runnable(arguments.command, arguments.targets):
            for declarations, body, options, expected in CASES:
                shader.write_text(SHADER.format(declarations, body))
                printed = check_call(arguments.command, "run", shader, f"--target={target}",
                                     "--self-check", "--groups=1",
                                     *(option.format(blocks=blocks) for option in options))
                if sorted(printed.splitlines()) != sorted(expected):
                    print(f"{target}: {body}\nexpected: {expected}\nprinted:\n{printed}")
                    is_right = False
    return is_right


if __name__ == "__main__":
    sys.exit(not main())
