/* What decorations mean for variables and members. */
#ifndef GLL_SPIRV_IMPORT_DECORATIONS_H
#define GLL_SPIRV_IMPORT_DECORATIONS_H

#include "spirv/import/values.h"

/* A qualifier that cancels IR_RESTRICT, and is then dropped. */
enum { IMPORT_ALIASED = 1 << 30 };

/* Takes an OpDecorate or one of its kin, and refuses a decoration that would be lost. */
void gll_import_check_decoration(importer *in, const uint32_t *instruction);

/* Gives a variable the decorations of an id, or of one member of it. */
void gll_import_decorate_variable(importer *in, ir_var *var, uint32_t id, uint32_t member);

/* This leaves memory qualifiers on the member too, for the caller to take off. */
void gll_import_decorate_member(importer *in, ir_member *member,
                                const spirv_decoration *decoration);

/* The number, which must fit a layout qualifier. */
int32_t gll_import_layout_number(importer *in, uint32_t number);

/* Takes note of a mask of FPFastMathMode. */
void gll_import_fast_math(importer *in, uint64_t mask);

#endif
