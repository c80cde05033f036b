"""Checks the kernels' checksums, from Mesa's IR, GLSL, glslang's SPIR-V and spirv-opt's.

A checksum covers 2^20 invocations, which slow targets take minutes for. So the host computes them
once, and each target's output for --count invocations must then equal the start of that."""

import csv
import shutil
import sys
import tempfile
from pathlib import Path

from common import DATA, argument_parser, check_call, program, runnable, skip

KERNELS = DATA / "kernels"
WHOLE = 1 << 20
UNTOUCHED = b"\xa5" * 256


class Runner:
    def __init__(self, command: Path, data_tool: Path, folder: Path) -> None:
        self.command = command
        self.data_tool = data_tool
        self.folder = folder
        self.output = folder / "output"
        check_call(data_tool, "input", self.input_for(WHOLE))

    def input_for(self, count: int) -> Path:
        return self.folder / f"input-{count}"

    def run(self, shader: Path, options: list[str], count: int) -> bytes:
        """Returns the output, and what the run left of a margin behind it."""
        if not self.input_for(count).exists():
            self.input_for(count).write_bytes(self.input_for(WHOLE).read_bytes()[:16 * count])
        before = self.output.with_name("before")
        before.write_bytes(bytes(4 * count) + UNTOUCHED)
        check_call(self.command, "run", shader, *options, f"--count={count}",
                   "--load", f"src={self.input_for(count)}",
                   "--load", f"dst={before}", "--save", f"dst={self.output}")
        return self.output.read_bytes()

    def checksum(self, output: bytes) -> str:
        self.output.write_bytes(output[:4 * WHOLE])
        return check_call(self.data_tool, "checksum", self.output).strip()

    def forms(self, kernel: str) -> list[tuple[Path, list[str]]]:
        """The inputs and options to try. The first is GLSL, which costs glslang's start-up."""
        glsl, mesa = KERNELS / f"{kernel}.comp", KERNELS / f"{kernel}.ir"
        spirv, optimised = self.folder / f"{kernel}.spv", self.folder / f"{kernel}.opt.spv"
        check_call("glslangValidator", "-V", glsl, "-o", spirv)
        check_call("spirv-opt", "-O", spirv, "-o", optimised)
        forms = [(glsl, []), (spirv, []), (optimised, []), (spirv, ["--passes=exact"])]
        return forms + ([(mesa, []), (mesa, ["--passes=ldexp,bitcount"])] if mesa.exists() else [])


def agrees(output: bytes, reference: bytes, tolerance: int) -> bool:
    values, margin = output[:-len(UNTOUCHED)], output[-len(UNTOUCHED):]
    return margin == UNTOUCHED and (reference.startswith(values) or (
        tolerance > 0 and all(abs(a - b) <= tolerance for a, b in zip(values, reference))))


def check_kernel(runner: Runner, kernel: str, checksum: str, targets: list[str],
                 count: int) -> bool:
    forms = runner.forms(kernel)
    problems = []
    if checksum == "-":
        # Its functions are only bounded, so the interpreter's bytes stand in, give or take one.
        reference, tolerance = runner.run(forms[1][0], ["--target=interp"], count), 1
    else:
        reference, tolerance = runner.run(forms[1][0], ["--target=host"], WHOLE), 0
        if runner.checksum(reference) != checksum:
            problems.append(f"host: checksum {runner.checksum(reference)}, not {checksum}")

    for target in targets:
        for shader, options in forms if count == WHOLE or target == targets[0] else forms[1:]:
            output = runner.run(shader, [f"--target={target}", *options], count)
            if not agrees(output, reference, tolerance):
                problems.append(f"{target}: {shader.name} {' '.join(options)} differs")
    print(f"{kernel}:", "; ".join(problems) or "right", flush=True)
    return not problems


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("data_tool", type=program, help="the kernel-data program")
    parser.add_argument("--count", type=int, default=WHOLE)
    arguments = parser.parse_args()
    if not shutil.which("glslangValidator") or not shutil.which("spirv-opt"):
        skip("glslangValidator or spirv-opt is not installed")
    targets = runnable(arguments.command, arguments.targets)

    with open(KERNELS / "expected.tsv", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(arguments.command, arguments.data_tool, Path(folder))
        return all([check_kernel(runner, row["kernel"], row["checksum"], targets, arguments.count)
                    for row in rows])


if __name__ == "__main__":
    sys.exit(not main())
