/* Cuts a .shader_test file into sections and lines, and reads its vertex data. */
#include "cli/test/script/script.h"

#include "cli/test/script/reader.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_EXTENT = 250 };

typedef enum section {
    SECTION_PREAMBLE,
    SECTION_REQUIRE,
    SECTION_SHADER,
    SECTION_PASSTHROUGH,
    SECTION_VERTEX_DATA,
    SECTION_TEST,
} section;

static const struct {
    const char *heading;
    section section;
    gll_stage stage;
} headings[] = {
    {"[require]", SECTION_REQUIRE, GLL_STAGE_UNKNOWN},
    {"[vertex shader]", SECTION_SHADER, GLL_STAGE_VERTEX},
    {"[vertex shader passthrough]", SECTION_PASSTHROUGH, GLL_STAGE_VERTEX},
    {"[tessellation control shader]", SECTION_SHADER, GLL_STAGE_TESS_CONTROL},
    {"[tessellation evaluation shader]", SECTION_SHADER, GLL_STAGE_TESS_EVALUATION},
    {"[geometry shader]", SECTION_SHADER, GLL_STAGE_GEOMETRY},
    {"[fragment shader]", SECTION_SHADER, GLL_STAGE_FRAGMENT},
    {"[compute shader]", SECTION_SHADER, GLL_STAGE_COMPUTE},
    {"[vertex data]", SECTION_VERTEX_DATA, GLL_STAGE_UNKNOWN},
    {"[test]", SECTION_TEST, GLL_STAGE_UNKNOWN},
};

/* Makes room for one more item, doubling the array whenever its count is a power of two. */
static void *grow(void *items, size_t count, size_t item_size)
{
    return count & (count - 1) ? items : must_reallocate(items, count ? 2 * count : 1, item_size);
}

/* ---- Vertex data ---- */

/* Reads name/type/count, or name/GL type/GLSL type where the two agree. */
static bool read_column(script_reader *r, char *word, script_column *column)
{
    char *stored = strchr(word, '/');
    char *shape = stored ? strchr(stored + 1, '/') : NULL;
    if (!shape)
        return script_fail(r, GLL_ERROR_INVALID, "expected name/type/count, found '%s'", word);
    *stored++ = *shape++ = '\0';
    column->name = word;

    script_type declared;
    bool is_known = script_find_type(stored, &column->type) && column->type.rows == 1;
    if (is_known && shape[0] >= '1' && shape[0] <= '4' && shape[1] == '\0')
        column->type.rows = (uint32_t)(shape[0] - '0');
    else if (is_known && script_find_type(shape, &declared) && declared.columns == 1)
        column->type.rows = declared.rows;
    else
        return script_fail(r, GLL_ERROR_INVALID, "vertex data of type %s/%s is not supported",
                           stored, shape);
    return true;
}

static bool read_columns(script_reader *r, script_vertices *vertices)
{
    if (r->word_count > SCRIPT_MAX_COLUMNS)
        return script_fail(r, GLL_ERROR_LIMIT, "more than %d vertex attributes",
                           SCRIPT_MAX_COLUMNS);
    for (unsigned i = 0; i < r->word_count; i++) {
        script_column *column = &vertices->columns[vertices->column_count++];
        if (!read_column(r, r->words[i], column))
            return false;
        column->first = vertices->values_each;
        vertices->values_each += column->type.rows;
    }
    return true;
}

static bool read_vertex(script_reader *r, script_vertices *vertices)
{
    if (vertices->column_count == 0)
        return read_columns(r, vertices);
    if (r->word_count != vertices->values_each)
        return script_fail(r, GLL_ERROR_INVALID, "values of a vertex: expected %u, found %u",
                           vertices->values_each, r->word_count);
    vertices->values =
        grow(vertices->values, vertices->count, vertices->values_each * sizeof(uint64_t));
    uint64_t *values = vertices->values + vertices->count++ * vertices->values_each;

    for (uint32_t i = 0; i < vertices->column_count; i++)
        for (uint32_t row = 0; row < vertices->columns[i].type.rows; row++)
            if (!script_take_scalar(r, vertices->columns[i].type.scalar, values++))
                return false;
    return true;
}

/* ---- Lines ---- */

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Punctuation means nothing to any command, so it separates words as a space does. */
static bool is_separator(char c)
{
    return is_blank(c) || c == '(' || c == ')' || c == ',' || c == ';' || c == '\0';
}

/* `copy` holds the same bytes as `text`, and one more. */
static bool cut_into_words(script_reader *r, const char *text, char *copy, size_t length)
{
    const char *comment = memchr(text, '#', length);
    size_t start = 0;
    size_t end = comment ? (size_t)(comment - text) : length;
    while (start < end && is_blank(text[start]))
        start++;
    while (start < end && is_blank(text[end - 1]))
        end--;
    r->text = text + start;
    r->text_length = (int)(end - start);
    r->word_count = r->next = 0;

    for (size_t i = start; i < end; i++) {
        if (is_separator(text[i])) {
            copy[i] = '\0';
        } else if (i == start || is_separator(text[i - 1])) {
            if (r->word_count == SCRIPT_MAX_WORDS)
                return script_fail(r, GLL_ERROR_LIMIT, "more than %d words", SCRIPT_MAX_WORDS);
            r->words[r->word_count++] = copy + i;
        }
    }
    copy[end] = '\0';
    return true;
}

static bool start_section(script_reader *r, section *current, const char *body)
{
    script *s = r->script;
    for (size_t i = 0; i < SCRIPT_COUNT(headings); i++) {
        size_t length = strlen(headings[i].heading);
        if ((size_t)r->text_length < length || memcmp(r->text, headings[i].heading, length) != 0)
            continue;
        *current = headings[i].section;
        if (headings[i].stage == GLL_STAGE_UNKNOWN)
            return true;
        if (s->shader_count == SCRIPT_MAX_SHADERS)
            return script_fail(r, GLL_ERROR_LIMIT, "more than %d shaders", SCRIPT_MAX_SHADERS);
        s->shaders[s->shader_count++] = (script_shader){
            headings[i].stage, *current == SECTION_SHADER ? body : NULL, 0, r->line};
        return true;
    }
    return script_fail(r, GLL_ERROR_INVALID, "the section %.*s is unknown or not supported",
                       r->text_length, r->text);
}

static bool read_words(script_reader *r, section current)
{
    if (r->word_count == 0)
        return true;
    if (current == SECTION_REQUIRE)
        return script_read_requirement(r);
    if (current == SECTION_VERTEX_DATA)
        return read_vertex(r, &r->script->vertices);
    script *s = r->script;
    s->commands = grow(s->commands, s->command_count, sizeof *s->commands);
    return script_read_command(r, &s->commands[s->command_count++]);
}

static bool read_lines(script_reader *r, const char *text, size_t size)
{
    script *s = r->script;
    section current = SECTION_PREAMBLE;
    size_t start = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t next; start < size; start = next) {
        const char *newline = memchr(text + start, '\n', size - start);
        size_t end = newline ? (size_t)(newline - text) : size;
        next = end + (newline != NULL);
        r->line++;

        /* A shader's own line may start with an attribute, [[unroll]]. */
        bool is_heading = text[start] == '[' && end > start + 1 && text[start + 1] != '[';
        if (!is_heading && current == SECTION_SHADER)
            s->shaders[s->shader_count - 1].size += next - start;
        if (!is_heading && current != SECTION_REQUIRE && current < SECTION_VERTEX_DATA)
            continue;
        if (!cut_into_words(r, text + start, s->words + start, end - start) ||
            !(is_heading ? start_section(r, &current, text + next) : read_words(r, current)))
            return false;
    }
    r->line = 0;
    return s->shader_count > 0 ||
           script_fail(r, GLL_ERROR_INVALID,
                       "no section with a shader: is it a .shader_test file?");
}

static bool check_text(script_reader *r, const char *text, size_t size)
{
    if (size > GLL_MAX_INPUT_SIZE)
        return script_fail(r, GLL_ERROR_LIMIT, "the file is larger than %zu bytes",
                           GLL_MAX_INPUT_SIZE);
    if (size > 0 && memchr(text, '\0', size))
        return script_fail(r, GLL_ERROR_INVALID,
                           "a test cannot hold a zero byte; if this is UTF-16, save it as UTF-8");
    for (size_t i = 0; i + 1 < size; i++) {
        if (text[i] == '\r' && text[i + 1] != '\n' && text[i + 1] != '\r')
            return script_fail(r, GLL_ERROR_INVALID,
                               "a line ends in a lone CR; save the file with LF or CRLF");
    }
    return true;
}

gll_status script_parse(const char *text, size_t size, script *parsed, gll_error *error)
{
    *parsed = (script){.width = DEFAULT_EXTENT, .height = DEFAULT_EXTENT};
    script_reader r = {.script = parsed, .error = error};
    if (!check_text(&r, text, size))
        return error->status;
    parsed->words = must_allocate(size + 1, 1);
    if (size > 0)
        memcpy(parsed->words, text, size);
    return read_lines(&r, text, size) ? GLL_OK : error->status;
}

void script_free(script *parsed)
{
    free(parsed->vertices.values);
    free(parsed->commands);
    free(parsed->words);
}
