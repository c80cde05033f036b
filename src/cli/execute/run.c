/* glsl-lower run: one dispatch of a shader on the data that the command line gives. */
#include "cli/commands.h"
#include "cli/execute/data.h"
#include "cli/execute/primitives.h"
#include "cli/execute/textures.h"
#include "cli/message.h"
#include "cli/workers.h"
#include "pipeline/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Enough pieces that threads end together even where the cost of groups is uneven. */
enum { PIECES_FOR_EACH_THREAD = 16 };

enum { DEFAULT_PATCH_SIZE = 3 }; /* as in GL */

typedef struct save {
    data_target target;
    cli_output *output;
} save;

typedef struct run {
    const cli_arguments *arguments;
    stage stage;
    cli_stats stats;
    gll_dispatch dispatch;
    uint32_t width; /* invocations along x */
    uint64_t group_count;
    save *saves;

    uint64_t groups_in_piece;
    atomic_bool has_failed;
    gll_error error;
} run;

/* ---- Before the dispatch ---- */

static int refuse_count(void)
{
    return cli_error(CLI_WRONG_CALL, "too many invocations: the limits are 2^32 along an axis, "
                                     "and 2 GiB for each input or output");
}

/* --count gives the primitives, or the points of one patch's domain. */
static int plan_primitives(run *r)
{
    const cli_arguments *arguments = r->arguments;
    const gll_program_info *info = &r->stage.info;
    if (arguments->groups[0] > 0)
        return cli_error(CLI_WRONG_CALL, "--groups: a shader that reads primitives takes --count");
    uint64_t width = arguments->has_count ? arguments->count : 1;
    width *= info->primitive_invocations ? info->primitive_invocations : 1;
    uint32_t patch_size = arguments->patch_size ? arguments->patch_size : DEFAULT_PATCH_SIZE;
    if (width > INT32_MAX || !primitives_lay_out(&r->stage, (uint32_t)width, patch_size))
        return refuse_count();
    r->dispatch.invocations = r->width = (uint32_t)width;
    r->group_count = r->dispatch.groups[0] =
        (r->width + info->group_size[0] - 1) / info->group_size[0];
    return CLI_SUCCESS;
}

static int plan_grid(run *r)
{
    const cli_arguments *arguments = r->arguments;
    uint32_t group_width = r->stage.info.group_size[0];
    uint64_t fewest = r->stage.info.works_together ? group_width : 1;
    uint64_t width = arguments->has_count ? arguments->count : fewest;
    uint32_t *groups = r->dispatch.groups;
    if (arguments->groups[0] > 0) {
        memcpy(groups, arguments->groups, sizeof r->dispatch.groups);
        uint64_t whole = (uint64_t)groups[0] * group_width;
        if (arguments->has_count && width > whole)
            return cli_error(CLI_WRONG_CALL,
                             "--count is %u, but --groups has only %u invocations along x",
                             arguments->count, (uint32_t)whole);
        width = arguments->has_count ? width : whole;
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
        return refuse_count();
    r->dispatch.invocations = r->width = (uint32_t)width;
    stage_reserve(&r->stage, r->width);
    return CLI_SUCCESS;
}

static void number_vertices(run *r)
{
    const gll_variable *index = stage_find_built_in(&r->stage, STAGE_INPUTS, GLL_BUILT_IN_VertexID);
    if (!index)
        index = stage_find_built_in(&r->stage, STAGE_INPUTS, GLL_BUILT_IN_VertexIndex);
    for (uint32_t i = 0; index && i < r->width; i++)
        stage_put(&r->stage, index, i, &(double){i}, 1);
}

/* Helpers fill the last quad, and each has the inputs of a neighbour. So a lone invocation's
 * derivatives are 0, and its lookups read the first level. */
static void complete_quad(run *r)
{
    stage *s = &r->stage;
    if (s->info.stage != GLL_STAGE_FRAGMENT || !s->info.uses_quads)
        return;
    r->dispatch.invocations = (r->width + 3) / 4 * 4;
    stage_reserve(s, r->dispatch.invocations);
    const gll_variable *helper =
        stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_HelperInvocation);
    for (size_t i = r->width; i < r->dispatch.invocations; i++) {
        size_t neighbour = i % 4 == 1 ? i - 1 : i - 2;
        for (uint32_t slot = 0; slot < s->info.slot_count; slot++) {
            char *values = s->buffers[slot].data;
            size_t stride = s->slots[slot].stride;
            if (stage_slot_is(s, slot, STAGE_INPUTS))
                memcpy(values + i * stride, values + neighbour * stride, stride);
        }
        stage_put(s, helper, i, &(double){1}, 1);
    }
}

static int plan_saves(run *r)
{
    const cli_list *assignments = &r->arguments->saves;
    int status = CLI_SUCCESS;
    for (size_t i = 0; i < assignments->count && status == CLI_SUCCESS; i++) {
        save *each = &r->saves[i];
        status = data_find(&r->stage, STAGE_MEMORY | (STAGE_PER_INVOCATION & ~STAGE_INPUTS),
                           "--save", assignments->items[i], &each->target);
        if (status == CLI_SUCCESS)
            status = cli_output_plan(each->target.value, assignments->items[i], &each->output);
    }
    return status;
}

static int prepare(run *r)
{
    gll_stage kind = r->stage.info.stage;
    if (r->arguments->patch_size && kind != GLL_STAGE_TESS_CONTROL &&
        kind != GLL_STAGE_TESS_EVALUATION)
        return cli_error(CLI_WRONG_CALL,
                         "--patch-size has no effect without a tessellation shader");
    int status = primitives_are_read(&r->stage) ? plan_primitives(r) : plan_grid(r);
    if (status != CLI_SUCCESS)
        return status;
    number_vertices(r);
    status = data_fill(r->arguments, &r->stage, r->width, NULL);
    complete_quad(r);

    cli_output *printed;
    if (status == CLI_SUCCESS)
        status = cli_output_plan(NULL, "the printed results", &printed);
    return status == CLI_SUCCESS ? plan_saves(r) : status;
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

static bool dispatch(run *r)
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
        if (r->arguments->repeat > 1)
            stage_start_round(&r->stage, round);
        double start = cli_now_us();
        cli_for_each(threads, (size_t)pieces, NULL, run_piece, r);
        cli_keep_best(&r->stats.ns_per_invocation,
                      (cli_now_us() - start) * 1e3 / (rows * r->width));
    }
    return !r->has_failed;
}

/* ---- After it ---- */

static bool is_saved(const run *r, uint32_t slot, const gll_variable *variable)
{
    for (size_t i = 0; i < r->arguments->saves.count; i++) {
        const data_target *saved = &r->saves[i].target;
        if (saved->slot == slot &&
            (!stage_slot_is(&r->stage, slot, STAGE_OUTPUTS) ||
             (variable >= saved->variables && variable < saved->variables + saved->variable_count)))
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
    primitives_print_emitted(s);
}

static int run_stage(run *r, const cli_input *input)
{
    int status = prepare(r);
    if (status != CLI_SUCCESS)
        return status;
    data_warn_of_empty_buffers(&r->stage, input);
    if (!dispatch(r))
        return cli_report(input, &r->error);
    primitives_close_gaps(&r->stage);

    for (size_t i = 0; i < r->arguments->saves.count && status == CLI_SUCCESS; i++)
        status = data_save(&r->stage, &r->saves[i].target, r->width, r->saves[i].output);
    if (status == CLI_SUCCESS)
        status = cli_publish_outputs();
    if (status == CLI_SUCCESS)
        print_unsaved(r);
    if (r->arguments->stats)
        cli_print_stats(input, &r->stats);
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

    run r = {arguments, .saves = must_allocate(arguments->saves.count, sizeof *r.saves)};
    int status = textures_compile_input(arguments, &input, &r.stage, &r.stats);
    if (status == CLI_SUCCESS)
        status = run_stage(&r, &input);
    stage_close(&r.stage);
    free(r.saves);
    cli_input_free(&input);
    return status;
}
