/* Shades a triangle with a gradient as one tile, and prints the picture. */
#include <glsl-lower/glsl-lower.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 48, HEIGHT = 12 };

static const char SHADER[] = "(declare (shader_in) float shade)\n"
                             "(declare (shader_out) float colour)\n"
                             "(function main (signature void (parameters)\n"
                             "  ((assign (x) (var_ref colour) (var_ref shade)))))\n";

static gll_status compile(const gll_shader *shader, gll_program **program, gll_error *error)
{
    gll_tile_state state = {sizeof state, .colours = {"r8"}};
    gll_options options = {sizeof options, .tiles = &state};
    return gll_program_compile(shader, &options, program, error);
}

static gll_status shade_triangle(gll_tiler *tiler, gll_error *error)
{
    const struct {
        gll_position position;
        float shade;
    } planes[3] = {
        {{.x = 0, .y = 0, .inverse_w = 1}, 0}, /* at the picture's corner */
        {.shade = 1.0f / WIDTH},               /* a step along x */
        {.shade = 0},                          /* a step along y */
    };
    uint64_t coverage[HEIGHT];
    for (int y = 0; y < HEIGHT; y++)
        coverage[y] = (UINT64_C(1) << 4 * (y + 1)) - 1;
    return gll_tiler_shade(tiler, &(gll_tile){0, 0, WIDTH, HEIGHT, coverage, planes}, error);
}

static gll_status draw(const gll_program *program, gll_buffer pixels, gll_error *error)
{
    gll_program_info info = {.size = sizeof info};
    gll_program_get_info(program, &info);
    gll_buffer workspace = {malloc(info.workspace_bytes), info.workspace_bytes};
    gll_draw picture = {sizeof picture, WIDTH, HEIGHT, .colours[0].memory = pixels};
    gll_tiler *tiler;
    gll_status status = gll_tiler_start(program, &picture, workspace, &tiler, error);
    if (status == GLL_OK)
        status = shade_triangle(tiler, error);
    free(workspace.data);
    return status;
}

int main(void)
{
    static uint8_t pixels[HEIGHT][WIDTH];
    gll_error error = {.size = sizeof error};
    gll_shader *shader;
    gll_program *program = NULL;
    gll_status status = gll_shader_read(SHADER, sizeof SHADER - 1, NULL, &shader, &error);
    if (status == GLL_OK)
        status = compile(shader, &program, &error);
    if (status == GLL_OK)
        status = draw(program, (gll_buffer){pixels, sizeof pixels}, &error);
    gll_program_free(program);
    gll_shader_free(shader);
    if (status != GLL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            putchar(pixels[y][x] ? ".:o#"[pixels[y][x] / 64] : ' ');
        putchar('\n');
    }
    return 0;
}
