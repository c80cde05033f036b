"""Runs the shaders in wide/ on lavapipe with its own 64-bit types, and again once they are patched
away. The memory must end up the same."""

import os
import random
import shutil
import struct
import sys
import tempfile
from pathlib import Path

from tools import argument_parser, check_call, compile_glsl, need, patch, skip, wide_capabilities

PUSH_BYTES = 128
BUFFER_BYTES = 16384
DRIVER = Path("/usr/share/vulkan/icd.d/lvp_icd.x86_64.json")

# What is set before patching, and what the host sets after it.
SETTINGS = {"constants": [("", ""), ("0=-1e300,1=77777777777", "2=41,3=0.1,4=false")]}


def specialized(command: Path, module: Path, values: str) -> Path:
    if not values:
        return module
    result = module.with_suffix(".set.spv")
    check_call(command, "--specialize", values, module, "-o", result)
    return result


def outcome(runner: Path, module: Path, memory: bytes) -> bytes:
    path = module.with_name("memory")
    path.write_bytes(memory)
    check_call(runner, module, path, 1, "--address")
    return path.read_bytes()[PUSH_BYTES:]


def check(command: Path, runner: Path, source: Path) -> bool:
    draw = random.Random(1)
    count = (PUSH_BYTES + 8 * BUFFER_BYTES) // 8
    memory = struct.pack(f"<{count}d", *(draw.uniform(-9, 9) for _ in range(count)))
    module = compile_glsl(source, "vulkan1.2")
    for early, late in SETTINGS.get(source.stem, [("", "")]):
        native = specialized(command, module, early)
        patched = patch(command, native, "fp64,int64", "vulkan1.2")
        expected, found = (outcome(runner, specialized(command, side, late), memory)
                           for side in (native, patched))
        wrong = [at for at in range(0, len(found), 8) if found[at:at + 8] != expected[at:at + 8]]
        for at in wrong[:20]:
            print(f"buffer {at // BUFFER_BYTES}, byte {at % BUFFER_BYTES}: "
                  f"{found[at:at + 8].hex()}, not {expected[at:at + 8].hex()}")
        if wrong or wide_capabilities(patched) or expected == memory[PUSH_BYTES:]:
            return False
    return True


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("runner", type=Path, help="the vulkan-dispatch program")
    parser.add_argument("--driver", type=Path, default=DRIVER, help="lavapipe's manifest")
    arguments = parser.parse_args()
    need("glslangValidator", "spirv-val")
    if not arguments.driver.exists():
        skip("lavapipe (Debian: mesa-vulkan-drivers) is not installed")
    os.environ["VK_ICD_FILENAMES"] = str(arguments.driver)

    results = []
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Path(__file__).with_name("wide"), folder, dirs_exist_ok=True)
        for source in sorted(Path(folder).glob("*.comp")):
            results.append(check(arguments.command, arguments.runner, source))
            print(f"{source.name}:", "right" if results[-1] else "WRONG", flush=True)
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
