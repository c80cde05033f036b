"""Takes the shaders beside this file, which have what no target runs, through every pass.

Each must import and read back, and stay valid when patched, in old and new SPIR-V, with debug
information and after spirv-opt. What the passes do not touch must pass through."""

import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tools import (argument_parser, check_call, compile_glsl, instructions, need, optimise, patch,
                   wide_capabilities)

SHADERS = Path(__file__).with_name("shaders")
OP_STRING, OP_LINE, OP_EXTENSION = 7, 8, 10
LOOKUPS = range(86, 98)
UNTOUCHED = {OP_STRING, OP_LINE, OP_EXTENSION, *range(86, 108), *range(207, 243)}
NOT_PATCHED = {"neg", "abs", "isign", "minmax", "compare", "logic", "select", "int16", "fp16"}


def untouched(module: Path) -> Counter[tuple[int, tuple[int, ...]]]:
    """Texture, derivative, barrier and atomic instructions, and some debug information."""
    return Counter(item for item in instructions(module) if item[0] in UNTOUCHED)


def check(command: Path, module: Path, environment: str, pass_lists: list[str]) -> None:
    text = module.with_suffix(".ir")
    for passes in [], ["--passes=exact"]:
        check_call(command, "--emit=ir", "--self-check", *passes, module, "-o", text)
        if check_call(command, text) != text.read_text():
            sys.exit(f"{module.name}: its IR does not read back")
    for passes in pass_lists:
        patched = patch(command, module, passes, environment)
        if untouched(patched) != untouched(module):
            sys.exit(f"{module.name}: {passes} changed an instruction that is not its own")
        if passes == "exact" and wide_capabilities(patched):
            sys.exit(f"{module.name}: still has {wide_capabilities(patched)}")
    print(f"{module.name} for {environment}: right")


def check_sampled(command: Path, module: Path) -> None:
    """The pass `sample` leaves a valid module with no lookup."""
    if not any(item[0] in LOOKUPS for item in instructions(module)):
        return
    sampled = patch(command, module, "sample", "vulkan1.1")
    if any(item[0] in LOOKUPS for item in instructions(sampled)):
        sys.exit(f"{module.name}: sample left a lookup")


def check_vendor_functions(command: Path, module: Path) -> None:
    """A GL target drops their extensions, and spirv-val sees that no instruction needs one."""
    patched = module.with_suffix(".gl.spv")
    check_call(command, "--target=gl410", "--emit=spirv", module, "-o", patched)
    check_call("spirv-val", patched)
    if b"SPV_INTEL" in patched.read_bytes() or b"SPV_AMD" in patched.read_bytes():
        sys.exit(f"{module.name}: gl410 keeps a vendor's extension")


def main() -> None:
    command = argument_parser(__doc__).parse_args().command
    need("glslangValidator", "spirv-opt", "spirv-val")
    listing = check_call(command, "--list-passes")
    rows = [line.split() for line in listing.splitlines()[1:]]
    rows = [row for row in rows if row[0] != "sample"]  # it writes the module anew
    every_pass = [row[0] for row in rows]
    lowerings = [row[0] for row in rows if row[1] != "tidying" and row[0] not in NOT_PATCHED]
    with tempfile.TemporaryDirectory() as folder:
        for shader in sorted(SHADERS.iterdir()):
            source = Path(shutil.copy(shader, folder))
            module = compile_glsl(source, "vulkan1.1", "-g")
            alone = lowerings if shader.stem == "arithmetic" else ["int64", "fp64"]
            check(command, module, "vulkan1.1", ["exact", *alone, ",".join(lowerings)])
            patch(command, module, ",".join(every_pass), "vulkan1.1")  # written anew, and valid
            check_sampled(command, module)
            check(command, optimise(module, "-O"), "vulkan1.1", ["exact"])
            check(command, compile_glsl(source, "vulkan1.3"), "vulkan1.3", ["exact"])
        check_vendor_functions(command, Path(folder, "arithmetic.spv"))


if __name__ == "__main__":
    main()
