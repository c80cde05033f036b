"""What one suite has found, as its section of the page. Each part is printed as it arrives."""
import inspect
import math
from dataclasses import dataclass, field
from typing import Iterable, Optional, Sequence

MISSED = "**missed**"


def format_cell(value: object) -> str:
    """A float keeps three digits, or all of those before its point."""
    if isinstance(value, float):
        return f"{value:,.{sum(abs(value) < limit for limit in (1, 10, 100))}f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def format_table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Markdown that also reads well on a terminal. Numbers stand to the right."""
    columns = []
    for title, *values in zip(heading, *rows, strict=True):
        cells = [format_cell(value) for value in (title, *values)]
        width = max(3, *map(len, cells))
        is_numbers = any(isinstance(value, (int, float)) for value in values)
        cells.insert(1, "-" * (width - 1) + (":" if is_numbers else "-"))
        columns.append([cell.rjust(width) if is_numbers else cell.ljust(width) for cell in cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns))


@dataclass
class Section:
    name: str
    method: str  # the suite's docstring
    rounds: Optional[int]  # None if nothing is timed
    peers: list[str] = field(default_factory=list)  # each with its version
    chart: str = ""  # in SVG
    figures: list[tuple[str, float, str]] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)

    def table(self, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.tables.append(format_table(heading, list(rows)))
        print(f"\n{self.tables[-1]}\n", flush=True)

    def figure(self, what: str, value: float, *, at_least: float = -math.inf,
               at_most: float = math.inf) -> None:
        """A figure that sums up the tables, with its goal if it has one."""
        goal = [f"{words} {bound:g}" for words, bound in
                (("at least", at_least), ("at most", at_most)) if math.isfinite(bound)]
        goal += [] if at_least <= value <= at_most else [MISSED]
        self.figures.append((what, value, ": ".join(goal)))
        print(f"{what}: {format_cell(value)}", *goal, sep="; ", flush=True)

    def missed(self) -> list[str]:
        return [what for what, _, goal in self.figures if MISSED in goal]

    def text(self, machine: str) -> str:
        setting = [f"Machine: {machine}."]
        setting += [f"Peers: {'; '.join(self.peers)}."] if self.peers else []
        setting += [f"Rounds: {self.rounds}."] if self.rounds else []
        parts = [f"## {self.name}", inspect.cleandoc(self.method), "\n".join(setting)]
        if self.figures:
            parts += [format_table(["Figure", "Measured", "Goal"], self.figures)]
        if self.chart:
            parts += [f"![A chart of the ratios in the tables below](images/{self.name}.svg)"]
        return "\n\n".join(parts + self.tables) + "\n"
