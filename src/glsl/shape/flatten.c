/* Turns an `if` whose arms only compute and assign into selects:
 *
 *     if (c) { t = f(x);  y = t; }      becomes      taken = c;  t = f(x);  y = taken ? t : y;
 *     else a[i] = 1;                                 skipped = !taken;  k = skipped ? i : 0;
 *                                                    a[k] = skipped ? 1 : a[k];
 *
 * Both arms then always run. So an index that the condition kept in range is zero in the arm that
 * was not taken, and an `if` stays if it holds a lookup, a derivative, or what invocations share.
 */
#include "glsl/shape/common.h"
#include "ir/share.h"

/* Each part of a struct, an array or a matrix takes a select of its own. */
enum { MOST_ASSIGNED_COMPONENTS = 256 };

typedef struct site {
    ir_block *block;
    ir_stmt *branch;
} site;

typedef struct flattener {
    ir_builder b;
    UTIL_ARRAY(site) outermost; /* the `if`s to flatten, with all that they hold */
    const ir_block **arms;      /* by variable id: the arm that declares it */
    ir_block code;              /* gathers what stands for one of them */
} flattener;

/* ---- Which `if`s ---- */

/* The index of a block must be the same in all invocations. */
static bool may_always_run(const ir_shader *shader, const ir_value *value)
{
    bool indexes_blocks = value->kind == IR_ARRAY_REF && !ir_is_constant(value->src[1]) &&
                          ir_without_arrays(value->type)->is_block && ir_root_var(value) &&
                          ir_root_var(value)->mode == IR_MODE_UNIFORM;
    bool needs_context = ir_needs_context(value) && value->op != IR_subroutine_to_int;
    if (indexes_blocks || needs_context || value->kind == IR_TEXTURE ||
        (value->kind == IR_VAR_REF && !gll_shape_is_own(shader, value->var)))
        return false;
    for (unsigned i = 0; i < value->count; i++)
        if (!may_always_run(shader, value->src[i]))
            return false;
    return true;
}

static bool can_be_select(const ir_shader *shader, const ir_stmt *assignment)
{
    const ir_type *type = assignment->src[0]->type;
    return type->is_concrete && type->components <= MOST_ASSIGNED_COMPONENTS &&
           may_always_run(shader, assignment->src[0]) && may_always_run(shader, assignment->src[1]);
}

/* Returns whether the block only computes and assigns. */
static bool survey(flattener *f, ir_block *block)
{
    const ir_shader *shader = f->b.shader;
    bool is_plain = true;
    ir_for_each_stmt (stmt, block) {
        size_t found_before = f->outermost.count;
        bool holds_plain = true;
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            holds_plain &= survey(f, &stmt->blocks[i]);
        if (stmt->kind == IR_FUNCTION)
            survey(f, &stmt->function->body);

        if (stmt->kind == IR_IF && holds_plain) {
            f->outermost.count = found_before;
            util_push(shader->job->scratch, &f->outermost, (site){block, stmt});
            is_plain &= may_always_run(shader, stmt->src[0]);
        } else {
            is_plain &= stmt->kind == IR_DECLARE ||
                        (stmt->kind == IR_ASSIGN && can_be_select(shader, stmt));
        }
    }
    return is_plain;
}

/* ---- Selects. `guard` is a variable that tells whether the code in hand was to run. ---- */

static void guard_indices(ir_builder *b, ir_value *value, ir_value *guard)
{
    for (unsigned i = 0; i < value->count; i++)
        guard_indices(b, value->src[i], guard);
    if (value->kind == IR_ARRAY_REF && !ir_is_constant(value->src[1])) {
        const ir_type *type = value->src[1]->type;
        type = ir_is_scalar(type) ? type : ir_scalar_type(IR_INT);
        ir_value *operands[] = {guard, value->src[1], gll_ir_splat(b, type, 0)};
        value->src[1] = gll_ir_expression(b, IR_csel, type, 3, operands);
    }
    if (value->count)
        ir_measure_height(value);
}

static void select_parts(flattener *f, ir_stmt *assignment, ir_value *guard)
{
    ir_builder *b = &f->b;
    ir_value *to = assignment->src[0], *from = assignment->src[1];
    if (ir_is_scalar_or_vector(to->type)) {
        gll_shape_make_conditional(b, assignment, guard);
        gll_ir_link(&f->code, NULL, assignment);
        return;
    }
    for (uint32_t i = 0; i < shape_part_count(to->type); i++)
        select_parts(f, gll_ir_assign(b, gll_split_part(b, to, i), gll_split_part(b, from, i)),
                     guard);
}

static void select_assignment(flattener *f, ir_stmt *assignment, ir_value *guard)
{
    ir_builder *b = &f->b;
    ir_value *to = assignment->src[0], **from = &assignment->src[1];
    gll_pin_indices(b, &f->code, to, PIN_COMPUTED);
    if (!ir_is_scalar_or_vector(to->type) && (*from)->count) {
        ir_var *whole = ir_temporary_for(b, "whole", to->type, assignment);
        gll_ir_link(&f->code, NULL, ir_assign(b, whole, *from));
        *from = ir_load(b, whole);
    }
    select_parts(f, assignment, guard);
}

static void flatten(flattener *f, ir_stmt *branch, ir_value *guard);

/* What the arm itself declares is dead unless it runs, and so needs no select. */
static void flatten_arm(flattener *f, ir_block *arm, ir_value *guard)
{
    while (arm->first) {
        ir_stmt *stmt = arm->first;
        gll_ir_unlink(arm, stmt);
        f->b.at = stmt->at;
        for (unsigned i = 0; i < stmt->count; i++)
            guard_indices(&f->b, stmt->src[i], guard);
        if (stmt->kind == IR_DECLARE)
            f->arms[stmt->var->id] = arm;

        if (stmt->kind == IR_IF)
            flatten(f, stmt, guard);
        else if (stmt->kind == IR_DECLARE || f->arms[ir_root_var(stmt->src[0])->id] == arm)
            gll_ir_link(&f->code, NULL, stmt);
        else
            select_assignment(f, stmt, guard);
    }
}

/* The outermost has a null guard. */
static void flatten(flattener *f, ir_stmt *branch, ir_value *guard)
{
    ir_builder *b = &f->b;
    b->at = branch->at;
    ir_value *operands[] = {guard, branch->src[0]};
    const ir_type *type = ir_scalar_type(IR_BOOL);
    ir_value *taken = ir_load(b, gll_ir_temporary(b, "taken", type));
    gll_ir_link(&f->code, NULL,
                gll_ir_assign(b, taken,
                              guard ? gll_ir_expression(b, IR_logic_and, type, 2, operands)
                                    : branch->src[0]));
    flatten_arm(f, &branch->blocks[0], taken);
    if (!branch->blocks[1].first)
        return;
    ir_value *skipped = ir_logic_not(b, taken);
    skipped = guard ? ir_logic_and(b, guard, skipped) : skipped;
    flatten_arm(f, &branch->blocks[1], gll_pin_value(b, &f->code, "skipped", skipped));
}

static bool run(ir_shader *shader)
{
    flattener f = {.b.shader = shader};
    survey(&f, &shader->body);
    if (f.outermost.count == 0)
        return false;
    f.arms = UTIL_NEW_ARRAY(shader->job->scratch, const ir_block *, shader->var_count);
    util_for_each (at, &f.outermost) {
        flatten(&f, at->branch, NULL);
        gll_ir_insert(&f.b, at->block, at->branch, &f.code);
        gll_ir_unlink(at->block, at->branch);
    }
    gll_ir_check_control_flow(shader->job, shader); /* guarded indices are taller */
    return true;
}

const lower_pass gll_pass_flatten = {
    .name = "flatten",
    .summary = "an if whose arms only compute and assign",
    .accuracy = GLL_TIDYING,
    .runs_late = true,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
