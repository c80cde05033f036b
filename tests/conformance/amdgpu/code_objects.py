"""What the tests of code objects share: the chips, some shaders, and the public call that runs."""

import ctypes
import json
import re
import struct
import subprocess
from typing import Sequence

from tools import BUILD, COMMAND, output

# Each chip, and what follows it in the name of its ISA.
FEATURES = {"gfx803": "", "gfx900": ":xnack-", "gfx902": ":xnack-", "gfx906": ":xnack-",
            "gfx90c": ":xnack-"}

PLAIN = """#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) buffer Out { uint dst[]; };
void main() { dst[gl_GlobalInvocationID.x] = 3u * src[gl_GlobalInvocationID.x]; }
"""

# Scratch, shared memory, a constant table, several waves, three axes, and slots past the third.
CROWDED = """#version 450
layout(local_size_x = 8, local_size_y = 6, local_size_z = 3) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) buffer Out { uint dst[]; };
layout(std430, binding = 2) readonly buffer Third { uint third[]; };
layout(std430, binding = 3) readonly buffer Fourth { uint fourth[]; };
layout(std430, binding = 4) readonly buffer ANameOfMoreThanThirtyOneBytesInAll { uint fifth[]; };
shared uint neighbours[144];
const uint primes[16] = uint[](2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53);
void main() {
    uvec3 group = gl_WorkGroupID, count = gl_NumWorkGroups;
    uint local = gl_LocalInvocationIndex, own[100];
    uint i = ((group.z * count.y + group.y) * count.x + group.x) * 144u + local;
    for (uint n = 0u; n < 100u; n++) own[n] = src[i + n] + count.z;
    own[src[i] % 100u] = third[i];
    neighbours[local] = fourth[i] * primes[src[i] >> 28];
    barrier();
    dst[i] = own[third[i] % 100u] ^ neighbours[143u - local] ^ fifth[i];
}
"""


class Buffer(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("size", ctypes.c_size_t)]


class Dispatch(ctypes.Structure):
    _fields_ = [("size", ctypes.c_size_t), ("buffers", ctypes.POINTER(Buffer)),
                ("buffer_count", ctypes.c_size_t), ("groups", ctypes.c_uint32 * 3),
                ("invocations", ctypes.c_uint32), ("first_group", ctypes.c_uint64),
                ("group_count", ctypes.c_uint64), ("loop_budget", ctypes.c_uint32)]


class Error(ctypes.Structure):
    _fields_ = [("size", ctypes.c_size_t), ("status_and_place", ctypes.c_uint32 * 3),
                ("file", ctypes.c_char * 256), ("message", ctypes.c_char * 512)]


def spirv(source: str) -> bytes:
    return output(COMMAND, "--stage=comp", "--emit=spirv", "-", given=source)


def compile_for(chip: str, shader: bytes, kind: str = "hsaco") -> bytes:
    return output(COMMAND, f"--target={chip}", f"--emit={kind}", "-", given=shader)


def stats(chip: str, shader: bytes) -> dict[str, int]:
    figures: dict[str, int] = json.loads(subprocess.run(
        [COMMAND, f"--target={chip}", "--stats", "-"], input=shader, capture_output=True,
        check=True).stderr)
    return figures


def bindings(code_object: bytes) -> list[int]:
    """Of each slot, from the metadata."""
    return [int(number) for number in re.findall(rb" binding=(\d+)", code_object)]


def run(code_object: bytes, contents: Sequence[bytes], groups: Sequence[int] = (0, 0, 0),
        invocations: int = 0) -> list[bytes]:
    """The buffers, by binding, after gll_simulator_run_hsaco."""
    library = ctypes.CDLL(str(BUILD / "src/backend/amdgpu/sim/libglsl-lower-simulator.so"))
    memory = [ctypes.create_string_buffer(data, len(data)) for data in contents]
    slots = [memory[binding] for binding in bindings(code_object) if binding < len(memory)]
    buffers = (Buffer * len(slots))(*((ctypes.addressof(data), len(data)) for data in slots))
    dispatch = Dispatch(ctypes.sizeof(Dispatch), buffers, len(slots), tuple(groups), invocations)
    error = Error(ctypes.sizeof(Error))
    if library.gll_simulator_run_hsaco(code_object, ctypes.c_size_t(len(code_object)),
                                       ctypes.byref(dispatch), ctypes.byref(error)):
        raise AssertionError(error.message.decode())
    return [data.raw for data in memory]


def noise(count: int, seed: int = 0) -> bytes:
    return struct.pack(f"<{count}I", *((n + seed)**2 * 0x9e3779b9 % 2**32 for n in range(count)))
