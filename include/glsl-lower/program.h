/* Compiling a shader for a target, finding out what it needs, and running it.
 *
 * A program reads and writes only the buffers that a dispatch gives it, one for each of its slots.
 * Variables say where in those buffers the shader's values lie. Numbers are little-endian, and a
 * bool takes four bytes. A read outside a buffer gives zero, and a write there is dropped.
 */
#ifndef GLSL_LOWER_PROGRAM_H
#define GLSL_LOWER_PROGRAM_H

#include "built_in.h"
#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Finished code. It does not depend on its shader, and never changes. */
typedef struct gll_program gll_program;

/* Compiles a copy of the shader, after `options->passes` and the passes that the target needs.
 * The default target is "host". */
GLL_API gll_status gll_program_compile(const gll_shader *shader, const gll_options *options,
                                       gll_program **program, gll_error *error);
GLL_API void gll_program_free(gll_program *program);

typedef struct gll_program_info {
    size_t size;
    const char *target; /* with "host" resolved */
    gll_stage stage;
    uint32_t group_size[3]; /* 64, 1, 1 unless the shader states its own */
    uint32_t slot_count;
    uint32_t variable_count;
    bool writes_memory; /* it has effects beyond its outputs */

    /* Zero where they do not apply to the target. */
    const void *code;
    size_t code_bytes;
    uint32_t instructions;
    uint32_t vector_registers;
    uint32_t scalar_registers;
    uint32_t spills;
    uint32_t shared_bytes;  /* for each group */
    uint32_t scratch_bytes; /* for each invocation */

    uint32_t flags;      /* those of the options that it was compiled with */
    bool works_together; /* a group has a barrier, shared memory or quads */

    uint32_t subgroup_size; /* a group is cut into subgroups by local index */
    /* The shader takes derivatives, or may read its neighbours in other ways. So each four
     * invocations must be a quad, the pixels (0, 0), (1, 0), (0, 1) and (1, 1). Mark those that
     * only fill a quad in the input gl_HelperInvocation, if there is one, and ignore their outputs.
     */
    bool uses_quads;

    uint32_t texture_count; /* see texture.h */

    /* Zero unless it shades tiles: see tile.h. */
    uint32_t plane_bytes;
    size_t workspace_bytes;

    uint32_t interleave; /* on x86, the vectors of lanes that run in step; else 0 */

    /* Zero unless it is a geometry or a tessellation control shader: see "Primitives" below. */
    uint32_t primitive_invocations; /* for each primitive: `invocations`, or `vertices` */
    uint32_t output_vertices;       /* for each invocation: `max_vertices`, or 1 */
} gll_program_info;

GLL_API gll_status gll_program_get_info(const gll_program *program, gll_program_info *info);

/* As gll_shader_get_layout. These are GLSL's words, but for "output_points":
 *
 *   geometry      points lines lines_adjacency triangles triangles_adjacency; invocations;
 *                 output_points line_strip triangle_strip; max_vertices
 *   tessellation  vertices; triangles quads isolines; cw ccw; point_mode;
 *                 equal_spacing fractional_even_spacing fractional_odd_spacing
 *   fragment      early_fragment_tests; depth_greater depth_less depth_unchanged;
 *                 origin_upper_left pixel_center_integer
 *
 * SPIR-V may state how to tessellate in either of the two stages, so ask both. */
GLL_API bool gll_program_get_layout(const gll_program *program, const char *name, uint32_t *number);

typedef enum gll_slot_kind {
    GLL_SLOT_UNIFORMS,       /* all loose uniforms, and the sizes of images */
    GLL_SLOT_UNIFORM_BLOCK,  /* the uniform blocks of one set and binding, or push constants */
    GLL_SLOT_STORAGE,        /* the storage blocks of one set and binding */
    GLL_SLOT_ATOMIC_COUNTER, /* the counters of one binding */
    GLL_SLOT_IMAGE,          /* texels, row after row and layer after layer, with no padding */
    GLL_SLOT_INPUT,          /* a value for each invocation, or as its `rate` says */
    GLL_SLOT_OUTPUT,         /* likewise */
    GLL_SLOT_DISCARDED,      /* a uint for each invocation: 1 if it was discarded, else 0 */
    GLL_SLOT_TEXELS,         /* of a texture: see texture.h */
    GLL_SLOT_TEXTURE_LAYOUT, /* where in those its levels lie */
    GLL_SLOT_TILE,           /* where a tile lies, or what it covers: see tile.h */
    GLL_SLOT_SURFACE,        /* the colours of one location, or else the depths, of a picture */
    GLL_SLOT_PRIMITIVES,     /* uints: n, and then for each primitive the numbers of n vertices */
    GLL_SLOT_PATCH_NUMBERS,  /* a uint for each invocation: the primitive that it evaluates */
    GLL_SLOT_EMITTED,        /* 1 + output_vertices uints for each invocation: see below */
} gll_slot_kind;

/* Primitives
 *
 * Geometry and tessellation shaders read primitives, of which a patch is one. All in a dispatch
 * have the same number n of vertices, which is gl_PatchVerticesIn. The one GLL_SLOT_PRIMITIVES
 * lists them: gl_in[i] of primitive p is the vertex whose number is the uint at 1 + p * n + i. So
 * primitives can share vertices, and nothing is copied for an invocation.
 *
 * Element e of an input or output lies at e * stride, and the slot's variables describe that one
 * element: the outer array of `in vec4 colour[]`, gl_in[] or gl_out[] is taken off. For the
 * invocation with global x, and k = primitive_invocations:
 *
 *                       geometry                  control                  evaluation
 *   invocations         primitives * k            patches * k              one for each point
 *   its primitive p     x / k                     x / k                    its patch number
 *   gl_InvocationID     x % k                     x % k
 *   inputs
 *     PER_VERTEX        the vertex's number       the vertex's number      the vertex's number
 *     PER_PRIMITIVE     p                         p                        p
 *     PER_INVOCATION                                                       x (gl_TessCoord)
 *   outputs
 *     PER_VERTEX        x * output_vertices + j   p * k + i for gl_out[i]
 *     PER_PRIMITIVE                               p
 *     PER_INVOCATION                                                       x
 *
 * Per primitive are `patch` variables, the tessellation levels, and the input gl_PrimitiveID, as
 * which gl_PrimitiveIDIn is reflected too. gl_InvocationID and gl_PatchVerticesIn have no slot.
 * A control shader works in its outputs, so what it does not write stays as it was. No output of a
 * geometry or control shader may overlap another buffer.
 *
 * A geometry invocation's element of GLL_SLOT_EMITTED starts with how many vertices it has emitted,
 * on all streams together. Those past output_vertices are dropped, and not counted. Then comes a
 * uint for each vertex j, of these bits. What lies beyond the count is left as it was. */
enum {
    GLL_EMITTED_STREAM = 3, /* a mask */
    /* It is the invocation's first on its stream, or the first there after EndPrimitive. */
    GLL_EMITTED_STARTS_STRIP = 4,
};

/* What a slot has an element for. */
typedef enum gll_rate {
    GLL_PER_INVOCATION, /* also if it is no input or output */
    GLL_PER_VERTEX,
    GLL_PER_PRIMITIVE,
} gll_rate;

/* An array of blocks is one slot, with its first element's binding and the elements end to end. But
 * blocks that end in an unsized array lie apart: each has a slot with that binding, named "b[1]".
 * Pointers in slots and variables live as long as the program. */
typedef struct gll_slot {
    size_t size;
    gll_slot_kind kind;
    const char *name;    /* of its first variable, or else of that one's block */
    int32_t binding;     /* -1 if the kind has none */
    int32_t set;         /* -1 if the shader gives none */
    int32_t location;    /* -1 if the shader gives none */
    uint32_t bytes;      /* the fixed part, which is all but an unsized array or an image */
    uint32_t stride;     /* from one invocation's value, texel or unsized element to the next */
    const void *initial; /* `bytes` bytes that hold the uniforms' initialisers, or null */
    const char *image_format;   /* as GLSL's layout qualifier spells it */
    uint32_t image_size_offset; /* of its width, height and layers, as ints among the uniforms */
    bool is_written;            /* the shader may change the buffer */
    uint32_t block_stride;      /* in an array of blocks, from one to the next; else 0 */
    bool is_idle_input;         /* the shader declares it, but never reads it */
    uint32_t element;           /* which of an array's blocks it is, if they lie apart */
    gll_rate rate;
} gll_slot;

GLL_API gll_status gll_program_get_slot(const gll_program *program, uint32_t index, gll_slot *slot);

/* A scalar, vector or matrix, or an array of one. Structs and outer arrays are taken apart as GL
 * does: "lights[2].colour". The type is the declared one, also after `int64` or `fp64`. */
typedef struct gll_variable {
    size_t size;
    const char *name;
    uint32_t slot;
    uint32_t offset;
    gll_scalar scalar;
    uint32_t rows;
    uint32_t columns;
    uint32_t length; /* 1 if it is no array, 0 if it is unsized */
    uint32_t row_stride;
    uint32_t column_stride;
    uint32_t array_stride;
    gll_interpolation interpolation;
    /* Both null outside a block. "Params.gain" may have the instance "params" and the member
     * ".gain". A block with no instance name gives its own, and then the member is "gain". */
    const char *instance;
    const char *member;
    /* For a part of an unsized array's first element, as "lights[0].colour": to the next one. */
    uint32_t unsized_stride;
    /* Where an input or an output lies. The location is -1 if it has none. */
    int32_t location;
    uint32_t component;
    uint32_t index; /* 1 for a fragment's second source of blending */
    gll_built_in built_in;

    /* By which GL matches an input with an output where it has no location: "colour", "s.x",
     * "gl_Position", and "Block.member" or "Block[1].member" with or without an instance name.
     * Null for anything else. */
    const char *link_name;
    uint32_t stream;
    /* Where an output is captured, with its scalars packed: -1, -1 and 0 unless the shader says. */
    int32_t xfb_buffer;
    int32_t xfb_offset;
    uint32_t xfb_stride;
} gll_variable;

GLL_API gll_status gll_program_get_variable(const gll_program *program, uint32_t index,
                                            gll_variable *variable);

#define GLL_MAX_BUFFER_SIZE ((size_t)INT32_MAX)

/* Buffers may overlap, unless the shader declares one of them `restrict`. */
typedef struct gll_buffer {
    void *data;
    size_t size;
} gll_buffer;

/* A group that works together divides it by an eighth of its invocations. */
#define GLL_DEFAULT_LOOP_BUDGET 10000000u

/* Every stage runs as a grid of groups. Inputs and outputs are indexed by an invocation's global
 * x, or as "Primitives" says. Threads share a dispatch by each running a range of its groups. */
typedef struct gll_dispatch {
    size_t size;
    const gll_buffer *buffers; /* by slot */
    size_t buffer_count;
    uint32_t groups[3];   /* 0 means 1, or along x as many as `invocations` needs */
    uint32_t invocations; /* only those whose global x is below this run; 0 for all */
    uint64_t first_group; /* counted along x, then y, then z */
    uint64_t group_count; /* 0 for all from the first on */
    uint32_t loop_budget; /* iterations of all loops together, for invocations that run in step */
} gll_dispatch;

/* Runs on the calling thread. Programs for a GPU run on the simulator instead: see simulator.h.
 * After a failure the buffers hold partial results. */
GLL_API gll_status gll_program_run(const gll_program *program, const gll_dispatch *dispatch,
                                   gll_error *error);

#ifdef __cplusplus
}
#endif

#endif
