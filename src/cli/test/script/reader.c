/* Takes words, numbers and types from a line of a .shader_test file. */
#include "cli/test/script/reader.h"

#include "cli/execute/literal.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool script_fail(script_reader *r, gll_status status, const char *format, ...)
{
    *r->error = (gll_error){.size = sizeof *r->error, .status = status, .line = r->line};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->error->message, sizeof r->error->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool fail_expecting(script_reader *r, const char *expected, const char *word)
{
    if (*word == '\0')
        return script_fail(r, GLL_ERROR_INVALID, "expected %s, found the end of the line",
                           expected);
    return script_fail(r, GLL_ERROR_INVALID, "expected %s, found '%s'", expected, word);
}

const char *script_take_word(script_reader *r)
{
    return r->next < r->word_count ? r->words[r->next++] : "";
}

bool script_starts_with(const char *phrase, const char *word)
{
    while (*word && *word == *phrase)
        word++, phrase++;
    return !*word && (*phrase == ' ' || !*phrase);
}

bool script_take_phrase(script_reader *r, const char *phrase)
{
    for (unsigned i = r->next; i < r->word_count && script_starts_with(phrase, r->words[i]); i++) {
        phrase += strlen(r->words[i]);
        if (*phrase++ == '\0') {
            r->next = i + 1;
            return true;
        }
    }
    return false;
}

bool script_take_scalar(script_reader *r, gll_scalar scalar, uint64_t *bits)
{
    const char *word = script_take_word(r);
    if (literal_parse(scalar, word, bits))
        return true;
    /* Piglit cuts an integer that is too wide, and some of its tests have one. */
    if ((scalar == GLL_INT || scalar == GLL_UINT) && literal_parse(GLL_UINT64, word, bits)) {
        *bits &= UINT32_MAX;
        return true;
    }
    char expected[64];
    snprintf(expected, sizeof expected, "a value of type %s", scalar_name(scalar));
    return fail_expecting(r, expected, word);
}

bool script_take_number(script_reader *r, double *number)
{
    const char *word = script_take_word(r);
    char *end;
    *number = strtod(word, &end);
    return (end != word && *end == '\0' && isfinite(*number)) ||
           fail_expecting(r, "a number", word);
}

bool script_take_integer(script_reader *r, double least, double most, double *number)
{
    if (!script_take_number(r, number))
        return false;
    return (*number >= least && *number <= most && *number == trunc(*number)) ||
           script_fail(r, GLL_ERROR_INVALID, "expected an integer from %.0f to %.0f, found %g",
                       least, most, *number);
}

bool script_take_comparison(script_reader *r, unsigned *comparison)
{
    static const struct {
        const char *spelling;
        unsigned outcomes;
    } comparisons[] = {
        {"==", SCRIPT_EQUAL},  {"!=", SCRIPT_LESS | SCRIPT_GREATER | SCRIPT_UNORDERED},
        {"<", SCRIPT_LESS},    {"<=", SCRIPT_LESS | SCRIPT_EQUAL},
        {">", SCRIPT_GREATER}, {">=", SCRIPT_GREATER | SCRIPT_EQUAL},
    };
    const char *word = script_take_word(r);
    for (size_t i = 0; i < SCRIPT_COUNT(comparisons); i++) {
        *comparison = comparisons[i].outcomes;
        if (strcmp(word, comparisons[i].spelling) == 0)
            return true;
    }
    if (strcmp(word, "~=") == 0)
        return script_fail(r, GLL_ERROR_INVALID, "the comparison '~=' is not supported");
    return fail_expecting(r, "a comparison", word);
}

static bool is_extent(char c)
{
    return c >= '2' && c <= '4';
}

/* Reads what follows a type's prefix: vec3, mat2 or mat2x4. */
static bool read_shape(const char *shape, script_type *type)
{
    bool is_matrix = strncmp(shape, "mat", 3) == 0 && scalar_is_float(type->scalar);
    if ((!is_matrix && strncmp(shape, "vec", 3) != 0) || !is_extent(shape[3]))
        return false;
    type->rows = (uint32_t)(shape[3] - '0');
    type->columns = is_matrix ? type->rows : 1;
    if (!is_matrix || shape[4] != 'x' || !is_extent(shape[5]))
        return shape[4] == '\0';
    type->rows = (uint32_t)(shape[5] - '0');
    return shape[6] == '\0';
}

bool script_find_type(const char *name, script_type *type)
{
    static const struct {
        const char *prefix;
        gll_scalar scalar;
    } families[] = {
        {"", GLL_FLOAT},   {"i", GLL_INT},     {"u", GLL_UINT},
        {"d", GLL_DOUBLE}, {"i64", GLL_INT64}, {"u64", GLL_UINT64},
    };
    /* Piglit spells these two so in the commands for buffers. */
    if (strcmp(name, "int64") == 0 || strcmp(name, "uint64") == 0)
        name = scalar_name(*name == 'u' ? GLL_UINT64 : GLL_INT64);
    for (size_t i = 0; i < SCRIPT_COUNT(families); i++) {
        size_t length = strlen(families[i].prefix);
        *type = (script_type){families[i].scalar, 1, 1};
        if (strcmp(name, scalar_name(type->scalar)) == 0 ||
            (strncmp(name, families[i].prefix, length) == 0 && read_shape(name + length, type)))
            return true;
    }
    return false;
}
