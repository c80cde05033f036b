/* Sources and the headers that they include, made ready for glslang's preprocessor. */
#include "glsl/adapters/front_end.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_INCLUDE_DEPTH = 64, MAX_FILES = 10000 };

/* The newest version has what these add, but glslang does not know their names. */
static const char *const absorbed_extensions[] = {
    "GL_ARB_ES3_1_compatibility",     "GL_ARB_arrays_of_arrays",
    "GL_ARB_compatibility",           "GL_ARB_conservative_depth",
    "GL_ARB_cull_distance",           "GL_ARB_draw_buffers",
    "GL_ARB_fragment_layer_viewport", "GL_ARB_shader_precision",
    "GL_ARB_shader_subroutine",       "GL_ARB_shading_language_include",
    "GL_ARB_texture_query_levels",    "GL_EXT_draw_buffers",
    "GL_EXT_texture_array",           "GL_MESA_shader_integer_functions",
};

void gll_front_define_extensions(util_text *preamble)
{
    for (size_t i = 0; i < UTIL_COUNT(absorbed_extensions); i++)
        gll_text_format(preamble, "#define %s 1\n", absorbed_extensions[i]);
}

static bool is_absorbed(const scan_token *name)
{
    for (size_t i = 0; i < UTIL_COUNT(absorbed_extensions); i++) {
        if (scan_is(name, absorbed_extensions[i]))
            return true;
    }
    return false;
}

static _Noreturn void fail_at(const front_end *front, const char *path, uint32_t line,
                              gll_status status, const char *message)
{
    gll_error error = {.size = sizeof error};
    gll_error_set(&error, status, "%s", message);
    snprintf(error.file, sizeof error.file, "%s", path ? path : "");
    error.line = line;
    gll_fail_with(front->job, &error);
}

static void check_version(const front_end *front, const char *path)
{
    const scan_token *directive = front->version.directive;
    if (!directive)
        return;
    bool is_known = gll_scan_is_any(
        directive + 2, front->version.es ? "100 300 310 320"
                                         : "110 120 130 140 150 330 400 410 420 430 440 450 460");
    const scan_token *end = directive + 3;
    end += gll_scan_is_any(end, "es core compatibility");
    if (!is_known || end->kind != SCAN_NEWLINE)
        fail_at(front, path, directive->line, GLL_ERROR_INVALID,
                "#version: expected 110 to 150, 330 or 400 to 460; or 100, 300 es, 310 es, 320 es");
}

/* glslang's preprocessor recurses on parentheses and unary operators with no limit. */
static void check_nesting(const front_end *front, const char *path, const scan_token *tokens)
{
    unsigned parentheses = 0, operators = 0;
    scan_for_each (token, tokens) {
        parentheses = scan_is(token, ";") ? 0 : parentheses + scan_is(token, "(");
        parentheses -= parentheses > 0 && scan_is(token, ")");
        operators = token->in_directive && token->kind == SCAN_SYMBOL ? operators + 1 : 0;
        if (parentheses > GLL_MAX_NESTING || operators > GLL_MAX_NESTING)
            fail_at(front, path, token->line, GLL_ERROR_LIMIT,
                    gll_arena_format(front->job->arena, "the code nests more than %d levels deep",
                                     GLL_MAX_NESTING));
    }
}

/* Below 3.30 and ES 3.00, #line numbers its own line, not the next. */
static bool is_old_line_number(const scan_token *token, scan_version version)
{
    return token->kind == SCAN_NUMBER && scan_is_directive(token - 2, "line") &&
           version.number < 300;
}

/* glslang counts only line feeds. */
static void mend_line_breaks(char *text)
{
    for (char *found = strchr(text, '\r'); found; found = strchr(found + 1, '\r')) {
        if (found[1] != '\n')
            *found = '\n';
    }
}

static const char *prepare_text(front_end *front, front_file *file, const char *text,
                                const scan_token *tokens)
{
    util_text out = {.arena = front->job->arena};
    scan_editor editor = {&out, text};
    const scan_token *token = tokens;
    for (; token->kind != SCAN_END; token++) {
        bool is_once = scan_is_directive(token, "pragma") && scan_is(token + 2, "once");
        file->once |= is_once;
        if (scan_is_directive(token, "extension") && gll_scan_is_any(token + 4, "enable require"))
            util_push(out.arena, &front->extensions,
                      gll_arena_string(out.arena, token[2].text, token[2].length));
        if (is_once || token == front->version.directive ||
            (scan_is_directive(token, "extension") && is_absorbed(token + 2))) {
            const scan_token *end = gll_scan_directive_end(token);
            gll_scan_replace(&editor, token, end, "");
            token = end;
        } else if (scan_is(token, "__VERSION__") && !gll_scan_is_any(token - 1, "ifdef ifndef")) {
            gll_scan_replace(&editor, token, token,
                             gll_arena_format(out.arena, "%u", front->version.number));
        } else if (is_old_line_number(token, front->version)) {
            gll_scan_copy_to(&editor, token->text);
            util_put(&out, "1 + ");
        }
    }
    gll_scan_copy_to(&editor, token->text);
    util_put_char(&out, '\n');
    const char *prepared = gll_text_string(&out);
    mend_line_breaks(out.bytes);
    return prepared;
}

front_file *gll_front_add_file(front_end *front, const gll_glsl_source *source, bool is_header)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    util_arena *arena = front->job->arena;
    const char *text = source->size ? source->text : "";
    size_t size = source->size;
    if (size > GLL_MAX_INPUT_SIZE)
        fail_at(front, source->file, 0, GLL_ERROR_LIMIT, "the source is larger than 256 MiB");
    if (size >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
        text += 3;
        size -= 3;
    }
    /* C programs often count the terminator in. */
    if (size > 0 && text[size - 1] == '\0')
        size--;
    if (memchr(text, '\0', size))
        fail_at(front, source->file, 0, GLL_ERROR_INVALID,
                "GLSL cannot hold a zero byte; if this is UTF-16, save it as UTF-8");

    const scan_token *tokens = gll_scan(arena, text, size);
    if (!is_header) {
        front->version = gll_scan_version(tokens);
        check_version(front, source->file);
    }
    check_nesting(front, source->file, tokens);

    front_file *file = UTIL_NEW(arena, front_file);
    file->path = source->file;
    file->contents.name = gll_arena_format(arena, FRONT_FILE_MARK "%u", front->files.count);
    file->contents.text = prepare_text(front, file, text, tokens);
    util_push(arena, &front->files, file);
    return file;
}

const char *gll_front_path(const front_end *front, const char *name, size_t length)
{
    const char *copy = gll_arena_string(front->job->arena, name, length);
    bool is_ours = copy[0] == FRONT_FILE_MARK[0];
    const char *digits = copy + is_ours;
    if (digits[strspn(digits, "0123456789")] != '\0')
        return copy;
    /* A bare number comes from the shader's own #line, and says nothing of files. */
    unsigned long index = is_ours ? strtoul(digits, NULL, 10) : 0;
    const char *path = index < front->files.count ? front->files.items[index]->path : NULL;
    return path ? path : "";
}

typedef struct include_search {
    front_end *front;
    const char *header;
    const char *includer;
    size_t depth;
    const glslang_file *found;
} include_search;

static gll_glsl_source read_header(gll_job *job, const char *path, size_t size)
{
    if (size >= GLL_MAX_INPUT_SIZE)
        gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE, "'%s' is larger than 256 MiB", path);
    char *text = util_allocate(job->arena, size);
    FILE *stream = fopen(path, "rb");
    bool is_read = stream && fread(text, 1, size, stream) == size;
    if (stream)
        fclose(stream);
    if (!is_read)
        gll_fail(job, GLL_ERROR_INVALID, GLL_NOWHERE, "cannot read '%s'", path);
    return (gll_glsl_source){text, size, path};
}

static const glslang_file *try_path(front_end *front, const char *path)
{
    static const glslang_file nothing = {FRONT_FILE_MARK "0", ""};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    util_for_each (file, &front->files) {
        if ((*file)->once && (*file)->device == status.st_dev && (*file)->inode == status.st_ino)
            return &nothing;
    }
    if (front->input.on_include)
        front->input.on_include(front->input.include_context, path);
    gll_glsl_source source = read_header(front->job, path, (size_t)status.st_size);
    front_file *file = gll_front_add_file(front, &source, true);
    file->device = status.st_dev;
    file->inode = status.st_ino;
    return &file->contents;
}

static void search_header(gll_job *job, void *context)
{
    include_search *search = context;
    front_end *front = search->front;
    const char *header = gll_arena_format(job->arena, "%s", search->header);
    if (search->depth > MAX_INCLUDE_DEPTH)
        gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "#include nests more than %d deep; does '%s' include itself?", MAX_INCLUDE_DEPTH,
                 header);
    if (front->files.count > MAX_FILES)
        gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE, "more than %d files are included", MAX_FILES);

    if (header[0] == '/') {
        search->found = try_path(front, header);
    } else if (search->includer) {
        const char *beside = gll_front_path(front, search->includer, strlen(search->includer));
        const char *slash = strrchr(beside, '/');
        int folder_length = slash ? (int)(slash + 1 - beside) : 0;
        search->found =
            try_path(front, gll_arena_format(job->arena, "%.*s%s", folder_length, beside, header));
    } else {
        for (size_t i = 0; i < front->input.include_folder_count && !search->found; i++)
            search->found =
                try_path(front, gll_arena_format(job->arena, "%s/%s",
                                                 front->input.include_folders[i], header));
    }
    if (!search->found && !search->includer)
        gll_fail(job, GLL_ERROR_INVALID, GLL_NOWHERE,
                 "cannot find '%s' to include; -I adds a folder to search", header);
}

const glslang_file *gll_front_include(void *context, const char *header, const char *includer,
                                      size_t depth)
{
    front_end *front = context;
    include_search search = {front, header, includer, depth, NULL};
    if (front->include_failure.status == GLL_OK)
        gll_job_run(front->job, search_header, &search, &front->include_failure);
    return search.found;
}
