/* Obeys the directives of a source, and writes its expanded tokens on the lines that they had.
 *
 *     #version 330
 *     #define N 4                  #line 3 "@0"
 *     float a[N];       becomes    float a[ 4 ];
 */
#include "source/glslang/preprocess/preprocess.h"

#include "source/glslang/preprocess/answers.h"
#include "source/glslang/preprocess/macros.h"

enum { MAX_INCLUDE_DEPTH = 64, MAX_INCLUDES = 10000, MAX_RESULT_TOKENS = 1 << 20 };

typedef struct open_file {
    const scan_token *at;
    const front_file *text;
    uint32_t path;         /* where it really is, whatever #line says */
    front_position origin; /* what #line says: add a token's own line to this one's */
    uint32_t first_group;  /* the groups before this one are its includer's */
} open_file;

/* From an #if to its #endif. */
typedef struct group {
    front_position start;
    bool is_live;
    bool is_settled; /* no later branch can be live */
    bool has_else;
} group;

typedef struct preprocessor {
    front_files *files;
    front_language *language;
    util_arena *arena;
    macro_table *macros;
    UTIL_ARRAY(open_file) open_files;
    UTIL_ARRAY(group) groups;
    util_map included_once; /* the headers whose `#pragma once` was met, by their front_file */
    unsigned include_count;
    size_t bytes_read;

    util_text out;
    size_t token_count;
    const char *last_token_end;
    uint32_t out_line;
    bool needs_line_directive;
} preprocessor;

/* ---- Output ---- */

static void go_to_position(preprocessor *p)
{
    front_position position = p->files->position;
    if (p->needs_line_directive) {
        gll_text_format(&p->out, "\n#line %u \"" FRONT_FILE_MARK "%u\"\n", position.line,
                        position.path);
        p->out_line = position.line;
        p->needs_line_directive = false;
    }
    for (; p->out_line < position.line; p->out_line++)
        util_put_char(&p->out, '\n');
}

/* Tokens that touched still touch, since the scanner splits `<<=`. */
static void put_token(preprocessor *p, const scan_token *token)
{
    if (++p->token_count > MAX_RESULT_TOKENS)
        gll_front_fail(p->files, GLL_ERROR_LIMIT,
                       "the source comes to more than the limit of %d tokens", MAX_RESULT_TOKENS);
    /* glslang builds whatever the source describes, and crashes on a malformed one. */
    if (scan_is(token, "spirv_instruction") || scan_is(token, "spirv_type"))
        gll_front_fail(p->files, GLL_ERROR_UNSUPPORTED, "%.*s is not supported", SCAN_TEXT(token));
    if (token->text != p->last_token_end)
        util_put_char(&p->out, ' ');
    util_put_bytes(&p->out, token->text, token->length);
    p->last_token_end = token->text + token->length;
}

static void put_directive(preprocessor *p, const scan_token *token)
{
    p->needs_line_directive = true;
    go_to_position(p);
    for (; token->kind != SCAN_NEWLINE; token++)
        put_token(p, token);
    p->needs_line_directive = true;
}

/* ---- Conditions ---- */

static bool is_live(const preprocessor *p)
{
    return p->groups.count == 0 || util_last(&p->groups).is_live;
}

static void expect_end(const preprocessor *p, const scan_token *token)
{
    if (token->kind != SCAN_NEWLINE)
        gll_front_reject(p->files, "the end of the directive", token);
}

static const scan_token *macro_name(const preprocessor *p, const scan_token *directive)
{
    if (directive[1].kind != SCAN_WORD)
        gll_front_reject(p->files, "the name of a macro", directive + 1);
    return directive + 1;
}

static bool holds(preprocessor *p, const scan_token *directive)
{
    if (scan_is(directive, "else"))
        return true;
    if (gll_scan_is_any(directive, "ifdef ifndef")) {
        const scan_token *name = macro_name(p, directive);
        expect_end(p, name + 1);
        return gll_macros_has(p->macros, name) == scan_is(directive, "ifdef");
    }
    const scan_token *at = gll_macros_expand_directive(p->macros, directive + 1);
    bool value = gll_front_evaluate(p->files, p->language->version, &at) != 0;
    expect_end(p, at);
    return value;
}

static void obey_conditional(preprocessor *p, const scan_token *directive)
{
    if (scan_starts_with(directive, "if"))
        util_push(p->arena, &p->groups, (group){p->files->position, .is_settled = !is_live(p)});
    if (p->groups.count == util_last(&p->open_files).first_group)
        gll_front_fail(p->files, GLL_ERROR_INVALID, "#%.*s has no #if", SCAN_TEXT(directive));
    if (scan_is(directive, "endif")) {
        p->groups.count--;
        return;
    }
    group *open = &util_last(&p->groups);
    if (open->has_else)
        gll_front_fail(p->files, GLL_ERROR_INVALID, "#%.*s comes after #else",
                       SCAN_TEXT(directive));
    open->has_else = scan_is(directive, "else");
    open->is_live = !open->is_settled && holds(p, directive);
    open->is_settled |= open->is_live;
}

/* ---- Files ---- */

static void enter_file(preprocessor *p, const front_file *file, uint32_t path)
{
    p->bytes_read += file->size;
    if (p->bytes_read > GLL_MAX_INPUT_SIZE)
        gll_front_fail(p->files, GLL_ERROR_LIMIT,
                       "with all that it includes, the source is larger than 256 MiB");
    util_push(p->arena, &p->open_files,
              (open_file){file->tokens, file, path, {.path = path}, p->groups.count});
    p->needs_line_directive = true;
}

static void check_groups_closed(preprocessor *p)
{
    if (p->groups.count == util_last(&p->open_files).first_group)
        return;
    p->files->position = util_last(&p->groups).start;
    gll_front_fail(p->files, GLL_ERROR_INVALID, "#if has no #endif");
}

/* What stands between the first and the last character of "name" or <name>. */
static const char *quoted_name(const preprocessor *p, const scan_token *first)
{
    const scan_token *last = gll_scan_directive_end(first) - 1;
    const char *end = last->text + last->length - 1;
    bool is_string = first->kind == SCAN_STRING && last == first && *end == '"';
    if (end <= first->text || !(is_string || (scan_is(first, "<") && *end == '>')))
        gll_front_reject(p->files, "a file's name in \"\" or <>", first);
    return gll_arena_string(p->arena, first->text + 1, (size_t)(end - first->text - 1));
}

static void obey_include(preprocessor *p, const scan_token *directive)
{
    front_files *files = p->files;
    const char *name = quoted_name(p, directive + 1);
    if (p->open_files.count > MAX_INCLUDE_DEPTH)
        gll_front_fail(files, GLL_ERROR_LIMIT,
                       "#include nests more than %d deep; does '%s' include itself?",
                       MAX_INCLUDE_DEPTH, name);
    if (++p->include_count > MAX_INCLUDES)
        gll_front_fail(files, GLL_ERROR_LIMIT, "more than the limit of %d files are included",
                       MAX_INCLUDES);

    const char *includer = files->paths.items[util_last(&p->open_files).path], *path = NULL;
    front_file *header =
        gll_front_find_header(files, name, directive[1].kind == SCAN_STRING ? includer : NULL,
                              files->paths.items[p->open_files.items[0].path], &path);
    if (!gll_map_find(&p->included_once, header, sizeof *header))
        enter_file(p, header, gll_front_add_path(files, path));
}

static void obey_line(preprocessor *p, const scan_token *directive)
{
    open_file *file = &util_last(&p->open_files);
    const scan_token *at = gll_macros_expand_directive(p->macros, directive + 1);
    int64_t line = gll_front_evaluate(p->files, p->language->version, &at);
    if (line < 0 || line > INT32_MAX)
        gll_front_fail(p->files, GLL_ERROR_INVALID, "#line: expected 0 to %d", INT32_MAX);
    if (at->kind == SCAN_STRING)
        file->origin.path = gll_front_add_path(p->files, quoted_name(p, at++));
    else if (at->kind != SCAN_NEWLINE)
        file->origin.source_number =
            (int32_t)gll_front_evaluate(p->files, p->language->version, &at);
    expect_end(p, at);

    file->origin.line = (uint32_t)line - (at->line + scan_numbers_next_line(p->language->version));
    p->needs_line_directive = true;
}

/* ---- Other directives ---- */

static const scan_token *changeable_name(const preprocessor *p, const scan_token *directive)
{
    const scan_token *name = macro_name(p, directive);
    if (scan_starts_with(name, "GL_") ||
        gll_scan_is_any(name, "defined __LINE__ __FILE__ __VERSION__"))
        gll_front_fail(p->files, GLL_ERROR_INVALID, "#%.*s: the name '%.*s' is reserved",
                       SCAN_TEXT(directive), SCAN_TEXT(name));
    return name;
}

static void obey_define(preprocessor *p, const scan_token *directive)
{
    gll_macros_define(p->macros, changeable_name(p, directive));
}

static void obey_undef(preprocessor *p, const scan_token *directive)
{
    gll_macros_undefine(p->macros, changeable_name(p, directive));
    expect_end(p, directive + 2);
}

static void obey_error(preprocessor *p, const scan_token *directive)
{
    const scan_token *last = gll_scan_directive_end(directive) - 1;
    const char *text = last > directive ? directive[1].text : last->text + last->length;
    gll_front_fail(p->files, GLL_ERROR_INVALID, "'#error': %.*s",
                   (int)(last->text + last->length - text), text);
}

static void obey_pragma(preprocessor *p, const scan_token *directive)
{
    const front_file *file = util_last(&p->open_files).text;
    if (scan_is(directive + 1, "once"))
        *gll_map_entry(p->arena, &p->included_once, file, sizeof *file) = p;
    else
        put_directive(p, directive - 1);
}

static void obey_extension(preprocessor *p, const scan_token *directive)
{
    const scan_token *name = directive + 1;
    for (const scan_token *token = name; token->kind != SCAN_NEWLINE; token++)
        gll_front_check_character(p->files, token);
    if (gll_scan_is_any(name, "GL_GOOGLE_include_directive GL_GOOGLE_cpp_style_line_directive"))
        return;
    if (gll_scan_is_any(name + 2, "enable require"))
        util_push(p->arena, &p->language->extensions,
                  gll_arena_string(p->arena, name->text, name->length));
    const char *stand_in = gll_front_stand_in(name);
    if (stand_in && !scan_is(name + 2, "disable")) {
        gll_text_format(&p->out, "\n#extension %s : enable\n", stand_in);
        p->needs_line_directive = true;
    } else if (!stand_in && !gll_front_is_absorbed(name)) {
        put_directive(p, directive - 1);
    }
    /* SPIR-V has no external textures, so glslang has no lookups for them. They are 2-D. */
    if (scan_starts_with(name, "GL_OES_EGL_image_external") && !scan_is(name + 2, "disable") &&
        !(p->files->input->flags & GLL_GLSL_FOR_GLSL))
        util_put(&p->out, "\n#define samplerExternalOES sampler2D\n");
    if (scan_is(name, "all"))
        util_put(&p->out, "\n" FRONT_LINE_EXTENSION);
}

static void obey_version(preprocessor *p, const scan_token *directive)
{
    if (directive - 1 != p->language->version.directive)
        gll_front_fail(p->files, GLL_ERROR_INVALID,
                       "#version must come first, after nothing but comments");
    const scan_token *end = directive + 2;
    end += gll_scan_is_any(end, "es core compatibility");
    gll_front_check_character(p->files, directive + 1);
    gll_front_check_character(p->files, end);
    const char *known = p->language->version.es
                            ? "100 300 310 320"
                            : "110 120 130 140 150 330 400 410 420 430 440 450 460";
    if (!gll_scan_is_any(directive + 1, known) || end->kind != SCAN_NEWLINE)
        gll_front_fail(
            p->files, GLL_ERROR_INVALID,
            "#version: expected 110 to 150, 330 or 400 to 460; or 100, 300 es, 310 es, 320 es");
}

/* `directive` is the token after the #. */
static void obey(preprocessor *p, const scan_token *directive)
{
    static const struct {
        const char *name;
        void (*obey)(preprocessor *p, const scan_token *directive);
    } directives[] = {
        {"define", obey_define},       {"undef", obey_undef},     {"include", obey_include},
        {"line", obey_line},           {"error", obey_error},     {"pragma", obey_pragma},
        {"extension", obey_extension}, {"version", obey_version},
    };
    if (gll_scan_is_any(directive, "if ifdef ifndef elif else endif")) {
        obey_conditional(p, directive);
        return;
    }
    if (!is_live(p) || directive->kind == SCAN_NEWLINE)
        return;
    size_t row = 0;
    while (!scan_is(directive, directives[row].name)) {
        if (++row == UTIL_COUNT(directives))
            gll_front_reject(p->files, "a directive", directive);
    }
    directives[row].obey(p, directive);
}

/* ---- Reading ---- */

static const scan_token *peek(void *context)
{
    const preprocessor *p = context;
    return util_last(&p->open_files).at;
}

static const scan_token *take(void *context)
{
    preprocessor *p = context;
    for (;;) {
        open_file *file = &util_last(&p->open_files);
        const scan_token *token = file->at;
        p->files->position = file->origin;
        p->files->position.line += token->line;
        if (token->kind == SCAN_END) {
            check_groups_closed(p);
            if (p->open_files.count == 1)
                return token;
            p->open_files.count--;
            p->needs_line_directive = true;
        } else if (token->kind == SCAN_DIRECTIVE) {
            file->at = gll_scan_directive_end(token) + 1;
            obey(p, token + 1);
        } else {
            file->at++;
            if (is_live(p))
                return token;
        }
    }
}

static void define_from_option(preprocessor *p, const char *definition)
{
    size_t name_length = strcspn(definition, "=");
    const scan_token *name = gll_scan(p->arena, definition, name_length);
    bool is_name = name->kind == SCAN_WORD && (name[1].kind == SCAN_END || scan_is(name + 1, "("));
    if (!is_name || strpbrk(definition, "\r\n") || definition[strlen(definition) - 1] == '\\')
        gll_fail(p->files->job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "a definition is NAME or NAME=VALUE on one line, not '%s'", definition);
    const char *line =
        gll_arena_format(p->arena, "#define %.*s %s", (int)name_length, definition,
                         definition[name_length] ? definition + name_length + 1 : "1");
    /* As in other compilers, the last definition of a name holds. */
    gll_macros_undefine(p->macros, name);
    gll_macros_define(p->macros, gll_scan(p->arena, line, strlen(line)) + 2);
}

const char *gll_front_preprocess(front_files *files, front_language *language,
                                 const front_file *source, uint32_t path)
{
    util_arena *arena = files->job->arena;
    preprocessor p = {.files = files, .language = language, .arena = arena, .out.arena = arena};
    p.macros = gll_macros_create(files, language, (macro_source){take, peek, &p});
    files->position = (front_position){.path = path};
    for (size_t i = 0; i < files->input->definition_count; i++)
        define_from_option(&p, files->input->definitions[i]);

    enter_file(&p, source, path);
    for (scan_token token; (token = gll_macros_next(p.macros)).kind != SCAN_END;) {
        gll_front_check_character(files, &token);
        /* At the start of a line, glslang would take it for a directive. */
        if (token.text[0] == '#' || token.text[0] == '\\')
            gll_front_fail(files, GLL_ERROR_INVALID, "a stray '%c' stands in the code",
                           token.text[0]);
        go_to_position(&p);
        put_token(&p, &token);
    }
    go_to_position(&p);
    return gll_text_string(&p.out);
}
