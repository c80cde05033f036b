/* Takes blocks and structs apart. */
#ifndef GLL_LINK_SPLIT_H
#define GLL_LINK_SPLIT_H

#include "link/program.h"

/* Gives each member a variable of its own, in the items that `wants` chooses, and likewise in those
 * new ones. An input's pieces are peers of its output's, so that must be split first. */
void gll_link_split(link_stage *stage, bool (*wants)(const link_item *item));

#endif
