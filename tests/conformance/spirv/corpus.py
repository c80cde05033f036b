"""Takes the shaders of applications and of piglit through the importer and the patcher.

Each must import, and its IR read back. With no pass it must come out byte for byte. After the exact
passes it must pass spirv-val, have no 64-bit capability, and keep its variables' names."""

import re
import struct
import sys
import tempfile
from pathlib import Path

from tools import (argument_parser, call, check_call, instructions, need, skip, wide_capabilities)

OP_NAME, OP_VARIABLE = 5, 59
STAGES = {"vertex": "vert", "fragment": "frag", "compute": "comp"}
SECTION = re.compile(r"^\[(\w+) shader\]\n(.*?)(?=^\[)", re.MULTILINE | re.DOTALL)
REFUSED = {"cookbook__10-edge.frag": "subroutine"}


def extract_piglit(corpus: Path, folder: Path, every: int) -> list[Path]:
    """Writes each distinct shader to a file, with the version that its test requires."""
    shaders: dict[tuple[str, str], str] = {}
    for test in sorted((corpus / "piglit").glob("*.shader_test"))[::every]:
        text = test.read_text()
        version = re.search(r"^GLSL (ES )?>= (\d)\.(\d+)", text, re.MULTILINE)
        for number, (stage, source) in enumerate(SECTION.findall(text)):
            if version and "#version" not in source:
                suffix = " es" if version[1] and version[2] == "3" else ""
                source = f"#version {version[2]}{version[3]}{suffix}\n{source}"
            if stage in STAGES:
                shaders.setdefault((stage, source), f"{test.stem}.{number}.{STAGES[stage]}")
    for (_, source), name in shaders.items():
        (folder / name).write_text(source)
    return [folder / name for name in shaders.values()]


def translate(command: Path, inputs: list[Path], folder: Path, *options: str) -> list[Path]:
    """Every input must succeed; the outputs come in the same order."""
    folder.mkdir()
    check_call(command, *options, *inputs, "-o", folder)
    outputs = sorted(folder.iterdir())
    if len(outputs) != len(inputs):
        sys.exit(f"{len(inputs)} inputs gave {len(outputs)} outputs")
    return outputs


def variable_names(module: Path) -> set[bytes]:
    listing = list(instructions(module))
    variables = {operands[1] for opcode, operands in listing if opcode == OP_VARIABLE}
    return {struct.pack(f"<{len(operands)}I", *operands) for opcode, operands in listing
            if opcode == OP_NAME and operands[0] in variables}


def check_patched(original: Path, patched: Path) -> str:
    if wide_capabilities(patched):
        return f"still has {wide_capabilities(patched)}"
    if not variable_names(original) <= variable_names(patched):
        return "lost a variable's name"
    return call("spirv-val", patched).stderr


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth piglit test")
    arguments = parser.parse_args()
    command = arguments.command
    need("spirv-val")
    applications = [path for path in sorted(arguments.corpus.glob("glsl/*"))
                    if path.suffix[1:] in STAGES.values()]
    if not applications:
        skip(f"no shaders in {arguments.corpus}")

    problems = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "spirv").mkdir()
        sources = applications + extract_piglit(arguments.corpus, folder, arguments.every)
        # One of several shaders of a stage does not compile alone, so failures are expected.
        messages = call(command, "--emit=spirv", "--auto-locations", *sources,
                        "-o", folder / "spirv").stderr
        modules = sorted((folder / "spirv").iterdir())
        for path in applications:
            errors = "".join(line for line in messages.splitlines() if path.name in line)
            if bool(errors) != (path.name in REFUSED) or REFUSED.get(path.name, "") not in errors:
                problems.append(f"{path.name}: {errors or 'was not refused'}")

        texts = translate(command, modules, folder / "ir", "--emit=ir", "--self-check")
        for before, after in (*zip(texts, translate(command, texts, folder / "again")),
                              *zip(modules, translate(command, modules, folder / "same"))):
            if before.read_bytes() != after.read_bytes():
                problems.append(f"{before.name}: does not come out as it went in")
        lowered = translate(command, modules, folder / "exact", "--passes=exact", "--self-check")
        problems += [f"{module.name}: {problem}" for module, patched in zip(modules, lowered)
                     if (problem := check_patched(module, patched))]
    print(*problems, f"{len(modules)} modules of {len(sources)} shaders, {len(problems)} problems",
          sep="\n")
    return not problems


if __name__ == "__main__":
    sys.exit(not main())
