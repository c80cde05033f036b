/* Cuts a .shader_test file into sections, lines and words. */
#include "cli/test/script/script.h"

#include "cli/test/script/reader.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_EXTENT = 250, MAX_COMMANDS = 1 << 20 };

typedef enum section {
    SECTION_UNREAD, /* what comes before the first, and SPIR-V that has its GLSL beside it */
    SECTION_REQUIRE,
    SECTION_SHADER,
    SECTION_PASSTHROUGH,
    SECTION_INCLUDE,
    SECTION_INCLUDE_PATHS,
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
    {"[vertex shader spirv]", SECTION_UNREAD, GLL_STAGE_UNKNOWN},
    {"[tessellation control shader spirv]", SECTION_UNREAD, GLL_STAGE_UNKNOWN},
    {"[tessellation evaluation shader spirv]", SECTION_UNREAD, GLL_STAGE_UNKNOWN},
    {"[geometry shader spirv]", SECTION_UNREAD, GLL_STAGE_UNKNOWN},
    {"[fragment shader spirv]", SECTION_UNREAD, GLL_STAGE_UNKNOWN},
    {"[compute shader spirv]", SECTION_UNREAD, GLL_STAGE_UNKNOWN},
    {"[shader include]", SECTION_INCLUDE, GLL_STAGE_UNKNOWN},
    {"[shader include paths]", SECTION_INCLUDE_PATHS, GLL_STAGE_UNKNOWN},
    {"[vertex data]", SECTION_VERTEX_DATA, GLL_STAGE_UNKNOWN},
    {"[test]", SECTION_TEST, GLL_STAGE_UNKNOWN},
};

/* Sections in languages that we do not offer, which makes them requirements. */
static const struct {
    const char *heading;
    const char *extension;
} foreign_headings[] = {
    {"[vertex program]", "GL_ARB_vertex_program"},
    {"[fragment program]", "GL_ARB_fragment_program"},
};

/* ---- Words ---- */

/* Punctuation means nothing to any command, so it separates words as a blank does. */
enum { IN_WORD, PUNCTUATION, BLANK };
static const uint8_t classes[256] = {
    [' '] = BLANK,       ['\t'] = BLANK,      ['\r'] = BLANK,      ['('] = PUNCTUATION,
    [')'] = PUNCTUATION, [','] = PUNCTUATION, [';'] = PUNCTUATION,
};

static int class_of(char c)
{
    return classes[(unsigned char)c];
}

/* Generated tests are mostly spaces. */
static const char *skip_spaces(const char *at, const char *end)
{
    while (end - at >= 8 && memcmp(at, "        ", 8) == 0)
        at += 8;
    while (at < end && class_of(*at) == BLANK)
        at++;
    return at;
}

/* Copies the line's words to `*room`, which moves on past them. */
static bool cut_into_words(script_reader *r, const char *at, const char *end, char **room)
{
    const char *comment = memchr(at, '#', (size_t)(end - at));
    end = comment ? comment : end;
    r->text = at = skip_spaces(at, end);
    while (at < end && class_of(end[-1]) == BLANK)
        end--;
    r->text_length = (int)(end - at);
    r->word_count = r->next = 0;

    char *copy = *room;
    while ((at = skip_spaces(at, end)) < end) {
        if (class_of(*at) == PUNCTUATION) {
            at++;
            continue;
        }
        if (r->word_count == SCRIPT_MAX_WORDS)
            return script_fail(r, GLL_ERROR_LIMIT, "more than %d words", SCRIPT_MAX_WORDS);
        r->words[r->word_count++] = copy;
        while (at < end && class_of(*at) == IN_WORD)
            *copy++ = *at++;
        *copy++ = '\0';
    }
    *room = copy;
    return true;
}

/* ---- Sections ---- */

static bool has_heading(const script_reader *r, const char *heading)
{
    size_t length = strlen(heading);
    return (size_t)r->text_length >= length && memcmp(r->text, heading, length) == 0;
}

/* For a section that is kept as text. */
static script_shader *text_of(script *s, section current)
{
    switch (current) {
    case SECTION_SHADER:
    case SECTION_PASSTHROUGH: return &s->shaders[s->shader_count - 1];
    case SECTION_INCLUDE: return &s->includes[s->include_count - 1];
    case SECTION_INCLUDE_PATHS: return &s->include_paths;
    default: return NULL;
    }
}

static bool start_section(script_reader *r, section *current, const char *body)
{
    script *s = r->script;
    for (size_t i = 0; i < SCRIPT_COUNT(headings); i++) {
        if (!has_heading(r, headings[i].heading))
            continue;
        *current = headings[i].section;
        s->shader_count += headings[i].stage != GLL_STAGE_UNKNOWN;
        s->include_count += *current == SECTION_INCLUDE;
        if (s->shader_count > SCRIPT_MAX_SHADERS || s->include_count > SCRIPT_MAX_SHADERS)
            return script_fail(r, GLL_ERROR_LIMIT, "more than %d shaders", SCRIPT_MAX_SHADERS);
        if (text_of(s, *current))
            *text_of(s, *current) = (script_shader){
                headings[i].stage, *current == SECTION_PASSTHROUGH ? NULL : body, 0, r->line};
        return true;
    }
    for (size_t i = 0; i < SCRIPT_COUNT(foreign_headings); i++)
        if (has_heading(r, foreign_headings[i].heading))
            return script_fail(r, GLL_ERROR_UNSUPPORTED, "the test requires %s",
                               foreign_headings[i].extension);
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
        return script_read_vertex(r);
    script *s = r->script;
    if (s->command_count == MAX_COMMANDS)
        return script_fail(r, GLL_ERROR_LIMIT, "more than %d commands", MAX_COMMANDS);
    s->commands = script_grow(s->commands, s->command_count, sizeof *s->commands);
    return script_read_command(r, &s->commands[s->command_count++]);
}

static bool read_lines(script_reader *r, const char *text, size_t size)
{
    script *s = r->script;
    section current = SECTION_UNREAD;
    char *room = s->words;
    size_t start = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t next; start < size; start = next) {
        const char *newline = memchr(text + start, '\n', size - start);
        size_t end = newline ? (size_t)(newline - text) : size;
        next = end + (newline != NULL);
        r->line++;

        /* A shader's own line may start with an attribute, [[unroll]]. */
        bool is_heading = text[start] == '[' && end > start + 1 && text[start + 1] != '[';
        if (!is_heading && text_of(s, current))
            text_of(s, current)->size += next - start;
        if (!is_heading && current != SECTION_REQUIRE && current < SECTION_VERTEX_DATA)
            continue;
        if (!cut_into_words(r, text + start, text + end, &room) ||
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
    const char *end = text + size;
    for (const char *at = text; at < end && (at = memchr(at, '\r', (size_t)(end - at))); at++) {
        if (at + 1 < end && at[1] != '\n' && at[1] != '\r')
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
    parsed->words = must_have(malloc(size + 1));
    return read_lines(&r, text, size) ? GLL_OK : error->status;
}

void script_free(script *parsed)
{
    free(parsed->vertices.bytes);
    free(parsed->commands);
    free(parsed->words);
}
