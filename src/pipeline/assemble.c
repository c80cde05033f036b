/* Joins vertices into primitives (OpenGL 4.6 with compatibility, section 10.1 and table 13.2). */
#include "pipeline/assemble.h"

#include "pipeline/memory.h"

/* Number i takes `needs` vertices from i * step on. The provoking ones count from there too. */
static const struct {
    uint8_t size, needs, step, first_provoking, last_provoking;
} kinds[] = {
    [PIPELINE_POINTS] = {1, 1, 1, 0, 0},
    [PIPELINE_LINES] = {2, 2, 2, 0, 1},
    [PIPELINE_LINE_LOOP] = {2, 2, 1, 0, 1},
    [PIPELINE_LINE_STRIP] = {2, 2, 1, 0, 1},
    [PIPELINE_TRIANGLES] = {3, 3, 3, 0, 2},
    [PIPELINE_TRIANGLE_STRIP] = {3, 3, 1, 0, 2},
    [PIPELINE_TRIANGLE_FAN] = {3, 3, 1, 1, 2},
    [PIPELINE_QUADS] = {3, 4, 4, 0, 3},
    [PIPELINE_QUAD_STRIP] = {3, 4, 2, 0, 3},
    [PIPELINE_POLYGON] = {3, 3, 1, 0, 0},
    [PIPELINE_LINES_ADJACENCY] = {4, 4, 4, 1, 2},
    [PIPELINE_LINE_STRIP_ADJACENCY] = {4, 4, 1, 1, 2},
    [PIPELINE_TRIANGLES_ADJACENCY] = {6, 6, 6, 0, 4},
    [PIPELINE_TRIANGLE_STRIP_ADJACENCY] = {6, 6, 2, 0, 4},
};

void primitive_list_add(primitive_list *list, primitive item)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 4;
        list->items = must_reallocate(list->items, list->capacity, sizeof item);
    }
    list->items[list->count++] = item;
}

uint32_t assemble_size(pipeline_primitive kind)
{
    return kinds[kind].size;
}

static uint32_t pieces_of(pipeline_primitive kind)
{
    return kind == PIPELINE_QUADS || kind == PIPELINE_QUAD_STRIP ? 2 : 1;
}

uint32_t assemble_count(vertex_run run)
{
    if (run.count < kinds[run.kind].needs)
        return 0;
    uint32_t count = (run.count - kinds[run.kind].needs) / kinds[run.kind].step + 1;
    return count * pieces_of(run.kind) + (run.kind == PIPELINE_LINE_LOOP);
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

/* The quad 0 1 2 3 becomes 0 1 3 and 1 2 3. */
static void halve_quad(primitive *p, bool is_second)
{
    uint32_t *v = p->vertices;
    if (is_second) {
        v[0] = v[1];
        v[1] = v[2];
    }
    v[2] = v[3];
    p->inner_edges = is_second ? 1 << 2 : 1 << 1;
}

/* Table 10.1. The strip's own vertices are the even ones. */
static void find_adjacent(uint32_t v[6], uint32_t index, bool is_last)
{
    uint32_t start = v[0];
    v[1] = index == 0 ? 1 : start - 2;
    v[3] = is_last ? start + 5 : start + 6;
    v[5] = start + 3;
    if (index % 2) {
        swap(&v[0], &v[2]);
        swap(&v[3], &v[5]);
    }
}

primitive assemble(vertex_run run, uint32_t index)
{
    primitive p = {.size = kinds[run.kind].size, .id = index / pieces_of(run.kind)};
    uint32_t *v = p.vertices;
    for (uint32_t i = 0; i < kinds[run.kind].needs; i++)
        v[i] = (p.id * kinds[run.kind].step + i) % run.count; /* a loop comes round */
    p.provoking =
        v[run.first_provokes ? kinds[run.kind].first_provoking : kinds[run.kind].last_provoking];

    bool is_last = index + 1 == assemble_count(run);
    switch (run.kind) {
    case PIPELINE_TRIANGLE_STRIP: swap(&v[0], &v[index % 2]); break;
    case PIPELINE_TRIANGLE_FAN: v[0] = 0; break;
    case PIPELINE_QUADS: halve_quad(&p, index % 2); break;
    case PIPELINE_QUAD_STRIP:
        swap(&v[2], &v[3]);
        halve_quad(&p, index % 2);
        break;
    case PIPELINE_POLYGON:
        v[0] = p.provoking = p.id = 0;
        p.inner_edges = (uint8_t)((index > 0) | !is_last << 2);
        break;
    case PIPELINE_TRIANGLE_STRIP_ADJACENCY: find_adjacent(v, index, is_last); break;
    default: break;
    }
    return p;
}

void primitive_drop_adjacency(primitive *p)
{
    if (p->size <= 3)
        return;
    p->size /= 2;
    for (uint32_t i = 0; i < p->size; i++)
        p->vertices[i] = p->vertices[p->size == 2 ? i + 1 : 2 * i];
}
