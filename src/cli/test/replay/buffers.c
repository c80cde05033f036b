/* The buffers of a .shader_test file, and their binding to the stages' slots.
 *
 * OpenGL gives each element of an array of blocks a binding of its own, but a program takes them
 * end to end in one slot. So for a draw or a dispatch those buffers are gathered in that slot's
 * memory, where any other block with one of their bindings finds them too.
 */
#include "cli/test/replay/state.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

static void renew(gll_buffer *buffer, size_t size)
{
    free(buffer->data);
    *buffer = (gll_buffer){must_allocate(size, 1), size};
}

bool replay_create_counters(replay *r)
{
    renew(&r->counters, (size_t)r->command->numbers[0] * sizeof(uint32_t));
    return true;
}

bool replay_create_storage(replay *r)
{
    renew(&r->storage[(size_t)r->command->numbers[0]], (size_t)r->command->numbers[1]);
    return true;
}

bool replay_fill_storage(replay *r)
{
    const script_command *command = r->command;
    gll_buffer buffer = r->storage[(size_t)command->numbers[0]];
    size_t offset = (size_t)command->numbers[1];
    size_t size = scalar_size(command->type.scalar);
    size_t count = (size_t)command->type.rows * command->type.columns;
    if (offset + count * size > buffer.size)
        return replay_fail(r, GLL_ERROR_INVALID, "the buffer has only %zu bytes", buffer.size);
    for (size_t i = 0; i < count; i++)
        scalar_store(command->type.scalar, (char *)buffer.data + offset + i * size,
                     command->values[i]);
    return true;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool refuse_sharing(replay *r, const gll_slot *slot)
{
    return replay_fail(r, GLL_ERROR_INVALID,
                       "'%s' shares a binding with an array of blocks, and does not fit inside it",
                       slot->name);
}

static bool lend_array(replay *r, stage *s, uint32_t index)
{
    const gll_slot *slot = &s->slots[index];
    size_t first = (size_t)slot->binding, size = slot->block_stride, count = slot->bytes / size;
    if (first + count > SCRIPT_BINDINGS)
        return replay_fail(r, GLL_ERROR_INVALID, "'%s' goes past the limit of %d bindings",
                           slot->name, SCRIPT_BINDINGS);
    char *shared = r->gathered[first].data;
    char *memory = shared ? shared : memset(s->owned[index], 0, slot->bytes);
    s->buffers[index].data = memory;
    for (size_t i = first; i < first + count; i++, memory += size) {
        if (shared ? r->gathered[i].data != memory : r->gathered[i].data != NULL)
            return refuse_sharing(r, slot);
        if (!shared && r->storage[i].data)
            memcpy(memory, r->storage[i].data, smaller(size, r->storage[i].size));
        r->gathered[i] = (gll_buffer){memory, size};
    }
    return true;
}

static bool lend_block(replay *r, const gll_slot *slot, gll_buffer *lent)
{
    size_t binding = (size_t)slot->binding + slot->element;
    *lent = binding < SCRIPT_BINDINGS ? r->storage[binding] : (gll_buffer){0};
    gll_buffer element = lent->data ? r->gathered[binding] : (gll_buffer){0};
    if (!element.data)
        return true;
    size_t reach = slot->stride ? lent->size : smaller(lent->size, slot->bytes);
    *lent = (gll_buffer){element.data, reach};
    return reach <= element.size || refuse_sharing(r, slot);
}

bool replay_lend_block_arrays(replay *r, unsigned index)
{
    stage *s = &r->stages[index];
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (s->slots[i].kind == GLL_SLOT_STORAGE && s->slots[i].block_stride &&
            !lend_array(r, s, i))
            return false;
    return true;
}

bool replay_lend_other_buffers(replay *r, unsigned index)
{
    stage *s = &r->stages[index];
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        const gll_slot *slot = &s->slots[i];
        if (slot->kind == GLL_SLOT_ATOMIC_COUNTER && slot->binding == 0)
            s->buffers[i] = r->counters;
        if (slot->kind == GLL_SLOT_STORAGE && !slot->block_stride &&
            !lend_block(r, slot, &s->buffers[i]))
            return false;
    }
    return true;
}

void replay_take_back_buffers(replay *r)
{
    for (size_t i = 0; i < SCRIPT_BINDINGS; i++) {
        gll_buffer element = r->gathered[i];
        if (element.data && r->storage[i].data)
            memcpy(r->storage[i].data, element.data, smaller(element.size, r->storage[i].size));
        r->gathered[i] = (gll_buffer){0};
    }
}
