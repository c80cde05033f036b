"""Writes the shaders of applications as GLSL for each target. A driver must compile each output,
and each refusal must name what the target lacks, with its line if the input is text."""
import re
import sys
import tempfile
from pathlib import Path

import drivers

sys.path.append(str(Path(__file__).resolve().parent.parent))
from common import argument_parser, call, skip  # noqa: E402

TARGETS = {"llvmpipe": ["webgl2", "gl330", "gl410"], "chromium": ["webgl2"]}
# The outputs of one call share a folder, and the files of DXC and of Slang have the same names.
GROUPS = [["glsl/*", "programs/glsl/*", "programs/dxc/*"], ["programs/slang/*"]]
NOT_READ = re.compile(r"subroutines are not supported|the capability|extension not supported")


def stage_of(path: Path) -> str:
    return next((suffix[1:] for suffix in path.suffixes if suffix[1:] in drivers.STAGES), "")


def is_well_refused(error: str, target: str) -> bool:
    is_located = re.search(r"\.spv: error|:\d+(:\d+)?: error", error)
    return bool(NOT_READ.search(error) or is_located and f"{target} has no " in error)


def check(command: Path, sources: list[Path], target: str, judge: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        result = call(command, f"--target={target}", "--self-check", *sources, "-o", folder)
        outputs = sorted(Path(folder).iterdir())
        shaders = [(stage_of(path), path.read_text()) for path in outputs]
    errors = re.findall(r"^.*: error: .*", result.stderr, re.MULTILINE)
    if len(outputs) + len(errors) != len(sources) or not outputs:
        return [f"{target}: exit status {result.returncode}\n{result.stderr}"]
    if judge == "chromium":
        logs = drivers.compile_in_chromium(shaders)
    else:
        driver = drivers.Llvmpipe()
        logs = [driver.compile(*shader) for shader in shaders]
    print(f"{target}: {len(outputs)} of {len(sources)} are written")
    return ([error for error in errors if not is_well_refused(error, target)] +
            [f"{path.name}, {target}: {log}" for path, log in zip(outputs, logs) if log])


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("judge", choices=TARGETS)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth shader")
    arguments = parser.parse_args()
    groups = [[path for pattern in patterns for path in sorted(arguments.corpus.glob(pattern))
               if stage_of(path)][::arguments.every]
              for patterns in GROUPS]
    if not all(groups):
        skip(f"no shaders in {arguments.corpus}")
    try:
        problems = [problem for target in TARGETS[arguments.judge] for sources in groups
                    for problem in check(arguments.command, sources, target, arguments.judge)]
    except drivers.Missing as missing:
        skip(f"needs {missing}")
    print(*problems, f"{len(problems)} problems", sep="\n")
    return not problems


if __name__ == "__main__":
    sys.exit(not main())
