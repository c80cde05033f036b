/* The public iterator. A visitor's own calls never unwind, so their errors are raised here, after
 * it has returned. */
#include "ir/iterate.h"
#include "api/builder.h"
#include "glsl-lower/pass.h"

typedef struct visit {
    const gll_visitor *theirs;
    bool has_value; /* in hand, and not a statement */
} visit;

/* What a visitor built has not been measured yet, and could even hold itself. */
static void check_nesting(gll_job *job, const ir_block *block, unsigned depth)
{
    ir_for_each_stmt (stmt, block) {
        if (depth > GLL_MAX_NESTING)
            gll_ir_fail_nesting(job, stmt->at);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            check_nesting(job, &stmt->blocks[i], depth + 1);
        if (stmt->kind == IR_FUNCTION)
            check_nesting(job, &stmt->function->body, depth + 1);
    }
}

static void after_visit(ir_iter *it)
{
    ir_shader *shader = it->builder.shader;
    if (shader->first_error.status != GLL_OK)
        gll_fail_with(shader->job, &shader->first_error);
    check_nesting(shader->job, &it->inserted, 1);
    check_nesting(shader->job, &it->inserted_after, 1);
}

static void visit_value(ir_iter *it, ir_value *value)
{
    visit *v = it->context;
    v->has_value = true;
    v->theirs->value(it, value, v->theirs->context);
    after_visit(it);
}

/* The walk also enters what was appended to blocks that lay ahead of it. */
static void visit_stmt(ir_iter *it, ir_stmt *stmt)
{
    visit *v = it->context;
    v->has_value = false;
    if (it->depth > GLL_MAX_NESTING)
        gll_ir_fail_nesting(it->builder.shader->job, stmt->at);
    if (v->theirs->stmt)
        v->theirs->stmt(it, stmt, v->theirs->context);
    after_visit(it);
}

static const void *iterate(api_call *call)
{
    ir_shader *shader = call->b.shader;
    visit v = {.theirs = call->node};
    ir_visitor ours = {v.theirs->value ? visit_value : NULL, visit_stmt, &v};

    shader->is_being_visited = true;
    bool progress = gll_ir_iterate(shader, &ours) || shader->is_unfinished;
    shader->is_being_visited = false;
    for (ir_stmt *stmt; (stmt = shader->appended.first);) {
        gll_ir_unlink(&shader->appended, stmt);
        gll_ir_link(&shader->body, NULL, stmt);
    }
    if (progress)
        gll_api_finish(&call->b);
    return progress ? shader : NULL;
}

gll_status gll_shader_iterate(gll_shader *shader, const gll_visitor *visitor, bool *progress,
                              gll_error *error)
{
    if (!shader || !visitor)
        return gll_api_null_argument(error, __func__);
    if (shader->first_error.status == GLL_OK && (shader->is_unfinished || shader->is_being_visited))
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the shader is being built or visited");

    gll_visitor theirs;
    if (!UTIL_HAS_VALID_SIZE(error) || !UTIL_READ_SIZED(&theirs, visitor, error))
        return GLL_ERROR_ARGUMENT;
    bool changed = API_BUILD(shader, iterate, .node = &theirs) != NULL;
    if (progress)
        *progress = changed;
    return gll_api_report(shader, error);
}

gll_shader *gll_iter_shader(const gll_iter *it)
{
    return it ? it->builder.shader : NULL;
}

gll_stmt *gll_iter_stmt(const gll_iter *it)
{
    return it ? it->stmt : NULL;
}

static const void *insert_before(api_call *call)
{
    gll_ir_insert_before((ir_iter *)call->items, gll_api_new_stmt(call, call->node));
    return NULL;
}

void gll_iter_insert_before(gll_iter *it, gll_stmt *stmt)
{
    API_BUILD(gll_iter_shader(it), insert_before, .items = it, .node = stmt);
}

static const void *insert_after(api_call *call)
{
    gll_ir_insert_after((ir_iter *)call->items, gll_api_new_stmt(call, call->node));
    return NULL;
}

void gll_iter_insert_after(gll_iter *it, gll_stmt *stmt)
{
    API_BUILD(gll_iter_shader(it), insert_after, .items = it, .node = stmt);
}

static ir_iter *holding(const api_call *call, bool value)
{
    ir_iter *it = call->node;
    api_require(call, ((const visit *)it->context)->has_value == value,
                "only a value can be replaced, and only a statement removed");
    return it;
}

static const void *replace(api_call *call)
{
    gll_ir_replace(holding(call, true), gll_api_own_node(call, call->value));
    return NULL;
}

void gll_iter_replace(gll_iter *it, gll_value *value)
{
    API_BUILD(gll_iter_shader(it), replace, .node = it, .value = value);
}

static const void *remove_stmt(api_call *call)
{
    gll_ir_remove(holding(call, false));
    return NULL;
}

void gll_iter_remove(gll_iter *it)
{
    API_BUILD(gll_iter_shader(it), remove_stmt, .node = it);
}

static const void *take(api_call *call)
{
    ir_iter *it = holding(call, false);
    api_require(call, !it->taken, "the statement is taken already");
    return gll_ir_take(it);
}

gll_stmt *gll_iter_take(gll_iter *it)
{
    return API_BUILD(gll_iter_shader(it), take, .node = it);
}
