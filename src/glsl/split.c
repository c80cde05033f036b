/* Copies an array or a struct part by part where it may not be used whole. If rows may not:
 *
 *                                       int index = i;
 *                                       float whole[2];
 *     scale(grid[i]);      becomes      whole[0] = grid[index][0];  whole[1] = grid[index][1];
 *                                       scale(whole);
 *                                       grid[index][0] = whole[0];  grid[index][1] = whole[1];
 */
#include "glsl/split.h"

#include "ir/arithmetic.h"
#include "ir/iterate.h"

/* Longer and larger arrays are copied by a loop. */
enum { MOST_UNROLLED_ELEMENTS = 4, MOST_UNROLLED_COMPONENTS = 64 };

typedef struct splitter {
    split_rule *rule;
    void *context;
    ir_builder *b;
    ir_block *before; /* gathers what goes ahead of the statement in hand */
} splitter;

ir_value *gll_pin_value(ir_builder *b, ir_block *block, const char *name, ir_value *value)
{
    ir_var *temporary = gll_ir_temporary(b, name, value->type);
    gll_ir_link(block, NULL, ir_assign(b, temporary, value));
    return ir_load(b, temporary);
}

static bool is_steady(const ir_value *index, pin_scope scope)
{
    return ir_is_constant(index) ||
           (scope == PIN_COMPUTED && index->kind == IR_VAR_REF && !ir_is_memory(index->var));
}

void gll_pin_indices(ir_builder *b, ir_block *block, ir_value *reference, pin_scope scope)
{
    if (!split_is_part(reference))
        return;
    gll_pin_indices(b, block, reference->src[0], scope);
    if (reference->kind == IR_ARRAY_REF && !is_steady(reference->src[1], scope))
        reference->src[1] = gll_pin_value(b, block, "index", reference->src[1]);
    ir_measure_height(reference);
}

ir_value *gll_split_part(ir_builder *b, ir_value *whole, uint32_t index)
{
    const ir_type *type = whole->type;
    if (!ir_is_constant(whole))
        return gll_ir_part(b, whole, index);
    if (type->base != IR_STRUCT) {
        const ir_type *element = gll_ir_element_type(type);
        return gll_ir_constant(b, element, whole->bits + (size_t)index * element->components);
    }
    const uint64_t *bits = whole->bits;
    for (uint32_t i = 0; i < index; i++)
        bits += type->members[i].type->components;
    return gll_ir_constant(b, type->members[index].type, bits);
}

/* ---- Copies ---- */

static bool needs_parts(const splitter *s, const ir_value *value)
{
    return s->rule(s->context, value) == SPLIT_BY_PARTS;
}

static void copy(splitter *s, ir_block *block, ir_value *to, ir_value *from);

static void copy_in_loop(splitter *s, ir_block *block, ir_value *to, ir_value *from)
{
    ir_builder *b = s->b;
    ir_value *index = gll_pin_value(b, block, "element", ir_int(b, 0));
    ir_stmt *loop = gll_ir_statement(b, IR_LOOP, NULL);
    ir_stmt *test = gll_ir_statement(b, IR_IF, ir_gequal_imm(b, index, to->type->length));
    gll_ir_link(block, NULL, loop);
    gll_ir_link(loop->blocks, NULL, test);
    gll_ir_link(test->blocks, NULL, gll_ir_statement(b, IR_BREAK, NULL));
    copy(s, loop->blocks, gll_ir_array_ref(b, to, index), gll_ir_array_ref(b, from, index));
    gll_ir_link(loop->blocks, NULL, gll_ir_assign(b, index, ir_add_imm(b, index, 1)));
}

/* The two have pinned indices, and do not overlap. */
static void copy(splitter *s, ir_block *block, ir_value *to, ir_value *from)
{
    const ir_type *type = to->type;
    if (!needs_parts(s, to) && !needs_parts(s, from)) {
        gll_ir_link(block, NULL, gll_ir_assign(s->b, to, from));
        return;
    }
    if (!type->is_concrete) {
        const ir_var *var = ir_root_var(needs_parts(s, to) ? to : from);
        gll_fail(s->b->shader->job, GLL_ERROR_UNSUPPORTED, s->b->at,
                 "'%s' changes its shape, so a part that holds samplers, images or an unsized "
                 "array cannot be used whole",
                 var->name);
    }
    if (type->base == IR_ARRAY &&
        (type->length > MOST_UNROLLED_ELEMENTS || type->components > MOST_UNROLLED_COMPONENTS)) {
        copy_in_loop(s, block, to, from);
        return;
    }
    for (uint32_t i = 0; i < type->length; i++)
        copy(s, block, gll_split_part(s->b, to, i), gll_split_part(s->b, from, i));
}

/* ---- Values ---- */

static ir_value *split_read(splitter *s, ir_value *value);

static void split_operands(splitter *s, ir_value *value)
{
    bool takes_reference =
        split_is_part(value) ||
        (value->kind == IR_EXPRESSION && gll_ir_ops[value->op].signature == IR_SIG_LENGTH);
    for (unsigned i = 0; i < value->count; i++) {
        if (i == 0 && takes_reference)
            split_operands(s, value->src[0]);
        else if (value->src[i])
            value->src[i] = split_read(s, value->src[i]);
    }
    if (value->count && s->before->first)
        ir_measure_height(value);
}

static ir_value *read_into_temporary(splitter *s, ir_value *value)
{
    ir_value *whole = ir_load(s->b, gll_ir_temporary(s->b, "whole", value->type));
    gll_pin_indices(s->b, s->before, value, PIN_COMPUTED);
    copy(s, s->before, whole, value);
    return whole;
}

static ir_value *split_read(splitter *s, ir_value *value)
{
    split_operands(s, value);
    return needs_parts(s, value) ? read_into_temporary(s, value) : value;
}

/* ---- Statements ---- */

static bool may_overlap(const ir_value *to, const ir_value *from)
{
    const ir_var *target = ir_root_var(to), *source = ir_root_var(from);
    return source && (source == target || (ir_is_memory(target) && !ir_is_private(source)));
}

static void split_assignment(splitter *s, ir_iter *it, ir_stmt *stmt)
{
    ir_value *to = stmt->src[0], *from = stmt->src[1];
    split_operands(s, to);
    split_operands(s, from);
    if (!needs_parts(s, to) && !needs_parts(s, from))
        return;
    gll_pin_indices(s->b, s->before, to, PIN_COMPUTED);
    if (may_overlap(to, from))
        from = read_into_temporary(s, from);
    else
        gll_pin_indices(s->b, s->before, from, PIN_COMPUTED);
    copy(s, s->before, to, from);
    gll_ir_remove(it);
}

/* Gives the temporary that a call writes to in place of its operand `index`. */
static ir_value *stand_in(splitter *s, const ir_stmt *call, unsigned index, ir_block *after)
{
    ir_value *place = call->src[index];
    ir_value *whole = ir_load(s->b, gll_ir_temporary(s->b, "whole", place->type));
    gll_pin_indices(s->b, s->before, place, PIN_VARIABLES_TOO);
    if (index > 0 && call->function->parameters.items[index - 1]->mode == IR_MODE_INOUT)
        copy(s, s->before, whole, place);
    copy(s, after, place, whole);
    return whole;
}

/* Operands are copied back in their order and the result last, so once one has a stand-in, all
 * later ones need theirs. */
static void split_call(splitter *s, ir_iter *it, ir_stmt *call)
{
    ir_block after = {0};
    for (unsigned turn = 1; turn <= call->count; turn++) {
        unsigned i = turn % call->count;
        if (!call->src[i])
            continue;
        if (!gll_ir_is_place(call, i)) {
            call->src[i] = split_read(s, call->src[i]);
            continue;
        }
        split_operands(s, call->src[i]);
        bool is_atomic = i > 0 && call->function->intrinsic; /* no copy can stand for its place */
        if (!is_atomic && (after.first || s->rule(s->context, call->src[i]) != SPLIT_FREELY))
            call->src[i] = stand_in(s, call, i, &after);
    }
    if (!after.first)
        return;
    gll_ir_remove(it);
    gll_ir_insert_before(
        it, gll_ir_call(s->b, call->function, call->src[0], call->count - 1u, call->src + 1));
    for (ir_stmt *stmt = after.first; stmt; stmt = after.first) {
        gll_ir_unlink(&after, stmt);
        gll_ir_insert_before(it, stmt);
    }
}

static void split_statement(ir_iter *it, ir_stmt *stmt)
{
    splitter *s = it->context;
    s->b = &it->builder;
    s->before = &it->inserted;
    if (stmt->kind == IR_ASSIGN)
        split_assignment(s, it, stmt);
    else if (stmt->kind == IR_CALL)
        split_call(s, it, stmt);
    else if (stmt->count)
        stmt->src[0] = split_read(s, stmt->src[0]);
}

void gll_split_uses(ir_shader *shader, split_rule *rule, void *context)
{
    splitter s = {.rule = rule, .context = context};
    gll_ir_iterate(shader, &(ir_visitor){.stmt = split_statement, .context = &s});
}
