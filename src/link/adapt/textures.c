/* ES has no 1D textures, so the host makes a 2D one of a single row.
 *
 *     texture(ramp, x)      becomes      texture(ramp, vec2(x, 0.5))
 */
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"

static bool make_2d(ir_opaque *opaque)
{
    if (opaque->kind != GLL_OPAQUE_COMBINED || opaque->dimension != GLL_DIMENSION_1D)
        return false;
    opaque->dimension = GLL_DIMENSION_2D;
    return true;
}

/* A layer stays last. */
static ir_value *with_y(ir_builder *b, ir_value *x, ir_value *y)
{
    ir_value *components[] = {ir_component(b, x, 0), y, ir_component(b, x, x->type->rows - 1)};
    return ir_vector(b, x->type->rows + 1, components);
}

static ir_value *with_zero(ir_builder *b, ir_value *x)
{
    if (ir_is_constant(x) && x->type->rows == 1) /* an offset must stay a constant */
        return gll_ir_constant(b, ir_vector_type(x->type->base, 2), (uint64_t[]){x->bits[0], 0});
    return with_y(b, x, ir_imm(b, x, 0));
}

static ir_value *size_of_row(ir_builder *b, ir_value *query)
{
    enum { XZ = 2 << 2 };
    unsigned rows = query->type->rows;
    const ir_type *type = ir_vector_type(query->type->base, rows + 1);
    return gll_ir_swizzle(b, gll_ir_texture(b, IR_TEXTURE_TXS, type, query->src),
                          rows == 1 ? 0 : XZ, rows);
}

static ir_value *look_up_in_row(ir_builder *b, const ir_value *lookup)
{
    ir_value *operands[IR_TEXTURE_OPERAND_COUNT];
    memcpy(operands, lookup->src, sizeof operands);
    ir_value *x = operands[IR_TEXTURE_COORDINATE], *projector = operands[IR_TEXTURE_PROJECTOR];
    ir_value *middle = ir_real(b, IR_FLOAT, 0.5);
    operands[IR_TEXTURE_COORDINATE] =
        lookup->texture_op == IR_TEXTURE_TXF
            ? with_zero(b, x)
            : with_y(b, x, projector ? ir_mul(b, middle, projector) : middle);
    if (operands[IR_TEXTURE_OFFSET])
        operands[IR_TEXTURE_OFFSET] = with_zero(b, operands[IR_TEXTURE_OFFSET]);
    if (lookup->texture_op == IR_TEXTURE_TXD) {
        operands[IR_TEXTURE_LEVEL] = with_zero(b, operands[IR_TEXTURE_LEVEL]);
        operands[IR_TEXTURE_GRADIENT_Y] = with_zero(b, operands[IR_TEXTURE_GRADIENT_Y]);
    }
    return gll_ir_texture(b, lookup->texture_op, lookup->type, operands);
}

/* The samplers have their new types, so a lookup in one is a dimension short. */
static void add_dimension(ir_iter *it, ir_value *value)
{
    if (value->kind != IR_TEXTURE || value->texture_op == IR_TEXTURE_LOD ||
        value->flags & IR_VALUE_SPARSE)
        return;
    ir_opaque opaque = value->src[IR_TEXTURE_SAMPLER]->type->opaque;
    bool is_size = value->texture_op == IR_TEXTURE_TXS;
    const ir_value *extent = is_size ? value : value->src[IR_TEXTURE_COORDINATE];
    if (opaque.dimension == GLL_DIMENSION_2D && extent &&
        extent->type->rows == 1 + opaque.is_arrayed)
        gll_ir_replace(it, is_size ? size_of_row(&it->builder, value)
                                   : look_up_in_row(&it->builder, value));
}

void gll_link_replace_1d_textures(link_stage *stage)
{
    bool has_any = false;
    link_for_each_item (item, stage) {
        if (gll_link_change_opaque(stage, item->var, make_2d)) {
            gll_link_note(item, "was a 1D texture; make it a 2D one of a single row");
            has_any = true;
        }
    }
    if (!has_any)
        return;
    gll_link_change_local_opaques(stage, make_2d);
    gll_ir_iterate(stage->shader, &(ir_visitor){.value = add_dimension});
}
