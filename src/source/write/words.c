/* Looks a name up among the words of words.txt, and the families that are too large to list. */
#include "source/write/words.h"

typedef struct word_row {
    const char *text;
    uint8_t kind;         /* a glsl_word */
    uint16_t desktop, es; /* the first versions that have taken it */
    uint16_t next;        /* the row of another word with the same hash, or 0 */
} word_row;

/* `rows`, and `first_rows` by hash. generate_words.py writes it. */
#include "source/write/word_table.h"

static const word_row *find_row(const char *word)
{
    const unsigned char *c = (const unsigned char *)word;
    size_t length = strlen(word);
    if (length == 0)
        return NULL;
    size_t hash = c[0] * 121u + c[length / 2] * 37u + c[length - 1] * 11u + length * 59;
    for (unsigned row = first_rows[hash % UTIL_COUNT(first_rows)]; row; row = rows[row].next) {
        if (!strcmp(word, rows[row].text))
            return &rows[row];
    }
    return NULL;
}

/* Steps over the first of the choices that the text starts with, if there is one. */
static bool skip_any(const char **text, const char *const *choices)
{
    for (; *choices; choices++) {
        if (**text == **choices && !strncmp(*text, *choices, strlen(*choices))) {
            *text += strlen(*choices);
            return true;
        }
    }
    return false;
}

#define SKIP(text, ...) skip_any(text, (const char *const[]){__VA_ARGS__, NULL})

/* What follows the prefix in `u` `vec3` or `i` `sampler2DArray`. The old functions such as
 * texture2DLod are spelt like Vulkan's types. */
static bool is_type_stem(const char *rest)
{
    if (SKIP(&rest, "vec"))
        return SKIP(&rest, "2", "3", "4") && !*rest;
    if (SKIP(&rest, "mat"))
        return SKIP(&rest, "2", "3", "4") && (SKIP(&rest, "x2", "x3", "x4"), !*rest);
    if (!SKIP(&rest, "subpassInput") &&
        !(SKIP(&rest, "sampler", "image", "texture") &&
          SKIP(&rest, "1D", "2D", "3D", "Cube", "Buffer", "ExternalOES")))
        return false;
    while (SKIP(&rest, "Rect", "MS", "Array", "Shadow", "Proj", "Lod"))
        continue;
    return !*rest;
}

/* Every stem starts with one of these pairs. Few other names do. */
static bool may_be_stem(const char *text)
{
    switch (text[0]) {
    case 'i': return text[1] == 'm';
    case 'm': return text[1] == 'a';
    case 's': return text[1] == 'a' || text[1] == 'u';
    case 't':
    case 'v': return text[1] == 'e';
    default: return false;
    }
}

static bool is_type(const char *word)
{
    if (may_be_stem(word) && is_type_stem(word))
        return true;
    bool may_have_prefix = word[0] && (may_be_stem(word + 1) || (word[1] >= '1' && word[1] <= '8'));
    return may_have_prefix &&
           SKIP(&word, "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64",
                "i", "u", "b", "d", "f", "h") &&
           is_type_stem(word);
}

static bool is_subgroup_function(const char *word)
{
    return *word == 's' && SKIP(&word, "subgroup") && *word >= 'A' && *word <= 'Z' &&
           !strchr(word, '_');
}

glsl_word gll_glsl_classify_word(const glsl_language *language, const char *word)
{
    const word_row *row = find_row(word);
    if (row)
        return language->vulkan || glsl_has(language, row->desktop, row->es) ? row->kind
                                                                             : GLSL_FREE_WORD;
    if (is_type(word))
        return GLSL_KEYWORD;
    return is_subgroup_function(word) ? GLSL_BASIC_FUNCTION : GLSL_FREE_WORD;
}
