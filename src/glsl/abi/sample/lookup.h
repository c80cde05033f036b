/* The pieces of one lookup, by chapter 8.14 of OpenGL 4.6. lookup.c puts them together:
 *
 *     coordinate ─ cube.c ─► point ─ detail.c ─► level ─ address.c ─► footprint ─ blend.c ─► colour
 *
 * memory.c has all that they read from the two buffers. Under fast math, bytes.c may stand in for
 * blend.c.
 */
#ifndef GLL_GLSL_ABI_SAMPLE_LOOKUP_H
#define GLL_GLSL_ABI_SAMPLE_LOOKUP_H

#include "glsl/abi/sample/sample.h"
#include "glsl/split.h"
#include "ir/arithmetic.h"
#include "ir/opaque.h"

/* Each is null where it is absent. Vectors have a component for each of sample_axes. */
typedef enum sample_operand {
    SAMPLE_ELEMENT,    /* a uint: which texture of an array */
    SAMPLE_COORDINATE, /* floats, already projected; ints for a fetch */
    SAMPLE_LAYER,      /* likewise */
    SAMPLE_OFFSET,     /* ints; for a gather, perhaps an array of four */
    SAMPLE_REFERENCE,  /* a float to compare with */
    SAMPLE_LOD,        /* a float: the level of detail, or with gradients its bias */
    SAMPLE_MIN_LOD,    /* a float */
    SAMPLE_GRADIENT_X, /* floats, given or derived */
    SAMPLE_GRADIENT_Y,
    SAMPLE_NUMBER, /* a uint: the level, the sample or the component that the operation names */
    SAMPLE_OPERAND_COUNT
} sample_operand;

typedef struct sample_lookup {
    ir_builder *b;
    ir_block *block; /* takes the statements, which are inserted together at the end */
    ir_texture_op op;
    const sample_texture *texture;
    gll_sampler sampler;
    ir_value *operands[SAMPLE_OPERAND_COUNT];
} sample_lookup;

/* The components of a coordinate, without the layer. */
static inline unsigned sample_axes(const sample_texture *texture)
{
    return gll_ir_axis_count((ir_opaque){.dimension = texture->info.dimension});
}

static inline bool sample_is_cube(const sample_texture *texture)
{
    return texture->info.dimension == GLL_DIMENSION_CUBE;
}

/* Those along which texels are filtered. */
static inline unsigned sample_filtered_axes(const sample_texture *texture)
{
    return sample_axes(texture) - sample_is_cube(texture);
}

static inline bool sample_is_rough(const sample_lookup *l)
{
    return l->texture->is_rough && !l->operands[SAMPLE_REFERENCE] && l->op != IR_TEXTURE_TG4 &&
           l->op != IR_TEXTURE_LOD;
}

/* Whether a linear filter's weights are in fixed point, for bytes.c. */
static inline bool sample_blends_bytes(const sample_lookup *l)
{
    return sample_is_rough(l) && l->texture->format->kind == IR_CHANNEL_UNORM;
}

/* The bits of fraction that such a weight has. */
static inline unsigned sample_fraction_bits(unsigned axis)
{
    return axis == 0 ? 7 : 15;
}

/* What stands for 1.0 in a filter's colour. */
static inline int32_t sample_one(const sample_lookup *l, gll_filter filter)
{
    bool is_fixed = filter == GLL_FILTER_LINEAR && sample_blends_bytes(l);
    return is_fixed ? UINT8_MAX << sample_fraction_bits(0) : 1;
}

/* Calls an intrinsic here and now. */
static inline ir_value *sample_intrinsic(const sample_lookup *l, ir_intrinsic intrinsic,
                                         const ir_type *type, unsigned count,
                                         ir_value *const *arguments)
{
    ir_builder *b = l->b;
    ir_value *result = ir_load(b, gll_ir_temporary(b, "result", type));
    gll_ir_link(l->block, NULL,
                gll_ir_call(b, gll_ir_intrinsic(b, intrinsic), result, count, arguments));
    return result;
}

/* Computes a value here and now, so that both arms of a later branch may use it. */
static inline ir_value *sample_keep(const sample_lookup *l, const char *name, ir_value *value)
{
    return !value || value->count == 0 ? value : gll_pin_value(l->b, l->block, name, value);
}

static inline ir_value *sample_float(const sample_lookup *l, double value)
{
    return ir_real(l->b, IR_FLOAT, value);
}

/* For numbers below 2^31, which every target converts best as ints. */
static inline ir_value *sample_to_float(const sample_lookup *l, ir_value *whole)
{
    return ir_convert(l->b, ir_as_signed(l->b, whole), IR_FLOAT);
}

static inline ir_value *sample_to_uint(const sample_lookup *l, ir_value *real)
{
    return ir_as_unsigned(l->b, ir_convert(l->b, real, IR_INT));
}

/* ---- memory.c. All numbers are uints. ---- */

/* The members of gll_texture_layout. */
typedef enum sample_field {
    SAMPLE_WIDTH,
    SAMPLE_HEIGHT,
    SAMPLE_DEPTH,
    SAMPLE_SAMPLES,
    SAMPLE_LEVEL_COUNT,
    SAMPLE_LEVELS,
} sample_field;

/* Layers and faces lie along the last axis. Addresses count the format's ir_texel_unit. */
typedef struct sample_level {
    ir_value *start;
    ir_value *size[3]; /* null along an axis that the texture lacks */
    ir_value *pitch[3];
} sample_level;

const ir_type *gll_sample_layout_type(ir_builder *b);
ir_value *gll_sample_field(const sample_lookup *l, sample_field field);

/* One less than a field that counts something, or 0. */
ir_value *gll_sample_last(const sample_lookup *l, sample_field field);

sample_level gll_sample_level(const sample_lookup *l, ir_value *number);

/* A place, except for formats of three channels, which no image has. */
ir_value *gll_sample_texel(const sample_lookup *l, ir_value *address);

/* The address that a fetch names, or one past every buffer if the texture has no such texel. */
ir_value *gll_sample_fetched_address(const sample_lookup *l);

/* The bits of that texel, or zeros. */
ir_value *gll_sample_fetched_texel(const sample_lookup *l);

/* What textureSize gives, as ints: zeros for a level that the texture lacks. */
ir_value *gll_sample_size(const sample_lookup *l, ir_value *number);

/* ---- address.c ---- */

/* Where a lookup falls, on any level. */
typedef struct sample_point {
    ir_value *coordinate;   /* along the filtered axes */
    ir_value *gradients[2]; /* of that, or null */
    ir_value *layer;        /* a uint or null; in an array of cubes, that of the first face */
    ir_value *face;         /* a uint or null */
} sample_point;

/* The texels that a filter reads. Bit n of a tap's number says which it is along axis n. */
typedef struct sample_footprint {
    unsigned count; /* 1, 2, 4 or 8 */
    bool is_inner;
    ir_value *addresses[8];
    ir_value *is_missing[8]; /* it lies in the border or at a cube's corner; null for never */
    ir_value *weights[3];    /* of the second tap along each axis; in fixed point, the low bits */
} sample_footprint;

/* `offset` may be null. Each address lies within the level, whatever the point. */
sample_footprint gll_sample_footprint(const sample_lookup *l, const sample_point *point,
                                      const sample_level *level, ir_value *offset,
                                      gll_filter filter);

/* The linear filter's footprint with no thought of edges, so that taps 2n and 2n + 1 are one load.
 * It is the true one unless `meets_edge` holds. */
sample_footprint gll_sample_inner_footprint(const sample_lookup *l, const sample_point *point,
                                            const sample_level *level, ir_value *offset,
                                            ir_value **meets_edge);

/* ---- cube.c ---- */

/* Gives the point its face, and the coordinate and gradients on that. */
void gll_sample_choose_face(const sample_lookup *l, sample_point *point);

/* Moves a texel's x, y and face to the next face if it has left its own. `position` is clamped to
 * the face; `is_outside` says whether that changed x and y, and `tap` on which sides. */
void gll_sample_cross_edge(const sample_lookup *l, ir_value *size, unsigned tap,
                           ir_value *const is_outside[2], ir_value *position[3]);

/* ---- detail.c ---- */

/* The level of detail with its biases, as a float. */
ir_value *gll_sample_lod(const sample_lookup *l, const sample_point *point);

/* That, within the limits of the sampler and of the lookup. */
ir_value *gll_sample_clamp_lod(const sample_lookup *l, ir_value *lod);

/* The level to read for that, as a float; it has a fraction if two are blended. */
ir_value *gll_sample_choose_level(const sample_lookup *l, ir_value *lod);

/* ---- blend.c. A colour has only the format's channels, or one after a comparison. ---- */

void gll_sample_read_taps(const sample_lookup *l, const sample_footprint *footprint,
                          ir_value *colours[8]);
ir_value *gll_sample_blend(const sample_lookup *l, const sample_footprint *footprint);
ir_value *gll_sample_mix(const sample_lookup *l, ir_value *from, ir_value *to, ir_value *share);

/* The colour of the taps that are missing, in a lookup that does not compare. */
ir_value *gll_sample_stand_in(const sample_lookup *l, const sample_footprint *footprint);

/* The four components that the shader sees. */
ir_value *gll_sample_swizzle(const sample_lookup *l, ir_value *colour, int32_t one);

/* ---- bytes.c ---- */

/* The colour runs up to sample_one. */
ir_value *gll_sample_blend_bytes(const sample_lookup *l, const sample_footprint *footprint);

/* ---- lookup.c ---- */

/* Whether a lookup that filters depends on the level of detail. */
bool gll_sample_needs_lod(const sample_texture *texture, const gll_sampler *sampler);

/* Gives the result, of which the shader may take fewer components. */
ir_value *gll_sample_look_up(sample_lookup *l);

#endif
