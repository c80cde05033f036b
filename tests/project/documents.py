"""Checks that the manual's links lead somewhere, and that its C code is that of the examples."""
import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]


def prose(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page: Path) -> list[str]:
    """The heading "Reading `.spv` files" has the anchor reading-spv-files."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def broken_links(page: Path) -> Iterator[str]:
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", text):
        goal = page.parent / (path or page.name)
        if not goal.exists():
            yield f"{page.name} links to {path}, which is absent"
        elif anchor and anchor not in anchors(goal):
            yield f"{page.name} links to #{anchor}, which is no heading of {goal.name}"


def main() -> int:
    examples = "".join(path.read_text() for path in (ROOT / "examples").rglob("*.c"))
    pages = sorted((ROOT / "docs").glob("*.md"))
    faults = [fault for page in [*ROOT.glob("*.md"), *pages] for fault in broken_links(page)]
    faults += [f"the README does not list {page.name}" for page in pages
               if f"docs/{page.name}" not in (ROOT / "README.md").read_text()]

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
