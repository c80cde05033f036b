/* Takes fragment shaders through each writer, reads the outputs afresh and interprets them, all in
 * one process. A shader has a uvec4 for its input and one for its output.
 *
 *     rewritten COUNT FILE...    prints    FILE FORM HEX
 *
 * HEX is the output for the inputs 0 to COUNT - 1. The module that glslang makes of GLSL is left in
 * FILE.spv, and the one that we write in FILE.tree.spv.
 */
#include "glsl-lower/adapters.h"
#include "glsl-lower/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20, MOST_SAMPLES = 64, MOST_SLOTS = 4 };

typedef struct contents {
    char bytes[MOST_BYTES];
    size_t size;
} contents;

static const struct {
    const char *name;
    gll_format format;
    const char *target;
} FORMS[] = {
    {"spirv", GLL_FORMAT_SPIRV, NULL},
    {"glsl", GLL_FORMAT_GLSL, NULL},
    {"webgl2", GLL_FORMAT_GLSL, "webgl2"},
};

static gll_error error = {.size = sizeof error};

static bool gather(void *context, const void *bytes, size_t size)
{
    contents *to = context;
    if (size > MOST_BYTES - to->size)
        return false;
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    return true;
}

static FILE *open_file(const char *path, const char *suffix, const char *mode)
{
    char name[FILENAME_MAX];
    snprintf(name, sizeof name, "%s%s", path, suffix);
    FILE *file = fopen(name, mode);
    if (!file) {
        perror(name);
        exit(EXIT_FAILURE);
    }
    return file;
}

static void save(const char *path, const char *suffix, const contents *module)
{
    FILE *file = open_file(path, suffix, "wb");
    fwrite(module->bytes, 1, module->size, file);
    fclose(file);
}

/* Null after an error. GLSL is replaced by its module. */
static gll_shader *read_shader(contents *file)
{
    static contents text;
    if (gll_detect_format(file->bytes, file->size) == GLL_FORMAT_GLSL) {
        text.size = 0;
        gather(&text, file->bytes, file->size);
        file->size = 0;
        gll_glsl_source source = {text.bytes, text.size, NULL};
        gll_glsl_input input = {sizeof input, &source, 1, .stage = GLL_STAGE_FRAGMENT};
        if (gll_glsl_to_spirv(&input, gather, file, &error) != GLL_OK)
            return NULL;
    }
    gll_shader *shader = NULL;
    gll_shader_read(file->bytes, file->size, NULL, &shader, &error);
    return shader;
}

static bool print_outputs(const gll_program *program, uint32_t count)
{
    uint32_t inputs[MOST_SAMPLES][4] = {0}, others[MOST_SAMPLES] = {0};
    uint8_t outputs[sizeof inputs] = {0};
    for (uint32_t i = 0; i < count; i++)
        inputs[i][0] = i;
    gll_buffer buffers[MOST_SLOTS];
    gll_dispatch dispatch = {sizeof dispatch, buffers, .invocations = count};
    gll_slot slot = {.size = sizeof slot};
    for (uint32_t i = 0; i < MOST_SLOTS && gll_program_get_slot(program, i, &slot) == GLL_OK; i++) {
        buffers[dispatch.buffer_count++] =
            slot.kind == GLL_SLOT_INPUT    ? (gll_buffer){inputs, sizeof inputs}
            : slot.kind == GLL_SLOT_OUTPUT ? (gll_buffer){outputs, sizeof outputs}
                                           : (gll_buffer){others, sizeof others};
    }
    if (gll_program_run(program, &dispatch, &error) != GLL_OK)
        return false;
    for (size_t i = 0; i < count * sizeof inputs[0]; i++)
        printf("%02x", outputs[i]);
    return true;
}

static bool interpret(contents *file, uint32_t count)
{
    gll_options options = {sizeof options, .target = "interp"};
    gll_shader *shader = read_shader(file);
    gll_program *program = NULL;
    bool has_run = shader && gll_program_compile(shader, &options, &program, &error) == GLL_OK &&
                   print_outputs(program, count);
    gll_program_free(program);
    gll_shader_free(shader);
    return has_run;
}

static void rewrite(const char *path, uint32_t count)
{
    static contents file;
    FILE *input = open_file(path, "", "rb");
    file.size = fread(file.bytes, 1, MOST_BYTES, input);
    fclose(input);
    gll_shader *shader = read_shader(&file);
    save(path, ".spv", &file);
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) {
        gll_options options = {sizeof options, .target = FORMS[i].target};
        file.size = 0;
        bool is_written = shader && gll_shader_write(shader, &options, FORMS[i].format, gather,
                                                     &file, &error) == GLL_OK;
        if (FORMS[i].format == GLL_FORMAT_SPIRV)
            save(path, ".tree.spv", &file);
        printf("%s %s ", path, FORMS[i].name);
        puts(is_written && interpret(&file, count) ? "" : error.message);
    }
    gll_shader_free(shader);
}

int main(int argc, char **argv)
{
    unsigned long count = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (count == 0 || count > MOST_SAMPLES) {
        fputs("usage: rewritten COUNT FILE...\n", stderr);
        return EXIT_FAILURE;
    }
    for (int i = 2; i < argc; i++)
        rewrite(argv[i], (uint32_t)count);
    return EXIT_SUCCESS;
}
