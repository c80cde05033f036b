"""Takes the corpus through int16 and fp16.

After each pass none of its types may be left, and a second run must change nothing. After both,
ggml's shaders must be valid with no 8- or 16-bit capability, and on SwiftShader, which has none of
those, give what the originals give on lavapipe."""

import os
import random
import re
import struct
import sys
import tempfile
from pathlib import Path

from corpus import extract_piglit
from tools import OP_CAPABILITY, argument_parser, call, check_call, instructions, need, skip

SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
LAVAPIPE = Path("/usr/share/vulkan/icd.d/lvp_icd.x86_64.json")
TYPES = {"int16": re.compile(r"[ (](u?int(8|16)_t|[iu](8|16)vec\d)[ )]"),
         "fp16": re.compile(r"[ (](float16_t|f16(vec|mat|sampler|image|texture)\w+)[ )]")}
# Float16, Int16, Int8, and the storage of 16 and of 8 bits.
NARROW_CAPABILITIES = {9, 22, 39, 4433, 4434, 4435, 4436, 4448, 4449, 4450}

PUSH_BYTES, BUFFERS, BUFFER_BYTES = 128, 8, 1 << 16
GROUPS = 4
# By the start of a shader's name: its push constants, and whether its sums' order is the driver's.
# The tables of the iq1 shaders take lavapipe too long to compile.
PRODUCT = [512, 512, 512, GROUPS, 0, 0, 0, 0, 0, 1, 1, 1, 1]
LAUNCHES = {"dequant_": ([1, 8192, 8192, 8192, 8192], False),
            **{f"mul_mat_vec_{kind}": (PRODUCT, True)
               for kind in ("q", "tq", "iq2_xxs", "iq3_xxs")}}


def check_removal(command: Path, source: Path, folder: Path) -> list[str]:
    """Shaders that cannot be read are another test's business."""
    plain = call(command, "--emit=ir", source)
    faults = []
    for name, types in TYPES.items():
        if plain.returncode != 0 or not types.search(plain.stdout):
            continue
        first = check_call(command, f"--passes={name}", "--self-check", "--emit=ir", source)
        (folder / "lowered.ir").write_text(first)
        if left := types.search(first):
            faults.append(f"{source.name}: {name} leaves {left[1]}")
        if check_call(command, f"--passes={name}", folder / "lowered.ir") != first:
            faults.append(f"{source.name}: a second run of {name} changes it")
    return faults


def run(runner: Path, driver: Path, module: Path, memory: bytes) -> bytes:
    file = module.with_suffix(".memory")
    file.write_bytes(memory)
    os.environ["VK_ICD_FILENAMES"] = str(driver)
    check_call(runner, module, file, GROUPS)
    return file.read_bytes()


def random_buffers() -> bytes:
    """Every half in them is a moderate number, and so is every float."""
    source = random.Random(1)
    count = BUFFERS * BUFFER_BYTES // 2
    return struct.pack(f"<{count}H", *(source.getrandbits(16) & 0x8fff | 0x3000
                                       for _ in range(count)))


def are_close(expected: bytes, found: bytes) -> bool:
    pairs = zip(struct.iter_unpack("<f", expected), struct.iter_unpack("<f", found))
    return all(abs(x - y) <= 1e-4 * max(1, abs(x)) for (x,), (y,) in pairs)


def check_results(runner: Path, original: Path, lowered: Path, buffers: bytes) -> list[str]:
    launch = next((LAUNCHES[start] for start in LAUNCHES if original.name.startswith(start)), None)
    if not launch:
        return []
    words, is_reordered = launch
    memory = struct.pack(f"<{len(words)}I", *words).ljust(PUSH_BYTES, b"\0") + buffers
    expected = run(runner, LAVAPIPE, original, memory)
    found = run(runner, SWIFTSHADER, lowered, memory)
    if expected == memory:
        return [f"{original.name}: writes nothing"]
    if found != expected and not (is_reordered and are_close(expected, found)):
        return [f"{original.name}: gives other results"]
    print(f"{original.stem}: the same {'bytes' if found == expected else 'sums'}", flush=True)
    return []


def check_module(command: Path, runner: Path, source: Path, folder: Path,
                 buffers: bytes) -> list[str]:
    original, lowered = folder / f"{source.stem}.spv", folder / "lowered.spv"
    check_call("glslangValidator", "--target-env", "vulkan1.2", source, "-o", lowered)
    sizes = ["--specialize=0=32"] if source.name.startswith("mul_mat_vec") else []
    check_call(command, *sizes, lowered, "-o", original)
    check_call(command, "--passes=int16,fp16", "--self-check", original, "-o", lowered)
    check_call("spirv-val", "--target-env", "vulkan1.2", lowered)
    if any(opcode == OP_CAPABILITY and operands[0] in NARROW_CAPABILITIES
           for opcode, operands in instructions(lowered)):
        return [f"{source.name}: keeps a narrow capability"]
    has_drivers = SWIFTSHADER.exists() and LAVAPIPE.exists()
    return check_results(runner, original, lowered, buffers) if has_drivers else []


def may_have_narrow_types(source: Path) -> bool:
    return bool(re.search(rb"(int8|int16|float16)_t|[iuf](8|16)(vec|mat)", source.read_bytes()))


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("runner", type=Path, help="the vulkan-dispatch program")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth shader")
    arguments = parser.parse_args()
    need("glslangValidator", "spirv-val")
    corpus, every = arguments.corpus, arguments.every
    if not (corpus / "ggml").is_dir():
        skip("there is no corpus")

    faults = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ggml = sorted((corpus / "ggml").glob("*.comp"))
        others = [path for part in ("glsl", "mesa-ir", "programs")
                  for path in sorted((corpus / part).rglob("*")) if path.is_file()]
        everything = ggml + others + extract_piglit(corpus, folder, 1)
        narrow = list(filter(may_have_narrow_types, everything))[::every]
        for source in narrow:
            faults += check_removal(arguments.command, source, folder)
        buffers = random_buffers()
        for source in ggml[::every]:
            faults += check_module(arguments.command, arguments.runner, source, folder, buffers)
    print("\n".join(faults) or f"{len(narrow)} shaders lowered, {len(ggml[::every])} modules valid")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
