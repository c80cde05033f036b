/* Compares whole values. Equal doubles may differ in their bits, and the reverse, so arrays and
 * structs that hold them are walked. */
#include "glsl/types/retype/retype.h"

static ir_value *parts_equal(wide_retyper *r, const ir_type *type, const word_pair *x,
                             const word_pair *y)
{
    ir_value *all = NULL;
    for (unsigned i = 0; i < type->components; i++) {
        wide_operation operation = {IR_equal, type->base, IR_BOOL, {x[i], y[i]}};
        ir_value *equal = r->pass->lower(&r->emitter, &operation).low;
        all = all ? ir_logic_and(r->b, all, equal) : equal;
    }
    return all;
}

static void compare(wide_retyper *r, const ir_type *type, ir_value *x, ir_value *y, ir_value *all);

/* A loop, since an array may have millions of elements. */
static void compare_elements(wide_retyper *r, const ir_type *type, ir_value *x, ir_value *y,
                             ir_value *all)
{
    ir_builder *b = r->b;
    wide_emitter outer = r->emitter;
    ir_value *index = gll_wide_let(&outer, "index", ir_uint(b, 0));
    r->emitter = gll_wide_loop(&outer);
    wide_emitter finished = gll_wide_when(&r->emitter, ir_gequal_imm(b, index, type->length));
    wide_emit(&finished, gll_ir_statement(b, IR_BREAK, NULL));
    compare(r, type->element, gll_ir_array_ref(b, x, index), gll_ir_array_ref(b, y, index), all);
    wide_set(&r->emitter, index, ir_add_imm(b, index, 1));
    r->emitter = outer;
}

/* Clears the variable `all` if two rewritten values, which used to have `type`, differ. */
static void compare(wide_retyper *r, const ir_type *type, ir_value *x, ir_value *y, ir_value *all)
{
    ir_builder *b = r->b;
    if (!wide_changes(r, type)) {
        wide_set(&r->emitter, all, ir_logic_and(b, all, ir_op2(b, IR_all_equal, x, y)));
        return;
    }
    x = gll_wide_let(&r->emitter, "left", x);
    y = gll_wide_let(&r->emitter, "right", y);
    if (type->base == IR_ARRAY) {
        compare_elements(r, type, x, y, all);
    } else if (type->base == IR_STRUCT) {
        for (uint32_t i = 0; i < type->length; i++)
            compare(r, type->members[i].type, gll_ir_record_ref(b, x, i),
                    gll_ir_record_ref(b, y, i), all);
    } else {
        const word_pair *x_parts = gll_wide_take_apart(r, type, x);
        ir_value *equal = parts_equal(r, type, x_parts, gll_wide_take_apart(r, type, y));
        wide_set(&r->emitter, all, ir_logic_and(b, all, equal));
    }
}

static ir_value *values_equal(wide_retyper *r, const ir_value *expr)
{
    const ir_type *type = expr->src[0]->type;
    if (ir_is_numeric(type)) {
        const word_pair *first = gll_wide_rewrite_parts(r, expr->src[0]);
        return parts_equal(r, type, first, gll_wide_rewrite_parts(r, expr->src[1]));
    }
    ir_value *x = gll_wide_rewrite(r, expr->src[0]);
    ir_value *y = gll_wide_rewrite(r, expr->src[1]);
    if (!ir_base_in(IR_DOUBLE, r->pass->types))
        return ir_op2(r->b, IR_all_equal, x, y);
    ir_value *all = gll_wide_let(&r->emitter, "all_equal", ir_bool(r->b, true));
    compare(r, type, x, y, all);
    return all;
}

ir_value *gll_wide_lower_equality(wide_retyper *r, ir_value *expr)
{
    r->b->at = expr->at;
    ir_value *equal = values_equal(r, expr);
    return expr->op == IR_all_equal ? equal : ir_logic_not(r->b, equal);
}
