"""Where Debian's piglit lies, and its seeded sample. A test's name is its path from that folder."""

import hashlib
import os
import shutil
from pathlib import Path

SEED = "1"
SAMPLED_SHARE = 1 / 24
SUFFIX = ".shader_test"
HOW_TO_FETCH = "install Debian's piglit, or run tests/conformance/fetch-piglit"


def find_folder() -> Path | None:
    """$PIGLIT_FOLDER, or else the one that fetch-piglit makes by default, or an installed one."""
    if os.environ.get("PIGLIT_FOLDER"):
        return Path(os.environ["PIGLIT_FOLDER"]).absolute()
    places = [Path(__file__).resolve().parents[2] / "build/piglit",
              *Path("/usr/lib").glob("*/piglit")]
    return next((place for place in places if (place / "tests").is_dir()), None)


def find_shader_runner() -> str | None:
    folder = find_folder()
    fetched_or_installed = f"{folder}:{folder}/bin" if folder else ""
    return (os.environ.get("SHADER_RUNNER") or shutil.which("shader_runner")
            or shutil.which("shader_runner", path=fetched_or_installed))


def find_tests(folder: Path) -> list[str]:
    return sorted(os.path.join(parent, name)[len(str(folder)) + 1:]
                  for parent, _, names in os.walk(folder) for name in names
                  if name.endswith(SUFFIX))


def is_generated(name: str) -> bool:
    return name.startswith("generated_tests/")


def rank(name: str) -> float:
    """From 0 to 1. It depends on no other file, so a sample can be taken from a stream."""
    return int.from_bytes(hashlib.sha256((SEED + name).encode()).digest()[:4], "big") / 2**32


def is_in_sample(name: str) -> bool:
    return not is_generated(name) or rank(name) < SAMPLED_SHARE


def is_whole(names: list[str]) -> bool:
    return not all(map(is_in_sample, names))
