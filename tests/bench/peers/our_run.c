/* Compiles and runs a kernel through glsl-lower's API, timed by the same clock as lavapipe_run.c,
 * and prints the same fields.
 *
 * Usage: our_run TARGET PASSES [peer options] KERNEL
 * With no passes, the kernel is compiled with GLL_RELAXED.
 */
#include "glsl-lower/program.h"
#include "peer.h"

#include <math.h>

enum { COMPILES = 100 };

static gll_program *compile(const void *bytes, size_t size, const gll_options *options, double *ms)
{
    gll_error error = {.size = sizeof error};
    gll_shader *shader = NULL;
    gll_program *program = NULL;
    double start = cpu_ms();
    if (gll_shader_read(bytes, size, options, &shader, &error) != GLL_OK ||
        gll_program_compile(shader, options, &program, &error) != GLL_OK)
        die("%s", error.message);
    *ms = min_ms(*ms, cpu_ms() - start);
    gll_shader_free(shader);
    return program;
}

static double dispatch_ms(const gll_program *program, const gll_buffer by_binding[2], size_t count)
{
    gll_buffer buffers[2];
    for (uint32_t i = 0; i < 2; i++) {
        gll_slot slot = {.size = sizeof slot};
        if (gll_program_get_slot(program, i, &slot) != GLL_OK || (slot.binding & ~1))
            die("a kernel has buffers at bindings 0 and 1");
        buffers[i] = by_binding[slot.binding];
    }
    gll_error error = {.size = sizeof error};
    gll_dispatch dispatch = {sizeof dispatch, buffers, 2, .invocations = (uint32_t)count};
    double start = cpu_ms();
    if (gll_program_run(program, &dispatch, &error) != GLL_OK)
        die("%s", error.message);
    return cpu_ms() - start;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        die("usage: %s target passes [option]... kernel", argv[0]);
    gll_options options = {.size = sizeof options, .target = argv[1]};
    options.passes = *argv[2] ? argv[2] : NULL;
    options.flags = options.passes ? 0 : GLL_RELAXED;
    struct options o = parse_options(argc - 2, argv + 2);

    size_t size, output_size = o.invocations * sizeof(uint32_t);
    void *bytes = read_file(o.kernel_path, &size);
    double compile_ms = INFINITY, best = INFINITY;
    for (int i = 1; i < COMPILES; i++)
        gll_program_free(compile(bytes, size, &options, &compile_ms));
    gll_program *program = compile(bytes, size, &options, &compile_ms);

    gll_buffer buffers[] = {{load_input(&o), output_size * WORDS_IN},
                            {allocate(output_size), output_size}};
    for (int run = 0; run < o.runs; run++)
        best = min_ms(best, dispatch_ms(program, buffers, o.invocations));
    printf("compile_ms=%.4f ", compile_ms);
    report_run(&o, best, buffers[1].data);
    gll_program_free(program);
    free(buffers[0].data);
    free(buffers[1].data);
    free(bytes);
    return 0;
}
