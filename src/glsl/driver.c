/* Runs a plan until nothing that it removes is left. A lowering gives one value for another; a
 * value that it uses twice gets a temporary, and what it emits is lowered in the next round. With
 * the passes mul64 and mulhigh:
 *
 *     r = mul_wide(f(x), y);
 * becomes
 *     t = f(x);  r = pack(t * y, imul_high(t, y));
 * and then
 *     t = f(x);  t_low = t & 0xffff;  ...  r = pack(t * y, t_high * y_high + ...);
 */
#include "glsl/pass.h"
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "ir/typecheck.h"

enum {
    /* Taller operands move into temporaries first. So nested lowerings cannot pile up past the
     * nesting limit, and inserting one takes bounded work for each node. */
    TALLEST_OPERAND = 24,
    /* One lowering may emit what another removes, but no chain of them is this long. */
    MOST_ROUNDS = 32,
};

typedef struct lowerer {
    const ir_type_set *operations;
    bool portable;
    const lower_pass *fallback; /* for operations without an ordinary lowering; may be null */
    const lower_pass **passes[IR_OP_COUNT]; /* and by base; filled in when first needed */
} lowerer;

static ir_value *move_to_temporary(ir_iter *it, ir_value *value)
{
    ir_builder *b = &it->builder;
    ir_var *temporary = ir_temporary_for(b, "tmp", value->type, it->stmt);
    gll_ir_insert_before(it, ir_assign(b, temporary, value));
    return ir_load(b, temporary);
}

/* A fallback comes before the ordinary lowerings for the operations that it lists. */
static bool insists(const lower_pass *fallback, ir_op op)
{
    const lower_op *entry = fallback ? fallback->removes : NULL;
    while (entry && entry->types && entry->op != op)
        entry++;
    return entry && entry->types;
}

static lower_fn *choose_lowering(lowerer *l, gll_job *job, const ir_value *expr, ir_base base)
{
    if (!l->passes[expr->op])
        l->passes[expr->op] = UTIL_NEW_ARRAY(job->scratch, const lower_pass *, IR_SCALAR_COUNT);
    const lower_pass **pass = &l->passes[expr->op][base];
    if (!*pass)
        *pass = insists(l->fallback, expr->op) ? l->fallback : gll_find_lowering(expr->op, base);
    if (!*pass)
        *pass = l->fallback;
    if (!*pass)
        gll_fail(job, GLL_ERROR_UNSUPPORTED, expr->at, "no pass lowers '%s' on %s",
                 gll_ir_ops[expr->op].spelling, ir_scalar_type(base)->name);
    return l->portable && (*pass)->portable ? (*pass)->portable : (*pass)->lower;
}

static void lower_value(ir_iter *it, ir_value *expr)
{
    lowerer *l = it->context;
    if (expr->kind != IR_EXPRESSION || !l->operations[expr->op])
        return;
    ir_type_set types =
        ir_operation_types(expr, gll_ir_operation_base(expr)) & l->operations[expr->op];
    if (!types)
        return;
    ir_base base = (ir_base)util_lowest_bit(types);

    ir_builder *b = &it->builder;
    gll_ir_settle_operands(b, expr);
    for (unsigned i = 0; i < expr->count; i++) {
        if (expr->src[i]->height > TALLEST_OPERAND)
            expr->src[i] = move_to_temporary(it, expr->src[i]);
    }
    b->simplifies = true;
    ir_value *result = choose_lowering(l, b->shader->job, expr, base)(b, expr);
    b->simplifies = false;
    if (!result)
        return;
    if (ir_is_scalar(result->type))
        result = ir_broadcast(b, result, expr->type->rows);
    if (it->depth + result->height > GLL_MAX_NESTING)
        result = move_to_temporary(it, result);
    gll_ir_replace(it, result);
}

/* Forgets that the shader may have these operations, and returns whether it might. */
static bool take_pending(ir_shader *shader, const ir_type_set *operations)
{
    ir_type_set pending = 0;
    for (size_t op = 0; op < IR_OP_COUNT; op++)
        pending |= shader->operations[op] & operations[op];
    for (size_t op = 0; pending && op < IR_OP_COUNT; op++)
        shader->operations[op] &= (ir_type_set)~operations[op];
    return pending != 0;
}

static void count_round(ir_shader *shader, unsigned *rounds)
{
    if (++*rounds > MOST_ROUNDS)
        gll_fail(shader->job, GLL_ERROR_INTERNAL, GLL_NOWHERE,
                 "the passes keep emitting what they should remove");
}

static bool lower_operations(ir_shader *shader, const ir_type_set *operations,
                             const lower_pass *fallback, uint32_t flags)
{
    if (!take_pending(shader, operations))
        return false;
    lowerer l = {operations, .portable = flags & GLL_PORTABLE, .fallback = fallback};
    bool progress = false;
    unsigned rounds = 0;
    do {
        count_round(shader, &rounds);
        progress |= gll_ir_iterate(shader, &(ir_visitor){.value = lower_value, .context = &l});
    } while (take_pending(shader, operations));
    return progress;
}

static bool run_pass(ir_shader *shader, const lower_pass *pass, const lower_plan *plan)
{
    return pass->run ? pass->run(shader) : pass->run_with_plan(shader, plan);
}

static bool remove_types(ir_shader *shader, const lower_pass *pass, const lower_plan *plan)
{
    lower_plan first = {0};
    gll_plan_add_operations(&first, pass->lowers_first);
    bool progress = lower_operations(shader, first.operations, pass, plan->flags);
    progress |= run_pass(shader, pass, plan);

    shader->scalar_types &= (ir_type_set)~pass->removes_types;
    for (size_t op = 0; op < IR_OP_COUNT; op++)
        shader->operations[op] &= (ir_type_set)~pass->removes_types;
    return progress;
}

/* Types go first: soft doubles round better than lowerings that are built on soft doubles. */
static bool lower_all(ir_shader *shader, const lower_plan *plan)
{
    bool progress = false;
    unsigned rounds = 0;
    do {
        count_round(shader, &rounds);
        for (size_t id = 0; id < LOWER_PASS_COUNT; id++) {
            if (plan->whole_passes[id] && shader->scalar_types & gll_passes[id]->removes_types)
                progress |= remove_types(shader, gll_passes[id], plan);
        }
        progress |= lower_operations(shader, plan->operations, plan->fallback, plan->flags);
    } while (shader->scalar_types & gll_plan_removed_types(plan));
    return progress;
}

typedef enum phase { ONCE, TIDYING, LATE } phase;

static phase phase_of(const lower_pass *pass)
{
    return pass->accuracy != GLL_TIDYING ? ONCE : pass->runs_late ? LATE : TIDYING;
}

/* Runs the other passes on the whole shader. */
static bool run_whole_passes(ir_shader *shader, const lower_plan *plan, phase wanted)
{
    bool progress = false;
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++) {
        const lower_pass *pass = gll_passes[id];
        if (plan->whole_passes[id] && !pass->removes_types && phase_of(pass) == wanted)
            progress |= run_pass(shader, pass, plan);
    }
    return progress;
}

bool gll_plan_run(ir_shader *shader, const lower_plan *plan)
{
    shader->growth = (ir_growth){0};
    bool progress = run_whole_passes(shader, plan, ONCE);

    /* Tidying comes first, since constant operands give shorter lowerings, and again afterwards.
     * Each tidying pass can give another more to do. */
    for (bool changed = true; changed; progress |= changed) {
        while (run_whole_passes(shader, plan, TIDYING) || run_whole_passes(shader, plan, LATE))
            progress = true;
        changed = lower_all(shader, plan);
    }
    if (plan->flags & GLL_SELF_CHECK)
        gll_ir_validate(shader->job, shader);
    else if (progress && shader->is_deep)
        gll_ir_check_control_flow(shader->job, shader);
    return progress;
}
