/* One random shader against one configuration, in a process that may crash. */
#ifndef GLL_TESTS_DIFFERENTIAL_TRIAL_H
#define GLL_TESTS_DIFFERENTIAL_TRIAL_H

#include "compare.h"
#include "generate.h"

enum { MOST_PASSES = 256 };

/* It lies in memory that children share, so the parent sees how far one got. */
typedef struct trial {
    candidate tested;
    bool has_random_passes;
    bool has_pass[MOST_PASSES]; /* of random passes, by the index of gll_get_pass */
    verdict result;
    blueprint plan;
} trial;

trial *trial_create(void);

/* Tries the seeds from the plan's up to `end`, and stops at the first that fails. */
bool trial_run_seeds(trial *t, uint64_t end);

/* Simplifies a failing trial for as long as it fails in the same way. */
void trial_shrink(trial *t);

/* The shader as IR text, under a comment that has its options. The caller frees it. */
char *trial_text(trial *t);

#endif
