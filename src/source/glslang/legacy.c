/* Rewrites preprocessed source in the words of the newest GLSL, keeping its lines.
 *
 *                                             in vec4 glslLower_gl_Vertex;
 *     varying vec4 v;              becomes    out vec4 v;
 *     ... v = gl_Vertex; ...                  ... v = glslLower_gl_Vertex; ...
 */
#include "source/glslang/legacy.h"

#include "source/glslang/calls.h"
#include "util/number.h"

typedef struct modernizer {
    util_arena *arena;
    gll_stage stage;
    scan_version version;
    const scan_token *tokens;
    util_text declarations;
    util_map declared;  /* the legacy variables and structs that have a declaration */
    util_map own_names; /* the words that the source declares, though a later version has them */
    UTIL_ARRAY(unsigned) open_shadow_calls; /* the depth of parentheses at which each one ends */
    unsigned depth;
    bool in_layout;
    bool in_bare_body; /* of a do-while, which has been given a brace */
} modernizer;

static bool add_word(modernizer *m, util_map *set, const char *text, size_t length)
{
    void **entry = gll_map_entry(m->arena, set, text, length);
    bool is_new = !*entry;
    *entry = m;
    return is_new;
}

/* A list such as `float a, sample = 1.0;` declares too, which shows only for a keyword. */
static bool is_declared_name(const scan_token *word)
{
    if (!gll_scan_is_any(word + 1, "; = , ( ) ["))
        return false;
    if (scan_is(word, "layout"))
        return !scan_is(word + 1, "(");
    bool is_listed = scan_is(word - 1, ",") && !gll_scan_is_any(word + 1, "( )");
    return gll_scan_is_declared(word) || (is_listed && !scan_starts_with(word, "gl_"));
}

static void find_own_names(modernizer *m)
{
    scan_for_each (token, m->tokens) {
        if (token->kind != SCAN_WORD || token->in_directive || !is_declared_name(token))
            continue;
        if (scan_starts_with(token, "gl_"))
            add_word(m, &m->declared, token->text, token->length);
        else if (gll_legacy_is_later_word(token, m->version) ||
                 gll_legacy_texture_function(token) || scan_is(token, "ftransform"))
            add_word(m, &m->own_names, token->text, token->length);
    }
}

/* gl_FragData is sized by its use if it can be, so that it needs no more draw buffers than that. */
static const char *length_by_use(const modernizer *m, const char *name, const char *otherwise)
{
    enum { MOST_DRAW_BUFFERS = 32 };
    uint64_t last = 0;
    scan_for_each (token, m->tokens) {
        if (!scan_is(token, name))
            continue;
        if (token[2].kind != SCAN_NUMBER || !scan_is(token + 3, "]"))
            return otherwise;
        last = UTIL_MAX(last, gll_scan_number(token + 2).bits);
    }
    return last < MOST_DRAW_BUFFERS ? gll_arena_format(m->arena, "[%u]", (unsigned)last + 1)
                                    : otherwise;
}

static bool declare_variable(modernizer *m, const scan_token *word)
{
    const legacy_variables *row = gll_legacy_variable(word, m->stage);
    if (!row)
        return false;
    if (row->members && add_word(m, &m->declared, row->type, strlen(row->type)))
        gll_text_format(&m->declarations, "struct " FRONT_RENAMED "%s { %s };\n", row->type,
                        row->members);
    if (add_word(m, &m->declared, word->text, word->length)) {
        const char *suffix = scan_is(word, "gl_FragData")
                                 ? length_by_use(m, "gl_FragData", row->suffix)
                                 : row->suffix;
        gll_text_format(&m->declarations, "%s%s " FRONT_RENAMED "%.*s%s;\n",
                        row->members ? "uniform " FRONT_RENAMED : "", row->type, SCAN_TEXT(word),
                        suffix);
    }
    return true;
}

static void define_ftransform(modernizer *m)
{
    static const char product[] = "gl_ModelViewProjectionMatrix * gl_Vertex";
    const scan_token *factors = gll_scan(m->arena, product, strlen(product));
    declare_variable(m, factors);
    declare_variable(m, factors + 2);
    util_put(&m->declarations, "#define ftransform() (" FRONT_RENAMED
                               "gl_ModelViewProjectionMatrix * " FRONT_RENAMED "gl_Vertex)\n");
}

/* The old shadow functions give (r, r, r, 1), except those of ES's extension. */
static const char *modern_call(modernizer *m, const scan_token *word)
{
    if (scan_is(word, "ftransform"))
        define_ftransform(m);
    const char *function = gll_legacy_texture_function(word);
    if (!function || word->text[0] != 's' || m->version.es)
        return function;
    util_push(m->arena, &m->open_shadow_calls, m->depth);
    return gll_arena_format(m->arena, "vec4(vec2(%s", function);
}

/* glslang takes any member of this name for the method. */
static bool is_length_as_name(const scan_token *word)
{
    return scan_is(word, "length") && !scan_is(word + 1, "(");
}

/* In ES it lets no variable have the name of one of Intel's functions, even if those are off. */
static bool is_intels_as_name(const scan_token *word)
{
    return !scan_is(word + 1, "(") &&
           gll_scan_is_any(word, "absoluteDifference addSaturate average averageRounded "
                                 "countLeadingZeros countTrailingZeros multiply32x16 "
                                 "subtractSaturate");
}

const char *gll_front_rename_mistaken(util_arena *arena, const char *text)
{
    util_text out = {.arena = arena};
    scan_editor editor = {&out, text};
    scan_for_each (token, gll_scan(arena, text, strlen(text))) {
        if (is_length_as_name(token) || is_intels_as_name(token))
            gll_scan_replace(&editor, token, token,
                             gll_arena_format(arena, FRONT_RENAMED "%.*s", SCAN_TEXT(token)));
    }
    gll_scan_copy_to(&editor, text + strlen(text));
    return gll_text_string(&out);
}

static bool qualifies_input(const scan_token *qualifier)
{
    const scan_token *word = qualifier + 1;
    while (gll_scan_is_any(word, "flat smooth noperspective centroid sample patch") &&
           word - qualifier < SCAN_MARGIN)
        word++;
    return scan_is(word, "in") || scan_is(qualifier - 1, "in");
}

static bool starts_declaration(const scan_token *token)
{
    return token[0].kind == SCAN_WORD && token[1].kind == SCAN_WORD &&
           !gll_scan_is_any(token, "do return struct");
}

/* What stands in for a word, or null if it stays. */
static const char *modern_word(modernizer *m, const scan_token *word)
{
    bool is_fragment = m->stage == GLL_STAGE_FRAGMENT;
    if (m->in_layout && gll_scan_is_any(word, "shared packed"))
        return "std140";
    const char *core_name = gll_legacy_core_name(m->arena, word);
    if (core_name)
        return core_name;
    if (scan_starts_with(word, "gl_") ? !scan_is(word - 1, ".") && declare_variable(m, word)
                                      : !!scan_find(&m->own_names, word))
        return gll_arena_format(m->arena, FRONT_RENAMED "%.*s", SCAN_TEXT(word));
    if (is_length_as_name(word))
        return FRONT_RENAMED "length";
    if (scan_is(word + 1, "("))
        return modern_call(m, word);
    if (scan_is(word, "attribute") && m->stage == GLL_STAGE_VERTEX)
        return "in";
    if (scan_is(word, "varying"))
        return is_fragment ? "in" : "out";
    /* Old versions have an input repeat the output's `invariant`, and new ones forbid it. */
    if (scan_is(word, "invariant") &&
        (is_fragment ? !scan_is(word + 1, "out") : qualifies_input(word)))
        return scan_is(word + 2, ";") ? "precise" : "";
    /* glslang leaves a declaration that is a loop's whole body in scope for the condition. */
    if (scan_is(word, "do") && starts_declaration(word + 1)) {
        m->in_bare_body = true;
        return "do {";
    }
    return NULL;
}

static const char *close_parenthesis(modernizer *m)
{
    m->in_layout = false;
    m->depth--;
    if (m->open_shadow_calls.count == 0 || util_last(&m->open_shadow_calls) != m->depth)
        return NULL;
    m->open_shadow_calls.count--;
    return "), 1.0).xxxy)";
}

/* glslang keeps every literal as a double, whatever its type, so it is given the rounded value. */
static const char *rounded_literal(const modernizer *m, const scan_token *token)
{
    scan_number number = gll_scan_number(token);
    if (number.kind != SCAN_FLOAT || number.width == 64)
        return NULL;

    util_text text = {.arena = m->arena};
    gll_front_put_literal(&text, util_float_value(number.bits, number.width));
    util_put_bytes(&text, number.suffix, (size_t)(token->text + token->length - number.suffix));
    return gll_text_string(&text);
}

static const char *modern_token(modernizer *m, const scan_token *token)
{
    if (token->kind == SCAN_WORD)
        return modern_word(m, token);
    if (token->kind == SCAN_NUMBER)
        return rounded_literal(m, token);
    if (m->in_bare_body && scan_is(token, ";")) {
        m->in_bare_body = false;
        return "; }";
    }
    if (scan_is(token, "(")) {
        m->in_layout |= scan_is(token - 1, "layout");
        m->depth++;
    }
    return scan_is(token, ")") ? close_parenthesis(m) : NULL;
}

const char *gll_front_modernize(util_arena *arena, gll_stage stage, scan_version version,
                                const char *text, const scan_token *tokens)
{
    modernizer m = {arena, stage, version, tokens, .declarations.arena = arena};
    find_own_names(&m);

    util_text body = {.arena = arena};
    scan_editor editor = {&body, text};
    scan_for_each (token, tokens) {
        const char *replacement = token->in_directive ? NULL : modern_token(&m, token);
        if (replacement)
            gll_scan_replace(&editor, token, token, replacement);
    }
    gll_scan_copy_to(&editor, text + strlen(text));
    util_put_bytes(&m.declarations, body.bytes, body.size);
    return gll_text_string(&m.declarations);
}
