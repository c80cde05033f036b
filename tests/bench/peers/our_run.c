/* Compiles and runs a kernel through glsl-lower's API, timed as lavapipe_run.c and aco_stats.c time
 * their drivers: by processor time, and the first compile of the kernel in a process that has
 * compiled one other. It prints the same fields. Code for a GPU is only compiled.
 *
 * Usage: our_run TARGET PASSES [peer options] KERNEL
 * With no passes, the kernel is compiled with GLL_RELAXED.
 */
#include "glsl-lower/program.h"
#include "peer.h"

#include <math.h>

static gll_program *compile(const char *path, const gll_options *options, double *ms)
{
    size_t size;
    void *bytes = read_file(path, &size);
    gll_error error = {.size = sizeof error};
    gll_shader *shader = NULL;
    gll_program *program = NULL;
    double start = cpu_ms();
    if (gll_shader_read(bytes, size, options, &shader, &error) != GLL_OK ||
        gll_program_compile(shader, options, &program, &error) != GLL_OK)
        die("%s: %s", path, error.message);
    *ms = cpu_ms() - start;
    gll_shader_free(shader);
    free(bytes);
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

static void run(const gll_program *program, const struct options *o)
{
    size_t output_size = o->invocations * sizeof(uint32_t);
    gll_buffer buffers[] = {{load_input(o), output_size * WORDS_IN},
                            {allocate(output_size), output_size}};
    double best = INFINITY;
    for (int i = 0; i < o->runs; i++)
        best = min_ms(best, dispatch_ms(program, buffers, o->invocations));
    report_run(o, best, buffers[1].data);
    free(buffers[0].data);
    free(buffers[1].data);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        die("usage: %s target passes [option]... kernel", argv[0]);
    gll_options options = {.size = sizeof options, .target = argv[1]};
    options.passes = *argv[2] ? argv[2] : NULL;
    options.flags = options.passes ? 0 : GLL_RELAXED;
    struct options o = parse_options(argc - 2, argv + 2);

    /* The first program stays, as the peers' first pipelines do. */
    double ms;
    gll_program *warm_up = o.warmup_path ? compile(o.warmup_path, &options, &ms) : NULL;
    gll_program *program = compile(o.kernel_path, &options, &ms);
    printf("compile_ms=%.4f ", ms);
    if (strncmp(options.target, "gfx", 3) != 0)
        run(program, &o);
    gll_program_free(program);
    gll_program_free(warm_up);
    return 0;
}
