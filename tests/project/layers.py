"""Usage: layers.py BUILD

Checks that includes point one way, that no files depend on each other in a circle, and that only
the arena uses talloc.
"""
import re
import sys
from pathlib import Path

from circles import circle_faults

SOURCE = Path(__file__).resolve().parents[2] / "src"

IR = ["util/", "ir/"]
DAG = IR + ["backend/code.h", "backend/dag/"]
MIR = DAG + ["backend/mir/"]

# What the files of each folder may include, besides their own folder and the public headers.
# The longest matching folder counts.
ALLOWED = {
    "util/": [],
    "ir/": IR,
    "glsl/": IR + ["glsl/"],
    "spirv/": IR + ["glsl/pass.h", "spirv/read/"],
    "spirv/read/": IR,
    "spirv/import/": IR + ["spirv/read/", "spirv/common.h", "spirv/operation.h",
                           "spirv/spirv.h", "spirv/tables.h"],
    "spirv/patch/": IR + ["glsl/", "spirv/read/", "spirv/write/",
                          "spirv/common.h", "spirv/operation.h",
                          "spirv/spirv.h"],
    "source/": IR,
    "source/polyfill/": IR + ["glsl/pass.h", "source/", "spirv/spirv.h"],
    "source/glslang/": ["util/", "source/scan.h", "spirv/read/"],
    "source/write/": IR + ["glsl/", "source/"],
    "source/prepare/": IR + ["glsl/", "source/language.h", "source/polyfill/gl_targets.h"],
    "spirv/write/": IR + ["glsl/", "spirv/read/", "spirv/common.h", "spirv/operation.h",
                          "spirv/tables.h"],
    "link/": IR + ["glsl/", "source/language.h", "source/write/"],
    "backend/": IR + ["glsl/pass.h"],
    "backend/dag/": DAG,
    "backend/dag/translate/": DAG + ["glsl/pass.h"],
    "backend/mir/": MIR,
    "backend/x86/": MIR,
    "backend/amdgpu/": MIR,
    "backend/amdgpu/sim/": IR,
    "api/": IR + ["glsl/", "spirv/spirv.h", "spirv/write/write.h", "source/", "link/",
                  "backend/backend.h"],
    "layer/": [],
    "layer/gl/": ["layer/report.h", "source/polyfill/rewrite.h"],
    "layer/vulkan/": ["layer/report.h"],
    "pipeline/": [],
    "cli/": ["pipeline/"],
}


def main() -> int:
    faults = list(circle_faults(Path(sys.argv[1]).resolve(), SOURCE))
    files = [path for path in sorted(SOURCE.rglob("*")) if path.suffix in (".c", ".h", ".cpp")]
    for path in files:
        name = path.relative_to(SOURCE).as_posix()
        folder = max((folder for folder in ALLOWED if name.startswith(folder)), key=len)
        text = path.read_text()
        for header in re.findall(r'#include "(.+)"', text):
            is_ours = (SOURCE / header).exists() or header.startswith("..")
            if is_ours and not header.startswith((folder, *ALLOWED[folder])):
                faults.append(f"{name} may not include {header}")
        if "<talloc.h>" in text and name != "util/arena.c":
            faults.append(f"{name} uses talloc")
    print("\n".join(faults) or f"{len(files)} files keep to their layers")
    return 1 if faults or not files else 0


if __name__ == "__main__":
    sys.exit(main())
