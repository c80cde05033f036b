/* glsl-lower run: one dispatch of a shader on the data that the command line gives. */
#include "cli/execute/data.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Enough pieces that threads end together even where the cost of groups is uneven. */
enum { PIECES_FOR_EACH_THREAD = 16 };

typedef struct run {
    const cli_arguments *arguments;
    stage stage;
    gll_dispatch dispatch;
    uint32_t width; /* invocations along x */
    uint64_t group_count;
    char **before; /* by slot: what a buffer that the shader may write held at first, or null */
    data_target *saves;

    uint64_t groups_in_piece;
    atomic_bool has_failed;
    gll_error error;
} run;

/* ---- Before the dispatch ---- */

static int plan_grid(run *r)
{
    const cli_arguments *arguments = r->arguments;
    uint32_t group_width = r->stage.info.group_size[0];
    uint64_t width = arguments->has_count ? arguments->count : 1;
    uint32_t *groups = r->dispatch.groups;
    if (arguments->groups[0] > 0) {
        memcpy(groups, arguments->groups, sizeof r->dispatch.groups);
        uint64_t whole = (uint64_t)groups[0] * group_width;
        width = arguments->has_count && width < whole ? width : whole;
    } else {
        groups[0] = (uint32_t)((width + group_width - 1) / group_width);
    }

    r->group_count = groups[0];
    bool is_too_large = (uint64_t)groups[0] * group_width > UINT32_MAX;
    for (unsigned axis = 1; axis < 3; axis++)
        is_too_large |= __builtin_mul_overflow(r->group_count, groups[axis] ? groups[axis] : 1,
                                               &r->group_count);
    for (uint32_t i = 0; i < r->stage.info.slot_count; i++)
        is_too_large |= stage_slot_is(&r->stage, i, STAGE_PER_INVOCATION) &&
                        width * r->stage.slots[i].stride > INT32_MAX;
    if (is_too_large)
        return cli_error(CLI_WRONG_CALL, "too many invocations: the limits are 2^32 along an axis, "
                                         "and 2 GiB for each input or output");
    r->dispatch.invocations = r->width = (uint32_t)width;
    return CLI_SUCCESS;
}

static void number_vertices(run *r)
{
    const gll_variable *index = stage_find(&r->stage, STAGE_INPUTS, "gl_VertexID");
    if (!index)
        index = stage_find(&r->stage, STAGE_INPUTS, "gl_VertexIndex");
    for (uint32_t i = 0; index && i < r->width; i++)
        stage_put(&r->stage, index, i, &(double){i}, 1);
}

static int fill_buffers(run *r)
{
    const cli_arguments *a = r->arguments;
    stage *s = &r->stage;
    int status = CLI_SUCCESS;
    stage_reserve(s, r->width);
    number_vertices(r);
    for (size_t i = 0; i < a->sizes.count && status == CLI_SUCCESS; i++)
        status = data_size(s, a->sizes.items[i]);
    for (size_t i = 0; i < a->loads.count && status == CLI_SUCCESS; i++)
        status = data_load(s, a->loads.items[i], r->width);
    for (size_t i = 0; i < a->sets.count && status == CLI_SUCCESS; i++)
        status = data_set(s, a->sets.items[i], r->width, &(data_target){0});
    for (size_t i = 0; i < a->saves.count && status == CLI_SUCCESS; i++)
        status = data_find(s, STAGE_MEMORY | (STAGE_PER_INVOCATION & ~STAGE_INPUTS), "--save",
                           a->saves.items[i], &r->saves[i]);
    return status;
}

static void warn_of_empty_buffers(const run *r, const cli_input *input)
{
    const stage *s = &r->stage;
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        const gll_slot *slot = &s->slots[i];
        if (!stage_slot_is(s, i, STAGE_MEMORY) || slot->stride == 0 ||
            s->buffers[i].size > slot->bytes)
            continue;
        gll_error warning = {.size = sizeof warning};
        snprintf(warning.message, sizeof warning.message,
                 "'%s' has no elements; --load or --size gives it some", slot->name);
        cli_warn(input, &warning);
    }
}

/* Each round of --repeat starts from the same contents. */
static void remember_buffers(run *r)
{
    const stage *s = &r->stage;
    for (uint32_t i = 0; r->arguments->repeat > 1 && i < s->info.slot_count; i++) {
        gll_buffer buffer = s->buffers[i];
        if (stage_slot_is(s, i, STAGE_MEMORY) && s->slots[i].is_written)
            r->before[i] = memcpy(cli_allocate(buffer.size, 1), buffer.data, buffer.size);
    }
}

static void restore_buffers(run *r)
{
    for (uint32_t i = 0; i < r->stage.info.slot_count; i++)
        if (r->before[i])
            memcpy(r->stage.buffers[i].data, r->before[i], r->stage.buffers[i].size);
}

/* ---- The dispatch ---- */

static void run_piece(void *context, size_t index)
{
    run *r = context;
    if (r->has_failed)
        return;
    gll_dispatch piece = r->dispatch;
    piece.first_group = index * r->groups_in_piece;
    uint64_t left = r->group_count - piece.first_group;
    piece.group_count = left < r->groups_in_piece ? left : r->groups_in_piece;

    gll_error error = {.size = sizeof error};
    if (stage_run(&r->stage, piece, &error) != GLL_OK && !atomic_exchange(&r->has_failed, true))
        r->error = error;
}

static bool dispatch(run *r, cli_stats *stats)
{
    if (r->width == 0)
        return true;
    uint32_t threads = r->arguments->threads;
    uint64_t pieces = threads == 1 ? 1 : (uint64_t)threads * PIECES_FOR_EACH_THREAD;
    r->groups_in_piece = (r->group_count - 1) / pieces + 1;
    pieces = (r->group_count - 1) / r->groups_in_piece + 1;

    const uint32_t *size = r->stage.info.group_size;
    double rows = (double)r->group_count / r->dispatch.groups[0] * size[1] * size[2];
    for (uint32_t round = 0; round < r->arguments->repeat && !r->has_failed; round++) {
        if (round > 0)
            restore_buffers(r);
        double start = cli_now_us();
        cli_for_each(threads, (size_t)pieces, NULL, run_piece, r);
        cli_keep_best(&stats->ns_per_invocation, (cli_now_us() - start) * 1e3 / (rows * r->width));
    }
    return !r->has_failed;
}

/* ---- After it ---- */

static bool is_saved(const run *r, uint32_t slot, const gll_variable *variable)
{
    for (size_t i = 0; i < r->arguments->saves.count; i++) {
        const data_target *save = &r->saves[i];
        if (save->slot == slot &&
            (!stage_slot_is(&r->stage, slot, STAGE_OUTPUTS) ||
             (variable >= save->variables && variable < save->variables + save->variable_count)))
            return true;
    }
    return false;
}

static void print_unsaved(const run *r)
{
    const stage *s = &r->stage;
    for (uint32_t i = 0; i < s->info.variable_count; i++) {
        const gll_variable *variable = &s->variables[i];
        if (s->slots[variable->slot].is_written && !is_saved(r, variable->slot, variable))
            data_print(s, variable, r->width);
    }
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        gll_variable flags = {.name = s->slots[i].name,
                              .slot = i,
                              .scalar = GLL_UINT,
                              .rows = 1,
                              .columns = 1,
                              .length = 1};
        if (s->slots[i].kind == GLL_SLOT_DISCARDED && !is_saved(r, i, NULL))
            data_print(s, &flags, r->width);
    }
}

static int run_stage(run *r, const cli_input *input, cli_stats *stats)
{
    int status = plan_grid(r);
    if (status == CLI_SUCCESS)
        status = fill_buffers(r);
    if (status != CLI_SUCCESS)
        return status;
    warn_of_empty_buffers(r, input);
    remember_buffers(r);
    if (!dispatch(r, stats))
        return cli_report(input, &r->error);

    for (size_t i = 0; i < r->arguments->saves.count && status == CLI_SUCCESS; i++)
        status = data_save(&r->stage, &r->saves[i], r->width);
    if (status == CLI_SUCCESS)
        print_unsaved(r);
    if (r->arguments->stats)
        cli_print_stats(input, stats);
    return status;
}

static int run_program(const cli_arguments *arguments, gll_program *program, const cli_input *input,
                       cli_stats *stats)
{
    run r = {.arguments = arguments};
    stage_open(&r.stage, program, arguments);
    r.before = cli_allocate(r.stage.info.slot_count, sizeof *r.before);
    r.saves = cli_allocate(arguments->saves.count, sizeof *r.saves);
    int status = run_stage(&r, input, stats);
    for (uint32_t i = 0; i < r.stage.info.slot_count; i++)
        free(r.before[i]);
    free(r.before);
    free(r.saves);
    stage_close(&r.stage);
    return status;
}

int cli_run(const cli_arguments *arguments)
{
    if (arguments->inputs.count != 1)
        return cli_error(CLI_WRONG_CALL, "run: expected one input, found %zu",
                         arguments->inputs.count);
    cli_input input;
    if (!cli_read(arguments->inputs.items[0], GLL_MAX_INPUT_SIZE, &input))
        return CLI_BAD_INPUT;

    gll_program *program;
    cli_stats stats = {0};
    int status = cli_compile(arguments, &input, &program, &stats);
    if (status == CLI_SUCCESS)
        status = run_program(arguments, program, &input, &stats);
    cli_input_free(&input);
    return status;
}
