/* Writes the last vertex stage's outputs to buffers (OpenGL 4.6, section 13.3). */
#include "pipeline/feedback.h"

#include <string.h>

/* What one buffer takes of each vertex. */
typedef struct record {
    size_t stride; /* 0 if nothing */
    uint32_t stream;
} record;

static bool is_captured(const stage *s, const gll_variable *v)
{
    return stage_slot_is(s, v->slot, STAGE_OUTPUTS) && v->xfb_offset >= 0 && v->xfb_buffer >= 0 &&
           v->xfb_buffer < PIPELINE_FEEDBACK_BUFFERS;
}

/* A stride that is not stated is the least that holds the outputs, and keeps them aligned. */
static record measure(const stage *s, int32_t buffer)
{
    record r = {0};
    size_t alignment = 4;
    for (const gll_variable *v = s->variables; v < s->variables + s->info.variable_count; v++) {
        if (!is_captured(s, v) || v->xfb_buffer != buffer)
            continue;
        size_t size = scalar_size(v->scalar);
        size_t end = (size_t)v->xfb_offset + variable_scalars(v) * size;
        end = end > v->xfb_stride ? end : v->xfb_stride;
        r = (record){end > r.stride ? end : r.stride, v->stream};
        alignment = size > alignment ? size : alignment;
    }
    r.stride = (r.stride + alignment - 1) / alignment * alignment;
    return r;
}

static void write_vertex(const stage *s, uint32_t vertex, int32_t buffer, char *place)
{
    for (const gll_variable *v = s->variables; v < s->variables + s->info.variable_count; v++) {
        if (!is_captured(s, v) || v->xfb_buffer != buffer)
            continue;
        size_t size = scalar_size(v->scalar);
        for (size_t i = 0; i < variable_scalars(v); i++)
            memcpy(place + v->xfb_offset + i * size, stage_address(s, v, vertex, i), size);
    }
}

static void capture(feedback *f, const stage *s, const record *records, const primitive *p)
{
    unsigned used = 0;
    for (unsigned i = 0; i < PIPELINE_FEEDBACK_BUFFERS; i++) {
        if (records[i].stride == 0 || records[i].stream != p->stream)
            continue;
        if (f->filled[i] + p->size * records[i].stride > f->buffers[i].size)
            return;
        used |= 1u << i;
    }
    for (int32_t i = 0; i < PIPELINE_FEEDBACK_BUFFERS; i++) {
        for (uint32_t corner = 0; used >> i & 1 && corner < p->size; corner++) {
            write_vertex(s, p->vertices[corner], i, (char *)f->buffers[i].data + f->filled[i]);
            f->filled[i] += records[i].stride;
        }
    }
    f->written[p->stream] += used != 0;
}

void feedback_capture(feedback *f, const stage *s, const primitive_list *list)
{
    record records[PIPELINE_FEEDBACK_BUFFERS];
    for (int32_t i = 0; i < PIPELINE_FEEDBACK_BUFFERS; i++)
        records[i] = measure(s, i);
    for (size_t i = 0; i < list->count; i++) {
        f->generated[list->items[i].stream]++;
        capture(f, s, records, &list->items[i]);
    }
}
