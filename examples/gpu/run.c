/* The GPU itself. The threads of a group take turns, each running until its next barrier. */
#include "gpu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef union word {
    uint32_t u;
    int32_t i;
    float f;
} word;

typedef struct thread {
    word *registers;
    uint32_t group, index;
    uint32_t next; /* instruction */
} thread;

static word calculate(gpu_opcode opcode, word a, word b)
{
    switch (opcode) {
    case GPU_IADD: return (word){.u = a.u + b.u};
    case GPU_IMUL: return (word){.u = a.u * b.u};
    case GPU_AND: return (word){.u = a.u & b.u};
    case GPU_XOR: return (word){.u = a.u ^ b.u};
    case GPU_SHL: return (word){.u = a.u << (b.u & 31)};
    case GPU_SHR: return (word){.u = a.u >> (b.u & 31)};
    case GPU_SAR: return (word){.i = a.i >> (b.u & 31)};
    case GPU_IEQ: return (word){.u = a.u == b.u};
    case GPU_ILT: return (word){.u = a.i < b.i};
    case GPU_ULT: return (word){.u = a.u < b.u};
    case GPU_FADD: return (word){.f = a.f + b.f};
    case GPU_FMUL: return (word){.f = a.f * b.f};
    case GPU_FDIV: return (word){.f = a.f / b.f};
    case GPU_FEQ: return (word){.u = a.f == b.f};
    case GPU_FLT: return (word){.u = a.f < b.f};
    case GPU_SQRT: return (word){.f = sqrtf(a.f)};
    case GPU_EXP2: return (word){.f = exp2f(a.f)};
    case GPU_LOG2: return (word){.f = log2f(a.f)};
    case GPU_I2F: return (word){.f = (float)a.i};
    case GPU_U2F: return (word){.f = (float)a.u};
    case GPU_F2I: return (word){.i = fabsf(a.f) < 0x1p31f ? (int32_t)a.f : INT32_MIN};
    case GPU_F2U: return (word){.u = a.f > 0 && a.f < 0x1p32f ? (uint32_t)a.f : 0};
    default: return a;
    }
}

/* Returns the old word. Outside the bank that is zero, and nothing is written. */
static word access_memory(gpu_opcode opcode, gll_buffer bank, uint32_t address, word given)
{
    word old = {0};
    if (bank.size < sizeof old || address > bank.size - sizeof old)
        return old;
    char *place = (char *)bank.data + address;
    memcpy(&old, place, sizeof old);
    given.u += opcode == GPU_ATOMIC_ADD ? old.u : 0;
    if (opcode != GPU_LOAD)
        memcpy(place, &given, sizeof given);
    return old;
}

/* Returns whether it waits at a barrier. */
static bool take_turn(const gpu_program *program, const gll_buffer *banks, thread *t)
{
    while (t->next < program->length) {
        gpu_instruction in = program->code[t->next++];
        word a = t->registers[in.a], b = t->registers[in.b], *result = &t->registers[in.result];
        switch (in.opcode) {
        case GPU_CONSTANT: result->u = in.number; break;
        case GPU_GROUP: result->u = t->group; break;
        case GPU_THREAD: result->u = t->index; break;
        case GPU_LOAD:
        case GPU_STORE:
        case GPU_ATOMIC_ADD: *result = access_memory(in.opcode, banks[in.number], a.u, b); break;
        case GPU_JUMP_IF_ZERO: t->next = a.u ? t->next : in.number; break;
        case GPU_BARRIER: return true;
        default: *result = calculate(in.opcode, a, b);
        }
    }
    return false;
}

static bool run_group(const gpu_program *program, gll_buffer *banks, uint32_t group)
{
    size_t words = (size_t)GPU_GROUP_SIZE * program->registers;
    word *registers = calloc(words * sizeof(word) + program->shared_bytes, 1);
    if (!registers)
        return false;
    banks[GPU_SHARED] = (gll_buffer){registers + words, program->shared_bytes};

    thread threads[GPU_GROUP_SIZE];
    for (uint32_t i = 0; i < GPU_GROUP_SIZE; i++)
        threads[i] = (thread){registers + (size_t)i * program->registers, group, i, 0};
    for (bool some_wait = true; some_wait;) {
        some_wait = false;
        for (uint32_t i = 0; i < GPU_GROUP_SIZE; i++)
            some_wait |= take_turn(program, banks, &threads[i]);
    }
    free(registers);
    return true;
}

bool gpu_run(const gpu_program *program, const gll_buffer buffers[GPU_BUFFERS], uint32_t groups)
{
    gll_buffer banks[GPU_BUFFERS + 1];
    memcpy(banks, buffers, GPU_BUFFERS * sizeof *banks);
    for (uint32_t group = 0; group < groups; group++) {
        if (!run_group(program, banks, group))
            return false;
    }
    return true;
}
