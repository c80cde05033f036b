/* How a command of a .shader_test file fails. */
#ifndef GLL_CLI_TEST_FAIL_H
#define GLL_CLI_TEST_FAIL_H

#include "glsl-lower/base.h"

/* Sets the error and returns false. replay.c then adds the command and its line. */
__attribute__((format(printf, 2, 3))) bool test_fail(gll_error *error, const char *format, ...);

#endif
