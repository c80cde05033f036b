/* The walk, and committing what a visitor asked for. */
#include "ir/iterate.h"

#include "ir/share.h"
#include "ir/typecheck.h"

void gll_ir_insert_before(ir_iter *it, ir_stmt *stmt)
{
    gll_ir_link(&it->inserted, NULL, stmt);
}

void gll_ir_insert_after(ir_iter *it, ir_stmt *stmt)
{
    gll_ir_link(&it->inserted_after, NULL, stmt);
}

void gll_ir_replace(ir_iter *it, ir_value *value)
{
    it->replacement = value;
}

void gll_ir_remove(ir_iter *it)
{
    it->removed = true;
}

ir_stmt *gll_ir_take(ir_iter *it)
{
    gll_ir_unlink(it->block, it->stmt);
    it->removed = it->taken = true;
    return it->stmt;
}

static ir_value *commit_value(ir_iter *it, ir_value *old)
{
    gll_job *job = it->builder.shader->job;
    ir_value *value = it->replacement ? it->replacement : old;
    it->replacement = NULL;
    it->progress = true;
    if (!gll_ir_same_type(old->type, value->type))
        gll_ir_fail_type(job, old->at, "a replacement", gll_ir_type_name(job->scratch, old->type),
                         value->type);
    if (!it->in_place)
        return gll_ir_insert_with_value(&it->builder, it->block, it->stmt, &it->inserted, value,
                                        ir_assigns_precise(it->stmt));

    /* Posing as a call's target keeps a place from moving into a temporary. */
    ir_stmt *holder = gll_ir_unchecked_stmt(&it->builder, IR_CALL, 1);
    if (!ir_root_var(value))
        gll_fail(job, GLL_ERROR_INVALID, old->at, "a target can be reinserted only by a target");
    holder->src[0] = value;
    gll_ir_insert_before(it, holder);
    gll_ir_insert(&it->builder, it->block, it->stmt, &it->inserted);
    gll_ir_unlink(it->block, holder);
    return holder->src[0];
}

static void walk_value(ir_iter *it, ir_value **link, bool in_place)
{
    ir_value *value = *link;
    it->depth++;
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            walk_value(it, &value->src[i], in_place && i == 0);
    }
    if (it->progress && value->count)
        ir_measure_height(value);

    it->builder.at = value->at;
    it->in_place = in_place;
    it->visitor->value(it, value);
    if (it->replacement || it->inserted.first)
        *link = commit_value(it, value);
    it->depth--;
}

/* A statement that stays is inserted anew with the inserted ones, which may share its values. */
static void commit_stmt(ir_iter *it, ir_stmt *stmt, ir_stmt *next)
{
    if (!it->taken)
        gll_ir_unlink(it->block, stmt);
    it->taken = false;
    if (!it->removed)
        gll_ir_link(&it->inserted, NULL, stmt);
    for (ir_stmt *later; (later = it->inserted_after.first);) {
        gll_ir_unlink(&it->inserted_after, later);
        gll_ir_link(&it->inserted, NULL, later);
    }
    gll_ir_insert(&it->builder, it->block, next, &it->inserted);
    it->progress = true;
}

static void walk_block(ir_iter *it, ir_block *block)
{
    it->depth++;
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        it->block = block;
        it->stmt = stmt;
        for (unsigned i = 0; it->visitor->value && i < stmt->count; i++) {
            if (stmt->src[i])
                walk_value(it, &stmt->src[i], gll_ir_is_place(stmt, i));
        }

        it->builder.at = stmt->at;
        it->removed = false;
        if (it->visitor->stmt)
            it->visitor->stmt(it, stmt);
        if (it->removed || it->inserted.first || it->inserted_after.first)
            commit_stmt(it, stmt, next);
        if (it->removed)
            continue;

        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            walk_block(it, &stmt->blocks[i]);
        if (stmt->kind == IR_FUNCTION)
            it->progress |=
                gll_ir_iterate_function(it->builder.shader, stmt->function, it->visitor);
    }
    it->depth--;
}

bool gll_ir_iterate_function(ir_shader *shader, ir_function *function, const ir_visitor *visitor)
{
    ir_iter it = {
        .builder = {.shader = shader},
        .context = visitor->context,
        .function = function,
        .visitor = visitor,
    };
    walk_block(&it, function ? &function->body : &shader->body);
    return it.progress;
}

bool gll_ir_iterate(ir_shader *shader, const ir_visitor *visitor)
{
    return gll_ir_iterate_function(shader, NULL, visitor);
}
