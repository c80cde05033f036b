/* Writes out X86_lane_loop, which accesses memory one checked lane at a time. For a store:
 *
 *     for each lane whose bit is set in X86_LOOP_LANES
 *         if (offsets[lane] + 4 <= size) base[offsets[lane]] = words[0][lane]
 */
#include "backend/x86/emit.h"

typedef struct lane_loop {
    x86_assembler *as;
    struct x86_lane_work work;
    unsigned unit; /* the bytes that are checked and moved at a time */
    x86_location word, spare, offset, lane, size;
    x86_location memory;
} lane_loop;

/* Finds the lane's offset and, for a load, its place in the bounce buffer. */
static void find_lane(const lane_loop *loop, uint32_t stride)
{
    x86_assembler *as = loop->as;
    size_t staged = offsetof(x86_common, offsets);
    if (loop->work.op == DAG_load || loop->work.is_linear) {
        x86_set(as, loop->spare, stride);
        X86_ASSEMBLE(as, X86_imul, loop->spare, loop->spare, loop->lane);
    }
    if (loop->work.is_linear) {
        X86_ASSEMBLE(as, X86_mov, loop->offset, x86_at(X86_RBX, staged));
        X86_ASSEMBLE(as, X86_add, loop->offset, loop->offset, loop->spare);
    } else {
        X86_ASSEMBLE(as, X86_mov, loop->offset, x86_indexed(X86_RBX, loop->lane.reg, 4, staged));
    }
}

static x86_location staged_word(const lane_loop *loop, unsigned index)
{
    return x86_indexed(X86_RBX, loop->lane.reg, 4, x86_staged_row(index));
}

static void combine(const lane_loop *loop)
{
    static const struct {
        uint16_t opcode;
        uint8_t keeps_old; /* the condition, on comparing the new word with the old */
    } steps[] = {
        [DAG_ATOMIC_AND] = {X86_and, 0},           [DAG_ATOMIC_OR] = {X86_or, 0},
        [DAG_ATOMIC_XOR] = {X86_xor, 0},           [DAG_ATOMIC_IMIN] = {X86_cmov, X86_GREATER},
        [DAG_ATOMIC_IMAX] = {X86_cmov, X86_LESS},  [DAG_ATOMIC_UMIN] = {X86_cmov, X86_ABOVE},
        [DAG_ATOMIC_UMAX] = {X86_cmov, X86_BELOW}, [DAG_ATOMIC_COMPARE_SWAP] = {0, 0},
    };
    unsigned opcode = steps[loop->work.atomic].opcode;
    if (opcode == X86_cmov)
        X86_ASSEMBLE(loop->as, X86_cmp, loop->spare, loop->word);
    if (opcode)
        X86_ASSEMBLE(loop->as, opcode, loop->spare, loop->spare, loop->word,
                     x86_constant(steps[loop->work.atomic].keeps_old));
}

/* The operand is staged as word 0 and the comparand as word 1. Leaves the old value in `word`. */
static void update_atomically(const lane_loop *loop)
{
    x86_assembler *as = loop->as;
    bool adds = loop->work.atomic == DAG_ATOMIC_ADD;
    bool compares = loop->work.atomic == DAG_ATOMIC_COMPARE_SWAP;
    x86_label retry = gll_x86_new_label(as);
    X86_ASSEMBLE(as, X86_mov, loop->word,
                 adds || compares ? staged_word(loop, compares) : loop->memory);
    if (!adds) {
        gll_x86_bind_label(as, retry);
        X86_ASSEMBLE(as, X86_mov, loop->spare, staged_word(loop, 0));
        combine(loop);
    }
    if (loop->work.is_contended)
        gll_x86_assemble(as, X86_lock, NULL);
    X86_ASSEMBLE(as, adds ? X86_xadd : X86_cmpxchg, loop->memory, adds ? loop->word : loop->spare);
    if (!adds && !compares)
        gll_x86_jump(as, X86_NOT_EQUAL, retry);
}

static void access_unit(const lane_loop *loop, unsigned index)
{
    x86_assembler *as = loop->as;
    x86_label outside = gll_x86_new_label(as);
    X86_ASSEMBLE(as, X86_lea | X86_QUAD, loop->word, x86_at(loop->offset.reg, loop->unit));
    X86_ASSEMBLE(as, X86_cmp | X86_QUAD, loop->word, loop->size);
    if (loop->work.op != DAG_store)
        x86_set(as, loop->word, 0);
    gll_x86_jump(as, X86_ABOVE, outside);

    if (loop->work.op == DAG_load) {
        X86_ASSEMBLE(as, x86_load_opcode(loop->unit), loop->word, loop->memory);
    } else if (loop->work.op == DAG_store) {
        X86_ASSEMBLE(as, X86_mov, loop->word, staged_word(loop, index));
        X86_ASSEMBLE(as, x86_store_opcode(loop->unit), loop->memory, loop->word);
    } else {
        update_atomically(loop);
    }

    gll_x86_bind_label(as, outside);
    if (loop->work.op == DAG_load) {
        size_t copy = offsetof(x86_common, bounce) + (size_t)index * loop->unit;
        X86_ASSEMBLE(as, x86_store_opcode(loop->unit),
                     x86_indexed(X86_RBX, loop->spare.reg, 1, copy), loop->word);
    } else if (loop->work.op == DAG_atomic) {
        X86_ASSEMBLE(as, X86_mov_store, staged_word(loop, 0), loop->word);
    }
}

/* A load fills the bounce buffer. An atomic leaves its
 * results in place of its operands. */
void gll_x86_lane_loop(x86_assembler *as, const mir_instruction *instruction)
{
    x86_location regs[X86_LOOP_OPERAND_COUNT];
    for (unsigned i = 0; i < X86_LOOP_OPERAND_COUNT; i++)
        regs[i] = x86_reg(instruction->operands[i].reg);
    x86_location left = regs[X86_LOOP_LEFT];
    struct x86_lane_work work = (x86_modifiers){.bits = instruction->modifiers}.work;
    lane_loop loop = {
        .as = as,
        .work = work,
        .unit = UTIL_MIN(work.bytes, 4),
        .word = regs[X86_LOOP_WORD],
        .spare = regs[X86_LOOP_SPARE],
        .offset = regs[X86_LOOP_OFFSET],
        .lane = regs[X86_LOOP_LANE],
        .size = regs[X86_LOOP_SIZE],
        .memory = x86_indexed(regs[X86_LOOP_BASE].reg, regs[X86_LOOP_OFFSET].reg, 1, 0),
    };

    x86_label next = gll_x86_new_label(as), done = gll_x86_new_label(as);
    X86_ASSEMBLE(as, X86_mov, left, regs[X86_LOOP_LANES]);
    X86_ASSEMBLE(as, X86_test, left, left);
    gll_x86_jump(as, X86_EQUAL, done);
    gll_x86_bind_label(as, next);
    X86_ASSEMBLE(as, X86_bsf, loop.lane, left);
    find_lane(&loop, (uint32_t)instruction->immediate);
    for (unsigned index = 0; index < work.bytes / loop.unit; index++) {
        if (index)
            X86_ASSEMBLE(as, X86_add, loop.offset, loop.offset, x86_constant(loop.unit));
        access_unit(&loop, index);
    }
    X86_ASSEMBLE(as, X86_lea, loop.word, x86_at(left.reg, (size_t)-1));
    X86_ASSEMBLE(as, X86_and, left, left, loop.word);
    gll_x86_jump(as, X86_NOT_EQUAL, next);
    gll_x86_bind_label(as, done);
}
