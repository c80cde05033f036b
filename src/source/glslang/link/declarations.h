/* The declarations at the top level of preprocessed source. */
#ifndef GLL_SOURCE_GLSLANG_LINK_DECLARATIONS_H
#define GLL_SOURCE_GLSLANG_LINK_DECLARATIONS_H

#include "source/scan.h"

typedef struct front_declaration {
    const scan_token *first;
    const scan_token *last; /* its semicolon */
} front_declaration;

/* The first from this token on that defines no function. Both its tokens are null if none is. */
front_declaration gll_front_next_declaration(const scan_token *token);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define front_for_each_declaration(d, tokens)                                                      \
    for (front_declaration d = gll_front_next_declaration(tokens); d.first;                        \
         d = gll_front_next_declaration(d.last + 1))

/* Its tokens outside all brackets, and the brackets that open. */
#define front_for_each_outer(token, d)                                                             \
    for (const scan_token *token = d.first; token < d.last; token = gll_front_closing(token) + 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The next token outside directives. */
static inline const scan_token *front_after(const scan_token *token)
{
    token += token->kind != SCAN_END;
    while (token->in_directive)
        token++;
    return token;
}

/* The bracket that closes this one, or the last token if none does. Any other token is itself. */
const scan_token *gll_front_closing(const scan_token *token);

/* The first of its outer tokens that is one of `words`, or null. */
const scan_token *gll_front_find_outer(front_declaration d, const char *words);

/* The tokens from `first` to `last` on one line, without directives. */
const char *gll_front_spell(util_arena *arena, const scan_token *first, const scan_token *last);

#endif
