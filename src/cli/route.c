/* Chooses each output's kind and name. */
#include "cli/route.h"

#include "cli/message.h"
#include "cli/temporary.h"
#include "pipeline/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static gll_format output_format(const cli_arguments *arguments, gll_format input_format)
{
    if (arguments->has_format)
        return arguments->format;
    switch (arguments->target_kind) {
    case GLL_TARGET_X86:
    case GLL_TARGET_AMDGPU: return GLL_FORMAT_ASSEMBLY;
    case GLL_TARGET_GLSL: return GLL_FORMAT_GLSL;
    default: return input_format;
    }
}

/* Only the tree can be reflected, or be given an environment that its source did not have. */
cli_route cli_route_of(const cli_arguments *arguments, const cli_input *input)
{
    gll_format from = gll_detect_format(input->bytes.data, input->bytes.size);
    gll_format to = output_format(arguments, from);
    bool can_be_patched =
        from == GLL_FORMAT_SPIRV || (from == GLL_FORMAT_GLSL && !arguments->options.target_env);
    return (cli_route){from, to,
                       to == GLL_FORMAT_SPIRV && can_be_patched && !arguments->reflection};
}

char *cli_path_in_folder(const char *folder, const char *input_path, cli_route route)
{
    static const char *const SUFFIXES[] = {".ir", ".spv", ".glsl", ".dag",  ".s",
                                           ".o",  ".dag", ".dag",  ".hsaco"};
    return must_format("%s%s%s%s", folder, *cli_file_name(folder) ? "/" : "",
                       strcmp(input_path, "-") == 0 ? "stdin" : cli_file_name(input_path),
                       route.from == route.to ? "" : SUFFIXES[route.to]);
}

bool cli_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int cli_fill_folder(const char *folder, int (*fill)(void *context), void *context)
{
    bool is_new = !cli_is_folder(folder);
    if (is_new && mkdir(folder, 0777) != 0) {
        if (errno == EEXIST)
            return cli_error(CLI_WRONG_CALL,
                             "several inputs need a folder after -o, and %s is a file", folder);
        return cli_error(CLI_BAD_INPUT, "cannot make the folder %s: %s", folder, strerror(errno));
    }
    int status = fill(context);
    if (status != CLI_SUCCESS && is_new) {
        temporary_remove_all();
        rmdir(folder);
    }
    return status;
}
