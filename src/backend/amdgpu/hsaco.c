/* Writes a kernel as a code object for the HSA runtime, in version 4 of LLVM's AMDGPU guide: a
 * shared ELF object with the metadata in .note, the kernel descriptor in .rodata, and the code. */
#include "backend/amdgpu/kernel.h"
#include "backend/mir/elf.h"

typedef struct kernel_descriptor {
    uint32_t shared_bytes;
    uint32_t scratch_bytes;
    uint32_t argument_bytes;
    uint32_t reserved;
    uint64_t distance_to_code;
    uint32_t unused_before_gfx90a[6];
    uint32_t first_resources;
    uint32_t second_resources;
    uint32_t user_registers;
    uint32_t reserved_end;
} kernel_descriptor;

static kernel_descriptor describe(const gcn_kernel *kernel)
{
    enum { PRIVATE_SEGMENT_BUFFER = 1 << 0, KERNARG_SEGMENT_POINTER = 1 << 3 };
    return (kernel_descriptor){
        .shared_bytes = kernel->program->interface->shared_bytes,
        .scratch_bytes = kernel->scratch_bytes,
        .argument_bytes = gcn_launch_table_bytes(kernel),
        .first_resources = gll_gcn_first_resources(kernel),
        .second_resources = gll_gcn_second_resources(kernel),
        .user_registers = PRIVATE_SEGMENT_BUFFER | KERNARG_SEGMENT_POINTER,
    };
}

static util_text make_note(const gcn_kernel *kernel)
{
    enum { METADATA = 32 };
    static const char owner[8] = "AMDGPU", padding[3] = {0};
    util_text metadata = {.arena = kernel->arena}, note = {.arena = kernel->arena};
    gll_gcn_write_metadata(&metadata, kernel);
    Elf64_Nhdr header = {sizeof "AMDGPU", (uint32_t)metadata.size, METADATA};
    util_put_bytes(&note, &header, sizeof header);
    util_put_bytes(&note, owner, sizeof owner);
    util_put_bytes(&note, metadata.bytes, metadata.size);
    util_put_bytes(&note, padding, -metadata.size % 4);
    return note;
}

static uint32_t elf_flags(const gcn_chip *chip)
{
    enum { XNACK_OFF = 0x200, SRAM_ECC_ANY = 0x400 };
    return chip->elf_machine | (chip->has_xnack ? XNACK_OFF : 0) |
           (chip->has_sram_ecc ? SRAM_ECC_ANY : 0);
}

void gll_gcn_write_code_object(util_text *out, const gcn_kernel *kernel)
{
    enum { OS_ABI_HSA = 64, ABI_OF_VERSION_4 = 2 };
    enum { NOTE, DESCRIPTOR, CODE };
    util_text note = make_note(kernel);
    kernel_descriptor descriptor = describe(kernel);
    size_t size = kernel->words.count * sizeof *kernel->words.items;
    const mir_elf_section sections[] = {
        [NOTE] = {".note", SHT_NOTE, SHF_ALLOC, 4, note.bytes, note.size},
        [DESCRIPTOR] = {".rodata", SHT_PROGBITS, SHF_ALLOC, 64, &descriptor, sizeof descriptor},
        [CODE] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, GCN_CODE_ALIGNMENT,
                  kernel->words.items, size},
    };
    const mir_elf_symbol symbols[] = {
        {GCN_ENTRY_NAME, STT_FUNC, CODE, .size = size},
        {GCN_DESCRIPTOR_NAME, STT_OBJECT, DESCRIPTOR, .size = sizeof descriptor},
    };
    const mir_elf_object object = {
        .machine = EM_AMDGPU,
        .os_abi = OS_ABI_HSA,
        .abi_version = ABI_OF_VERSION_4,
        .flags = elf_flags(kernel->chip),
        .sections = sections,
        .section_count = UTIL_COUNT(sections),
        .symbols = symbols,
        .symbol_count = UTIL_COUNT(symbols),
    };
    descriptor.distance_to_code = gll_mir_elf_address(kernel->arena, &object, CODE) -
                                  gll_mir_elf_address(kernel->arena, &object, DESCRIPTOR);
    gll_mir_write_shared_elf(out, &object);
}
