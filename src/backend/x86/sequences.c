/* Fixed sequences on real registers: entering and leaving, switching between the vectors of a
 * group, and the loop that accesses memory one checked lane at a time. */
#include "backend/x86/machine.h"

#define COMMON(field) x86_at(X86_RBX, offsetof(x86_common, field))
#define FRAME(field) x86_at(X86_RBP, offsetof(x86_frame, field))

enum {
    MXCSR_DEFAULT = 0x1f80,  /* round to nearest, and mask every exception */
    MXCSR_FLUSHING = 0x8040, /* subnormal operands and results are zero */
};

static const uint8_t callee_saved[] = {X86_RBX,     X86_RBP,     X86_R12,
                                       X86_R12 + 1, X86_R12 + 2, X86_R12 + 3};

static void set(x86_assembler *as, x86_location reg, uint32_t bits)
{
    X86_ASSEMBLE(as, X86_mov_constant, reg, x86_constant(bits));
}

/* Under indirect branch tracking, a jump through a pointer faults unless it lands on endbr64. */
static void bind_landing(x86_assembler *as, x86_label label)
{
    gll_x86_bind_label(as, label);
    gll_x86_assemble(as, X86_endbr64, NULL);
}

/* A shader may read shared memory that it has not written, and must not find the caller's data
 * there. rax is zero, and padding follows the last word. */
static void clear_shared_memory(x86_assembler *as, uint32_t bytes)
{
    enum { STEP = 8 };
    x86_location rcx = x86_reg(X86_RCX);
    x86_label next = gll_x86_new_label(as);
    set(as, rcx, (uint32_t)util_align_up(bytes, STEP));
    gll_x86_bind_label(as, next);
    X86_ASSEMBLE(as, X86_sub, rcx, rcx, x86_constant(STEP));
    X86_ASSEMBLE(as, X86_mov_store | X86_QUAD, x86_indexed(X86_RBX, X86_RCX, 1, sizeof(x86_common)),
                 x86_reg(X86_RAX));
    gll_x86_jump(as, X86_NOT_EQUAL, next);
}

/* Each frame is made to resume at the program's start. They are filled from the last down. */
static void start_coroutines(x86_assembler *as, const x86_machine *machine,
                             const x86_layout *layout)
{
    x86_location rax = x86_reg(X86_RAX), rcx = x86_reg(X86_RCX), rbp = x86_reg(X86_RBP);
    x86_label next = gll_x86_new_label(as), start = gll_x86_new_label(as);
    X86_ASSEMBLE(as, X86_mov_store, COMMON(arrivals), rax);
    X86_ASSEMBLE(as, X86_lea | X86_QUAD, rbp, x86_at(X86_RBX, layout->frames_end));
    X86_ASSEMBLE(as, X86_lea | X86_QUAD, rax, x86_at_label(start, 0));
    set(as, rcx, machine->vector_count * machine->lanes);
    gll_x86_bind_label(as, next);
    X86_ASSEMBLE(as, X86_sub | X86_QUAD, rbp, rbp, x86_constant(layout->frame_bytes));
    X86_ASSEMBLE(as, X86_sub, rcx, rcx, x86_constant(machine->lanes));
    X86_ASSEMBLE(as, X86_mov_store | X86_QUAD, FRAME(resume), rax);
    X86_ASSEMBLE(as, X86_mov_store, FRAME(first_index), rcx);
    gll_x86_jump(as, X86_NOT_EQUAL, next);
    bind_landing(as, start);
}

void gll_x86_prologue(x86_assembler *as, const x86_machine *machine, const x86_layout *layout,
                      x86_label epilogue)
{
    x86_location rax = x86_reg(X86_RAX), rbx = x86_reg(X86_RBX);
    gll_x86_assemble(as, X86_endbr64, NULL);
    for (unsigned i = 0; i < UTIL_COUNT(callee_saved); i++)
        X86_ASSEMBLE(as, X86_push, x86_reg(callee_saved[i]));
    X86_ASSEMBLE(as, X86_mov | X86_QUAD, rbx, x86_at(X86_RDI, offsetof(x86_launch, workspace)));
    X86_ASSEMBLE(as, X86_add | X86_QUAD, rbx, rbx, x86_constant(X86_ALIGNMENT - 1));
    X86_ASSEMBLE(as, X86_and | X86_QUAD, rbx, rbx, x86_constant(-X86_ALIGNMENT));
    X86_ASSEMBLE(as, X86_mov_store | X86_QUAD, COMMON(launch), x86_reg(X86_RDI));

    X86_ASSEMBLE(as, X86_stmxcsr, COMMON(callers_mxcsr));
    set(as, rax, MXCSR_DEFAULT | (machine->program->relaxed ? MXCSR_FLUSHING : 0));
    X86_ASSEMBLE(as, X86_mov_store, COMMON(our_mxcsr), rax);
    X86_ASSEMBLE(as, X86_ldmxcsr, COMMON(our_mxcsr));

    set(as, rax, 0);
    X86_ASSEMBLE(as, X86_mov_store | X86_QUAD, COMMON(zero), rax);
    X86_ASSEMBLE(as, X86_cmp | X86_QUAD, rax, x86_at(X86_RDI, offsetof(x86_launch, group_count)));
    gll_x86_jump(as, X86_EQUAL, epilogue);
    if (machine->cleared_bytes > 0)
        clear_shared_memory(as, machine->cleared_bytes);
    if (machine->suspends)
        start_coroutines(as, machine, layout);
    else
        X86_ASSEMBLE(as, X86_lea | X86_QUAD, x86_reg(X86_RBP),
                     x86_at(X86_RBX, layout->first_frame));
}

void gll_x86_epilogue(x86_assembler *as)
{
    X86_ASSEMBLE(as, X86_ldmxcsr, COMMON(callers_mxcsr));
    if (as->has_avx)
        gll_x86_assemble(as, X86_zeroupper, NULL);
    for (unsigned i = UTIL_COUNT(callee_saved); i-- > 0;)
        X86_ASSEMBLE(as, X86_pop, x86_reg(callee_saved[i]));
    gll_x86_assemble(as, X86_ret, NULL);
}

/* The frames take turns in a ring, so by the time this one resumes, all have come as far. */
void gll_x86_suspend(x86_assembler *as, const x86_layout *layout)
{
    x86_location rax = x86_reg(X86_RAX), rcx = x86_reg(X86_RCX), rbp = x86_reg(X86_RBP);
    x86_label resume = gll_x86_new_label(as);
    X86_ASSEMBLE(as, X86_lea | X86_QUAD, rax, x86_at_label(resume, 0));
    X86_ASSEMBLE(as, X86_mov_store | X86_QUAD, FRAME(resume), rax);
    X86_ASSEMBLE(as, X86_add | X86_QUAD, rbp, rbp, x86_constant(layout->frame_bytes));
    X86_ASSEMBLE(as, X86_lea | X86_QUAD, rax, x86_at(X86_RBX, layout->frames_end));
    X86_ASSEMBLE(as, X86_lea | X86_QUAD, rcx, x86_at(X86_RBX, layout->first_frame));
    X86_ASSEMBLE(as, X86_cmp | X86_QUAD, rbp, rax);
    X86_ASSEMBLE(as, X86_cmov | X86_QUAD, rbp, rbp, rcx, x86_constant(X86_EQUAL));
    X86_ASSEMBLE(as, X86_jmp_to, FRAME(resume));
    bind_landing(as, resume);
}

/* Any locked instruction is a full fence, and a cheaper one than mfence. This one changes nothing.
 */
void gll_x86_fence(x86_assembler *as)
{
    gll_x86_assemble(as, X86_lock, NULL);
    X86_ASSEMBLE(as, X86_neg, COMMON(zero), COMMON(zero));
}

typedef struct lane_loop {
    x86_assembler *as;
    struct x86_lane_work work;
    unsigned unit; /* the bytes that are checked and moved at a time */
    x86_location word, spare, offset, lane, size;
    x86_location memory;
} lane_loop;

static x86_location staged_offset(const lane_loop *loop)
{
    return x86_indexed(X86_RBX, loop->lane.reg, 4, offsetof(x86_common, offsets));
}

static x86_location staged_word(const lane_loop *loop, unsigned index)
{
    return x86_indexed(X86_RBX, loop->lane.reg, 4,
                       offsetof(x86_common, words) + index * sizeof(uint32_t[X86_MOST_LANES]));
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
        set(as, loop->word, 0);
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

/* A load fills the bounce buffer, and points the staged offsets at it. An atomic leaves its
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
    X86_ASSEMBLE(as, X86_mov, loop.offset, staged_offset(&loop));
    if (work.op == DAG_load) {
        set(as, loop.spare, (uint32_t)instruction->immediate);
        X86_ASSEMBLE(as, X86_imul, loop.spare, loop.spare, loop.lane);
        X86_ASSEMBLE(as, X86_mov_store, staged_offset(&loop), loop.spare);
    }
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
