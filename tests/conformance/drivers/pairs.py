"""Links the vertex and fragment pairs of real applications, and lets drivers judge the output.

After `link --target=webgl2` a pair must link in Chromium, or have been refused for a feature that
is named. Where llvmpipe draws the GLSL original, the outputs must draw the same picture."""
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import drivers
from scene import CannotDraw, Picture, Scene

sys.path.append(str(Path(__file__).resolve().parent.parent))
from common import argument_parser, call, skip  # noqa: E402

FOLDERS = ["glsl", "dxc", "slang"]
LEAST_LINKED, LEAST_DRAWN = 0.8, 0.6
STRAY_CHANNELS = 8  # a pixel at an edge or at a threshold may fall either way
LACKED = re.compile(r"webgl2 has no |the capability [A-Z]\w+ is not|extension not supported: GL_")

# What it takes for OpenGL to compile most shaders that were written for Vulkan.
FOR_OPENGL = [
    (r"#version \d+", "#version 450"),
    (r"\bset\s*=\s*\d+\s*,|,\s*set\s*=\s*\d+", ""),
    (r"\bpush_constant\b", "std140"),
    (r"layout\s*\(\s*constant_id[^)]*\)", ""),
    (r"\bgl_(Vertex|Instance)Index\b", r"gl_\1ID"),
]


def sibling(vertex: Path, stage: str) -> Path:
    return vertex.with_name(vertex.name.replace(".vert", f".{stage}"))


@dataclass
class Pair:
    name: str
    vertex: Path
    fragment: Path

    @property
    def between(self) -> list[Path]:
        return [path for stage in ("tesc", "tese", "geom")
                if (path := sibling(self.vertex, stage)).exists()]

    def link(self, command: Path, target: str) -> tuple[str, str] | str:
        """Gives both stages, or the error. Any that lie between them are linked too."""
        with tempfile.TemporaryDirectory() as folder:
            result = call(command, "link", f"--target={target}", self.vertex, *self.between,
                          self.fragment, "-o", folder)
            if result.returncode != 0:
                return result.stderr if result.returncode == 1 else f"status {result.returncode}"
            vertex, fragment = (next(Path(folder).glob(f"*.{stage}*")).read_text()
                                for stage in ("vert", "frag"))
            return vertex, fragment


def pairs_in(folder: Path) -> list[Pair]:
    pairs = [Pair(f"{folder.name}/{vertex.name.split('.')[0]}", vertex, sibling(vertex, "frag"))
             for vertex in sorted(folder.glob("*.vert*"))]
    return [pair for pair in pairs if pair.fragment.exists()]


def check_links(command: Path, pairs: list[Pair], is_whole: bool) -> list[str]:
    outputs = {pair.name: pair.link(command, "webgl2") for pair in pairs}
    refusals = {name: output for name, output in outputs.items() if isinstance(output, str)}
    jobs = {name: drivers.Job(output[1], own_vertex=output[0])
            for name, output in outputs.items() if not isinstance(output, str)}
    logs = {name: result.log
            for name, result in zip(jobs, drivers.chromium(list(jobs.values())), strict=True)}
    problems = [f"{name}: {log}" for name, log in logs.items() if log]
    problems += [f"{name}: {error}" for name, error in refusals.items() if not LACKED.search(error)]
    for folder in FOLDERS:
        names = [name for name in outputs if name.startswith(f"{folder}/")]
        linked = sum(logs.get(name) == "" for name in names)
        print(f"{folder}: {linked} of {len(names)} pairs link")
        if is_whole and linked < LEAST_LINKED * len(names):
            problems.append(f"{folder}: too few link")
    return problems


def for_opengl(path: Path) -> str:
    text = path.read_text(errors="replace")
    for pattern, replacement in FOR_OPENGL:
        text = re.sub(pattern, replacement, text)
    return text


def compare(scene: Scene, original: Picture, output: tuple[str, str]) -> str:
    try:
        picture = scene.picture(*output)
    except CannotDraw as reason:
        return str(reason)
    moved = [name for name, offset in picture.offsets.items()
             if original.offsets.get(name, offset) != offset]
    wrong = original.differences(picture)
    return f"{moved} moved" if moved else f"{wrong} channels differ" * (wrong > STRAY_CHANNELS)


def check_pictures(command: Path, pairs: list[Pair], is_whole: bool) -> list[str]:
    scene, problems, drawn = Scene(), [], 0
    pairs = [pair for pair in pairs if pair.vertex.suffix == ".vert" and not pair.between]
    for pair in pairs:
        try:
            original = scene.picture(for_opengl(pair.vertex), for_opengl(pair.fragment))
        except CannotDraw:
            continue
        outputs = {target: output for target in ("webgl2", "gl330")
                   if not isinstance(output := pair.link(command, target), str)}
        drawn += len(outputs) == 2 and not original.is_blank
        problems += [f"{pair.name} for {target}: {problem}" for target, output in outputs.items()
                     if (problem := compare(scene, original, output))]
    print(f"{drawn} of {len(pairs)} pairs draw something, as written and for both targets")
    return problems + ["too few draw"] * (is_whole and drawn < LEAST_DRAWN * len(pairs))


def main() -> bool:
    checks = {"links": check_links, "pictures": check_pictures}
    parser = argument_parser(__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("programs", type=Path, help=f"with the folders {', '.join(FOLDERS)}")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth pair")
    arguments = parser.parse_args()
    pairs = [pair for folder in FOLDERS for pair in pairs_in(arguments.programs / folder)]
    if not pairs:
        skip(f"no programs in {arguments.programs}")
    try:
        problems = checks[arguments.check](arguments.command, pairs[::arguments.every],
                                           arguments.every == 1)
    except drivers.Missing as missing:
        skip(f"needs {missing}")
    print(*problems, f"{len(problems)} problems", sep="\n")
    return not problems


if __name__ == "__main__":
    sys.exit(not main())
