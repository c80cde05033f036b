/* Rewrites values. References keep their shape in the new types; computations are taken apart into
 * words, which flow from one operation to the next and are put together only to be stored.
 *
 *     u64vec2 v;                    uvec2 v[2];
 *     v = v.yx & mask;    becomes   whole[0] = uvec2(v[1].x & mask.x, v[1].y & mask.y);
 *                                   whole[1] = uvec2(v[0].x & mask.x, v[0].y & mask.y);
 *                                   v = whole;
 */
#include "glsl/types/retype/retype.h"

/* Each operation adds several levels. Words above this height go to variables, so that a chain of
 * operations as deep as the nesting limit still fits it. */
enum { MAX_WORD_HEIGHT = 24 };

static ir_value *keep_shallow(wide_retyper *r, ir_value *word)
{
    if (!word || word->height <= MAX_WORD_HEIGHT)
        return word;
    ir_value *kept = gll_wide_let(&r->emitter, "part", word);
    kept->var->qualifiers |= r->precise ? IR_PRECISE : 0;
    return kept;
}

static ir_value *column_of(ir_builder *b, const ir_type *type, ir_value *value, unsigned index)
{
    return ir_is_matrix(type) ? gll_ir_array_ref(b, value, ir_int(b, (int32_t)index)) : value;
}

static const word_pair *constant_parts(wide_retyper *r, const ir_type *type, const uint64_t *bits)
{
    word_pair *parts = UTIL_NEW_ARRAY(r->scratch, word_pair, type->components);
    for (unsigned i = 0; i < type->components; i++) {
        parts[i] = wide_is_removed(r, type)
                       ? pair_constant(r->b, bits[i])
                       : pair_narrow(gll_ir_splat(r->b, ir_scalar_type(type->base), bits[i]));
    }
    return parts;
}

const word_pair *gll_wide_take_apart(wide_retyper *r, const ir_type *type, ir_value *value)
{
    ir_builder *b = r->b;
    word_pair *parts = UTIL_NEW_ARRAY(r->scratch, word_pair, type->components);
    word_pair *part = parts;
    if (r->precise && value->kind == IR_EXPRESSION && ir_is_float(value->type->base))
        value = ir_precise("operand", value);
    value = keep_shallow(r, value);

    for (unsigned c = 0; c < type->columns; c++) {
        ir_value *column = column_of(b, type, value, c);
        for (unsigned row = 0; row < type->rows; row++) {
            if (wide_is_removed(r, type))
                *part++ = gll_pair_split(b, wide_component(b, column, type->rows, row));
            else
                *part++ = pair_narrow(ir_component(b, column, row));
        }
    }
    return parts;
}

static ir_value *narrow_vector(ir_builder *b, const word_pair *parts, unsigned rows)
{
    ir_value *components[4];
    for (unsigned row = 0; row < rows; row++)
        components[row] = parts[row].low;
    return ir_vector(b, rows, components);
}

/* No expression builds an array or a matrix, so those are filled in a variable. */
static ir_value *put_together(wide_retyper *r, const ir_type *type, const word_pair *parts)
{
    ir_builder *b = r->b;
    bool is_removed = wide_is_removed(r, type);
    if (!is_removed && !ir_is_matrix(type))
        return narrow_vector(b, parts, type->rows);
    if (ir_is_scalar(type))
        return gll_pair_join(b, parts[0]);

    ir_var *whole = gll_ir_temporary(b, "whole", gll_wide_retype(r, type));
    for (unsigned c = 0; c < type->columns; c++, parts += type->rows) {
        ir_value *column = column_of(b, type, ir_load(b, whole), c);
        if (!is_removed)
            wide_emit(&r->emitter, gll_ir_assign(b, column, narrow_vector(b, parts, type->rows)));
        for (unsigned row = 0; is_removed && row < type->rows; row++) {
            ir_value *target = wide_component(b, column, type->rows, row);
            wide_emit(&r->emitter, gll_ir_assign(b, target, gll_pair_join(b, parts[row])));
        }
    }
    return ir_load(b, whole);
}

static bool is_equality(const ir_value *value)
{
    return ir_is_op(value, IR_all_equal) || ir_is_op(value, IR_any_nequal);
}

/* Whether the node computes with a type that is being removed, rather than only moving it. */
static bool works_on_parts(const wide_retyper *r, const ir_value *value)
{
    if (value->kind == IR_SWIZZLE)
        return wide_is_removed(r, value->type);
    if (value->kind != IR_EXPRESSION || (gll_ir_ops[value->op].flags & IR_OP_CONTEXT) ||
        is_equality(value) || value->op == IR_vector_extract || !ir_is_numeric(value->type))
        return false;
    bool any_removed = wide_is_removed(r, value->type);
    for (unsigned i = 0; i < value->count; i++)
        any_removed |= wide_is_removed(r, value->src[i]->type);
    return any_removed;
}

static const word_pair *swizzle_parts(wide_retyper *r, ir_value *swizzle)
{
    const word_pair *source = gll_wide_rewrite_parts(r, swizzle->src[0]);
    word_pair *parts = UTIL_NEW_ARRAY(r->scratch, word_pair, swizzle->type->rows);
    for (unsigned i = 0; i < swizzle->type->rows; i++)
        parts[i] = source[ir_swizzle_component(swizzle, i)];
    return parts;
}

const word_pair *gll_wide_rewrite_parts(wide_retyper *r, ir_value *value)
{
    if (ir_is_constant(value))
        return constant_parts(r, value->type, value->bits);
    if (!works_on_parts(r, value))
        return gll_wide_take_apart(r, value->type, gll_wide_rewrite(r, value));
    if (value->kind == IR_SWIZZLE)
        return swizzle_parts(r, value);

    word_pair *parts = gll_wide_lower_expression(r, value);
    for (unsigned i = 0; i < value->type->components; i++) {
        parts[i].low = keep_shallow(r, parts[i].low);
        parts[i].high = keep_shallow(r, parts[i].high);
    }
    return parts;
}

/* An array_ref or a vector_extract. */
static ir_value *rewrite_indexing(wide_retyper *r, ir_value *value)
{
    ir_value *sequence = gll_wide_rewrite(r, value->src[0]);
    ir_value *index = gll_wide_rewrite(r, value->src[1]);
    if (sequence == value->src[0] && index == value->src[1])
        return value;
    r->b->at = value->at;
    if (value->kind == IR_EXPRESSION && !wide_is_removed(r, value->type))
        return ir_op2(r->b, IR_vector_extract, sequence, index);
    return gll_ir_array_ref(r->b, sequence, index);
}

/* Any other node stays what it is, with rewritten operands. */
static ir_value *rewrite_operands(wide_retyper *r, ir_value *value)
{
    ir_value *copy = wide_changes(r, value->type) ? gll_ir_copy_node(r->b, value) : value;
    for (unsigned i = 0; i < value->count; i++) {
        if (!value->src[i])
            continue;
        ir_value *operand = gll_wide_rewrite(r, value->src[i]);
        if (operand == value->src[i])
            continue;
        if (copy == value)
            copy = gll_ir_copy_node(r->b, value);
        bool may_move = value->kind == IR_EXPRESSION && ir_is_numeric(operand->type);
        copy->src[i] = may_move ? keep_shallow(r, operand) : operand;
    }
    if (copy == value)
        return value;

    ir_measure_height(copy);
    if (copy->kind == IR_RECORD_REF && copy->src[0]->type->base == IR_STRUCT)
        copy->type = copy->src[0]->type->members[copy->member].type;
    else
        copy->type = gll_wide_retype(r, value->type);
    return copy;
}

ir_value *gll_wide_rewrite(wide_retyper *r, ir_value *value)
{
    if (ir_is_constant(value))
        return gll_wide_retype_constant(r, value);
    if (value->kind == IR_VAR_REF)
        return wide_changes(r, value->type) ? ir_load(r->b, value->var) : value;
    if (value->kind == IR_ARRAY_REF || ir_is_op(value, IR_vector_extract))
        return rewrite_indexing(r, value);
    if (is_equality(value) && wide_changes(r, value->src[0]->type))
        return gll_wide_lower_equality(r, value);
    if (works_on_parts(r, value))
        return put_together(r, value->type, gll_wide_rewrite_parts(r, value));
    return rewrite_operands(r, value);
}
