/* An imaginary scalar GPU. It has as many 32-bit registers as a program asks for, banks of memory,
 * and little more than the operations that no pass removes. */
#ifndef GPU_H
#define GPU_H

#include <glsl-lower/glsl-lower.h>

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
typedef enum gpu_opcode {
    /* result = a OP b, or OP a. A comparison gives 0 or 1. */
    GPU_IADD, GPU_IMUL, GPU_AND, GPU_XOR, GPU_SHL, GPU_SHR, GPU_SAR, GPU_IEQ, GPU_ILT, GPU_ULT,
    GPU_FADD, GPU_FMUL, GPU_FDIV, GPU_FEQ, GPU_FLT, GPU_SQRT, GPU_EXP2, GPU_LOG2,
    GPU_I2F, GPU_U2F, GPU_F2I, GPU_F2U, GPU_MOVE,

    GPU_CONSTANT,     /* result = number */
    GPU_GROUP,        /* result = the work group's index */
    GPU_THREAD,       /* result = the thread's index in that */
    GPU_LOAD,         /* result = the word at byte a of the bank `number` */
    GPU_STORE,        /* that word = b */
    GPU_ATOMIC_ADD,   /* result = that word, which then gains b */
    GPU_JUMP_IF_ZERO, /* to the instruction `number`, if a is 0 */
    GPU_BARRIER,
} gpu_opcode;
/* clang-format on */

enum {
    GPU_ZERO = 0,    /* a register that stays 0 */
    GPU_BUFFERS = 8, /* the banks for bindings, after which comes a group's shared memory */
    GPU_SHARED = GPU_BUFFERS,
    GPU_GROUP_SIZE = 64,
};

typedef struct gpu_instruction {
    gpu_opcode opcode;
    uint32_t result, a, b; /* registers */
    uint32_t number;
} gpu_instruction;

typedef struct gpu_program {
    gpu_instruction *code; /* from malloc */
    uint32_t length;
    uint32_t registers;
    uint32_t shared_bytes;
} gpu_program;

/* Lowers a compute shader in place and compiles it. After a failure, `error` says why. */
bool gpu_compile(gll_shader *shader, gpu_program *program, gll_error *error);

/* Runs work groups along x. False if memory runs out. */
bool gpu_run(const gpu_program *program, const gll_buffer buffers[GPU_BUFFERS], uint32_t groups);

#ifdef __cplusplus
}
#endif

#endif
