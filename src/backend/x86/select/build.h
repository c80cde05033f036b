/* Builds machine IR for x86. It knows the instructions, and nothing of the DAG's nodes. */
#ifndef GLL_BACKEND_X86_SELECT_BUILD_H
#define GLL_BACKEND_X86_SELECT_BUILD_H

#include "backend/x86/machine.h"

typedef struct x86_address {
    mir_value base; /* with MIR_NO_VALUE, `base_register` */
    mir_value index;
    int32_t displacement;
    uint8_t base_register;
    uint8_t scale;
} x86_address;

typedef struct x86_known_constant {
    uint64_t bits[2];
    mir_value value;
} x86_known_constant;

typedef struct x86_known_result {
    uint32_t key[X86_MOST_OPERANDS + 1];
    mir_value value;
} x86_known_result;

enum { X86_CACHE_BITS = 8 };

typedef struct x86_builder {
    mir_function *function;
    util_text *data;
    backend_target target;
    unsigned lanes;
    bool has_avx;
    uint32_t control_epoch; /* changes whenever earlier results may no longer dominate */

    /* Two small caches. A miss only costs a duplicate. */
    x86_known_constant constants[1 << X86_CACHE_BITS];
    x86_known_result results[1 << X86_CACHE_BITS];
} x86_builder;

static inline x86_address x86_offset(mir_value base, size_t displacement)
{
    return (x86_address){.base = base, .displacement = (int32_t)displacement};
}

static inline x86_address x86_fixed(x86_register base, size_t displacement)
{
    return (x86_address){.base_register = base, .displacement = (int32_t)displacement};
}

static inline x86_address x86_plus(x86_address address, size_t displacement)
{
    address.displacement += (int32_t)displacement;
    return address;
}

/* Emits an instruction and gives its result, if it has one. `arguments` are its sources
 * and immediates in Intel's order, less the one that `address`, if not null, stands for. */
mir_value gll_x86_build(x86_builder *b, unsigned opcode, const x86_address *address,
                        const uint32_t *arguments);
#define X86_DO(b, opcode, ...) gll_x86_build(b, opcode, NULL, (const uint32_t[3]){__VA_ARGS__})
#define X86_DO_AT(b, opcode, address, ...)                                                         \
    gll_x86_build(b, opcode, (const x86_address[]){address}, (const uint32_t[3]){__VA_ARGS__})
#define X86_READ(b, opcode, address) X86_DO_AT(b, opcode, address, MIR_NO_VALUE)

/* The same, but reuses the result of an equal instruction if it is at hand. */
mir_value gll_x86_build_once(x86_builder *b, unsigned opcode, const uint32_t arguments[3]);
/* Puts at hand another way to that instruction's result. */
void gll_x86_offer_result(x86_builder *b, unsigned opcode, const uint32_t arguments[3],
                          mir_value result);

mir_value gll_x86_word(x86_builder *b, uint32_t bits);
mir_value gll_x86_splat(x86_builder *b, uint32_t bits);
/* A vector with these bits in each 128. */
mir_value gll_x86_repeat(x86_builder *b, uint64_t low, uint64_t high);
/* A vector with a word for each lane. */
mir_value gll_x86_words(x86_builder *b, const uint32_t *words);
/* A vector with `step` times its number in each lane. */
mir_value gll_x86_steps(x86_builder *b, uint32_t step);
mir_value gll_x86_broadcast(x86_builder *b, mir_value scalar);

/* Ends the block with a branch on the flags, and starts one of the successors. */
void gll_x86_branch(x86_builder *b, x86_condition condition, mir_label taken, mir_label not_taken,
                    mir_label next);
mir_label gll_x86_new_cold_block(x86_builder *b);
void gll_x86_leave(x86_builder *b, gll_status status);
void gll_x86_leave_if(x86_builder *b, x86_condition condition, gll_status status);
void gll_x86_yield(x86_builder *b);

#endif
