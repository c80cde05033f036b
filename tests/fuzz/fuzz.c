/* Takes whatever a parser accepted on through the rest of the library. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_LIMIT = 24 << 20, BUFFER_SIZE = 100, LOOP_BUDGET = 50, MOST_STAGES = 5 };

static void require(bool holds, const char *promise, const gll_error *error)
{
    if (holds)
        return;
    fprintf(stderr, "%s: %u:%u: %s\n", promise, error->line, error->column, error->message);
    abort();
}

bool fuzz_append(void *bytes, const void *data, size_t size)
{
    fuzz_bytes *to = bytes;
    char *larger = to->size < MEMORY_LIMIT ? realloc(to->data, to->size + size + 1) : NULL;
    if (!larger)
        return false;
    memcpy(larger + to->size, data, size);
    *to = (fuzz_bytes){larger, to->size + size};
    return true;
}

bool fuzz_succeeded(gll_status status, const gll_error *error)
{
    require(status != GLL_ERROR_INTERNAL, "a self-check failed", error);
    require(status == GLL_OK || (error->status == status && *error->message),
            "an error has no cause", error);
    return status == GLL_OK;
}

static size_t sum_of(const void *data, size_t size)
{
    size_t sum = size;
    for (size_t i = 0; i < size; i++)
        sum += ((const uint8_t *)data)[i];
    return sum;
}

gll_options fuzz_options(const void *data, size_t size)
{
    static const char *const PASSES[] = {
        "",
        "ldexp,bitcount",
        "exact,-fp64",
        "exact",
        "fp64",
        "inline,propagate,cse,fold,dce",
        "int64,idiv,fold",
        "ddot,dlrp,fdiv,ddiv,exp,log,pow,sqrtabs,fma,lrp,dot,sign,round,sqrt,trig",
    };
    static const char *const TARGETS[] = {"interp", "sse2", "sse4.1", "avx2",
                                          "gfx6",   "gfx8", "gfx9"};
    size_t sum = sum_of(data, size);
    return (gll_options){
        .size = sizeof(gll_options),
        .passes = PASSES[sum % 8],
        .target = TARGETS[sum % 7],
        .flags = GLL_SELF_CHECK | (sum % 3 ? 0 : GLL_RELAXED) | (sum % 5 ? 0 : GLL_PORTABLE),
        .memory_limit = MEMORY_LIMIT,
    };
}

gll_options fuzz_driver_options(const void *data, size_t size)
{
    static const char *const DRIVERS[][2] = {
        {"webgl2", NULL}, {"gl330", NULL},     {"gl410", NULL},     {NULL, NULL},
        {NULL, "opengl"}, {NULL, "vulkan1.0"}, {NULL, "vulkan1.3"},
    };
    const char *const *driver = DRIVERS[sum_of(data, size) % 7];
    gll_options options = fuzz_options(data, size);
    options.target = driver[0];
    options.target_env = driver[1];
    options.flags = GLL_SELF_CHECK | GLL_AUTO_LOCATIONS;
    return options;
}

static bool print(const gll_shader *shader, fuzz_bytes *text)
{
    gll_error error = {.size = sizeof error};
    return fuzz_succeeded(gll_shader_write(shader, NULL, GLL_FORMAT_IR, fuzz_append, text, &error),
                          &error);
}

static void check_reads_back(const gll_shader *shader)
{
    fuzz_bytes first = {0}, second = {0};
    gll_error error = {.size = sizeof error};
    gll_shader *again = NULL;
    if (print(shader, &first)) {
        gll_status status = gll_shader_read(first.data, first.size, NULL, &again, &error);
        require(status == GLL_OK, "printed IR does not read back", &error);
        require(print(again, &second) && first.size == second.size &&
                    memcmp(first.data, second.data, first.size) == 0,
                "printed IR reads back as other bytes", &error);
    }
    gll_shader_free(again);
    free(first.data);
    free(second.data);
}

static void run(const gll_program *program)
{
    gll_program_info info = {.size = sizeof info};
    gll_program_get_info(program, &info);
    gll_buffer *buffers = calloc(info.slot_count + 1, sizeof *buffers);
    for (uint32_t i = 0; i < info.slot_count; i++) {
        buffers[i] = (gll_buffer){malloc(BUFFER_SIZE), BUFFER_SIZE};
        memset(buffers[i].data, (int)(i * 37), BUFFER_SIZE);
    }
    gll_dispatch dispatch = {
        .size = sizeof dispatch,
        .buffers = buffers,
        .buffer_count = info.slot_count,
        .invocations = 5,
        .loop_budget = LOOP_BUDGET,
    };
    gll_error error = {.size = sizeof error};
    fuzz_succeeded(gll_program_run(program, &dispatch, &error), &error);
    for (uint32_t i = 0; i < info.slot_count; i++)
        free(buffers[i].data);
    free(buffers);
}

static void exercise(gll_shader *shader, const gll_options *options)
{
    gll_error error = {.size = sizeof error};
    gll_options passes_only = *options;
    passes_only.target = NULL;
    check_reads_back(shader);
    if (!fuzz_succeeded(gll_shader_lower(shader, &passes_only, &error), &error))
        return;
    check_reads_back(shader);

    gll_options target_only = *options;
    target_only.passes = NULL;
    gll_program *program;
    if (fuzz_succeeded(gll_program_compile(shader, &target_only, &program, &error), &error))
        run(program);
    gll_program_free(program);
}

static void link_as(gll_format format, gll_shader *const *shaders, size_t count,
                    const gll_options *options)
{
    gll_link_stage stages[MOST_STAGES];
    fuzz_bytes outputs[MOST_STAGES] = {0}, reflection = {0};
    for (size_t i = 0; i < count; i++)
        stages[i] = (gll_link_stage){.shader = shaders[i], .context = &outputs[i]};
    gll_link_request request = {sizeof request, stages,      count,      format,
                                fuzz_append,    fuzz_append, &reflection};
    gll_error error = {.size = sizeof error};
    gll_status status = gll_link(&request, options, &error);
    bool is_written = fuzz_succeeded(status, &error);
    for (size_t i = 0; i < count; i++) {
        require(is_written || status == GLL_ERROR_CALLBACK || !outputs[i].size,
                "a failed link has written", &error);
        gll_shader *again = NULL;
        if (is_written && format == GLL_FORMAT_SPIRV)
            require(gll_shader_read(outputs[i].data, outputs[i].size, NULL, &again, &error) !=
                        GLL_ERROR_INVALID,
                    "written SPIR-V does not read back", &error);
        gll_shader_free(again);
        free(outputs[i].data);
    }
    free(reflection.data);
}

static void check_link(gll_shader *const *shaders, size_t count)
{
    gll_link_stage stages[MOST_STAGES];
    for (size_t i = 0; i < count; i++)
        stages[i] = (gll_link_stage){.shader = shaders[i]};
    gll_error error = {.size = sizeof error};
    fuzz_succeeded(gll_link_check(stages, count, GLL_LINK_SEPARABLE, &error), &error);
}

/* The first shaders of the input are taken as one program. One that states no stage gets one. */
static void link_first(const gll_reader *reader, const gll_options *options)
{
    gll_shader *shaders[MOST_STAGES];
    size_t count = 0;
    for (size_t i = 0; i < gll_reader_shader_count(reader) && count < MOST_STAGES; i++) {
        gll_options staged = *options;
        staged.stage = i == 0 ? GLL_STAGE_VERTEX : GLL_STAGE_FRAGMENT;
        count += gll_reader_get_shader(reader, i, &staged, &shaders[count], NULL) == GLL_OK ||
                 gll_reader_get_shader(reader, i, options, &shaders[count], NULL) == GLL_OK;
    }
    check_link(shaders, count);
    link_as(GLL_FORMAT_SPIRV, shaders, count, options);
    link_as(GLL_FORMAT_GLSL, shaders, count, options);
    for (size_t i = 0; i < count; i++)
        gll_shader_free(shaders[i]);
}

void fuzz_shaders(const void *data, size_t size)
{
    gll_options options = fuzz_options(data, size);
    gll_error error = {.size = sizeof error};
    gll_reader *reader;
    fuzz_succeeded(gll_reader_open(data, size, &reader, &error), &error);
    for (size_t i = 0; i < gll_reader_shader_count(reader); i++) {
        gll_shader *shader;
        if (fuzz_succeeded(gll_reader_get_shader(reader, i, &options, &shader, &error), &error))
            exercise(shader, &options);
        gll_shader_free(shader);
    }
    options = fuzz_driver_options(data, size);
    link_first(reader, &options);
    gll_reader_free(reader);
}
