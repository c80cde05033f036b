/* Finds where definitions can go without knowing which conditions hold.
 *
 * They must come after every #extension line that counts, and before any code. Both may stand under
 * #if. So a copy goes wherever some path through the conditions first meets code or passes the
 * last #extension line; the first copy that the preprocessor keeps hides the others.
 */
#include "source/polyfill/insert.h"

#include "util/number.h"

enum { MAX_COPIES = 64 };

typedef struct inserter {
    scan_editor editor;
    const char *definitions;
    int64_t line_shift; /* from a token's line to the number that #line must give before it */
    bool counts_from_next;
    bool is_placed;                 /* on every path that leads here */
    UTIL_ARRAY(bool) placed_before; /* for each open #if */
    uint32_t longer_branches;       /* how many of those have had lines added */
    unsigned copies;
} inserter;

static void put_line_number(inserter *in, uint32_t line)
{
    /* Below 3.30, #line numbers its own line, not the next. */
    util_put(in->editor.out, "#line ");
    gll_text_signed(in->editor.out, line + in->line_shift - !in->counts_from_next);
}

static void put_lines(inserter *in, const scan_token *token, const char *lines)
{
    util_text *out = in->editor.out;
    gll_scan_copy_to(&in->editor, token->text);
    util_put_char(out, '\n');
    util_put(out, lines);
    put_line_number(in, token->line);
    util_put_char(out, '\n');
    in->longer_branches = in->placed_before.count;
}

static void place(inserter *in, const scan_token *token)
{
    if (++in->copies > MAX_COPIES)
        gll_fail(in->editor.out->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "code stands under more than %d conditions before the last #extension line",
                 MAX_COPIES);
    put_lines(in, token, in->definitions);
    in->is_placed = true;
}

/* A skipped copy adds lines too, and its own #line is skipped with it. */
static void end_branch(inserter *in, const scan_token *directive)
{
    if (in->placed_before.count == 0)
        return;
    in->is_placed = util_last(&in->placed_before);
    bool is_longer = in->placed_before.count <= in->longer_branches;
    in->placed_before.count -= scan_is(directive + 1, "endif");
    in->longer_branches = UTIL_MIN(in->longer_branches, in->placed_before.count);
    if (!is_longer)
        return;
    const scan_token *end = gll_scan_directive_end(directive);
    gll_scan_copy_to(&in->editor, end->text);
    util_put_char(in->editor.out, '\n');
    put_line_number(in, end->line + 1);
}

static void follow_line_directive(inserter *in, const scan_token *directive)
{
    bool negative = false;
    uint64_t number = 0;
    if (gll_parse_integer(directive[2].text, directive[2].length, &negative, &number) &&
        number <= INT32_MAX)
        in->line_shift =
            (int64_t)number + !in->counts_from_next - (gll_scan_directive_end(directive)->line + 1);
}

void gll_polyfill_insert(util_text *out, const char *source, size_t size,
                         const polyfill_insertions *insertions)
{
    const scan_token *tokens = gll_scan(out->arena, source, size);
    scan_version version = gll_scan_version(tokens);
    const scan_token *last_extension = tokens;
    scan_for_each (token, tokens) {
        if (scan_is_directive(token, "extension") ||
            token->text == source + insertions->last_switch)
            last_extension = token;
    }

    inserter in = {.editor = {out, source},
                   .definitions = insertions->definitions,
                   .counts_from_next = version.es || version.number >= 330};
    uint32_t note = 0;
    scan_for_each (token, tokens) {
        if (token->kind == SCAN_DIRECTIVE && gll_scan_is_any(token + 1, "else elif endif"))
            end_branch(&in, token);
        else if (!in.is_placed && (!token->in_directive || token > last_extension))
            place(&in, token);
        if (note < insertions->notes.count &&
            token->text == source + insertions->notes.items[note].at)
            put_lines(&in, token, insertions->notes.items[note++].lines);
        if (token->kind != SCAN_DIRECTIVE)
            continue;
        if (gll_scan_is_any(token + 1, "if ifdef ifndef"))
            util_push(out->arena, &in.placed_before, in.is_placed);
        if (scan_is(token + 1, "line"))
            follow_line_directive(&in, token);
        token = gll_scan_directive_end(token);
    }
    gll_scan_copy_to(&in.editor, source + size);
}
