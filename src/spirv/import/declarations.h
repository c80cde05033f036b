/* What a module declares. Each of these is a file of its own. */
#ifndef GLL_SPIRV_IMPORT_DECLARATIONS_H
#define GLL_SPIRV_IMPORT_DECLARATIONS_H

#include "spirv/import/importer.h"

void gll_import_capability(importer *in, uint32_t capability);
void gll_import_constant(importer *in, const uint32_t *instruction);

/* Needs the constants. */
void gll_import_modes(importer *in, const uint32_t *entry);

/* The first looks ahead at the variables, and must run before any type is imported. */
void gll_import_find_holders(importer *in);
void gll_import_type(importer *in, const uint32_t *instruction);

/* The members of gl_PerVertex are variables of their own, declared as they are asked for. */
void gll_import_variable(importer *in, const uint32_t *instruction);
ir_var *gll_import_built_in_member(importer *in, uint32_t variable, uint64_t member);

/* Puts the initialisers of shared variables ahead of the entry point's statements. */
void gll_import_initialize_shared(importer *in, ir_function *entry);

#endif
