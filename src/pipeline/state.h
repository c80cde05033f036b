/* What a draw call says, and the state of OpenGL that it runs under. */
#ifndef GLL_PIPELINE_STATE_H
#define GLL_PIPELINE_STATE_H

#include "pipeline/fragment.h"

enum {
    PIPELINE_CLIP_PLANES = 8,
    PIPELINE_VIEWPORTS = 16,
    PIPELINE_PATCH_VERTICES = 32,
    PIPELINE_STREAMS = 4,
    PIPELINE_FEEDBACK_BUFFERS = 4,
};

/* The numbers are OpenGL's. */
typedef enum pipeline_primitive {
    PIPELINE_POINTS,
    PIPELINE_LINES,
    PIPELINE_LINE_LOOP,
    PIPELINE_LINE_STRIP,
    PIPELINE_TRIANGLES,
    PIPELINE_TRIANGLE_STRIP,
    PIPELINE_TRIANGLE_FAN,
    PIPELINE_QUADS,
    PIPELINE_QUAD_STRIP,
    PIPELINE_POLYGON,
    PIPELINE_LINES_ADJACENCY,
    PIPELINE_LINE_STRIP_ADJACENCY,
    PIPELINE_TRIANGLES_ADJACENCY,
    PIPELINE_TRIANGLE_STRIP_ADJACENCY,
    PIPELINE_PATCHES,
} pipeline_primitive;

/* Feeds one vector of a vertex stage's input. What no array supplies comes from (0, 0, 0, 1).
 * Numbers are converted for a float input, and extended to its width for an integer one. */
typedef struct vertex_array {
    const gll_variable *input; /* null if the stage lacks it */
    uint32_t column;           /* counted along a matrix, and then along an array */
    const void *data;
    size_t stride; /* 0 for a current value, which all vertices share */
    gll_scalar scalar;
    uint32_t components;
    bool is_normalised; /* integers stand for 0 to 1, or for -1 to 1 */
    uint32_t divisor;   /* not 0: it steps once in so many instances, and not with the vertex */
} vertex_array;

/* glDrawArraysInstanced. The arrays must hold all that it reads. */
typedef struct draw_call {
    pipeline_primitive primitive;
    uint32_t first;
    uint32_t count;
    uint32_t instances;         /* 1 for a plain draw */
    const vertex_array *arrays; /* of two that feed one vector, the later wins */
    size_t array_count;
} draw_call;

/* Transform feedback, of the outputs that have an xfb_offset. Draws add to the counts. */
typedef struct feedback {
    gll_buffer buffers[PIPELINE_FEEDBACK_BUFFERS];
    size_t filled[PIPELINE_FEEDBACK_BUFFERS]; /* bytes */
    uint64_t generated[PIPELINE_STREAMS];     /* GL_PRIMITIVES_GENERATED */
    uint64_t written[PIPELINE_STREAMS];       /* GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN */
} feedback;

typedef struct viewport {
    float x, y, width, height;
} viewport;

typedef enum polygon_mode {
    POLYGON_FILL,
    POLYGON_LINE,
    POLYGON_POINT,
    POLYGON_FILL_RECTANGLE, /* a triangle's bounding box, as in GL_NV_fill_rectangle */
} polygon_mode;

/* All zeros is OpenGL's first state, but for what DRAW_STATE_INITIAL sets. The depth test and the
 * formats are compiled into the fragment stage: see gll_tile_state. */
typedef struct draw_state {
    framebuffer target;
    /* A byte for each pixel, or null for all: where it is 0, a shader that writes no memory need
     * not run. */
    const uint8_t *wanted;
    struct feedback *feedback; /* null while it is off */
    bool discards_primitives;  /* GL_RASTERIZER_DISCARD */

    uint32_t patch_vertices;
    float outer_levels[4]; /* where there is no control stage */
    float inner_levels[2];

    uint32_t clip_enables; /* a bit for each distance, or else for each of the planes */
    double clip_planes[PIPELINE_CLIP_PLANES][4]; /* of gl_ClipVertex, or else of gl_Position */
    viewport viewports[PIPELINE_VIEWPORTS];      /* one with no width is the whole target */

    polygon_mode polygon_modes[2]; /* of front and back faces */
    bool first_vertex_provokes;
    bool shades_flat;     /* the built-in colours, as under glShadeModel(GL_FLAT) */
    bool is_two_sided;    /* GL_VERTEX_PROGRAM_TWO_SIDE */
    bool uses_point_size; /* GL_PROGRAM_POINT_SIZE; else a point is one pixel */
} draw_state;

#define DRAW_STATE_INITIAL                                                                         \
    ((draw_state){.patch_vertices = 3, .outer_levels = {1, 1, 1, 1}, .inner_levels = {1, 1}})

#endif
