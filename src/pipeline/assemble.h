/* Primitive assembly: which vertices of a draw or of a strip make each primitive. */
#ifndef GLL_PIPELINE_ASSEMBLE_H
#define GLL_PIPELINE_ASSEMBLE_H

#include "pipeline/state.h"

/* A point, a line or a triangle, perhaps with its adjacent vertices in a geometry shader's order.
 * Vertices are elements of the outputs of the stage that ran last. */
typedef struct primitive {
    uint32_t vertices[6];
    uint32_t size;
    uint32_t provoking; /* a vertex, which for half a quad may be none of its own */
    uint32_t id;
    uint8_t inner_edges; /* bit i: the edge from corner i to the next lies inside a polygon */
    uint8_t stream;
} primitive;

typedef struct primitive_list {
    primitive *items;
    size_t count;
    size_t capacity;
    uint32_t vertex_count; /* the stage has written so many */
} primitive_list;

void primitive_list_add(primitive_list *list, primitive item);

/* Vertices 0 to `count` - 1, and how they are joined. Patches are not assembled here. */
typedef struct vertex_run {
    pipeline_primitive kind;
    uint32_t count;
    bool first_provokes;
} vertex_run;

/* Of each primitive. Quads and polygons become triangles. */
uint32_t assemble_size(pipeline_primitive kind);
uint32_t assemble_count(vertex_run run);
primitive assemble(vertex_run run, uint32_t index);

void primitive_drop_adjacency(primitive *p);

#endif
