/* The application: describes a torus above a floor, and writes the picture as a PPM.
 *
 *     glsl-lower --emit=spirv torus.vert -o vert.spv
 *     glsl-lower --emit=spirv torus.frag -o frag.spv
 *     torus-demo vert.spv frag.spv > torus.ppm
 */
#include "draw.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 720, HEIGHT = 360, TEXTURE_SIZE = 128, MOST_SHADER_BYTES = 1 << 16 };
enum { MOST_STEPS = 64, MOST_VERTICES = 2 * (MOST_STEPS + 1) * (MOST_STEPS + 1) };

typedef struct mesh {
    vertex vertices[MOST_VERTICES];
    uint32_t indices[6 * MOST_VERTICES];
    uint32_t vertex_count, index_count;
} mesh;

/* The block Scene, as std140 lays it out. */
typedef struct scene {
    float world_to_clip[4][4];
    float eye[4];
    float sun[4];
} scene;

/* A surface gives a position, a normal and a place in the texture for u and v from 0 to 1. */
typedef vertex surface(float u, float v);

/* Leans a vector of the upright torus back, and turns it aside. */
static void tilt(float *vector)
{
    float y = 0.6f * vector[1] + 0.8f * vector[2], z = 0.6f * vector[2] - 0.8f * vector[1];
    float x = vector[0];
    vector[0] = 0.96f * x - 0.28f * y;
    vector[1] = 0.96f * y + 0.28f * x;
    vector[2] = z;
}

static vertex on_torus(float u, float v)
{
    const float turn = 6.2831853f, thickness = 0.42f;
    float x = cosf(turn * u), y = sinf(turn * u), out = cosf(turn * v), up = sinf(turn * v);
    float radius = 1 + thickness * out;
    vertex point = {{
        {radius * x, radius * y, thickness * up},
        {out * x, out * y, up},
        {12 * u, 5 * v},
    }};
    tilt(point.attributes[0]);
    tilt(point.attributes[1]);
    return point;
}

static vertex on_floor(float u, float v)
{
    return (vertex){{{48 * u - 24, -1.3f, 2 - 26 * v}, {0, 1, 0}, {48 * u, 26 * v}}};
}

static void add_surface(mesh *m, surface *point_at, uint32_t steps)
{
    for (uint32_t row = 0; row <= steps; row++) {
        for (uint32_t column = 0; column <= steps; column++) {
            uint32_t here = m->vertex_count++, above = here + steps + 1;
            m->vertices[here] = point_at((float)column / (float)steps, (float)row / (float)steps);
            uint32_t cell[6] = {here, here + 1, above + 1, here, above + 1, above};
            for (int i = 0; i < 6 && row < steps && column < steps; i++)
                m->indices[m->index_count++] = cell[i];
        }
    }
}

/* A glazed tile: a ring and a diamond, with grout around them. */
static colour glaze_at(int column, int row)
{
    const colour grout = {{40, 44, 60, 255}}, blue = {{30, 100, 180, 255}};
    const colour gold = {{245, 170, 50, 255}}, white = {{240, 235, 220, 255}};
    float x = fabsf(((float)column + 0.5f) / TEXTURE_SIZE - 0.5f);
    float y = fabsf(((float)row + 0.5f) / TEXTURE_SIZE - 0.5f);
    if (fmaxf(x, y) > 0.48f)
        return grout;
    if (x + y < 0.2f)
        return gold;
    return fabsf(hypotf(x, y) - 0.35f) < 0.07f ? white : blue;
}

/* The eye looks down a little, at the origin. */
static scene set_scene(void)
{
    const float sine = 0.28f, cosine = 0.96f, distance = 4.2f, zoom = 2.6f, near = 0.5f;
    return (scene){
        .world_to_clip = {{zoom * HEIGHT / WIDTH, 0, 0, 0},
                          {0, zoom * cosine, -sine, -sine},
                          {0, -zoom * sine, -cosine, -cosine},
                          {0, 0, distance - 2 * near, distance}},
        .eye = {0, distance * sine, distance * cosine},
        .sun = {-0.48f, 0.64f, 0.6f},
    };
}

static blob read_file(const char *path, char *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t size = fread(bytes, 1, MOST_SHADER_BYTES, file);
    fclose(file);
    return (blob){bytes, size};
}

static bool write_ppm(image picture)
{
    printf("P6\n%u %u\n255\n", picture.width, picture.height);
    for (size_t row = picture.height; row-- > 0;)
        for (size_t column = 0; column < picture.width; column++)
            fwrite(&picture.pixels[row * picture.width + column], 1, 3, stdout);
    return fflush(stdout) == 0 && !ferror(stdout);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: torus-demo VERTEX-SHADER FRAGMENT-SHADER > torus.ppm\n", stderr);
        return 2;
    }
    static char shaders[2][MOST_SHADER_BYTES];
    static colour texels[TEXTURE_SIZE * TEXTURE_SIZE], pixels[WIDTH * HEIGHT];
    static mesh m;
    add_surface(&m, on_torus, MOST_STEPS);
    add_surface(&m, on_floor, 1);
    for (int i = 0; i < TEXTURE_SIZE * TEXTURE_SIZE; i++)
        texels[i] = glaze_at(i % TEXTURE_SIZE, i / TEXTURE_SIZE);
    scene uniforms = set_scene();

    draw_call call = {
        .vertex_shader = read_file(argv[1], shaders[0]),
        .fragment_shader = read_file(argv[2], shaders[1]),
        .uniforms = {&uniforms, sizeof uniforms},
        .texture = {TEXTURE_SIZE, TEXTURE_SIZE, texels},
        .vertices = m.vertices,
        .vertex_count = m.vertex_count,
        .indices = m.indices,
        .triangle_count = m.index_count / 3,
        .background = {{16, 20, 32, 255}},
    };
    image picture = {WIDTH, HEIGHT, pixels};
    draw(&call, picture);
    return !write_ppm(picture);
}
