/* Puts together what the IR has in pieces, so that fewer temporaries are read more than once:
 *
 *     vec4(t.x, t.y, t.z, w)                     becomes     vec4(t, w)
 *     t * inversesqrt(dot(t, t))                             normalize(t)
 *     v.x = t.x; v.z = t.y;                                  v.xz = t;
 *     t.zw = vec2(0, 1); t.xy = p;               t = vec4(p, 0, 1);
 *     t.position = p; t.radius = r;                          t = Ball(p, r);
 *     t = v; f(t); v = t;                                    f(v);
 *     if (t) u = a; else u = t;                              if (t) u = a; else u = false;
 */
#include "ir/arithmetic.h"
#include "source/write/code/tidy/idioms.h"
#include "source/write/code/tidy/steps.h"

enum { MOST_PARTS = UINT8_MAX, MOST_PASSED = 16 };

/* ---- Values ---- */

static bool picks_from_same(const ir_value *a, const ir_value *b)
{
    return a->kind == IR_SWIZZLE && b->kind == IR_SWIZZLE &&
           gll_glsl_same_value(a->src[0], b->src[0]);
}

static ir_value *gather_vector(tidy_usage *usage, ir_value *vector)
{
    ir_value **parts = vector->src;
    bool is_splat = ir_is_scalar(parts[0]->type);
    for (unsigned i = 1; is_splat && i < vector->count; i++)
        is_splat = gll_glsl_same_value(parts[0], parts[i]);

    unsigned count = 1;
    for (unsigned i = 1; i < vector->count; i++) {
        ir_value *last = parts[count - 1];
        if (!is_splat && !picks_from_same(last, parts[i])) {
            parts[count++] = parts[i];
            continue;
        }
        gll_tidy_count_reads(usage, parts[i], -1);
        if (is_splat)
            continue;
        unsigned rows = last->type->rows;
        last = gll_ir_copy_node(&usage->b, last);
        last->swizzle |= parts[i]->swizzle << 2 * rows;
        last->type = ir_vector_type(last->type->base, rows + parts[i]->type->rows);
        parts[count - 1] = last;
    }
    vector->count = (uint8_t)count;
    return parts[0]->type == vector->type ? parts[0] : vector;
}

/* t = x + 1; ... t - 1, as an atomic decrement comes through SPIR-V, which gives the old count. */
static bool undoes_previous(const tidy_usage *usage, const ir_stmt *stmt, const ir_value *value)
{
    const ir_var *var = ir_is_op(value, IR_sub) ? tidy_assigned(stmt->previous) : NULL;
    if (!var || !tidy_is_read_of(value->src[0], var) || !ir_is_scalar(value->type) ||
        !ir_is_integer(value->type->base))
        return false;
    const ir_value *sum = stmt->previous->src[1];
    return tidy_variable_of(usage, var)->is_temporary && tidy_variable_of(usage, var)->reads == 1 &&
           ir_is_op(sum, IR_add) && ir_is_constant(sum->src[1]) &&
           gll_glsl_same_value(sum->src[1], value->src[1]);
}

static ir_value *gather_value(tidy_usage *usage, ir_block *block, ir_stmt *stmt, ir_value *value)
{
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i] && value->src[i]->count)
            value->src[i] = gather_value(usage, block, stmt, value->src[i]);
    }
    if (value->kind == GLSL_CONSTRUCTOR && ir_is_scalar_or_vector(value->type))
        return gather_vector(usage, value);
    if (undoes_previous(usage, stmt, value)) {
        stmt->previous->src[1] = stmt->previous->src[1]->src[0];
        return value->src[0];
    }
    if (value->kind != IR_EXPRESSION || (ir_is_float(value->type->base) && tidy_is_precise(stmt)))
        return value;
    return gll_tidy_find_idiom(usage, block, stmt, value);
}

/* ---- Assignments ---- */

/* Whether no index in a place is more than a leaf, or if `constant`, than a constant. */
static bool has_plain_indices(const ir_value *place, bool constant)
{
    for (; place->kind != IR_VAR_REF; place = place->src[0]) {
        if (place->kind == IR_ARRAY_REF &&
            (constant ? !ir_is_constant(place->src[1]) : place->src[1]->count != 0))
            return false;
    }
    return true;
}

/* Another invocation may be writing the other components of memory, so stores stay as they are. */
static bool continues_components(const tidy_usage *usage, const ir_stmt *stmt, const ir_stmt *next)
{
    if (!next || next->kind != IR_ASSIGN || stmt->mask & next->mask ||
        !picks_from_same(stmt->src[1], next->src[1]))
        return false;
    const ir_value *target = stmt->src[0], *source = stmt->src[1]->src[0];
    return source->kind == IR_VAR_REF && tidy_variable_of(usage, source->var)->is_local &&
           source->var != ir_root_var(target) && !ir_is_memory(ir_root_var(target)) &&
           has_plain_indices(target, false) && gll_glsl_same_value(target, next->src[0]);
}

static void gather_components(tidy_usage *usage, ir_block *block, ir_stmt *stmt)
{
    for (ir_stmt *next; continues_components(usage, stmt, next = stmt->next);) {
        unsigned swizzle = 0, count = 0, taken[2] = {0};
        for (unsigned mask = stmt->mask | next->mask; mask; mask &= mask - 1) {
            bool is_next = next->mask >> util_lowest_bit(mask) & 1;
            swizzle |= ir_swizzle_component((is_next ? next : stmt)->src[1], taken[is_next]++)
                       << 2 * count++;
        }
        stmt->mask |= next->mask;
        stmt->src[1]->swizzle = swizzle;
        stmt->src[1]->type = ir_vector_type(stmt->src[1]->type->base, count);

        tidy_variable *target = tidy_variable_of(usage, ir_root_var(next->src[0]));
        gll_tidy_count_reads(usage, next->src[1], -1);
        gll_tidy_count_reads(usage, next->src[0], -1);
        target->reads++;
        target->writes--;
        gll_ir_unlink(block, next);
    }
}

/* Puts what an assignment gives to each component where that starts. Only a constant can be cut. */
static bool place_components(ir_builder *b, const ir_stmt *stmt, ir_value **starts)
{
    ir_value *value = stmt->src[1];
    unsigned first = (unsigned)util_lowest_bit(stmt->mask), taken = 0;
    if (!ir_is_constant(value)) {
        starts[first] = value;
        return (unsigned)stmt->mask >> first == util_low_mask(value->type->rows);
    }
    for (unsigned mask = stmt->mask; mask; mask &= mask - 1)
        starts[util_lowest_bit(mask)] = gll_tidy_swizzle(b, value, taken++, 1);
    return true;
}

/* Makes one assignment of those to all components of a temporary, if `last` ends such a run. */
static void gather_masks(tidy_usage *usage, ir_block *block, ir_stmt *last)
{
    const ir_value *whole = last->src[0];
    if (whole->kind != IR_VAR_REF || glsl_writes_whole(last) ||
        !tidy_variable_of(usage, whole->var)->is_temporary)
        return;
    ir_value *parts[4] = {0};
    tidy_summary summary = {0};
    const ir_stmt *stmt = last;
    uint8_t all = (uint8_t)util_low_mask(whole->type->rows);
    for (unsigned missing = all; missing; missing &= ~stmt->mask, stmt = stmt->previous) {
        if (!stmt || stmt->kind != IR_ASSIGN || !tidy_is_read_of(stmt->src[0], whole->var) ||
            glsl_writes_whole(stmt) || stmt->mask & ~missing ||
            gll_tidy_mentions(stmt->src[1], whole->var) ||
            !place_components(&usage->b, stmt, parts))
            return;
        gll_tidy_summarise(usage, stmt->src[1], &summary);
    }
    if (summary.traits & TIDY_EFFECT)
        return;
    for (; last->previous != stmt; tidy_variable_of(usage, whole->var)->writes--)
        gll_ir_unlink(block, last->previous);
    unsigned count = 0;
    for (unsigned i = 0; i < whole->type->rows; i++) {
        if (parts[i])
            parts[count++] = parts[i];
    }
    last->mask = all;
    last->src[1] =
        gather_vector(usage, gll_tidy_node(&usage->b, GLSL_CONSTRUCTOR, whole->type, count, parts));
}

/* What the parts of a matrix have in common is computed between them. */
static bool is_common_part(const tidy_usage *usage, const ir_stmt *stmt, const ir_var *whole)
{
    const ir_var *var = tidy_assigned(stmt);
    return var && var != whole && ir_is_matrix(whole->type) &&
           tidy_variable_of(usage, var)->is_temporary && !gll_tidy_mentions(stmt->src[1], whole);
}

/* Makes one assignment of those to all the parts of a temporary, if `last` ends such a run. */
static void gather_parts(tidy_usage *usage, ir_block *block, ir_stmt *last)
{
    ir_value *whole = last->src[0]->count ? last->src[0]->src[0] : NULL;
    if (!whole || whole->kind != IR_VAR_REF || ir_is_scalar_or_vector(whole->type))
        return;
    tidy_variable *variable = tidy_variable_of(usage, whole->var);
    uint32_t count = ir_is_matrix(whole->type) ? whole->type->columns : whole->type->length;
    if (!variable->is_temporary || !count || count > MOST_PARTS)
        return;

    ir_value *parts[MOST_PARTS];
    ir_stmt *assignments[MOST_PARTS], *stmt = last;
    const ir_var *passed[MOST_PASSED];
    unsigned passed_count = 0;
    tidy_summary summary = {0};
    for (uint32_t i = count; i-- > 0; stmt = stmt->previous) {
        for (; passed_count < MOST_PASSED && is_common_part(usage, stmt, whole->var);
             stmt = stmt->previous) {
            passed[passed_count++] = tidy_assigned(stmt);
            gll_tidy_summarise(usage, stmt->src[1], &summary);
        }
        if (!stmt || stmt->kind != IR_ASSIGN || !glsl_writes_whole(stmt) ||
            !tidy_is_part(stmt->src[0], i) || !tidy_is_read_of(stmt->src[0]->src[0], whole->var) ||
            gll_tidy_mentions(stmt->src[1], whole->var))
            return;
        for (unsigned k = 0; k < passed_count; k++) {
            if (gll_tidy_mentions(stmt->src[1], passed[k]))
                return;
        }
        assignments[i] = stmt;
        parts[i] = stmt->src[1];
        gll_tidy_summarise(usage, parts[i], &summary);
    }
    if (summary.traits & TIDY_EFFECT || gll_glsl_is_padded(usage->writer, whole->type))
        return;
    for (uint32_t i = 0; i + 1 < count; i++)
        gll_ir_unlink(block, assignments[i]);
    variable->writes -= count - 1;
    last->src[0] = whole;
    last->src[1] = gll_tidy_node(&usage->b, GLSL_CONSTRUCTOR, whole->type, count, parts);
    last->mask = 0;
}

/* ---- Calls ---- */

/* The statement that gives an argument the value of `place`, among those for other arguments. */
static ir_stmt *find_copy_in(tidy_usage *usage, const ir_stmt *call, unsigned argument_count,
                             const ir_var *argument, const ir_value *place)
{
    ir_stmt *stmt = call->previous;
    for (unsigned i = 0; i < argument_count; i++, stmt = stmt->previous) {
        const ir_var *var = tidy_assigned(stmt);
        if (var == argument)
            return gll_glsl_same_value(stmt->src[1], place) ? stmt : NULL;
        if (!var || var == ir_root_var(place))
            return NULL;
        tidy_summary summary = {0};
        gll_tidy_summarise(usage, stmt->src[1], &summary);
        if (summary.traits & TIDY_EFFECT)
            return NULL;
    }
    return NULL;
}

/* The out argument that `copy` reads. GLSL copies out in any order, so no other may overlap. */
static ir_value **find_argument(ir_stmt *stmt, const ir_stmt *copy)
{
    ir_value *call = stmt->src[stmt->count - 1], **argument = NULL;
    const ir_var *var = ir_root_var(copy->src[0]);
    if (!ir_is_private(var) || !has_plain_indices(copy->src[0], true) ||
        (stmt->kind == IR_ASSIGN && ir_root_var(stmt->src[0]) == var))
        return NULL;
    for (unsigned i = 0; i < call->count; i++) {
        if (!glsl_is_written(call, i))
            continue;
        if (ir_root_var(call->src[i]) == var)
            return NULL;
        if (tidy_is_read_of(call->src[i], copy->src[1]->var))
            argument = &call->src[i];
    }
    return argument;
}

/* Passes a place itself, if the next statement copies an out argument to it. */
static bool gather_argument(tidy_usage *usage, ir_block *block, ir_stmt *stmt, bool is_in_loop)
{
    ir_stmt *copy_out = stmt->next;
    if (!copy_out || copy_out->kind != IR_ASSIGN || !glsl_writes_whole(copy_out) ||
        copy_out->src[1]->kind != IR_VAR_REF)
        return false;
    const ir_var *var = copy_out->src[1]->var;
    const tidy_variable *variable = tidy_variable_of(usage, var);
    ir_value **argument = find_argument(stmt, copy_out);
    if (!argument || !variable->is_temporary || variable->reads != 2)
        return false;

    ir_value *place = copy_out->src[0];
    ir_stmt *copy_in = find_copy_in(usage, stmt, stmt->src[stmt->count - 1]->count, var, place);
    /* With no copy in, its value is undefined, or in a loop that of the last call. glslang's own
     * variables for out arguments make no use of that. */
    bool is_undefined = variable->writes == 1 && (!is_in_loop || !strcmp(var->name, "param"));
    if (!copy_in && !is_undefined)
        return false;
    if (copy_in)
        gll_ir_unlink(block, copy_in);
    else
        gll_tidy_count_reads(usage, place, 1);
    gll_ir_unlink(block, copy_out);
    *argument = place;
    return true;
}

/* ---- Blocks ---- */

/* An arm that only copies the condition knows its value. */
static void gather_condition(tidy_usage *usage, const ir_stmt *stmt)
{
    bool is_negated = ir_is_op(stmt->src[0], IR_logic_not);
    const ir_value *condition = is_negated ? stmt->src[0]->src[0] : stmt->src[0];
    if (condition->kind != IR_VAR_REF || !tidy_variable_of(usage, condition->var)->is_temporary)
        return;
    for (unsigned i = 0; i < 2; i++) {
        ir_stmt *copy = stmt->blocks[i].first;
        if (tidy_assigned(copy) && tidy_is_read_of(copy->src[1], condition->var)) {
            gll_tidy_count_reads(usage, condition, -1);
            copy->src[1] = ir_bool(&usage->b, i == is_negated);
        }
    }
}

static void gather_block(tidy_usage *usage, ir_block *block, bool is_in_loop)
{
    ir_for_each_stmt (stmt, block) {
        for (unsigned i = 0; i < stmt->count; i++)
            stmt->src[i] = gather_value(usage, block, stmt, stmt->src[i]);
        usage->b.at = stmt->at;
        if (stmt->kind == IR_IF)
            gather_condition(usage, stmt);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            gather_block(usage, &stmt->blocks[i], is_in_loop || stmt->kind == IR_LOOP);
        if (stmt->kind != IR_ASSIGN && stmt->kind != GLSL_EVALUATE)
            continue;

        const ir_value *value = stmt->src[stmt->count - 1];
        if (value->kind == GLSL_CALL && !value->callee->intrinsic) {
            while (gather_argument(usage, block, stmt, is_in_loop))
                continue;
        } else if (stmt->kind == IR_ASSIGN) {
            gather_components(usage, block, stmt);
            gather_masks(usage, block, stmt);
            gather_parts(usage, block, stmt);
        }
    }
}

void gll_tidy_gather(tidy_usage *usage)
{
    ir_for_each_stmt (stmt, &usage->b.shader->body) {
        if (stmt->kind == IR_FUNCTION)
            gather_block(usage, &stmt->function->body, false);
    }
}
