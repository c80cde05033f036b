/* A piglit .shader_test file, parsed. Parsing does no input or output, and runs nothing. */
#ifndef GLL_CLI_SCRIPT_H
#define GLL_CLI_SCRIPT_H

#include "pipeline/draw.h"

enum {
    SCRIPT_MAX_SHADERS = 32,
    SCRIPT_MAX_COLUMNS = 32,
    SCRIPT_MAX_VALUES = 16,
    SCRIPT_BINDINGS = 16,        /* of buffers, of textures and of images */
    SCRIPT_MAX_EXTENT = 1 << 12, /* of the window and of textures */
    SCRIPT_MAX_BUFFER = 1 << 28,
};

typedef struct script_shader {
    gll_stage stage;
    const char *text; /* null for the pass-through vertex shader */
    size_t size;
    uint32_t line; /* of the section's heading */
} script_shader;

/* A scalar, a vector or a matrix. */
typedef struct script_type {
    gll_scalar scalar;
    uint32_t rows;
    uint32_t columns;
} script_type;

typedef struct script_column {
    const char *name;
    script_type type;
    uint32_t first; /* among a vertex's values */
} script_column;

typedef struct script_vertices {
    script_column columns[SCRIPT_MAX_COLUMNS];
    uint32_t column_count;
    uint32_t values_each;
    uint64_t *values; /* bits, vertex after vertex */
    size_t count;
} script_vertices;

/* What `numbers` holds, and then what else applies. */
typedef enum script_verb {
    SCRIPT_CLEAR_COLOR, /* r g b a */
    SCRIPT_CLEAR,
    SCRIPT_COLOR,           /* r g b a */
    SCRIPT_ORTHO,           /* left right bottom top, or zeros for the window's */
    SCRIPT_TOLERANCE,       /* r g b a */
    SCRIPT_UNIFORM,         /* name, type, values */
    SCRIPT_DRAW_RECT,       /* x y width height */
    SCRIPT_DRAW_RECT_ORTHO, /* the same, in pixels */
    SCRIPT_DRAW_ARRAYS,     /* first count; primitive */
    SCRIPT_COMPUTE,         /* x y z */
    SCRIPT_TEXTURE_RGBW,    /* unit width height */
    SCRIPT_IMAGE_TEXTURE,   /* unit */
    SCRIPT_FB_TEX,          /* unit */
    SCRIPT_ATOMIC_COUNTERS, /* count */
    SCRIPT_SSBO,            /* binding size */
    SCRIPT_SSBO_SUBDATA,    /* binding offset; type, values */
    SCRIPT_LINK_SUCCESS,
    SCRIPT_PROBE_ALL,   /* type, values: a colour of 3 or 4 floats, as for the next four */
    SCRIPT_PROBE_PIXEL, /* x y */
    SCRIPT_PROBE_RECT,  /* x y width height */
    SCRIPT_PROBE_RELATIVE_PIXEL,
    SCRIPT_PROBE_RELATIVE_RECT,
    SCRIPT_PROBE_COUNTER, /* index; comparison, type, values */
    SCRIPT_PROBE_SSBO,    /* binding offset; comparison, type, values */
    SCRIPT_VERB_COUNT
} script_verb;

/* A comparison is the set of outcomes that satisfy it. */
enum { SCRIPT_LESS = 1, SCRIPT_EQUAL = 2, SCRIPT_GREATER = 4, SCRIPT_UNORDERED = 8 };

static inline bool script_holds(unsigned comparison, long double a, long double b)
{
    return comparison & (a < b    ? SCRIPT_LESS
                         : a > b  ? SCRIPT_GREATER
                         : a == b ? SCRIPT_EQUAL
                                  : SCRIPT_UNORDERED);
}

/* Bindings, extents and sizes are within the limits above, and all numbers are finite. */
typedef struct script_command {
    script_verb verb;
    uint32_t line;
    const char *text; /* as written; not terminated */
    int text_length;
    double numbers[4];
    pipeline_primitive primitive;
    unsigned comparison;
    const char *name;
    script_type type;
    uint64_t values[SCRIPT_MAX_VALUES]; /* bits, matrices by column */
} script_command;

typedef struct script {
    uint32_t width;
    uint32_t height;
    uint32_t glsl_version; /* that it requires, as after #version; or 0 */
    bool is_es;
    bool is_compatibility; /* it requires that profile */
    bool is_separable;     /* each stage is a program of its own */
    bool is_open_ended;    /* all stages are one program, which is separable */
    script_shader shaders[SCRIPT_MAX_SHADERS];
    uint32_t shader_count;
    script_vertices vertices;
    script_command *commands;
    size_t command_count;
    char *words; /* the text, cut up; names point into it */
} script;

/* `text` must outlive the script, which needs freeing whatever the result. GLL_ERROR_UNSUPPORTED
 * means a requirement that is not met, which alone calls for skipping the test. */
gll_status script_parse(const char *text, size_t size, script *parsed, gll_error *error);
void script_free(script *parsed);

#endif
