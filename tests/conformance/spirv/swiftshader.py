"""Runs the kernels on SwiftShader, which has neither doubles nor 64-bit integers, after the exact
passes have patched them. Each must be valid and give its checksum."""

import csv
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from tools import (DATA, argument_parser, check_call, compile_glsl, need, patch, skip,
                   wide_capabilities)

DRIVER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("runner", type=Path, help="the vulkan-run program")
    parser.add_argument("--skip", default="", help="kernels to validate only, with commas between")
    arguments = parser.parse_args()
    need("glslangValidator", "spirv-val")
    if not DRIVER.exists():
        skip("SwiftShader (Debian: chromium-common) is not installed")
    os.environ["VK_ICD_FILENAMES"] = str(DRIVER)

    with open(DATA / "kernels" / "expected.tsv", newline="") as table:
        checksums = {row["kernel"]: row["checksum"] for row in csv.DictReader(table, delimiter="\t")}
    all_right = True
    with tempfile.TemporaryDirectory() as folder:
        def run(module: Path) -> bytes:
            output = Path(folder, "output")
            report = check_call(arguments.runner, "-r", 1, "-o", output, module)
            found = re.search(r"checksum=(\w+)", report)
            return output.read_bytes() if checksum == "-" or not found else found[1].encode()

        for kernel, checksum in checksums.items():
            module = compile_glsl(Path(shutil.copy(DATA / "kernels" / f"{kernel}.comp", folder)))
            patched = patch(arguments.command, module, "exact")
            is_right = not wide_capabilities(patched)
            if kernel in arguments.skip.split(","):
                pass
            elif checksum == "-":
                # Its functions are only bounded, so the unpatched bytes stand in, give or take one.
                is_right &= all(abs(a - b) <= 1 for a, b in zip(run(patched), run(module)))
            else:
                is_right &= run(patched) == checksum.encode()
            print(f"{kernel}:", "right" if is_right else "WRONG", flush=True)
            all_right &= is_right
    return all_right


if __name__ == "__main__":
    sys.exit(not main())
