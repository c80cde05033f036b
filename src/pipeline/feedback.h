/* Transform feedback. */
#ifndef GLL_PIPELINE_FEEDBACK_H
#define GLL_PIPELINE_FEEDBACK_H

#include "pipeline/assemble.h"

/* Counts the primitives, and captures each whole one that there is room for. */
void feedback_capture(feedback *f, const stage *s, const primitive_list *list);

#endif
