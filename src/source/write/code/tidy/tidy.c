/* Runs the steps of tidying. */
#include "source/write/code/tidy/tidy.h"

#include "source/write/code/tidy/steps.h"

void gll_glsl_tidy(glsl_writer *w)
{
    gll_tidy_legalise(w->shader, w->language);
    tidy_usage *usage = gll_tidy_count_usage(w);
    gll_tidy_parameters(usage);
    gll_tidy_gather(usage);
    gll_tidy_fold(usage);
    gll_tidy_loops(usage);
    gll_tidy_declare(usage);
}
