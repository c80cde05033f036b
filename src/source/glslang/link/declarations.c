/* Finds declarations by their brackets and semicolons. What is malformed is left to glslang. */
#include "source/glslang/link/declarations.h"

static int nesting_change(const scan_token *token)
{
    if (token->kind != SCAN_SYMBOL || token->in_directive)
        return 0;
    char symbol = token->text[0];
    return (symbol == '(' || symbol == '[' || symbol == '{') -
           (symbol == ')' || symbol == ']' || symbol == '}');
}

const scan_token *gll_front_closing(const scan_token *token)
{
    for (int depth = nesting_change(token); depth > 0 && token[1].kind != SCAN_END;)
        depth += nesting_change(++token);
    return token;
}

front_declaration gll_front_next_declaration(const scan_token *token)
{
    const scan_token *first = NULL, *previous = token;
    for (; token->kind != SCAN_END; token++) {
        if (token->in_directive)
            continue;
        if (!first)
            first = token;
        if (scan_is(token, ";"))
            return (front_declaration){first, token};
        if (scan_is(token, "{") && scan_is(previous, ")"))
            first = NULL;
        previous = token = gll_front_closing(token);
    }
    return (front_declaration){0};
}

const scan_token *gll_front_find_outer(front_declaration d, const char *words)
{
    front_for_each_outer (token, d) {
        if (!token->in_directive && gll_scan_is_any(token, words))
            return token;
    }
    return NULL;
}

/* Tokens that touched still touch, since the scanner splits `<<=`. */
const char *gll_front_spell(util_arena *arena, const scan_token *first, const scan_token *last)
{
    util_text out = {.arena = arena};
    for (const scan_token *token = first; token <= last; token++) {
        if (token->in_directive)
            continue;
        if (token > first && token[-1].text + token[-1].length != token->text)
            util_put_char(&out, ' ');
        util_put_bytes(&out, token->text, token->length);
    }
    return gll_text_string(&out);
}
