/* Compiles, runs and links on many threads at once, with objects of their own and with shared const
 * ones. All must get the bytes that one thread gets alone. Usage: threads IR SPIR-V PROGRAM */
#include "../support/file.h"
#include "workload.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8 };

static test_file files[2];
static gll_shader *shared_shader, *shared_stages[2];
static gll_program *shared_programs[2];

/* Leaves zero after a failure. */
static void *work(void *result)
{
    static const char *const TARGETS[] = {"interp", "sse2", "host", "gfx6", "gfx9"};
    uint64_t hash = 1;
    bool failed = false;
    for (size_t i = 0; i < 2 * sizeof TARGETS / sizeof *TARGETS; i++) {
        gll_options options = {.size = sizeof options, .target = TARGETS[i / 2]};
        gll_program *program = NULL;
        failed = failed ||
                 workload_shader(files[i % 2].bytes, files[i % 2].size, "exact", options.target,
                                 &hash) ||
                 gll_shader_write(shared_shader, NULL, GLL_FORMAT_IR, workload_hash, &hash, NULL) ||
                 gll_program_compile(shared_shader, &options, &program, NULL) ||
                 workload_run(shared_programs[i % 2], &hash) ||
                 workload_link(shared_stages, 2, &hash);
        gll_program_free(program);
    }
    *(uint64_t *)result = failed ? 0 : hash;
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    files[0] = test_read_file(argv[1]);
    files[1] = test_read_file(argv[2]);
    gll_options interpreted = {.size = sizeof interpreted, .target = "interp"};
    gll_shader_read(files[0].bytes, files[0].size, NULL, &shared_shader, NULL);
    gll_program_compile(shared_shader, &interpreted, &shared_programs[0], NULL);
    gll_program_compile(shared_shader, NULL, &shared_programs[1], NULL);
    test_file stages = test_read_file(argv[3]);
    gll_reader *reader;
    gll_reader_open(stages.bytes, stages.size, &reader, NULL);
    for (size_t i = 0; i < 2; i++)
        gll_reader_get_shader(reader, i, NULL, &shared_stages[i], NULL);
    gll_reader_free(reader);
    free(stages.bytes);

    uint64_t alone, together[THREADS] = {0};
    pthread_t threads[THREADS];
    work(&alone);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, &together[i]);
    int agreeing = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        agreeing += alone != 0 && together[i] == alone;
    }
    printf("%d of %d threads agree\n", agreeing, THREADS);

    gll_program_free(shared_programs[0]);
    gll_program_free(shared_programs[1]);
    gll_shader_free(shared_shader);
    gll_shader_free(shared_stages[0]);
    gll_shader_free(shared_stages[1]);
    return agreeing != THREADS;
}
