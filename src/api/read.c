/* Reading shaders from IR text, Mesa logs and SPIR-V. */
#include "api/api.h"
#include "ir/text.h"
#include "source/layouts.h"
#include "source/polyfill/gl_targets.h"
#include "spirv/spirv.h"

#include <stdio.h>

struct gll_reader {
    gll_job *job;
    const void *bytes;
    size_t size;
    gll_format format;
    ir_text_index index;    /* for text */
    const util_map *doubts; /* about the layouts in its sources */
};

gll_format gll_detect_format(const void *bytes, size_t size)
{
    enum { SPIRV_MAGIC = 0x07230203 };
    uint32_t first_word = 0;
    if (!bytes)
        return GLL_FORMAT_IR;
    memcpy(&first_word, bytes, UTIL_MIN(size, sizeof first_word));
    if (first_word == SPIRV_MAGIC || __builtin_bswap32(first_word) == SPIRV_MAGIC)
        return GLL_FORMAT_SPIRV;
    return gll_ir_is_text(bytes, size) ? GLL_FORMAT_IR : GLL_FORMAT_GLSL;
}

void gll_api_check_input_size(gll_job *job, size_t size)
{
    if (size > GLL_MAX_INPUT_SIZE)
        gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE, "the input is larger than the limit of %zu MiB",
                 GLL_MAX_INPUT_SIZE >> 20);
}

static void find_shaders(gll_job *job, gll_reader *reader)
{
    gll_api_check_input_size(job, reader->size);
    reader->job = job;
    reader->format = gll_detect_format(reader->bytes, reader->size);
    if (reader->format == GLL_FORMAT_GLSL)
        gll_fail(job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE,
                 "the input is GLSL: turn it into SPIR-V first, with gll_glsl_to_spirv");
    if (reader->format == GLL_FORMAT_IR) {
        reader->index = gll_ir_index_text(job, reader->bytes, reader->size);
        reader->doubts = gll_find_layout_doubts(job->arena, &reader->index);
    }
}

static void open_reader(gll_job *job, void *context)
{
    gll_reader **reader = context;
    *reader = util_duplicate(job->arena, *reader, sizeof **reader);
    find_shaders(job, *reader);
}

gll_status gll_reader_open(const void *bytes, size_t size, gll_reader **reader, gll_error *error)
{
    if (reader)
        *reader = NULL;
    if (!bytes || !reader)
        return gll_api_null_argument(error, __func__);
    gll_reader *opened = &(gll_reader){.bytes = bytes, .size = size};
    gll_status status = gll_api_create(0, open_reader, &opened, error);
    if (status == GLL_OK)
        *reader = opened; /* NOLINT(clang-analyzer-core.StackAddressEscape): it has moved */
    return status;
}

size_t gll_reader_shader_count(const gll_reader *reader)
{
    return !reader ? 0 : reader->format == GLL_FORMAT_SPIRV ? 1 : reader->index.units.count;
}

bool gll_reader_get_missing(const gll_reader *reader, size_t index, gll_error *why)
{
    if (!reader || index >= reader->index.missing.count)
        return false;
    return UTIL_WRITE_SIZED(why, &reader->index.missing.items[index]);
}

void gll_reader_free(gll_reader *reader)
{
    if (reader)
        gll_job_destroy(reader->job);
}

/* 0 for a shader that is in no program, and for those that Mesa makes for itself. */
static uint32_t program_of(const ir_text_unit *unit)
{
    return unit->origin && !strcmp(unit->origin, "program") ? unit->origin_number : 0;
}

static uint32_t last_program(const ir_text_index *index)
{
    uint32_t last = 0;
    util_for_each (unit, &index->units)
        last = program_of(unit) ? program_of(unit) : last;
    return last;
}

typedef struct stage_search {
    gll_reader reader;
    uint32_t stages;
} stage_search;

static void find_stages(gll_job *job, void *context)
{
    stage_search *search = context;
    gll_reader *reader = &search->reader;
    find_shaders(job, reader);
    if (reader->format == GLL_FORMAT_SPIRV)
        search->stages = gll_spirv_stages(job, reader->bytes, reader->size);
    uint32_t program = last_program(&reader->index);
    util_for_each (unit, &reader->index.units)
        search->stages |= (uint32_t)(program_of(unit) == program) << unit->stage;
}

gll_status gll_find_stages(const void *bytes, size_t size, uint32_t *stages, gll_error *error)
{
    if (!bytes || !stages)
        return gll_api_null_argument(error, __func__);
    stage_search search = {.reader = {.bytes = bytes, .size = size}};
    gll_status status = gll_job_run_once(0, find_stages, &search, error);
    *stages = search.stages & ~(1u << GLL_STAGE_UNKNOWN);
    return status;
}

typedef struct read_request {
    gll_reader reader;
    size_t index;
    gll_options options;
    ir_shader *shader;
} read_request;

static void read_indexed(gll_job *job, void *context)
{
    read_request *request = context;
    const gll_reader *reader = &request->reader;
    if (request->index >= gll_reader_shader_count(reader))
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the input has no shader number %zu",
                 request->index);

    if (reader->format == GLL_FORMAT_SPIRV) {
        request->shader = gll_spirv_import(job, reader->bytes, reader->size, &request->options,
                                           gll_find_gl_target(request->options.target));
    } else {
        const ir_text_unit *unit = &reader->index.units.items[request->index];
        request->shader = gll_ir_parse(job, reader->index.text, unit);
        gll_mark_unknown_layouts(request->shader, &reader->doubts[unit->source]);
        gll_ir_apply_reading_options(request->shader, &request->options);
    }
    if (request->options.dialect.version)
        request->shader->dialect = request->options.dialect;
    if (request->options.flags & GLL_SELF_CHECK)
        gll_ir_validate(job, request->shader);
}

/* A log prints a shader again once it is linked, and that is the most complete. */
static bool find_last_of_stage(const ir_text_index *index, gll_stage stage, size_t *found)
{
    uint32_t program = last_program(index);
    int best = 0;
    for (size_t i = 0; stage != GLL_STAGE_UNKNOWN && i < index->units.count; i++) {
        const ir_text_unit *unit = &index->units.items[i];
        int rank = 1 + (program_of(unit) != 0) + (program_of(unit) == program);
        if (unit->stage == stage && rank >= best) {
            best = rank;
            *found = i;
        }
    }
    return best > 0;
}

static void read_only_one(gll_job *job, void *context)
{
    read_request *request = context;
    find_shaders(job, &request->reader);
    const ir_text_index *index = &request->reader.index;
    if (index->units.count > 1 &&
        !find_last_of_stage(index, request->options.stage, &request->index)) {
        bool could_choose = !request->options.stage && index->units.items[1].stage;
        gll_error error = {sizeof error, GLL_ERROR_INVALID, index->units.items[1].line,
                           .column = 1};
        snprintf(error.message, sizeof error.message,
                 "a second shader starts here, but only one can be used%s",
                 could_choose ? ": give --stage" : "");
        gll_fail_with(job, &error);
    }
    read_indexed(job, request);
}

ir_shader *gll_api_read_shader(gll_job *job, const void *bytes, size_t size,
                               const gll_options *options)
{
    read_request request = {.reader = {.bytes = bytes, .size = size}, .options = *options};
    read_only_one(job, &request);
    return request.shader;
}

static gll_status finish(read_request *request, util_work_fn *read, gll_shader **shader,
                         gll_error *error)
{
    gll_status status = gll_api_create(request->options.memory_limit, read, request, error);
    if (status == GLL_OK)
        *shader = request->shader;
    return status;
}

gll_status gll_reader_get_shader(const gll_reader *reader, size_t index, const gll_options *options,
                                 gll_shader **shader, gll_error *error)
{
    if (shader)
        *shader = NULL;
    if (!reader || !shader)
        return gll_api_null_argument(error, __func__);
    read_request request = {.reader = *reader, .index = index};
    if (!gll_api_read_options(&request.options, options, error))
        return GLL_ERROR_ARGUMENT;
    return finish(&request, read_indexed, shader, error);
}

gll_status gll_shader_read(const void *bytes, size_t size, const gll_options *options,
                           gll_shader **shader, gll_error *error)
{
    if (shader)
        *shader = NULL;
    if (!bytes || !shader)
        return gll_api_null_argument(error, __func__);
    read_request request = {.reader = {.bytes = bytes, .size = size}};
    if (!gll_api_read_options(&request.options, options, error))
        return GLL_ERROR_ARGUMENT;
    return finish(&request, read_only_one, shader, error);
}
