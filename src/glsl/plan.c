/* The registry of passes, and choosing among them. */
#include "glsl/pass.h"
#include "util/nearest.h"

const lower_pass *const gll_passes[LOWER_PASS_COUNT] = {
#define LOWER_PASS(name) &gll_pass_##name,
#include "glsl/passes.def"
#undef LOWER_PASS
};

void gll_plan_add_operations(lower_plan *plan, const lower_op *operations)
{
    for (const lower_op *entry = operations; entry && entry->types; entry++)
        plan->operations[entry->op] |= entry->types;
}

void gll_plan_add_odd_bit_operations(lower_plan *plan)
{
    enum { ODD = IR_TYPES_INTEGER & ~IR_TYPES_INT32 };
    gll_plan_add_operations(plan, LOWER_OPS({IR_bit_count, ODD}, {IR_find_lsb, ODD},
                                            {IR_find_msb, ODD}, {IR_bitfield_reverse, ODD},
                                            {IR_bitfield_extract, ODD}, {IR_bitfield_insert, ODD}));
}

void gll_plan_add_pass(lower_plan *plan, lower_pass_id id)
{
    const lower_pass *pass = gll_passes[id];
    plan->whole_passes[id] = pass->run || pass->run_with_plan;
    gll_plan_add_operations(plan, pass->removes);
}

static bool removes(const lower_pass *pass, ir_op op, ir_base base)
{
    for (const lower_op *entry = pass->removes; entry && entry->types; entry++) {
        if (entry->op == op && ir_base_in(base, entry->types))
            return true;
    }
    return false;
}

const lower_pass *gll_find_lowering(ir_op op, ir_base base)
{
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++) {
        if (removes(gll_passes[id], op, base))
            return gll_passes[id];
    }
    return removes(&gll_synonyms, op, base) ? &gll_synonyms : NULL;
}

ir_type_set gll_plan_removed_types(const lower_plan *plan)
{
    ir_type_set types = 0;
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++)
        types |= plan->whole_passes[id] ? gll_passes[id]->removes_types : 0;
    return types;
}

static bool needs_tree(const lower_plan *plan, const lower_pass *pass, bool runs_whole)
{
    bool is_used = runs_whole;
    for (const lower_op *entry = pass->removes; entry && entry->types; entry++)
        is_used |= (plan->operations[entry->op] & entry->types) != 0;
    return is_used && (pass->needs_tree || pass->accuracy == GLL_TIDYING);
}

bool gll_plan_needs_tree(const lower_plan *plan)
{
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++)
        if (needs_tree(plan, gll_passes[id], plan->whole_passes[id]))
            return true;
    return needs_tree(plan, &gll_synonyms, false);
}

static bool is_named(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && !memcmp(name, text, length);
}

static _Noreturn void fail_unknown_pass(gll_job *job, const char *text, size_t length)
{
    util_nearest nearest = {.wanted = text, .length = length};
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++)
        gll_nearest_offer(&nearest, gll_passes[id]->name);
    gll_nearest_offer(&nearest, "exact");
    gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "unknown pass '%.*s'; did you mean '%s'?",
             (int)UTIL_MIN(length, 100), text, nearest.best);
}

/* Marks the passes that a name stands for. */
static void mark_named(gll_job *job, bool marks[LOWER_PASS_COUNT], const char *text, size_t length)
{
    bool all_exact = is_named("exact", text, length), is_known = all_exact;
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++) {
        const lower_pass *pass = gll_passes[id];
        if (all_exact ? lower_is_in_exact(pass) : is_named(pass->name, text, length))
            marks[id] = is_known = true;
    }
    if (!is_known)
        fail_unknown_pass(job, text, length);
}

void gll_plan_add_names(gll_job *job, lower_plan *plan, const char *names)
{
    static const char SEPARATORS[] = ", \t";
    bool wanted[LOWER_PASS_COUNT] = {0}, unwanted[LOWER_PASS_COUNT] = {0};
    for (const char *name = names ? names : ""; *(name += strspn(name, SEPARATORS));) {
        bool is_removal = *name == '-';
        name += is_removal;
        size_t length = strcspn(name, SEPARATORS);
        mark_named(job, is_removal ? unwanted : wanted, name, length);
        name += length;
    }
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++) {
        if (wanted[id] && !unwanted[id])
            gll_plan_add_pass(plan, id);
    }
}
