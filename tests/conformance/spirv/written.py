"""Takes every shader of the corpus that imports through the tree to SPIR-V, which spirv-val must
accept: the installed one, and the one in the folder that GLL_RECENT_TOOLS names."""

import os
import sys
import tempfile
from pathlib import Path

from corpus import STAGES, extract_piglit
from tools import argument_parser, call, need, skip

FOLDERS = ["glsl", "ggml", "programs/glsl", "programs/dxc", "programs/slang"]
SUFFIXES = {f".{suffix}" for suffix in [*STAGES.values(), "geom", "tesc", "tese", "spv"]}


def check(command: Path, validators: list[str], sources: list[Path],
          folder: Path) -> tuple[int, list[str]]:
    """Gives the number of shaders that import, and the problems. IR text is never patched."""
    texts, modules = folder / "texts", folder / "modules"
    texts.mkdir(parents=True)
    modules.mkdir()
    call(command, "--emit=ir", *sources, "-o", texts)
    imported = sorted(texts.iterdir())
    result = call(command, "--emit=spirv", "--auto-locations", *imported, "-o", modules)
    problems = (result.stderr or "it crashed").splitlines() if result.returncode else []
    for module in sorted(modules.iterdir()):
        verdicts = [call(validator, "--scalar-block-layout", module) for validator in validators]
        problems += [f"{module.name}: {v.stderr}" for v in verdicts if v.returncode][:1]
    return len(imported), problems


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth shader")
    arguments = parser.parse_args()
    need("spirv-val")
    recent = os.environ.get("GLL_RECENT_TOOLS")
    validators = ["spirv-val"] + ([f"{recent}/spirv-val"] if recent else [])
    if not (arguments.corpus / "glsl").is_dir():
        skip(f"no shaders in {arguments.corpus}")

    succeeded = True
    with tempfile.TemporaryDirectory() as name:
        groups = {folder: [path for path in sorted((arguments.corpus / folder).iterdir())
                           if path.suffix in SUFFIXES][::arguments.every] for folder in FOLDERS}
        groups["piglit"] = extract_piglit(arguments.corpus, Path(name), arguments.every)
        for group, sources in groups.items():
            count, problems = check(arguments.command, validators, sources, Path(name, group))
            print(*problems, f"{group}: {count} of {len(sources)} import, {len(problems)} problems",
                  sep="\n", flush=True)
            succeeded &= count > 0 and not problems
    return succeeded


if __name__ == "__main__":
    sys.exit(not main())
