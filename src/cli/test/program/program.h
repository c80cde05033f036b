/* The shaders of a .shader_test file, compiled and linked as OpenGL would. */
#ifndef GLL_CLI_TEST_PROGRAM_PROGRAM_H
#define GLL_CLI_TEST_PROGRAM_PROGRAM_H

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/test/script/script.h"

/* The arrays are by gll_stage, and hold zeros for a stage that the test lacks. */
typedef struct test_program {
    /* SPIR-V with only the locations and bindings that the sources state. With --via-writer, the
     * passes have run. */
    cli_bytes modules[GLL_STAGE_COMPUTE + 1];
    const char *constants[GLL_STAGE_COMPUTE + 1]; /* to read those with, as in gll_options */
    bool is_spirv;                                /* a stage was given as that */
    bool is_linked;
    gll_error cause; /* why not, with a line of the test */

    const char *path;
    gll_shader *shaders[GLL_STAGE_COMPUTE + 1]; /* before any pass */
    char *names[GLL_STAGE_COMPUTE + 1];         /* of each stage's first source */

    /* For follow.h. Only --via-writer has the last two, and the reflections are terminated. */
    bool is_rewritten;
    gll_shader *written[GLL_STAGE_COMPUTE + 1];
    cli_bytes reflections[GLL_STAGE_COMPUTE + 1];
} test_program;

/* Returns false if the test fails whatever its commands say: for a compile error, a limit, or
 * something that is not supported. A link error only leaves the program unlinked. It needs freeing
 * whatever the result. */
bool test_program_link(test_program *p, const script *s, const char *path,
                       const cli_arguments *arguments, gll_error *error);
void test_program_free(test_program *p);

/* Gives an error from compiling a stage's module a line of the test. */
void test_program_locate(const test_program *p, gll_stage kind, gll_error *error);

/* query.c. Carries out `verify program_query`, `verify program_interface_query` or `active
 * uniform`, given all its words. Unless `binding` is -1, it stands for a block's name. */
bool test_program_query(const test_program *p, const char *const *words, unsigned word_count,
                        long binding, gll_error *error);

#endif
