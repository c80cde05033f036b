/* The machine IR: a target's instructions on SSA values, before and after they get registers.
 *
 * A target builds a function and calls gll_mir_allocate. It then walks the blocks and, for each
 * instruction, emits first its moves and then, unless its opcode is a mir_opcode, the instruction.
 *
 * Control flow
 * - Blocks are started in an order in which each loop is contiguous and only back edges go back.
 * - Every block ends in a jump, a branch or an instruction that leaves the function.
 * - Blocks take parameters in place of phis, and a jump gives the arguments.
 * - A branch is the only way into each of its two successors. So no edge is critical, and moves
 *   always have a block. gll_mir_destination skips the blocks that stay empty.
 *
 * Condition flags (EFLAGS, SCC) and EXEC are not allocated. Instructions keep their order, so a
 * target sets a flag just before it reads it, and emits moves in forms that leave flags alone.
 */
#ifndef GLL_BACKEND_MIR_MIR_H
#define GLL_BACKEND_MIR_MIR_H

#include "util/bits.h"
#include "util/job.h"

enum { MIR_MAX_REGISTERS = 256, MIR_SET_WORDS = MIR_MAX_REGISTERS / 64, MIR_NO_REGISTER = 0xffff };

/* Some registers of one class. */
typedef struct mir_register_set {
    uint64_t words[MIR_SET_WORDS];
} mir_register_set;

static inline void mir_set_add(mir_register_set *set, unsigned first, unsigned count)
{
    for (unsigned reg = first; reg < first + count; reg++)
        set->words[reg / 64] |= (uint64_t)1 << (reg % 64);
}

static inline bool mir_set_has(const mir_register_set *set, unsigned reg)
{
    return set->words[reg / 64] >> (reg % 64) & 1;
}

/* These three are for the run of registers that holds one value; it never straddles two words. */
static inline uint64_t mir_run_bits(unsigned first, unsigned count)
{
    return (((uint64_t)1 << count) - 1) << (first % 64);
}

static inline void mir_set_add_run(mir_register_set *set, unsigned first, unsigned count)
{
    set->words[first / 64] |= mir_run_bits(first, count);
}

static inline void mir_set_remove_run(mir_register_set *set, unsigned first, unsigned count)
{
    set->words[first / 64] &= ~mir_run_bits(first, count);
}

/* The first member from `reg` on, or MIR_NO_REGISTER. */
static inline unsigned mir_set_next(const mir_register_set *set, unsigned reg)
{
    for (; reg < MIR_MAX_REGISTERS; reg = (reg | 63) + 1) {
        uint64_t rest = set->words[reg / 64] >> (reg % 64);
        if (rest)
            return reg + (unsigned)util_lowest_bit(rest);
    }
    return MIR_NO_REGISTER;
}

typedef enum mir_class { MIR_SCALAR, MIR_VECTOR, MIR_CLASS_COUNT } mir_class;

enum { MIR_MAX_WIDTH = 16, MIR_IN_MEMORY = MIR_NO_REGISTER };

/* An index into the function's values. */
typedef uint32_t mir_value;
enum { MIR_NO_VALUE = 0 };

typedef struct mir_value_info {
    union {
        uint64_t bits;       /* of a constant; each register of a wide one takes 32 */
        uint32_t spill_slot; /* of another, once allocated: its first, if it is ever in memory */
    };
    uint16_t hint;     /* the register that it would like, plus one; it need not be `usable` */
    uint8_t class_id;  /* mir_class */
    uint8_t width;     /* in consecutive registers */
    uint8_t alignment; /* of the first register; a power of two */
    bool is_constant;  /* it is never stored, but made again from `bits` */
} mir_value_info;

enum mir_operand_flags {
    /* It must be in `reg`, and not straddle a multiple of 64. A definition that nothing uses is
       thus a clobber. */
    MIR_FIXED = 1 << 0,
    /* A definition that is written before the uses are read, so it shares no register with them.
     * A fixed definition beside a tied one must be early. */
    MIR_EARLY = 1 << 1,
    /* A use that may stay in its spill slot or, as a constant, in the target's pool. At most one
     * use of an instruction then gets MIR_IN_MEMORY. */
    MIR_MEMORY_OK = 1 << 2,
};

typedef struct mir_operand {
    mir_value value; /* with MIR_NO_VALUE, the allocator leaves the operand to the target */
    union {
        uint32_t literal;  /* with MIR_NO_VALUE */
        uint32_t next_use; /* the allocator's */
    };
    uint16_t reg; /* given with MIR_FIXED; otherwise the allocator's answer, `part` included */
    uint8_t flags;
    union {
        /* Of a definition: a bit for each of the first eight uses whose register it may take, one
         * of which it must. Afterwards only the bit of the one that it took is set. */
        uint8_t tied;
        /* Of a use that is neither fixed nor tied: it starts this many registers into the value. */
        uint8_t part;
    };
} mir_operand;

/* These need no code but their moves, and for MIR_JUMP the jump. */
typedef enum mir_opcode {
    MIR_NOTHING,    /* what a removed instruction becomes */
    MIR_DEFINE,     /* values that are undefined or, if fixed, that the caller passes */
    MIR_COLLECT,    /* one value from its parts, lowest first; with one part, a copy */
    MIR_SPLIT,      /* all the parts of one value, lowest first */
    MIR_PRELOAD,    /* brings its uses into registers, as for a constant ahead of a loop */
    MIR_PARAMETERS, /* the first instruction of a block that has some */
    MIR_JUMP,       /* its uses are the arguments; MIR_NO_VALUE leaves a parameter undefined */
    MIR_FIRST_TARGET_OPCODE,
} mir_opcode;

enum mir_instruction_flags {
    MIR_PURE = 1 << 0,         /* it is removed if nothing uses its definitions */
    MIR_CLOBBERS_ALL = 1 << 1, /* no register keeps its value across it */
    MIR_SERVES_NEXT = 1 << 2,  /* it only sets flags for the next instruction, and goes with it */
};

typedef struct mir_instruction {
    mir_operand *operands; /* the definitions, then the uses */
    uint16_t opcode;
    uint16_t flags;
    uint16_t definition_count;
    uint16_t use_count;
    int32_t immediate; /* these two are the target's */
    uint32_t modifiers;
    uint32_t first_move; /* after allocation: the moves that come before it */
    uint32_t move_count;
} mir_instruction;

typedef enum mir_move_kind {
    MIR_MOVE_COPY,     /* register to register; the two runs never overlap */
    MIR_MOVE_SWAP,     /* of two single registers */
    MIR_MOVE_SPILL,    /* register to spill slot */
    MIR_MOVE_RELOAD,   /* spill slot to register */
    MIR_MOVE_CONSTANT, /* mir_move_bits to register */
} mir_move_kind;

/* Moves `width` consecutive registers, at any alignment. Each class has its own spill slots, and a
 * spill slot holds one register. */
typedef struct mir_move {
    uint8_t kind; /* mir_move_kind */
    uint8_t class_id;
    uint8_t width;
    uint32_t to;
    uint32_t from;
    mir_value value; /* the constant, or the owner of the spill slot */
} mir_move;

/* An index into the function's blocks, which are in the order of their making. */
typedef uint32_t mir_label;

typedef struct mir_block {
    uint32_t first; /* its instructions are those from `first` up to `end` */
    uint32_t end;
    mir_label successors[2]; /* of a branch: if taken, and if not */
    uint8_t successor_count;
    bool is_cold; /* it seldom runs, so its neighbours' registers come first */
} mir_block;

/* Start with `{.arena = arena}`, and fill in `usable`. */
typedef struct mir_function {
    util_arena *arena;
    /* What the allocator may choose, lowest first. Fixed operands and hints may name others. */
    mir_register_set usable[MIR_CLASS_COUNT];
    bool avoids_swaps[MIR_CLASS_COUNT]; /* copies through a spare register are faster */
    bool spills_parameters;             /* a loop may keep some in memory, to free registers */

    UTIL_ARRAY(mir_value_info) values;
    UTIL_ARRAY(mir_instruction) instructions;
    UTIL_ARRAY(mir_block) blocks;
    UTIL_ARRAY(mir_label) order; /* the blocks as they were started */

    /* After allocation. */
    mir_move *moves;
    mir_register_set used[MIR_CLASS_COUNT];
    uint32_t spill_slot_count[MIR_CLASS_COUNT];
    uint32_t spill_count; /* values that are stored */
} mir_function;

static inline mir_value mir_new_value(mir_function *function, mir_class class_id, unsigned width,
                                      unsigned alignment)
{
    mir_value value = UTIL_MAX(function->values.count, 1);
    util_reserve(function->arena, &function->values, (size_t)value + 1);
    function->values.count = value + 1;
    function->values.items[value] = (mir_value_info){
        .class_id = (uint8_t)class_id, .width = (uint8_t)width, .alignment = (uint8_t)alignment};
    return value;
}

/* A constant has no definition. It is loaded where it is needed, and kept while there is room. */
static inline mir_value mir_new_constant(mir_function *function, mir_class class_id, unsigned width,
                                         uint64_t bits)
{
    mir_value value = mir_new_value(function, class_id, width, width);
    function->values.items[value].is_constant = true;
    function->values.items[value].bits = bits;
    return value;
}

/* Appends an instruction with zeroed operands. The pointer is valid until the next one. */
static inline mir_instruction *mir_emit(mir_function *function, unsigned opcode,
                                        unsigned definition_count, unsigned use_count)
{
    util_reserve(function->arena, &function->instructions,
                 (size_t)function->instructions.count + 1);
    mir_instruction *instruction = &function->instructions.items[function->instructions.count++];
    *instruction = (mir_instruction){
        .operands = UTIL_NEW_ARRAY(function->arena, mir_operand, definition_count + use_count),
        .opcode = (uint16_t)opcode,
        .definition_count = (uint16_t)definition_count,
        .use_count = (uint16_t)use_count,
    };
    return instruction;
}

static inline mir_operand *mir_uses(const mir_instruction *instruction)
{
    return instruction->operands + instruction->definition_count;
}

static inline uint64_t mir_move_bits(const mir_function *function, const mir_move *move)
{
    return function->values.items[move->value].bits >> (32 * move->from);
}

mir_label gll_mir_new_block(mir_function *function);

/* Instructions go to this block from now on. The parameters are new values. Fails with
 * GLL_ERROR_LIMIT if there are more than an instruction can count. */
void gll_mir_start_block(mir_function *function, mir_label block, const mir_value *parameters,
                         uint32_t count);

/* These end the block. A branch or an exit is the instruction that was last emitted. */
void gll_mir_jump(mir_function *function, mir_label to, const mir_value *arguments, uint32_t count);
void gll_mir_branch(mir_function *function, mir_label taken, mir_label not_taken);
void gll_mir_exit(mir_function *function);

/* `whole` and `parts` are values of one class whose widths add up. */
void gll_mir_collect(mir_function *function, mir_value whole, const mir_value *parts,
                     unsigned count);
void gll_mir_split(mir_function *function, const mir_value *parts, unsigned count, mir_value whole);

/* Gives every operand its register and every instruction its moves, in time linear in the code.
 * Fails with GLL_ERROR_LIMIT if one instruction needs more registers than are usable. */
void gll_mir_allocate(mir_function *function);

/* Runs an allocated function on symbols, and fails with GLL_ERROR_INTERNAL unless every use finds
 * its value on every path and every constraint holds. */
void gll_mir_check(const mir_function *function);

/* After allocation: the first block with code that control reaches from the start of `block`. A
 * block that is not its own destination need not be emitted. */
mir_label gll_mir_destination(const mir_function *function, mir_label block);

#endif
