/* An x86 program in machine IR: what selection hands to emission.
 *
 * An instruction's uses are its sources in Intel's order. If it has an address, the base stands in
 * the place of r/m, the index comes last, and `immediate` is the displacement. A base with
 * MIR_NO_VALUE is the register in `reg`. A scalar constant that stays "in memory" is an immediate.
 * General registers hold words with their upper halves clear, and bools as 0 or 0xffffffff.
 */
#ifndef GLL_BACKEND_X86_MACHINE_H
#define GLL_BACKEND_X86_MACHINE_H

#include "backend/code.h"
#include "backend/dag/dag.h"
#include "backend/x86/abi.h"
#include "backend/x86/instructions.h"
#include "util/text.h"

/* An instruction's `modifiers`. */
typedef union x86_modifiers {
    struct {
        uint8_t literal; /* an 8-bit immediate or a condition */
        bool has_address;
        uint8_t scale;
    };
    /* Of X86_lane_loop, whose `immediate` is the distance between lanes in the bounce buffer, and
     * in memory too if they are linear. */
    struct x86_lane_work {
        uint8_t op; /* DAG_load, DAG_store or DAG_atomic */
        uint8_t bytes;
        uint8_t atomic;
        bool is_contended : 1; /* other threads see this memory */
        bool is_linear : 1;    /* only lane 0's offset is staged */
    } work;
    uint32_t bits;
} x86_modifiers;

/* The operands of X86_lane_loop: five temporaries, then three uses. */
enum {
    X86_LOOP_WORD, /* rax, for an atomic */
    X86_LOOP_SPARE,
    X86_LOOP_OFFSET,
    X86_LOOP_LANE,
    X86_LOOP_LEFT,
    X86_LOOP_BASE,
    X86_LOOP_SIZE,
    X86_LOOP_LANES, /* a bit for each lane that takes part */
    X86_LOOP_OPERAND_COUNT
};

/* A vector constant's `bits` are its offset in the data, and one of these if it applies. */
#define X86_ALL_ZEROS ((uint64_t)1 << 32)
#define X86_ALL_ONES ((uint64_t)1 << 33)

typedef struct x86_machine {
    const dag_program *program;
    backend_target target;
    unsigned lanes;
    uint32_t cleared_bytes; /* of shared memory, at entry; self-checks leave its garbage */
    uint32_t run_count;     /* in a group */
    mir_function function;
    util_text data; /* the program's table, then the vector constants */
    bool suspends;
} x86_machine;

static inline unsigned x86_lanes(backend_target target)
{
    return target == BACKEND_AVX2 ? 8 : 4;
}

static inline unsigned x86_lanes_in_run(const x86_machine *machine)
{
    return machine->lanes * machine->program->vectors;
}

/* select/grid.c: fills in the fields from `run_count` on. */
void gll_x86_select(x86_machine *machine);

/* jit.c: copies code to pages that can only be read and run, and that go with the arena. */
const uint8_t *gll_x86_map(util_arena *arena, const uint8_t *code, size_t size);

#endif
