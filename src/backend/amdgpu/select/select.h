/* The selectors of each kind of node. One gives GCN_NOTHING for a node that it leaves alone. */
#ifndef GLL_BACKEND_AMDGPU_SELECT_SELECT_H
#define GLL_BACKEND_AMDGPU_SELECT_SELECT_H

#include "backend/amdgpu/select/emit.h"

typedef gcn_operand gcn_select_fn(gcn_selector *s, const dag_node *node);

gcn_select_fn gll_gcn_select_pattern;    /* apply.c */
gcn_select_fn gll_gcn_select_condition;  /* conditions.c */
gcn_select_fn gll_gcn_select_integer;    /* integers.c */
gcn_select_fn gll_gcn_select_saturation; /* saturate.c */
gcn_select_fn gll_gcn_select_pair;       /* pairs.c */
gcn_select_fn gll_gcn_select_merge;      /* merges.c */
gcn_select_fn gll_gcn_select_float;      /* floats.c */
gcn_select_fn gll_gcn_select_memory;     /* memory.c */
gcn_select_fn gll_gcn_select_lanes;      /* lanes.c */
gcn_select_fn gll_gcn_select_given;      /* launch.c */

/* conditions.c */
gcn_test gll_gcn_test(const gcn_selector *s, dag_ref condition);
gcn_operand gll_gcn_choose_pair(gcn_selector *s, gcn_operand mask, gcn_operand if_set,
                                gcn_operand if_clear);

/* launch.c. The entry comes first in the first block. */
void gll_gcn_select_entry(gcn_selector *s);
gcn_operand gll_gcn_descriptor(gcn_selector *s, const dag_access *where);
gcn_operand gll_gcn_load_scalars(gcn_selector *s, gcn_op op, gcn_operand base, gcn_operand offset);

#endif
