#!/usr/bin/env python3
"""Checks that another host's command writes the same bytes as this one's.

Usage: same_bytes.py BUILD-FOLDER [EMULATOR]... COMMAND

Both get the same calls. Their exit statuses, what they print and the files that they write must be
equal. This host makes the inputs: random shaders, and SPIR-V, so that the other needs no glslang.
"""
import itertools
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
OPERATIONS = ROOT / "tests/hosts/operations.comp"
BUILD, OTHER = Path(sys.argv[1]).resolve(), sys.argv[2:]
OURS = BUILD / "glsl-lower"
RANDOM_SHADERS, SHARES, INVOCATIONS = 60, 6, 1024

# As floats and as the high words of doubles: zeros, ones, subnormals, the largest, infinities, and
# quiet and signalling NaNs.
EDGES = [0, 0x80000000, 0x3f800000, 0xbf800000, 1, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00001,
         0xffa00002, 0x7ff00000, 0xfff00000, 0x7ff40000, 0x45800800, 0x40000000]


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def spirv(folder, source, *options):
    path = folder / f"{source.name}.{len(list(folder.iterdir()))}.spv"
    output(OURS, "--emit=spirv", source, *options, "-o", path)
    return path


def operands():
    """Each pair of edge values, and then random bits and moderate floats by turns."""
    source = random.Random(1)
    rows = [(*pair, *source.choices(EDGES, k=2)) for pair in itertools.product(EDGES, repeat=2)]
    while len(rows) < INVOCATIONS:
        words = [source.getrandbits(32) for _ in range(4)]
        rows.append([word & 0x83ffffff | 0x40000000 for word in words] if len(rows) % 2 else words)
    return rows


def translations():
    """Lists of options: lowering, both writers, and each target that has code or GLSL."""
    passes = re.findall(r"^([a-z]\S*) +(yes|within|tidying)", output(OURS, "--list-passes"), re.M)
    tidying = ",".join(name for name, kind in passes if kind == "tidying")
    bounded = ",".join(name for name, kind in passes if kind == "within")
    for chosen in "exact", "fp64,int64,int16", bounded, tidying:
        for kind in "ir", "spirv", "glsl":
            yield [f"--passes={chosen}", f"--emit={kind}"]
    for target, text in re.findall(r"^(\S+) +(.*)", output(OURS, "--list-targets"), re.M):
        if text.startswith("GLSL"):
            yield [f"--target={target}"]
        elif text.startswith(("x86-64", "AMD GCN")):
            yield [f"--target={target}", "--emit=obj"]
            yield [f"--target={target}", "--emit=asm", "--relaxed"]
    yield ["--target=gfx906", "--emit=hsaco"]
    # The nodes' numbers show C's order of evaluation even where the code happens not to.
    for target in "sse2", "avx2", "gfx6", "gfx9":
        yield [f"--target={target}", "--emit=dag-invocation"]


def calls(folder):
    rows = operands()
    data = folder / "operands"
    data.write_bytes(b"".join(struct.pack("<4I", *row) for row in rows))
    kernels = [spirv(folder, path) for path in sorted((DATA / "kernels").glob("*.comp"))
               if "large" not in path.name]
    pictures = [spirv(folder, path) for path in sorted((DATA / "fragments").glob("*.frag"))]
    folded = [spirv(folder, OPERATIONS, "-DCONSTANT=" + ",".join(f"{word}u" for word in row))
              for row in rows[::19][:18]]
    shaders = kernels + pictures + folded + sorted((ROOT / "tests/golden").rglob("*.ir"))
    for seed in range(RANDOM_SHADERS):
        shaders.append(folder / f"random{seed}.ir")
        shaders[-1].write_text(output(BUILD / "tests/differential/differential", "--print",
                                      f"--seed={seed}"))
    shaders = list({path.name: path for path in shaders}.values())

    for turn, options in enumerate(translations()):
        yield [*options, "--threads=1", "-o", "out", *shaders[turn % SHARES::SHARES]]
    yield ["link", "--target=webgl2", "--reflect=reflection", "-o", "out",
           *(spirv(folder, ROOT / f"examples/vulkan/globe.{stage}") for stage in ("vert", "frag"))]
    yield ["polyfill", "--target=webgl2"]

    buffers = ["--load", f"src={data}", "--size", f"dst={1024 * INVOCATIONS}", "--save", "dst=out"]
    yield ["run", spirv(folder, OPERATIONS), "--target=interp", f"--count={INVOCATIONS}", *buffers]
    for kernel in kernels:
        yield ["run", kernel, "--target=interp", "--count=64", *buffers]
    yield ["run", DATA / "kernels/philox.ir", "--target=host", "--count=64", *buffers]
    yield ["render", spirv(folder, DATA / "fragments/procedural/plasma.frag"), "--target=interp",
           "--size=32x18", "--set", "iResolution=32,18,1", "-o", "out.png"]


def outcome(command, arguments):
    with tempfile.TemporaryDirectory() as name:
        done = subprocess.run([*command, *arguments], cwd=name, capture_output=True, timeout=1800)
        files = {str(path.relative_to(name)): path.read_bytes()
                 for path in Path(name).rglob("*") if path.is_file()}
    return {"the status": done.returncode, "the output": done.stdout, "the errors": done.stderr,
            **files}


def compare(arguments):
    """The number of differences, and of outputs."""
    ours, theirs = outcome([OURS], arguments), outcome(OTHER, arguments)
    call = " ".join(str(word) for word in arguments[:3])
    count = len(ours) - 3 + bool(ours["the output"])
    if not count:
        sys.exit(f"{call} writes nothing:\n{ours['the errors'].decode()}")
    differing = [key for key in {**ours, **theirs} if ours.get(key) != theirs.get(key)]
    if differing:
        print(f"{call} differs in {', '.join(differing)}", flush=True)
    return len(differing), count


def main():
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        faults, written = map(sum, zip(*pool.map(compare, calls(Path(folder)))))
    print(f"{faults} differences among {written} outputs")
    return faults > 0


if __name__ == "__main__":
    sys.exit(main())
