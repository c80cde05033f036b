/* The public calls that move statements between blocks, and copy code. */
#include "api/builder.h"
#include "glsl/copy.h"

enum { MOST_COPIED_NODES = 1 << 22 };

/* ---- Moving ---- */

static ir_block *block_to_edit(const api_call *call)
{
    ir_shader *shader = call->b.shader;
    api_require(call, !shader->is_being_visited, "a visitor must use the calls of its iterator");
    shader->is_unfinished = true;
    return gll_api_own_node(call, call->items);
}

/* Looks in both directions for an end of the list, so that edits near either are quick. */
static ir_stmt *member_of(const api_call *call, const ir_block *block, ir_stmt *stmt)
{
    gll_api_own_node(call, stmt);
    api_require(call, stmt->is_linked, "the statement is in no block");
    const ir_stmt *first = stmt, *last = stmt;
    for (; first->previous && last->next; last = last->next)
        first = first->previous;
    api_require(call, first == block->first || last == block->last,
                "the statement is in another block");
    return stmt;
}

static const void *insert(api_call *call)
{
    ir_block *block = block_to_edit(call);
    ir_stmt *before = call->after ? member_of(call, block, call->after)->next : block->first;
    gll_ir_link(block, before, gll_api_new_stmt(call, call->node));
    return NULL;
}

void gll_block_insert(gll_shader *shader, gll_block *block, gll_stmt *after, gll_stmt *stmt)
{
    API_BUILD(shader, insert, .items = block, .after = after, .node = stmt);
}

static const void *remove_stmt(api_call *call)
{
    ir_block *block = block_to_edit(call);
    gll_ir_unlink(block, member_of(call, block, call->node));
    return call->node;
}

gll_stmt *gll_block_remove(gll_shader *shader, gll_block *block, gll_stmt *stmt)
{
    return API_BUILD(shader, remove_stmt, .items = block, .node = stmt);
}

/* ---- Copying ----
 *
 * What is not in the tree yet may share values and even hold itself, so it is measured first. */

static void count_node(api_call *call, gll_location at, unsigned depth)
{
    gll_job *job = call->b.shader->job;
    if (depth > GLL_MAX_NESTING)
        gll_ir_fail_nesting(job, at);
    if (++call->count > MOST_COPIED_NODES)
        gll_fail(job, GLL_ERROR_LIMIT, at, "%s: the copy passes the limit of %d nodes",
                 call->function_name, MOST_COPIED_NODES);
}

static void measure_value(api_call *call, const ir_value *value, unsigned depth)
{
    if (!value)
        return;
    count_node(call, value->at, depth);
    for (unsigned i = 0; i < value->count; i++)
        measure_value(call, value->src[i], depth + 1);
}

static void measure_stmt(api_call *call, const ir_stmt *stmt, unsigned depth)
{
    api_require(call, stmt->kind != IR_FUNCTION, "a function cannot be cloned");
    count_node(call, stmt->at, depth);
    for (unsigned i = 0; i < stmt->count; i++)
        measure_value(call, stmt->src[i], depth + 1);
    for (unsigned i = 0; i < ir_block_count(stmt); i++) {
        ir_for_each_stmt (inner, &stmt->blocks[i])
            measure_stmt(call, inner, depth + 1);
    }
}

static const void *clone_value(api_call *call)
{
    ir_value *value = gll_api_own_node(call, call->items);
    measure_value(call, value, 1);
    return gll_ir_copy_tree(&call->b, value);
}

gll_value *gll_build_clone_value(gll_shader *shader, const gll_value *value)
{
    return API_BUILD(shader, clone_value, .items = value);
}

static const void *clone_stmt(api_call *call)
{
    const ir_stmt *stmt = gll_api_own_node(call, call->items);
    api_require(call, stmt->kind != IR_DECLARE, "a declaration cannot be cloned");
    measure_stmt(call, stmt, 1);
    ir_block holder = {0};
    gll_copy_statement(&(code_copier){.b = &call->b}, &holder, stmt);
    ir_stmt *copy = holder.first;
    gll_ir_unlink(&holder, copy);
    return copy;
}

gll_stmt *gll_build_clone_stmt(gll_shader *shader, const gll_stmt *stmt)
{
    return API_BUILD(shader, clone_stmt, .items = stmt);
}
