/* Finds the variable that a spelling means. Mesa's spellings are not unique, so this takes care. */
#include "ir/text/parser.h"
#include "util/nearest.h"

static text_binding *find(const util_map *scope, text_span spelling)
{
    return gll_map_find(scope, spelling.start, spelling.length);
}

static void **entry_of(text_parser *p, util_map *scope, text_span spelling)
{
    return gll_map_entry(p->job->scratch, scope, spelling.start, spelling.length);
}

void gll_text_bind(text_parser *p, ir_var *var, text_span spelling, bool is_global)
{
    void **entry = entry_of(p, is_global ? &p->globals : &p->locals, spelling);
    text_binding *binding = UTIL_NEW(p->job->scratch, text_binding);
    *binding = (text_binding){var, spelling, *entry};
    *entry = binding;
    if (!is_global)
        util_push(p->job->scratch, &p->block_locals, binding);
}

/* Mesa may use a local after its block, so one stays known unless it hides another variable. */
void gll_text_close_block(text_parser *p, uint32_t first)
{
    while (p->block_locals.count > first) {
        text_binding *local = util_pop(&p->block_locals);
        if (local->older || find(&p->globals, local->spelling))
            *entry_of(p, &p->locals, local->spelling) = local->older;
    }
}

/* Looks through the function in hand for the spellings that its assignments write to. */
static void find_written_spellings(text_parser *p)
{
    bool awaits_target = false, is_target = false;
    size_t depth = 0;
    const char *at = p->function_start;
    do {
        text_span token = gll_text_token(&at, p->end);
        if (token.length == 0)
            break;
        depth += (size_t)((*token.start == '(') - (*token.start == ')'));
        if (is_target)
            *entry_of(p, &p->written, token) = p;
        is_target = awaits_target && span_is(token, "var_ref");
        awaits_target = (awaits_target && !is_target) || span_is(token, "assign");
    } while (depth > 0);
    p->function_start = NULL;
}

/* A linked geometry or tessellation shader has a gl_Position that comes in and one that goes out.
 * Within a function each has one spelling, and the output's is the one that is written. */
static ir_var *choose_direction(text_parser *p, text_span spelling, const text_binding *newer)
{
    ir_var *input = newer->var, *output = newer->older->var;
    if (input->mode != IR_MODE_INPUT) {
        input = output;
        output = newer->var;
    }
    if (input->mode != IR_MODE_INPUT || output->mode != IR_MODE_OUTPUT)
        return newer->var;
    if (p->function_start)
        find_written_spellings(p);
    return find(&p->written, spelling) ? output : input;
}

static _Noreturn void fail_unknown_variable(text_parser *p, text_span spelling)
{
    util_nearest nearest = {.wanted = spelling.start, .length = gll_text_stem_length(spelling)};
    util_for_each (local, &p->block_locals)
        gll_nearest_offer(&nearest, (*local)->var->name);
    ir_for_each_stmt (stmt, &p->b.shader->body) {
        if (stmt->kind == IR_DECLARE)
            gll_nearest_offer(&nearest, stmt->var->name);
    }
    if (!nearest.best)
        TEXT_FAIL(p, spelling.start, "unknown variable '%.*s'", SPAN_ARGUMENTS(spelling));
    TEXT_FAIL(p, spelling.start, "unknown variable '%.*s'; did you mean '%s'?",
              SPAN_ARGUMENTS(spelling), nearest.best);
}

/* Mesa numbers names anew in each function, so "name@7" may mean the global "name". */
ir_var *gll_text_find_variable(text_parser *p, text_span spelling)
{
    const text_binding *binding = find(&p->locals, spelling);
    if (binding)
        return binding->var;
    binding = find(&p->globals, spelling);
    if (!binding)
        binding = find(&p->globals, (text_span){spelling.start, gll_text_stem_length(spelling)});
    if (!binding)
        fail_unknown_variable(p, spelling);
    return binding->older ? choose_direction(p, spelling, binding) : binding->var;
}

void gll_text_choose_temporary(text_parser *p, ir_value **link, unsigned mask, const ir_type *type)
{
    enum { MOST_CANDIDATES = 4096 };
    const ir_value *target = *link;
    if (p->function || target->kind != IR_VAR_REF || target->var->mode != IR_MODE_TEMPORARY)
        return;
    text_binding *first =
        find(&p->globals, (text_span){target->var->name, strlen(target->var->name)});
    if (!first || first->var != target->var)
        return;

    /* A partial write fits any vector that is long enough; the shortest is the likeliest. */
    text_binding *best = NULL, *other = first;
    for (unsigned seen = 0; other && seen < MOST_CANDIDATES; other = other->older, seen++) {
        const ir_type *own = other->var->type;
        bool fits = ir_is_scalar_or_vector(own) && ir_is_scalar_or_vector(type)
                        ? own->base == type->base && !(mask >> own->rows)
                        : gll_ir_same_type(own, type);
        if (fits && (!best || own->rows < best->var->type->rows))
            best = other;
    }
    if (!best)
        return;

    /* Later reads mean the one that was written last. */
    *link = gll_ir_load(&p->b, best->var);
    best->var = first->var;
    first->var = (*link)->var;
}
