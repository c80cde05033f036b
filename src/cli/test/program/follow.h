/* Finds what a test names, once --via-writer or --via-spirv has changed the shader's interface. */
#ifndef GLL_CLI_TEST_PROGRAM_FOLLOW_H
#define GLL_CLI_TEST_PROGRAM_FOLLOW_H

#include "cli/test/program/program.h"
#include "pipeline/stage.h"

typedef struct followed {
    char name[1280]; /* in the shader that runs */

    /* As the source has it. All zeros if nothing has been rewritten, or there is no such thing. */
    gll_type_info type;    /* of an element, for an array */
    uint32_t elements;     /* from the named one to the end of its array */
    gll_member membership; /* in the innermost struct or block */
} followed;

/* For a uniform or an attribute, or a part of one. */
followed follow_name(const test_program *p, gll_stage kind, gll_mode mode, const char *name);

/* If its 64-bit numbers have become words: the variable and the element that hold the first. */
const gll_variable *follow_to_words(const followed *f, const stage *s, unsigned slot_kinds,
                                    uint32_t *element);

#endif
