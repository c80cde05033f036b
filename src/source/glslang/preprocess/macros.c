/* Expands macros. A replacement goes on a stack of pending tokens, which are read before the
 * source's. The mark below it ends the time in which its macro may not expand again:
 *
 *     #define F(x) x + G       F(1) ;   becomes   1 + G <end of F> ;
 */
#include "source/glslang/preprocess/macros.h"

#include "source/glslang/preprocess/answers.h"

enum { MAX_PARAMETERS = 254, MAX_TOKEN_LENGTH = 1024, NO_PARAMETER = 255 };

typedef struct macro {
    const scan_token *name;
    const scan_token *body;
    uint32_t body_length;
    uint8_t *parameter_at; /* for each token of the body */
    unsigned parameter_count;
    bool is_function;
    bool is_expanding;
} macro;

/* A token of kind SCAN_END is a wall, which ends an argument or a directive. */
typedef struct macro_token {
    scan_token token;
    macro *ended;  /* if set, this is no token but the mark below that macro's replacement */
    bool is_inert; /* it names a macro, but was met inside that macro's own replacement */
} macro_token;

/* A part of `work`. */
typedef struct span {
    uint32_t start;
    uint32_t end;
} span;

typedef struct argument {
    span written;
    span expanded;
    bool is_expanded;
} argument;

struct macro_table {
    front_files *files;
    front_language *language;
    util_arena *arena;
    macro_source source;
    util_map macros;
    UTIL_ARRAY(macro_token) pending; /* the next to be read is last */
    UTIL_ARRAY(macro_token) work;    /* a stack of the lists that the open expansions build */
    UTIL_ARRAY(argument) arguments;  /* a stack too */
    UTIL_ARRAY(scan_token) directive;
    bool in_directive;
    unsigned depth;
    size_t steps;
};

macro_table *gll_macros_create(front_files *files, front_language *language, macro_source source)
{
    macro_table *table = UTIL_NEW(files->job->arena, macro_table);
    *table = (macro_table){files, language, files->job->arena, .source = source};
    return table;
}

static void count_steps(macro_table *t, size_t count)
{
    t->steps += count;
    if (t->steps > FRONT_MAX_TOKENS)
        gll_front_fail(t->files, GLL_ERROR_LIMIT,
                       "macros expand to more than the limit of %d tokens", FRONT_MAX_TOKENS);
}

static macro *find(const macro_table *t, const scan_token *name)
{
    return name->kind == SCAN_WORD ? scan_find(&t->macros, name) : NULL;
}

static bool is_same(const scan_token *a, const scan_token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

/* ---- Definitions ---- */

/* Parameters stand at every other token after the parenthesis. */
static uint8_t parameter_named(const macro *m, const scan_token *word)
{
    for (size_t i = 0; i < m->parameter_count && word->kind == SCAN_WORD; i++) {
        if (is_same(word, m->name + 2 + 2 * i))
            return (uint8_t)i;
    }
    return NO_PARAMETER;
}

/* Returns the token after the list. */
static const scan_token *read_parameters(const macro_table *t, macro *m)
{
    const scan_token *at = m->name + 2;
    if (scan_is(at, ")"))
        return at + 1;
    for (;; at += 2) {
        if (at->kind != SCAN_WORD || parameter_named(m, at) != NO_PARAMETER)
            gll_front_reject(t->files, "the name of a new parameter", at);
        if (++m->parameter_count > MAX_PARAMETERS)
            gll_front_fail(t->files, GLL_ERROR_LIMIT,
                           "the macro has more than the limit of %d parameters", MAX_PARAMETERS);
        if (scan_is(at + 1, ")"))
            return at + 2;
        if (!scan_is(at + 1, ","))
            gll_front_reject(t->files, "',' or ')'", at + 1);
    }
}

static bool is_same_definition(const macro *a, const macro *b)
{
    const scan_token *x = a->name, *y = b->name;
    while (x->kind != SCAN_NEWLINE && is_same(x, y))
        x++, y++;
    return x->kind == SCAN_NEWLINE && y->kind == SCAN_NEWLINE && a->is_function == b->is_function;
}

void gll_macros_define(macro_table *t, const scan_token *name)
{
    macro *m = UTIL_NEW(t->arena, macro);
    m->name = name;
    m->is_function = scan_has_parameters(name);
    m->body = m->is_function ? read_parameters(t, m) : name + 1;
    const scan_token *end = gll_scan_directive_end(m->body);
    count_steps(t, (size_t)(end - name));
    if (scan_is(m->body, "##") || scan_is(end - 1, "##"))
        gll_front_fail(t->files, GLL_ERROR_INVALID, "'##' needs a token on each side");

    m->body_length = (uint32_t)(end - m->body);
    m->parameter_at = UTIL_NEW_ARRAY(t->arena, uint8_t, m->body_length);
    for (uint32_t i = 0; i < m->body_length; i++)
        m->parameter_at[i] = parameter_named(m, m->body + i);

    void **entry = scan_entry(t->arena, &t->macros, name);
    if (*entry && !is_same_definition(*entry, m))
        gll_front_fail(t->files, GLL_ERROR_INVALID, "the macro '%.*s' has another definition",
                       SCAN_TEXT(name));
    *entry = m;
}

void gll_macros_undefine(macro_table *t, const scan_token *name)
{
    *scan_entry(t->arena, &t->macros, name) = NULL;
}

bool gll_macros_has(macro_table *t, const scan_token *name)
{
    return find(t, name) || gll_front_predefined(t->files, t->language, name);
}

/* ---- Reading, with no expansion ---- */

static void drop_marks(macro_table *t)
{
    while (t->pending.count > 0 && util_last(&t->pending).ended)
        util_pop(&t->pending).ended->is_expanding = false;
}

static const scan_token *peek(macro_table *t)
{
    drop_marks(t);
    return t->pending.count > 0 ? &util_last(&t->pending).token : t->source.peek(t->source.context);
}

static macro_token take(macro_table *t)
{
    drop_marks(t);
    if (t->pending.count == 0)
        return (macro_token){.token = *t->source.take(t->source.context)};
    macro_token next = util_pop(&t->pending);
    const macro *named = find(t, &next.token);
    next.is_inert |= named && named->is_expanding;
    return next;
}

static void add_work(macro_table *t, macro_token token)
{
    count_steps(t, 1);
    if (token.token.length > MAX_TOKEN_LENGTH)
        gll_front_fail(t->files, GLL_ERROR_LIMIT, "a token is longer than the limit of %d bytes",
                       MAX_TOKEN_LENGTH);
    util_push(t->arena, &t->work, token);
}

/* Has the tokens read next, and then `after`. */
static void put_back(macro_table *t, span tokens, macro_token after)
{
    util_push(t->arena, &t->pending, after);
    for (uint32_t i = tokens.end; i > tokens.start; i--)
        util_push(t->arena, &t->pending, t->work.items[i - 1]);
}

/* Reads from after the opening parenthesis of a call. */
static void take_arguments(macro_table *t, const macro *m)
{
    uint32_t start = t->work.count;
    unsigned count = 0;
    for (size_t depth = 1; depth > 0;) {
        macro_token next = take(t);
        if (next.token.kind == SCAN_END)
            gll_front_fail(t->files, GLL_ERROR_INVALID, "the call of the macro '%.*s' has no ')'",
                           SCAN_TEXT(m->name));
        depth += scan_is(&next.token, "(");
        depth -= scan_is(&next.token, ")");
        if (depth > GLL_MAX_NESTING)
            gll_front_fail_nesting(t->files);
        if (depth > 1 || (depth == 1 && !scan_is(&next.token, ","))) {
            add_work(t, next);
        } else if (depth == 1 || count > 0 || m->parameter_count > 0 || t->work.count > start) {
            util_push(t->arena, &t->arguments, (argument){.written = {start, t->work.count}});
            start = t->work.count;
            count++;
        }
    }
    if (count != m->parameter_count)
        gll_front_fail(t->files, GLL_ERROR_INVALID,
                       "arguments of the macro '%.*s': expected %u, found %u", SCAN_TEXT(m->name),
                       m->parameter_count, count);
}

/* ---- Expansion ---- */

static macro_token take_expanded(macro_table *t);

/* Expands tokens as if nothing followed them. */
static span expand_alone(macro_table *t, span tokens)
{
    if (++t->depth > GLL_MAX_NESTING)
        gll_front_fail_nesting(t->files);
    put_back(t, tokens, (macro_token){.token.kind = SCAN_END});
    uint32_t start = t->work.count;
    for (macro_token next = take_expanded(t); next.token.kind != SCAN_END; next = take_expanded(t))
        add_work(t, next);
    t->depth--;
    return (span){start, t->work.count};
}

static bool is_pasted(const macro *m, uint32_t i)
{
    return scan_is(m->body + i - 1, "##") || scan_is(m->body + i + 1, "##");
}

static void expand_arguments(macro_table *t, const macro *m, uint32_t first_argument)
{
    for (uint32_t i = 0; i < m->body_length; i++) {
        uint32_t index = first_argument + m->parameter_at[i];
        if (m->parameter_at[i] == NO_PARAMETER || is_pasted(m, i) ||
            t->arguments.items[index].is_expanded)
            continue;
        span written = t->arguments.items[index].written;
        span expanded = expand_alone(t, written);
        t->arguments.items[index] = (argument){written, expanded, true};
    }
}

/* Joins a token to the last one of `work`. The scanner splits `<<=`, so several may come of it. */
static void paste(macro_table *t, const scan_token *right)
{
    scan_token left = util_pop(&t->work).token;
    const char *text =
        gll_arena_format(t->arena, "%.*s%.*s", (int)left.length, left.text, SCAN_TEXT(right));
    count_steps(t, strlen(text));
    const scan_token *joined = gll_scan(t->arena, text, strlen(text));
    if (joined->kind == SCAN_END || joined->kind == SCAN_DIRECTIVE)
        gll_front_fail(t->files, GLL_ERROR_INVALID, "'##' makes '%s', which is no token", text);
    scan_for_each (token, joined)
        add_work(t, (macro_token){.token = *token});
}

static void add_or_paste(macro_table *t, macro_token token, bool pastes)
{
    if (pastes)
        paste(t, &token.token);
    else
        add_work(t, token);
}

static span substitute(macro_table *t, const macro *m, uint32_t first_argument)
{
    uint32_t start = t->work.count;
    uint32_t operand_start = start; /* of what stands left of a ##, which may be nothing */
    for (uint32_t i = 0; i < m->body_length; i++) {
        if (scan_is(m->body + i, "##"))
            continue;
        if (!scan_is(m->body + i - 1, "##"))
            operand_start = t->work.count;
        bool pastes = t->work.count > operand_start;
        if (m->parameter_at[i] == NO_PARAMETER) {
            add_or_paste(t, (macro_token){.token = m->body[i]}, pastes);
            continue;
        }
        argument given = t->arguments.items[first_argument + m->parameter_at[i]];
        span tokens = is_pasted(m, i) ? given.written : given.expanded;
        count_steps(t, tokens.start == tokens.end);
        for (uint32_t j = tokens.start; j < tokens.end; j++)
            add_or_paste(t, t->work.items[j], pastes && j == tokens.start);
    }
    return (span){start, t->work.count};
}

static void expand(macro_table *t, macro *m)
{
    uint32_t work_count = t->work.count, first_argument = t->arguments.count;
    if (m->is_function) {
        take(t);
        take_arguments(t, m);
        expand_arguments(t, m, first_argument);
    }
    put_back(t, substitute(t, m, first_argument), (macro_token){.ended = m});
    m->is_expanding = true;
    t->work.count = work_count;
    t->arguments.count = first_argument;
}

static macro_token number(const char *text)
{
    return (macro_token){
        .token = {.text = text, .length = (uint32_t)strlen(text), .kind = SCAN_NUMBER}};
}

static macro_token take_operand_of_defined(macro_table *t)
{
    scan_token first = take(t).token;
    bool has_parentheses = scan_is(&first, "(");
    scan_token name = has_parentheses ? take(t).token : first;
    if (name.kind != SCAN_WORD)
        gll_front_reject(t->files, "a name after 'defined'", &name);
    if (has_parentheses && !scan_is(peek(t), ")"))
        gll_front_reject(t->files, "')'", peek(t));
    if (has_parentheses)
        take(t);
    return number(gll_macros_has(t, &name) ? "1" : "0");
}

static macro_token take_expanded(macro_table *t)
{
    for (;;) {
        macro_token next = take(t);
        if (next.token.kind != SCAN_WORD || next.is_inert)
            return next;
        if (t->in_directive && scan_is(&next.token, "defined"))
            return take_operand_of_defined(t);
        macro *m = find(t, &next.token);
        if (!m) {
            const char *body = gll_front_predefined(t->files, t->language, &next.token);
            return body ? number(body) : next;
        }
        if (m->is_function && !scan_is(peek(t), "("))
            return next;
        expand(t, m);
    }
}

scan_token gll_macros_next(macro_table *t)
{
    return take_expanded(t).token;
}

const scan_token *gll_macros_expand_directive(macro_table *t, const scan_token *first)
{
    uint32_t start = t->work.count;
    for (; first->kind != SCAN_NEWLINE; first++)
        add_work(t, (macro_token){.token = *first});
    t->in_directive = true;
    span expanded = expand_alone(t, (span){start, t->work.count});
    t->in_directive = false;

    t->directive.count = 0;
    for (uint32_t i = expanded.start; i < expanded.end; i++)
        util_push(t->arena, &t->directive, t->work.items[i].token);
    util_push(t->arena, &t->directive, *first);
    t->work.count = start;
    return t->directive.items;
}
