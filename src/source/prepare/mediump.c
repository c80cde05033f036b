/* Mesa computes mediump values in 16 bits, and marks the way there with conversions that a driver
 * may omit. GLSL cannot say those, so they are omitted, and the 16-bit types go with them:
 *
 *     float16_t h = f2fmp(x) * 2.0hf;  y = f162f(h);    becomes    float h = x * 2.0;  y = h;
 *
 * Where the shader has 16-bit types of its own, the conversions are made in earnest instead.
 */
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "source/prepare/passes.h"
#include "source/prepare/retype.h"

enum { NARROW = IR_TYPES_FLOAT16 | IR_TYPES_INT16 };

static const ir_type *wide_type(prepare_retyper *r, const ir_type *type)
{
    if (!(type->contains & NARROW))
        return type;
    if (type->base == IR_ARRAY)
        return gll_ir_array_type(r->b.shader, r->b.at, gll_prepare_type(r, type->element),
                                 type->length, 0);
    return ir_with_base(
        type, ir_is_float(type->base) ? IR_FLOAT : ir_integer_base(32, ir_is_signed(type->base)));
}

static void widen_next(void *cursor, ir_base base, uint32_t offset)
{
    uint64_t *word = (*(uint64_t **)cursor)++;
    (void)offset;
    if (base == IR_FLOAT16)
        *word = util_float_round(util_float_value(*word, 16), 32);
}

static ir_value *wide_constant(prepare_retyper *r, const ir_value *constant)
{
    uint64_t *bits = util_duplicate(r->b.shader->job->scratch, constant->bits,
                                    constant->type->components * sizeof *bits);
    gll_ir_place_scalars((ir_place){.type = constant->type}, widen_next, &(uint64_t *){bits});
    return gll_ir_constant(&r->b, gll_prepare_type(r, constant->type), bits);
}

/* Expressions are made anew, so that the shader notes the operations on their new types. */
static ir_value *wide_value(prepare_retyper *r, ir_value *value)
{
    if (ir_is_constant(value))
        return wide_constant(r, value);
    if (value->kind != IR_EXPRESSION)
        return NULL;
    const ir_type *type = gll_prepare_type(r, value->type);
    for (unsigned i = 0; i < value->count; i++)
        value->src[i] = gll_prepare_value(r, value->src[i]);
    r->b.at = value->at;
    if (value->op == IR_to_mediump || (value->op == IR_convert && value->src[0]->type == type))
        return value->src[0];
    return gll_ir_expression(&r->b, value->op, type, value->count, value->src);
}

/* Whether anything shows how wide the narrow types are. */
static bool shows_width(const ir_shader *shader)
{
    static const ir_op on_bits[] = {IR_bitcast, IR_bit_count, IR_bitfield_reverse,
                                    IR_carry,   IR_add_sat,   IR_sub_sat};
    for (size_t i = 0; i < UTIL_COUNT(on_bits); i++) {
        if (shader->operations[on_bits[i]] & NARROW)
            return true;
    }
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE && stmt->var->type->contains & NARROW &&
            (ir_is_memory(stmt->var) || ir_without_arrays(stmt->var->type)->is_block))
            return true;
    }
    return false;
}

static void convert_in_earnest(ir_iter *it, ir_value *value)
{
    if (ir_is_op(value, IR_to_mediump))
        gll_ir_replace(it, ir_convert(&it->builder, value->src[0], value->type->base));
}

void gll_prepare_mediump(ir_shader *shader)
{
    if (!shader->operations[IR_to_mediump])
        return;
    shader->operations[IR_to_mediump] = 0;
    if (shows_width(shader)) {
        gll_ir_iterate(shader, &(ir_visitor){.value = convert_in_earnest});
        return;
    }
    gll_prepare_retype(&(prepare_retyper){
        .b = {.shader = shader}, .new_type = wide_type, .new_value = wide_value});
    shader->scalar_types &= (ir_type_set)~NARROW;
    for (size_t op = 0; op < IR_OP_COUNT; op++)
        shader->operations[op] &= (ir_type_set)~NARROW;
}
