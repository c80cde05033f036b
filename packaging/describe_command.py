#!/usr/bin/env python3
"""Writes the manual page and the shells' completion, from the tables in the command's sources.

Usage: describe_command.py VERSION OUTPUT-FOLDER DEPFILE
"""
import ast
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MAIN = "translate"  # options.h's name for the command without a subcommand
STRINGS = r'((?:"(?:[^"\\]|\\.)*"\s*)+)'
ROW = (rf"HEADING\({STRINGS}\)|OPTION\(\w+, {STRINGS}, (?:0|'(.)'), {STRINGS}, ([A-Z| ]+), \w+,"
       rf"\s*{STRINGS},\s*{STRINGS}\)")
files_read: list[Path] = []


@dataclass
class Option:
    heading: str
    spelling: str
    letter: str
    value: str
    subcommands: list[str]
    summary: str
    more: str
    offers: list[str]

    @property
    def forms(self) -> list[str]:
        return [f"-{self.letter}"] * bool(self.letter) + [f"--{self.spelling}"]

    @property
    def hint(self) -> str:
        return self.summary.replace("`", "")

    @property
    def takes_path(self) -> bool:
        return bool(re.search("PATH|FILE|FOLDER", self.value))


def read(path: str) -> str:
    files_read.append((HERE / path).resolve())
    return files_read[-1].read_text()


def read_passes(table: str = "glsl/passes.def") -> list[str]:
    rows = re.findall(r'^(?:LOWER_PASS\((\w+)\)|#include "(.*)")', read(f"../src/{table}"), re.M)
    return [name for own, other in rows for name in ([own] if own else read_passes(other))]


def read_targets() -> dict[str, str]:
    return dict(re.findall(r'\{"(\S+)",\s+"(.*)",\s+GLL_TARGET_', read("../src/api/target.c")))


def members(names: str, sets: dict[str, list[str]]) -> list[str]:
    return [member for name in names.split(" | ") for member in sets[name]]


def read_sets() -> dict[str, list[str]]:
    """The subcommands that each constant of options.h stands for."""
    sets: dict[str, list[str]] = {}
    for name, value in re.findall(r"^    (\w+) = ([\w |]+),$", read("../src/cli/options.h"), re.M):
        sets[name] = [name.lower()] if value.isdigit() else members(value, sets)
    return sets


def text_of(literals: str) -> str:
    return str(ast.literal_eval(f"({literals})")).replace("\n", " ")


def read_options(sets: dict[str, list[str]], lists: dict[str, list[str]]) -> list[Option]:
    table = read("../src/cli/options.def")
    options, heading = [], ""
    for title, spelling, letter, value, where, summary, more in re.findall(ROW, table):
        heading = text_of(title) if title else heading
        if spelling:
            offers = lists.get(text_of(spelling)) or re.findall(r"`(.*?)`", summary)
            options.append(Option(heading, text_of(spelling), letter, text_of(value),
                                  members(where, sets), text_of(summary), text_of(more), offers))
    if len(options) != table.count("\nOPTION("):
        sys.exit("describe_command.py: a row of options.def is not laid out as the others are")
    return options


def fill(template: str, **parts: str) -> str:
    return re.sub(r"@([A-Z]+)@", lambda place: parts[place[1].lower()], read(template))


def roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return re.sub(r"`(.*?)`", r"\\fB\1\\fR", text)


def manual_entry(option: Option, every: list[str]) -> str:
    gap = " " if "=" in option.value else "="
    value = rf"{gap}\fI{roff(option.value)}\fR" if option.value else ""
    text = f"{option.summary[0].upper()}{option.summary[1:]}. {option.more}".strip()
    places = ["the main command" if name == MAIN else f"`{name}`" for name in option.subcommands]
    where = f"\n.br\nFor {roff(', '.join(places))}." if len(places) < len(every) else ""
    forms = ", ".join(f"`{form}`" for form in option.forms)
    return f".TP\n{roff(forms)}{value}\n{roff(text)}{where}"


def manual(options: list[Option], every: list[str], passes: list[str], targets: dict[str, str],
           version: str) -> str:
    entries = []
    for heading in dict.fromkeys(option.heading for option in options):
        entries.append(f".SS {roff(heading)}")
        entries += [manual_entry(option, every) for option in options if option.heading == heading]
    return fill("glsl-lower.1.in", version=version, options="\n".join(entries),
                passes=roff(",\n".join(f"`{name}`" for name in passes)),
                targets="\n".join(roff(f".TP\n`{name}`\n{text}") for name, text in targets.items()))


def pattern(subcommand: str) -> str:
    return "*" if subcommand == MAIN else subcommand


def bash(options: list[Option], subcommands: list[str]) -> str:
    def values(option: Option) -> str:
        offers = " ".join(option.offers)
        if option.spelling == "passes":  # those before the last stay, as does a minus
            return (f'[[ $word =~ ^(.*,)?-? ]] && '
                    f'offers=$(printf -- "${{BASH_REMATCH[0]//[^-,[:alnum:]]/}}%s " {offers})')
        return f'offers="{offers}"' if offers else "return 0"

    def spellings(name: str) -> str:
        return " ".join(option.forms[-1] for option in options if name in option.subcommands)

    return fill("completion.bash.in", subcommands=" ".join(subcommands),
                values="\n".join(f"    {' | '.join(option.forms)}) {values(option)} ;;"
                                 for option in options if option.value),
                options="\n".join(f'        {pattern(name)}) offers="{spellings(name)}" ;;'
                                  for name in [*subcommands, MAIN]))


def zsh_argument(option: Option, form: str) -> str:
    offers = " ".join(option.offers)
    action = (f"_sequence compadd - {offers}" if option.spelling == "passes" else
              f"({offers})" if offers else "_files" if option.takes_path else " ")
    hint = re.sub(r"[][:]", r"\\\g<0>", option.hint)
    if not option.value:
        return shlex.quote(f"{form}[{hint}]")
    return shlex.quote(f"*{form}{'=' if len(form) > 2 else '+'}[{hint}]:{option.value}:{action}")


def zsh(options: list[Option], subcommands: list[str]) -> str:
    lines = ["#compdef glsl-lower", "case $words[2] in"]
    for name in [*subcommands, MAIN]:
        arguments = [zsh_argument(option, form) for option in options for form in option.forms
                     if name in option.subcommands]
        lines.append(f"{pattern(name)}) _arguments '*:input:_files' \\")
        lines.append(" \\\n".join(f"    {argument}" for argument in arguments) + " ;;")
    return "\n".join([*lines, "esac", f"((CURRENT != 2)) || compadd {' '.join(subcommands)}\n"])


def fish(options: list[Option], subcommands: list[str]) -> str:
    lines = [["-n", "__fish_use_subcommand", "-a", " ".join(subcommands)]]
    for option in options:
        is_main = MAIN in option.subcommands
        names = [name for name in subcommands if (name in option.subcommands) != is_main]
        condition = f"{'not ' * is_main}__fish_seen_subcommand_from {' '.join(names)}"
        offers = " ".join(option.offers)
        if option.spelling == "passes":
            offers = rf'(__fish_complete_list , "string split , {offers.replace(" ", ",")}")'
        lines.append(["-l", option.spelling, "-d", option.hint]
                     + ["-s", option.letter] * bool(option.letter)
                     + ["-n", condition] * bool(names)
                     + ["-r" if option.takes_path else "-x"] * bool(option.value)
                     + ["-a", offers] * bool(offers))
    return "".join(f"complete -c glsl-lower {shlex.join(line)}\n" for line in lines)


def main(version: str, folder: str, depfile: str) -> None:
    passes, targets, sets = read_passes(), read_targets(), read_sets()
    options = read_options(sets, {"passes": ["exact", *passes], "target": list(targets)})
    subcommands = [name for name in sets["EVERY"] if name != MAIN]
    pages = {"glsl-lower.1": manual(options, sets["EVERY"], passes, targets, version),
             "glsl-lower.bash": bash(options, subcommands),
             "_glsl-lower": zsh(options, subcommands),
             "glsl-lower.fish": fish(options, subcommands)}
    for name, text in pages.items():
        Path(folder, name).write_text(text)
    paths = [str(path).replace(" ", r"\ ") for path in [Path(folder, "glsl-lower.1"), *files_read]]
    Path(depfile).write_text(f"{paths[0]}: {' '.join(paths[1:])}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
