"""The Vulkan layer's own share of making a pipeline on SwiftShader.

The layer works in `vkCreateShaderModule`, where SwiftShader only copies, so all of that call is
counted as the layer's. `philox` needs no lowering, and passes through. A pipeline that sets
constants pays the layer's time once more. For what a long shader with doubles costs the driver, see
[fft](#fft).
"""
import machine
from harness import KERNELS, SWIFTSHADER, VULKAN_LAYER, Bench, Skip, fields, output

ONE_LINE = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data {{ {0} x[]; }};
void main() {{ uint i = gl_GlobalInvocationID.x; x[i] = x[i] * x[i] + {0}(3); }}
"""


def run(bench: Bench) -> None:
    layer = bench.build / VULKAN_LAYER
    if not layer.exists() or not SWIFTSHADER.exists():
        raise Skip("needs the layer and SwiftShader (Debian: libvulkan-dev, chromium-common)")
    bench.section.peers += [machine.swiftshader()]
    program = bench.peer("vulkan_pipeline", "-lvulkan")
    environment = {"VK_ICD_FILENAMES": str(SWIFTSHADER), "VK_LAYER_PATH": str(layer.parent),
                   "VK_INSTANCE_LAYERS": "VK_LAYER_GLSL_LOWER_features"}
    sources = {name: KERNELS / f"{name}.comp" for name in ("philox", "hash64", "mandelbrot64")}
    for scalar in ("double", "uint64_t", "float16_t", "uint8_t"):
        sources[f"one line of `{scalar}`"] = bench.written(f"one-{scalar}.comp",
                                                           ONE_LINE.format(scalar))

    rows = []
    for name, source in sources.items():
        times = fields(output([program, bench.spirv(source), str(bench.rounds)], environment))
        ours, driver = float(times["module_ms"]), float(times["pipeline_ms"])
        rows.append((name, ours, driver, 100 * ours / (ours + driver)))
    bench.section.table(["Shader", "The layer, ms", "The driver, ms", "Share, %"], rows)
    bench.section.figure("The layer's share, at worst, %", max(row[3] for row in rows), at_most=5)
