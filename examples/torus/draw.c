/* A small software driver. A draw takes four steps:
 *
 *  1. The vertex shader runs as a program, over all the vertices at once.
 *  2. Set-up turns each triangle into corners in fixed point, and planes for the shader's inputs.
 *  3. Binning lists, for each square of the picture, the triangles that may touch it.
 *  4. Bin by bin, the triangles' coverage goes to the tile call, which does the rest.
 *
 * It has no clipping, so every vertex must be in front of the eye. Attributes and varyings are
 * floats or vectors of them, with a location each.
 */
#include "draw.h"

#include <glsl-lower/glsl-lower.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BIN_SIZE = GLL_MAX_TILE_SIZE,
    SUBPIXELS = 256,      /* corners are rounded to this fraction of a pixel */
    GUARD_BAND = 1 << 20, /* in pixels; within it, the edge functions cannot overflow */
    MOST_LOCATIONS = 16,
};

/* ---- State, errors and memory ---- */

static void require(bool holds, const char *message)
{
    if (!holds) {
        fprintf(stderr, "error: %s\n", message);
        exit(1);
    }
}

typedef struct allocation {
    struct allocation *earlier;
    max_align_t data[];
} allocation;

/* A program, its buffers by slot, and its inputs and outputs by location. */
typedef struct stage {
    gll_program *program;
    gll_program_info info;
    gll_buffer *buffers;
    gll_variable inputs[MOST_LOCATIONS], outputs[MOST_LOCATIONS]; /* `rows` is 0 if unused */
    gll_variable position;
} stage;

typedef struct bin_entry {
    struct bin_entry *next;
    const struct triangle *triangle;
} bin_entry;

typedef struct driver {
    const draw_call *call;
    image picture;
    stage vertex, fragment;
    bin_entry **bins; /* a list for each, in the order of drawing */
    int bin_columns, bin_rows;
    allocation *allocations;
    gll_error error;
} driver;

static void check(const driver *d, gll_status status)
{
    require(status == GLL_OK, d->error.message);
}

/* Zeros, which last until the draw ends. */
static gll_buffer allocate(driver *d, size_t size)
{
    allocation *block = calloc(1, sizeof *block + size);
    require(block, "out of memory");
    block->earlier = d->allocations;
    d->allocations = block;
    return (gll_buffer){block->data, size};
}

/* ---- Programs and their buffers ---- */

static gll_slot get_slot(const stage *s, uint32_t index)
{
    gll_slot slot = {.size = sizeof slot};
    gll_program_get_slot(s->program, index, &slot);
    return slot;
}

static void find_variables(stage *s)
{
    gll_variable variable = {.size = sizeof variable};
    for (uint32_t i = 0; gll_program_get_variable(s->program, i, &variable) == GLL_OK; i++) {
        gll_slot slot = get_slot(s, variable.slot);
        if (variable.built_in == GLL_BUILT_IN_Position)
            s->position = variable;
        else if (variable.location < 0 || variable.location >= MOST_LOCATIONS)
            continue;
        else if (slot.kind == GLL_SLOT_INPUT && !slot.is_idle_input)
            s->inputs[variable.location] = variable;
        else if (slot.kind == GLL_SLOT_OUTPUT)
            s->outputs[variable.location] = variable;
    }
}

/* With `tiles`, the code includes the loop over a tile's pixels. */
static void load_stage(driver *d, stage *s, blob spirv, const gll_tile_state *tiles)
{
    gll_options options = {.size = sizeof options, .flags = GLL_RELAXED, .tiles = tiles};
    gll_shader *shader;
    check(d, gll_shader_read(spirv.data, spirv.size, NULL, &shader, &d->error));
    check(d, gll_program_compile(shader, &options, &s->program, &d->error));
    gll_shader_free(shader);

    s->info.size = sizeof s->info;
    gll_program_get_info(s->program, &s->info);
    s->buffers = allocate(d, s->info.slot_count * sizeof *s->buffers).data;
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        if (get_slot(s, i).kind == GLL_SLOT_UNIFORM_BLOCK)
            s->buffers[i] = (gll_buffer){d->call->uniforms.data, d->call->uniforms.size};
    }
    find_variables(s);
}

/* Each texel is the mean of four in the level before. A side of 1 stays 1. */
static void shrink(image from, image to)
{
    for (size_t y = 0; y < to.height; y++) {
        const colour *low = &from.pixels[2 * y * from.width];
        const colour *high = from.height > 1 ? low + from.width : low;
        for (size_t x = 0; x < to.width; x++) {
            size_t left = 2 * x, right = left + (from.width > 1);
            for (int c = 0; c < 4; c++) {
                int sum = low[left].channels[c] + low[right].channels[c] + high[left].channels[c] +
                          high[right].channels[c];
                to.pixels[y * to.width + x].channels[c] = (uint8_t)((sum + 2) / 4);
            }
        }
    }
}

/* A texture is two buffers: its texels, and a layout that says where each level lies. Its format
 * and its sampler are in the code, and the options' defaults are the ones that we want. */
static void bind_texture(driver *d, stage *s)
{
    gll_texture_info info = {.size = sizeof info};
    if (gll_program_get_texture(s->program, 0, &info) != GLL_OK)
        return;
    image level = d->call->texture;
    s->buffers[info.layout_slot] = allocate(d, sizeof(gll_texture_layout));
    gll_texture_layout *layout = s->buffers[info.layout_slot].data;
    *layout = (gll_texture_layout){
        .width = level.width, .height = level.height, .level_count = GLL_MAX_TEXTURE_LEVELS};
    size_t bytes = gll_texture_pack(layout, info.format, info.dimension, 0);
    require(bytes, "the texture is too large");
    s->buffers[info.texel_slot] = allocate(d, bytes);

    colour *texels = s->buffers[info.texel_slot].data;
    memcpy(texels, level.pixels, sizeof *texels * level.width * level.height);
    for (uint32_t i = 1; i < layout->level_count; i++) {
        image next = {(level.width + 1) / 2, (level.height + 1) / 2,
                      texels + layout->levels[i].offset / sizeof *texels};
        shrink(level, next);
        level = next;
    }
}

/* ---- 1. Vertices ---- */

/* An input or an output has a value for each vertex. */
static float *value_at(const stage *s, const gll_variable *variable, size_t index)
{
    char *values = s->buffers[variable->slot].data;
    return (float *)(values + variable->offset + index * get_slot(s, variable->slot).stride);
}

static void shade_vertices(driver *d)
{
    stage *s = &d->vertex;
    uint32_t count = d->call->vertex_count;
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        gll_slot slot = get_slot(s, i);
        if (slot.kind == GLL_SLOT_INPUT || slot.kind == GLL_SLOT_OUTPUT)
            s->buffers[i] = allocate(d, (size_t)count * slot.stride);
    }
    for (int location = 0; location < MOST_ATTRIBUTES; location++) {
        const gll_variable *input = &s->inputs[location];
        for (uint32_t i = 0; input->rows && i < count; i++)
            memcpy(value_at(s, input, i), d->call->vertices[i].attributes[location],
                   input->rows * sizeof(float));
    }
    gll_dispatch dispatch = {.size = sizeof dispatch,
                             .buffers = s->buffers,
                             .buffer_count = s->info.slot_count,
                             .invocations = count};
    check(d, gll_program_run(s->program, &dispatch, &d->error));
}

/* ---- 2. Set-up ---- */

typedef struct corner {
    int64_t x, y; /* in subpixels */
    float z, inverse_w;
    uint32_t index;
} corner;

/* The pixels from (left, bottom) up to (right, top), which is not among them. */
typedef struct box {
    int left, bottom, right, top;
} box;

typedef struct triangle {
    corner corners[3];
    box bounds;
    float *planes; /* three records: the values at corner 0, their steps along x, and along y */
} triangle;

static corner project(const driver *d, uint32_t index)
{
    const float *clip = value_at(&d->vertex, &d->vertex.position, index);
    float inverse_w = 1 / clip[3];
    float x = (clip[0] * inverse_w + 1) / 2 * (float)d->picture.width;
    float y = (clip[1] * inverse_w + 1) / 2 * (float)d->picture.height;
    require(clip[3] > 0 && fabsf(x) < GUARD_BAND && fabsf(y) < GUARD_BAND,
            "a triangle needs clipping");
    return (corner){llrintf(x * SUBPIXELS), llrintf(y * SUBPIXELS), (clip[2] * inverse_w + 1) / 2,
                    inverse_w, index};
}

/* Twice the area of a, b and the point. It is positive if the point is to the left of a to b. */
static int64_t edge_function(const corner *a, const corner *b, int64_t x, int64_t y)
{
    return (b->x - a->x) * (y - a->y) - (b->y - a->y) * (x - a->x);
}

/* Fills in one float of each record, for a plane that has `first` at corner 0 and rises by so much
 * to the other two. */
static void set_plane(const driver *d, const triangle *t, size_t offset, float first,
                      float rise_to_1, float rise_to_2)
{
    const corner *c = t->corners;
    float scale = SUBPIXELS / (float)edge_function(&c[0], &c[1], c[2].x, c[2].y);
    float x1 = (float)(c[1].x - c[0].x), y1 = (float)(c[1].y - c[0].y);
    float x2 = (float)(c[2].x - c[0].x), y2 = (float)(c[2].y - c[0].y);
    float *plane = t->planes + offset / sizeof(float);
    size_t record = d->fragment.info.plane_bytes / sizeof(float);
    plane[0] = first;
    plane[record] = (rise_to_1 * y2 - rise_to_2 * y1) * scale;
    plane[2 * record] = (rise_to_2 * x1 - rise_to_1 * x2) * scale;
}

static void set_input_planes(const driver *d, const triangle *t, int location)
{
    const gll_variable *input = &d->fragment.inputs[location];
    const gll_variable *output = &d->vertex.outputs[location];
    require(output->rows >= input->rows, "the vertex shader lacks an output");
    bool has_perspective = input->interpolation != GLL_INTERPOLATION_NOPERSPECTIVE;
    for (uint32_t row = 0; row < input->rows; row++) {
        float first = value_at(&d->vertex, output, t->corners[0].index)[row], rises[3];
        for (int i = 1; i < 3; i++) {
            rises[i] = value_at(&d->vertex, output, t->corners[i].index)[row] - first;
            rises[i] *= has_perspective ? t->corners[i].inverse_w : 1;
        }
        set_plane(d, t, input->offset + row * sizeof(float), first, rises[1], rises[2]);
    }
}

static void set_planes(driver *d, triangle *t)
{
    const corner *c = t->corners;
    t->planes = allocate(d, (size_t)3 * d->fragment.info.plane_bytes).data;
    *(gll_position *)t->planes =
        (gll_position){.x = (float)c[0].x / SUBPIXELS, .y = (float)c[0].y / SUBPIXELS};
    set_plane(d, t, offsetof(gll_position, z), c[0].z, c[1].z - c[0].z, c[2].z - c[0].z);
    set_plane(d, t, offsetof(gll_position, inverse_w), c[0].inverse_w,
              c[1].inverse_w - c[0].inverse_w, c[2].inverse_w - c[0].inverse_w);
    for (int location = 0; location < MOST_LOCATIONS; location++)
        set_input_planes(d, t, location);
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static box intersect(box a, box b)
{
    return (box){larger(a.left, b.left), larger(a.bottom, b.bottom), smaller(a.right, b.right),
                 smaller(a.top, b.top)};
}

/* It starts at even numbers, so that all triangles agree on where the quads lie. */
static box bounds_of(const corner corners[3])
{
    box bounds = {GUARD_BAND, GUARD_BAND, -GUARD_BAND, -GUARD_BAND};
    for (int i = 0; i < 3; i++) {
        int x = (int)(corners[i].x / SUBPIXELS), y = (int)(corners[i].y / SUBPIXELS);
        bounds = (box){smaller(bounds.left, x & ~1), smaller(bounds.bottom, y & ~1),
                       larger(bounds.right, x + 1), larger(bounds.top, y + 1)};
    }
    return bounds;
}

/* Gives null for a triangle that faces away, or lies outside the picture. */
static const triangle *set_up(driver *d, const uint32_t indices[3])
{
    corner c[3] = {project(d, indices[0]), project(d, indices[1]), project(d, indices[2])};
    box bounds =
        intersect(bounds_of(c), (box){0, 0, (int)d->picture.width, (int)d->picture.height});
    if (edge_function(&c[0], &c[1], c[2].x, c[2].y) <= 0 || bounds.left >= bounds.right ||
        bounds.bottom >= bounds.top)
        return NULL;
    triangle *t = allocate(d, sizeof *t).data;
    *t = (triangle){.corners = {c[0], c[1], c[2]}, .bounds = bounds};
    set_planes(d, t);
    return t;
}

/* ---- 3. Binning ---- */

static void add_to_bins(driver *d, const triangle *t)
{
    for (int row = t->bounds.bottom / BIN_SIZE; row * BIN_SIZE < t->bounds.top; row++) {
        for (int column = t->bounds.left / BIN_SIZE; column * BIN_SIZE < t->bounds.right;
             column++) {
            bin_entry **bin = &d->bins[row * d->bin_columns + column];
            bin_entry *entry = allocate(d, sizeof *entry).data;
            *entry = (bin_entry){*bin, t};
            *bin = entry;
        }
    }
}

/* Lists grow at the front, so the last triangle goes in first. */
static void fill_bins(driver *d)
{
    d->bin_columns = ((int)d->picture.width + BIN_SIZE - 1) / BIN_SIZE;
    d->bin_rows = ((int)d->picture.height + BIN_SIZE - 1) / BIN_SIZE;
    d->bins = allocate(d, sizeof(bin_entry *) * d->bin_columns * d->bin_rows).data;
    for (size_t i = d->call->triangle_count; i-- > 0;) {
        const triangle *t = set_up(d, &d->call->indices[3 * i]);
        if (t)
            add_to_bins(d, t);
    }
}

/* ---- 4. Pixels ---- */

/* A centre that lies on an edge goes to just one of the two triangles that share it. */
static bool covers(const triangle *t, int64_t x, int64_t y)
{
    for (int i = 0; i < 3; i++) {
        const corner *a = &t->corners[i], *b = &t->corners[(i + 1) % 3];
        bool owns_edge = a->y == b->y ? a->x < b->x : a->y > b->y;
        int64_t side =
            edge_function(a, b, x * SUBPIXELS + SUBPIXELS / 2, y * SUBPIXELS + SUBPIXELS / 2);
        if (side < 0 || (side == 0 && !owns_edge))
            return false;
    }
    return true;
}

static void shade_tile(driver *d, gll_tiler *tiler, const triangle *t, box area)
{
    uint64_t coverage[BIN_SIZE] = {0};
    for (int y = area.bottom; y < area.top; y++)
        for (int x = area.left; x < area.right; x++)
            coverage[y - area.bottom] |= (uint64_t)covers(t, x, y) << (x - area.left);
    gll_tile tile = {
        .x = (uint32_t)area.left,
        .y = (uint32_t)area.bottom,
        .width = (uint32_t)(area.right - area.left),
        .height = (uint32_t)(area.top - area.bottom),
        .coverage = coverage,
        .planes = t->planes,
    };
    check(d, gll_tiler_shade(tiler, &tile, &d->error));
}

/* Bins do not overlap, so threads could share them out, with a tiler for each thread. */
static void shade_bins(driver *d, const gll_draw *target)
{
    gll_tiler *tiler;
    gll_buffer workspace = allocate(d, d->fragment.info.workspace_bytes);
    check(d, gll_tiler_start(d->fragment.program, target, workspace, &tiler, &d->error));
    for (int i = 0; i < d->bin_columns * d->bin_rows; i++) {
        int x = i % d->bin_columns * BIN_SIZE, y = i / d->bin_columns * BIN_SIZE;
        box square = {x, y, x + BIN_SIZE, y + BIN_SIZE};
        for (const bin_entry *entry = d->bins[i]; entry; entry = entry->next)
            shade_tile(d, tiler, entry->triangle, intersect(entry->triangle->bounds, square));
    }
}

static gll_draw clear(driver *d)
{
    size_t count = (size_t)d->picture.width * d->picture.height;
    gll_buffer depths = allocate(d, count * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        d->picture.pixels[i] = d->call->background;
        ((float *)depths.data)[i] = 1;
    }
    return (gll_draw){
        .size = sizeof(gll_draw),
        .width = d->picture.width,
        .height = d->picture.height,
        .colours[0].memory = {d->picture.pixels, count * sizeof(colour)},
        .depth.memory = depths,
        .buffers = d->fragment.buffers,
        .buffer_count = d->fragment.info.slot_count,
    };
}

void draw(const draw_call *call, image picture)
{
    driver d = {.call = call, .picture = picture, .error.size = sizeof d.error};
    gll_tile_state tiles = {.size = sizeof tiles,
                            .colours = {"rgba8"},
                            .depth = "depth32f",
                            .depth_test = GLL_COMPARE_LESS};
    load_stage(&d, &d.vertex, call->vertex_shader, NULL);
    load_stage(&d, &d.fragment, call->fragment_shader, &tiles);
    require(d.vertex.position.rows, "the vertex shader gives no position");
    bind_texture(&d, &d.vertex);
    bind_texture(&d, &d.fragment);
    gll_draw target = clear(&d);

    shade_vertices(&d);
    fill_bins(&d);
    shade_bins(&d, &target);

    gll_program_free(d.vertex.program);
    gll_program_free(d.fragment.program);
    while (d.allocations) {
        allocation *block = d.allocations;
        d.allocations = block->earlier;
        free(block);
    }
}
