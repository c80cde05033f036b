/* glsl-lower polyfill: prints GLSL for built-ins that a target lacks. */
#include "glsl-lower/polyfill.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/message.h"
#include "cli/output.h"

#include <stdlib.h>

int cli_polyfill(const cli_arguments *arguments)
{
    if (arguments->target_kind != GLL_TARGET_GLSL)
        return cli_error(CLI_WRONG_CALL, "polyfill needs --target=webgl2, gl330 or gl410");

    cli_output *output;
    int status = cli_output_plan(arguments->output, "the polyfills", &output);
    if (status != CLI_SUCCESS)
        return status;

    cli_bytes glsl = {0};
    gll_error error = {.size = sizeof error};
    if (gll_polyfill_print(arguments->inputs.items, arguments->inputs.count,
                           arguments->options.target, arguments->prefix, cli_append, &glsl,
                           &error) == GLL_OK)
        status = cli_output_write(output, glsl.data, glsl.size);
    else
        status = cli_error(error.status == GLL_ERROR_ARGUMENT ? CLI_WRONG_CALL : CLI_BAD_INPUT,
                           "%s", error.message);
    free(glsl.data);
    return status == CLI_SUCCESS ? cli_publish_outputs() : status;
}
