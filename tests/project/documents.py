"""Checks that the manual's links lead somewhere, and that its C code is that of the examples."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def main() -> int:
    examples = "".join(path.read_text() for path in (ROOT / "examples").rglob("*.c"))
    faults = []
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            if not (page.parent / link).exists():
                faults.append(f"{page.name} links to {link}, which is absent")
        if page.name != "README.md" and f"docs/{page.name}" not in (ROOT / "README.md").read_text():
            faults.append(f"the README does not list {page.name}")

    guides = "".join((ROOT / "docs" / name).read_text()
                     for name in ("drivers.md", "embedding.md", "tiles.md"))
    blocks = re.findall(r"```c\n(.*?)```", guides, re.DOTALL)
    faults += [f"a guide has code that no example has:\n{block}" for block in blocks
               if block not in examples]

    architecture = (ROOT / "docs/architecture.md").read_text()
    for folder in sorted({path.parent for path in (ROOT / "src").rglob("*.c")}):
        if f"`{folder.relative_to(ROOT)}`" not in architecture:
            faults.append(f"architecture.md does not list {folder.relative_to(ROOT)}")
    print("\n".join(faults) or f"{len(blocks)} blocks of code match")
    return 1 if faults or not blocks else 0


if __name__ == "__main__":
    sys.exit(main())
