/* Writes a kernel as assembly or as an ELF object. Either has the code in .text, and in
 * .AMDGPU.config the registers that a driver sets before a dispatch, as Mesa reads them. */
#include "backend/amdgpu/kernel.h"
#include "backend/mir/elf.h"

static const char *const setting_names[] = {
    "COMPUTE_PGM_RSRC1",    "COMPUTE_PGM_RSRC2",    "COMPUTE_TMPRING_SIZE",
    "COMPUTE_NUM_THREAD_X", "COMPUTE_NUM_THREAD_Y", "COMPUTE_NUM_THREAD_Z",
};

typedef struct configuration {
    struct {
        uint32_t address, value;
    } settings[UTIL_COUNT(setting_names)];
} configuration;

static uint32_t granules(uint32_t amount, uint32_t granule)
{
    return (amount + granule - 1) / granule;
}

/* gfx9 gives out scalar registers by 16, and so ignores the lowest bit of their field. */
uint32_t gll_gcn_first_resources(const gcn_kernel *kernel)
{
    enum { KEEP_SUBNORMALS = 0xf0 << 12, CLAMP_NAN_TO_ZERO = 1 << 21 };
    return (granules(kernel->vector_registers, 4) - 1) |
           (granules(kernel->scalar_registers, 8) - 1) << 6 | KEEP_SUBNORMALS | CLAMP_NAN_TO_ZERO;
}

uint32_t gll_gcn_second_resources(const gcn_kernel *kernel)
{
    enum { GROUP_IDS = 7 << 7 };
    uint32_t user_registers = kernel->is_for_hsa ? GCN_HSA_GROUP_ID_SGPR : GCN_GROUP_ID_SGPR;
    return (kernel->scratch_bytes != 0) | user_registers << 1 | GROUP_IDS |
           (gcn_local_id_count(kernel) - 1) << 11;
}

static configuration configure(const gcn_kernel *kernel)
{
    const ir_interface *interface = kernel->program->interface;
    uint32_t lds = granules(interface->shared_bytes, kernel->generation == GCN_GFX6 ? 256 : 512);
    return (configuration){{
        {0xb848, gll_gcn_first_resources(kernel)},
        {0xb84c, gll_gcn_second_resources(kernel) | lds << 15},
        {0xb860, granules(kernel->scratch_bytes * GCN_LANES, 1024) << 12},
        {0xb81c, interface->group_size[0]},
        {0xb820, interface->group_size[1]},
        {0xb824, interface->group_size[2]},
    }};
}

void gll_gcn_write_assembly(util_text *out, const gcn_kernel *kernel)
{
    gll_text_format(out,
                    "; llvm-mc -triple=amdgcn-mesa-mesa3d -mcpu=%s\n"
                    "; %u vector and %u scalar registers, %u bytes of scratch a lane\n"
                    "\t.text\n\t.globl " GCN_ENTRY_NAME "\n\t.p2align %d\n"
                    "\t.type " GCN_ENTRY_NAME ",@function\n" GCN_ENTRY_NAME ":\n",
                    kernel->chip->name, kernel->vector_registers, kernel->scalar_registers,
                    kernel->scratch_bytes, util_lowest_bit(GCN_CODE_ALIGNMENT));
    for (uint32_t i = 0; i < kernel->instructions.count; i++)
        gll_gcn_print(out, kernel->generation, &kernel->instructions.items[i]);
    for (uint32_t i = 0; i < kernel->program->table_words; i++)
        gll_text_format(out, "\t.long 0x%08x\n", kernel->program->table[i]);
    util_put(out,
             "\t.size " GCN_ENTRY_NAME ", .-" GCN_ENTRY_NAME "\n\n\t.section .AMDGPU.config\n");

    configuration config = configure(kernel);
    for (unsigned i = 0; i < UTIL_COUNT(config.settings); i++)
        gll_text_format(out, "\t.long 0x%x, 0x%08x ; %s\n", config.settings[i].address,
                        config.settings[i].value, setting_names[i]);
}

void gll_gcn_write_object(util_text *out, const gcn_kernel *kernel)
{
    enum { OS_ABI_MESA3D = 66 };
    configuration config = configure(kernel);
    size_t size = kernel->words.count * sizeof *kernel->words.items;
    const mir_elf_section sections[] = {
        {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, GCN_CODE_ALIGNMENT, kernel->words.items,
         size},
        {".AMDGPU.config", SHT_PROGBITS, 0, 4, &config, sizeof config},
    };
    const mir_elf_symbol entry = {GCN_ENTRY_NAME, STT_FUNC, .size = size};
    const mir_elf_object object = {
        .machine = EM_AMDGPU,
        .os_abi = OS_ABI_MESA3D,
        .flags = kernel->chip->elf_machine,
        .sections = sections,
        .section_count = UTIL_COUNT(sections),
        .symbols = &entry,
        .symbol_count = 1,
    };
    gll_mir_write_elf(out, &object);
}
