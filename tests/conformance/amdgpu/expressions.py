"""Shaders of one expression, as IR text, and compiling and running them."""

import tempfile
from pathlib import Path

from tools import COMMAND, output

FOLDER = tempfile.TemporaryDirectory()


def compile_all(target: str, shaders: list[str]) -> list[str]:
    listings = output(COMMAND, f"--target={target}", "--self-check", *write(shaders)).decode()
    return listings.split("gll_main:")[1:]


def write(shaders: list[str]) -> list[Path]:
    paths = [Path(FOLDER.name, f"{index}.ir") for index in range(len(shaders))]
    for path, shader in zip(paths, shaders):
        path.write_text(shader)
    return paths


def run(target: str, shader: str, inputs: dict[str, bytes], count: int) -> bytes:
    result = Path(FOLDER.name, "result")
    loads = []
    for name, values in inputs.items():
        Path(FOLDER.name, name).write_bytes(values)
        loads += ["--load", f"{name}={FOLDER.name}/{name}"]
    output(COMMAND, "run", *write([shader]), f"--target={target}", f"--count={count}", *loads,
           "--self-check", "--threads=1", "--save", f"r={result}")
    return result.read_bytes()


def shader(inputs: dict[str, str], result_type: str, value: str) -> str:
    rows = int(result_type[-1]) if "vec" in result_type else 1
    return ("".join(f"(declare (shader_in) {kind} {name})\n" for name, kind in inputs.items())
            + f"(declare (shader_out) {result_type} r)\n"
            + "(function main (signature void (parameters) (\n"
            + f"(assign ({'xyzw'[:rows]}) (var_ref r) {value}))))\n")


def op(name: str, *operands: str | int, kind: str = "uint") -> str:
    words = [f"(constant uint ({x}))" if isinstance(x, int) else x if "(" in x else f"(var_ref {x})"
             for x in operands]
    return f"(expression {kind} {name} {' '.join(words)})"
