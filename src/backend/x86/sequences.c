/* Fixed sequences on real registers: entering, leaving, and switching between a group's runs. */
#include "backend/x86/emit.h"

#define COMMON(field) x86_at(X86_RBX, offsetof(x86_common, field))
#define FRAME(field) x86_at(X86_RBP, offsetof(x86_frame, field))

enum {
    MXCSR_DEFAULT = 0x1f80,  /* round to nearest, and mask every exception */
    MXCSR_FLUSHING = 0x8040, /* subnormal operands and results are zero */
};

static const uint8_t callee_saved[] = {X86_RBX,     X86_RBP,     X86_R12,
                                       X86_R12 + 1, X86_R12 + 2, X86_R12 + 3};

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
    x86_set(as, rcx, (uint32_t)util_align_up(bytes, STEP));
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
    x86_set(as, rcx, machine->run_count * x86_lanes_in_run(machine));
    gll_x86_bind_label(as, next);
    X86_ASSEMBLE(as, X86_sub | X86_QUAD, rbp, rbp, x86_constant(layout->frame_bytes));
    X86_ASSEMBLE(as, X86_sub, rcx, rcx, x86_constant(x86_lanes_in_run(machine)));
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
    x86_set(as, rax, MXCSR_DEFAULT | (machine->program->relaxed ? MXCSR_FLUSHING : 0));
    X86_ASSEMBLE(as, X86_mov_store, COMMON(our_mxcsr), rax);
    X86_ASSEMBLE(as, X86_ldmxcsr, COMMON(our_mxcsr));

    x86_set(as, rax, 0);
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

/* Any locked instruction is a full fence, and cheaper than mfence. This one changes nothing. */
void gll_x86_fence(x86_assembler *as)
{
    gll_x86_assemble(as, X86_lock, NULL);
    X86_ASSEMBLE(as, X86_neg, COMMON(zero), COMMON(zero));
}
