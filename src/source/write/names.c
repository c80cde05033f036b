/* Makes names legal. */
#include "source/write/names.h"

static bool is_word_character(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

bool gll_glsl_is_legal_member(const glsl_language *language, const char *name)
{
    (void)language;
    for (const char *c = name; *c; c++) {
        if (!is_word_character(*c))
            return false;
    }
    return *name > '9' && !strstr(name, "__") && strncmp(name, "gl_", 3) != 0;
}

bool gll_glsl_is_legal_name(const glsl_language *language, const char *name)
{
    return gll_glsl_is_legal_member(language, name);
}

const char *gll_glsl_legal_name(util_arena *arena, const glsl_language *language, const char *name)
{
    if (gll_glsl_is_legal_name(language, name))
        return name;
    char *legal = gll_arena_format(arena, "v%s", name);
    for (char *c = legal; *c; c++) {
        if (!is_word_character(*c) || (*c == '_' && c[-1] == '_'))
            *c = c[-1] == '_' ? 'x' : '_';
    }
    return legal;
}
