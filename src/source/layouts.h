/* A log's IR gives no layouts, but its sources show which storage blocks are not plain std430. They
 * are not preprocessed, so this only ever casts doubt, and supplies nothing. */
#ifndef GLL_SOURCE_LAYOUTS_H
#define GLL_SOURCE_LAYOUTS_H

#include "ir/text.h"
#include "util/map.h"

/* For each value of a unit's `source`, the doubts about members, by their names. */
const util_map *gll_find_layout_doubts(util_arena *arena, const ir_text_index *index);

/* Gives IR_UNKNOWN_LAYOUT to the buffer variables that a doubt may have moved. */
void gll_mark_unknown_layouts(ir_shader *shader, const util_map *doubts);

#endif
