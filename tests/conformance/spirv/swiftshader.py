"""Runs the kernels on SwiftShader, which has neither doubles nor 64-bit integers, after the exact
passes have patched them. Each must be valid, and give its checksum. With --count, it runs that many
invocations on random input instead, and must give what the unpatched kernel gives interpreted.
Mesa's dumps of the kernels are written from the tree, and always give their checksums."""

import csv
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from tools import (DATA, argument_parser, check_call, compile_glsl, need, patch, skip,
                   wide_capabilities)

DRIVER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
UNSUMMED_COUNT = 4096


def agrees(command: Path, runner: Path, module: Path, patched: Path, count: int,
           slack: int) -> bool:
    data, found, expected = (module.with_name(name) for name in ("input", "found", "expected"))
    data.write_bytes(random.Random(1).randbytes(16 * count))
    check_call(runner, "-r", 1, "-n", count, "-i", data, "-o", found, patched)
    check_call(command, "run", module, "--target=interp", f"--count={count}",
               "--load", f"src={data}", "--size", f"dst={4 * count}", "--save", f"dst={expected}")
    return all(abs(a - b) <= slack
               for a, b in zip(found.read_bytes(), expected.read_bytes(), strict=True))


def check(command: Path, runner: Path, source: Path, checksum: str, count: int) -> bool:
    module = compile_glsl(source)
    patched = patch(command, module, "exact")
    if wide_capabilities(patched):
        return False
    if checksum == "-":  # Its functions are only bounded, so each byte may be off by one.
        return agrees(command, runner, module, patched, count or UNSUMMED_COUNT, 1)
    if count:
        return agrees(command, runner, module, patched, count, 0)
    return f"checksum={checksum}" in check_call(runner, "-r", 1, patched)


def check_dump(command: Path, runner: Path, dump: Path, checksum: str, module: Path) -> bool:
    check_call(command, "--passes=exact", "--emit=spirv", "--target-env=vulkan1.0", "--stage=comp",
               "--group-size=64,1,1", dump, "-o", module)
    check_call("spirv-val", "--target-env", "vulkan1.0", module)
    return f"checksum={checksum}" in check_call(runner, "-r", 1, module)


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("runner", type=Path, help="the vulkan-run program")
    parser.add_argument("--count", type=int, default=0, help="a multiple of 64")
    arguments = parser.parse_args()
    need("glslangValidator", "spirv-val")
    if not DRIVER.exists():
        skip("SwiftShader (Debian: chromium-common) is not installed")
    os.environ["VK_ICD_FILENAMES"] = str(DRIVER)

    with open(DATA / "kernels" / "expected.tsv", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for row in rows:
            source = Path(shutil.copy(DATA / "kernels" / f"{row['kernel']}.comp", folder))
            results.append(check(arguments.command, arguments.runner, source, row["checksum"],
                                 arguments.count))
            print(f"{row['kernel']}:", "right" if results[-1] else "WRONG", flush=True)
            if (dump := DATA / "kernels" / f"{row['kernel']}.ir").exists():
                results.append(check_dump(arguments.command, arguments.runner, dump,
                                          row["checksum"], Path(folder, "dump.spv")))
                print(f"{dump.name}:", "right" if results[-1] else "WRONG", flush=True)
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
