/* Makes names legal. */
#include "source/write/names.h"

#include "source/write/require.h"
#include "source/write/words.h"

/* WebGL2 and glslang take 1,024 characters. Some are left for a suffix. */
enum { LONGEST_NAME = 1000, LONGEST_MADE_NAME = 200 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter_or_digit(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c);
}

static bool has_reserved_prefix(const glsl_language *language, const char *name)
{
    return util_starts_with(name, "gl_") || util_starts_with(name, "GL_") ||
           util_starts_with(name, "__") ||
           (glsl_is_webgl(language) &&
            (util_starts_with(name, "webgl_") || util_starts_with(name, "_webgl_")));
}

/* All of GLSL reserves names with `__`, but only WebGL rejects them. */
static bool is_identifier(const glsl_language *language, const char *name)
{
    const char *c = name;
    while (is_letter_or_digit(*c) || (*c == '_' && (c[1] != '_' || !glsl_is_webgl(language))))
        c++;
    return !*c && c > name && c - name <= LONGEST_NAME && !is_digit(*name) &&
           !has_reserved_prefix(language, name);
}

static bool is_taken_word(const glsl_language *language, const char *name, glsl_name_kind kind)
{
    glsl_word word = gll_glsl_classify_word(language, name);
    switch (kind) {
    case GLSL_NAME_MEMBER: return word == GLSL_KEYWORD && strcmp(name, "main") != 0;
    case GLSL_NAME_LOCAL: return word > GLSL_DERIVED_FUNCTION;
    case GLSL_NAME_GLOBAL:
        return word > (language->es ? GLSL_VENDOR_FUNCTION : GLSL_DERIVED_FUNCTION);
    default: return word > GLSL_FREE_WORD;
    }
}

bool gll_glsl_is_legal(const glsl_language *language, const char *name, glsl_name_kind kind)
{
    return is_identifier(language, name) && !is_taken_word(language, name, kind);
}

const char *gll_glsl_make_legal(util_arena *arena, const glsl_language *language, const char *name,
                                glsl_name_kind kind)
{
    if (gll_glsl_is_legal(language, name, kind))
        return name;

    /* Each run of other characters becomes one underscore. There is room for a letter in front. */
    char *start = (char *)util_allocate(arena, UTIL_MIN(strlen(name), LONGEST_MADE_NAME) + 3) + 1;
    char *end = start;
    for (; *name && end - start < LONGEST_MADE_NAME; name++) {
        if (is_letter_or_digit(*name))
            *end++ = *name;
        else if (end > start && end[-1] != '_')
            *end++ = '_';
    }
    if (end == start || is_digit(*start) || has_reserved_prefix(language, start))
        *--start = 'v';
    if (is_taken_word(language, start, kind))
        *end = '_';
    return start;
}
