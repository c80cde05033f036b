/* The buffers of a .shader_test file, and their binding to the stages' slots.
 *
 * OpenGL gives each element of an array of blocks a binding of its own, but a program takes them
 * end to end in one slot. So for a draw or a dispatch those buffers are gathered in that slot's
 * memory, where any other block with one of their bindings finds them too.
 */
#include "cli/test/replay/buffers.h"

#include "cli/execute/literal.h"
#include "cli/test/fail.h"
#include "pipeline/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void buffers_free(buffer_bindings *b)
{
    for (unsigned kind = 0; kind < SCRIPT_BUFFER_COUNT; kind++)
        for (unsigned i = 0; i < SCRIPT_BINDINGS; i++)
            free(b->bound[kind][i].data);
}

/* ---- Commands ---- */

static script_buffer kind_of(const script_command *command)
{
    return command->option & ~(unsigned)SCRIPT_BY_INDEX;
}

static gll_buffer *buffer_of(buffer_bindings *b, const script_command *command)
{
    return &b->bound[kind_of(command)][(size_t)command->numbers[0]];
}

static size_t bytes_of(const script_command *command, gll_scalar scalar)
{
    return (size_t)command->numbers[1] *
           (command->option & SCRIPT_BY_INDEX ? scalar_size(scalar) : 1);
}

void buffers_create(buffer_bindings *b, const script_command *command)
{
    gll_buffer *buffer = buffer_of(b, command);
    size_t size = bytes_of(command, GLL_UINT);
    free(buffer->data);
    *buffer = (gll_buffer){must_allocate(size, 1), size};
}

static bool check_value(const script_command *command, size_t index, uint64_t seen, size_t offset,
                        double tolerance, gll_error *error)
{
    gll_scalar scalar = command->type.scalar;
    long double value = scalar_value(scalar, seen);
    long double wanted = scalar_value(scalar, command->values[index]);
    bool is_rough = kind_of(command) == SCRIPT_FEEDBACK && scalar_is_float(scalar);
    if (script_holds(command->comparison, value, wanted) ||
        (is_rough && fabsl(value - wanted) <= tolerance))
        return true;
    char expected[LITERAL_SIZE], observed[LITERAL_SIZE];
    literal_format(scalar, command->values[index], expected);
    literal_format(scalar, seen, observed);
    return test_fail(error, "at byte %zu\n  expected: %s\n  observed: %s", offset, expected,
                     observed);
}

bool buffers_fill_or_probe(buffer_bindings *b, const script_command *command, double tolerance,
                           gll_error *error)
{
    gll_buffer buffer = *buffer_of(b, command);
    gll_scalar scalar = command->type.scalar;
    size_t offset = bytes_of(command, scalar), size = scalar_size(scalar);
    size_t count = (size_t)command->type.rows * command->type.columns;
    if (offset + count * size > buffer.size)
        return test_fail(error, "the buffer has only %zu bytes", buffer.size);
    for (size_t i = 0; i < count; i++, offset += size) {
        char *place = (char *)buffer.data + offset;
        if (command->verb == SCRIPT_FILL_BUFFER)
            scalar_store(scalar, place, command->values[i]);
        else if (!check_value(command, i, scalar_load(scalar, place), offset, tolerance, error))
            return false;
    }
    return true;
}

/* ---- Lending ---- */

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool refuse_sharing(const gll_slot *slot, gll_error *error)
{
    return test_fail(error,
                     "'%s' shares a binding with an array of blocks, and does not fit inside it",
                     slot->name);
}

static bool lend_array(buffer_bindings *b, stage *s, uint32_t index, gll_error *error)
{
    const gll_slot *slot = &s->slots[index];
    size_t first = (size_t)slot->binding, size = slot->block_stride, count = slot->bytes / size;
    if (first + count > SCRIPT_BINDINGS)
        return test_fail(error, "'%s' goes past the limit of %d bindings", slot->name,
                         SCRIPT_BINDINGS);
    char *shared = b->gathered[first].data;
    char *memory = shared ? shared : memset(s->owned[index], 0, slot->bytes);
    s->buffers[index].data = memory;
    for (size_t i = first; i < first + count; i++, memory += size) {
        if (shared ? b->gathered[i].data != memory : b->gathered[i].data != NULL)
            return refuse_sharing(slot, error);
        if (!shared && b->bound[SCRIPT_SSBO][i].data)
            memcpy(memory, b->bound[SCRIPT_SSBO][i].data,
                   smaller(size, b->bound[SCRIPT_SSBO][i].size));
        b->gathered[i] = (gll_buffer){memory, size};
    }
    return true;
}

static bool lend_block(buffer_bindings *b, const gll_slot *slot, gll_buffer *lent, gll_error *error)
{
    size_t binding = (size_t)slot->binding + slot->element;
    *lent = binding < SCRIPT_BINDINGS ? b->bound[SCRIPT_SSBO][binding] : (gll_buffer){0};
    gll_buffer element = lent->data ? b->gathered[binding] : (gll_buffer){0};
    if (!element.data)
        return true;
    size_t reach = slot->stride ? lent->size : smaller(lent->size, slot->bytes);
    *lent = (gll_buffer){element.data, reach};
    return reach <= element.size || refuse_sharing(slot, error);
}

static bool lend_slot(buffer_bindings *b, stage *s, uint32_t index, gll_error *error)
{
    const gll_slot *slot = &s->slots[index];
    if (slot->kind == GLL_SLOT_ATOMIC_COUNTER && slot->binding < SCRIPT_BINDINGS)
        s->buffers[index] = b->bound[SCRIPT_COUNTERS][slot->binding];
    return slot->kind != GLL_SLOT_STORAGE || slot->block_stride ||
           lend_block(b, slot, &s->buffers[index], error);
}

bool buffers_lend(buffer_bindings *b, stage *stages, size_t count, gll_error *error)
{
    for (stage *s = stages; s < stages + count; s++)
        for (uint32_t i = 0; i < s->info.slot_count; i++)
            if (s->slots[i].kind == GLL_SLOT_STORAGE && s->slots[i].block_stride &&
                !lend_array(b, s, i, error))
                return false;
    for (stage *s = stages; s < stages + count; s++)
        for (uint32_t i = 0; i < s->info.slot_count; i++)
            if (!lend_slot(b, s, i, error))
                return false;
    return true;
}

void buffers_take_back(buffer_bindings *b)
{
    for (size_t i = 0; i < SCRIPT_BINDINGS; i++) {
        gll_buffer element = b->gathered[i], own = b->bound[SCRIPT_SSBO][i];
        if (element.data && own.data)
            memcpy(own.data, element.data, smaller(element.size, own.size));
        b->gathered[i] = (gll_buffer){0};
    }
}
