/* What the hardware leaves to the code: waiting for memory, and keeping instructions far enough
 * apart. The distances are those of AMD's tables of manually inserted wait states. */
#include "backend/amdgpu/sim/wave.h"

#include <stdarg.h>
#include <stdio.h>

/* What a register can be waiting for. Nothing of the first kind ever completes. */
typedef enum sim_queue {
    SIM_QUEUE_UNWRITTEN,
    SIM_QUEUE_BUFFER,
    SIM_QUEUE_LDS,
    SIM_QUEUE_SCALAR,
    SIM_QUEUE_STORE_DATA, /* gfx6 reads a store's data late */
    SIM_QUEUE_COUNT,
} sim_queue;

typedef struct sim_register_history {
    sim_queue queue;
    uint64_t ready_after; /* so many operations of that queue have completed */
    uint64_t free_after;  /* the same, for SIM_QUEUE_STORE_DATA */
    /* By the wave's clock; 0 for never. */
    uint64_t vector_write;
    uint64_t scalar_write;
    uint64_t wide_store;
} sim_register_history;

typedef struct sim_history {
    uint64_t clock; /* counts wait states */
    uint64_t issued[SIM_QUEUE_COUNT];
    uint64_t completed[SIM_QUEUE_COUNT];
    uint64_t last_store[SIM_QUEUE_COUNT]; /* that another wave could see */
    sim_register_history registers[SIM_OPERAND_CODES];
} sim_history;

void gll_sim_fault(const sim_wave *wave, const char *format, ...)
{
    char what[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    gll_fail(wave->device->job, sim_fault_status(wave->device->kernel), GLL_NOWHERE,
             "simulator: %s at 0x%x %s", wave->device->code[wave->current].operation->name,
             wave->current * 4, what);
}

__attribute__((noreturn)) static void fault_on_register(const sim_wave *wave, const char *verb,
                                                        unsigned code, const char *why)
{
    const char *name = code / 2 == SIM_VCC / 2 ? "vcc" : code == SIM_M0 ? "m0" : NULL;
    if (name)
        gll_sim_fault(wave, "%s %s %s", verb, name, why);
    gll_sim_fault(wave, "%s %c%u %s", verb, code < SIM_FIRST_VGPR ? 's' : 'v',
                  code % SIM_FIRST_VGPR, why);
}

void gll_sim_forget(sim_wave *wave)
{
    enum { LONG_AFTER_NEVER = 16 };
    if (!wave->history)
        wave->history = UTIL_NEW(wave->device->job->scratch, sim_history);
    sim_history *history = wave->history;
    memset(history, 0, offsetof(sim_history, registers));
    history->clock = LONG_AFTER_NEVER;
    for (unsigned code = 0; code < SIM_OPERAND_CODES; code++)
        history->registers[code] = (sim_register_history){SIM_QUEUE_UNWRITTEN, .ready_after = 1};
}

void gll_sim_preload(sim_wave *wave, unsigned code, unsigned count)
{
    while (count--)
        wave->history->registers[code++].ready_after = 0;
}

static void leave_outstanding(sim_history *history, sim_queue queue, unsigned count)
{
    if (history->issued[queue] - history->completed[queue] > count)
        history->completed[queue] = history->issued[queue] - count;
}

/* A counter's largest value asks for no wait. Scalar loads return in any order. */
void gll_sim_wait(sim_wave *wave, const sim_instruction *instruction)
{
    unsigned bits = (uint16_t)instruction->immediate;
    bool gfx9 = wave->device->kernel->chip == SIM_GFX9;
    unsigned vmcnt = (bits & 15) | (gfx9 ? bits >> 14 << 4 : 0);
    unsigned expcnt = bits >> 4 & 7, lgkmcnt = bits >> 8 & 15;
    if (vmcnt != (gfx9 ? 63 : 15))
        leave_outstanding(wave->history, SIM_QUEUE_BUFFER, vmcnt);
    if (expcnt != 7)
        leave_outstanding(wave->history, SIM_QUEUE_STORE_DATA, expcnt);
    if (lgkmcnt != 15)
        leave_outstanding(wave->history, SIM_QUEUE_LDS, lgkmcnt);
    if (lgkmcnt == 0)
        leave_outstanding(wave->history, SIM_QUEUE_SCALAR, 0);
}

void gll_sim_idle(sim_wave *wave, const sim_instruction *instruction)
{
    wave->history->clock += (unsigned)instruction->immediate & 7;
}

static sim_queue queue_of(const sim_operation *operation)
{
    switch (operation->format) {
    case SIM_MUBUF: return SIM_QUEUE_BUFFER;
    case SIM_DS: return SIM_QUEUE_LDS;
    case SIM_SMEM: return SIM_QUEUE_SCALAR;
    default: return SIM_QUEUE_UNWRITTEN;
    }
}

static bool is_ready(const sim_history *history, const sim_register_history *state)
{
    return history->completed[state->queue] >= state->ready_after;
}

static bool is_too_soon(const sim_history *history, uint64_t since, unsigned wait_states)
{
    return history->clock - since <= wait_states;
}

/* The wait states between a vector instruction's write to a scalar register and this read. */
static unsigned distance_from_vector_write(sim_chip chip, const sim_operation *operation,
                                           unsigned source)
{
    if (operation->format == SIM_MUBUF)
        return 5;
    if (operation->format == SIM_SMEM)
        return chip == SIM_GFX6 ? 4 : 0;
    if (operation->traits & SIM_ONE_LANE)
        return source == 1 ? 4 : 0;
    return operation->traits & SIM_READS_VCC && source == 3 ? 4 : 0;
}

static void check_read(const sim_wave *wave, const sim_instruction *instruction, unsigned source,
                       unsigned code)
{
    const sim_history *history = wave->history;
    const sim_register_history *state = &history->registers[code];
    if (!is_ready(history, state))
        fault_on_register(wave, "reads", code,
                          state->queue == SIM_QUEUE_UNWRITTEN ? "that was never written"
                                                              : "without waiting for its load");
    if (code >= SIM_FIRST_VGPR)
        return;
    sim_chip chip = wave->device->kernel->chip;
    const sim_operation *operation = instruction->operation;
    if (is_too_soon(history, state->vector_write,
                    distance_from_vector_write(chip, operation, source)))
        fault_on_register(wave, "reads", code, "too soon after a vector instruction wrote it");
    if (chip == SIM_GFX6 && operation->format == SIM_SMEM &&
        instruction->sources[SIM_DESCRIPTOR].words == 4 &&
        is_too_soon(history, state->scalar_write, 4))
        fault_on_register(wave, "reads", code, "too soon after a scalar instruction wrote it");
}

static void note_write(sim_wave *wave, const sim_operation *operation, unsigned code)
{
    sim_history *history = wave->history;
    sim_register_history *state = &history->registers[code];
    sim_queue queue = queue_of(operation);
    bool in_order = queue == state->queue && queue != SIM_QUEUE_SCALAR;
    if (!is_ready(history, state) && state->queue != SIM_QUEUE_UNWRITTEN && !in_order)
        fault_on_register(wave, "writes", code, "without waiting for its load");
    if (history->completed[SIM_QUEUE_STORE_DATA] < state->free_after)
        fault_on_register(wave, "writes", code, "without waiting for a store to read it");
    if (operation->format == SIM_VALU && is_too_soon(history, state->wide_store, 1))
        fault_on_register(wave, "writes", code, "too soon after a wide store read it");

    state->queue = queue;
    state->ready_after = history->issued[queue];
    if (operation->format == SIM_VALU)
        state->vector_write = history->clock;
    else if (queue == SIM_QUEUE_UNWRITTEN)
        state->scalar_write = history->clock;
}

static void note_memory(sim_wave *wave, const sim_instruction *instruction, sim_queue queue)
{
    sim_history *history = wave->history;
    const sim_operand *data = &instruction->sources[SIM_DATA];
    history->issued[queue]++;
    if (!data->words || instruction->operation->traits & SIM_PERMUTES)
        return;
    bool is_private = queue == SIM_QUEUE_BUFFER &&
                      wave->scalars[instruction->sources[SIM_DESCRIPTOR].code + 1] >> 31;
    if (!is_private)
        history->last_store[queue] = history->issued[queue];
    if (queue != SIM_QUEUE_BUFFER)
        return;

    bool gfx6 = wave->device->kernel->chip == SIM_GFX6;
    history->issued[SIM_QUEUE_STORE_DATA] += gfx6;
    for (unsigned word = 0; word < data->words && !instruction->results[0].words; word++) {
        sim_register_history *state = &history->registers[data->code + word];
        state->free_after = history->issued[SIM_QUEUE_STORE_DATA];
        if (!gfx6 && data->words > 2 && !sim_is_register(&instruction->sources[SIM_SCALAR_OFFSET]))
            state->wide_store = history->clock;
    }
}

static void check_barrier(const sim_wave *wave)
{
    for (unsigned queue = 0; queue < SIM_QUEUE_COUNT; queue++)
        if (wave->history->completed[queue] < wave->history->last_store[queue])
            gll_sim_fault(wave, "comes without waiting for a store");
}

void gll_sim_check(sim_wave *wave, const sim_instruction *instruction)
{
    const sim_operation *operation = instruction->operation;
    wave->history->clock++;
    for (unsigned i = 0; i < SIM_MAX_SOURCES; i++) {
        const sim_operand *source = &instruction->sources[i];
        for (unsigned word = 0; word < source->words && sim_is_register(source); word++)
            check_read(wave, instruction, i, source->code + word);
    }
    if (instruction->preserve)
        check_read(wave, instruction, 0, instruction->results[0].code);
    if (operation->traits & SIM_BARRIER)
        check_barrier(wave);
    if (queue_of(operation) != SIM_QUEUE_UNWRITTEN)
        note_memory(wave, instruction, queue_of(operation));
    for (unsigned i = 0; i < 2; i++)
        for (unsigned word = 0; word < instruction->results[i].words; word++)
            note_write(wave, operation, instruction->results[i].code + word);
}
