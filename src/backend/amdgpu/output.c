/* Writes a kernel as assembly or as an ELF object. Either has the code in .text, and in
 * .AMDGPU.config the registers that a driver sets before a dispatch, as Mesa reads them. */
#include "backend/amdgpu/kernel.h"
#include "backend/mir/elf.h"

#define ENTRY_NAME "gll_main"

enum { CODE_ALIGNMENT = 256 };

static const struct {
    const char *name;
    uint32_t elf_flags;
    uint32_t lds_granule;
} chips[GCN_GENERATION_COUNT] = {
    [GCN_GFX6] = {"tahiti", 0x20, 256},
    [GCN_GFX8] = {"fiji", 0x2a, 512},
    [GCN_GFX9] = {"gfx900", 0x2c, 512},
};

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

static configuration configure(const gcn_kernel *kernel)
{
    enum { KEEP_SUBNORMALS = 0xf0 << 12, CLAMP_NAN_TO_ZERO = 1 << 21, GROUP_IDS = 7 << 7 };
    const ir_interface *interface = kernel->program->interface;
    uint32_t registers = (granules(kernel->vector_registers, 4) - 1) |
                         (granules(kernel->scalar_registers, 8) - 1) << 6;
    uint32_t inputs = (kernel->scratch_bytes != 0) | GCN_GROUP_ID_SGPR << 1 | GROUP_IDS |
                      (gcn_local_id_count(kernel) - 1) << 11;
    uint32_t lds = granules(interface->shared_bytes, chips[kernel->generation].lds_granule);
    return (configuration){{
        {0xb848, registers | KEEP_SUBNORMALS | CLAMP_NAN_TO_ZERO},
        {0xb84c, inputs | lds << 15},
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
                    "\t.text\n\t.globl " ENTRY_NAME "\n\t.p2align %d\n"
                    "\t.type " ENTRY_NAME ",@function\n" ENTRY_NAME ":\n",
                    chips[kernel->generation].name, kernel->vector_registers,
                    kernel->scalar_registers, kernel->scratch_bytes,
                    util_lowest_bit(CODE_ALIGNMENT));
    for (uint32_t i = 0; i < kernel->instructions.count; i++)
        gll_gcn_print(out, kernel->generation, &kernel->instructions.items[i]);
    for (uint32_t i = 0; i < kernel->program->table_words; i++)
        gll_text_format(out, "\t.long 0x%08x\n", kernel->program->table[i]);
    util_put(out, "\t.size " ENTRY_NAME ", .-" ENTRY_NAME "\n\n\t.section .AMDGPU.config\n");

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
        {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, CODE_ALIGNMENT, kernel->words.items,
         size},
        {".AMDGPU.config", SHT_PROGBITS, 0, 4, &config, sizeof config},
    };
    const mir_elf_symbol entry = {ENTRY_NAME, STT_FUNC, .size = size};
    const mir_elf_object object = {
        .machine = EM_AMDGPU,
        .os_abi = OS_ABI_MESA3D,
        .flags = chips[kernel->generation].elf_flags,
        .sections = sections,
        .section_count = UTIL_COUNT(sections),
        .symbols = &entry,
        .symbol_count = 1,
    };
    gll_mir_write_elf(out, &object);
}
