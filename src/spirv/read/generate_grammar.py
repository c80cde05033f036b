#!/usr/bin/env python3
"""Writes the tables of grammar.h from the machine-readable grammar in SPIRV-Headers.

Usage: generate_grammar.py spirv.core.grammar.json extinst.glsl.std.450.grammar.json OUTPUT.c
"""
import json
import sys
from typing import Any

DENSE_OPCODES = 404  # SPIRV_DENSE_OPCODES
MASK_BITS = 32
# Their operands name an id without using its value, or are read by code of their own.
WITHOUT_USES = {"OpName", "OpMemberName", "OpLine", "OpSource", "OpPhi", "OpSwitch",
                "OpSelectionMerge", "OpLoopMerge", "OpDecorate", "OpMemberDecorate",
                "OpDecorateId", "OpDecorateString", "OpMemberDecorateString"}
# So that a refusal names what shaders often ask for, even with older headers.
NEWER_NAMES = {"Capability": [(4473, "UntypedPointersKHR"), (5087, "QuadControlKHR"),
                              (5128, "DescriptorHeapEXT"), (6022, "CooperativeMatrixKHR"),
                              (6024, "ReplicatedCompositesEXT")]}


def id_mask(operands: list[dict[str, str]]) -> int:
    mask = 0
    for position, operand in enumerate(operands, start=1):
        kind = operand["kind"]
        onwards = (1 << MASK_BITS) - (1 << position)
        if kind == "ImageOperands":
            return mask | (onwards - (1 << position))
        if kind in ("LiteralString", "MemoryAccess"):  # what follows has no fixed position
            break
        if kind.startswith("Id") and kind != "IdResult":
            mask |= onwards if operand.get("quantifier") == "*" else 1 << position
    return mask


def opcode_row(instruction: dict[str, Any]) -> str:
    name = instruction["opname"]
    operands = instruction.get("operands", [])
    kinds = [operand["kind"] for operand in operands]
    ids = 0 if name in WITHOUT_USES else id_mask(operands)
    fewest = 1 + sum("quantifier" not in operand for operand in operands)
    result = kinds.index("IdResult") + 1 if "IdResult" in kinds else 0
    return f'{{"{name}", {ids:#x}, {instruction["opcode"]}, {fewest}, {result}}}'


def table(declaration: str, rows: list[str]) -> str:
    return f"const {declaration}[] = {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


def name_table(name: str, pairs: list[tuple[int, str]]) -> str:
    rows = [f'{{{number}, "{text}"}}' for number, text in pairs]
    return table(f"spirv_name gll_spirv_{name}", rows + ["{0, NULL}"])


def main(core_path: str, glsl_path: str, output_path: str) -> None:
    with open(core_path, encoding="utf-8") as file:
        core = json.load(file)
    with open(glsl_path, encoding="utf-8") as file:
        glsl = json.load(file)

    rows = {item["opcode"]: opcode_row(item) for item in reversed(core["instructions"])}
    opcodes = [rows.get(opcode, "{NULL, 0, 0, 1, 0}") for opcode in range(DENSE_OPCODES)]
    opcodes += [rows[opcode] for opcode in sorted(rows) if opcode >= DENSE_OPCODES]
    parts = ['#include "spirv/read/grammar.h"\n',
             table("spirv_opcode gll_spirv_opcodes", opcodes),
             f"const size_t gll_spirv_opcode_count = {len(opcodes)};\n",
             name_table("extended_names",
                        [(item["opcode"], item["opname"]) for item in glsl["instructions"]])]

    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    for name, kind in [("capability_names", "Capability"), ("built_in_names", "BuiltIn"),
                       ("storage_class_names", "StorageClass"), ("model_names", "ExecutionModel"),
                       ("image_format_names", "ImageFormat"), ("mode_names", "ExecutionMode"),
                       ("decoration_names", "Decoration"), ("scope_names", "Scope"),
                       ("memory_model_names", "MemoryModel"), ("rounding_names", "FPRoundingMode"),
                       ("memory_operand_names", "MemoryAccess"),
                       ("image_operand_names", "ImageOperands"),
                       ("semantics_names", "MemorySemantics")]:
        pairs = [(item["value"], item["enumerant"]) for item in kinds[kind]["enumerants"]]
        parts.append(name_table(name, pairs + NEWER_NAMES.get(kind, [])))
    with open(output_path, "w", encoding="utf-8") as file:
        file.write("\n".join(parts))


if __name__ == "__main__":
    main(*sys.argv[1:])
