"""What the SPIR-V tests share: Khronos's tools, and a look inside a module."""

import shutil
import struct
import sys
from pathlib import Path
from typing import Iterator

sys.path.append(str(Path(__file__).resolve().parent.parent))
from common import DATA, argument_parser, call, check_call, skip  # noqa: E402

__all__ = ["DATA", "argument_parser", "call", "check_call", "skip"]

OP_CAPABILITY = 17
WIDE_CAPABILITIES = {10: "Float64", 11: "Int64"}


def need(*programs: str) -> None:
    for program in programs:
        if not shutil.which(program):
            skip(f"{program} is not installed")


def instructions(module: Path) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each opcode with its operands."""
    data = module.read_bytes()
    words = struct.unpack(f"<{len(data) // 4}I", data)
    at = 5
    while at < len(words):
        yield words[at] & 0xffff, words[at + 1:at + (words[at] >> 16)]
        at += words[at] >> 16


def wide_capabilities(module: Path) -> set[str]:
    return {WIDE_CAPABILITIES[operands[0]] for opcode, operands in instructions(module)
            if opcode == OP_CAPABILITY and operands[0] in WIDE_CAPABILITIES}


def compile_glsl(source: Path, environment: str = "vulkan1.0", *options: str) -> Path:
    module = source.with_suffix(".spv")
    result = call("glslangValidator", "--target-env", environment, *options, source, "-o", module)
    if result.returncode != 0:
        sys.exit(result.stdout)
    return module


def optimise(module: Path, option: str) -> Path:
    optimised = module.with_suffix(f".{option.strip('-')}.spv")
    check_call("spirv-opt", option, module, "-o", optimised)
    return optimised


def patch(command: Path, module: Path, passes: str, environment: str = "vulkan1.0") -> Path:
    """Ends the test unless the output is valid."""
    patched = module.with_suffix(".patched.spv")
    check_call(command, f"--passes={passes}", "--self-check", module, "-o", patched)
    check_call("spirv-val", "--target-env", environment, *(
        ["--scalar-block-layout"] if "scalar" in module.name else []), patched)
    return patched
