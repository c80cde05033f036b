"""What a software driver pays for a tile, when the shader itself costs next to nothing.

Each figure is one call of `gll_tiler_shade`, for `avx2` under `GLL_RELAXED`, into an `rgba8` tile
that stays in the cache. The gradient is one interpolated `vec4`. A small tile is one block of 4×2
pixels, so it shows the cost of the call and of [vectors in step](back-end.md#interleaving) that
have nothing to do. A call also reads the uniforms and the planes that its shader uses.
"""
import machine
from harness import Bench, Skip, fields, output

HEAD = "#version 450\nlayout(location = 0) out vec4 colour;\n"
SHADERS = {
    "constant": "void main() { colour = vec4(0.2, 0.4, 0.6, 1.0); }",
    "gradient": "layout(location = 0) in vec4 shade;\nvoid main() { colour = shade; }",
}
TILES = {"small_ns": "A small tile, ns", "full_ns": "64×64, null coverage, ns",
         "empty_ns": "64×64, nothing covered, ns"}


def run(bench: Bench) -> None:
    if not machine.has_feature("avx2"):
        raise Skip("needs a processor with AVX2")
    program = bench.peer("our_tiles", *bench.link_flags())
    rows = []
    for name, body in SHADERS.items():
        module = bench.spirv(bench.written(f"tile-{name}.frag", HEAD + body))
        for vectors in 1, 4:
            runs = [fields(output([program, module, str(vectors)], bench.libraries()))
                    for _ in range(bench.rounds)]
            rows.append([name, vectors, *(min(float(run[tile]) for run in runs) for tile in TILES)])
    bench.section.table(["Shader", "Vectors in step", *TILES.values()], rows)
