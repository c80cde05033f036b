/* The selectors of each kind of node, and the walk that calls them. */
#ifndef GLL_BACKEND_X86_SELECT_SELECT_H
#define GLL_BACKEND_X86_SELECT_SELECT_H

#include "backend/x86/select/regions.h"
#include "backend/x86/select/values.h"

/* What the loops around a program give to it. */
typedef struct x86_given {
    mir_value launch;
    mir_value group_id[3];
    mir_value first_index;
    x86_region *regions;
    bool suspends; /* at each barrier */
} x86_given;

/* select.c: selects either the hoisted nodes or the others. */
void gll_x86_select_nodes(x86_selector *s, const x86_given *given, bool hoisted);

/* apply.c: selects a PURE node by the pattern tables. */
void gll_x86_select_pure(x86_selector *s, dag_ref ref);

/* conditions.c: sets the flags from a scalar bool, and gives the condition that stands for it. */
x86_condition gll_x86_set_flags(x86_selector *s, dag_ref ref);
/* Selects a scalar operation that goes through the flags; MIR_NO_VALUE for any other. */
mir_value gll_x86_select_conditional(x86_selector *s, dag_ref ref);

/* memory.c: selects a load, a store or an atomic. */
void gll_x86_select_access(x86_selector *s, x86_region *regions, dag_ref ref);

#endif
