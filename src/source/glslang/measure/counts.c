/* Counts what glslang recurses on, or spends more than linear time on, in preprocessed source:
 * branches and calls. Overloads count as one function. */
#include "source/glslang/measure/measure.h"

/* glslang 16 overflows GLL_ADAPTERS_STACK_SIZE at about 30,000 loops in a row. */
enum { MAX_BRANCHES = 20000, MAX_CASES = 16383, MAX_CALLS = 1 << 13, MAX_CANDIDATES = 1 << 23 };

typedef struct function {
    const scan_token *name;
    UTIL_ARRAY(struct function *) callees;
    const scan_token *last_caller; /* the brace of its body */
    unsigned declarations;
    unsigned height; /* of the calls from here; 0 until it is measured */
} function;

typedef struct counter {
    front_files *files;
    util_arena *arena;
    util_map by_name;
    UTIL_ARRAY(function *) functions;
    unsigned calls;
    size_t candidates; /* that all calls together choose from */
} counter;

static function *declare(counter *c, const scan_token *name)
{
    void **entry = scan_entry(c->arena, &c->by_name, name);
    if (!*entry) {
        *entry = util_duplicate(c->arena, &(function){.name = name}, sizeof(function));
        util_push(c->arena, &c->functions, *entry);
    }
    function *f = *entry;
    f->declarations++;
    return f;
}

static void note_call(counter *c, function *caller, const scan_token *body, const scan_token *name)
{
    function *callee = scan_find(&c->by_name, name);
    if (!callee)
        return;
    c->candidates += callee->declarations;
    gll_front_check_count(c->files, name, c->candidates, MAX_CANDIDATES,
                          "pairs of a call and an overload");
    if (callee->last_caller == body)
        return;
    callee->last_caller = body;
    util_push(c->arena, &caller->callees, callee);
    gll_front_check_count(c->files, name, ++c->calls, MAX_CALLS,
                          "pairs of a function and one that it calls");
}

/* Returns the body's last token. */
static const scan_token *read_body(counter *c, function *f, const scan_token *body)
{
    unsigned branches = 0, cases = 0, depth = 1;
    const scan_token *at = body;
    while (depth > 0 && at[1].kind != SCAN_END) {
        if ((++at)->in_directive)
            continue;
        depth += scan_is(at, "{");
        depth -= scan_is(at, "}");
        branches += gll_scan_is_any(at, "if for while switch case ? && ||");
        cases += scan_is(at, "case");
        gll_front_check_count(c->files, at, cases, MAX_CASES, "cases in a function");
        gll_front_check_count(c->files, at, branches, MAX_BRANCHES, "branches in a function");
        if (at->kind == SCAN_WORD && scan_is(at + 1, "("))
            note_call(c, f, body, at);
    }
    return at;
}

static unsigned measure_calls(counter *c, function *f, unsigned depth)
{
    if (depth + f->height > GLL_MAX_NESTING) {
        gll_front_go_to(c->files, f->name);
        gll_front_fail_nesting(c->files);
    }
    if (f->height > 0)
        return f->height;
    f->height = 1;
    unsigned below = 0;
    util_for_each (callee, &f->callees) {
        unsigned height = measure_calls(c, *callee, depth + 1);
        below = UTIL_MAX(below, height);
    }
    return f->height = 1 + below;
}

void gll_front_check_counts(front_files *files, const scan_token *tokens)
{
    counter c = {.files = files, .arena = files->job->arena};
    /* Braces that are no function's have nothing to count. */
    function *declared = UTIL_NEW(c.arena, function);
    scan_for_each (token, tokens) {
        if (token->kind == SCAN_WORD && scan_is(token + 1, "(") && gll_scan_is_declared(token))
            declared = declare(&c, token);
        else if (scan_is(token, "{") && !token->in_directive)
            token = read_body(&c, declared, token);
    }
    util_for_each (f, &c.functions)
        measure_calls(&c, *f, 0);
}
