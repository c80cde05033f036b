"""Draws each fragment shader of a folder, and holds the picture to llvmpipe's.

Two pictures are alike if their channels differ by at most 2 on average, and at most 2% of the
pixels have a channel more than 8 apart."""

import csv
import sys
import tempfile
from pathlib import Path

import make_textures
import png_files
from common import DATA, argument_parser, call, check_call, program, runnable, skip

FRAGMENTS = DATA / "fragments"


def distance(ours: png_files.Rows, theirs: png_files.Rows) -> tuple[float, float]:
    """The mean difference of the channels, and the share of pixels that are far apart."""
    pixels = [[abs(a - b) for a, b in zip(*pair, strict=True)]
              for rows in zip(ours, theirs, strict=True) for pair in zip(*rows, strict=True)]
    return (sum(map(sum, pixels)) / (4 * len(pixels)),
            sum(max(pixel) > 8 for pixel in pixels) / len(pixels))


def is_alike(mean: float, far: float) -> bool:
    return mean <= 2 and far <= 0.02


def shaders_in(folder: Path) -> dict[Path, str]:
    """Those that INDEX.tsv lists, each with its textures. Without an index, all, with none."""
    if not (folder / "INDEX.tsv").exists():
        return dict.fromkeys(sorted(folder.glob("*.frag")), "")
    with (folder / "INDEX.tsv").open() as index:
        return {folder / f"{row['shader']}.frag": row["textures"]
                for row in csv.DictReader(index, delimiter="\t")}


def options_for(textures: str, folder: Path) -> tuple[list[str], list[str]]:
    """Ours and the peer's, from words such as scene=odd.png:nearest,clamp."""
    ours, theirs = [], []
    for texture in textures.split():
        name, rest = texture.split("=")
        files, _, words = rest.partition(":")
        paths = ",".join(str(folder / file) for file in files.split(","))
        ours += [f"--texture={name}={paths}"] + [f"--sampler={name}={words}"] * bool(words)
        theirs += ["-t", f"{name}={paths}:{words}"]
    return ours, theirs


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("peer", type=program, help="llvmpipe_draw")
    parser.add_argument("--folder", type=Path, default=FRAGMENTS, help="of the shaders")
    parser.add_argument("--relaxed", default="host", help="the targets to try with --relaxed")
    parser.add_argument("--sizes", default="1280x720,301x173", help="with commas between")
    parser.add_argument("--textures", type=Path, help="a folder that make_textures.py has filled")
    parser.add_argument("--shrink", type=int, default=1, help="or else make them N times smaller")
    arguments = parser.parse_args()
    targets = runnable(arguments.command, arguments.targets)
    ways = [[f"--target={target}"] for target in targets]
    ways += [[f"--target={target}", "--relaxed"]
             for target in runnable(arguments.command, arguments.relaxed.split(","))]
    shaders = shaders_in(arguments.folder)

    all_alike = True
    with tempfile.TemporaryDirectory() as name:
        folder, picture = Path(name), Path(name) / "picture.png"
        if call(arguments.peer, "-s", "1x1", FRAGMENTS / "grid.frag").returncode != 0:
            skip("llvmpipe does not draw here")
        if not arguments.textures and any(shaders.values()):
            make_textures.write(folder, shrink=arguments.shrink)
        for shader, textures in shaders.items():
            ours, theirs = options_for(textures, arguments.textures or folder)
            for size in arguments.sizes.split(","):
                check_call(arguments.peer, "-s", size, "-r", 1, "-o", picture, *theirs, shader)
                expected = png_files.read(picture)
                for way in ways:
                    check_call(arguments.command, "render", shader, f"--size={size}", *way, *ours,
                               "-o", picture)
                    mean, far = distance(png_files.read(picture), expected)
                    all_alike &= is_alike(mean, far)
                    print("alike " if is_alike(mean, far) else "UNLIKE", shader.name, size, *way,
                          f"mean {mean:.2f}, far {far:.2%}")
    return all_alike


if __name__ == "__main__":
    sys.exit(not main())
