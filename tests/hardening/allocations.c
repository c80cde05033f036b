/* Fails every allocation in turn: each call must report it, and free all that it had.
 * Usage: allocations IR SPIR-V GLSL PROGRAM
 * The linker sends the library's calls through the wrappers. */
#include "../support/file.h"
#include "workload.h"

#include <stdio.h>
#include <sys/mman.h>
#include <talloc.h>

static long allocations_left;

static bool may_allocate(void)
{
    return allocations_left-- != 0;
}

#define WRAP(name, failure, parameters, arguments)                                                 \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return may_allocate() ? __real_##name arguments : (failure);                               \
    }

WRAP(talloc_named_const, NULL, (const void *owner, size_t size, const char *name),
     (owner, size, name))
WRAP(_talloc_zero, NULL, (const void *owner, size_t size, const char *name), (owner, size, name))
WRAP(_talloc_realloc, NULL, (const void *owner, void *old, size_t size, const char *name),
     (owner, old, size, name))
/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
WRAP(mmap64, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset))

static test_file ir, spirv, glsl, program;

static gll_status build_a_shader(void)
{
    const gll_type *type = gll_type_numeric(GLL_UINT, 1, 2);
    gll_shader *shader;
    gll_status status = gll_shader_create(GLL_STAGE_COMPUTE, NULL, NULL, &shader, NULL);
    gll_function *function = gll_build_function(shader, "f", type, NULL, 0);
    gll_value *value = gll_build_constant(shader, type, NULL);
    for (int i = 0; i < 8; i++)
        value = gll_build_expression(shader, GLL_OP_add, NULL, (gll_value *[]){value, value}, 2);
    gll_block_append(shader, gll_function_body(function),
                     gll_build_stmt(shader, GLL_STMT_RETURN, value));
    if (status == GLL_OK)
        status = gll_shader_finish(shader, NULL);
    gll_shader_free(shader);
    return status;
}

enum { SCENARIOS = 9 };

static gll_status play(int scenario, uint64_t *hash)
{
    gll_options options = {.size = sizeof options, .passes = "int64"};
    switch (scenario) {
    case 0: return workload_shader(ir.bytes, ir.size, "exact,inline,fold,dce", "interp", hash);
    case 1: return workload_shader(ir.bytes, ir.size, NULL, "sse2", hash);
    case 2: return workload_shader(spirv.bytes, spirv.size, NULL, "gfx9", hash);
    case 3:
        return gll_translate(spirv.bytes, spirv.size, &options, GLL_FORMAT_SPIRV, workload_hash,
                             hash, NULL);
    case 4: return gll_polyfill_rewrite(glsl.bytes, glsl.size, 7, NULL, workload_hash, hash, NULL);
    case 5:
        return gll_polyfill_print((const char *[]){"uaddCarry"}, 1, "gl330", NULL, workload_hash,
                                  hash, NULL);
    case 6:
        return gll_translate(spirv.bytes, spirv.size, &options, GLL_FORMAT_GLSL, workload_hash,
                             hash, NULL);
    case 7: return workload_stages(program.bytes, program.size, hash);
    default: return build_a_shader();
    }
}

static bool survives(int scenario)
{
    size_t blocks = talloc_total_blocks(NULL);
    for (long failing = 0;; failing++) {
        uint64_t hash = 0;
        allocations_left = failing;
        gll_status status = play(scenario, &hash);
        bool has_failed = allocations_left < 0;
        size_t leaked = talloc_total_blocks(NULL) - blocks;
        if (status != (has_failed ? GLL_ERROR_OUT_OF_MEMORY : GLL_OK) || leaked) {
            printf("scenario %d, allocation %ld: status %d, %zu blocks leaked\n", scenario, failing,
                   status, leaked);
            return false;
        }
        if (!has_failed) {
            printf("scenario %d: failed each of %ld allocations\n", scenario, failing);
            return failing > 0;
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    ir = test_read_file(argv[1]);
    spirv = test_read_file(argv[2]);
    glsl = test_read_file(argv[3]);
    program = test_read_file(argv[4]);
    talloc_enable_null_tracking();
    bool passed = true;
    for (int scenario = 0; scenario < SCENARIOS; scenario++)
        passed &= survives(scenario);
    talloc_disable_null_tracking();
    return !passed;
}
