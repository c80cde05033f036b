/* Turns the SPIR-V modules of one program into GLSL for WebGL2, and prints what its host must know.
 *
 *     link globe.vert.spv globe.frag.spv
 */
#include <glsl-lower/glsl-lower.h>

#include <stdio.h>

enum { MOST_STAGES = 5, MOST_BYTES = 1 << 20 };

static bool write_to_stream(void *stream, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static gll_status read_shader(const char *path, gll_shader **shader, gll_error *error)
{
    static char bytes[MOST_BYTES];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (file)
        fclose(file);
    else
        perror(path);
    return gll_shader_read(bytes, size, NULL, shader, error);
}

static gll_status link_stages(const gll_link_stage *stages, size_t count, gll_error *error)
{
    gll_options options = {.size = sizeof options, .target = "webgl2"};
    gll_link_request request = {
        .size = sizeof request,
        .stages = stages, /* each has its shader, its file's name and a stream for its output */
        .stage_count = count,
        .format = GLL_FORMAT_GLSL,
        .write = write_to_stream,
        .write_reflection = write_to_stream,
        .reflection_context = stdout,
    };
    return gll_link(&request, &options, error);
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 1 + MOST_STAGES) {
        fputs("usage: link STAGE.spv...\n", stderr);
        return 2;
    }
    gll_error error = {.size = sizeof error};
    gll_shader *shaders[MOST_STAGES] = {0};
    gll_link_stage stages[MOST_STAGES];
    gll_status status = GLL_OK;
    size_t count = 0;
    for (; count + 1 < (size_t)argc && status == GLL_OK; count++) {
        status = read_shader(argv[count + 1], &shaders[count], &error);
        stages[count] = (gll_link_stage){shaders[count], argv[count + 1], stdout};
    }
    if (status == GLL_OK)
        status = link_stages(stages, count, &error);
    if (status != GLL_OK)
        fprintf(stderr, "%s:%u: error: %s\n", error.file, error.line, error.message);
    for (size_t i = 0; i < count; i++)
        gll_shader_free(shaders[i]);
    return status != GLL_OK;
}
