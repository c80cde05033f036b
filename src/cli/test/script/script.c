/* Cuts a .shader_test file into sections, lines and words. */
#include "cli/test/script/script.h"

#include "cli/test/script/reader.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_EXTENT = 250, MAX_COMMANDS = 1 << 20, MAX_CONSTANTS_TEXT = 1 << 14 };

typedef enum section {
    SECTION_PREAMBLE,
    SECTION_SHADER,
    SECTION_PASSTHROUGH,
    SECTION_INCLUDE,
    SECTION_INCLUDE_PATHS,
    SECTION_ASSEMBLY,
    SECTION_REQUIRE, /* this and the rest are cut into words */
    SECTION_CONSTANTS,
    SECTION_VERTEX_DATA,
    SECTION_TEST,
} section;

static const char *const stage_names[] = {
    [GLL_STAGE_VERTEX] = "vertex",
    [GLL_STAGE_TESS_CONTROL] = "tessellation control",
    [GLL_STAGE_TESS_EVALUATION] = "tessellation evaluation",
    [GLL_STAGE_GEOMETRY] = "geometry",
    [GLL_STAGE_FRAGMENT] = "fragment",
    [GLL_STAGE_COMPUTE] = "compute",
};

/* One that starts with a space follows "[" and the name of a stage. */
static const struct {
    const char *heading;
    section section;
} headings[] = {
    {" shader]", SECTION_SHADER},
    {" shader spirv]", SECTION_ASSEMBLY},
    {" shader specializations]", SECTION_CONSTANTS},
    {"[require]", SECTION_REQUIRE},
    {"[vertex shader passthrough]", SECTION_PASSTHROUGH},
    {"[shader include]", SECTION_INCLUDE},
    {"[shader include paths]", SECTION_INCLUDE_PATHS},
    {"[vertex data]", SECTION_VERTEX_DATA},
    {"[test]", SECTION_TEST},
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

static bool has_text(const script_reader *r, size_t start, const char *text)
{
    size_t length = strlen(text);
    return (size_t)r->text_length >= start + length && memcmp(r->text + start, text, length) == 0;
}

/* Sets the reader's stage, and returns where the rest of the heading starts. */
static size_t find_stage(script_reader *r)
{
    for (r->stage = GLL_STAGE_COMPUTE; r->stage != GLL_STAGE_UNKNOWN; r->stage--)
        if (has_text(r, 1, stage_names[r->stage]))
            return 1 + strlen(stage_names[r->stage]);
    return 0;
}

/* For a section that is kept as text. */
static script_shader *text_of(const script_reader *r, section current)
{
    script *s = r->script;
    switch (current) {
    case SECTION_SHADER:
    case SECTION_PASSTHROUGH: return &s->shaders[s->shader_count - 1];
    case SECTION_INCLUDE: return &s->includes[s->include_count - 1];
    case SECTION_INCLUDE_PATHS: return &s->include_paths;
    case SECTION_ASSEMBLY: return &s->assembly[r->stage];
    default: return NULL;
    }
}

static bool start_section(script_reader *r, section *current, const char *body)
{
    script *s = r->script;
    size_t after_stage = find_stage(r);
    for (size_t i = 0; i < SCRIPT_COUNT(headings); i++) {
        if (!has_text(r, *headings[i].heading == ' ' ? after_stage : 0, headings[i].heading))
            continue;
        *current = headings[i].section;
        s->shader_count += *current == SECTION_SHADER || *current == SECTION_PASSTHROUGH;
        s->include_count += *current == SECTION_INCLUDE;
        if (s->shader_count > SCRIPT_MAX_SHADERS || s->include_count > SCRIPT_MAX_SHADERS)
            return script_fail(r, GLL_ERROR_LIMIT, "more than %d shaders", SCRIPT_MAX_SHADERS);
        if (text_of(r, *current))
            *text_of(r, *current) = (script_shader){
                r->stage, *current == SECTION_PASSTHROUGH ? NULL : body, 0, r->line};
        return true;
    }
    for (size_t i = 0; i < SCRIPT_COUNT(foreign_headings); i++)
        if (has_text(r, 0, foreign_headings[i].heading))
            return script_fail(r, GLL_ERROR_UNSUPPORTED, "the test requires %s",
                               foreign_headings[i].extension);
    return script_fail(r, GLL_ERROR_INVALID, "the section %.*s is unknown or not supported",
                       r->text_length, r->text);
}

/* "float 1 0.42": a type, an id and a value, which is read by the constant's own type. */
static bool read_constant(script_reader *r)
{
    char **constants = &r->script->constants[r->stage], *before = *constants;
    script_type type;
    if (r->word_count != 3 || !script_find_type(r->words[0], &type))
        return script_fail(r, GLL_ERROR_INVALID, "expected a type, an id and a value");
    if (before && strlen(before) > MAX_CONSTANTS_TEXT)
        return script_fail(r, GLL_ERROR_LIMIT, "too many specialisation constants");
    *constants =
        must_format("%s%s%s=%s", before ? before : "", before ? "," : "", r->words[1], r->words[2]);
    free(before);
    return true;
}

static bool read_words(script_reader *r, section current)
{
    if (r->word_count == 0)
        return true;
    if (current == SECTION_REQUIRE)
        return script_read_requirement(r);
    if (current == SECTION_CONSTANTS)
        return read_constant(r);
    if (current == SECTION_VERTEX_DATA)
        return script_read_vertex(r);
    script *s = r->script;
    if (s->command_count == MAX_COMMANDS)
        return script_fail(r, GLL_ERROR_LIMIT, "more than %d commands", MAX_COMMANDS);
    s->commands = must_grow(s->commands, s->command_count, sizeof *s->commands);
    return script_read_command(r, &s->commands[s->command_count++]);
}

static bool read_lines(script_reader *r, const char *text, size_t size)
{
    script *s = r->script;
    section current = SECTION_PREAMBLE;
    char *room = s->words;
    size_t start = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t next; start < size; start = next) {
        const char *newline = memchr(text + start, '\n', size - start);
        size_t end = newline ? (size_t)(newline - text) : size;
        next = end + (newline != NULL);
        r->line++;

        /* A shader's own line may start with an attribute, [[unroll]]. */
        bool is_heading = text[start] == '[' && end > start + 1 && text[start + 1] != '[';
        if (!is_heading && text_of(r, current))
            text_of(r, current)->size += next - start;
        if (!is_heading && current < SECTION_REQUIRE)
            continue;
        if (!cut_into_words(r, text + start, text + end, &room) ||
            !(is_heading ? start_section(r, &current, text + next) : read_words(r, current)))
            return false;
    }
    r->line = 0;
    bool has_shader = s->shader_count > 0;
    for (gll_stage kind = GLL_STAGE_VERTEX; kind <= GLL_STAGE_COMPUTE; kind++)
        has_shader |= s->wants_spirv && s->assembly[kind].text;
    return has_shader || script_fail(r, GLL_ERROR_INVALID,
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
    parsed->commands = must_allocate(1, sizeof *parsed->commands);
    return read_lines(&r, text, size) ? GLL_OK : error->status;
}

void script_free(script *parsed)
{
    free(parsed->vertices.bytes);
    for (gll_stage kind = GLL_STAGE_VERTEX; kind <= GLL_STAGE_COMPUTE; kind++)
        free(parsed->constants[kind]);
    free(parsed->commands);
    free(parsed->words);
}
