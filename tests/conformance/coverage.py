"""Compiles the shaders of applications to machine code.

Of those that import, 95% must compile for each target, and the rest be refused by name."""

import re
import sys
import tempfile
from pathlib import Path

from common import argument_parser, call, skip

FOLDERS = ["glsl", "ggml", "programs/glsl", "programs/dxc", "programs/slang"]
SHADER = re.compile(r".*\.(vert|tesc|tese|geom|frag|comp)(\.spv)?")
BY_NAME = re.compile(r": error: (cannot (run|sample) '\S+'|the shader needs \d+ bytes of )")
LEAST_SHARE = 0.95


def translate(command: Path, sources: list[Path], *options: str) -> tuple[int, list[str]]:
    """How many succeed, and the errors of the others."""
    with tempfile.TemporaryDirectory() as folder:
        result = call(command, *options, *sources, "-o", f"{folder}/")
        count = len(list(Path(folder).iterdir()))
    errors = re.findall(r"^.*: error: .*", result.stderr, re.MULTILINE)
    if count + len(errors) != len(sources) or result.returncode != bool(errors):
        sys.exit(f"{options}: exit status {result.returncode}\n{result.stderr}")
    return count, errors


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth shader")
    arguments = parser.parse_args()
    batches = [[path for path in sorted((arguments.corpus / folder).glob("*"))
                if SHADER.fullmatch(path.name)][::arguments.every] for folder in FOLDERS]
    if not all(batches):
        skip(f"no shaders in {arguments.corpus}")

    is_good = True
    for target in arguments.targets:
        compiled, refusals = 0, []
        for batch in batches:
            count, errors = translate(arguments.command, batch, f"--target={target}", "--emit=obj")
            compiled += count
            for error in errors:
                source = next(path for path in batch if error.startswith(f"{path}:"))
                refusals += [error] * translate(arguments.command, [source], "--emit=ir")[0]
        print(*refusals, f"{target}: {compiled} of the {compiled + len(refusals)} that import "
              f"compile; there are {sum(map(len, batches))}", sep="\n")
        is_good &= compiled >= LEAST_SHARE * (compiled + len(refusals)) > 0
        is_good &= all(map(BY_NAME.search, refusals))
    return is_good


if __name__ == "__main__":
    sys.exit(not main())
