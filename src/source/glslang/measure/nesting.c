/* Measures how deep preprocessed source nests, before glslang recurses on it. This follows GLSL's
 * grammar only as far as depth goes, and lets any other fault pass.
 *
 *     if (a) { x = b + c + d; }      is 1 for the `if`, 1 for the `=` and 2 for the sums
 */
#include "source/glslang/measure/measure.h"

#include "spirv/read/stream.h"

typedef struct measurer {
    front_files *files;
    const scan_token *at;
    const scan_token *last; /* that was read */
    unsigned statements;    /* that are open */
    unsigned brackets;      /* likewise */
    bool declares;          /* the statement in hand does, so its commas are no operators */
} measurer;

static void skip_directives(measurer *m)
{
    while (m->at->in_directive)
        m->at++;
}

static const scan_token *advance(measurer *m)
{
    m->last = m->at;
    m->at += m->at->kind != SCAN_END;
    skip_directives(m);
    return m->last;
}

static bool accept(measurer *m, const char *words)
{
    return gll_scan_is_any(m->at, words) && advance(m);
}

static unsigned checked(measurer *m, unsigned height)
{
    if (m->statements + height > GLL_MAX_NESTING) {
        gll_front_go_to(m->files, m->last);
        gll_front_fail_nesting(m->files);
    }
    return height;
}

static bool is_at_close(const measurer *m)
{
    return m->at->kind == SCAN_END || gll_scan_is_any(m->at, ") ] }");
}

static unsigned read_list(measurer *m, bool is_flat);

/* Reads from after an opening bracket to after its partner. */
static unsigned read_brackets(measurer *m, bool is_flat)
{
    checked(m, ++m->brackets);
    bool declares = m->declares;
    unsigned height = 0;
    do {
        m->declares = false;
        unsigned part = read_list(m, is_flat);
        height = UTIL_MAX(height, part);
    } while (accept(m, "; : {"));
    advance(m);
    m->declares = declares;
    m->brackets--;
    return height;
}

/* An operand with its prefixes and suffixes; or the qualifiers, type and name of a declaration. */
static unsigned read_operand(measurer *m)
{
    unsigned prefixes = 0, height = 0;
    while (accept(m, "+ - ! ~ ++ --"))
        prefixes = checked(m, prefixes + 1);
    for (const scan_token *before = NULL;; before = m->last) {
        bool starts_body = scan_is(m->at, "{") && before && scan_is(before, ")");
        if (m->at->kind != SCAN_SYMBOL && m->at->kind != SCAN_END) {
            m->declares |= before && !scan_is(before, ".");
            advance(m);
        } else if (!starts_body && gll_scan_is_any(m->at, "( [ {")) {
            char bracket = advance(m)->text[0];
            bool is_grouping = bracket == '(' && !before;
            unsigned inner = read_brackets(m, !is_grouping && bracket != '[');
            height = checked(m, UTIL_MAX(height, inner) + !is_grouping);
        } else if (accept(m, ". ++ --")) {
            height = checked(m, height + 1);
        } else {
            return checked(m, prefixes + height);
        }
    }
}

/* Reads operands and the operators between them that bind more tightly than `precedence`. */
static unsigned read_operators(measurer *m, unsigned precedence)
{
    unsigned left = read_operand(m);
    while (gll_scan_precedence(m->at) > precedence) {
        unsigned right = read_operators(m, gll_scan_precedence(advance(m)));
        left = checked(m, UTIL_MAX(left, right) + 1);
    }
    return left;
}

/* `?:` and assignments group to the right, so each stands one deeper than the one before. */
static unsigned read_assignment(measurer *m)
{
    unsigned height = 0, depth = 0, questions = 0;
    for (;;) {
        unsigned part = depth + read_operators(m, 0);
        height = checked(m, UTIL_MAX(height, part));
        if (questions > 0 && accept(m, ":")) {
            questions--;
        } else if (is_at_close(m) || gll_scan_is_any(m->at, "; : {") ||
                   (questions == 0 && scan_is(m->at, ","))) {
            return height;
        } else {
            questions += scan_is(advance(m), "?");
            depth++;
        }
    }
}

static unsigned read_list(measurer *m, bool is_flat)
{
    unsigned height = read_assignment(m);
    for (size_t count = 2; accept(m, ","); count++) {
        gll_front_check_count(m->files, m->last, count, SPIRV_MAX_CONSTITUENTS, "items in a list");
        unsigned item = read_assignment(m);
        height = checked(m, UTIL_MAX(height, item) + (!is_flat && !m->declares));
    }
    return height;
}

static void read_statement(measurer *m);

static void skip_attributes(measurer *m)
{
    while (accept(m, "["))
        read_brackets(m, true);
}

/* The braces of a body are not a level of their own. */
static void read_body(measurer *m)
{
    m->statements++;
    checked(m, 0);
    skip_attributes(m);
    if (accept(m, "{")) {
        while (m->at->kind != SCAN_END && !accept(m, "}"))
            read_statement(m);
    } else {
        read_statement(m);
    }
    m->statements--;
}

static void read_condition(measurer *m)
{
    if (accept(m, "("))
        read_brackets(m, false);
}

static void read_statement(measurer *m)
{
    skip_attributes(m);
    if (scan_is(m->at, "{")) {
        read_body(m);
    } else if (accept(m, "do")) {
        read_body(m);
        accept(m, "while");
        read_condition(m);
        accept(m, ";");
    } else if (gll_scan_is_any(m->at, "if for while switch")) {
        bool is_if = scan_is(advance(m), "if");
        read_condition(m);
        read_body(m);
        if (is_if && accept(m, "else"))
            read_body(m);
    } else {
        const scan_token *first = m->at;
        accept(m, "return case");
        m->declares = false;
        read_list(m, false);
        if (!accept(m, "; :") && m->at == first)
            advance(m);
    }
}

void gll_front_check_nesting(front_files *files, const scan_token *tokens)
{
    measurer m = {.files = files, .at = tokens};
    skip_directives(&m);
    while (m.at->kind != SCAN_END)
        read_statement(&m);
}
