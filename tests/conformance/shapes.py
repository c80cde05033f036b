"""Runs the structural passes, `propagate`, `cse` and some lowerings on a corpus of shaders, each
alone and all together. Nothing that a pass removes may be left in the printed IR, and a second run
may change nothing. The rules here are written from docs/passes.md, and share no code with the
library."""

import re
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable, Iterator

from common import argument_parser, call, skip

Node = Any  # a word, or a list of nodes
TOKEN = re.compile(r'[()]|"(?:\\.|[^"\\])*"|[^\s()]+')
SECTION = re.compile(r"^\[(vert|frag|comp|geom)\w+ shader\]\n(.*?)(?=^\[|\Z)", re.M | re.S)
VECTOR = re.compile(r"\w*vec\d$")
MATRIX = re.compile(r"(d|f16)?mat\d(x\d)?$")
NUMERIC = re.compile(r"(\w*vec\d|(d|f16)?mat\d(x\d)?|bool|float|double|u?int|\w+\d_t)$")
LOOKUPS = {"tex", "txb", "txl", "txd", "txf", "txf_ms", "tg4", "lod", "txs", "query_levels",
           "samples", "samples_identical"}
LOADS = re.compile(r"interpolate_at|ubo_load|unpack(Sampler|Image)|.*_length|get_buffer_size")
NOT_PRIVATE = {"uniform", "shader_storage", "shader_shared", "shader_in", "shader_out", "sys"}
FAIR_REFUSAL = re.compile(r"which the dump never defines|conv2d_mm.*unrolling this loop passes")


def parse(text: str) -> list[Node]:
    stack: list[list[Node]] = [[]]
    for token in TOKEN.findall(re.sub(r"^;.*", "", text, flags=re.M)):
        if token == "(":
            stack.append([])
        elif token == ")":
            done = stack.pop()
            stack[-1].append(done)
        else:
            stack[-1].append(token)
    return stack[0]


def head(node: Node) -> Node:
    return node if isinstance(node, str) else node[0] if node and isinstance(node[0], str) else ""


def lists(node: Node) -> Iterator[Node]:
    """The node and every list in it."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            yield node
            if head(node) != "constant":
                waiting += node


def blocks_of(statement: Node) -> list[Node]:
    return {"if": statement[2:], "loop": statement[1:]}.get(head(statement), [])


def statements(block: Node, into_loops: bool = True) -> Iterator[Node]:
    for statement in block:
        yield statement
        for inner in blocks_of(statement) if into_loops or head(statement) == "if" else []:
            yield from statements(inner, into_loops)


def root(value: Node) -> Node:
    while head(value) in ("array_ref", "record_ref"):
        value = value[1]
    return value


class Function:
    """A function's body, with the names that it sees."""

    def __init__(self, shader: Node, name: str, signature: Node):
        self.name, self.body = name, signature[3]
        self.is_patch_stage = ["stage", "tess_control"] in shader or not any(
            head(form) == "stage" for form in shader)
        self.structs = {form[2]: {member[3]: member[2] for member in form[3:]}
                        for form in shader if head(form) == "structure"}
        self.locals = {s[3]: s for s in statements(self.body) if head(s) == "declare"}
        self.variables = {s[3]: s for s in shader + signature[2][1:] if head(s) == "declare"}
        self.variables.update(self.locals)
        self.nodes = list(lists(self.body))

    def qualifiers(self, value: Node) -> set[str]:
        variable = root(value)
        return set(self.variables[variable[1]][1]) if head(variable) == "var_ref" else set()

    def type_of(self, value: Node) -> Node:
        """Exact for matrices, arrays and structs; of a vector it tells only that it is one."""
        kind = head(value)
        if kind == "var_ref":
            return self.variables[value[1]][2]
        if kind == "swiz":
            return "vec2" if len(value[1]) > 1 else "float"
        if kind not in ("array_ref", "record_ref"):
            return value[1]
        whole = self.type_of(value[1])
        if kind == "record_ref":
            return self.structs.get(str(whole), {}).get(value[2], "?")
        if isinstance(whole, list):
            return whole[1]
        return "vec2" if MATRIX.match(whole) else "float" if VECTOR.match(whole) else "?"

    def has_type(self, value: Node, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.match(str(self.type_of(value))))

    def is_data(self, kind: Node) -> bool:
        if isinstance(kind, list):
            return kind[2] != "0" and self.is_data(kind[1])
        if kind in self.structs:
            return all(map(self.is_data, self.structs[kind].values()))
        return bool(NUMERIC.match(kind))

    def expressions(self) -> Iterator[Node]:
        return (n for n in self.nodes if head(n) == "expression" and not LOADS.match(n[2]))


# ---- What each pass must not leave ----

def matrices(f: Function) -> Iterator[Node]:
    return (e for e in f.expressions() if any(f.has_type(v, MATRIX) for v in [e, *e[3:]]))


def scalarize(f: Function) -> Iterator[Node]:
    return (e for e in f.expressions()
            if f.has_type(e, VECTOR) and e[2] not in ("vector", "vector_insert"))


def split(f: Function) -> Iterator[Node]:
    whole = set()
    for node in f.nodes:
        kind = head(node)
        if not (kind == "record_ref" or kind == "array_ref" and head(node[2]) == "constant" or
                kind == "assign" and head(node[3]) not in LOOKUPS or
                kind == "expression" and node[2] in ("all_equal", "any_nequal")):
            whole |= {part[1] for part in node if head(part) == "var_ref" and part != "var_ref"}
    return (declaration for name, declaration in f.locals.items() if name not in whole and
            f.is_data(declaration[2]) and not NUMERIC.match(str(declaration[2])))


def indices(f: Function) -> Iterator[Node]:
    for node in f.nodes:
        if head(node) == "expression" and node[2] in ("vector_extract", "vector_insert"):
            if head(node[-1]) != "constant":
                yield node
        elif head(node) == "array_ref" and head(node[2]) != "constant":
            is_private_data = f.is_data(f.type_of(node[1])) and not f.qualifiers(node) & NOT_PRIVATE
            if is_private_data or f.has_type(node[1], NUMERIC):
                yield node


def jumps(f: Function) -> Iterator[Node]:
    for statement in statements(f.body):
        kind, is_last = head(statement), statement is f.body[-1]
        if (kind == "continue" or kind == "return" and not is_last or
                kind == "discard" and not (is_last and f.name == "main") or
                kind == "loop" and list(statements(statement[1], False)).count("break") > 1):
            yield statement


def flatten(f: Function) -> Iterator[Node]:
    def stays(node: Node) -> bool:
        kind = head(node)
        qualifiers = f.qualifiers(node) if kind == "var_ref" else set()
        return (kind in LOOKUPS or bool(qualifiers & {"shader_storage", "shader_shared"}) or
                kind == "expression" and bool(LOADS.match(node[2]) or node[2].startswith("dFd")) or
                kind == "assign" and not f.is_data(f.type_of(node[2])) or
                "shader_out" in qualifiers and f.is_patch_stage and
                ("patch" in qualifiers or isinstance(f.type_of(node), list)) or
                kind == "array_ref" and head(node[2]) != "constant" and
                "uniform" in f.qualifiers(node) and str(f.type_of(node)) in f.structs)

    return (s for s in statements(f.body) if head(s) == "if" and
            all(head(inner) in ("assign", "declare") for inner in s[2] + s[3]) and
            not any(map(stays, lists(s[2:]))))


def is_counted(f: Function, before: Node, body: Node) -> bool:
    """i = K;  loop { if (i compares with K) break;  ...  i = i + K; }, with no other way out."""
    if head(before) != "assign" or head(before[3]) != "constant" or len(body) < 2:
        return False
    counter, test, step = before[2], body[0], body[-1]

    def combines(value: Node) -> bool:
        while head(value) == "expression" and value[2] == "!":
            value = value[3]
        return (head(value) == "expression" and len(value) == 5 and counter in value[3:] and
                "constant" in map(head, value[3:]))

    inner = list(statements(body[1:-1]))
    return (head(test) == "if" and test[2:] == [["break"], []] and combines(test[1]) and
            head(counter) == "var_ref" and head(step) == "assign" and step[2] == counter and
            combines(step[3]) and not {"break", "continue"} & set(
                map(head, statements(body[1:], False))) and
            not any(head(s) in ("return", "discard") or head(s) == "assign" and s[2] == counter or
                    head(s) == "call" and (counter in lists(s) or counter[1] not in f.locals)
                    for s in inner))


def unroll(f: Function) -> Iterator[Node]:
    for block in [f.body] + [b for s in statements(f.body) for b in blocks_of(s)]:
        yield from (loop for before, loop in zip(block, block[1:])
                    if head(loop) == "loop" and is_counted(f, before, loop[1]))


def live_blocks(block: Node) -> Iterator[Node]:
    """The block and those in it, but for the arms of an `if` on a constant."""
    yield block
    for statement in block:
        if not (head(statement) == "if" and head(statement[1]) == "constant"):
            for inner in blocks_of(statement):
                yield from live_blocks(inner)


def propagate(f: Function) -> Iterator[Node]:
    """A local that gets a constant or another local, and that the next assignment reads."""
    def is_plain_local(value: Node) -> bool:
        return (head(value) == "var_ref" and value[1] in f.locals and f.has_type(value, NUMERIC) and
                f.qualifiers(value) <= {"temporary"})

    for block in live_blocks(f.body):
        assignments = [s for s in block if head(s) != "declare"]
        for first, second in zip(assignments, assignments[1:]):
            if head(first) == head(second) == "assign" and is_plain_local(first[2]):
                _, mask, copy, source = first
                is_whole = not mask or len(mask[0]) == int((re.findall(
                    r"vec(\d)", f.type_of(copy)) or ["1"])[0])
                if (is_whole and source != copy and copy in lists(second[3]) and
                        (head(source) == "constant" or is_plain_local(source))):
                    yield second


def cse(f: Function) -> Iterator[Node]:
    """An expression that one assignment computes twice from variables that it can rely on."""
    def is_steady(leaf: Node) -> bool:
        return (leaf[1] != "gl_HelperInvocation" and f.is_data(f.type_of(leaf)) and
                not f.qualifiers(leaf) & {"coherent", "volatile"})

    for statement in (s for block in live_blocks(f.body) for s in block if head(s) == "assign"):
        seen = set()
        for node in (n for n in lists(statement) if head(n) == "expression"):
            leaves = [n for n in lists(node) if head(n) == "var_ref"]
            if str(node) in seen and node[2] != "abs" and leaves and all(map(is_steady, leaves)):
                yield node
            seen.add(str(node))


def lowering(operations: str, types: str) -> Callable[[Function], Iterator[Node]]:
    return lambda f: (e for e in f.expressions()
                      if e[2] in operations.split() and re.fullmatch(types, str(e[1])))


UP_TO_FLOAT = r"float(16_t)?|(f16)?vec\d"
ANY_FLOAT = UP_TO_FLOAT + r"|double|dvec\d"

RULES: dict[str, Callable[[Function], Iterator[Node]]] = {
    **{rule.__name__: rule for rule in (matrices, scalarize, split, indices, jumps, flatten, unroll,
                                        propagate, cse)},
    "fma": lowering("fma", ANY_FLOAT),
    "lrp": lowering("lrp", UP_TO_FLOAT),
    "dot": lowering("dot", UP_TO_FLOAT),
    "sign": lowering("sign", UP_TO_FLOAT),
    "round": lowering("floor ceil trunc round_even fract", UP_TO_FLOAT),
    "sqrt": lowering("sqrt", ANY_FLOAT),
    "trig": lowering("sin cos atan atan2", UP_TO_FLOAT),
}


# ---- Running ----

def faults_in(text: str, passes: list[str]) -> list[str]:
    """The first thing that each pass should have removed."""
    functions = [Function(shader, form[1], signature)
                 for shader in parse(text) for form in shader if head(form) == "function"
                 for signature in form[2:] if head(signature) == "signature"]
    found = {name: next((n for f in functions for n in RULES[name](f)), None)
             for name in passes if name in RULES}
    return [f"{name} left {str(node)[:200]}" for name, node in found.items() if node]


def gather_sources(corpus: Path, folder: Path, every: int) -> list[Path]:
    """Each shader as a file with a name of its own."""
    folder.mkdir()
    files = [path for path in sorted(corpus.rglob("*")) if path.suffix[1:] in
             ("ir", "log", "spv", "vert", "tesc", "tese", "geom", "frag", "comp", "shader_test")]
    for number, path in enumerate(files[::every]):
        if path.suffix != ".shader_test":
            (folder / f"{number}-{path.name}").write_bytes(path.read_bytes())
            continue
        text = path.read_text()
        version = re.search(r"^GLSL (ES )?>= (\d)\.(\d\d)", text, re.M)
        for i, (stage, source) in enumerate(SECTION.findall(text)):
            if version and "#version" not in source:
                source = f"#version {version[2]}{version[3]}\n{source}"
            (folder / f"{number}-{i}-{path.stem}.{stage}").write_text(source)
    return sorted(folder.iterdir())


def translate(command: Path, files: list[Path], folder: Path,
              *options: str) -> tuple[list[Path], list[str]]:
    """Gives the outputs, and the errors."""
    folder.mkdir()
    result = call(command, "--emit=ir", "--self-check", *options, *files, "-o", folder)
    if result.returncode not in (0, 1):
        sys.exit(f"{options}: exit status {result.returncode}\n{result.stderr}")
    return sorted(folder.iterdir()), re.findall(r".*error: .*", result.stderr)


def check(command: Path, inputs: list[Path], passes: list[str], folder: Path) -> bool:
    option = "--passes=" + ",".join(passes)
    folder.mkdir()
    once, errors = translate(command, inputs, folder / "once", option)
    twice, more_errors = translate(command, once, folder / "twice", option)
    faults = [error for error in errors if not FAIR_REFUSAL.search(error)] + more_errors
    for first, second in zip(once, twice):
        text = first.read_text()
        faults += [f"{first.name}: {fault}" for fault in faults_in(text, passes)]
        if text != second.read_text():
            faults.append(f"{first.name}: a second run changed it")
    print(f"{option}: {len(once)} shaders, {len(errors)} refused", *faults, sep="\n", flush=True)
    return not faults


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth file")
    parser.add_argument("--passes", action="append", help="only this list of passes")
    arguments = parser.parse_args()
    if not arguments.corpus.is_dir():
        skip(f"no shaders in {arguments.corpus}")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sources = gather_sources(arguments.corpus, folder / "sources", arguments.every)
        inputs, _ = translate(arguments.command, sources, folder / "inputs")
        print(f"{len(inputs)} of {len(sources)} shaders can be read alone")

        # The rules must find something in the golden cases' inputs, or they prove nothing.
        golden = Path(__file__).resolve().parents[1] / "golden"
        results = [bool(faults_in(call(arguments.command, golden / name / "positions.ir").stdout,
                                  [name])) for name in RULES]
        print("the rules find work:", results)
        for passes in (each.split(",") for each in arguments.passes or [*RULES, ",".join(RULES)]):
            results.append(check(arguments.command, inputs, passes, folder / "-".join(passes)))
    return all(results) and len(inputs) > 0.9 * len(sources)


if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    sys.exit(not main())
