"""What the GL layer adds to llvmpipe's time to compile and link a shader that it rewrites."""
from harness import Bench, Skip, fields, output, table

LAYER = "src/layer/libglsl-lower-gl.so"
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
PAIRS_PER_ROUND = 20


def run(bench: Bench) -> None:
    layer = bench.build / LAYER
    if LAYER not in (bench.build / "build.ninja").read_text():
        raise Skip("needs the layer (Debian: libgl-dev, libegl-dev)")
    output(["ninja", "-C", bench.build, LAYER])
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
        pairs = str(PAIRS_PER_ROUND * bench.rounds)
        times = fields(output([program, vertex, original, rewritten, pairs], layered))
        rows.append((name, times["direct_us"], times["source_us"],
                     100 * (float(times["ratio"]) - 1)))
    table(["Shader", "Driver alone, µs", "The layer's glShaderSource, µs", "Added, %"], rows)
    bench.goal("most that the layer adds, in percent", max(row[3] for row in rows), at_most=5)
