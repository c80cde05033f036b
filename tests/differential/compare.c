/* Compiles, fills buffers by reflection, runs and compares. */
#include "compare.h"

#include "generate.h"
#include "glsl-lower/simulator.h"
#include "numbers.h"
#include "util/number.h"

#include <math.h>
#include <stdio.h>

/* Neither fills a whole number of vectors, and some reads pass the end of an unsized source. */
enum { FEWEST_INVOCATIONS = 69, UNSIZED_SOURCE_LENGTH = 131 };

/* Two programs with the same slots, and the memory of each. */
typedef struct comparison {
    gll_job *job;
    const char *text;
    size_t size;
    const gll_options *options;
    gll_shader *shader;
    gll_program *programs[2];
    gll_buffer *buffers[2];
    gll_program_info info;
    uint32_t invocations;
    verdict_kind on_failure;
} comparison;

static void check(const comparison *c, gll_status status, const gll_error *error)
{
    if (status != GLL_OK)
        gll_fail_with(c->job, error);
}

static gll_slot slot_at(const comparison *c, uint32_t index)
{
    gll_slot slot = {.size = sizeof slot};
    gll_program_get_slot(c->programs[0], index, &slot);
    return slot;
}

static bool is_per_invocation(const gll_slot *slot)
{
    return slot->kind >= GLL_SLOT_INPUT;
}

static bool is_named(const gll_slot *slot, const char *name)
{
    return slot->name && strcmp(slot->name, name) == 0;
}

static size_t buffer_size(const comparison *c, const gll_slot *slot)
{
    if (is_per_invocation(slot))
        return (size_t)slot->stride * c->invocations;
    if (!slot->is_written)
        return slot->bytes + (size_t)slot->stride * UNSIZED_SOURCE_LENGTH;
    size_t count = is_named(slot, "estimates") ? ESTIMATES : OBSERVED_WORDS;
    return slot->bytes + slot->stride * count * MOST_INVOCATIONS;
}

typedef void scalar_visitor(void *context, ir_base base, uint8_t *bytes);

/* Leaves out the unsized arrays of results. */
static void visit_scalars(const comparison *c, const gll_variable *variable,
                          const gll_buffer *buffers, scalar_visitor *visit, void *context)
{
    gll_slot slot = slot_at(c, variable->slot);
    size_t count = is_per_invocation(&slot) ? c->invocations : variable->length;
    if (count == 0 && !slot.is_written)
        count = UNSIZED_SOURCE_LENGTH;
    size_t stride = is_per_invocation(&slot) ? slot.stride : variable->array_stride;
    for (size_t element = 0; element < count; element++) {
        uint8_t *bytes =
            (uint8_t *)buffers[variable->slot].data + variable->offset + element * stride;
        for (size_t column = 0; column < variable->columns; column++) {
            for (size_t row = 0; row < variable->rows; row++)
                visit(context, (ir_base)variable->scalar,
                      bytes + column * variable->column_stride + row * variable->row_stride);
        }
    }
}

static void write_random(void *source, ir_base base, uint8_t *bytes)
{
    uint64_t bits = random_scalar(source, base);
    memcpy(bytes, &bits, ir_bit_width(base) / 8);
}

static void write_count(void *count, ir_base base, uint8_t *bytes)
{
    memcpy(bytes, count, ir_bit_width(base) / 8);
    ++*(uint32_t *)count;
}

/* Any NaN stands for any other. */
static void unify_nan(void *context, ir_base base, uint8_t *bytes)
{
    uint64_t bits = 0;
    unsigned width = ir_bit_width(base);
    (void)context;
    memcpy(&bits, bytes, width / 8);
    if (ir_is_float(base) && isnan(util_float_value(bits, width)))
        memset(bytes, 0xff, width / 8);
}

static void fill_buffers(comparison *c)
{
    util_arena *arena = c->job->arena;
    c->buffers[0] = UTIL_NEW_ARRAY(arena, gll_buffer, c->info.slot_count);
    c->buffers[1] = UTIL_NEW_ARRAY(arena, gll_buffer, c->info.slot_count);
    for (uint32_t i = 0; i < c->info.slot_count; i++) {
        gll_slot slot = slot_at(c, i);
        size_t size = buffer_size(c, &slot);
        c->buffers[0][i] = (gll_buffer){util_allocate(arena, size), size};
    }
    for (uint32_t i = 0; i < c->info.variable_count; i++) {
        gll_variable variable = {.size = sizeof variable};
        gll_program_get_variable(c->programs[0], i, &variable);
        random_source source = {0};
        for (const char *letter = variable.name; *letter; letter++)
            source.state = source.state * 131 + (uint8_t)*letter;
        if (strcmp(variable.name, "invocation") == 0)
            visit_scalars(c, &variable, c->buffers[0], write_count, &(uint32_t){0});
        else
            visit_scalars(c, &variable, c->buffers[0], write_random, &source);
    }
    for (uint32_t i = 0; i < c->info.slot_count; i++) {
        gll_buffer first = c->buffers[0][i];
        c->buffers[1][i] = (gll_buffer){util_duplicate(arena, first.data, first.size), first.size};
    }
}

/* What a discarded invocation leaves in its outputs is unspecified. */
static void clear_discarded_outputs(const comparison *c, const gll_buffer *buffers,
                                    const uint32_t *discarded)
{
    for (uint32_t i = 0; i < c->info.slot_count; i++) {
        gll_slot slot = slot_at(c, i);
        for (size_t lane = 0; slot.kind == GLL_SLOT_OUTPUT && lane < c->invocations; lane++) {
            if (discarded[lane])
                memset((char *)buffers[i].data + lane * slot.stride, 0, slot.stride);
        }
    }
}

static void run(const comparison *c, unsigned side, bool on_simulator)
{
    const gll_buffer *buffers = c->buffers[side];
    gll_error error = {.size = sizeof error};
    gll_dispatch dispatch = {sizeof dispatch, buffers, c->info.slot_count,
                             .invocations = c->invocations};
    check(
        c,
        (on_simulator ? gll_simulator_run : gll_program_run)(c->programs[side], &dispatch, &error),
        &error);

    for (uint32_t i = 0; i < c->info.variable_count; i++) {
        gll_variable variable = {.size = sizeof variable};
        gll_program_get_variable(c->programs[0], i, &variable);
        if (ir_is_float((ir_base)variable.scalar) && slot_at(c, variable.slot).is_written)
            visit_scalars(c, &variable, buffers, unify_nan, NULL);
    }
    for (uint32_t i = 0; i < c->info.slot_count; i++) {
        if (slot_at(c, i).kind == GLL_SLOT_DISCARDED)
            clear_discarded_outputs(c, buffers, buffers[i].data);
    }
}

/* Makes each estimate that is within its bounds equal to the reference. */
static void accept_estimates(const gll_buffer *reference, const gll_buffer *found)
{
    const double *wanted = reference->data;
    double *values = found->data;
    for (size_t i = 0; i + 4 <= found->size / sizeof *values; i += 4) {
        if (fabs(values[i] - wanted[i]) <= wanted[i + 1] * fabs(wanted[i]) + wanted[i + 2])
            values[i] = wanted[i];
    }
}

static void compare_buffer(const comparison *c, uint32_t index, bool is_exact)
{
    gll_slot slot = slot_at(c, index);
    const gll_buffer *reference = &c->buffers[0][index], *found = &c->buffers[1][index];
    if (!is_exact && is_named(&slot, "estimates"))
        accept_estimates(reference, found);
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
    check(c, gll_translate(text, size, c->options, GLL_FORMAT_IR, gather, &out, &error), &error);
    return out;
}

/* The lowered shader reads back, and lowering it again changes nothing. */
static void check_second_run(comparison *c)
{
    util_text first = lowered_text(c, c->text, c->size);
    util_text second = lowered_text(c, first.bytes, first.size);
    if (strcmp(gll_text_string(&first), gll_text_string(&second)) != 0)
        gll_fail(c->job, GLL_ERROR_INTERNAL, GLL_NOWHERE, "a second run changes the shader");
}

static void compare(gll_job *job, void *context)
{
    comparison *c = context;
    gll_error error = {.size = sizeof error};
    const gll_options plain = {sizeof plain, .target = "interp"};
    c->job = job;
    c->on_failure = VERDICT_NO_REFERENCE;
    check(c, gll_shader_read(c->text, c->size, NULL, &c->shader, &error), &error);
    check(c, gll_program_compile(c->shader, &plain, &c->programs[0], &error), &error);
    c->info.size = sizeof c->info;
    gll_program_get_info(c->programs[0], &c->info);
    uint32_t group = c->info.stage == GLL_STAGE_COMPUTE ? c->info.group_size[0] : 1;
    c->invocations = (FEWEST_INVOCATIONS + group - 1) / group * group;
    fill_buffers(c);
    run(c, 0, false);

    bool on_interpreter = strcmp(c->options->target, "interp") == 0;
    c->on_failure = VERDICT_REFUSED;
    check(c, gll_program_compile(c->shader, c->options, &c->programs[1], &error), &error);
    run(c, 1, strncmp(c->options->target, "gfx", 3) == 0);
    if (on_interpreter)
        check_second_run(c);

    c->on_failure = VERDICT_DIFFERS;
    for (uint32_t i = 0; i < c->info.slot_count; i++)
        compare_buffer(c, i, on_interpreter);
}

verdict compare_with_interpreter(const char *text, size_t size, const gll_options *options)
{
    comparison c = {.text = text, .size = size, .options = options};
    gll_error error = {.size = sizeof error};
    verdict result = {VERDICT_AGREES, ""};
    if (gll_job_run_once(0, compare, &c, &error) != GLL_OK) {
        result.kind = c.on_failure;
        snprintf(result.detail, sizeof result.detail, "%s", error.message);
    }
    gll_program_free(c.programs[0]);
    gll_program_free(c.programs[1]);
    gll_shader_free(c.shader);
    return result;
}
