/* A call evaluates its arguments from left to right, before it runs. But where an `out` argument
 * needs a conversion, glslang evaluates that argument's indices afterwards. So they move into an
 * argument of their own:
 *
 *                                     int index0;
 *     void f(inout int i, out int x)  void f(inout int i, int, out int x)
 *     f(i, v[i].y);                   f(i, (index0 = int(i), 0), v[index0].y);
 *
 * Types are not known here. So all overloads of a name change alike, whether they convert or not.
 */
#include "source/glslang/arguments.h"

#include "source/glslang/calls.h"
#include "source/glslang/edits.h"
#include "source/glslang/link/declarations.h"

/* One place in the lists of all functions of a name. */
typedef struct position {
    bool is_out;
    bool has_extra; /* a parameter before it */
} position;

typedef struct rewriter {
    util_arena *arena;
    util_map positions; /* by "name number" */
    util_map writers;   /* the names that have one */
    util_map variables; /* the names of functions, and of all else that is not constant */
    unsigned index_count;
    front_edits edits;
    util_text declarations;
} rewriter;

/* An argument or a parameter. */
typedef struct list_item {
    front_declaration tokens; /* the last is the comma or the parenthesis after it */
    const scan_token *function;
    unsigned number;
} list_item;

typedef void item_fn(rewriter *r, list_item item);

static void visit_items(rewriter *r, const scan_token *tokens, item_fn *visit)
{
    scan_for_each (name, tokens) {
        bool is_list = name->kind == SCAN_WORD && !name->in_directive && scan_is(name + 1, "(");
        if (!is_list || !(gll_scan_is_declared(name) || scan_find(&r->writers, name)))
            continue;
        front_declaration list = {name + 2, gll_front_closing(name + 1)};
        list_item item = {.tokens.first = list.first, .function = name};
        front_for_each_outer (token, list) {
            item.tokens.last = gll_front_closing(token) + 1;
            if (!gll_scan_is_any(item.tokens.last, ", )") || scan_is(item.tokens.first, "void"))
                continue;
            visit(r, item);
            item.tokens.first = item.tokens.last + 1;
            item.number++;
        }
    }
}

static position *position_of(rewriter *r, const scan_token *function, unsigned number)
{
    const char *key = gll_arena_format(r->arena, "%.*s %u", SCAN_TEXT(function), number);
    void **entry = gll_map_entry(r->arena, &r->positions, key, strlen(key));
    if (!*entry)
        *entry = UTIL_NEW(r->arena, position);
    return *entry;
}

/* ---- What must move ---- */

static void find_variables(rewriter *r, const scan_token *tokens)
{
    bool is_constant = false;
    int depth = 0;
    scan_for_each (token, tokens) {
        depth += scan_is(token, "(") - scan_is(token, ")");
        is_constant =
            (is_constant || (depth == 0 && scan_is(token, "const"))) && !scan_is(token, ";");
        bool is_listed =
            scan_is(token - 1, ",") && (depth == 0 || gll_scan_is_any(token + 1, "= ;"));
        if (token->kind == SCAN_WORD && !is_constant && (is_listed || gll_scan_is_declared(token)))
            *scan_entry(r->arena, &r->variables, token) = r;
    }
}

/* Some arrays take no other index than a constant or gl_InvocationID, so these must stay. */
static bool may_vary(const rewriter *r, const scan_token *open)
{
    for (const scan_token *token = gll_front_closing(open); token > open; token--) {
        if (scan_starts_with(token, "gl_")
                ? !scan_starts_with(token, "gl_Max") && !scan_is(token, "gl_InvocationID")
                : scan_find(&r->variables, token) && !scan_is(token + 2, "length"))
            return true;
    }
    return false;
}

/* Whether an argument is no more than a part of a variable, and one of its indices may vary. */
static bool has_varying_index(const rewriter *r, front_declaration argument)
{
    bool has_one = false;
    for (const scan_token *token = argument.first; token < argument.last; token++) {
        if (scan_is(token, "[")) {
            has_one |= may_vary(r, token);
            token = gll_front_closing(token);
        } else if (!token->in_directive &&
                   (token->kind == SCAN_WORD ? scan_is(token + 1, "(")
                                             : !gll_scan_is_any(token, ". ( )"))) {
            return false;
        }
    }
    return has_one;
}

static void note_out(rewriter *r, const scan_token *function, unsigned number)
{
    *scan_entry(r->arena, &r->writers, function) = r;
    position_of(r, function, number)->is_out = true;
}

static void note_parameter(rewriter *r, list_item item)
{
    if (gll_front_find_outer(item.tokens, "out"))
        note_out(r, item.function, item.number);
}

static void note_argument(rewriter *r, list_item item)
{
    position *p = position_of(r, item.function, item.number);
    p->has_extra |=
        p->is_out && !gll_scan_is_declared(item.function) && has_varying_index(r, item.tokens);
}

/* ---- Moving it ---- */

/* The indices stay where they are, since calls in them may change too. The rest goes behind. */
static void split_argument(rewriter *r, front_declaration argument)
{
    front_edits *e = &r->edits;
    util_text part = {.arena = r->arena};
    const scan_token *token = argument.first;
    for (; token < argument.last; token++) {
        const scan_token *first = token;
        token = scan_is(first, "[") ? gll_front_closing(first) : first;
        if (token == first || !may_vary(r, first)) {
            util_put(&part, gll_front_spell(r->arena, first, token));
            gll_front_edit(e, first, token, "");
            continue;
        }
        const char *index = gll_arena_format(r->arena, FRONT_RENAMED "index%u", r->index_count++);
        gll_text_format(&r->declarations, "highp int %s;\n", index);
        gll_text_format(&part, "[%s(%s)]",
                        scan_is(first + 1, "nonuniformEXT") ? "nonuniformEXT" : "", index);
        gll_front_edit(e, first, first, gll_arena_format(r->arena, "%s = int((", index));
        gll_front_edit(e, token, token, ")), ");
    }
    while ((--token)->in_directive)
        ;
    const char *ending = e->texts[token - e->tokens];
    gll_front_edit(e, token, token,
                   gll_arena_format(r->arena, "%s0), %s", ending, gll_text_string(&part)));
}

static void add_extra(rewriter *r, list_item item)
{
    if (!position_of(r, item.function, item.number)->has_extra)
        return;
    const char *extra = gll_scan_is_declared(item.function) ? "highp int, "
                        : has_varying_index(r, item.tokens) ? "("
                                                            : "0, ";
    const scan_token *before = item.tokens.first - 1;
    gll_front_edit(&r->edits, before, before,
                   gll_arena_format(r->arena, "%.*s%s", SCAN_TEXT(before), extra));
    if (*extra == '(')
        split_argument(r, item.tokens);
}

/* A built-in changes no index, unless it has a second `out`. These get overloads. */
static const struct {
    scan_token name;
    const char *types[4];
} products[] = {
    {{"umulExtended", .length = 12}, {"uint", "uvec2", "uvec3", "uvec4"}},
    {{"imulExtended", .length = 12}, {"int", "ivec2", "ivec3", "ivec4"}},
};

/* Sources may not define one function twice, so only the first has the bodies. */
static void overload_product(rewriter *r, const scan_token *name, const char *type, bool has_body)
{
    bool high = position_of(r, name, 2)->has_extra, low = position_of(r, name, 3)->has_extra;
    if (!high && !low)
        return;
    gll_text_format(&r->declarations, "void %s(%s x, %s y, %sout %s high, %sout %s low)",
                    name->text, type, type, high ? "int, " : "", type, low ? "int, " : "", type);
    gll_text_format(&r->declarations, has_body ? " { %s(x, y, high, low); }\n" : ";\n", name->text);
}

const char **gll_front_order_arguments(util_arena *arena, const char *const *code, size_t count)
{
    rewriter r = {.arena = arena};
    for (size_t i = 0; i < 2 * UTIL_COUNT(products); i++)
        note_out(&r, &products[i / 2].name, 2 + i % 2);
    const scan_token **sources = UTIL_NEW_ARRAY(arena, const scan_token *, count);
    for (size_t i = 0; i < count; i++) {
        sources[i] = gll_scan(arena, code[i], strlen(code[i]));
        find_variables(&r, sources[i]);
        visit_items(&r, sources[i], note_parameter);
    }
    for (size_t i = 0; i < count; i++)
        visit_items(&r, sources[i], note_argument);

    const char **ordered = UTIL_NEW_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        r.edits = gll_front_start_edits(arena, sources[i]);
        r.declarations = (util_text){.arena = arena};
        for (size_t j = 0; j < 4 * UTIL_COUNT(products); j++)
            overload_product(&r, &products[j / 4].name, products[j / 4].types[j % 4], i == 0);
        visit_items(&r, sources[i], add_extra);
        util_put(&r.declarations, gll_front_apply_edits(&r.edits, code[i]));
        ordered[i] = gll_text_string(&r.declarations);
    }
    return r.index_count > 0 ? ordered : NULL;
}

bool gll_front_converts_arguments(const spirv_module *module)
{
    spirv_for_each_global (at, module) {
        if (spirv_op(at) == SpvOpName && !strcmp(spirv_name_of(module, at[1]), "tempArg"))
            return true;
    }
    return false;
}
