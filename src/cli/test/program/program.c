/* Compiles each stage of a test once, and tells a link error from every other failure.
 *
 * A source is named "PATH:N", where N lines of the test come before its first. That puts it in the
 * test's folder, for #include, and lets any place in it be turned into a line of the test.
 */
#include "cli/test/program/program.h"

#include "cli/glsl.h"
#include "cli/program.h"
#include "pipeline/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Places ---- */

/* For a text that starts with a source's name: its N, and in `rest` what follows. Else -1. */
static long lines_before(const test_program *p, const char *text, char **rest)
{
    size_t length = strlen(p->path);
    if (strncmp(text, p->path, length) != 0 || text[length] != ':')
        return -1;
    return strtol(text + length + 1, rest, 10);
}

/* A link error may name a second place: "at PATH:10:2" becomes "at line 12". */
static void rewrite_places(const test_program *p, gll_error *error)
{
    gll_error old = *error;
    char *place = strstr(old.message, p->path), *rest;
    while (place && lines_before(p, place, &rest) < 0 && *place)
        place = strstr(place + 1, p->path);
    long before = place ? lines_before(p, place, &rest) : -1;
    if (before < 0 || *rest != ':')
        return;
    long line = before + strtol(rest + 1, &rest, 10);
    snprintf(error->message, sizeof error->message, "%.*sline %ld%s", (int)(place - old.message),
             old.message, line, rest);
}

void test_program_locate(const test_program *p, gll_stage kind, gll_error *error)
{
    gll_error cause = *error;
    char *rest;
    long before = lines_before(p, cause.file, &rest);
    if (before < 0 && *cause.file) {
        snprintf(error->message, sizeof error->message, "%.200s:%u: %.290s", cause.file, cause.line,
                 cause.message);
        error->line = 0;
    }
    if (before < 0)
        before = p->names[kind] ? lines_before(p, p->names[kind], &rest) : 0;
    error->line += (uint32_t)before;
    *error->file = '\0';
    rewrite_places(p, error);
}

/* ---- Named strings ---- */

/* Gives a copy of the next line that is not empty, without blanks around it; or of nothing. */
static char *take_line(script_shader *rest)
{
    for (; rest->size > 0 && isspace((unsigned char)*rest->text); rest->size--)
        rest->text++;
    size_t length = 0;
    while (length < rest->size && !strchr("\r\n", rest->text[length]))
        length++;
    while (length > 0 && isspace((unsigned char)rest->text[length - 1]))
        length--;
    char *line = must_format("%.*s", (int)length, rest->text);
    rest->text += length;
    rest->size -= length;
    return line;
}

/* Sets the headers and the include folders. */
static gll_glsl_input gather_named_strings(const script *s)
{
    gll_glsl_source *headers = must_allocate(SCRIPT_MAX_SHADERS, sizeof *headers);
    for (uint32_t i = 0; i < s->include_count; i++) {
        script_shader rest = s->includes[i];
        char *path = take_line(&rest);
        headers[i] = (gll_glsl_source){rest.text, rest.size, path};
    }
    const char **folders = NULL;
    size_t count = 0;
    for (script_shader rest = s->include_paths; rest.size > 0;) {
        folders = must_grow((void *)folders, count, sizeof *folders);
        folders[count] = take_line(&rest);
        if (*folders[count])
            count++;
        else
            free((void *)folders[count]);
    }
    return (gll_glsl_input){.headers = headers,
                            .header_count = s->include_count,
                            .include_folders = folders,
                            .include_folder_count = count};
}

static void free_named_strings(const gll_glsl_input *named)
{
    for (size_t i = 0; i < named->header_count; i++)
        free((void *)named->headers[i].file);
    for (size_t i = 0; i < named->include_folder_count; i++)
        free((void *)named->include_folders[i]);
    free((void *)named->headers);
    free((void *)named->include_folders);
}

/* ---- Compiling ---- */

static const char pass_through[] = "#if __VERSION__ >= 130\n"
                                   "in vec4 piglit_vertex;\n"
                                   "#else\n"
                                   "attribute vec4 piglit_vertex;\n"
                                   "#endif\n"
                                   "void main() { gl_Position = piglit_vertex; }\n";

static bool states_version(const char *text, size_t size)
{
    char *copy = must_format("%.*s", (int)size, text);
    bool has_version = false;
    for (const char *at = copy; !has_version && (at = strchr(at, '#')); at++)
        has_version = !strncmp(at + 1 + strspn(at + 1, " \t"), "version", strlen("version"));
    free(copy);
    return has_version;
}

/* As in piglit, a shader that states no version has the one that the test requires. */
static gll_glsl_source source_of(const test_program *p, const script *s,
                                 const script_shader *shader)
{
    const char *text = shader->text ? shader->text : pass_through;
    size_t size = shader->text ? shader->size : strlen(pass_through);
    char version[32] = "";
    if (s->glsl_version && !states_version(text, size))
        snprintf(version, sizeof version, "#version %u%s\n", s->glsl_version,
                 s->is_es && s->glsl_version != 100 ? " es" : "");
    cli_bytes whole = {0};
    cli_append(&whole, version, strlen(version));
    cli_append(&whole, text, size);
    return (gll_glsl_source){whole.data, whole.size,
                             must_format("%s:%u", p->path, shader->line - (*version != '\0'))};
}

static gll_status assemble_stage(test_program *p, const script *s, gll_stage kind, gll_error *error)
{
    const script_shader *assembly = &s->assembly[kind];
    cli_bytes *module = &p->modules[kind];
    p->names[kind] = must_format("%s:%u", p->path, assembly->line);
    p->constants[kind] = s->constants[kind];
    p->is_spirv = true;
    gll_options options = {.size = sizeof options, .stage = kind, .constants = p->constants[kind]};
    gll_status status = cli_assemble_spirv(assembly->text, assembly->size, module, error);
    if (status == GLL_OK)
        status = gll_shader_read(module->data, module->size, &options, &p->shaders[kind], error);
    if (status != GLL_OK)
        test_program_locate(p, kind, error);
    return status;
}

static gll_status compile_stage(test_program *p, const script *s, gll_stage kind,
                                const gll_glsl_input *named, const cli_arguments *arguments,
                                gll_error *error)
{
    if (s->wants_spirv && s->assembly[kind].text)
        return assemble_stage(p, s, kind, error);
    gll_glsl_source sources[SCRIPT_MAX_SHADERS];
    size_t count = 0;
    for (uint32_t i = 0; i < s->shader_count; i++) {
        if (s->shaders[i].stage == kind)
            sources[count++] = source_of(p, s, &s->shaders[i]);
    }
    if (count == 0)
        return GLL_OK;

    p->names[kind] = must_format("%s", sources[0].file);
    gll_options options = {.size = sizeof options};
    cli_bytes *module = &p->modules[kind];
    gll_glsl_input input = *named;
    input.sources = sources;
    input.source_count = count;
    input.stage = kind;
    input.dialect = &options.dialect;
    gll_status status = cli_link_glsl_strictly(arguments, &input, module, error);
    if (status == GLL_OK)
        status = gll_shader_read(module->data, module->size, &options, &p->shaders[kind], error);
    if (status != GLL_OK)
        test_program_locate(p, kind, error);
    for (size_t i = 0; i < count; i++) {
        free((void *)sources[i].text);
        free((void *)sources[i].file);
    }
    return status;
}

/* A stage's link error counts only if the other stages have no worse one. */
static bool compile_stages(test_program *p, const script *s, const gll_glsl_input *named,
                           const cli_arguments *arguments, gll_error *error)
{
    for (gll_stage kind = GLL_STAGE_VERTEX; kind <= GLL_STAGE_COMPUTE; kind++) {
        gll_error own = {.size = sizeof own};
        if (compile_stage(p, s, kind, named, arguments, &own) == GLL_OK)
            continue;
        if (own.status != GLL_ERROR_INVALID ||
            strncmp(own.message, GLL_GLSL_LINK_ERROR, strlen(GLL_GLSL_LINK_ERROR)) != 0) {
            *error = own;
            return false;
        }
        if (p->cause.status == GLL_OK)
            p->cause = own;
    }
    return true;
}

/* ---- Linking ---- */

/* --via-writer: puts each stage's output in the place of its module. */
static gll_status write_stages(test_program *p, cli_program *linked, const cli_arguments *given,
                               gll_error *error)
{
    cli_arguments arguments = *given;
    arguments.options.target = NULL;
    arguments.options.flags |= GLL_AUTO_LOCATIONS;
    arguments.reflection = "-";
    gll_status status = cli_program_write(linked, &arguments, error);
    for (size_t i = 0; i < linked->count; i++) {
        gll_stage kind = gll_shader_stage(linked->stages[i].shader);
        cli_bytes *written = &linked->outputs[i], *module = &p->modules[kind];
        gll_glsl_source source = {written->data, written->size, "the written GLSL"};
        gll_glsl_input input = {.sources = &source, .source_count = 1, .stage = kind};
        gll_options options = {.size = sizeof options};
        module->size = 0;
        p->constants[kind] = NULL;
        if (status == GLL_OK && linked->format == GLL_FORMAT_SPIRV)
            cli_append(module, written->data, written->size);
        else if (status == GLL_OK)
            status = cli_link_glsl_strictly(given, &input, module, error);
        if (status == GLL_OK)
            status =
                gll_shader_read(module->data, module->size, &options, &p->written[kind], error);
        cli_append(&p->reflections[kind], linked->reflection.data, linked->reflection.size);
        free(written->data);
    }
    free(linked->reflection.data);
    return status;
}

/* Links the stages from `first` to `last` as one program. */
static bool link_stages(test_program *p, gll_stage first, gll_stage last, uint32_t flags,
                        const cli_arguments *arguments, gll_error *error)
{
    cli_program linked = {.format = arguments->via_writer};
    for (gll_stage kind = first; kind <= last; kind++) {
        if (!p->shaders[kind])
            continue;
        linked.stages[linked.count] =
            (gll_link_stage){p->shaders[kind], p->names[kind], &linked.outputs[linked.count]};
        linked.count++;
    }
    if (linked.count == 0 || p->cause.status != GLL_OK)
        return true;

    gll_error own = {.size = sizeof own};
    /* The rules are GLSL's, and go by names, which SPIR-V need not have. */
    bool is_link_error = !p->is_spirv && gll_link_check(linked.stages, linked.count, flags, &own) ==
                                             GLL_ERROR_INVALID;
    if (own.status == GLL_OK && arguments->via_writer)
        write_stages(p, &linked, arguments, &own);
    if (own.status == GLL_OK)
        return true;
    test_program_locate(p, gll_shader_stage(linked.stages[0].shader), &own);
    *(is_link_error ? &p->cause : error) = own;
    return is_link_error;
}

bool test_program_link(test_program *p, const script *s, const char *path,
                       const cli_arguments *arguments, gll_error *error)
{
    *p = (test_program){.cause.size = sizeof p->cause, .path = path};
    p->is_rewritten = arguments->via_spirv || arguments->via_writer;
    cli_arguments own = *arguments;
    own.glsl_flags |= s->is_open_ended ? GLL_GLSL_SEPARABLE : 0;
    gll_glsl_input named = gather_named_strings(s);
    bool goes_on = compile_stages(p, s, &named, &own, error);
    free_named_strings(&named);
    if (goes_on && !s->is_separable)
        goes_on = link_stages(p, GLL_STAGE_VERTEX, GLL_STAGE_COMPUTE,
                              s->is_open_ended ? GLL_LINK_SEPARABLE : 0, arguments, error);
    for (gll_stage kind = GLL_STAGE_VERTEX; s->is_separable && kind <= GLL_STAGE_COMPUTE; kind++)
        goes_on = goes_on && link_stages(p, kind, kind, GLL_LINK_SEPARABLE, arguments, error);
    p->is_linked = goes_on && p->cause.status == GLL_OK;
    return goes_on;
}

void test_program_free(test_program *p)
{
    for (gll_stage kind = GLL_STAGE_VERTEX; kind <= GLL_STAGE_COMPUTE; kind++) {
        free(p->modules[kind].data);
        free(p->names[kind]);
        free(p->reflections[kind].data);
        gll_shader_free(p->shaders[kind]);
        gll_shader_free(p->written[kind]);
    }
}
