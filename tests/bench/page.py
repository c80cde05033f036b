"""Keeps docs/figures.md: a head, a table of contents, and the latest section of each suite."""
import re
from pathlib import Path
from typing import Mapping, Sequence

from section import MISSED, Section, format_table

HEAD = """\
# Figures

`scripts/bench` writes this page, from the suites in [tests/bench/suites](../tests/bench/suites).

```sh
micromamba create -y -p "$HOME/mesa" -c conda-forge mesalib    # a second, newer Mesa
scripts/bench --mesa "$HOME/mesa"                              # every suite
scripts/bench --rounds 3 text size                             # only these sections
```

Unless a section says otherwise:

- A time is processor time, on one thread. glsl-lower and its peer take turns for some rounds, and
  each side's best counts. On a virtual machine, times swing by a third between runs; ratios less.
- A mean is geometric, and a megabyte is a million bytes.
- A first compile is timed as a driver meets it, on both sides: in a new process that has compiled
  one other kernel, from SPIR-V in memory to finished code, with no shader cache.
- Beside an x86 target, lavapipe and llvmpipe are held to its instructions. Mesa 22 is slow at
  buffer access and Mesa 26 at divergent loops, so where a section names two, the faster counts on
  each shader.
"""


def sections_of(page: str) -> dict[str, str]:
    texts = re.split(r"^(?=## )", page, flags=re.MULTILINE)[1:]
    return {text.split()[1]: text.rstrip("\n") + "\n" for text in texts}


def contents(sections: Mapping[str, str]) -> str:
    """A section's first line of text says what it measures."""
    return format_table(["Suite", "What it measures", "Goals missed"],
                        [(f"[{name}](#{name})", text.splitlines()[2], text.count(MISSED) or "")
                         for name, text in sections.items()]) + "\n"


def replace(page: Path, section: Section, machine: str, order: Sequence[str]) -> None:
    """Writes one section and its chart. The others stay, if `order` still has them."""
    found = sections_of(page.read_text("utf-8")) if page.exists() else {}
    found[section.name] = section.text(machine)
    sections = {name: found[name] for name in order if name in found}
    if section.chart:
        (page.parent / "images" / f"{section.name}.svg").write_text(section.chart, "utf-8")
    page.write_text("\n".join([HEAD, contents(sections), *sections.values()]), "utf-8")
