"""Shows that the comparison can fail, and that failures shrink and replay.

Each fault is planted by a pass that changes results, or by words replaced in the target's copy of
the shader.
"""
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_LINES = 100
RELAXED = ["--target=gfx9", "--relaxed"]

# The options without the fault, those that plant it, and a word of the shrunk shader.
FAULTS = {
    "a root of a negative number": (["--passes=exact"], ["--passes=sqrtabs"], "sq"),
    "views taken not to overlap": (
        ["--target=gfx9"], ["--replace=(set=1", "--with=(restrict set=1"], "view"),
    "an atomic load that stores": (
        ["--target=gfx9"], ["--replace=atomic_read", "--with=atomic_increment"], "atomic_read"),
    "two axes of the grid confused": (
        ["--target=gfx9"],
        ["--replace=z (var_ref gl_WorkGroupID)", "--with=y (var_ref gl_WorkGroupID)"], "number"),
    "a texel's sign lost": (["--target=gfx9"], ["--replace=_snorm"], "image"),
    "a writer that subtracts for adding": (
        ["--via=spirv"], ["--replace=(expression int + ", "--with=(expression int - "], " + "),
    "a scan that leaves out its own lane": (
        ["--target=gfx9"], ["--replace=inclusive_add", "--with=exclusive_add"], "inclusive_add"),
    "a rectangle read as a 2-D texture": (
        ["--target=gfx9"], ["--replace=sampler2DRect ", "--with=sampler2D "], "texture_"),
    "precise ignored": (RELAXED, ["--replace=precise"], "precise"),
    "relaxed code that rounds the wrong way": (
        RELAXED, ["--replace= floor ", "--with= trunc "], " floor "),
    # The constant scales a random word into the range of a positive formula's operands.
    "relaxed code that is six parts in a million off": (
        RELAXED, ["--replace=(8.731149e-10)", "--with=(8.7312e-10)"], "estimates"),
}


def differs(*arguments: str) -> bool:
    """Any other failure, such as a refusal, fails the test."""
    done = subprocess.run([sys.argv[1], *arguments], text=True, stdout=subprocess.PIPE)
    print(done.stdout, end="", flush=True)
    assert done.returncode == ("differs: " in done.stdout)
    return done.returncode == 1


def main() -> None:
    for name, (options, fault, word) in FAULTS.items():
        with tempfile.TemporaryDirectory() as folder:
            print(name, flush=True)
            assert differs(*options, *fault, "--count=3000", "--size=8", f"--save={folder}")
            (saved,) = Path(folder).iterdir()
            text = saved.read_text()
            assert word in text and len(text.splitlines()) <= MOST_LINES, text
            assert differs(*options, *fault, str(saved))
            assert not differs(*options, str(saved))


if __name__ == "__main__":
    main()
