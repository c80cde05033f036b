/* What the fuzz targets share. A finding is a crash, a sanitizer's report or a broken promise. */
#ifndef GLL_TESTS_FUZZ_H
#define GLL_TESTS_FUZZ_H

#include "glsl-lower/glsl-lower.h"

#define FUZZ_COUNT(array) (sizeof(array) / sizeof *(array))

enum { FUZZ_MEMORY_LIMIT = 8 << 20, FUZZ_LOOP_BUDGET = 50 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* ---- promises.c ---- */

typedef struct fuzz_bytes {
    char *data; /* from malloc; followed by a zero that `size` does not count */
    size_t size, capacity;
} fuzz_bytes;

/* A gll_write_fn whose context is a fuzz_bytes. */
bool fuzz_append(void *bytes, const void *data, size_t size);

/* Aborts unless a promise holds. `error` may be null. */
void fuzz_require(bool holds, const char *promise, const gll_error *error);

/* Whether a call succeeded. Aborts if it blames the library, or gives no message. */
bool fuzz_succeeded(gll_status status, const gll_error *error);

bool fuzz_is_utf8(fuzz_bytes text);
bool fuzz_is_json(fuzz_bytes text);

/* ---- choices.c ---- */

/* Lets the input decide all the choices that follow, so that each mutation tries others. */
void fuzz_start(const void *data, size_t size);

/* A number below `count`. */
uint32_t fuzz_choose(size_t count);
#define FUZZ_PICK(array) ((array)[fuzz_choose(FUZZ_COUNT(array))])

/* Passes, and a target that runs. What they point to lasts until the next call of either. */
gll_options fuzz_options(void);

/* Passes, and a GL target or an environment. */
gll_options fuzz_driver_options(void);

/* Adds a description of hardware. */
void fuzz_choose_lacks(gll_options *options);

/* Adds how textures are read, and perhaps a picture's formats. */
void fuzz_choose_states(gll_options *options, gll_stage stage);

/* ---- run.c ---- */

/* Compiles a shader and runs it, and writes its code in one of the formats. */
void fuzz_compile(const gll_shader *shader, const gll_options *options);

/* Runs a code object that may be damaged. */
void fuzz_code_object(const void *data, size_t size);

/* ---- shaders.c ---- */

/* Reads IR text or SPIR-V; then lowers, prints, reads back, compiles and runs each shader, and
 * links them by OpenGL's rules, as SPIR-V and as GLSL. */
void fuzz_shaders(const void *data, size_t size);

/* ---- vulkan.c ---- */

/* Gives a module to the Vulkan layer, on a device that lacks some types. */
void fuzz_vulkan_layer(const void *data, size_t size);

#endif
