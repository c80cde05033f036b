/* Emits moves, and puts those that must happen at once in an order that works. A register is
 * written only after it has been read, and a cycle is broken by a swap:
 *
 *     r0, r1 = r1, r2         r0 = r1;  r1 = r2
 *     r0, r1 = r1, r0         swap r0, r1
 */
#include "backend/mir/allocator.h"

static bool continues(const mir_move *last, const mir_move *move)
{
    if (last->kind != move->kind || last->class_id != move->class_id || last->value != move->value)
        return false;
    unsigned width = last->width + move->width;
    bool overlaps = last->to < last->from + width && last->from < last->to + width;
    return last->to + last->width == move->to && last->from + last->width == move->from &&
           width <= MIR_MAX_WIDTH && move->kind != MIR_MOVE_SWAP &&
           !(move->kind == MIR_MOVE_COPY && overlaps);
}

/* Until the spill slots are numbered, a move counts them from the start of its value's. */
static void add_move(mir_allocator *allocator, mir_move move)
{
    if (move.kind != MIR_MOVE_SPILL)
        mir_set_add(&allocator->function->used[move.class_id], move.to, move.width);
    if (move.kind == MIR_MOVE_RELOAD)
        allocator->lives[move.value].needs_spill_slot = true;

    if (allocator->moves.count) {
        mir_pending_move *last = &util_last(&allocator->moves);
        if (last->position == allocator->position && continues(&last->move, &move)) {
            last->move.width += move.width;
            return;
        }
    }
    util_push(allocator->arena, &allocator->moves, (mir_pending_move){move, allocator->position});
}

static void fetch(mir_allocator *allocator, mir_value value, unsigned part, unsigned width,
                  unsigned reg)
{
    const mir_value_info *info = &allocator->values[value];
    mir_move_kind kind = info->is_constant ? MIR_MOVE_CONSTANT : MIR_MOVE_RELOAD;
    add_move(allocator, (mir_move){kind, info->class_id, width, reg, part, value});
}

void gll_mir_load(mir_allocator *allocator, mir_value value, unsigned reg)
{
    const mir_value_info *info = &allocator->values[value];
    unsigned from = allocator->lives[value].reg;
    if (from == MIR_NO_REGISTER)
        fetch(allocator, value, 0, info->width, reg);
    else
        add_move(allocator, (mir_move){MIR_MOVE_COPY, info->class_id, info->width, reg, from, 0});
}

/* The transfers of one class. */
typedef struct parallel_copy {
    mir_allocator *allocator;
    mir_class class_id;
    const mir_transfer *first;
    const mir_transfer *end;
    unsigned temporary_spill_slots;
} parallel_copy;

static const mir_transfer *next_transfer(const parallel_copy *copy, const mir_transfer *transfer)
{
    for (; transfer != copy->end; transfer++) {
        if (copy->allocator->values[transfer->value].class_id == copy->class_id)
            return transfer;
    }
    return NULL;
}

#define FOR_EACH_TRANSFER(transfer, copy)                                                          \
    for (const mir_transfer *(transfer) = next_transfer(copy, (copy)->first); (transfer);          \
         (transfer) = next_transfer(copy, (transfer) + 1))

static void add_single(parallel_copy *copy, mir_move_kind kind, unsigned to, unsigned from,
                       mir_value value)
{
    add_move(copy->allocator, (mir_move){kind, copy->class_id, 1, to, from, value});
}

/* Whether the transfer reads a spill slot that may also be written, as on a back edge. */
static bool reads_parameter_spill_slot(const parallel_copy *copy, const mir_transfer *transfer)
{
    return transfer->from == MIR_IN_MEMORY &&
           copy->allocator->lives[transfer->value].born_in_memory;
}

static unsigned take_temporary_spill_slot(parallel_copy *copy)
{
    uint32_t *most = &copy->allocator->banks[copy->class_id].temporary_spill_slots;
    *most = UTIL_MAX(*most, copy->temporary_spill_slots + 1);
    return copy->temporary_spill_slots++;
}

/* Those in reads_parameter_spill_slot come from the temporary spill slots, which are taken in their
 * order. */
static void fetch_part(parallel_copy *copy, const mir_transfer *transfer, unsigned part,
                       unsigned reg, unsigned temporary)
{
    if (copy->temporary_spill_slots && reads_parameter_spill_slot(copy, transfer))
        add_single(copy, MIR_MOVE_RELOAD, reg, temporary + part, MIR_NO_VALUE);
    else
        fetch(copy->allocator, transfer->value, transfer->part + part, 1, reg);
}

static void fetch_all(parallel_copy *copy, bool to_memory, unsigned scratch)
{
    unsigned temporary = 1;
    FOR_EACH_TRANSFER(transfer, copy)
    {
        if (transfer->from == MIR_IN_MEMORY && (transfer->to == MIR_IN_MEMORY) == to_memory) {
            for (unsigned i = 0; i < transfer->width; i++) {
                fetch_part(copy, transfer, i, to_memory ? scratch : transfer->to + i, temporary);
                if (to_memory)
                    add_single(copy, MIR_MOVE_SPILL, i, scratch, transfer->to_value);
            }
        }
        temporary += reads_parameter_spill_slot(copy, transfer) ? transfer->width : 0;
    }
}

/* Memory goes to memory through a register, which is borrowed if none is idle. */
static void copy_between_spill_slots(parallel_copy *copy)
{
    const mir_register_set *usable = &copy->allocator->function->usable[copy->class_id];
    mir_register_set idle = *usable;
    bool is_needed = false;
    FOR_EACH_TRANSFER(transfer, copy)
    {
        if (transfer->from != MIR_IN_MEMORY)
            mir_set_remove(&idle, transfer->from, transfer->width);
        else
            is_needed |=
                transfer->to == MIR_IN_MEMORY || reads_parameter_spill_slot(copy, transfer);
    }
    if (!is_needed)
        return;

    bool borrows = mir_set_next(&idle, 0) == MIR_NO_REGISTER;
    unsigned scratch = mir_set_next(borrows ? usable : &idle, 0);
    unsigned saved = take_temporary_spill_slot(copy);
    if (borrows)
        add_single(copy, MIR_MOVE_SPILL, saved, scratch, MIR_NO_VALUE);
    FOR_EACH_TRANSFER(transfer, copy)
    {
        for (unsigned i = 0; i < transfer->width && reads_parameter_spill_slot(copy, transfer);
             i++) {
            fetch(copy->allocator, transfer->value, transfer->part + i, 1, scratch);
            add_single(copy, MIR_MOVE_SPILL, take_temporary_spill_slot(copy), scratch,
                       MIR_NO_VALUE);
        }
    }
    fetch_all(copy, true, scratch);
    if (borrows)
        add_single(copy, MIR_MOVE_RELOAD, scratch, saved, MIR_NO_VALUE);
}

static void copy_to_spill_slots(parallel_copy *copy)
{
    copy_between_spill_slots(copy);
    FOR_EACH_TRANSFER(transfer, copy)
    {
        if (transfer->to == MIR_IN_MEMORY && transfer->from != MIR_IN_MEMORY) {
            add_move(copy->allocator, (mir_move){MIR_MOVE_SPILL, copy->class_id, transfer->width, 0,
                                                 transfer->from, transfer->to_value});
        }
    }
}

/* A register is written once nobody reads it any more. What is left then are cycles. */
static void copy_between_registers(parallel_copy *copy)
{
    mir_register_set pending = {{0}};
    uint8_t sources[MIR_MAX_REGISTERS];
    uint8_t readers[MIR_MAX_REGISTERS] = {0};
    FOR_EACH_TRANSFER(transfer, copy)
    {
        if (transfer->from == transfer->to || transfer->from == MIR_IN_MEMORY ||
            transfer->to == MIR_IN_MEMORY)
            continue;
        mir_set_add(&pending, transfer->to, transfer->width);
        for (unsigned i = 0; i < transfer->width; i++) {
            sources[transfer->to + i] = (uint8_t)(transfer->from + i);
            readers[transfer->from + i]++;
        }
    }

    for (unsigned start = 0; (start = mir_set_next(&pending, start)) != MIR_NO_REGISTER; start++) {
        for (unsigned to = start; mir_set_has(&pending, to) && !readers[to]; to = sources[to]) {
            add_single(copy, MIR_MOVE_COPY, to, sources[to], MIR_NO_VALUE);
            mir_set_remove(&pending, to, 1);
            readers[sources[to]]--;
        }
    }
    for (unsigned start = 0; (start = mir_set_next(&pending, start)) != MIR_NO_REGISTER;) {
        unsigned to = start;
        for (; sources[to] != start; to = sources[to]) {
            add_single(copy, MIR_MOVE_SWAP, to, sources[to], MIR_NO_VALUE);
            mir_set_remove(&pending, to, 1);
        }
        mir_set_remove(&pending, to, 1);
    }
}

void gll_mir_copy_in_parallel(mir_allocator *allocator)
{
    bool moves[MIR_CLASS_COUNT] = {false}, stores[MIR_CLASS_COUNT] = {false};
    util_for_each (transfer, &allocator->transfers) {
        if (transfer->to == transfer->from && transfer->to != MIR_IN_MEMORY)
            continue;
        mir_class class_id = allocator->lives[transfer->value].class_id;
        stores[class_id] |= transfer->to == MIR_IN_MEMORY;
        moves[class_id] = true;
    }
    for (mir_class class_id = 0; class_id < MIR_CLASS_COUNT; class_id++) {
        if (!moves[class_id])
            continue;
        const mir_transfer *first = allocator->transfers.items;
        parallel_copy copy = {allocator, class_id, first, first + allocator->transfers.count, 0};
        if (stores[class_id])
            copy_to_spill_slots(&copy);
        copy_between_registers(&copy);
        fetch_all(&copy, false, MIR_NO_REGISTER);
    }
    allocator->transfers.count = 0;
}
