/* The runtime's part: finds the kernel in a code object through its segments and dynamic symbols,
 * and reads from its descriptor what the hardware would set up. */
#include "backend/amdgpu/sim/object.h"

#include "util/bits.h"

#include <elf.h>

enum { PAGE = 4096 };

typedef struct loader {
    gll_job *job;
    sim_bytes file;
    Elf64_Ehdr header;
} loader;

/* The file may lie at any address, so its structures are copied out. */
static void copy(const loader *l, sim_bytes from, uint64_t offset, void *to, size_t size)
{
    memcpy(to, sim_part(l->job, from, offset, size).data, size);
}

static void read_header(loader *l)
{
    enum { OS_ABI_HSA = 64, ABI_OF_VERSION_4 = 2 };
    static const uint8_t identity[] = {ELFMAG0,    ELFMAG1,    ELFMAG2,
                                       ELFMAG3,    ELFCLASS64, ELFDATA2LSB,
                                       EV_CURRENT, OS_ABI_HSA, ABI_OF_VERSION_4};
    const Elf64_Ehdr *header = &l->header;
    copy(l, l->file, 0, &l->header, sizeof l->header);
    sim_require(l->job,
                !memcmp(header->e_ident, identity, sizeof identity) && header->e_type == ET_DYN &&
                    header->e_machine == EM_AMDGPU && header->e_phentsize == sizeof(Elf64_Phdr),
                "is not a shared ELF object for AMD's HSA runtime, of version 4");
    sim_part(l->job, l->file, header->e_phoff, (uint64_t)header->e_phnum * sizeof(Elf64_Phdr));
    sim_part(l->job, l->file, header->e_shoff, (uint64_t)header->e_shnum * sizeof(Elf64_Shdr));
}

static Elf64_Phdr segment_at(const loader *l, unsigned index)
{
    Elf64_Phdr segment;
    copy(l, l->file, l->header.e_phoff + index * sizeof segment, &segment, sizeof segment);
    return segment;
}

static sim_bytes segment_of_type(const loader *l, uint32_t type, const char *otherwise)
{
    for (unsigned i = 0;; i++) {
        sim_require(l->job, i < l->header.e_phnum, otherwise);
        Elf64_Phdr segment = segment_at(l, i);
        if (segment.p_type == type)
            return sim_part(l->job, l->file, segment.p_offset, segment.p_filesz);
    }
}

/* What is loaded from an address to the end of its segment, which must have the right. */
static sim_bytes loaded_at(const loader *l, uint64_t address, uint32_t right)
{
    for (unsigned i = 0;; i++) {
        sim_require(l->job, i < l->header.e_phnum,
                    "names an address that is not loaded for its use");
        Elf64_Phdr segment = segment_at(l, i);
        uint64_t within = address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && segment.p_flags & right && within < segment.p_filesz) {
            sim_require(l->job, (segment.p_vaddr - segment.p_offset) % PAGE == 0,
                        "has a segment that cannot be mapped");
            sim_bytes all = sim_part(l->job, l->file, segment.p_offset, segment.p_filesz);
            return (sim_bytes){all.data + within, all.size - within};
        }
    }
}

static sim_bytes dynamic_table(const loader *l, int64_t tag)
{
    sim_bytes tags = segment_of_type(l, PT_DYNAMIC, "has no dynamic segment");
    for (uint64_t offset = 0;; offset += sizeof(Elf64_Dyn)) {
        Elf64_Dyn entry;
        copy(l, tags, offset, &entry, sizeof entry);
        sim_require(l->job, entry.d_tag != DT_NULL, "has no dynamic symbols");
        if (entry.d_tag == tag)
            return loaded_at(l, entry.d_un.d_ptr, PF_R);
    }
}

static uint64_t address_of(const loader *l, const char *name)
{
    sim_bytes symbols = dynamic_table(l, DT_SYMTAB), names = dynamic_table(l, DT_STRTAB);
    uint32_t count; /* the hash table has a link for each symbol */
    copy(l, dynamic_table(l, DT_HASH), 4, &count, sizeof count);
    size_t size = strlen(name) + 1;
    for (uint64_t i = 1;; i++) {
        sim_require(l->job, i < count, "has no symbol for its kernel descriptor");
        Elf64_Sym symbol;
        copy(l, symbols, i * sizeof symbol, &symbol, sizeof symbol);
        if ((uint64_t)symbol.st_name + size <= names.size &&
            !memcmp(names.data + symbol.st_name, name, size))
            return symbol.st_value;
    }
}

static sim_bytes find_metadata(const loader *l)
{
    enum { METADATA = 32 };
    sim_bytes notes = segment_of_type(l, PT_NOTE, "has no metadata");
    for (uint64_t offset = 0;;) {
        sim_require(l->job, offset < notes.size, "has no metadata");
        Elf64_Nhdr note;
        copy(l, notes, offset, &note, sizeof note);
        sim_bytes owner = sim_part(l->job, notes, offset + sizeof note, note.n_namesz);
        offset += sizeof note + util_align_up(note.n_namesz, 4);
        if (note.n_type == METADATA && owner.size == sizeof "AMDGPU" &&
            !memcmp(owner.data, "AMDGPU", sizeof "AMDGPU"))
            return sim_part(l->job, notes, offset, note.n_descsz);
        offset += util_align_up(note.n_descsz, 4);
    }
}

/* The flags and the metadata must name the same chip, with XNACK off: no access is replayed. */
static sim_chip find_chip(const loader *l, const char *target)
{
    static const struct {
        const char *target;
        uint32_t flags;
        sim_chip chip;
    } chips[] = {
        {"amdgcn-amd-amdhsa--gfx803", 0x02a, SIM_GFX8},
        {"amdgcn-amd-amdhsa--gfx900:xnack-", 0x22c, SIM_GFX9},
        {"amdgcn-amd-amdhsa--gfx902:xnack-", 0x22d, SIM_GFX9},
        {"amdgcn-amd-amdhsa--gfx906:xnack-", 0x62f, SIM_GFX9},
        {"amdgcn-amd-amdhsa--gfx90c:xnack-", 0x232, SIM_GFX9},
    };
    for (unsigned i = 0;; i++) {
        sim_require(l->job, i < UTIL_COUNT(chips),
                    "is not for gfx803, or for gfx900, gfx902, gfx906 or gfx90c with XNACK off");
        if (l->header.e_flags == chips[i].flags) {
            sim_require(l->job, !strcmp(target, chips[i].target),
                        "names one target in its header and another in its metadata");
            return chips[i].chip;
        }
    }
}

/* ---- The kernel descriptor ---- */

/* Its words. */
enum { SHARED, SCRATCH, ARGUMENTS, ENTRY = 4, RSRC1 = 12, RSRC2, USER_REGISTERS, WORDS = 16 };

/* The bits that may vary. The others are reserved, or ask for traps or another float mode. */
static void check_fixed_bits(const loader *l, const uint32_t *words)
{
    static const uint32_t varying[WORDS] = {
        [SHARED] = ~0u,    [SCRATCH] = ~0u, [ARGUMENTS] = ~0u, [ENTRY] = ~0u,
        [ENTRY + 1] = ~0u, [RSRC1] = 0x3ff, [RSRC2] = 0x1fbf,  [USER_REGISTERS] = 0x7f};
    static const uint32_t fixed[WORDS] = {[RSRC1] = 0x2f0000}; /* subnormals kept, DX10_CLAMP */
    for (unsigned i = 0; i < WORDS; i++)
        sim_require(l->job, (words[i] & ~varying[i]) == fixed[i],
                    "sets a reserved bit, a trap or another float mode in its kernel descriptor");
}

/* What is enabled takes the next registers, from s0 on. */
static int8_t assign(unsigned *next, bool is_enabled, unsigned count)
{
    *next += is_enabled ? count : 0;
    return (int8_t)(is_enabled ? (int)(*next - count) : SIM_ABSENT);
}

/* The guide's "Initial Kernel Execution State". Of what else may be enabled, such as the address of
 * the queue, the registers stay unwritten. */
static sim_entry assign_registers(const loader *l, const uint32_t *words)
{
    uint32_t user = words[USER_REGISTERS], system = words[RSRC2];
    unsigned next = 0;
    sim_entry entry = {.local_ids = (system >> 11 & 3) + 1};
    entry.scratch_descriptor = assign(&next, user & 1, 4);
    assign(&next, user >> 1 & 1, 2); /* the dispatch packet */
    assign(&next, user >> 2 & 1, 2); /* the queue */
    entry.table = assign(&next, user >> 3 & 1, 2);
    assign(&next, user >> 4 & 1, 2); /* the dispatch's number */
    assign(&next, user >> 5 & 1, 2); /* flat scratch */
    assign(&next, user >> 6 & 1, 1); /* the size of scratch */
    sim_require(l->job, next == (system >> 1 & 31), "miscounts its user registers");
    for (unsigned axis = 0; axis < 3; axis++)
        entry.group_ids[axis] = assign(&next, system >> (7 + axis) & 1, 1);
    assign(&next, system >> 10 & 1, 1); /* the group's information */
    entry.scratch_offset = assign(&next, system & 1, 1);
    sim_require(l->job, entry.local_ids <= 3, "asks for four local IDs");
    return entry;
}

static void check_sizes(const loader *l, const uint32_t *words, const sim_metadata *metadata,
                        uint32_t vector_registers)
{
    enum { MOST_SHARED = 64 << 10, MOST_SCRATCH = 8191 * 1024 / SIM_LANES, LARGEST_GROUP = 1024 };
    sim_require(l->job,
                words[SHARED] == metadata->shared_bytes &&
                    words[SCRATCH] == metadata->scratch_bytes &&
                    words[ARGUMENTS] == metadata->argument_bytes,
                "has one size in its kernel descriptor and another in its metadata");
    sim_require(l->job, words[SHARED] <= MOST_SHARED && words[SCRATCH] <= MOST_SCRATCH,
                "asks for more shared or scratch memory than the chip has");
    sim_require(l->job, words[ARGUMENTS] >= 32 && words[ARGUMENTS] % 16 == 0,
                "has arguments that are no launch table");
    uint64_t invocations = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        invocations *= UTIL_MIN(metadata->group_size[axis], LARGEST_GROUP + 1);
    uint64_t waves_per_simd = (invocations - 1) / SIM_LANES / 4 + 1;
    sim_require(l->job,
                invocations && invocations <= LARGEST_GROUP &&
                    waves_per_simd * vector_registers <= 256,
                "has a work group that is empty, or does not fit a compute unit");
}

sim_kernel gll_sim_load(gll_job *job, sim_bytes file)
{
    enum { MOST_SCALAR_REGISTERS = 104 };
    loader l = {job, .file = file};
    read_header(&l);
    sim_metadata metadata = gll_sim_read_metadata(job, find_metadata(&l));
    sim_chip chip = find_chip(&l, metadata.target);

    uint32_t words[WORDS];
    uint64_t descriptor = address_of(&l, metadata.symbol);
    copy(&l, loaded_at(&l, descriptor, PF_R), 0, words, sizeof words);
    uint64_t start = descriptor + (words[ENTRY] | (uint64_t)words[ENTRY + 1] << 32);
    sim_require(job, descriptor % 64 == 0 && start % 256 == 0,
                "has a misaligned kernel descriptor or entry point");
    sim_bytes code = loaded_at(&l, start, PF_X);
    sim_require(job, code.size % 4 == 0, "has code that ends within a word");
    check_fixed_bits(&l, words);
    uint32_t vector_registers = 4 * ((words[RSRC1] & 63) + 1);
    check_sizes(&l, words, &metadata, vector_registers);
    return (sim_kernel){
        .chip = chip,
        .code = code.data,
        .code_bytes = (size_t)code.size,
        .vector_registers = vector_registers,
        .scalar_registers = UTIL_MIN(8 * ((words[RSRC1] >> 6 & 15) + 1), MOST_SCALAR_REGISTERS),
        .slot_count = (words[ARGUMENTS] - 32) / 16,
        .group_size = {metadata.group_size[0], metadata.group_size[1], metadata.group_size[2]},
        .shared_bytes = words[SHARED],
        .scratch_bytes = words[SCRATCH],
        .is_from_object = true,
        .entry = assign_registers(&l, words),
    };
}
