/* Runs a shader on the interpreter and in another way, on equal data, and compares all memory. */
#ifndef GLL_TESTS_DIFFERENTIAL_COMPARE_H
#define GLL_TESTS_DIFFERENTIAL_COMPARE_H

#include "glsl-lower/program.h"

typedef enum verdict_kind {
    VERDICT_AGREES,
    VERDICT_DIFFERS,
    VERDICT_REFUSED,      /* a pass, the compiler or the run gave an error */
    VERDICT_NO_REFERENCE, /* the shader itself is at fault, or the interpreter */
    VERDICT_CRASHED,
} verdict_kind;

typedef struct verdict {
    verdict_kind kind;
    char detail[700];
} verdict;

/* The other way. To plant a fault, its copy of the shader's text may have some words replaced. */
typedef struct candidate {
    gll_options options;
    const char *route;    /* that it takes first, or null; see route.h */
    const char *replaced; /* or null */
    const char *replacement;
} candidate;

verdict compare_with_interpreter(const char *text, const candidate *tested);

#endif
