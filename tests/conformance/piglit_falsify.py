"""Copies of a shader test that claim something untrue, and so must fail.

    probe rgb 3 4 0.0 1.0 0.0                   probe rgb 3 4 0.5 1.0 0.0
    probe atomic counter 0 < 8          become  probe atomic counter 0 >= 8
    verify program_query GL_ACTIVE_UNIFORMS 2   verify program_query GL_ACTIVE_UNIFORMS 3
    link error                                  link success
"""

import re
from typing import Callable, Iterator, NamedTuple

NUMBER = re.compile(r"(?<![\w.])[-+]?(?:0x[\da-fA-F]+|[\d.]+(?:e[-+]?\d+)?)")
OPPOSITES = {"!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Falsified(NamedTuple):
    text: bytes
    line: int | None  # where it must fail with an observed value; None for a link error


def other_value(word: str) -> str:
    if word.startswith("GL_"):
        return {"GL_TRUE": "GL_FALSE", "GL_FALSE": "GL_TRUE", "GL_INT": "GL_FLOAT"}.get(
            word, "GL_INT")
    if word.startswith("0x"):
        return hex(int(word, 16) ^ 1 << 30)
    return str(int(word) ^ 1) if re.fullmatch(r"[-+]?\d+", word) else str(2 * abs(float(word)) + 1)


def change_last_word(command: str) -> str:
    start, word = command.rsplit(None, 1)
    return f"{start} {other_value(word)}"


def change_probe(command: str) -> str:
    """Moves a pixel's red or its depth by a half, or else negates the claim."""
    words = command.split()
    if "xfb" in words:
        return change_last_word(command)
    if "ssbo" in words or "counter" in words:
        negated = [OPPOSITES.get(word, word) for word in words]
        return " ".join(negated) if negated != words else change_last_word(command)
    number = list(NUMBER.finditer(command))[0 if "all" in words else 4 if "rect" in words else 2]
    if "int" in words:
        wrong = other_value(number[0])
    else:
        wrong = str(float(number[0]) + (0.5 if float(number[0]) < 0.5 else -0.5))
    return command[:number.start()] + wrong + command[number.end():]


# The last command of each kind is changed in a copy of its own.
KINDS: dict[tuple[bytes, ...], Callable[[str], str]] = {
    (b"probe", b"relative probe"): change_probe,
    (b"verify", b"active uniform"): change_last_word,
    (b"link error",): lambda _: "link success",
}


def find_last(text: bytes, commands: range, openings: tuple[bytes, ...]) -> tuple[int, int] | None:
    """The bounds of the last line that starts with one of the openings."""
    end = commands.stop
    while (found := max(text.rfind(opening, commands.start, end) for opening in openings)) >= 0:
        start = text.rfind(b"\n", 0, found) + 1
        end = text.index(b"\n", found)
        if text[start:end].lstrip().startswith(openings):
            return start, end
        end = start
    return None


def falsify(text: bytes) -> Iterator[Falsified]:
    text = b"\n" + text + b"\n["
    heading = text.find(b"\n[test]")
    commands = range(heading, text.find(b"\n[", heading + 1)) if heading >= 0 else range(0)
    for openings, change in KINDS.items():
        if bounds := find_last(text, commands, openings):
            start, end = bounds
            wrong = change(re.sub(r"(#|//).*", "", text[start:end].decode()).strip())
            yield Falsified(text[1:start] + wrong.encode() + text[end:-1],
                            None if wrong == "link success" else text.count(b"\n", 0, start))
