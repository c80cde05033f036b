/* Copies values and statements, giving each copy variables of its own. */
#include "glsl/copy.h"

#include "ir/arithmetic.h"

void gll_copy_set_stand_in(code_copier *c, const ir_var *var, ir_value *stand_in)
{
    while (c->stand_ins.count <= var->id)
        util_push(c->b->shader->job->scratch, &c->stand_ins, NULL);
    c->stand_ins.items[var->id] = stand_in;
}

ir_value *gll_copy_value(code_copier *c, const ir_value *value)
{
    if (!value)
        return NULL;
    ir_value *replacement = c->replace ? c->replace(c->context, value) : NULL;
    if (replacement)
        return replacement;
    if (value->kind == IR_VAR_REF) {
        uint32_t id = value->var->id;
        bool has_stand_in = id < c->stand_ins.count && c->stand_ins.items[id];
        return has_stand_in ? copy_plainly(c->b, c->stand_ins.items[id])
                            : gll_ir_load(c->b, value->var);
    }
    ir_value *copy = gll_ir_copy_node(c->b, value);
    for (unsigned i = 0; i < value->count; i++)
        copy->src[i] = gll_copy_value(c, value->src[i]);
    ir_measure_height(copy);
    return copy;
}

ir_var *gll_copy_variable(code_copier *c, ir_block *to, const ir_var *var)
{
    ir_var *copy = gll_ir_temporary(c->b, var->name, var->type);
    copy->qualifiers = var->qualifiers;
    gll_ir_link(to, NULL, gll_ir_declare(c->b, copy));
    gll_copy_set_stand_in(c, var, ir_load(c->b, copy));
    ir_value *initializer = ir_var_extras(var)->initializer;
    if (initializer)
        gll_ir_link(to, NULL, ir_assign(c->b, copy, initializer));
    return copy;
}

void gll_copy_statement(code_copier *c, ir_block *to, const ir_stmt *stmt)
{
    c->b->at = stmt->at;
    if (stmt->kind == IR_DECLARE) {
        gll_copy_variable(c, to, stmt->var);
        return;
    }
    ir_stmt *copy = gll_ir_unchecked_stmt(c->b, stmt->kind, stmt->count);
    copy->mask = stmt->mask;
    if (stmt->kind == IR_CALL)
        copy->function = stmt->function;
    for (unsigned i = 0; i < stmt->count; i++)
        copy->src[i] = gll_copy_value(c, stmt->src[i]);
    gll_ir_link(to, NULL, copy);
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        gll_copy_block(c, &copy->blocks[i], &stmt->blocks[i]);
}

void gll_copy_block(code_copier *c, ir_block *to, const ir_block *from)
{
    ir_for_each_stmt (stmt, from)
        gll_copy_statement(c, to, stmt);
}

static uint64_t value_size(const ir_value *value)
{
    uint64_t size = value != NULL;
    for (unsigned i = 0; value && i < value->count; i++)
        size += value_size(value->src[i]);
    return size;
}

uint64_t gll_statement_size(const ir_stmt *stmt)
{
    uint64_t size = 1;
    for (unsigned i = 0; i < stmt->count; i++)
        size += value_size(stmt->src[i]);
    for (unsigned i = 0; i < ir_block_count(stmt); i++) {
        ir_for_each_stmt (inner, &stmt->blocks[i])
            size += gll_statement_size(inner);
    }
    return size;
}
