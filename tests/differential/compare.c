/* Compiles a shader twice, runs both programs and compares their memory. */
#include "compare.h"

#include "glsl-lower/simulator.h"
#include "memory.h"
#include "route.h"
#include "textures.h"
#include "util/text.h"

#include <math.h>
#include <stdio.h>

/* Far more than a random shader needs, and soon spent by one that was compiled wrongly. */
enum { LOOP_BUDGET = 1000000 };

typedef enum side { REFERENCE, CANDIDATE, SIDES } side;

typedef struct comparison {
    gll_job *job;
    const char *text;
    const candidate *tested;
    gll_shader *shaders[SIDES];
    gll_program *programs[SIDES];
    shader_memory memories[SIDES];
    gll_dispatch dispatch;
    verdict_kind on_failure;
} comparison;

static void check(const comparison *c, gll_status status, const gll_error *error)
{
    if (status != GLL_OK)
        gll_fail_with(c->job, error);
}

static const char *with_planted_fault(const comparison *c)
{
    const char *old = c->tested->replaced, *rest = c->text;
    util_text out = {.arena = c->job->arena};
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old)) {
        util_put_bytes(&out, rest, (size_t)(found - rest));
        util_put(&out, c->tested->replacement);
    }
    util_put(&out, rest);
    return gll_text_string(&out);
}

static void compile(comparison *c, side which, const gll_options *options)
{
    gll_error error = {.size = sizeof error};
    const char *text = which == CANDIDATE && c->tested->replaced ? with_planted_fault(c) : c->text;
    gll_options compiling = *options;
    textures_choose_states(c->job->arena, c->text, &compiling);
    if (which == CANDIDATE && c->tested->route) {
        util_text module = route_follow(c->job, c->tested->route, text, options);
        check(c, gll_shader_read(module.bytes, module.size, NULL, &c->shaders[which], &error),
              &error);
        compiling.passes = NULL;
    } else if (which == REFERENCE || text != c->text) {
        check(c, gll_shader_read(text, strlen(text), NULL, &c->shaders[which], &error), &error);
    }
    const gll_shader *shader = c->shaders[which] ? c->shaders[which] : c->shaders[REFERENCE];
    check(c, gll_program_compile(shader, &compiling, &c->programs[which], &error), &error);
}

static gll_dispatch choose_dispatch(const comparison *c)
{
    gll_program_info info = {.size = sizeof info};
    gll_program_get_info(c->programs[REFERENCE], &info);
    gll_dispatch dispatch = {sizeof dispatch, .loop_budget = LOOP_BUDGET};
    if (info.stage != GLL_STAGE_COMPUTE) {
        dispatch.invocations = FRAGMENTS;
        return dispatch;
    }
    for (size_t i = 0; i < UTIL_COUNT(GRID_SHAPES); i++) {
        if (memcmp(GRID_SHAPES[i].group_size, info.group_size, sizeof info.group_size) == 0) {
            memcpy(dispatch.groups, GRID_SHAPES[i].groups, sizeof dispatch.groups);
            return dispatch;
        }
    }
    gll_fail(c->job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "no random shader has this work group");
}

static void run(comparison *c, side which, bool on_simulator)
{
    gll_error error = {.size = sizeof error};
    shader_memory bound = c->memories[which];
    const char *passes = which == CANDIDATE && !c->tested->route ? c->tested->options.passes : NULL;
    bool is_widened = passes && (strstr(passes, "int16") || strstr(passes, "fp16"));
    if (which == CANDIDATE && c->tested->route)
        bound = memory_view(c->job, &bound, c->programs[which]);
    else if (is_widened)
        bound = memory_widened(c->job->arena, &bound, c->programs[which]);
    gll_dispatch dispatch = c->dispatch;
    dispatch.buffers = bound.buffers;
    dispatch.buffer_count = bound.slot_count;
    check(
        c,
        (on_simulator ? gll_simulator_run : gll_program_run)(c->programs[which], &dispatch, &error),
        &error);
    if (is_widened)
        memory_convert(c->job->arena, &c->memories[which], &bound, GLL_SLOT_OUTPUT);
    memory_normalise(&c->memories[which]);
}

/* Makes each estimate that will do equal to the reference. */
static void accept_estimates(const gll_buffer *reference, const gll_buffer *found, bool is_exact)
{
    const double *wanted = reference->data;
    double *values = found->data;
    for (size_t i = 0; i + 4 <= found->size / sizeof *values; i += 4) {
        double bound = wanted[i + 1] * fabs(wanted[i]) + wanted[i + 2];
        if (isfinite(wanted[i]) ? !is_exact && fabs(values[i] - wanted[i]) <= bound
                                : isnan(wanted[i]) && isnan(values[i]))
            values[i] = wanted[i];
    }
}

static void compare_buffer(const comparison *c, uint32_t index, bool is_exact)
{
    gll_slot slot = memory_slot(&c->memories[REFERENCE], index);
    const gll_buffer *reference = &c->memories[REFERENCE].buffers[index];
    const gll_buffer *found = &c->memories[CANDIDATE].buffers[index];
    if (slot_is_named(&slot, "estimates"))
        accept_estimates(reference, found, is_exact);
    if (memcmp(reference->data, found->data, found->size) == 0)
        return;

    uint32_t wanted = 0, got = 0;
    size_t offset = 0;
    for (; wanted == got; offset += 4) {
        size_t length = UTIL_MIN(found->size - offset, 4);
        memcpy(&wanted, (char *)reference->data + offset, length);
        memcpy(&got, (char *)found->data + offset, length);
    }
    gll_fail(c->job, GLL_ERROR_INTERNAL, GLL_NOWHERE, "word %zu of '%s' is 0x%08x, not 0x%08x",
             offset / 4 - 1, slot.name ? slot.name : "", got, wanted);
}

static bool gather(void *text, const void *bytes, size_t size)
{
    util_put_bytes(text, bytes, size);
    return true;
}

static util_text lowered_text(comparison *c, const char *text, size_t size)
{
    util_text out = {.arena = c->job->arena};
    gll_error error = {.size = sizeof error};
    check(c, gll_translate(text, size, &c->tested->options, GLL_FORMAT_IR, gather, &out, &error),
          &error);
    return out;
}

/* The lowered shader reads back, and lowering it again changes nothing. */
static void check_second_run(comparison *c)
{
    util_text first = lowered_text(c, c->text, strlen(c->text));
    util_text second = lowered_text(c, first.bytes, first.size);
    if (strcmp(gll_text_string(&first), gll_text_string(&second)) != 0)
        gll_fail(c->job, GLL_ERROR_INTERNAL, GLL_NOWHERE, "a second run changes the shader");
}

static uint32_t subgroup_size_of(const comparison *c, const char *target)
{
    static const char EMPTY[] = "((function main (signature void (parameters) ((return)))))";
    gll_error error = {.size = sizeof error};
    gll_options options = {sizeof options, .target = target};
    gll_program_info info = {.size = sizeof info};
    gll_shader *shader = NULL;
    gll_program *program = NULL;
    check(c, gll_shader_read(EMPTY, strlen(EMPTY), NULL, &shader, &error), &error);
    check(c, gll_program_compile(shader, &options, &program, &error), &error);
    gll_program_get_info(program, &info);
    gll_program_free(program);
    gll_shader_free(shader);
    return info.subgroup_size;
}

static void compare(gll_job *job, void *context)
{
    comparison *c = context;
    const gll_options *options = &c->tested->options;
    c->job = job;
    c->on_failure = VERDICT_NO_REFERENCE;
    gll_options plain = {sizeof plain, .target = "interp",
                         .subgroup_size = subgroup_size_of(c, options->target)};
    compile(c, REFERENCE, &plain);
    c->dispatch = choose_dispatch(c);
    c->memories[REFERENCE] = memory_create(job->arena, c->programs[REFERENCE]);
    c->memories[CANDIDATE] = memory_copy(job->arena, &c->memories[REFERENCE]);
    run(c, REFERENCE, false);

    bool is_only_lowered = strcmp(options->target, "interp") == 0 && !c->tested->route;
    c->on_failure = VERDICT_REFUSED;
    compile(c, CANDIDATE, options);
    run(c, CANDIDATE, strncmp(options->target, "gfx", 3) == 0);
    if (is_only_lowered)
        check_second_run(c);

    c->on_failure = VERDICT_DIFFERS;
    for (uint32_t i = 0; i < c->memories[REFERENCE].slot_count; i++)
        compare_buffer(c, i, is_only_lowered);
}

verdict compare_with_interpreter(const char *text, const candidate *tested)
{
    comparison c = {.text = text, .tested = tested};
    gll_error error = {.size = sizeof error};
    verdict result = {VERDICT_AGREES, ""};
    if (gll_job_run_once(0, compare, &c, &error) != GLL_OK) {
        result.kind = c.on_failure;
        snprintf(result.detail, sizeof result.detail, "%s", error.message);
    }
    for (side which = REFERENCE; which < SIDES; which++) {
        gll_program_free(c.programs[which]);
        gll_shader_free(c.shaders[which]);
    }
    return result;
}
