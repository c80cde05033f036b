/* Turns a description of hardware into a plan.
 *
 * The named lowerings never lead back to one another, so the plan ends unless it asks for an
 * operation that has no lowering, or for a synonym that goes round in a circle:
 *
 *     'rcp' on float -> 'div' on float -> 'rcp' on float
 *
 * On a type that a pass removes, the type then goes. On any other that is an error. What a lowering
 * leads to is found by trying it, so no list can grow stale.
 */
#include "glsl/pass.h"
#include "ir/arithmetic.h"
#include "ir/typecheck.h"

/* ---- What a lowering emits ---- */

static const ir_type *sample_operand_type(ir_op op, ir_base base, unsigned index)
{
    const ir_op_info *info = &gll_ir_ops[op];
    if (info->signature == IR_SIG_FIXED)
        return gll_ir_fixed_operand_type(op);
    if (!gll_ir_is_principal(&(ir_value){.op = op, .count = info->operand_count}, index))
        return ir_scalar_type(op == IR_csel ? IR_BOOL : IR_INT);
    return ir_vector_type(base, op == IR_vector_insert && index == 1 ? 1 : 2);
}

/* The types of each operation that stands in for this one, when no operand is constant. */
static const ir_type_set *try_lowering(gll_job *job, const lower_plan *plan, ir_op op, ir_base base)
{
    ir_builder b = {.shader = UTIL_NEW(job->scratch, ir_shader)};
    b.shader->job = job;
    b.shader->arena = job->scratch;
    if (op == IR_to_mediump) /* it has no result on most types */
        return b.shader->operations;

    ir_value *operands[IR_MAX_OPERANDS];
    unsigned count = gll_ir_ops[op].operand_count;
    for (unsigned i = 0; i < count; i++)
        operands[i] = ir_load(&b, gll_ir_temporary(&b, "x", sample_operand_type(op, base, i)));
    ir_value *expr = gll_ir_expression(&b, op, NULL, count, operands);
    b.shader->operations[op] = 0;
    b.simplifies = true;
    const lower_pass *pass = gll_find_lowering(op, base);
    (plan->flags & GLL_PORTABLE && pass->portable ? pass->portable : pass->lower)(&b, expr);
    return b.shader->operations;
}

/* ---- Following lowerings to an obstacle ---- */

typedef struct step {
    ir_op op;
    ir_base base;
    const struct step *from;
} step;

typedef struct search {
    gll_job *job;
    lower_plan *plan;
    ir_type_set seen[IR_OP_COUNT];
} search;

/* The types on which the plan asks for an operation's lowering. */
static ir_type_set lowered_types(const lower_plan *plan, ir_op op)
{
    return plan->operations[op] & gll_ir_ops[op].types & ~gll_plan_removed_types(plan);
}

/* Returns the types that no pass removes. */
static ir_type_set remove_types(lower_plan *plan, ir_type_set types)
{
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++) {
        if (gll_passes[id]->removes_types & types)
            gll_plan_add_pass(plan, id);
    }
    return types & ~gll_plan_removed_types(plan);
}

static const char *name_step(gll_job *job, const step *at)
{
    return gll_arena_format(job->scratch, "'%s' on %s", gll_ir_ops[at->op].name,
                            ir_scalar_type(at->base)->name);
}

static const char *name_chain(gll_job *job, const step *last)
{
    const char *name = name_step(job, last);
    return last->from
               ? gll_arena_format(job->scratch, "%s -> %s", name_chain(job, last->from), name)
               : name;
}

static bool closes_circle(const step *last)
{
    const step *earlier = last->from;
    while (earlier && (earlier->op != last->op || earlier->base != last->base))
        earlier = earlier->from;
    return earlier != NULL;
}

static _Noreturn void refuse(gll_job *job, const step *at, const char *cause)
{
    gll_fail(job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE, "no pass lowers %s%s%s", name_step(job, at),
             at->from ? cause : "", at->from ? name_chain(job, at) : "");
}

static void follow(search *s, const step *at)
{
    bool is_core = !gll_find_lowering(at->op, at->base);
    if (is_core || closes_circle(at)) {
        if (remove_types(s->plan, IR_TYPE_BIT(at->base)))
            refuse(s->job, at, is_core ? ", and lowerings need it: " : " but in a circle: ");
        return;
    }
    if (ir_base_in(at->base, s->seen[at->op]))
        return;
    s->seen[at->op] |= IR_TYPE_BIT(at->base);

    const ir_type_set *emitted = try_lowering(s->job, s->plan, at->op, at->base);
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        for (ir_base base = 0; emitted[op] && base <= IR_DOUBLE; base++) {
            if (ir_base_in(base, emitted[op] & lowered_types(s->plan, op)))
                follow(s, &(step){op, base, at});
        }
    }
}

typedef enum start { CORE = 1, SYNONYMS = 2, NAMED = 4 } start;

static start start_of(ir_op op, ir_base base)
{
    const lower_pass *pass = gll_find_lowering(op, base);
    return !pass ? CORE : pass == &gll_synonyms ? SYNONYMS : NAMED;
}

static void follow_all(search *s, unsigned starts)
{
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        for (ir_base base = 0; base <= IR_DOUBLE; base++) {
            if (ir_base_in(base, lowered_types(s->plan, op)) && start_of(op, base) & starts)
                follow(s, &(step){op, base, NULL});
        }
    }
}

/* ---- The description ---- */

static const struct {
    uint32_t flag;
    lower_pass_id pass;
} FEATURES[] = {
    {GLL_LACK_MATRICES, LOWER_matrices},
    {GLL_LACK_VECTORS, LOWER_scalarize},
    {GLL_LACK_VARYING_INDICES, LOWER_indices},
    {GLL_LACK_EARLY_JUMPS, LOWER_jumps},
    {GLL_LACK_CALLS, LOWER_inline},
};

/* What takes or gives a vector, although `scalarize` leaves it. */
static void add_vector_operations(lower_plan *plan)
{
    gll_plan_add_pass(plan, LOWER_pack);
    gll_plan_add_operations(plan,
                            LOWER_OPS({IR_dot, IR_TYPES_FLOAT}, {IR_vector_extract, IR_TYPES_ALL},
                                      {IR_vector_insert, IR_TYPES_ALL}));
}

static void add_features(gll_job *job, lower_plan *plan, uint32_t lacked)
{
    for (size_t i = 0; i < UTIL_COUNT(FEATURES); i++) {
        if (lacked & FEATURES[i].flag)
            gll_plan_add_pass(plan, FEATURES[i].pass);
    }
    if (lacked & GLL_LACK_VECTORS)
        add_vector_operations(plan);
    ir_type_set left = remove_types(plan, lacked & IR_TYPES_ALL);
    if (left)
        gll_fail(job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE, "no pass removes the type %s",
                 ir_scalar_type(util_lowest_bit(left))->name);
}

/* Returns whether it is in the core. If it has no lowering on some other type, that type goes. */
static bool add_operation(lower_plan *plan, ir_op op, ir_type_set types)
{
    types &= gll_ir_ops[op].types;
    if (op == IR_mat_mul) {
        if (types)
            gll_plan_add_pass(plan, LOWER_matrices);
        return false;
    }
    plan->operations[op] |= types;
    bool is_core = false;
    for (ir_base base = 0; base <= IR_DOUBLE; base++) {
        if (ir_base_in(base, types) && !gll_find_lowering(op, base))
            is_core |= remove_types(plan, IR_TYPE_BIT(base)) != 0;
    }
    return is_core;
}

void gll_plan_add_lacks(gll_job *job, lower_plan *plan, const gll_lack *lacks, size_t count)
{
    if (count == 0)
        return;
    bool lacks_core = false;
    for (const gll_lack *lack = lacks; lack < lacks + count; lack++) {
        if (lack->op == GLL_OP_NONE)
            add_features(job, plan, lack->scalars);
        else
            lacks_core |= add_operation(plan, (ir_op)lack->op, (ir_type_set)lack->scalars);
    }

    /* An error says most if it starts from what could have been lowered. */
    search s = {.job = job, .plan = plan};
    follow_all(&s, lacks_core ? NAMED | SYNONYMS : SYNONYMS);
    if (lacks_core)
        follow_all(&s, CORE);

    /* Only these two and a 64-bit integer reach the bits of a double. */
    if (gll_plan_removed_types(plan) & IR_TYPES_INT64 &&
        (ir_base_in(IR_UINT, plan->operations[IR_pack_double_2x32]) ||
         plan->operations[IR_unpack_double_2x32]))
        remove_types(plan, IR_TYPES_DOUBLE);

    for (ir_op op = 0; op < IR_OP_COUNT; op++)
        plan->operations[op] &= (ir_type_set)~gll_plan_removed_types(plan);
}
