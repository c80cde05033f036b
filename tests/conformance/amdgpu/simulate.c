/* Runs raw machine code on the simulator, under the launch convention. Slot 0 is a buffer that
 * holds standard input, and goes to standard output afterwards.
 *
 *     simulate gfx6|gfx8|gfx9 CODE GROUPS GROUP_SIZE
 */
#include "backend/amdgpu/sim/wave.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_BYTES = 1 << 20 };

static gll_buffer read_all(gll_job *job, FILE *file)
{
    void *bytes = util_allocate(job->scratch, MOST_BYTES);
    return (gll_buffer){bytes, fread(bytes, 1, MOST_BYTES, file)};
}

static void simulate(gll_job *job, void *context)
{
    char **arguments = context;
    FILE *file = fopen(arguments[2], "rb");
    if (!file)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "cannot read %s", arguments[2]);
    gll_buffer code = read_all(job, file);
    fclose(file);

    gll_buffer buffer = read_all(job, stdin);
    sim_kernel kernel = {
        .chip = !strcmp(arguments[1], "gfx6")   ? SIM_GFX6
                : !strcmp(arguments[1], "gfx8") ? SIM_GFX8
                                                : SIM_GFX9,
        .code = code.data,
        .code_bytes = code.size,
        .vector_registers = 64,
        .scalar_registers = 64,
        .slot_count = 1,
        .group_size = {(uint32_t)atoi(arguments[4]), 1, 1},
        .shared_bytes = 1024,
    };
    uint32_t groups = (uint32_t)atoi(arguments[3]);
    ir_launch launch = {&buffer, {groups, 1, 1}, UINT32_MAX, 0, groups, .loop_budget = 1000};
    gll_sim_launch(job, &kernel, &launch);
    fwrite(buffer.data, 1, buffer.size, stdout);
}

int main(int count, char **arguments)
{
    gll_error error = {.size = sizeof error, .message = "expected four arguments"};
    if (count == 5 && gll_job_run_once(0, simulate, arguments, &error) == GLL_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
