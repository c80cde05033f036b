/* A shader on its way from the DAG to GCN code, and the steps that take it there. */
#ifndef GLL_BACKEND_AMDGPU_KERNEL_H
#define GLL_BACKEND_AMDGPU_KERNEL_H

#include "backend/amdgpu/isa.h"
#include "backend/dag/dag.h"
#include "backend/mir/mir.h"

/* The launch convention: the scalar registers that the driver and the hardware fill in. */
enum {
    GCN_DIRECT_SLOTS = 3, /* their descriptors start at s0 */
    GCN_LAUNCH_TABLE_SGPR = 12,
    GCN_GROUP_ID_SGPR = 14,
    GCN_SCRATCH_OFFSET_SGPR = 17,
    GCN_LAUNCH_SGPRS = 18,
};

/* Byte offsets in the launch table. */
enum { GCN_TABLE_GROUP_COUNTS = 0, GCN_TABLE_SCRATCH = 16, GCN_TABLE_SLOTS = 32 };

enum { GCN_LANES = 64, GCN_CODE_ALIGNMENT = 256 };

#define GCN_ENTRY_NAME "gll_main"
#define GCN_DESCRIPTOR_NAME GCN_ENTRY_NAME ".kd"

/* Of the 102 scalar registers that every generation has, the last few are left for expand.c. */
enum { GCN_ALLOCATED_SGPRS = 92 };

/* In the machine IR, an operand without a value has its operand code in `reg`, or one of these. */
enum { GCN_ABSENT = 0, GCN_SCRATCH_DESCRIPTOR = 1 };

/* EXEC and SCC never live from one machine IR instruction to the next. Instead, more uses follow
 * an instruction's own:
 * - A store or an atomic may have a mask, to which EXEC narrows around it.
 * - An instruction that reads SCC has the two sources of the test that sets it, whose gcn_op is in
 *   `immediate`. The test's own result is dropped.
 * s_waitcnt stands for a fence, and s_getpc_b64 for the address of the constant table. */
static inline bool gcn_reads_scc(gcn_op op)
{
    return op == GCN_s_cselect_b32 || op == GCN_s_cselect_b64 || op == GCN_s_addc_u32 ||
           op == GCN_s_cbranch_scc0 || op == GCN_s_cbranch_scc1;
}

/* Under the HSA runtime, the launch table is the kernel's argument, and the hardware fills in
 * these. A prologue makes the launch convention of them. */
enum {
    GCN_HSA_SCRATCH_SGPR = 0, /* the runtime's descriptor */
    GCN_HSA_ARGUMENTS_SGPR = 4,
    GCN_HSA_GROUP_ID_SGPR = 6,
    GCN_HSA_SCRATCH_OFFSET_SGPR = 9,
};

typedef struct gcn_chip {
    const char *name; /* LLVM's */
    gcn_generation generation;
    uint8_t elf_machine;
    bool has_xnack; /* it can replay an access after a page fault, which our code would not bear */
    bool has_sram_ecc; /* with that on, a load of half a register clears the other half */
} gcn_chip;

typedef struct gcn_kernel {
    gll_job *job;
    util_arena *arena;
    const gcn_chip *chip;
    gcn_generation generation;
    bool is_for_hsa;
    const dag_program *program;

    mir_function function;
    bool uses_lds;

    gcn_instructions instructions;
    uint32_t label_count;
    uint32_t table_label;
    gcn_location spare_pair; /* scalar registers that hold nothing from one expansion to the next */
    uint32_t scratch_bytes;

    UTIL_ARRAY(uint32_t) words; /* the code, and then the constant table */
    uint32_t instruction_count;
    uint32_t vector_registers;
    uint32_t scalar_registers; /* VCC's two included */
} gcn_kernel;

/* How many of v0, v1 and v2 hold a local ID at launch. */
static inline unsigned gcn_local_id_count(const gcn_kernel *kernel)
{
    const uint32_t *size = kernel->program->interface->group_size;
    return size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;
}

static inline unsigned gcn_waves_per_group(const gcn_kernel *kernel)
{
    const uint32_t *size = kernel->program->interface->group_size;
    return (size[0] * size[1] * size[2] + GCN_LANES - 1) / GCN_LANES;
}

static inline uint32_t gcn_launch_table_bytes(const gcn_kernel *kernel)
{
    return GCN_TABLE_SLOTS + 16 * kernel->program->interface->slots.count;
}

/* The first register above all that are used among the first `count`. */
static inline unsigned gcn_first_unused(const mir_register_set *used, unsigned count)
{
    for (unsigned word = (count + 63) / 64; word-- > 0;) {
        uint64_t bits = used->words[word] & util_low_mask(count - 64 * word);
        if (bits)
            return 64 * word + (unsigned)util_highest_bit(bits) + 1;
    }
    return 0;
}

/* select/select.c: builds `function`. */
void gll_gcn_select(gcn_kernel *kernel);

/* expand.c: turns the allocated function into `instructions`. */
void gll_gcn_expand(gcn_kernel *kernel);

/* hazards.c: adds s_waitcnt and s_nop. */
void gll_gcn_resolve_hazards(gcn_kernel *kernel);

/* assemble.c: extends the branches that need it, and fills in `words` and the counts. */
void gll_gcn_assemble(gcn_kernel *kernel);

/* output.c */
void gll_gcn_write_assembly(util_text *out, const gcn_kernel *kernel);
void gll_gcn_write_object(util_text *out, const gcn_kernel *kernel);

/* COMPUTE_PGM_RSRC1, and COMPUTE_PGM_RSRC2 without the size of shared memory. */
uint32_t gll_gcn_first_resources(const gcn_kernel *kernel);
uint32_t gll_gcn_second_resources(const gcn_kernel *kernel);

/* metadata.c */
void gll_gcn_write_metadata(util_text *out, const gcn_kernel *kernel);

/* hsaco.c */
void gll_gcn_write_code_object(util_text *out, const gcn_kernel *kernel);

#endif
