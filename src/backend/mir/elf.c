/* Writes ELF objects: the header, the sections' bytes, then the table of sections. */
#include "backend/mir/elf.h"

#include "util/bits.h"

static uint32_t add_name(util_text *names, const char *name)
{
    uint32_t offset = (uint32_t)names->size;
    util_put_bytes(names, name, strlen(name) + 1);
    return offset;
}

static Elf64_Sym *make_symbols(util_text *names, const mir_elf_object *object)
{
    Elf64_Sym *table = UTIL_NEW_ARRAY(names->arena, Elf64_Sym, object->symbol_count + 1);
    for (unsigned i = 0; i < object->symbol_count; i++) {
        const mir_elf_symbol *symbol = &object->symbols[i];
        table[i + 1] = (Elf64_Sym){
            .st_name = add_name(names, symbol->name),
            .st_info = ELF64_ST_INFO(STB_GLOBAL, symbol->type),
            .st_shndx = symbol->section + 1,
            .st_value = symbol->offset,
            .st_size = symbol->size,
        };
    }
    return table;
}

static Elf64_Ehdr make_header(const mir_elf_object *object, unsigned section_count,
                              uint64_t table_offset)
{
    return (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                    object->os_abi},
        .e_type = ET_REL,
        .e_machine = object->machine,
        .e_version = EV_CURRENT,
        .e_shoff = table_offset,
        .e_flags = object->flags,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = (uint16_t)section_count,
        .e_shstrndx = (uint16_t)(section_count - 1),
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

void gll_mir_write_elf(util_text *out, const mir_elf_object *object)
{
    /* Section 0 is ELF's null section; the symbols and the names come last. */
    unsigned symbols = object->section_count + 1, strings = symbols + 1, count = strings + 1;
    mir_elf_section *sections = UTIL_NEW_ARRAY(out->arena, mir_elf_section, count);
    Elf64_Shdr *table = UTIL_NEW_ARRAY(out->arena, Elf64_Shdr, count);
    util_text names = {.arena = out->arena};
    add_name(&names, "");

    memcpy(sections + 1, object->sections, object->section_count * sizeof *sections);
    sections[symbols] = (mir_elf_section){.name = ".symtab",
                                          .type = SHT_SYMTAB,
                                          .alignment = 8,
                                          .bytes = make_symbols(&names, object),
                                          .size = (object->symbol_count + 1) * sizeof(Elf64_Sym)};
    table[symbols] =
        (Elf64_Shdr){.sh_link = strings, .sh_info = 1, .sh_entsize = sizeof(Elf64_Sym)};
    sections[strings] = (mir_elf_section){.name = ".strtab", .type = SHT_STRTAB};
    for (unsigned i = 1; i < count; i++)
        table[i].sh_name = add_name(&names, sections[i].name);
    sections[strings].bytes = names.bytes;
    sections[strings].size = names.size;

    uint64_t end = sizeof(Elf64_Ehdr);
    for (unsigned i = 1; i < count; i++) {
        table[i].sh_type = sections[i].type;
        table[i].sh_flags = sections[i].flags;
        table[i].sh_addralign = UTIL_MAX(sections[i].alignment, 1);
        table[i].sh_offset = util_align_up(end, table[i].sh_addralign);
        table[i].sh_size = sections[i].size;
        end = table[i].sh_offset + sections[i].size;
    }

    Elf64_Ehdr header = make_header(object, count, util_align_up(end, 8));
    uint64_t written = 0;
    put_at(out, &written, 0, &header, sizeof header);
    for (unsigned i = 1; i < count; i++)
        put_at(out, &written, table[i].sh_offset, sections[i].bytes, sections[i].size);
    put_at(out, &written, header.e_shoff, table, count * sizeof *table);
}
