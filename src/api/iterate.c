/* The public iterator. A visitor's own calls never unwind, so their errors are raised here, after
 * it has returned. */
#include "ir/iterate.h"
#include "api/builder.h"
#include "glsl-lower/pass.h"

/* What a visitor built has not been measured yet, and could even hold itself. */
static void check_nesting(gll_job *job, const ir_block *block, unsigned depth)
{
    ir_for_each_stmt (stmt, block) {
        if (depth > GLL_MAX_NESTING)
            gll_ir_fail_nesting(job, stmt->at);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            check_nesting(job, &stmt->blocks[i], depth + 1);
    }
}

static void after_visit(ir_iter *it, bool was_value)
{
    ir_shader *shader = it->builder.shader;
    if (shader->first_error.status != GLL_OK)
        gll_fail_with(shader->job, &shader->first_error);
    if (was_value ? it->removed : it->replacement != NULL)
        gll_fail(shader->job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "only a value can be replaced, and only a statement removed");
    check_nesting(shader->job, &it->inserted, 1);
}

static void visit_value(ir_iter *it, ir_value *value)
{
    const gll_visitor *visitor = it->context;
    it->removed = false;
    visitor->value(it, value, visitor->context);
    after_visit(it, true);
}

static void visit_stmt(ir_iter *it, ir_stmt *stmt)
{
    const gll_visitor *visitor = it->context;
    visitor->stmt(it, stmt, visitor->context);
    after_visit(it, false);
}

static const void *iterate(api_call *call)
{
    ir_shader *shader = call->b.shader;
    gll_visitor *theirs = call->node;
    ir_visitor ours = {theirs->value ? visit_value : NULL, theirs->stmt ? visit_stmt : NULL,
                       theirs};

    shader->is_being_visited = true;
    bool progress = gll_ir_iterate(shader, &ours) || shader->is_unfinished;
    shader->is_being_visited = shader->is_unfinished = false;
    if (progress)
        gll_ir_validate(shader->job, shader);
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

static const void *replace(api_call *call)
{
    gll_ir_replace(call->node, gll_api_own_node(call, call->value));
    return NULL;
}

void gll_iter_replace(gll_iter *it, gll_value *value)
{
    API_BUILD(gll_iter_shader(it), replace, .node = it, .value = value);
}

void gll_iter_remove(gll_iter *it)
{
    if (it)
        gll_ir_remove(it);
}
