/* Takes whatever a parser accepted on through the rest of the library. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_LIMIT = 24 << 20, BUFFER_SIZE = 100, LOOP_BUDGET = 50 };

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

gll_options fuzz_options(const void *data, size_t size)
{
    static const char *const PASSES[] = {
        "",     "ldexp,bitcount",  "exact,-fp64",     "exact",
        "fp64", "inline,fold,dce", "int64,idiv,fold", "ddot,dlrp,fdiv,ddiv,exp,log,pow,sqrtabs",
    };
    static const char *const TARGETS[] = {"interp", "sse2", "sse4.1", "avx2",
                                          "gfx6",   "gfx8", "gfx9"};
    size_t sum = size;
    for (size_t i = 0; i < size; i++)
        sum += ((const uint8_t *)data)[i];
    return (gll_options){
        .size = sizeof(gll_options),
        .passes = PASSES[sum % 8],
        .target = TARGETS[sum % 7],
        .flags = GLL_SELF_CHECK | (sum % 3 ? 0 : GLL_RELAXED) | (sum % 5 ? 0 : GLL_PORTABLE),
        .memory_limit = MEMORY_LIMIT,
    };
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
    gll_reader_free(reader);
}
