/* What the passes on the interface need of a stage's code. */
#ifndef GLL_LINK_EDIT_H
#define GLL_LINK_EDIT_H

#include "link/program.h"

void gll_link_count_uses(link_stage *stage);

/* After variables have got new types: brings the references to them up to date. */
void gll_link_refresh_types(link_stage *stage);

/* Edits the description of an opaque type, and returns whether it did. */
typedef bool link_opaque_change(ir_opaque *opaque);

/* Applies it to a variable's type, and returns whether that has changed. */
bool gll_link_change_opaque(link_stage *stage, ir_var *var, link_opaque_change *change);

/* Applies it to locals and parameters too, and brings all references up to date. */
void gll_link_change_local_opaques(link_stage *stage, link_opaque_change *change);

/* The variable that a chain of array_refs starts at, or null. */
ir_var *gll_link_indexed_var(const ir_value *value);

/* `base`, indexed as such a chain is. */
ir_value *gll_link_index_like(ir_builder *b, ir_value *base, const ir_value *chain);

/* `element` in as many arrays, of the same lengths, as `like` has. */
const ir_type *gll_link_arrays_like(ir_builder *b, const ir_type *element, const ir_type *like);

/* gl_FragCoord, which is declared if need be. */
ir_var *gll_link_frag_coord(link_stage *stage);

/* A struct or a block whose members stay where they say. */
const ir_type *gll_link_record(ir_builder *b, const char *name, const ir_member *members,
                               uint32_t count, bool is_block);

/* Runs the statements first, ahead of any that were added earlier. */
void gll_link_on_entry(link_stage *stage, ir_block *statements);

/* Runs them last, whenever the outputs are handed on. */
void gll_link_on_exit(link_stage *stage, ir_block *statements);

/* Makes it an ordinary global, which the caller copies to or from what takes its place. Refuses
 * those for which a copy does not do. The uses must have been counted. */
ir_var *gll_link_shadow(link_item *item);

/* Declares a global that the code is to read in place of the item, which stays. */
ir_var *gll_link_add_copy(link_item *item);

/* Has the code read those copies, and runs the statements that fill them first. */
void gll_link_use_copies(link_stage *stage, ir_block *statements);

#endif
