/* Initialises shared variables. Their memory holds anything when a work group starts, so main does:
 *
 *     shared uint count = {};                   count = 0;
 *     shared uint bins[256] = {};      becomes  for (i = gl_LocalInvocationIndex; i < 256; i += the
 *                                                    group's size) bins[i] = 0;
 *                                               barrier();
 *
 * All invocations store what lies in no array, which does no harm, as they store the same.
 */
#include "spirv/import/declarations.h"

#include "ir/share.h"

/* The elements of an array that one invocation clears. */
typedef struct clearing_share {
    ir_value *first;
    uint32_t step;
} clearing_share;

static void clear(importer *in, ir_block *block, ir_value *place, clearing_share share);

static void clear_array(importer *in, ir_block *block, ir_value *array, clearing_share share)
{
    ir_builder *b = &in->b;
    ir_var *index = gll_ir_temporary(b, "element", ir_scalar_type(IR_UINT));
    ir_stmt *loop = gll_ir_statement(b, IR_LOOP, NULL);
    ir_block *body = &loop->blocks[0];
    ir_stmt *test =
        gll_ir_statement(b, IR_IF, ir_gequal_imm(b, ir_load(b, index), array->type->length));
    gll_ir_link(&test->blocks[0], NULL, gll_ir_statement(b, IR_BREAK, NULL));
    gll_ir_link(body, NULL, test);
    clear(in, body, gll_ir_array_ref(b, array, ir_load(b, index)),
          (clearing_share){ir_uint(b, 0), 1});
    gll_ir_link(body, NULL, ir_assign(b, index, ir_add_imm(b, ir_load(b, index), share.step)));
    gll_ir_link(block, NULL, ir_assign(b, index, share.first));
    gll_ir_link(block, NULL, loop);
}

static void clear(importer *in, ir_block *block, ir_value *place, clearing_share share)
{
    const ir_type *type = place->type;
    spirv_spend(in->module, 16 * place->height);
    if (type->base == IR_ARRAY) {
        clear_array(in, block, place, share);
    } else if (type->base == IR_STRUCT) {
        for (uint32_t i = 0; i < type->length; i++)
            clear(in, block, gll_ir_record_ref(&in->b, place, i), share);
    } else {
        gll_ir_link(block, NULL, gll_ir_assign(&in->b, place, gll_ir_constant(&in->b, type, NULL)));
    }
}

/* The shader's own, or else a new one. */
static ir_value *invocation_index(importer *in)
{
    const gll_built_in index = GLL_BUILT_IN_LocalInvocationIndex;
    ir_block *globals = &in->b.shader->body;
    ir_for_each_stmt (stmt, globals) {
        if (stmt->kind == IR_DECLARE && stmt->var->mode == IR_MODE_SYSTEM &&
            stmt->var->type == ir_scalar_type(IR_UINT) && ir_built_in_of(stmt->var) == index)
            return ir_load(&in->b, stmt->var);
    }
    ir_var *var = gll_ir_built_in_variable(&in->b, index, ir_scalar_type(IR_UINT), IR_MODE_SYSTEM);
    gll_ir_link(globals, globals->first, gll_ir_declare(&in->b, var));
    return ir_load(&in->b, var);
}

void gll_import_initialize_shared(importer *in, ir_function *entry)
{
    ir_builder *b = &in->b;
    const uint32_t *size = b->shader->group_size;
    if (!in->initializes_shared || b->shader->stage != GLL_STAGE_COMPUTE)
        return;
    /* A group that passes the largest array's length leaves each invocation one element at most. */
    uint64_t step = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        step = UTIL_MIN(step * UTIL_MAX(size[axis], 1), IR_MAX_TYPE_COMPONENTS);
    clearing_share share = {.step = (uint32_t)step};

    ir_block statements = {0};
    spirv_for_each_global (at, in->module) {
        if (spirv_op(at) != SpvOpVariable || at[3] != SpvStorageClassWorkgroup ||
            spirv_length(at) <= 4)
            continue;
        import_focus(in, at);
        share.first = share.first ? share.first : invocation_index(in);
        ir_value *place = ir_load(b, in->items[at[2]].value->var);
        if (spirv_op(spirv_definition(in->module, at[4])) == SpvOpConstantNull)
            clear(in, &statements, place, share);
        else
            gll_ir_link(&statements, NULL, gll_ir_assign(b, place, in->items[at[4]].value));
    }
    gll_ir_link(&statements, NULL, gll_ir_statement(b, IR_BARRIER, NULL));
    gll_ir_insert(b, &entry->body, entry->body.first, &statements);
}
