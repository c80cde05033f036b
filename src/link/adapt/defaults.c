/* In GLSL ES every uniform starts as zeros. So zeros stand for the initial value, unless the host
 * says that it means them:
 *
 *     uniform float k = 2.0;
 * becomes
 *     uniform float k;   uniform bool gll_k_is_set;
 *     float k_value = !gll_k_is_set && k == 0.0 ? 2.0 : k;
 *
 * Each element and member is judged by itself, since the host can set it so. */
#include "ir/arithmetic.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"

enum { MOST_COMPONENTS = 4096 }; /* more than most drivers have room for */

static bool are_zeros(const uint64_t *bits, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (bits[i])
            return false;
    }
    return true;
}

static void fill_in(ir_builder *b, ir_block *code, ir_var *is_set, ir_value *place,
                    const uint64_t *bits)
{
    const ir_type *type = place->type;
    if (are_zeros(bits, type->components))
        return;
    if (ir_is_numeric(type)) {
        ir_value *is_zero = ir_op2(b, IR_all_equal, place, gll_ir_constant(b, type, NULL));
        ir_stmt *test = gll_ir_statement(
            b, IR_IF, ir_logic_and(b, ir_logic_not(b, ir_load(b, is_set)), is_zero));
        gll_ir_link(test->blocks, NULL, gll_ir_assign(b, place, gll_ir_constant(b, type, bits)));
        gll_ir_link(code, NULL, test);
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        ir_value *part = gll_ir_part(b, place, i);
        fill_in(b, code, is_set, part, bits);
        bits += part->type->components;
    }
}

static void replace_initializer(link_item *item, const ir_value *initializer, ir_block *code)
{
    ir_builder b = gll_link_builder(item);
    const char *name = gll_arena_format(b.shader->arena, "gll_%s_is_set", item->var->name);
    link_item *flag = gll_link_add_uniform(item->stage, name, IR_BOOL);
    gll_link_note(flag, "is new: set it if zeros in %s are to mean zeros", item->was.name);
    gll_link_note(item, "had an initial value, which it has wherever it is all zeros");

    ir_var *copy = gll_link_add_copy(item);
    gll_ir_link(code, NULL, ir_assign(&b, copy, ir_load(&b, item->var)));
    fill_in(&b, code, flag->var, ir_load(&b, copy), initializer->bits);
}

void gll_link_replace_initializers(link_stage *stage)
{
    ir_block code = {0};
    link_for_each_item (item, stage) {
        const ir_value *initializer = ir_var_extras(item->var)->initializer;
        if (!initializer || !link_is_loose(item->var) ||
            initializer->type->components > MOST_COMPONENTS)
            continue;
        if (!are_zeros(initializer->bits, initializer->type->components))
            replace_initializer(item, initializer, &code);
        gll_ir_edit_extras(stage->shader, item->var)->initializer = NULL;
    }
    gll_link_use_copies(stage, &code);
}
