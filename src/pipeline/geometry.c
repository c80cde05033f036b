/* Runs a geometry stage, and joins the vertices that it emits (OpenGL 4.6, section 11.3). */
#include "pipeline/geometry.h"

enum { BATCH_VERTICES = 1 << 13 };

uint32_t geometry_input_size(const stage *s)
{
    static const char *const layouts[] = {[1] = "points",
                                          [2] = "lines",
                                          [3] = "triangles",
                                          [4] = "lines_adjacency",
                                          [6] = "triangles_adjacency"};
    for (uint32_t size = 0; size < sizeof layouts / sizeof *layouts; size++)
        if (layouts[size] && stage_has_layout(s, layouts[size]))
            return size;
    return 0;
}

size_t geometry_batch_size(const stage *s)
{
    size_t each = (size_t)s->info.primitive_invocations * s->info.output_vertices;
    return 1 + BATCH_VERTICES / (each + 1);
}

static void load_primitives(stage *s, const primitive *items, size_t count)
{
    uint32_t size = items->size;
    uint32_t *list = stage_words(s, GLL_SLOT_PRIMITIVES, 1 + size * count);
    for (size_t i = 0; list && i <= size * count; i++)
        list[i] = i == 0 ? size : items[(i - 1) / size].vertices[(i - 1) % size];
    stage_grow(s, STAGE_INPUTS, GLL_PER_PRIMITIVE, count);
    const gll_variable *id = stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_PrimitiveID);
    for (size_t i = 0; i < count; i++)
        stage_put(s, id, i, &(double){items[i].id}, 1);
}

/* One invocation's vertices, which are the outputs from `first` on. Only points may go to several
 * streams, so the vertices of a strip lie side by side. */
static void join(vertex_run strip, const uint32_t *emitted, uint32_t first, uint32_t id,
                 primitive_list *made)
{
    const uint32_t *marks = emitted + 1;
    for (uint32_t i = 0; i < emitted[0]; i++) {
        strip.count = marks[i] & GLL_EMITTED_STARTS_STRIP ? 1 : strip.count + 1;
        if (assemble_count(strip) == 0)
            continue;
        primitive item = assemble(strip, assemble_count(strip) - 1);
        uint32_t start = first + i + 1 - strip.count;
        for (uint32_t j = 0; j < item.size; j++)
            item.vertices[j] += start;
        item.provoking += start;
        item.id = id;
        item.stream = marks[i] & GLL_EMITTED_STREAM;
        primitive_list_add(made, item);
    }
}

gll_status geometry_run(stage *s, const draw_state *state, const primitive *items, size_t count,
                        primitive_list *made, gll_error *error)
{
    uint32_t each = s->info.primitive_invocations, most = s->info.output_vertices;
    uint32_t invocations = (uint32_t)count * each;
    made->count = 0;
    made->vertex_count = invocations * most;
    load_primitives(s, items, count);
    stage_grow(s, STAGE_OUTPUTS, GLL_PER_VERTEX, made->vertex_count);
    const uint32_t *emitted = stage_words(s, GLL_SLOT_EMITTED, (size_t)invocations * (1 + most));
    gll_status status = stage_run(s, (gll_dispatch){.invocations = invocations}, error);

    vertex_run strip = {stage_has_layout(s, "triangle_strip") ? PIPELINE_TRIANGLE_STRIP
                        : stage_has_layout(s, "line_strip")   ? PIPELINE_LINE_STRIP
                                                              : PIPELINE_POINTS,
                        .first_provokes = state->first_vertex_provokes};
    for (uint32_t i = 0; status == GLL_OK && emitted && i < invocations; i++)
        join(strip, emitted + (size_t)i * (1 + most), i * most, items[i / each].id, made);
    return status;
}
