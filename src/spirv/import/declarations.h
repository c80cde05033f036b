/* What a module declares, a file for each kind. */
#ifndef GLL_SPIRV_IMPORT_DECLARATIONS_H
#define GLL_SPIRV_IMPORT_DECLARATIONS_H

#include "spirv/import/values.h"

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

/* ---- specialization.c ---- */

/* For a constant that has been imported. `computation` is the instruction that gives its value in a
 * function, or null for a scalar. */
void gll_import_open_constant(importer *in, const uint32_t *constant, const uint32_t *computation);

/* The default of one axis of the work group, which stays open if it has an id of its own. */
uint64_t gll_import_group_axis(importer *in, uint32_t id, unsigned axis);

/* Once all uses are known, gives the constants' variables their ids. */
void gll_import_number_constants(importer *in);

/* Where none was kept open: declares each as fixed, for the reports. No code reads these. */
void gll_import_list_constants(importer *in);

/* ---- decorations.c ---- */

/* A qualifier that cancels IR_RESTRICT, and is then dropped. */
enum { IMPORT_ALIASED = 1 << 30 };

/* Takes an OpDecorate or one of its kin, and refuses a decoration that would be lost. */
void gll_import_check_decoration(importer *in, const uint32_t *instruction);

/* Gives a variable the decorations of an id, or of one member of it. */
void gll_import_decorate_variable(importer *in, ir_var *var, uint32_t id, uint32_t member);

/* Notes which built-ins a variable's block has, if the source has redeclared it. */
void gll_import_note_redeclared(importer *in, const uint32_t *variable, const ir_type *block);

/* A name counts as one. This leaves memory qualifiers on the member, for the caller to take off. */
void gll_import_decorate_member(importer *in, ir_member *member,
                                const spirv_decoration *decoration);

/* The number, which must fit a layout qualifier. */
int32_t gll_import_layout_number(importer *in, uint32_t number);

/* Takes note of a mask of FPFastMathMode. */
void gll_import_fast_math(importer *in, uint64_t mask);

#endif
