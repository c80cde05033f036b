/* Mesa computes mediump values in 16 bits, and marks the way there with conversions that a driver
 * may omit. GLSL cannot say those, so they are omitted, and the 16-bit types go with them:
 *
 *     float16_t h = f2fmp(x) * 2.0hf;  y = f162f(h);    becomes    float h = x * 2.0;  y = h;
 *
 * Where the shader has 16-bit types of its own, the conversions are made in earnest instead.
 */
#include "glsl/types/narrow/widen.h"
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "source/prepare/passes.h"

enum { NARROW = IR_TYPES_FLOAT16 | IR_TYPES_INT16 };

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
    gll_widen_types(shader, NARROW);
    shader->scalar_types &= (ir_type_set)~NARROW;
    for (size_t op = 0; op < IR_OP_COUNT; op++)
        shader->operations[op] &= (ir_type_set)~NARROW;
}
