/* Turns new statements with shared values into a strict tree. One walk finds what is used more
 * than once; a second moves those values into temporaries, in the order of evaluation. Where the
 * builder made `a + b` once and used it twice:
 *
 *     x = (a + b) * (a + b);      becomes      float tmp = a + b;  x = tmp * tmp;
 */
#include "ir/share.h"

#include "ir/arithmetic.h"

typedef struct inserter {
    ir_builder *b;
    ir_block *block; /* temporaries are assigned here, ahead of `before` */
    ir_stmt *before;
    ir_block *outer_block; /* and those from gll_ir_temporary declared here */
    ir_stmt *outer_before;
} inserter;

/* Whether the node itself may stand in many places. */
static bool is_plain_leaf(const ir_value *value)
{
    if (value->kind != IR_VAR_REF)
        return value->kind == IR_CONSTANT;
    return !(value->flags & IR_VALUE_MOVED) && !ir_is_memory(value->var);
}

/* Whether each use gets a copy of the node, which is when a temporary would gain nothing. */
static bool is_copied(const ir_value *value)
{
    switch ((ir_value_kind)value->kind) {
    case IR_SWIZZLE: return true;
    case IR_VAR_REF:
    case IR_ARRAY_REF:
    case IR_RECORD_REF: return !ir_is_scalar_or_vector(value->type);
    default: return false;
    }
}

/* ---- The first walk ---- */

static void mark_for_precise(ir_value *value)
{
    if (!value || value->count == 0 || value->flags & IR_VALUE_FOR_PRECISE)
        return;
    value->flags |= IR_VALUE_FOR_PRECISE;
    for (unsigned i = 0; i < value->count; i++)
        mark_for_precise(value->src[i]);
}

static void count_use(ir_value *value)
{
    if (is_plain_leaf(value))
        return;
    if (value->flags & IR_VALUE_SEEN) {
        value->flags |= IR_VALUE_SHARED;
        if (!is_copied(value))
            return;
    }
    value->flags |= IR_VALUE_SEEN;
    if (value->flags & IR_VALUE_PRECISE)
        mark_for_precise(value);
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            count_use(value->src[i]);
    }
}

/* A place gets nodes of its own at once, since the same ones may also be read as values. */
static void count_place(ir_builder *b, ir_value **link)
{
    for (; (*link)->kind != IR_VAR_REF; link = &(*link)->src[0]) {
        *link = gll_ir_copy_node(b, *link);
        if ((*link)->kind == IR_ARRAY_REF)
            count_use((*link)->src[1]);
    }
    if (!is_plain_leaf(*link))
        *link = gll_ir_copy_node(b, *link);
}

static void count_block(ir_builder *b, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        for (unsigned i = 0; i < stmt->count; i++) {
            if (stmt->src[i] && gll_ir_is_place(stmt, i))
                count_place(b, &stmt->src[i]);
            else if (stmt->src[i])
                count_use(stmt->src[i]);
        }
        if (ir_assigns_precise(stmt))
            mark_for_precise(stmt->src[1]);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            count_block(b, &stmt->blocks[i]);
        if (stmt->kind == IR_FUNCTION)
            count_block(b, &stmt->function->body);
    }
}

/* ---- The second walk ---- */

static bool computes_floats(const ir_value *value)
{
    if (value->kind == IR_EXPRESSION && ir_is_float(value->type->base) && value->op != IR_bitcast)
        return true;
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i] && computes_floats(value->src[i]))
            return true;
    }
    return false;
}

/* Assigns the value to a new temporary, and turns its node into a read of that. */
static void move_to_temporary(inserter *p, ir_value *value)
{
    const char *name = value->flags & IR_VALUE_NAMED ? value->name : "tmp";
    ir_var *temporary = gll_ir_temporary(p->b, name, value->type);
    if (value->flags & IR_VALUE_PRECISE ||
        (value->flags & IR_VALUE_FOR_PRECISE && computes_floats(value)))
        temporary->qualifiers |= IR_PRECISE;
    gll_ir_link(p->block, p->before, gll_ir_declare(p->b, temporary));
    gll_ir_link(p->block, p->before, ir_assign(p->b, temporary, gll_ir_copy_node(p->b, value)));

    value->kind = IR_VAR_REF;
    value->var = temporary;
    value->count = 0;
    value->height = 1;
    value->flags = IR_VALUE_MOVED;
}

static void declare_if_due(inserter *p, const ir_value *value)
{
    if (value->kind == IR_VAR_REF && value->var->awaits_declaration)
        gll_ir_link(p->outer_block, p->outer_before, gll_ir_declare(p->b, value->var));
}

static ir_value *read_moved(inserter *p, const ir_value *moved)
{
    if (moved->var->out_of_scope)
        gll_fail(p->b->shader->job, GLL_ERROR_INVALID, p->b->at,
                 "a value that is first used in a branch, a loop or a function is used outside it");
    return ir_load(p->b, moved->var);
}

static ir_value *unshare(inserter *p, ir_value *value)
{
    declare_if_due(p, value);
    if (is_plain_leaf(value))
        return value;
    if (value->flags & IR_VALUE_MOVED)
        return read_moved(p, value);

    if (value->flags & IR_VALUE_SHARED && is_copied(value))
        value = gll_ir_copy_node(p->b, value);
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            value->src[i] = unshare(p, value->src[i]);
    }
    ir_measure_height(value);

    if (value->flags & (IR_VALUE_SHARED | IR_VALUE_NAMED) && !is_copied(value)) {
        move_to_temporary(p, value);
        return read_moved(p, value);
    }
    value->flags &= IR_VALUE_SPARSE;
    return value;
}

static void unshare_block(inserter p, ir_block *block, bool is_outermost);

static void unshare_nested(inserter p, ir_block *block, bool is_outermost)
{
    unshare_block(p, block, is_outermost);
    ir_for_each_stmt (stmt, block) {
        if (stmt->kind == IR_DECLARE)
            stmt->var->out_of_scope = true;
    }
}

static void unshare_block(inserter p, ir_block *block, bool is_outermost)
{
    p.block = block;
    ir_for_each_stmt (stmt, block) {
        p.before = stmt;
        if (is_outermost) {
            p.outer_block = block;
            p.outer_before = stmt;
        }
        /* The nodes of a place carry no flags by now, so only its indices can move. */
        for (unsigned i = 0; i < stmt->count; i++) {
            if (stmt->src[i])
                stmt->src[i] = unshare(&p, stmt->src[i]);
        }
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            unshare_nested(p, &stmt->blocks[i], false);
        if (stmt->kind == IR_FUNCTION)
            unshare_nested(p, &stmt->function->body, true);
    }
}

ir_value *gll_ir_insert_with_value(ir_builder *b, ir_block *block, ir_stmt *before,
                                   ir_block *statements, ir_value *value, bool precise)
{
    count_block(b, statements);
    if (value)
        count_use(value);
    if (precise)
        mark_for_precise(value);

    inserter at_end = {b, statements, NULL, statements, NULL};
    unshare_block(at_end, statements, true);
    if (value)
        value = unshare(&at_end, value);

    while (statements->first) {
        ir_stmt *stmt = statements->first;
        gll_ir_unlink(statements, stmt);
        gll_ir_link(block, before, stmt);
    }
    return value;
}

void gll_ir_insert(ir_builder *b, ir_block *block, ir_stmt *before, ir_block *statements)
{
    gll_ir_insert_with_value(b, block, before, statements, NULL, false);
}

void gll_ir_append(ir_builder *b, ir_block *block, ir_stmt *stmt)
{
    ir_block statements = {0};
    gll_ir_link(&statements, NULL, stmt);
    gll_ir_insert(b, block, NULL, &statements);
}
