/* SPIR-V has no subroutines, so each choice of one becomes a uniform that holds a function's
 * number.
 *
 *     subroutine vec4 Shade(float x);         vec4 call_Shade(int which, float p0);
 *     subroutine uniform Shade shade;         uniform int gll_fragment_shade;
 *     subroutine(Shade) vec4 red(float x)     uniform int gll_fragment_red = 0; vec4 red(float x)
 *     ... shade(0.5) ...                      ... call_Shade(gll_fragment_shade, 0.5) ...
 *
 *                                             vec4 call_Shade(int which, float p0) {
 *                                                 if (which == 1) { return blue(p0); }
 *                                                 { return red(p0); }
 *                                             }
 * What is malformed stays as it is, for glslang to refuse.
 */
#include "source/glslang/calls.h"
#include "source/glslang/edits.h"
#include "source/glslang/legacy.h"
#include "source/glslang/link/declarations.h"

#define CALL FRONT_RENAMED "call_"
#define WHICH FRONT_RENAMED "which"

/* glslang is given the result unmeasured. */
enum { MOST_PARAMETERS = 64, MOST_CALLS = 256 };

typedef struct subroutine_type {
    const scan_token *name;
    const char *heading; /* of the function that makes the call */
    const char *arguments;
    const char *before_call; /* "return", unless it has no result */
    const char *first_call;  /* which any other number makes too */
    util_text other_calls;
} subroutine_type;

typedef struct rewriter {
    front_files *files;
    front_edits edits;
    util_arena *arena;
    const char *prefix; /* of the uniforms, since each stage has its own */
    util_map types;
    util_map uniforms; /* gives the type */
    UTIL_ARRAY(subroutine_type *) listed;
    unsigned function_count;
    unsigned call_count;
} rewriter;

/* The name is the second word that is no qualifier, and may be missing. */
static const char *renamed_parameter(util_arena *arena, front_declaration d, const char *name)
{
    unsigned words = 0;
    front_for_each_outer (token, d) {
        words += token->kind == SCAN_WORD &&
                 !gll_scan_is_any(token, "in out inout const precise lowp mediump highp coherent "
                                         "volatile restrict readonly writeonly");
        if (words == 2)
            return gll_arena_format(arena, "%s %s%s", gll_front_spell(arena, d.first, token - 1),
                                    name, gll_front_spell(arena, token + 1, d.last - 1));
    }
    return gll_arena_format(arena, "%s %s", gll_front_spell(arena, d.first, d.last - 1), name);
}

/* `subroutine RESULT NAME(PARAMETERS);` */
static void declare_type(rewriter *r, const scan_token *keyword, const scan_token *open)
{
    front_declaration list = {open + 1, gll_front_closing(open)};
    util_text parameters = {.arena = r->arena}, arguments = {.arena = r->arena};
    front_declaration parameter = {.first = list.first};
    unsigned count = 0;
    front_for_each_outer (token, list) {
        parameter.last = gll_front_closing(token) + 1;
        if (!gll_scan_is_any(parameter.last, ", )") || scan_is(parameter.first, "void"))
            continue;
        const char *name = gll_arena_format(r->arena, FRONT_RENAMED "p%u", count);
        gll_text_format(&parameters, ", %s", renamed_parameter(r->arena, parameter, name));
        gll_text_format(&arguments, "%s%s", count++ ? ", " : "", name);
        gll_front_check_count(r->files, keyword, count, MOST_PARAMETERS,
                              "parameters of a subroutine");
        parameter.first = parameter.last + 1;
    }
    subroutine_type *type = UTIL_NEW(r->arena, subroutine_type);
    *type = (subroutine_type){
        .name = open - 1,
        .heading = gll_arena_format(r->arena, "%s " CALL "%.*s(highp int " WHICH "%s)",
                                    gll_front_spell(r->arena, keyword + 1, open - 2),
                                    SCAN_TEXT(open - 1), gll_text_string(&parameters)),
        .arguments = gll_text_string(&arguments),
        .before_call = scan_is(keyword + 1, "void") ? "" : "return",
        .other_calls.arena = r->arena,
    };
    *scan_entry(r->arena, &r->types, type->name) = type;
    util_push(r->arena, &r->listed, type);
    gll_front_edit(&r->edits, keyword, list.last, type->heading);
}

/* `subroutine uniform TYPE NAME[2], OTHER;` */
static void declare_uniforms(rewriter *r, const scan_token *first, const scan_token *keyword)
{
    subroutine_type *type = scan_find(&r->types, keyword + 2);
    if (!type)
        return;
    gll_front_edit(&r->edits, first, keyword + 2, "uniform highp int");
    for (const scan_token *token = keyword + 3; token->kind != SCAN_END && !scan_is(token, ";");
         token = gll_front_closing(token) + 1) {
        if (token->kind == SCAN_WORD && !token->in_directive)
            *scan_entry(r->arena, &r->uniforms, token) = type;
    }
}

/* `subroutine(TYPE, OTHER) RESULT NAME(` */
static void declare_function(rewriter *r, const scan_token *first, const scan_token *keyword,
                             const scan_token *name)
{
    const scan_token *close = gll_front_closing(keyword + 1);
    for (const scan_token *word = keyword + 2; word < close; word += 2) {
        subroutine_type *type = scan_find(&r->types, word);
        if (!type)
            return;
        gll_front_check_count(r->files, keyword, ++r->call_count, MOST_CALLS,
                              "pairs of a subroutine and its type");
        const char *call = gll_arena_format(r->arena, "{ %s %.*s(%s); }", type->before_call,
                                            SCAN_TEXT(name), type->arguments);
        if (type->first_call)
            gll_text_format(&type->other_calls, "if (" WHICH " == %u) %s else ", r->function_count,
                            call);
        else
            type->first_call = call;
    }
    gll_front_edit(&r->edits, first, close,
                   gll_arena_format(r->arena, "uniform highp int %s%.*s = %u;", r->prefix,
                                    SCAN_TEXT(name), r->function_count++));
}

/* `first` may be a layout, whose numbers only OpenGL's own calls would use. */
static void declare(rewriter *r, const scan_token *first, const scan_token *keyword)
{
    if (scan_is(keyword + 1, "uniform")) {
        declare_uniforms(r, first, keyword);
        return;
    }
    const scan_token *open = gll_front_closing(keyword + 1) + 1;
    while (open->kind != SCAN_END && !gll_scan_is_any(open, "( ; subroutine"))
        open++;
    if (!scan_is(open, "(") || open[-1].kind != SCAN_WORD)
        return;
    if (scan_is(keyword + 1, "("))
        declare_function(r, first, keyword, open - 1);
    else
        declare_type(r, keyword, open);
}

static void rewrite_use(rewriter *r, const scan_token *name, const subroutine_type *type)
{
    const char *uniform = gll_arena_format(r->arena, "%s%.*s", r->prefix, SCAN_TEXT(name));
    const scan_token *open = name + 1;
    while (scan_is(open, "["))
        open = gll_front_closing(open) + 1;
    if (scan_is(open, "(")) {
        uniform = gll_arena_format(r->arena, CALL "%.*s(%s", SCAN_TEXT(type->name), uniform);
        gll_front_edit(&r->edits, open, open, scan_is(open + 1, ")") ? "" : ", ");
    }
    gll_front_edit(&r->edits, name, name, uniform);
}

const char *gll_front_replace_subroutines(front_files *files, const char *text,
                                          const scan_token *tokens)
{
    static const char *const prefixes[] = GLL_GLSL_SUBROUTINE_PREFIXES;
    if (!strstr(text, "subroutine"))
        return NULL;
    util_arena *arena = files->job->arena;
    rewriter r = {files, gll_front_start_edits(arena, tokens), arena,
                  .prefix = prefixes[files->input->stage - GLL_STAGE_VERTEX]};
    const scan_token *first = tokens;
    for (const scan_token *token = tokens; token->kind != SCAN_END;
         token = gll_front_closing(token) + 1) {
        if (scan_is(token, "subroutine") && !token->in_directive)
            declare(&r, scan_is(first, "layout") ? first : token, token);
        if (token->in_directive || gll_scan_is_any(token, "; {"))
            first = gll_front_closing(token) + 1;
    }
    if (r.listed.count == 0)
        return NULL;

    scan_for_each (token, tokens) {
        const subroutine_type *type = scan_find(&r.uniforms, token);
        if (type && !scan_is(token - 1, ".") && !r.edits.texts[token - tokens])
            rewrite_use(&r, token, type);
    }
    util_text out = {.arena = arena};
    util_put(&out, gll_front_apply_edits(&r.edits, text));
    util_for_each (type, &r.listed) {
        if ((*type)->first_call)
            gll_text_format(&out, " %s { %s %s }", (*type)->heading,
                            gll_text_string(&(*type)->other_calls), (*type)->first_call);
    }
    return gll_text_string(&out);
}
