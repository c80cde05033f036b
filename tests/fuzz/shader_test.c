/* Fuzzes the parser of .shader_test files, and plays what it accepts. */
#include "cli/test/replay/replay.h"
#include "fuzz.h"

#include <stdlib.h>

/* A large window, dispatch, draw or texture is slow without being wrong. The window shrinks. */
static bool make_quick(script *s)
{
    s->width = s->width < 20 ? s->width : 20;
    s->height = s->height < 20 ? s->height : 20;
    double work = 0;
    for (size_t i = 0; i < s->command_count; i++) {
        const script_command *c = &s->commands[i];
        if (c->verb == SCRIPT_COMPUTE)
            work += 4096 * c->numbers[0] * c->numbers[1] * c->numbers[2];
        double product = c->verb == SCRIPT_DRAW_ARRAYS || c->verb == SCRIPT_TEXTURE ||
                         (c->verb == SCRIPT_DRAW_RECT && c->option & SCRIPT_INSTANCED);
        for (unsigned j = 0; j < c->number_count; j++)
            product *= c->numbers[j] > 1 ? c->numbers[j] : 1;
        work += product;
    }
    return work < 40000 && s->command_count < 30;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_start(data, size);
    cli_arguments arguments = {
        .options = fuzz_options(), .repeat = 1, .threads = 1, .loop_budget = FUZZ_LOOP_BUDGET};
    const char *target = arguments.options.target;
    arguments.target_kind = *target == 'i'   ? GLL_TARGET_INTERPRETER
                            : *target == 'g' ? GLL_TARGET_AMDGPU
                                             : GLL_TARGET_X86;
    static const gll_format WRITERS[] = {GLL_FORMAT_IR, GLL_FORMAT_SPIRV, GLL_FORMAT_GLSL};
    arguments.via_writer = FUZZ_PICK(WRITERS);
    arguments.via_spirv = !arguments.via_writer && fuzz_choose(3) == 0;

    script parsed;
    surface picture = {0};
    gll_error error = {.size = sizeof error};
    if (fuzz_succeeded(script_parse((const char *)data, size, &parsed, &error), &error) &&
        make_quick(&parsed))
        fuzz_succeeded(
            replay_script(&parsed, "fuzz", &arguments, &(cli_stats){0}, &error, &picture), &error);
    free(picture.pixels);
    script_free(&parsed);
    return 0;
}
