#!/usr/bin/env python3
"""Writes the hash table that words.c looks names up in.

Usage: generate_words.py words.txt OUTPUT.h
"""
import re
import sys
from pathlib import Path

SLOTS = 1024
OLDEST_VERSIONS = ["110", "100"]


def slot_of(word: str) -> int:
    """As in words.c."""
    return (ord(word[0]) * 121 + ord(word[len(word) // 2]) * 37 + ord(word[-1]) * 11
            + len(word) * 59) % SLOTS


def main() -> None:
    source, output = map(Path, sys.argv[1:])
    rows = ["{0}"]
    slots = [0] * SLOTS
    for heading, words in re.findall(r"^\[(.*)\]([^[]*)", source.read_text(), re.M):
        kind, *versions = heading.split()
        desktop, es = versions or OLDEST_VERSIONS
        for word in words.split():
            older = slots[slot_of(word)]
            slots[slot_of(word)] = len(rows)
            rows.append(f'{{"{word}", GLSL_{kind}, {desktop}, {es}, {older}}}')
    output.write_text("static const word_row rows[] = {\n" + ",\n".join(rows) + "};\n"
                      + "static const uint16_t first_rows[] = {" + ", ".join(map(str, slots))
                      + "};\n")


if __name__ == "__main__":
    main()
