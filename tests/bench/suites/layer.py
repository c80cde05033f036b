"""What the GL layer adds to llvmpipe's time to compile and link a shader that it rewrites.

Each program is built through the layer, and from the rewritten text without it, in 40 pairs a round
and with the driver's cache off. The figures are medians; the last moves by up to two points between
runs. The layer makes each built-in's polyfill once in a process, so the first shader to use one
costs more.
"""
import machine
from harness import GL_LAYER, Bench, Skip, fields, output

DRIVER = {
    "EGL_PLATFORM": "surfaceless", "LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "0",
    "MESA_SHADER_CACHE_DISABLE": "true",
    "MESA_EXTENSION_OVERRIDE":
        "-GL_ARB_gpu_shader5 -GL_MESA_shader_integer_functions -GL_ARB_shading_language_packing",
}
VERTEX = "#version 330\nin vec4 position;\nvoid main() { gl_Position = position; }\n"
HEADER = """#version 330
#extension GL_MESA_shader_integer_functions : require
#extension GL_ARB_shading_language_packing : require
#extension GL_INTEL_shader_integer_functions2 : require
uniform uvec4 u;
out uvec4 color;
"""
SEVERAL = """
    uvec4 high, low;
    umulExtended(color, u, high, low);
    vec4 scaled = ldexp(unpackUnorm4x8(high.x), findMSB(low));
    color = addSaturate(bitfieldReverse(color), uvec4(packHalf2x16(scaled.xy)));
"""
BODIES = {
    "one built-in": "color = uvec4(bitCount(u));",
    "seven built-ins": "color = u;" + SEVERAL,
    "one built-in, 200 other lines":
        "color = uvec4(bitCount(u));" +
        "".join(f"\n    color = color.yzwx * {2 * i + 3}u + (color >> u.x);" for i in range(200)),
}
PAIRS_PER_ROUND = 40
MOST_PAIRS = 1000  # of gl_compile.c


def run(bench: Bench) -> None:
    layer = bench.build / GL_LAYER
    if not layer.exists():
        raise Skip("needs the layer (Debian: libgl-dev, libegl-dev)")
    bench.section.peers += [machine.mesa("llvmpipe")]
    program = bench.peer("gl_compile", "-lEGL", "-lGL")
    layered = {**DRIVER, "LD_PRELOAD": str(layer)}
    vertex, trivial, original, rewritten = (
        bench.file(f"layer-{name}.glsl") for name in ("vertex", "trivial", "original", "rewritten"))
    vertex.write_text(VERTEX)
    trivial.write_text("#version 330\nvoid main() {}\n")

    rows = []
    for name, body in BODIES.items():
        original.write_text(f"{HEADER}void main() {{\n    {body}\n}}\n")
        log = output([program, vertex, original, trivial, "1"],
                     {**layered, "GLSL_LOWER_DEBUG": "source"})
        rewritten.write_text(log[log.index("#version"):log.rindex("}") + 1])
        pairs = str(min(PAIRS_PER_ROUND * bench.rounds, MOST_PAIRS))
        times = fields(output([program, vertex, original, rewritten, pairs], layered))
        rows.append((name, int(times["direct_us"]), int(times["source_us"]),
                     100 * (float(times["ratio"]) - 1)))
    bench.section.table(
        ["Shader", "The driver alone, µs", "The layer's `glShaderSource`, µs", "Added, %"], rows)
    bench.section.figure("Time added, at worst, %", max(row[3] for row in rows), at_most=5)
