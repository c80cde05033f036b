/* Finds where definitions can go without knowing which conditions hold.
 *
 * They must come after every #extension line that counts, and before any code. Both may stand under
 * #if. So a copy goes wherever some path through the conditions first meets code or passes the
 * last #extension line; the first copy that the preprocessor keeps hides the others.
 *
 *     #if A                          #if A
 *     #extension GL_E : enable       #extension GL_E : enable
 *     #else                          #else
 *     float x;                       <definitions> float x;
 *     #endif                         #endif
 *     void main() ...                <definitions> void main() ...
 */
#include "source/polyfill/preamble.h"

enum { MAX_COPIES = 64 };

typedef struct inserter {
    scan_editor editor;
    const char *definitions;
    int64_t line_shift; /* from a token's line to the number that #line must give before it */
    bool numbers_next_line;
    bool has_copy;             /* of the definitions, on every path that leads here */
    UTIL_ARRAY(bool) had_copy; /* the same, ahead of each open #if */
    uint32_t longer_branches;  /* how many of those have had lines added */
    unsigned copies;
} inserter;

static void put_line_number(inserter *in, uint32_t line)
{
    util_put(in->editor.out, "#line ");
    gll_text_signed(in->editor.out, line + in->line_shift - !in->numbers_next_line);
}

static void put_lines(inserter *in, const scan_token *token, const char *lines)
{
    util_text *out = in->editor.out;
    gll_scan_copy_to(&in->editor, token->text);
    util_put_char(out, '\n');
    util_put(out, lines);
    put_line_number(in, token->line);
    util_put_char(out, '\n');
    in->longer_branches = in->had_copy.count;
}

static void put_copy(inserter *in, const scan_token *token)
{
    if (++in->copies > MAX_COPIES)
        gll_fail(in->editor.out->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "code stands under more than %d conditions before the last #extension line",
                 MAX_COPIES);
    put_lines(in, token, in->definitions);
    in->has_copy = true;
}

/* A skipped copy adds lines too, and its own #line is skipped with it. */
static void end_branch(inserter *in, const scan_token *directive)
{
    if (in->had_copy.count == 0)
        return;
    in->has_copy = util_last(&in->had_copy);
    bool is_longer = in->had_copy.count <= in->longer_branches;
    in->had_copy.count -= scan_is(directive + 1, "endif");
    in->longer_branches = UTIL_MIN(in->longer_branches, in->had_copy.count);
    if (!is_longer)
        return;
    const scan_token *end = gll_scan_directive_end(directive);
    gll_scan_copy_to(&in->editor, end->text);
    util_put_char(in->editor.out, '\n');
    put_line_number(in, end->line + 1);
}

static void follow_line_directive(inserter *in, const scan_token *directive)
{
    scan_number number = gll_scan_number(directive + 2);
    if (number.kind == SCAN_SIGNED && number.bits <= INT32_MAX)
        in->line_shift = (int64_t)number.bits + !in->numbers_next_line -
                         (gll_scan_directive_end(directive)->line + 1);
}

void gll_polyfill_insert(util_text *source, const polyfill_insertions *insertions)
{
    const char *start = source->bytes, *end = start + source->size;
    const scan_token *tokens = gll_scan(source->arena, start, source->size);
    const scan_token *last_extension = tokens;
    scan_for_each (token, tokens) {
        if (scan_is_directive(token, "extension") || token->text == start + insertions->last_switch)
            last_extension = token;
    }

    *source = (util_text){.arena = source->arena};
    inserter in = {.editor = {source, start},
                   .definitions = insertions->definitions,
                   .numbers_next_line = scan_numbers_next_line(gll_scan_version(tokens))};
    uint32_t note = 0;
    scan_for_each (token, tokens) {
        if (token->kind == SCAN_DIRECTIVE && gll_scan_is_any(token + 1, "else elif endif"))
            end_branch(&in, token);
        else if (!in.has_copy && (!token->in_directive || token > last_extension))
            put_copy(&in, token);
        if (note < insertions->notes.count &&
            token->text == start + insertions->notes.items[note].at)
            put_lines(&in, token, insertions->notes.items[note++].lines);
        if (token->kind != SCAN_DIRECTIVE)
            continue;
        if (gll_scan_is_any(token + 1, "if ifdef ifndef"))
            util_push(source->arena, &in.had_copy, in.has_copy);
        if (scan_is(token + 1, "line"))
            follow_line_directive(&in, token);
        token = gll_scan_directive_end(token);
    }
    gll_scan_copy_to(&in.editor, end);
}
