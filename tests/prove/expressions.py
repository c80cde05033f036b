"""S-expressions, the syntax of IR text, of SMT-LIB and of claims."""
import re
from typing import Any

Tree = Any  # a str, or a list of trees

TOKEN = re.compile(r';[^\n]*|"[^"]*"|[()]|[^\s();]+')


def parse(text: str) -> list[Tree]:
    stack: list[list[Tree]] = [[]]
    for token in TOKEN.findall(text):
        if token == "(":
            stack.append([])
        elif token == ")":
            if len(stack) == 1:
                raise ValueError("a ')' has no '('")
            finished = stack.pop()
            stack[-1].append(finished)
        elif not token.startswith(";"):
            stack[-1].append(token)
    if len(stack) > 1:
        raise ValueError("a '(' has no ')'")
    return stack[0]


def show(tree: Tree) -> str:
    return tree if isinstance(tree, str) else "(" + " ".join(map(show, tree)) + ")"
