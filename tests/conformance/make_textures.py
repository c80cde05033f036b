"""Writes the textures that the shaders in tests/data/fragments sample."""

import argparse
import random
from pathlib import Path

import png_files

SIZES = {"small": (256, 256), "large": (1024, 1024), "screen": (1280, 720), "odd": (301, 173)}
OCTAVES = 5

Field = list[list[float]]


def widened_and_turned(field: Field) -> Field:
    """Puts the mean between each two neighbours of a row, round its end too, and transposes."""
    rows = [[value for pair in zip(row, row[1:] + row[:1]) for value in (pair[0], sum(pair) / 2)]
            for row in field]
    return [list(column) for column in zip(*rows)]


def clouds(generator: random.Random, width: int, height: int) -> list[list[int]]:
    """Noise with detail at every scale down to two texels."""
    field = [[128.0] * -(-width >> OCTAVES)] * -(-height >> OCTAVES)
    for octave in range(OCTAVES):
        reach = 110 * 0.75**octave
        field = [[value + generator.uniform(-reach, reach) for value in row] for row in field]
        field = widened_and_turned(widened_and_turned(field))
    return [[min(max(int(value), 0), 255) for value in row[:width]] for row in field[:height]]


def write(folder: Path, seed: int = 0, shrink: int = 1) -> None:
    generator = random.Random(seed)
    for name, (width, height) in SIZES.items():
        channels = [clouds(generator, width // shrink, height // shrink) for _ in range(4)]
        rows = [list(zip(*row)) for row in zip(*channels)]
        (folder / f"{name}.png").write_bytes(png_files.encode(rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    write(arguments.folder, arguments.seed)
