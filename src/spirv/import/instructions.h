/* Functions and their instructions, a file for each kind. What gives a bool here imports the
 * instruction if it is of its kind. */
#ifndef GLL_SPIRV_IMPORT_INSTRUCTIONS_H
#define GLL_SPIRV_IMPORT_INSTRUCTIONS_H

#include "spirv/import/values.h"

/* ---- composites.c ---- */

bool gll_import_composite(importer *in, const uint32_t *instruction);

/* A member, an element, a column or a component of a value or a place. */
ir_value *gll_import_part(importer *in, ir_value *whole, uint64_t index);

/* The composite that an instruction's operands make up, or null if one is no constant. */
ir_value *gll_import_join_constants(importer *in, const uint32_t *instruction);

/* ---- memory.c ---- */

void gll_import_access_chain(importer *in, const uint32_t *instruction);
void gll_import_array_length(importer *in, const uint32_t *instruction);
void gll_import_copy_object(importer *in, const uint32_t *instruction);
void gll_import_store_or_copy(importer *in, const uint32_t *instruction);
ir_value *gll_import_read(importer *in, const uint32_t *instruction, uint32_t pointer);
void gll_import_store(importer *in, ir_value *place, ir_value *value);

/* ---- effects.c ---- */

bool gll_import_synchronization(importer *in, const uint32_t *instruction);

/* The mask of memory semantics that a constant holds. */
uint32_t gll_import_semantics(importer *in, uint32_t id);

/* A memory barrier at the scope that a constant holds. Semantics that name one kind of memory
 * narrow it to that. */
void gll_import_fence(importer *in, uint32_t scope, uint32_t semantics);

/* ---- images.c ---- */

bool gll_import_image_operation(importer *in, const uint32_t *instruction);

/* Appends the image, the coordinate and any sample of an OpImageTexelPointer; returns how many. */
uint32_t gll_import_texel_arguments(importer *in, uint32_t id, ir_value **arguments);

/* ---- arithmetic.c, atomics.c, subgroups.c ---- */

bool gll_import_operation(importer *in, const uint32_t *instruction);
bool gll_import_atomic(importer *in, const uint32_t *instruction);
bool gll_import_subgroup_operation(importer *in, const uint32_t *instruction);

/* ---- Functions: calls.c has their signatures and calls, and flow.c their bodies ---- */

/* Starts the call graph with the entry point's function. */
import_function *gll_import_main(importer *in, uint32_t id);
void gll_import_call(importer *in, const uint32_t *instruction);

/* A function that has been called and still has no body, or null. */
import_function *gll_import_next_function(importer *in);
void gll_import_body(importer *in, import_function *function);

/* Checks the calls, and puts the functions in the shader. */
void gll_import_link_functions(importer *in);

#endif
