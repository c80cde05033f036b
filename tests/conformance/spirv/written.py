"""Takes every shader of the corpus that imports through the tree to SPIR-V, which spirv-val must
accept: the installed one, and the one in the folder that GLL_RECENT_TOOLS names.

Each is written for the environment that it needs, and may be refused only for what a Mesa dump does
not state. The named environments take turns at the shaders, and may refuse what they lack."""

import os
import re
import struct
import sys
import tempfile
from pathlib import Path

from corpus import STAGES, extract_piglit
from tools import argument_parser, call, need, skip

FOLDERS = ["glsl", "ggml", "programs/glsl", "programs/dxc", "programs/slang"]
SUFFIXES = [*STAGES.values(), "geom", "tesc", "tese"]
VERSIONS = {"opengl": 0x10000, "vulkan1.0": 0x10000, "vulkan1.1": 0x10300, "vulkan1.2": 0x10500,
            "vulkan1.3": 0x10600}
UNSTATED = ("does not state|states no|never defines its type|has no body|needs a function"
            "|gl_ClipDistanceMESA")
LACKED = r":\d+:\d+: error: .*(cannot be written for|Vulkan has no|OpenGL has no) "


def find_fault(module: Path, environment: str | None) -> str:
    """With no environment, one of those of the module's version must accept it."""
    version, = struct.unpack_from("<I", module.read_bytes(), 4)
    recent = os.environ.get("GLL_RECENT_TOOLS")
    validators = ["spirv-val"] + ([f"{recent}/spirv-val"] if recent else [])
    faults = []
    for name in [environment] if environment else reversed(VERSIONS):
        if VERSIONS[name] != version:
            continue
        options = ["--scalar-block-layout"] if version >= VERSIONS["vulkan1.2"] else []
        options += ["--target-env", name.replace("opengl", "opengl4.5")]
        verdicts = (call(validator, *options, module) for validator in validators)
        faults.append(next((v.stderr or "crash" for v in verdicts if v.returncode), ""))
        if not faults[-1]:
            return ""
    return f"{module.name}: {''.join(faults) or 'the wrong version'}"


def check(command: Path, texts: list[Path], folder: Path, excuse: str, *options: str,
          sources: list[Path] | None = None) -> list[str]:
    """Gives the problems; an error that matches `excuse` is none. IR text is never patched. The
    named environments take the sources, if there are any, and so keep specialisation constants."""
    problems, counts = [], []
    for turn, environment in enumerate([*VERSIONS, None]):
        chosen = (sources or texts)[turn::len(VERSIONS)] if environment else texts
        if not chosen:
            continue
        modules = folder / str(environment)
        modules.mkdir(parents=True)
        result = call(command, "--emit=spirv", "--auto-locations", *options, *chosen, "-o", modules,
                      *([f"--target-env={environment}"] if environment else []))
        excuses = f"{excuse}|{LACKED}" if environment else excuse
        problems += [line for line in result.stderr.splitlines()
                     if "error:" in line and not re.search(excuses, line)]
        if result.returncode not in (0, 1):
            problems.append(f"exit status {result.returncode}")
        written = sorted(modules.iterdir())
        problems += [fault for module in written if (fault := find_fault(module, environment))]
        counts.append(f"{environment or 'default'} {len(written)}/{len(chosen)}")
    print(*problems, f"{folder.name}: {', '.join(counts)}", sep="\n", flush=True)
    return problems


def check_sources(command: Path, sources: list[Path], folder: Path) -> list[str]:
    texts = folder / "texts"
    texts.mkdir(parents=True)
    call(command, "--emit=ir", *sources, "-o", texts)
    imported = sorted(texts.iterdir())
    if not imported:
        sys.exit(f"{folder.name}: no shader imports")
    names = {text.stem for text in imported}
    return check(command, imported, folder, "has no body",
                 sources=[source for source in sources if source.name in names])


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth shader")
    arguments = parser.parse_args()
    command, corpus, every = arguments.command, arguments.corpus, arguments.every
    need("spirv-val")
    if not (corpus / "glsl").is_dir():
        skip(f"no shaders in {corpus}")

    problems = []
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for stage in SUFFIXES:
            dumps = sorted(corpus.glob(f"mesa-ir/*.{stage}.ir"))[::every]
            lacking = [dump for dump in dumps
                       if stage == "comp" and "gl_WorkGroupSize" not in dump.read_text()]
            problems += check(command, sorted(set(dumps) - set(lacking)), work / f"mesa-{stage}",
                              UNSTATED, f"--stage={stage}")
            if lacking:
                problems += check(command, lacking, work / "mesa-sized", UNSTATED,
                                  "--group-size=4,2,1")
        for folder in FOLDERS:
            sources = [path for path in sorted((corpus / folder).iterdir())
                       if path.suffix[1:] in [*SUFFIXES, "spv"]]
            problems += check_sources(command, sources[::every], work / folder.replace("/", "-"))
        problems += check_sources(command, extract_piglit(corpus, work, every), work / "piglit")
    return not problems


if __name__ == "__main__":
    sys.exit(not main())
