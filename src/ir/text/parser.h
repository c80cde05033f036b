/* The parser's state and its tokens, which are only parentheses and atoms. */
#ifndef GLL_IR_TEXT_PARSER_H
#define GLL_IR_TEXT_PARSER_H

#include "ir/build.h"
#include "ir/text/syntax.h"
#include "util/map.h"

/* A variable under one spelling. */
typedef struct text_binding {
    ir_var *var;
    text_span spelling;
    struct text_binding *older; /* of the same spelling: a hidden local, or a global's namesake */
} text_binding;

typedef struct text_parser {
    ir_builder b;
    gll_job *job;
    const char *text;
    const char *at; /* the next token, or `end` */
    const char *end;
    uint32_t line;
    unsigned depth;

    util_map operations;                /* by spelling, once used */
    util_map types;                     /* by spelling, once used */
    UTIL_ARRAY(const ir_type *) blocks; /* that structure forms define */
    util_map globals;
    util_map locals;
    UTIL_ARRAY(text_binding *) block_locals; /* of the open blocks */
    util_map functions;                      /* arrays of overloads, by spelling */
    UTIL_ARRAY(ir_stmt *) calls;             /* to be resolved once all functions are known */
    UTIL_ARRAY(uint64_t) words;              /* of the constant in hand */
    ir_function *function;
    const char *function_start; /* until `written` is filled in, which few functions need */
    util_map written;           /* the spellings that the function assigns to */
} text_parser;

/* ---- lexer.c ---- */

static inline gll_location text_location(const text_parser *p, const char *at)
{
    return (gll_location)(at - p->text) + 1;
}

#define TEXT_FAIL(p, at, ...)                                                                      \
    gll_fail((p)->job, GLL_ERROR_INVALID, text_location(p, at), __VA_ARGS__)

/* Fails with "expected WANTED, found" the next token. */
__attribute__((noreturn, cold)) void gll_text_fail_expected(text_parser *p, const char *wanted);

void gll_text_skip_blanks(text_parser *p);

static inline bool text_at(const text_parser *p, char parenthesis)
{
    return p->at < p->end && *p->at == parenthesis;
}

/* Moves past a token. What follows is mostly another token, or one blank and then a token. */
static inline void text_advance(text_parser *p, size_t length)
{
    const char *at = p->at + length;
    at += at < p->end && *at == ' ';
    p->at = at;
    if (at < p->end && (*at <= ' ' || *at == ';'))
        gll_text_skip_blanks(p);
}

static inline bool text_accept(text_parser *p, char parenthesis)
{
    if (!text_at(p, parenthesis))
        return false;
    text_advance(p, 1);
    return true;
}

/* Consumes "(keyword " if exactly that comes next: a short cut for the commonest forms. */
static inline bool text_accept_exactly(text_parser *p, const char *opening)
{
    size_t length = strlen(opening);
    if ((size_t)(p->end - p->at) < length || memcmp(p->at, opening, length) != 0)
        return false;
    text_advance(p, length);
    return true;
}

static inline void text_expect(text_parser *p, char parenthesis)
{
    if (!text_accept(p, parenthesis))
        gll_text_fail_expected(p, parenthesis == '(' ? "'('" : "')'");
}

/* `wanted` says what the atom should be, for the error if there is none. */
text_span gll_text_atom(text_parser *p, const char *wanted);

/* The parenthesis or atom at `*at`, which moves past it; for looking ahead. */
text_span gll_text_token(const char **at, const char *end);

/* The atom after the '(' that comes next, without consuming either; empty if there is none. */
text_span gll_text_peek_head(const text_parser *p);

/* Consumes "(keyword" if that comes next. */
bool gll_text_accept_head(text_parser *p, const char *keyword);

/* A whole number from 0 to INT32_MAX. */
uint32_t gll_text_number(text_parser *p, text_span digits);

/* The length of a name without its @N. */
size_t gll_text_stem_length(text_span spelling);

/* A name without its @N and with its %XX escapes undone, in the shader's arena. */
const char *gll_text_name(text_parser *p, text_span spelling);

/* Counts a level of nesting; the caller takes it off `depth` again. */
static inline void text_descend(text_parser *p)
{
    if (++p->depth > GLL_MAX_NESTING)
        gll_ir_fail_nesting(p->job, text_location(p, p->at));
}

/* ---- scope.c ---- */

void gll_text_bind(text_parser *p, ir_var *var, text_span spelling, bool is_global);
ir_var *gll_text_find_variable(text_parser *p, text_span spelling);

/* The initialisers of globals use several temporaries of one name, which only their types tell
 * apart. This chooses again for a target that a value of `type` is written to. */
void gll_text_choose_temporary(text_parser *p, ir_value **link, unsigned mask, const ir_type *type);

/* Brings back what the locals from `first` on have hidden. */
void gll_text_close_block(text_parser *p, uint32_t first);

/* ---- gather.c ---- */

/* Joins global variables into the blocks whose structure forms name them as members. */
void gll_text_gather_blocks(text_parser *p);

/* ---- parse_type.c, parse_declaration.c, parse_value.c ---- */

const ir_type *gll_text_type(text_parser *p);

/* Each of these two starts after its keyword, and ends after its ')'. */
void gll_text_structure(text_parser *p);
ir_var *gll_text_declaration(text_parser *p, bool is_global);

ir_value *gll_text_value(text_parser *p);
ir_value *gll_text_constant(text_parser *p);

/* Up to four of the letters xyzw, as a swizzle. */
unsigned gll_text_components(text_parser *p, text_span letters);

#endif
