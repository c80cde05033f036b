/* Fitting the stages together, before any pass. */
#ifndef GLL_LINK_MATCH_MATCH_H
#define GLL_LINK_MATCH_MATCH_H

#include "link/program.h"

/* Removes unused legacy variables, and turns Mesa's locations into the source's. */
void gll_link_read_as_source(link_stage *stage);

/* Names the interface of a module that has no names after its bindings and locations. */
void gll_link_name_stripped(link_stage *stage);

/* Afterwards each input has a peer in the previous stage, of the same type for one vertex and with
 * the same location. Only a legacy one may have none. */
void gll_link_match_varyings(link_stage *stage);

/* For an input with a location whose outputs have another shape: it becomes a global, which is
 * filled from new inputs that mirror them. */
void gll_link_repack(link_stage *stage);

/* Afterwards each resource that an earlier stage has too is its peer, and has its definition. */
void gll_link_share_resources(link_program *program);

#endif
