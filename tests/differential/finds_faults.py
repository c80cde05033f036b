"""Shows that the comparison can fail, and that failures shrink and replay.

The planted fault is the pass sqrtabs, which changes the square root of a negative number.
"""
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_LINES = 40


def status(*arguments: str) -> int:
    return subprocess.run([sys.argv[1], *arguments]).returncode


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        assert status("--passes=sqrtabs", "--count=3000", "--size=8", f"--save={folder}") == 1
        (saved,) = Path(folder).iterdir()
        text = saved.read_text()
        print(text)
        assert " sqrt " in text or " rsq " in text
        assert len(text.splitlines()) <= MOST_LINES
        assert status("--passes=sqrtabs", str(saved)) == 1
        assert status("--passes=exact", str(saved)) == 0


if __name__ == "__main__":
    main()
