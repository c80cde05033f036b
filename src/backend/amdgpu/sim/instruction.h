/* An instruction as the simulator decodes it. Nothing here comes from the back end's tables: the
 * numbers and meanings follow AMD's manuals, the CLRX reference and ACO's errata. */
#ifndef GLL_SIM_INSTRUCTION_H
#define GLL_SIM_INSTRUCTION_H

#include "util/job.h"

typedef enum sim_chip { SIM_GFX6, SIM_GFX8, SIM_GFX9, SIM_CHIP_COUNT } sim_chip;

enum { SIM_LANES = 64 };

/* Vector ALU opcodes are those of the 64-bit encoding, which has a number for every one. */
typedef enum sim_format {
    SIM_SOP1,
    SIM_SOP2,
    SIM_SOPK,
    SIM_SOPC,
    SIM_SOPP,
    SIM_SMEM,
    SIM_VALU,
    SIM_DS,
    SIM_MUBUF,
} sim_format;

/* The hardware's operand codes. */
enum {
    SIM_VCC = 106,
    SIM_M0 = 124,
    SIM_EXEC = 126,
    SIM_FIRST_CONSTANT = 128,
    SIM_LITERAL = 255,
    SIM_FIRST_VGPR = 256,
    SIM_OPERAND_CODES = 512,
};

typedef enum sim_trait {
    SIM_CLAMPS = 1 << 0,       /* an integer operation that honours the clamp bit from gfx8 on */
    SIM_ACCUMULATES = 1 << 1,  /* the destination is the third source */
    SIM_LITERAL_1 = 1 << 2,    /* a literal follows, as the second source */
    SIM_LITERAL_2 = 1 << 3,    /* or as the third */
    SIM_READS_VCC = 1 << 4,    /* as a fourth source */
    SIM_KEEPS_HIGH = 1 << 5,   /* writes only the low 16 bits */
    SIM_ONE_LANE = 1 << 6,     /* moves a word between a scalar register and one lane */
    SIM_COMPARES = 1 << 7,     /* 8 opcodes, or 16 for floats, that differ in their condition */
    SIM_SIGN_EXTENDS = 1 << 8, /* a narrow load */
    SIM_ATOMIC = 1 << 9,
    SIM_TWO_OFFSETS = 1 << 10, /* an LDS access to two words */
    SIM_BARRIER = 1 << 11,
    SIM_HIGH_HALF = 1 << 12, /* a load or a store of a register's upper 16 bits */
    SIM_PERMUTES = 1 << 13,  /* a DS instruction that touches no memory, and so needs no M0 */
} sim_trait;

typedef struct sim_wave sim_wave;
typedef struct sim_instruction sim_instruction;
typedef struct sim_lanes sim_lanes;
typedef struct sim_inputs sim_inputs;

/* `results` and `sources` have a letter for each operand:
 *   b, h, w, l, t, q, o   1, 2, 4, 8, 12, 16 or 32 bytes      f, d   a float or a double
 *   m   a lane mask, in two scalar registers                  s      one scalar register
 * For memory they give only the data. */
typedef struct sim_operation {
    const char *name;
    uint16_t format;                 /* a sim_format */
    int16_t opcodes[SIM_CHIP_COUNT]; /* -1 where the chip lacks it */
    const char *results;
    const char *sources;
    uint32_t traits;
    void (*execute)(sim_wave *wave, const sim_instruction *instruction);
    void (*compute)(sim_lanes *restrict out, const sim_inputs *restrict in); /* vector ALU */
    uint32_t (*update)(uint32_t old, uint32_t data, uint32_t more_data);     /* atomics */
} sim_operation;

/* Each ends with a row that has no name. */
extern const sim_operation gll_sim_scalar_operations[];
extern const sim_operation gll_sim_vector_operations[];
extern const sim_operation gll_sim_memory_operations[];

/* SDWA's selectors: bytes 0 to 3, then these. */
enum { SIM_WORD_0 = 4, SIM_WORD_1, SIM_DWORD };

typedef struct sim_operand {
    uint16_t code;
    uint8_t words; /* 0 if the operand is absent */
    char type;
    uint8_t select;
    bool sign_extend;
    bool negate;
    bool absolute;
    uint64_t constant;
} sim_operand;

/* The sources of a memory instruction. The descriptor of an LDS access is M0, before gfx9. */
enum { SIM_DESCRIPTOR, SIM_SCALAR_OFFSET, SIM_ADDRESS, SIM_DATA, SIM_MORE_DATA, SIM_MAX_SOURCES };

struct sim_instruction {
    const sim_operation *operation;
    uint32_t words;
    int32_t immediate; /* also a memory offset, or a comparison's condition */
    sim_operand results[2];
    sim_operand sources[SIM_MAX_SOURCES];
    bool clamp;
    bool preserve; /* SDWA leaves the rest of the destination as it was */
};

static inline bool sim_is_register(const sim_operand *operand)
{
    return operand->code < SIM_FIRST_CONSTANT || operand->code >= SIM_FIRST_VGPR;
}

static inline unsigned sim_type_bytes(char type)
{
    static const uint8_t bytes[128] = {
        ['b'] = 1, ['h'] = 2, ['w'] = 4,  ['f'] = 4,  ['s'] = 4, ['l'] = 8,
        ['d'] = 8, ['m'] = 8, ['t'] = 12, ['q'] = 16, ['o'] = 32};
    return bytes[(uint8_t)type];
}

enum { SIM_ABSENT = -1 };

/* What a wave finds in its registers. Each int8_t is a first scalar register, or SIM_ABSENT. */
typedef struct sim_entry {
    unsigned direct_slots; /* whose descriptors lie from s0 on */
    unsigned local_ids;    /* from v0 on */
    int8_t scratch_descriptor;
    int8_t table;
    int8_t group_ids[3];
    int8_t scratch_offset;
} sim_entry;

/* Machine code, and what a driver tells the hardware about it. */
typedef struct sim_kernel {
    sim_chip chip;
    const uint8_t *code;
    size_t code_bytes;
    uint32_t vector_registers;
    uint32_t scalar_registers; /* VCC's two included */
    uint32_t slot_count;
    uint32_t group_size[3];
    uint32_t shared_bytes;
    uint32_t scratch_bytes;
    bool is_from_object;
    sim_entry entry; /* of a code object; other code is launched as docs/amdgpu.md says */
} sim_kernel;

/* Wrong code is the caller's if it came as bytes, and else a bug of the back end. */
static inline gll_status sim_fault_status(const sim_kernel *kernel)
{
    return kernel->is_from_object ? GLL_ERROR_INVALID : GLL_ERROR_INTERNAL;
}

/* Decodes from this word of the code on. Fails on anything that the chip would not take. */
sim_instruction gll_sim_decode(gll_job *job, const sim_kernel *kernel, uint32_t start);

#endif
