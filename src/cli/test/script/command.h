/* One command of a [test] section. command.c shows which operands each verb has. */
#ifndef GLL_CLI_SCRIPT_COMMAND_H
#define GLL_CLI_SCRIPT_COMMAND_H

#include "pipeline/state.h"

#define SCRIPT_COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    SCRIPT_MAX_NUMBERS = 8,
    SCRIPT_MAX_VALUES = 16,
    SCRIPT_MAX_WORDS = 256,      /* on a line */
    SCRIPT_BINDINGS = 64,        /* of buffers, of textures and of images */
    SCRIPT_LEGACY_UNITS = 8,     /* lights, and sets of texture coordinates */
    SCRIPT_MAX_EXTENT = 1 << 12, /* of the window and of textures */
    SCRIPT_MAX_BUFFER = 1 << 28,
};

typedef enum script_verb {
    SCRIPT_LINK, /* option: whether it is to succeed */
    SCRIPT_QUERY,
    SCRIPT_NOTHING,
    SCRIPT_NEW_LIST, /* option: whether its commands also run at once */
    SCRIPT_END_LIST,
    SCRIPT_CALL_LIST,
    SCRIPT_DELETE_LIST,

    SCRIPT_UNIFORM,
    SCRIPT_SUBROUTINE,
    SCRIPT_UNIFORM_ADDRESS, /* option: a script_address */
    SCRIPT_ORTHO,
    SCRIPT_FRUSTUM,
    SCRIPT_LIGHT,
    SCRIPT_COLOUR,
    SCRIPT_TEXCOORD,

    SCRIPT_ENABLE, /* option: true, or false to disable */
    SCRIPT_CLIP_PLANE,
    SCRIPT_DEPTH_FUNCTION,
    SCRIPT_SHADE_FLAT,     /* option: whether */
    SCRIPT_FIRST_PROVOKES, /* option: whether */
    SCRIPT_POLYGON_MODE,
    SCRIPT_VIEWPORT,
    SCRIPT_PATCH_VERTICES,
    SCRIPT_OUTER_LEVELS,
    SCRIPT_INNER_LEVELS,

    SCRIPT_DRAW_RECT,   /* option: SCRIPT_IN_PIXELS and the like */
    SCRIPT_DRAW_ARRAYS, /* likewise */
    SCRIPT_COMPUTE,

    SCRIPT_TEXTURE,           /* option: a script_pattern */
    SCRIPT_TEXTURE_PARAMETER, /* option: a script_parameter */
    SCRIPT_IMAGE_TEXTURE,

    SCRIPT_BUFFER, /* option: a script_buffer, for these two and SCRIPT_PROBE_BUFFER */
    SCRIPT_FILL_BUFFER,

    SCRIPT_FB_WINDOW, /* option: SCRIPT_DRAW, SCRIPT_READ or both, for these four */
    SCRIPT_FB_TEXTURES,
    SCRIPT_FB_SLICE,
    SCRIPT_FB_LAYERED,
    SCRIPT_BLIT, /* option: whether it filters */
    SCRIPT_CLEAR_COLOUR,
    SCRIPT_CLEAR_DEPTH,
    SCRIPT_CLEAR,

    /* These read what has been drawn, and draw nothing. */
    SCRIPT_TOLERANCE,
    SCRIPT_PROBE_COLOUR, /* option: whether it is relative. No numbers for all, 2 for a pixel */
    SCRIPT_PROBE_DEPTH,
    SCRIPT_PROBE_BUFFER,
    SCRIPT_PROBE_PRIMITIVES, /* option: those that were captured, and not all */
} script_verb;

/* ---- Options, and the numbers that keywords stand for ---- */

enum {
    SCRIPT_IN_PIXELS = 1,
    SCRIPT_AS_PATCH = 2,
    SCRIPT_INSTANCED = 4,
    SCRIPT_TEXTURED = 8,
    SCRIPT_CAPTURED = 16,
};

enum { SCRIPT_DRAW = 1, SCRIPT_READ = 2 };

typedef enum script_address {
    SCRIPT_ACTIVE_STAGE,
    SCRIPT_BLOCK_ELEMENT,
    SCRIPT_BLOCK_BINDING,
    SCRIPT_BLOCK_OFFSET,
    SCRIPT_MATRIX_STRIDE,
    SCRIPT_ROW_MAJOR,
    SCRIPT_ADDRESS_COUNT
} script_address;

/* The clip planes come first, each with its own number. */
enum { SCRIPT_DEPTH_TEST = PIPELINE_CLIP_PLANES, SCRIPT_POINT_SIZE, SCRIPT_TWO_SIDES };

typedef enum script_light {
    SCRIPT_AMBIENT,
    SCRIPT_DIFFUSE,
    SCRIPT_SPECULAR,
    SCRIPT_POSITION,
    SCRIPT_LIGHT_COUNT
} script_light;

typedef enum script_target {
    SCRIPT_1D,
    SCRIPT_2D,
    SCRIPT_3D,
    SCRIPT_CUBE,
    SCRIPT_RECT,
    SCRIPT_1D_ARRAY,
    SCRIPT_2D_ARRAY,
    SCRIPT_CUBE_ARRAY,
    SCRIPT_TARGET_COUNT
} script_target;

typedef enum script_pattern {
    SCRIPT_RGBW,
    SCRIPT_MIPTREE,
    SCRIPT_CHECKERBOARD,
    SCRIPT_QUADS,
    SCRIPT_INTEGERS,
    SCRIPT_DEPTH_RAMP,
    SCRIPT_JUNK,
    SCRIPT_STORAGE,
} script_pattern;

typedef enum script_parameter {
    SCRIPT_MINIFY, /* a gll_filter, and twice a gll_mipmap */
    SCRIPT_MAGNIFY,
    SCRIPT_COMPARE,
    SCRIPT_DEPTH_MODE,
    SCRIPT_LOD_BIAS,
    SCRIPT_BASE_LEVEL,
    SCRIPT_MAX_LEVEL,
    SCRIPT_BORDER,
    SCRIPT_WRAP_S,
    SCRIPT_WRAP_T,
    SCRIPT_WRAP_R,
    SCRIPT_SWIZZLE_R, /* a character, as in gll_texture_state */
    SCRIPT_SWIZZLE_G,
    SCRIPT_SWIZZLE_B,
    SCRIPT_SWIZZLE_A,
} script_parameter;

enum { SCRIPT_LUMINANCE, SCRIPT_INTENSITY, SCRIPT_ALPHA, SCRIPT_RED };

/* Sizes and offsets count bytes, or with SCRIPT_BY_INDEX values. */
typedef enum script_buffer {
    SCRIPT_SSBO,
    SCRIPT_COUNTERS,
    SCRIPT_FEEDBACK,
    SCRIPT_BUFFER_COUNT,
    SCRIPT_BY_INDEX = 4,
} script_buffer;

/* A comparison is the set of outcomes that satisfy it. */
enum { SCRIPT_LESS = 1, SCRIPT_EQUAL = 2, SCRIPT_GREATER = 4, SCRIPT_UNORDERED = 8 };

static inline bool script_holds(unsigned comparison, long double a, long double b)
{
    return comparison & (a < b    ? SCRIPT_LESS
                         : a > b  ? SCRIPT_GREATER
                         : a == b ? SCRIPT_EQUAL
                                  : SCRIPT_UNORDERED);
}

/* ---- A command ---- */

/* A scalar, a vector or a matrix. */
typedef struct script_type {
    gll_scalar scalar;
    uint32_t rows;
    uint32_t columns;
} script_type;

/* Bindings, extents and sizes are within the limits above, and all numbers are finite. */
typedef struct script_command {
    script_verb verb;
    unsigned option;
    uint32_t line;
    const char *text; /* as written; not terminated */
    int text_length;
    const char *words; /* of the whole line, end to end, each with its terminator */
    unsigned word_count;

    double numbers[SCRIPT_MAX_NUMBERS]; /* in the order of the line, with the keywords' */
    unsigned number_count;
    const char *name; /* of a uniform or a format; or null */
    unsigned comparison;
    script_type type;
    uint64_t values[SCRIPT_MAX_VALUES]; /* bits: a matrix by column, or colours in turn */
    unsigned value_count;               /* that the line gives; the rest are zeros */
} script_command;

#endif
