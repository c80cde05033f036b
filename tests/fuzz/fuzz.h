/* What the fuzz targets share. A finding is a crash, a sanitizer's report or a broken promise. */
#ifndef GLL_TESTS_FUZZ_H
#define GLL_TESTS_FUZZ_H

#include "glsl-lower/glsl-lower.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct fuzz_bytes {
    char *data;
    size_t size;
} fuzz_bytes;

/* A gll_write_fn whose context is a fuzz_bytes. */
bool fuzz_append(void *bytes, const void *data, size_t size);

/* Whether a call succeeded. Aborts if it blames the library, or gives no message. */
bool fuzz_succeeded(gll_status status, const gll_error *error);

/* Passes and a target, chosen by the input. */
gll_options fuzz_options(const void *data, size_t size);

/* The same, with a GL target or an environment. */
gll_options fuzz_driver_options(const void *data, size_t size);

/* Reads IR text or SPIR-V; then lowers, prints, reads back, compiles and runs each shader, and
 * links them by OpenGL's rules, as SPIR-V and as GLSL. */
void fuzz_shaders(const void *data, size_t size);

#endif
