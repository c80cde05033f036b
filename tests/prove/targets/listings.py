"""The AMDGPU sequences that code selects, and no row: each is read back from the assembly of a
shader `r = f(x, y)`, as one term from the loads to the store. Of an address, only the descriptor
and the constant offset are looked at."""
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator, NamedTuple

from rules.meanings import Meaning
from rules.queries import Rule, Term
from targets import terms
from targets.amdgpu import GCN, GcnQuery, low_bits
from targets.terms import field, half_of, literal

TARGETS = ["gfx6", "gfx8", "gfx9"]
INPUTS = {"s[0:3]": "x", "s[4:7]": "y"}
MODIFIERS = {"clamp", "src0_sel", "src1_sel", "dst_sel", "dst_unused"}
ACCESS = re.compile(r"buffer_(load|store)_(s?)u?(short|dword)(x2)?(_d16_hi)?")


class Case(NamedTuple):
    types: tuple[str, ...]  # of r, x and y
    expression: str
    meaning: Meaning


def apply(result: str, operation: str, operands: str = "xy") -> str:
    return f"(expression {result} {operation} {' '.join(f'(var_ref {v})' for v in operands)})"


def cases() -> Iterator[tuple[str, Case]]:
    for name in terms.SATURATING:
        signed, operation = name[0] == "i", name[1:] + "_sat"
        short = f"(concat #x0000 {terms.saturated(name, 16)})"
        for kind, meaning in (
                (("uint16_t", "int16_t")[signed], Meaning("WW", "W", short)),
                (("u16vec2", "i16vec2")[signed], Meaning("WW", "W", terms.saturated_pair(name))),
                (("uint", "int")[signed], Meaning("WW", "W", terms.saturated(name, 32))),
                (("uint64_t", "int64_t")[signed], Meaning("QQ", "Q", terms.saturated(name, 64)))):
            yield f"{operation}({kind})", Case((kind,) * 3, apply(kind, operation), meaning)

    for low, high, value in (
            ("+", "carry", "(bvadd ((_ zero_extend 32) {0}) ((_ zero_extend 32) {1}))"),
            ("-", "borrow", "(concat (ite (bvult {0} {1}) #x00000001 #x00000000) (bvsub {0} {1}))"),
            ("*", "imul_high", f"(concat {GCN['v_mul_hi_u32'].value} (bvmul {{0}} {{1}}))")):
        both = f"(expression uvec2 vector {apply('uint', low)} {apply('uint', high)})"
        yield f"{low} and {high}", Case(("uvec2", "uint", "uint"), both, Meaning("WW", "Q", value))

    for kind, operation, function in (("uint64_t", "+", "bvadd"), ("uint64_t", "-", "bvsub")):
        yield f"{operation}({kind})", Case((kind,) * 3, apply(kind, operation),
                                           Meaning("QQ", "Q", f"({function} {{0}} {{1}})"))
    for kind, function in ("uint64_t", "bvult"), ("int64_t", "bvslt"):
        yield f"<({kind})", Case(
            ("int", kind, kind), f"(expression int b2i {apply('bool', '<')})",
            Meaning("QQ", "W", f"(ite ({function} {{0}} {{1}}) #x00000001 #x00000000)"))
    for kind, operation, function in (("uint64_t", "<<", "bvshl"), ("uint64_t", ">>", "bvlshr"),
                                      ("int64_t", ">>", "bvashr")):
        yield f"{operation}({kind})", Case((kind, kind, "uint"), apply(kind, operation), Meaning(
            "QW", "Q", f"({function} {{0}} {low_bits('{1}', 32, 64)})", "(bvult {1} #x00000040)"))

    for kind, width in ("float", 32), ("double", 64):
        for operation, result, name in ("frexp_sig", kind, "mant"), ("frexp_exp", "int", "exp_i32"):
            yield f"{operation}({kind})", Case((result, kind), apply(result, operation, "x"),
                                               GCN[f"v_frexp_{name}_f{width}"])


CASES = dict(cases())


class ListingQuery(GcnQuery):
    MEANINGS = GcnQuery.MEANINGS | {name: case.meaning for name, case in CASES.items()}


def registers_of(operand: str) -> list[str]:
    pair = re.fullmatch(r"([sv])\[(\d+):(\d+)\]", operand)
    if pair:
        return [f"{pair[1]}{number}" for number in range(int(pair[2]), int(pair[3]) + 1)]
    return ["vcc_lo", "vcc_hi"] if operand == "vcc" else [operand]


class Wave:
    """Runs straight code on terms. What no instruction has written is a free variable."""

    def __init__(self, target: str, case: Case) -> None:
        self.target = target
        self.kinds = dict(zip("xy", case.meaning.operands))
        self.output = f"s[{4 * len(self.kinds)}:{4 * len(self.kinds) + 3}]"
        self.registers: dict[str, Term] = {}
        self.stored = [literal(0), literal(0)]

    def read(self, operand: str, kind: str, part: str = "DWORD") -> Term:
        if operand == "exec" or (kind == "B" and operand == "0"):
            return ["literal", 1, int(operand == "exec")]
        if re.fullmatch(r"-?\d+|0x\w+", operand):
            return ["literal", 3, int(operand) % 2 ** 64] if kind in "QD" else literal(
                int(operand, 0))
        names = registers_of(re.sub(r"sext\((.*)\)", r"\1", operand))
        if not re.fullmatch(r"[sv]\d+|vcc_lo", names[0]):
            raise ValueError(f"the operand {operand} has no meaning here")
        words = [self.registers.get(name, ["variable", name]) for name in names]
        if kind == "B" and words[0] != words[1]:
            raise ValueError(f"{operand} holds no mask")
        if part != "DWORD":
            width = 8 if part.startswith("BYTE") else 16
            return field(words[0], width * int(part[-1]), width, operand.startswith("sext"))
        return ["dpack", *words] if kind in "QD" else words[0]

    def write(self, operand: str, value: Term, kind: str) -> None:
        for index, name in enumerate(registers_of(operand)):
            self.registers[name] = half_of(value, index) if kind in "QD" else value

    def access(self, form: re.Match[str], operands: list[str], offset: int) -> None:
        is_load, is_short, is_high = form[1] == "load", form[3] == "short", bool(form[5])
        if not is_load and operands[2] != self.output:
            raise ValueError(f"a store goes to {operands[2]}, which is not the result")
        for index, name in enumerate(registers_of(operands[0]), offset // 4):
            held = self.read(name, "W")
            if is_load:
                value: Term = ["variable", INPUTS[operands[2]]]
                value = half_of(value, index) if self.kinds[value[1]] in "QD" else value
                value = field(value, offset % 4 * 8, 16, bool(form[2])) if is_short else value
                self.registers[name] = ["pack_halves", held, value] if is_high else value
            elif is_short:
                halves = [field(self.stored[index], at, 16) for at in (0, 16)]
                halves[offset % 4 // 2] = field(held, 16 * is_high, 16)
                self.stored[index] = ["pack_halves", *halves]
            else:
                self.stored[index] = held

    def compute(self, name: str, operands: list[str], modifiers: dict[str, str]) -> None:
        # gfx6 has no SDWA, and its integer instructions ignore the clamp.
        if modifiers.keys() - (set() if self.target == "gfx6" else MODIFIERS):
            raise ValueError(f"a modifier of {name} has no meaning on {self.target}")
        if self.target != "gfx9":
            name = re.sub(r"(v_(add|sub)[a-z]*)_[iu]32", r"\1_co_u32", name)
        full_name = name + " clamp" * ("clamp" in modifiers)
        full_name += " gfx6" * (f"{name} {self.target}" in GCN)
        meaning = GCN[full_name]
        results, sources = operands[:-len(meaning.operands)], operands[-len(meaning.operands):]
        values = [self.read(source, kind, modifiers.get(f"src{index}_sel", "DWORD"))
                  for index, (source, kind) in enumerate(zip(sources, meaning.operands))]
        result: Term = [full_name, *values]
        if modifiers.get("dst_sel", "DWORD") != "DWORD":
            assert (modifiers["dst_sel"], modifiers["dst_unused"]) == ("WORD_1", "UNUSED_PRESERVE")
            result = ["pack_halves", self.read(results[0], "W"), result]
        elif name in ("v_add_i16", "v_sub_i16"):
            result = ["bit_select", literal(0xffff), result, self.read(results[0], "W")]
        self.write(results[0], result, meaning.result)
        for mask in results[1:]:
            self.write(mask, [name + " carry", *values], "B")

    def run(self, line: str) -> None:
        name, *words = line.replace(",", "").split()
        modifiers = dict(word.partition(":")[::2] for word in words
                         if re.match(r"[a-z_0-9]+:|clamp|offen", word))
        operands = words[:len(words) - len(modifiers)]
        if form := ACCESS.fullmatch(name):
            self.access(form, operands, int(modifiers.get("offset", 0)))
        elif name not in ("s_waitcnt", "s_nop", "s_endpgm"):
            self.compute(re.sub(r"_e32|_e64|_sdwa|(?<=s_mov)k", "", name).replace(
                "s_mov_i32", "s_mov_b32"), operands, modifiers)


def shader_of(case: Case) -> str:
    result, *inputs = case.types
    return "".join(f"(declare (shader_in) {kind} {name})" for name, kind in zip("xy", inputs)) + (
        f"(declare (shader_out) {result} r) (function main (signature void (parameters) "
        f"((assign ({'xy' if 'vec' in result else 'x'}) (var_ref r) {case.expression}))))")


def rule_of(target: str, name: str, listing: str) -> Rule:
    wave = Wave(target, CASES[name])
    for line in listing.strip().splitlines():
        wave.run(line)
    match = [name, *(["variable", operand] for operand in wave.kinds)]
    give = ["dpack", *wave.stored] if CASES[name].meaning.result in "QD" else wave.stored[0]
    return {"table": target, "name": name, "match": match, "give": give}


def rules(build: Path) -> Iterator[Rule]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{index}.ir") for index in range(len(CASES))]
        for path, case in zip(paths, CASES.values()):
            path.write_text(shader_of(case))
        outputs = [subprocess.check_output([build / "glsl-lower", f"--target={target}", *paths],
                                           text=True) for target in TARGETS]
    for target, output in zip(TARGETS, outputs):
        for name, listing in zip(CASES, output.split("gll_main:")[1:], strict=True):
            yield rule_of(target, name, listing[:listing.index(".size")])
