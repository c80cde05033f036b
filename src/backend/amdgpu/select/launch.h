/* What the launch gives: IDs, counts, and the descriptors of memory. */
#ifndef GLL_BACKEND_AMDGPU_SELECT_LAUNCH_H
#define GLL_BACKEND_AMDGPU_SELECT_LAUNCH_H

#include "backend/amdgpu/select/values.h"

/* Comes first in the first block. */
void gll_gcn_select_entry(gcn_selector *s);

gcn_operand gll_gcn_select_given(gcn_selector *s, const dag_node *node);
gcn_operand gll_gcn_descriptor(gcn_selector *s, const dag_access *where);
gcn_operand gll_gcn_load_scalars(gcn_selector *s, gcn_op op, gcn_operand base, gcn_operand offset);

#endif
