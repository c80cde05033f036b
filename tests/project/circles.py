"""Finds source files that depend on each other in a circle, from their compiled code.

One kind of circle is allowed: functions that really call each other, within one folder, as a
parser's do. Their files count as one. Each function and table has a section of its own, so the
relocations tell what refers to what.
"""
import json
import re
import subprocess
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator

Section = tuple[Path, str]
References = dict[Section, set[Section]]

SYMBOL = re.compile(r"^\w+ (.).{6} (\S+)\t\w+ (?:\.hidden )?(\S+)$", re.MULTILINE)
TARGET = re.compile(r"^\w+ R_\w+ +([\w.]+)", re.MULTILINE)


def objects_of(build: Path, source: Path) -> dict[Path, Path]:
    """One object for each C file under `source`."""
    commands = json.loads((build / "compile_commands.json").read_text())
    pairs = (((build / entry["file"]).resolve(), build / entry["output"]) for entry in commands)
    return {file.relative_to(source): output for file, output in pairs
            if file.is_relative_to(source) and file.suffix == ".c" and output.exists()}


def read_references(objects: dict[Path, Path]) -> References:
    exported: dict[str, Section] = {}
    own: dict[Path, dict[str, Section]] = defaultdict(dict)
    named: dict[Section, list[str]] = {}
    for file, output in objects.items():
        dump = subprocess.check_output(["objdump", "--syms", "--reloc", output], text=True)
        symbols, *tables = re.split(r"RELOCATION RECORDS FOR \[(.*)\]:", dump)
        for scope, section, name in SYMBOL.findall(symbols):
            if section != "*UND*":
                own[file][name] = (file, section)
            if scope == "g":
                exported[name] = (file, section)
        for section, table in zip(tables[::2], tables[1::2]):
            named[file, section] = TARGET.findall(table)
    return {
        (file, section): {target for name in names
                          if (target := own[file].get(name) or exported.get(name))}
        for (file, section), names in named.items()
    }


def reached_from(start: Section, references: References) -> set[Section]:
    reached, waiting = set(), [start]
    while waiting:
        fresh = references.get(waiting.pop(), set()) - reached
        reached |= fresh
        waiting += fresh
    return reached


def recursive_groups(references: References) -> dict[Path, frozenset[Path]]:
    """For each file, the files whose functions call its own and are called by them."""
    entered = {target for (file, _), targets in references.items()
               for target in targets if target[0] != file}
    reach = {section: reached_from(section, references) for section in entered}
    groups = {file: frozenset([file]) for file, _ in [*references, *entered]}
    for section, reached in reach.items():
        files = {other[0] for other in reached & entered if section in reach[other]}
        merged = groups[section[0]].union(*(groups[file] for file in files))
        groups.update(dict.fromkeys(merged, merged))
    return groups


def circle_faults(build: Path, source: Path) -> Iterator[str]:
    references = read_references(objects_of(build, source))
    groups = recursive_groups(references)
    if not groups:
        yield f"{build} holds no compiled code"
    for group in sorted(map(sorted, set(groups.values()))):
        if len({file.parent for file in group}) > 1:
            yield "recursion across folders: " + ", ".join(map(str, group))

    # For each pair of groups, one reference that makes the first depend on the second.
    uses: dict[frozenset[Path], dict[frozenset[Path], str]] = defaultdict(dict)
    for (file, _), targets in sorted(references.items()):
        for other, section in sorted(targets):
            if groups[file] != groups[other]:
                uses[groups[file]][groups[other]] = \
                    f"{file} uses {section.rpartition('.')[2]} of {other}"
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            steps = list(zip(circle, circle[1:]))
            yield "a circle: " + "; ".join(uses[user][used] for user, used in steps)
            del uses[steps[-1][0]][steps[-1][1]]
