"""The size of the libraries, stripped.

The core has the readers of IR text and SPIR-V, every pass, both writers, the interpreter and all
targets. Unwind tables stay in. Libraries that each one links, such as talloc, are not counted.
"""
from pathlib import Path

from harness import GL_LAYER, VULKAN_LAYER, Bench, need, output

CORE = "src/libglsl-lower.so"
OTHERS = {
    "The Vulkan layer": VULKAN_LAYER,
    "The GL layer": GL_LAYER,
    "The adapters, which read GLSL": "src/source/glslang/libglsl-lower-adapters.so",
    "The AMDGPU simulator": "src/backend/amdgpu/sim/libglsl-lower-simulator.so",
}


def megabytes(bench: Bench, library: Path) -> float:
    stripped = bench.file("stripped.so")
    output([need("strip"), "-o", stripped, library])
    return stripped.stat().st_size / 1e6


def run(bench: Bench) -> None:
    bench.section.rounds = None
    bench.section.figure("The core, MB", megabytes(bench, bench.build / CORE), at_most=2)
    for name, library in OTHERS.items():
        if (bench.build / library).exists():
            bench.section.figure(f"{name}, MB", megabytes(bench, bench.build / library))
