"""AMD's code object manager must read our code objects, and our example must build against AMD's
runtime."""

import ctypes
import ctypes.util
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from code_objects import CROWDED, FEATURES, PLAIN, bindings, compile_for, spirv, stats
from tools import ROOT, main, output, sections

LIBRARY = ctypes.util.find_library("amd_comgr")
Handle = ctypes.c_uint64  # each of comgr's structs is one such word
EXECUTABLE = 8
STRING, MAP = 1, 2
SYMBOL_TYPE, SYMBOL_SIZE, OBJECT, FUNCTION = 2, 3, 1, 2


def call(name: str, *arguments: Any) -> None:
    status = getattr(ctypes.CDLL(LIBRARY), "amd_comgr_" + name)(*arguments)
    if status:
        raise AssertionError(f"amd_comgr_{name} gives {status}")


def get(name: str, *arguments: Any) -> Handle:
    result = Handle()
    call(name, *arguments, ctypes.byref(result))
    return result


def get_string(name: str, owner: Handle) -> str:
    size = ctypes.c_size_t()
    call(name, owner, ctypes.byref(size), None)
    text = ctypes.create_string_buffer(size.value)
    call(name, owner, ctypes.byref(size), text)
    return text.value.decode()


def tree(node: Handle) -> Any:
    """comgr gives numbers as strings."""
    kind = get("get_metadata_kind", node).value
    if kind == STRING:
        return get_string("get_metadata_string", node)
    if kind != MAP:
        return [tree(get("index_list_metadata", node, ctypes.c_size_t(i)))
                for i in range(get("get_metadata_list_size", node).value)]
    entries = {}

    def add(key: int, value: int, _: None) -> int:
        entries[tree(Handle(key))] = tree(Handle(value))
        return 0
    call("iterate_map_metadata", node,
         ctypes.CFUNCTYPE(ctypes.c_int, Handle, Handle, ctypes.c_void_p)(add), None)
    return entries


def load(code_object: bytes) -> Handle:
    data = get("create_data", EXECUTABLE)
    call("set_data", data, ctypes.c_size_t(len(code_object)), code_object)
    return data


def argument(name: str, type_name: str, offset: int, size: int = 16) -> dict[str, str]:
    return {".name": name, ".type_name": type_name, ".offset": str(offset), ".size": str(size),
            ".value_kind": "by_value"}


class Comgr(unittest.TestCase):
    maxDiff = None

    def test_each_chip(self) -> None:
        shader = spirv(CROWDED)
        names = "In", "Out", "Third", "Fourth", "ANameOfMoreThanThirtyOneBytesInAll"
        for chip, features in FEATURES.items():
            code_object, figures = compile_for(chip, shader), stats(chip, shader)
            data, isa = load(code_object), f"amdgcn-amd-amdhsa--{chip}{features}"
            self.assertEqual(get_string("get_data_isa_name", data), isa)
            self.assertEqual(tree(get("get_data_metadata", data)), {
                "amdhsa.version": ["1", "1"],
                "amdhsa.target": isa,
                "amdhsa.kernels": [{
                    ".name": "gll_main", ".symbol": "gll_main.kd", ".wavefront_size": "64",
                    ".kernarg_segment_size": "112", ".kernarg_segment_align": "16",
                    ".group_segment_fixed_size": "576", ".private_segment_fixed_size": "400",
                    ".sgpr_count": str(figures["sgprs"]), ".vgpr_count": str(figures["vgprs"]),
                    ".reqd_workgroup_size": ["8", "6", "3"], ".max_flat_workgroup_size": "144",
                    ".args": [argument("gl_NumWorkGroups", "uvec3", 0, 12)] + [
                        argument(names[binding], f"buffer set=0 binding={binding}", 32 + 16 * slot)
                        for slot, binding in enumerate(bindings(code_object))]}]})
            for name, expected in [(b"gll_main.kd", [OBJECT, 64]),
                                   (b"gll_main", [FUNCTION, len(sections(code_object)[".text"])])]:
                symbol = get("symbol_lookup", data, name)
                self.assertEqual([get("symbol_get_info", symbol, what).value
                                  for what in (SYMBOL_TYPE, SYMBOL_SIZE)], expected)

    def test_names_stay_text(self) -> None:
        shader = spirv(PLAIN.replace("Out", "x" * 11))
        for name in b'"\n- .a: [1]', "größe_π".encode().ljust(11), b"\xa5.name\xc0\xff\x81\xdb_":
            data = load(compile_for("gfx900", shader.replace(b"x" * 11, name)))
            (kernel,) = tree(get("get_data_metadata", data))["amdhsa.kernels"]
            self.assertCountEqual([entry[".name"] for entry in kernel[".args"]],
                                  ["gl_NumWorkGroups", name.decode(errors="replace"), "In"])

    @unittest.skipUnless(Path("/usr/include/hsa/hsa.h").exists(), "needs libhsa-runtime-dev")
    def test_the_example_builds(self) -> None:
        example = ROOT / "examples/hsa"
        data = load(compile_for("gfx906", spirv((example / "square.comp").read_text())))
        (kernel,) = tree(get("get_data_metadata", data))["amdhsa.kernels"]
        self.assertEqual(kernel[".args"][1:], [argument("Numbers", "buffer set=0 binding=0", 32)])
        with tempfile.TemporaryDirectory() as folder:
            output("cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                   example / "launch.c", "-lhsa-runtime64", "-o", f"{folder}/launch")


if __name__ == "__main__":
    if not LIBRARY:
        print("skipped: needs libamd-comgr-dev")
        sys.exit(77)
    main()
