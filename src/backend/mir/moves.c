/* Emits moves, and puts those that must happen at once in an order that works. A register is
 * written only after it has been read, and a cycle is broken by a spare register or a swap:
 *
 *     r0, r1 = r1, r2         r0 = r1;  r1 = r2
 *     r0, r1 = r1, r0         r2 = r0;  r0 = r1;  r1 = r2        or:  swap r0, r1
 */
#include "backend/mir/moves.h"

/* Whether two moves can be one wider move. */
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
static void add_move(mir_moves *moves, uint32_t position, mir_move move)
{
    if (move.kind != MIR_MOVE_SPILL)
        mir_set_add(&moves->function->used[move.class_id], move.to, move.width);
    if (move.kind == MIR_MOVE_RELOAD)
        moves->lives[move.value].needs_spill_slot = true;

    if (moves->pending.count) {
        mir_pending_move *last = &util_last(&moves->pending);
        if (last->position == position && continues(&last->move, &move)) {
            last->move.width += move.width;
            return;
        }
    }
    util_push(moves->function->arena, &moves->pending, (mir_pending_move){move, position});
}

/* The move that brings back a value that is in no register. */
static mir_move_kind way_back(const mir_moves *moves, mir_value value)
{
    return moves->function->values.items[value].is_constant ? MIR_MOVE_CONSTANT : MIR_MOVE_RELOAD;
}

void gll_mir_load(mir_moves *moves, uint32_t position, mir_value value, unsigned reg)
{
    const mir_life *life = &moves->lives[value];
    mir_move move = {MIR_MOVE_COPY, life->class_id, life->width, reg, life->reg, MIR_NO_VALUE};
    if (life->reg == MIR_NO_REGISTER)
        move = (mir_move){way_back(moves, value), life->class_id, life->width, reg, 0, value};
    add_move(moves, position, move);
}

/* The transfers of one class. */
typedef struct parallel_copy {
    mir_moves *moves;
    uint32_t position;
    mir_class class_id;
    const mir_transfers *transfers;
    unsigned temporary_spill_slots;
} parallel_copy;

static void add_single(parallel_copy *copy, mir_move_kind kind, unsigned to, unsigned from,
                       mir_value value)
{
    add_move(copy->moves, copy->position, (mir_move){kind, copy->class_id, 1, to, from, value});
}

static void fetch_single(parallel_copy *copy, mir_value value, unsigned part, unsigned reg)
{
    add_single(copy, way_back(copy->moves, value), reg, part, value);
}

static unsigned take_temporary_spill_slot(parallel_copy *copy)
{
    uint32_t *most = &copy->moves->temporary_spill_slots[copy->class_id];
    *most = UTIL_MAX(*most, copy->temporary_spill_slots + 1);
    return copy->temporary_spill_slots++;
}

/* A parameter that may be overwritten in memory was saved from spill slot `temporary` on. */
static void fetch_part(parallel_copy *copy, const mir_transfer *transfer, unsigned part,
                       unsigned reg, unsigned temporary)
{
    if (copy->temporary_spill_slots && transfer->is_overwritten)
        add_single(copy, MIR_MOVE_RELOAD, reg, temporary + part, MIR_NO_VALUE);
    else
        fetch_single(copy, transfer->value, transfer->part + part, reg);
}

static void fetch_all(parallel_copy *copy, bool to_memory, unsigned scratch)
{
    unsigned temporary = 1;
    util_for_each (transfer, copy->transfers) {
        if (transfer->from == MIR_IN_MEMORY && (transfer->to == MIR_IN_MEMORY) == to_memory) {
            for (unsigned i = 0; i < transfer->width; i++) {
                fetch_part(copy, transfer, i, to_memory ? scratch : transfer->to + i, temporary);
                if (to_memory)
                    add_single(copy, MIR_MOVE_SPILL, i, scratch, transfer->to_value);
            }
        }
        temporary += transfer->is_overwritten ? transfer->width : 0;
    }
}

/* Memory goes to memory through a register, which is borrowed if none is idle. */
static void copy_between_spill_slots(parallel_copy *copy)
{
    const mir_register_set *usable = &copy->moves->function->usable[copy->class_id];
    mir_register_set idle = *usable;
    bool is_needed = false;
    util_for_each (transfer, copy->transfers) {
        if (transfer->from != MIR_IN_MEMORY)
            mir_set_remove_run(&idle, transfer->from, transfer->width);
        else
            is_needed |= transfer->to == MIR_IN_MEMORY || transfer->is_overwritten;
    }
    if (!is_needed)
        return;

    bool borrows = mir_set_next(&idle, 0) == MIR_NO_REGISTER;
    unsigned scratch = mir_set_next(borrows ? usable : &idle, 0);
    unsigned saved = take_temporary_spill_slot(copy);
    if (borrows)
        add_single(copy, MIR_MOVE_SPILL, saved, scratch, MIR_NO_VALUE);
    util_for_each (transfer, copy->transfers) {
        for (unsigned i = 0; i < transfer->width && transfer->is_overwritten; i++) {
            fetch_single(copy, transfer->value, transfer->part + i, scratch);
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
    util_for_each (transfer, copy->transfers) {
        bool stores = transfer->to == MIR_IN_MEMORY && transfer->from != MIR_IN_MEMORY;
        for (unsigned i = 0; stores && i < transfer->width; i++)
            add_single(copy, MIR_MOVE_SPILL, i, transfer->from + i, transfer->to_value);
    }
}

/* For a target whose swaps are slow, a register that no other register's value goes to. */
static unsigned find_spare(const parallel_copy *copy)
{
    const mir_function *function = copy->moves->function;
    if (!function->avoids_swaps[copy->class_id] ||
        function->instructions.items[copy->position].opcode != MIR_JUMP)
        return MIR_NO_REGISTER; /* only on an edge do the transfers name all that lives on */
    mir_register_set spare = function->usable[copy->class_id];
    util_for_each (transfer, copy->transfers) {
        if (transfer->from != MIR_IN_MEMORY && transfer->to != MIR_IN_MEMORY)
            mir_set_remove_run(&spare, transfer->to, transfer->width);
    }
    return mir_set_next(&spare, 0);
}

/* A register is written once nobody reads it any more. What is left then are cycles. */
static void copy_between_registers(parallel_copy *copy)
{
    mir_register_set pending = {{0}};
    uint8_t sources[MIR_MAX_REGISTERS];
    uint8_t readers[MIR_MAX_REGISTERS] = {0};
    util_for_each (transfer, copy->transfers) {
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
            mir_set_remove_run(&pending, to, 1);
            readers[sources[to]]--;
        }
    }
    for (unsigned start = 0; (start = mir_set_next(&pending, start)) != MIR_NO_REGISTER;) {
        unsigned to = start, spare = find_spare(copy);
        bool swaps = spare == MIR_NO_REGISTER;
        if (!swaps)
            add_single(copy, MIR_MOVE_COPY, spare, start, MIR_NO_VALUE);
        for (; sources[to] != start; to = sources[to]) {
            add_single(copy, swaps ? MIR_MOVE_SWAP : MIR_MOVE_COPY, to, sources[to], MIR_NO_VALUE);
            mir_set_remove_run(&pending, to, 1);
        }
        if (!swaps)
            add_single(copy, MIR_MOVE_COPY, to, spare, MIR_NO_VALUE);
        mir_set_remove_run(&pending, to, 1);
    }
}

void gll_mir_copy_in_parallel(mir_moves *moves, uint32_t position)
{
    for (mir_class class_id = 0; class_id < MIR_CLASS_COUNT; class_id++) {
        parallel_copy copy = {moves, position, class_id, &moves->transfers[class_id], 0};
        bool changes = false, stores = false;
        util_for_each (transfer, copy.transfers) {
            changes |= transfer->to != transfer->from;
            stores |= transfer->to == MIR_IN_MEMORY;
        }
        if (stores)
            copy_to_spill_slots(&copy);
        if (changes) {
            copy_between_registers(&copy);
            fetch_all(&copy, false, MIR_NO_REGISTER);
        }
        moves->transfers[class_id].count = 0;
    }
}
