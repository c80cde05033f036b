"""Generates random blocks of 64-bit types, and shaders that copy between them, whole and in parts.
After retyping, each must be valid and leave the same bytes, padding included."""

import random
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tools import (argument_parser, check_call, compile_glsl, need, optimise, patch,
                   wide_capabilities)

BUFFER_SIZE = 1 << 15
SCALARS = {"d": "double", "u64": "uint64_t", "i64": "int64_t", "": "float", "u": "uint"}
ENVIRONMENTS = ["vulkan1.0", "vulkan1.2"]
ARRAYS = """#version 450
uniform dmat2 turns[2];
uniform dvec4 places[3];
uniform int i;
uniform uint u;
out vec4 colour;
void main() {
    dmat2 turn[2];
    dvec4 place[2];
    turn[i] = turns[u];
    place[u] = places[i];
    colour = vec4(place[i]) + float(turn[u][i].x * turns[1][u][i]);
}
"""


@dataclass
class Type:
    name: str
    suffix: str = ""  # an array's lengths
    length: int = 0   # of what can be indexed
    element: "Type | None" = None
    members: list["Type"] = field(default_factory=list)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.structs: list[str] = []

    def number(self) -> Type:
        prefix = self.random.choice(["d", "d", "d", *SCALARS])
        rows = self.random.choice([1, 1, 2, 3, 3, 4])
        scalar = Type(SCALARS[prefix])
        if rows == 1:
            return scalar
        vector = Type(f"{prefix}vec{rows}", length=rows, element=scalar)
        if prefix not in ("d", "") or self.random.random() < 0.6:
            return vector
        columns = self.random.randrange(2, 5)
        return Type(f"{prefix}mat{columns}x{rows}", length=columns, element=vector)

    def type(self, depth: int) -> Type:
        roll = self.random.random()
        if depth == 0 or roll < 0.6:
            return self.number()
        if roll < 0.8:
            element, length = self.type(depth - 1), self.random.randrange(2, 4)
            return Type(element.name, f"[{length}]{element.suffix}", length, element)
        members = [self.type(depth - 1) for _ in range(self.random.randrange(1, 4))]
        name = f"S{len(self.structs)}"
        self.structs.append(f"struct {name} {{ {self.declare(members, [''])} }};\n")
        return Type(name, members=members)

    def declare(self, members: list[Type], qualifiers: list[str]) -> str:
        return " ".join(f"{self.random.choice(qualifiers)}{member.name} m{i}{member.suffix};"
                        for i, member in enumerate(members))

    def path(self, whole: Type) -> tuple[str, Type]:
        """A random part, reached by constant and variable indices."""
        if self.random.random() < 0.3 or not (whole.members or whole.element):
            return "", whole
        index = self.random.randrange(whole.length or len(whole.members))
        rest, part = self.path(whole.element or whole.members[index])
        if whole.members:
            return f".m{index}{rest}", part
        return self.random.choice([f"[{index}]", f"[zero + {index}]"]) + rest, part

    def copy(self, index: int, member: Type) -> str:
        path, part = self.path(member)
        source, target = self.random.choice(["u", "r"]), self.random.choice(["w", "x"])
        name = f"m{index}"
        return self.random.choice([
            f"{target}.{name}{path} = {source}.{name}{path};\n",
            f"{{ {member.name}{member.suffix} t = u.{name}; t{path} = r.{name}{path}; "
            f"{target}.{name} = t; }}\n",
            f"s.{name}{path} = {source}.{name}{path}; {target}.{name}{path} = s.{name}{path};\n",
        ])

    def shader(self, layouts: list[str]) -> str:
        members = [self.type(2) for _ in range(10)]
        majors = ["", "", "layout(row_major) "]
        blocks = "".join(
            f"layout({layout}, binding = {binding}) {kind} B{name} "
            f"{{ {self.declare(members, majors)} }} {name};\n"
            for binding, (layout, kind, name)
            in enumerate(zip(layouts, ["uniform", "buffer", "buffer", "buffer"], "urwx")))
        copies = "".join(self.copy(i, member) for i, member in enumerate(members)
                         for _ in range(3))
        return ("#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n"
                "#extension GL_EXT_scalar_block_layout : enable\nlayout(local_size_x = 1) in;\n"
                f"{''.join(self.structs)}{blocks}"
                f"struct All {{ {self.declare(members, [''])} }};\nshared All s;\n"
                f"void main() {{\nuint zero = gl_GlobalInvocationID.x;\n{copies}}}\n")


def run(command: Path, module: Path, folder: Path) -> bytes:
    options = [word for binding in range(4) for word in ("--load", f"{binding}={folder}/{binding}")]
    check_call(command, "run", module, "--target=interp", "--self-check", *options,
               "--save", f"2={folder}/first", "--save", f"3={folder}/second")
    return (folder / "first").read_bytes() + (folder / "second").read_bytes()


def check(command: Path, folder: Path, seed: int) -> bool:
    is_scalar = seed % 4 == 3
    environment = ENVIRONMENTS[(seed + seed // 4) % 2]
    generator = Generator(seed)
    source = folder / f"{'scalar' if is_scalar else 'standard'}{seed}.comp"
    source.write_text(generator.shader(["scalar"] * 4 if is_scalar
                                       else ["std140", "std430", "std140", "std430"]))
    for binding in range(4):
        # No byte is large enough to make a NaN, whose bits a copy need not keep.
        (folder / str(binding)).write_bytes(
            bytes(byte & 0x3f for byte in generator.random.randbytes(BUFFER_SIZE)))

    module = compile_glsl(source, environment)
    expected = run(command, module, folder)
    problems = []
    for form in [module] if is_scalar else [module, optimise(module, "-O")]:
        patched = patch(command, form, "int64,fp64", environment)
        if wide_capabilities(patched) or run(command, patched, folder) != expected:
            problems.append(f"{patched.name} differs")
    # GLSL ES has no explicit offsets, so it can have only a block that is plain std140.
    if not is_scalar:
        check_call(command, "--emit=glsl", "--glsl-version=310 es", "--self-check",
                   uniform_block_alone(command, source, environment))
    print(f"seed {seed}:", "; ".join(problems) or "right", flush=True)
    return not problems


def uniform_block_alone(command: Path, source: Path, environment: str) -> Path:
    lines = source.read_text().partition("void main")[0].splitlines()
    reduced = source.with_name("uniform.comp")
    reduced.write_text("\n".join(line for line in lines if " buffer " not in line)
                       + "\nvoid main() { s.m0 = u.m0; }\n")
    return patch(command, compile_glsl(reduced, environment), "int64,fp64", environment)


def check_flattening(command: Path, folder: Path) -> None:
    """GLSL ES 3.00 has no arrays of arrays, so the new ones must be such as can be flattened."""
    source, flat = folder / "arrays.frag", folder / "flat.frag"
    source.write_text(ARRAYS)
    check_call(command, "--emit=spirv", source, "-o", source.with_suffix(".spv"))
    patched = patch(command, source.with_suffix(".spv"), "exact", "opengl4.5")
    check_call(command, "--target=webgl2", patched, "-o", flat)
    check_call("glslangValidator", flat)


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    arguments = parser.parse_args()
    need("glslangValidator", "spirv-opt", "spirv-val")
    with tempfile.TemporaryDirectory() as folder:
        check_flattening(arguments.command, Path(folder))
        return all([check(arguments.command, Path(folder), seed)
                    for seed in range(arguments.seeds)])


if __name__ == "__main__":
    sys.exit(not main())
