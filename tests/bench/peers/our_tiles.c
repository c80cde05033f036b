/* Times gll_tiler_shade on avx2, for a small tile, a full one and one with nothing covered. The
 * shader may have one input, a vec4.
 *
 * Usage: our_tiles MODULE VECTORS_IN_STEP
 */
#include "glsl-lower/tile.h"
#include "peer.h"

#include <math.h>

enum { SIDE = GLL_MAX_TILE_SIZE, CALLS = 2000, RUNS = 10 };

static uint32_t pixels[SIDE][SIDE];

static gll_program *compile(const char *path, uint32_t vectors)
{
    gll_tile_state state = {sizeof state, .colours = {"rgba8"}};
    gll_options options = {.size = sizeof options,
                           .target = "avx2",
                           .flags = GLL_RELAXED,
                           .tiles = &state,
                           .interleave = vectors};
    size_t size;
    void *bytes = read_file(path, &size);
    gll_error error = {.size = sizeof error};
    gll_shader *shader = NULL;
    gll_program *program = NULL;
    if (gll_shader_read(bytes, size, &options, &shader, &error) != GLL_OK ||
        gll_program_compile(shader, &options, &program, &error) != GLL_OK)
        die("%s: %s", path, error.message);
    gll_shader_free(shader);
    free(bytes);
    return program;
}

static double call_ns(gll_tiler *tiler, gll_tile tile)
{
    gll_error error = {.size = sizeof error};
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = cpu_ms();
        for (int call = 0; call < CALLS; call++) {
            if (gll_tiler_shade(tiler, &tile, &error) != GLL_OK)
                die("%s", error.message);
        }
        best = min_ms(best, cpu_ms() - start);
    }
    return best * 1e6 / CALLS;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        die("usage: %s module vectors", argv[0]);
    gll_program *program = compile(argv[1], (uint32_t)strtoul(argv[2], NULL, 10));
    gll_program_info info = {.size = sizeof info};
    gll_program_get_info(program, &info);

    gll_buffer workspace = {allocate(info.workspace_bytes), info.workspace_bytes};
    gll_draw draw = {sizeof draw, SIDE, SIDE, .colours[0].memory = {pixels, sizeof pixels}};
    gll_error error = {.size = sizeof error};
    gll_tiler *tiler;
    if (gll_tiler_start(program, &draw, workspace, &tiler, &error) != GLL_OK)
        die("%s", error.message);

    /* Any steps will do. A shader with no input has shorter records, and ignores all but one. */
    const struct {
        gll_position position;
        float shade[4];
    } planes[3] = {{{.inverse_w = 1}, {0, 0, 0, 1}}, {.shade[0] = 0.01f}, {.shade[1] = 0.01f}};
    const uint64_t nothing[SIDE] = {0};
    double empty = call_ns(tiler, (gll_tile){0, 0, SIDE, SIDE, nothing, planes});
    double small = call_ns(tiler, (gll_tile){0, 0, 4, 2, NULL, planes});
    if (!pixels[1][3] || pixels[2][3])
        die("the wrong pixels were drawn");
    double full = call_ns(tiler, (gll_tile){0, 0, SIDE, SIDE, NULL, planes});
    printf("small_ns=%.1f full_ns=%.1f empty_ns=%.1f\n", small, full, empty);
    free(workspace.data);
    gll_program_free(program);
    return 0;
}
