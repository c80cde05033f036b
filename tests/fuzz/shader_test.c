/* Fuzzes the parser of .shader_test files, and plays what it accepts. */
#include "cli/test/replay/replay.h"
#include "fuzz.h"

/* A large dispatch, draw or texture is slow without being wrong. */
static bool is_quick(const script *s)
{
    double work = (double)s->width * s->height;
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
    return work < 100000 && s->command_count < 30;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cli_arguments arguments = {
        .options = fuzz_options(data, size), .repeat = 1, .threads = 1, .loop_budget = 50};
    arguments.options.target = size % 2 ? "interp" : "sse2";
    arguments.target_kind = size % 2 ? GLL_TARGET_INTERPRETER : GLL_TARGET_X86;

    script parsed;
    gll_error error = {.size = sizeof error};
    if (fuzz_succeeded(script_parse((const char *)data, size, &parsed, &error), &error) &&
        is_quick(&parsed))
        fuzz_succeeded(replay_script(&parsed, "fuzz", &arguments, &(cli_stats){0}, &error, NULL),
                       &error);
    script_free(&parsed);
    return 0;
}
