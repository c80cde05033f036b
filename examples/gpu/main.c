/* Runs one work group of a kernel on the imaginary GPU: scalar-gpu FILE
 * Binding 0 holds the words 0, 1, 2..., and the first words of binding 1 are printed. */
#include "gpu.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 4096, PRINTED = 8 };

static bool run(const gpu_program *program)
{
    static uint32_t input[WORDS], output[WORDS];
    for (uint32_t i = 0; i < WORDS; i++)
        input[i] = i;
    gll_buffer buffers[GPU_BUFFERS] = {{input, sizeof input}, {output, sizeof output}};
    if (!gpu_run(program, buffers, 1))
        return false;
    printf("%" PRIu32 " instructions\n", program->length);
    for (uint32_t i = 0; i < PRINTED; i++)
        printf("%08" PRIx32 "\n", output[i]);
    return true;
}

int main(int argc, char **argv)
{
    static char bytes[1 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : sizeof bytes;
    if (file)
        fclose(file);
    if (size == sizeof bytes) {
        fputs("usage: scalar-gpu FILE, where FILE is IR text or SPIR-V under 1 MiB\n", stderr);
        return 2;
    }

    gll_error error = {.size = sizeof error, .message = "out of memory"};
    gll_shader *shader = NULL;
    gpu_program program = {0};
    bool ran = gll_shader_read(bytes, size, NULL, &shader, &error) == GLL_OK &&
               gpu_compile(shader, &program, &error) && run(&program);
    if (!ran)
        fprintf(stderr, "%s: error: %s\n", argv[1], error.message);
    free(program.code);
    gll_shader_free(shader);
    return !ran;
}
