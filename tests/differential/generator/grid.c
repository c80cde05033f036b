/* A compute shader's work group, and the ways in which an invocation finds its number. */
#include "generator.h"

ir_var *add_built_in(generator *g, gll_built_in built_in, unsigned rows)
{
    const ir_type *type = ir_vector_type(IR_UINT, rows);
    ir_var *var = add_global(g, gll_ir_built_ins[built_in].name, type, IR_MODE_SYSTEM);
    gll_ir_edit_extras(g->b->shader, var)->built_in = built_in;
    if (one_in(g, 3))
        add_root(g, var, type, ROOT_READ_ONLY);
    return var;
}

void choose_grid(generator *g)
{
    const uint32_t count = UTIL_COUNT(GRID_SHAPES);
    g->grid = &GRID_SHAPES[one_in(g, 2) ? pick(g, count) : pick(g, FLAT_GRID_SHAPES)];
    memcpy(g->b->shader->group_size, g->grid->group_size, sizeof g->grid->group_size);
    g->global_id = add_built_in(g, GLL_BUILT_IN_GlobalInvocationID, 3);
    g->local_id = add_built_in(g, GLL_BUILT_IN_LocalInvocationID, 3);
    g->local_index = add_built_in(g, GLL_BUILT_IN_LocalInvocationIndex, 1);
    g->group_id = add_built_in(g, GLL_BUILT_IN_WorkGroupID, 3);
    g->group_count = add_built_in(g, GLL_BUILT_IN_NumWorkGroups, 3);
    bool is_flat = g->grid < GRID_SHAPES + FLAT_GRID_SHAPES;
    g->index =
        is_flat ? g->global_id : add_global(g, "number", ir_scalar_type(IR_UINT), IR_MODE_AUTO);
}

/* x + width * (y + height * z) */
static ir_value *in_row_order(ir_builder *b, ir_var *position, ir_value *extents)
{
    ir_value *number = ir_component(b, ir_load(b, position), 2);
    for (unsigned axis = 2; axis-- > 0;)
        number = ir_add(b, ir_mul(b, number, ir_component(b, extents, axis)),
                        ir_component(b, ir_load(b, position), axis));
    return number;
}

ir_value *group_start(generator *g)
{
    ir_value *group = in_row_order(g->b, g->group_id, ir_load(g->b, g->group_count));
    return ir_mul_imm(g->b, group, volume_of(g->grid->group_size));
}

void emit_numbering(generator *g, ir_block *block)
{
    if (g->index->mode != IR_MODE_AUTO)
        return;
    ir_builder *b = g->b;
    const uint32_t *size = g->grid->group_size;
    ir_value *extents =
        gll_ir_constant(b, g->local_id->type, (const uint64_t[]){size[0], size[1], size[2]});
    ir_value *number;
    switch (pick(g, 3)) {
    case 0: number = ir_add(b, group_start(g), ir_load(b, g->local_index)); break;
    case 1: number = ir_add(b, group_start(g), in_row_order(b, g->local_id, extents)); break;
    default: number = in_row_order(b, g->global_id, ir_mul(b, ir_load(b, g->group_count), extents));
    }
    emit(block, ir_assign(b, g->index, number));
}
