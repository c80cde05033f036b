/* Textures and samplers. docs/textures.md has the formulas and the formats.
 *
 * A texture is told in two steps. How it is read, a gll_texture_state, goes into gll_options and
 * becomes part of the code. Where it lies comes with each run, as two buffers: its texels, and a
 * gll_texture_layout. gll_program_get_texture gives the slots of both.
 */
#ifndef GLSL_LOWER_TEXTURE_H
#define GLSL_LOWER_TEXTURE_H

#include "ir.h"
#include "program.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- When compiling ---- */

typedef enum gll_filter {
    GLL_FILTER_LINEAR,
    GLL_FILTER_NEAREST, /* integers are always read so */
} gll_filter;

typedef enum gll_mipmap {
    GLL_MIPMAP_LINEAR,  /* blends two levels */
    GLL_MIPMAP_NEAREST, /* reads one */
    GLL_MIPMAP_NONE,    /* reads the first, which is fastest */
} gll_mipmap;

typedef enum gll_wrap {
    GLL_WRAP_REPEAT,
    GLL_WRAP_MIRROR,
    GLL_WRAP_CLAMP, /* to the edge */
    GLL_WRAP_BORDER,
    GLL_WRAP_MIRROR_CLAMP, /* mirrors once, and then clamps to the edge */
} gll_wrap;

/* A shadow lookup gives 1 where `reference OP texel` holds. */
typedef enum gll_compare {
    GLL_COMPARE_LESS_EQUAL,
    GLL_COMPARE_LESS,
    GLL_COMPARE_GREATER_EQUAL,
    GLL_COMPARE_GREATER,
    GLL_COMPARE_EQUAL,
    GLL_COMPARE_NOT_EQUAL,
    GLL_COMPARE_ALWAYS,
    GLL_COMPARE_NEVER,
} gll_compare;

typedef struct gll_sampler {
    gll_filter magnify;
    gll_filter minify;
    gll_mipmap mipmap;
    gll_wrap wrap[3]; /* along s, t and r; cubes have no edges, and ignore it */
    gll_compare compare;
    bool is_unnormalized; /* coordinates count texels, as they do in a rectangle */
    bool clamps_lod;      /* to min_lod and max_lod */
    float min_lod;
    float max_lod;
    float lod_bias;
    double border[4]; /* as the shader would read it: normalised, or whole numbers */
} gll_sampler;

/* A lone texture takes the format and the swizzle, a lone sampler the rest, and a combined one
 * all. An array's state holds for each element that has none of its own. */
struct gll_texture_state {
    size_t size;
    const char *name;    /* "albedo", "maps[2]", "light.shadow"; null for all that are not named */
    const char *format;  /* by default "rgba8", "rgba8i" or "rgba8ui" */
    const char *swizzle; /* four of the characters rgba01; by default "rgba" */
    gll_sampler sampler;
};

/* ---- What a program takes ---- */

/* A texture, a lone sampler, a subpass input, or an image that is multisampled or in an array.
 * The elements of an array are listed apart, as "maps[2]", if all its indices are constants.
 * Otherwise it is listed once, and its elements share the two buffers. */
typedef struct gll_texture_info {
    size_t size;
    const char *name;
    gll_opaque_kind kind;
    gll_dimension dimension;
    gll_scalar sampled;
    bool is_arrayed; /* it has layers */
    bool is_multisampled;
    bool is_shadow;
    int32_t set;      /* -1 if the shader gives none */
    int32_t binding;  /* its variable's; -1 if the shader gives none */
    uint32_t element; /* which of its array's it is, if they are listed apart */
    uint32_t length;  /* how many share the buffers; 0 if the array is unsized */

    /* A lone sampler has none of these. */
    const char *format;
    uint32_t texel_slot;
    uint32_t layout_slot; /* takes a gll_texture_layout for each of `length` */
} gll_texture_info;

/* Lists only what the shader uses, up to gll_program_info.texture_count. */
GLL_API gll_status gll_program_get_texture(const gll_program *program, uint32_t index,
                                           gll_texture_info *info);

/* ---- When running ---- */

#define GLL_MAX_TEXTURE_LEVELS 16
/* The most texels along an axis, layers and samples. Only its bytes limit a buffer texture. */
#define GLL_MAX_TEXTURE_SIZE 32768

/* In bytes: multiples of the texel's size, or of the channel's if that is no power of 2. */
typedef struct gll_texture_level {
    uint32_t offset; /* of its first texel in the buffer */
    uint32_t row_pitch;
    uint32_t layer_pitch; /* to the next slice, layer or face */
} gll_texture_level;

/* The code reads this very struct, so it has no `size` and will not change. A texture whose
 * layout is all zeros, or lies outside the buffer, is not given: it reads (0, 0, 0, 1). */
typedef struct gll_texture_layout {
    uint32_t width;   /* of the first level; each further one has half, rounded down, or 1 */
    uint32_t height;  /* likewise; 1 if it has none, as are the rest */
    uint32_t depth;   /* slices, likewise; or layers; or faces, by +x, -x, +y, -y, +z, -z */
    uint32_t samples; /* those of one texel lie side by side */
    uint32_t level_count;
    gll_texture_level levels[GLL_MAX_TEXTURE_LEVELS];
} gll_texture_layout;

/* Completes a layout for levels that lie end to end without padding, from `offset` on. Sizes and
 * counts of 0 become 1, and `level_count` is cut to what the size allows. Returns where the last
 * level ends, or 0 if the format is unknown or a limit is passed. */
GLL_API size_t gll_texture_pack(gll_texture_layout *layout, const char *format,
                                gll_dimension dimension, size_t offset);

/* Whether each layout among the buffers suits its texture and fits its texels. gll_program_run
 * checks this itself; call it before you launch the code some other way. */
GLL_API gll_status gll_program_check_textures(const gll_program *program, const gll_buffer *buffers,
                                              size_t buffer_count, gll_error *error);

#ifdef __cplusplus
}
#endif

#endif
