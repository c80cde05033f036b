/* Writes 64-bit little-endian ELF objects, relocatable or shared, that need no relocations. */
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
    uint8_t abi_version;
    uint32_t flags;
    const mir_elf_section *sections;
    unsigned section_count;
    const mir_elf_symbol *symbols;
    unsigned symbol_count;
} mir_elf_object;

/* Adds the symbol table and the string table itself. */
void gll_mir_write_elf(util_text *out, const mir_elf_object *object);

/* Also adds what a loader reads: segments, and the dynamic symbols. Each section must have
 * SHF_ALLOC, and be aligned to a page at most. */
void gll_mir_write_shared_elf(util_text *out, const mir_elf_object *object);

/* Where that puts a section in memory. It depends on no section's bytes. */
uint64_t gll_mir_elf_address(util_arena *arena, const mir_elf_object *object, unsigned section);

#endif
