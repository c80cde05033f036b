/* Writes relocatable 64-bit little-endian ELF objects that need no relocations. */
#ifndef GLL_BACKEND_MIR_ELF_H
#define GLL_BACKEND_MIR_ELF_H

#include "util/text.h"

#include <elf.h>

typedef struct mir_elf_section {
    const char *name;
    uint32_t type;  /* SHT_ */
    uint32_t flags; /* SHF_ */
    uint32_t alignment;
    const void *bytes;
    size_t size;
} mir_elf_section;

/* A global symbol. */
typedef struct mir_elf_symbol {
    const char *name;
    uint8_t type;     /* STT_ */
    uint16_t section; /* an index into the object's sections */
    uint64_t offset;
    uint64_t size;
} mir_elf_symbol;

typedef struct mir_elf_object {
    uint16_t machine; /* EM_ */
    uint8_t os_abi;
    uint32_t flags;
    const mir_elf_section *sections;
    unsigned section_count;
    const mir_elf_symbol *symbols;
    unsigned symbol_count;
} mir_elf_object;

/* Adds the symbol table and the string table itself. */
void gll_mir_write_elf(util_text *out, const mir_elf_object *object);

#endif
