/* Writes ELF objects: the header, any segments' table, the sections' bytes, then their table. */
#include "backend/mir/elf.h"

#include "util/bits.h"

enum { PAGE = 4096 };

/* What a shared object has after its own sections, in this order. */
enum { DYNAMIC_SYMBOLS, HASH, DYNAMIC_NAMES, DYNAMIC, LOADER_SECTIONS };
enum { DYNAMIC_TAGS = 6 };

/* Section 0 is ELF's null section, so the object's own start at 1. */
typedef struct layout {
    const mir_elf_object *object;
    util_arena *arena;
    bool is_shared;
    mir_elf_section *sections;
    Elf64_Shdr *table;
    unsigned count;
    Elf64_Phdr *segments;
    unsigned segment_count;
    Elf64_Sym *symbols;
    Elf64_Dyn *tags;
    util_text names;
} layout;

static uint32_t add_name(layout *l, const char *name)
{
    uint32_t offset = (uint32_t)l->names.size;
    util_put_bytes(&l->names, name, strlen(name) + 1);
    return offset;
}

static Elf64_Shdr *add_section(layout *l, mir_elf_section section)
{
    l->sections[l->count] = section;
    l->table[l->count].sh_name = add_name(l, section.name);
    return &l->table[l->count++];
}

static void make_symbols(layout *l)
{
    l->symbols = UTIL_NEW_ARRAY(l->arena, Elf64_Sym, l->object->symbol_count + 1);
    for (unsigned i = 0; i < l->object->symbol_count; i++) {
        const mir_elf_symbol *symbol = &l->object->symbols[i];
        l->symbols[i + 1] = (Elf64_Sym){
            .st_name = add_name(l, symbol->name),
            .st_info = ELF64_ST_INFO(STB_GLOBAL, symbol->type),
            .st_shndx = symbol->section + 1,
            .st_value = symbol->offset,
            .st_size = symbol->size,
        };
    }
}

static void add_symbol_table(layout *l, const char *name, uint32_t type, unsigned names)
{
    size_t size = (l->object->symbol_count + 1) * sizeof *l->symbols;
    uint32_t flags = type == SHT_DYNSYM ? SHF_ALLOC : 0;
    Elf64_Shdr *header = add_section(l, (mir_elf_section){name, type, flags, 8, l->symbols, size});
    header->sh_link = names;
    header->sh_info = 1;
    header->sh_entsize = sizeof *l->symbols;
}

/* The hash table has one bucket, whose chain runs from the last symbol down to the first. */
static void add_loader_sections(layout *l, size_t symbol_name_bytes)
{
    enum { BUCKET_COUNT, CHAIN_COUNT, BUCKET, CHAIN };
    unsigned first = l->count, symbols = l->object->symbol_count + 1;
    uint32_t *hash = UTIL_NEW_ARRAY(l->arena, uint32_t, CHAIN + symbols);
    hash[BUCKET_COUNT] = 1;
    hash[CHAIN_COUNT] = symbols;
    hash[BUCKET] = symbols - 1;
    for (unsigned i = 1; i < symbols; i++)
        hash[CHAIN + i] = i - 1;
    const void *names = util_duplicate(l->arena, l->names.bytes, symbol_name_bytes);
    l->tags = UTIL_NEW_ARRAY(l->arena, Elf64_Dyn, DYNAMIC_TAGS);

    add_symbol_table(l, ".dynsym", SHT_DYNSYM, first + DYNAMIC_NAMES);
    Elf64_Shdr *header = add_section(l, (mir_elf_section){".hash", SHT_HASH, SHF_ALLOC, 4, hash,
                                                          (CHAIN + symbols) * sizeof *hash});
    header->sh_link = first + DYNAMIC_SYMBOLS;
    header->sh_entsize = sizeof *hash;
    add_section(l,
                (mir_elf_section){".dynstr", SHT_STRTAB, SHF_ALLOC, 1, names, symbol_name_bytes});
    header = add_section(l, (mir_elf_section){".dynamic", SHT_DYNAMIC, SHF_ALLOC | SHF_WRITE, 8,
                                              l->tags, DYNAMIC_TAGS * sizeof *l->tags});
    header->sh_link = first + DYNAMIC_NAMES;
    header->sh_entsize = sizeof *l->tags;
}

/* Neighbours that have the same flags are loaded as one segment. */
static bool starts_segment(const layout *l, unsigned index)
{
    uint32_t flags = l->sections[index].flags;
    return l->is_shared && flags & SHF_ALLOC && flags != l->sections[index - 1].flags;
}

/* The type of the segment that points a loader to a section, or PT_NULL. */
static uint32_t pointer_type(const layout *l, unsigned index)
{
    uint32_t type = l->is_shared ? l->sections[index].type : SHT_NULL;
    return type == SHT_NOTE ? PT_NOTE : type == SHT_DYNAMIC ? PT_DYNAMIC : PT_NULL;
}

/* Each segment lies a page further from its offset than the last, so that no two share a page. */
static void place_sections(layout *l)
{
    uint64_t end = sizeof(Elf64_Ehdr), loads = 0;
    for (unsigned i = 1; i < l->count; i++)
        end += (starts_segment(l, i) + (pointer_type(l, i) != PT_NULL)) * sizeof(Elf64_Phdr);
    for (unsigned i = 1; i < l->count; i++) {
        const mir_elf_section *section = &l->sections[i];
        Elf64_Shdr *header = &l->table[i];
        header->sh_type = section->type;
        header->sh_flags = section->flags;
        header->sh_addralign = UTIL_MAX(section->alignment, 1);
        header->sh_offset = util_align_up(end, header->sh_addralign);
        header->sh_size = section->size;
        end = header->sh_offset + section->size;
        loads += starts_segment(l, i);
        if (l->is_shared && section->flags & SHF_ALLOC)
            header->sh_addr = header->sh_offset + (loads - 1) * PAGE;
    }
}

static layout lay_out(util_arena *arena, const mir_elf_object *object, bool is_shared)
{
    unsigned most = 1 + object->section_count + LOADER_SECTIONS + 2;
    layout l = {
        .object = object,
        .arena = arena,
        .is_shared = is_shared,
        .sections = UTIL_NEW_ARRAY(arena, mir_elf_section, most),
        .table = UTIL_NEW_ARRAY(arena, Elf64_Shdr, most),
        .names = {.arena = arena},
    };
    add_section(&l, (mir_elf_section){.name = ""});
    make_symbols(&l);
    size_t symbol_name_bytes = l.names.size;
    for (unsigned i = 0; i < object->section_count; i++)
        add_section(&l, object->sections[i]);
    if (is_shared)
        add_loader_sections(&l, symbol_name_bytes);
    add_symbol_table(&l, ".symtab", SHT_SYMTAB, l.count + 1);
    add_section(&l, (mir_elf_section){.name = ".strtab", .type = SHT_STRTAB});
    l.sections[l.count - 1].bytes = l.names.bytes;
    l.sections[l.count - 1].size = l.names.size;
    place_sections(&l);
    return l;
}

/* ---- What a loader reads ---- */

static Elf64_Phdr *add_segment(layout *l, uint32_t type, const Elf64_Shdr *first)
{
    Elf64_Phdr *segment = &l->segments[l->segment_count++];
    *segment = (Elf64_Phdr){
        .p_type = type,
        .p_flags = PF_R | (first->sh_flags & SHF_WRITE ? PF_W : 0) |
                   (first->sh_flags & SHF_EXECINSTR ? PF_X : 0),
        .p_offset = first->sh_offset,
        .p_vaddr = first->sh_addr,
        .p_paddr = first->sh_addr,
        .p_filesz = first->sh_size,
        .p_memsz = first->sh_size,
        .p_align = type == PT_LOAD ? PAGE : first->sh_addralign,
    };
    return segment;
}

/* The first starts with the file, at address 0, so that sections stay aligned wherever a loader
 * puts an aligned copy. */
static void make_segments(layout *l)
{
    l->segments = UTIL_NEW_ARRAY(l->arena, Elf64_Phdr, 2 * l->count);
    Elf64_Phdr *load = add_segment(l, PT_LOAD, &(Elf64_Shdr){.sh_flags = l->table[1].sh_flags});
    for (unsigned i = 1; l->table[i].sh_flags & SHF_ALLOC; i++) {
        if (i > 1 && starts_segment(l, i))
            load = add_segment(l, PT_LOAD, &l->table[i]);
        load->p_filesz = l->table[i].sh_offset + l->table[i].sh_size - load->p_offset;
        load->p_memsz = load->p_filesz;
    }
    for (unsigned i = 1; i < l->count; i++)
        if (pointer_type(l, i) != PT_NULL)
            add_segment(l, pointer_type(l, i), &l->table[i]);
}

static void fill_in_addresses(const layout *l)
{
    for (unsigned i = 1; i <= l->object->symbol_count; i++)
        l->symbols[i].st_value += l->table[l->symbols[i].st_shndx].sh_addr;
    const Elf64_Shdr *added = &l->table[1 + l->object->section_count];
    const Elf64_Dyn tags[DYNAMIC_TAGS] = {
        {DT_SYMTAB, {added[DYNAMIC_SYMBOLS].sh_addr}},
        {DT_SYMENT, {sizeof(Elf64_Sym)}},
        {DT_STRTAB, {added[DYNAMIC_NAMES].sh_addr}},
        {DT_STRSZ, {added[DYNAMIC_NAMES].sh_size}},
        {DT_HASH, {added[HASH].sh_addr}},
        {DT_NULL, {0}},
    };
    memcpy(l->tags, tags, sizeof tags);
}

/* ---- The bytes ---- */

static Elf64_Ehdr make_header(const layout *l)
{
    const Elf64_Shdr *last = &l->table[l->count - 1];
    return (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                    l->object->os_abi, l->object->abi_version},
        .e_type = l->is_shared ? ET_DYN : ET_REL,
        .e_machine = l->object->machine,
        .e_version = EV_CURRENT,
        .e_phoff = l->is_shared ? sizeof(Elf64_Ehdr) : 0,
        .e_shoff = util_align_up(last->sh_offset + last->sh_size, 8),
        .e_flags = l->object->flags,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = l->is_shared ? sizeof(Elf64_Phdr) : 0,
        .e_phnum = (uint16_t)l->segment_count,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = (uint16_t)l->count,
        .e_shstrndx = (uint16_t)(l->count - 1),
    };
}

static void put_at(util_text *out, uint64_t *written, uint64_t offset, const void *bytes,
                   size_t size)
{
    for (; *written < offset; ++*written)
        util_put_char(out, 0);
    util_put_bytes(out, bytes, size);
    *written += size;
}

static void put_file(util_text *out, const layout *l)
{
    Elf64_Ehdr header = make_header(l);
    uint64_t written = 0;
    put_at(out, &written, 0, &header, sizeof header);
    put_at(out, &written, header.e_phoff, l->segments, l->segment_count * sizeof *l->segments);
    for (unsigned i = 1; i < l->count; i++)
        put_at(out, &written, l->table[i].sh_offset, l->sections[i].bytes, l->sections[i].size);
    put_at(out, &written, header.e_shoff, l->table, l->count * sizeof *l->table);
}

void gll_mir_write_elf(util_text *out, const mir_elf_object *object)
{
    layout l = lay_out(out->arena, object, false);
    put_file(out, &l);
}

void gll_mir_write_shared_elf(util_text *out, const mir_elf_object *object)
{
    layout l = lay_out(out->arena, object, true);
    make_segments(&l);
    fill_in_addresses(&l);
    put_file(out, &l);
}

uint64_t gll_mir_elf_address(util_arena *arena, const mir_elf_object *object, unsigned section)
{
    return lay_out(arena, object, true).table[1 + section].sh_addr;
}
