/* Textures, and lookups wherever control has led.
 *
 * Every side runs the same arithmetic for a lookup, so results match bit for bit. A relaxed side
 * does not, so there textures hold integers, and operands are so short that no step rounds. */
#include "generator.h"
#include "ir/text/syntax.h"

typedef struct texture_shape {
    const char *name;
    unsigned axes; /* of a coordinate, without the layer */
} texture_shape;

/* A relaxed shader has no cube, which takes a division. The last ones compare depths. */
enum { RELAXED_SHAPES = 9, COLOUR_SHAPES = 11 };
static const texture_shape SHAPES[] = {
    {"2D", 2},        {"2DArray", 2},       {"1D", 1},         {"1DArray", 1},
    {"3D", 3},        {"2DRect", 2},        {"Buffer", 1},     {"2DMS", 2},
    {"2DMSArray", 2}, {"Cube", 3},          {"CubeArray", 3},  {"2DShadow", 2},
    {"1DShadow", 1},  {"2DArrayShadow", 2}, {"CubeShadow", 3}, {"CubeArrayShadow", 3},
};

static void add_texture(generator *g)
{
    bool is_relaxed = g->plan->is_relaxed;
    uint32_t number = TEXEL_CLASSES * pick(g, 1 << 20);
    texel_class class = is_relaxed || one_in(g, 4) ? TEXELS_INT + pick(g, 2) : TEXELS_FLOAT;
    uint32_t shape_count = is_relaxed              ? RELAXED_SHAPES
                           : class == TEXELS_FLOAT ? UTIL_COUNT(SHAPES)
                                                   : COLOUR_SHAPES;
    texture_shape shape = SHAPES[one_in(g, 4) ? 0 : pick(g, shape_count)];
    const char *prefix = class == TEXELS_UINT ? "u" : class == TEXELS_INT ? "i" : "";
    const char *kind = gll_arena_format(g->arena, "%ssampler%s", prefix, shape.name);
    ir_opaque opaque;
    gll_ir_read_opaque_name((text_span){kind, strlen(kind)}, &opaque);
    const ir_type *type = gll_ir_opaque_type(g->b->shader, GLL_NOWHERE, opaque);
    type = one_in(g, 4) ? array_of(g, type, TEXTURES_IN_ARRAY) : type;

    const char *name = gll_arena_format(g->arena, TEXTURE_STEM "%u", number + class);
    texture_root texture = {add_global(g, name, type, IR_MODE_UNIFORM), opaque, shape.axes};
    texture.var->qualifiers = 0;
    util_push(g->arena, &g->textures, texture);
}

void add_textures(generator *g)
{
    if (g->plan->is_for_driver || !one_in(g, 4))
        return;
    for (uint32_t count = 1 + pick(g, 3); count > 0; count--)
        add_texture(g);
}

/* ---- Operands ---- */

/* From -reach to below reach, which is a power of two. */
static ir_value *integers(generator *g, unsigned rows, int64_t reach)
{
    ir_value *any = random_value(g, ir_vector_type(IR_INT, rows), 1);
    return ir_sub_imm(g->b, ir_and_imm(g->b, any, 2 * reach - 1), reach);
}

/* Likewise; now and then any float at all. */
static ir_value *reals(generator *g, unsigned rows, int64_t reach)
{
    const ir_type *type = ir_vector_type(IR_FLOAT, rows);
    if (g->plan->is_relaxed || one_in(g, 4))
        return ir_mul(g->b, ir_convert(g->b, integers(g, rows, 16 * reach), IR_FLOAT),
                      ir_real(g->b, IR_FLOAT, 1.0 / 16));
    if (ir_base_in(IR_FLOAT, g->types) && one_in(g, 4))
        return random_value(g, type, 1);
    return random_in_range(g, type, (double)-reach, (double)reach);
}

/* Mostly inside a texture, whose sizes and counts are small. */
static ir_value *position(generator *g, unsigned rows)
{
    if (one_in(g, 6))
        return random_value(g, ir_vector_type(IR_INT, rows), 1);
    return ir_add_imm(g->b, integers(g, rows, 2), 1 + one_in(g, 2));
}

/* ---- Lookups ---- */

static bool is_only_fetched(ir_opaque opaque)
{
    return opaque.is_multisampled || opaque.dimension == GLL_DIMENSION_BUFFER;
}

static ir_texture_op choose_operation(generator *g, const texture_root *texture)
{
    static const ir_texture_op OPS[] = {
        IR_TEXTURE_TXL, IR_TEXTURE_TXF, IR_TEXTURE_TG4, IR_TEXTURE_TXS, IR_TEXTURE_TXL,
        IR_TEXTURE_TXD, IR_TEXTURE_TEX, IR_TEXTURE_TEX, IR_TEXTURE_TXB, IR_TEXTURE_LOD};
    enum { RELAXED_OPS = 5 };
    ir_opaque opaque = texture->opaque;
    bool is_cube = opaque.dimension == GLL_DIMENSION_CUBE;
    ir_texture_op op = OPS[pick(g, g->plan->is_relaxed ? RELAXED_OPS : UTIL_COUNT(OPS))];
    if (op != IR_TEXTURE_TXS && is_only_fetched(opaque))
        return opaque.is_multisampled ? IR_TEXTURE_TXF_MS : IR_TEXTURE_TXF;
    bool is_lacking = (op == IR_TEXTURE_TXF && (is_cube || opaque.is_shadow)) ||
                      (op == IR_TEXTURE_TG4 && texture->axes - is_cube != 2);
    return is_lacking ? IR_TEXTURE_TXL : op;
}

static const ir_type *result_type(const texture_root *texture, ir_texture_op op)
{
    ir_opaque opaque = texture->opaque;
    bool is_cube = opaque.dimension == GLL_DIMENSION_CUBE;
    if (op == IR_TEXTURE_TXS)
        return ir_vector_type(IR_INT, texture->axes - is_cube + opaque.is_arrayed);
    if (op == IR_TEXTURE_LOD)
        return ir_vector_type(IR_FLOAT, 2);
    return ir_vector_type(opaque.sampled, opaque.is_shadow && op != IR_TEXTURE_TG4 ? 1 : 4);
}

static void choose_filtered_operands(generator *g, const texture_root *texture, ir_texture_op op,
                                     ir_value *operands[IR_TEXTURE_OPERAND_COUNT])
{
    ir_builder *b = g->b;
    ir_opaque opaque = texture->opaque;
    bool has_layer = opaque.is_arrayed && op != IR_TEXTURE_LOD;
    operands[IR_TEXTURE_COORDINATE] =
        reals(g, texture->axes + has_layer, opaque.dimension == GLL_DIMENSION_RECT ? 16 : 2);
    if (op == IR_TEXTURE_LOD)
        return;
    if (opaque.is_shadow)
        operands[IR_TEXTURE_COMPARATOR] = reals(g, 1, 1);
    if (opaque.dimension != GLL_DIMENSION_CUBE && one_in(g, 3))
        operands[IR_TEXTURE_OFFSET] = integers(g, texture->axes, 8);
    if (op == IR_TEXTURE_TG4) {
        operands[IR_TEXTURE_LEVEL] = ir_int(b, opaque.is_shadow ? 0 : pick(g, 4));
        return;
    }
    if (opaque.dimension != GLL_DIMENSION_CUBE && !has_layer && !g->plan->is_relaxed &&
        one_in(g, 4))
        operands[IR_TEXTURE_PROJECTOR] = reals(g, 1, 4);
    if (op == IR_TEXTURE_TXL || op == IR_TEXTURE_TXB)
        operands[IR_TEXTURE_LEVEL] = reals(g, 1, 4);
    for (unsigned i = 0; op == IR_TEXTURE_TXD && i < 2; i++)
        operands[IR_TEXTURE_LEVEL + i] = reals(g, texture->axes, 1);
}

void emit_lookup(generator *g, ir_block *block)
{
    ir_builder *b = g->b;
    const texture_root *texture = &g->textures.items[pick(g, g->textures.count)];
    ir_texture_op op = choose_operation(g, texture);
    ir_value *operands[IR_TEXTURE_OPERAND_COUNT] = {ir_load(b, texture->var)};
    if (texture->var->type->base == IR_ARRAY)
        operands[0] = gll_ir_array_ref(b, operands[0], random_index(g, TEXTURES_IN_ARRAY, 1));
    if (op == IR_TEXTURE_TXF || op == IR_TEXTURE_TXF_MS)
        operands[IR_TEXTURE_COORDINATE] = position(g, texture->axes + texture->opaque.is_arrayed);
    if (op == IR_TEXTURE_TXF || op == IR_TEXTURE_TXF_MS || op == IR_TEXTURE_TXS)
        operands[IR_TEXTURE_LEVEL] = one_in(g, 2) ? position(g, 1) : ir_int(b, 0);
    else
        choose_filtered_operands(g, texture, op, operands);

    ir_value *result = gll_ir_texture(b, op, result_type(texture, op), operands);
    if (ir_is_float(result->type->base))
        result = ir_add_imm(b, result, 0); /* clamps give either zero */
    if (b->shader->stage == GLL_STAGE_FRAGMENT &&
        (op == IR_TEXTURE_TEX || op == IR_TEXTURE_TXB || op == IR_TEXTURE_LOD))
        result = zero_in_broken_quads(g, block, result);
    ir_value *target = variable_of(g, result->type);
    emit(block, gll_ir_assign(b, target, result));
    emit_observation(g, block, target);
}
