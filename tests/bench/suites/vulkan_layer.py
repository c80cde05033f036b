"""The Vulkan layer's own share of making a pipeline on SwiftShader.

The layer works in vkCreateShaderModule, where SwiftShader only copies, so all of that call is
counted as the layer's. A pipeline that sets constants has its module lowered a second time.
"""
from pathlib import Path

from harness import KERNELS, Bench, Skip, fields, output, table

LAYER = "src/layer/vulkan/libVkLayer_glsl_lower.so"
DRIVER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
ONE_LINE = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data {{ {0} x[]; }};
void main() {{ uint i = gl_GlobalInvocationID.x; x[i] = x[i] * x[i] + {0}(3); }}
"""


def run(bench: Bench) -> None:
    if LAYER not in (bench.build / "build.ninja").read_text() or not DRIVER.exists():
        raise Skip("needs the layer and SwiftShader (Debian: libvulkan-dev, chromium-common)")
    output(["ninja", "-C", bench.build, LAYER])
    program = bench.peer("vulkan_pipeline", "-lvulkan")
    environment = {"VK_ICD_FILENAMES": str(DRIVER),
                   "VK_LAYER_PATH": str((bench.build / LAYER).parent),
                   "VK_INSTANCE_LAYERS": "VK_LAYER_GLSL_LOWER_features"}
    sources = {name: KERNELS / f"{name}.comp" for name in ("philox", "hash64", "mandelbrot64")}
    for scalar in ("double", "uint64_t", "float16_t", "uint8_t"):
        source = sources[f"one line of {scalar}"] = bench.file(f"one-{scalar}.comp")
        source.write_text(ONE_LINE.format(scalar))

    rows = []
    for name, source in sources.items():
        times = fields(output([program, bench.spirv(source), str(bench.rounds)], environment))
        ours, driver = float(times["module_ms"]), float(times["pipeline_ms"])
        rows.append((name, ours, driver, 100 * ours / (ours + driver)))
    table(["Shader", "The layer, ms", "The driver, ms", "Share, %"], rows)
    bench.goal("the layer's largest share, in percent", max(row[3] for row in rows), at_most=5)
