"""What the AMDGPU tests share: LLVM's tools, ELF sections, and the programs that the build made."""

import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Union

ROOT = Path(__file__).resolve().parents[3]
CHIPS = {"gfx6": "tahiti", "gfx8": "fiji", "gfx9": "gfx900"}
TRIPLE = "amdgcn-mesa-mesa3d"
BUILD = Path(sys.argv[1]).resolve()
COMMAND = BUILD / "glsl-lower"
HELPERS = BUILD / "tests/conformance/amdgpu"

Argument = Union[str, Path]


def main(*programs: str) -> None:
    """Runs the tests of a script whose first argument is the build folder."""
    for program in programs:
        if not shutil.which(program):
            print(f"skipped: needs {program}")
            sys.exit(77)
    unittest.main(argv=sys.argv[:1] + [word for word in sys.argv[2:] if not word.startswith("--")])


def output(*command: Argument, given: Union[str, bytes] = b"") -> bytes:
    done = subprocess.run(command, input=given.encode() if isinstance(given, str) else given,
                          capture_output=True)
    if done.returncode:
        raise AssertionError(done.stderr.decode()[:2000])
    return done.stdout


def sections(elf: bytes) -> dict[str, bytes]:
    (start,), (count, names) = struct.unpack_from("<Q", elf, 40), struct.unpack_from("<HH", elf, 60)
    headers = [struct.unpack_from("<I20xQQ", elf, start + 64 * i) for i in range(count)]
    return {elf[headers[names][1] + name:].partition(b"\0")[0].decode(): elf[offset:offset + size]
            for name, offset, size in headers}


def assemble(target: str, text: str) -> bytes:
    """An object from LLVM's assembler."""
    return output("llvm-mc-19", f"-triple={TRIPLE}", f"-mcpu={CHIPS[target]}", "-filetype=obj",
                  given=text)


def simulate(target: str, code: bytes, buffer: bytes, groups: int = 1, size: int = 64) -> bytes:
    with tempfile.NamedTemporaryFile() as file:
        file.write(code)
        file.flush()
        return output(HELPERS / "simulate", target, file.name, str(groups), str(size), given=buffer)


def mnemonics(assembly: str) -> list[str]:
    """The instructions of a listing, without the suffixes of their encodings."""
    words = [line.split()[0] for line in assembly.splitlines() if line.strip()]
    return [word.removesuffix("_e32").removesuffix("_e64").removesuffix("_sdwa") for word in words
            if word.startswith(("s_", "v_", "ds_", "buffer_"))]
