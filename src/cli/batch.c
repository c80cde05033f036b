/* The main job on any number of inputs: what each becomes, and where it goes. */
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct batch {
    const cli_arguments *arguments;
    const char *folder; /* null if the outputs go to one place */
    int *statuses;
} batch;

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return !strcmp(path, "-") ? "stdin" : slash ? slash + 1 : path;
}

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

/* In a folder, an output has its input's name, with a suffix added if it is of another kind. */
static char *path_in_folder(const char *folder, const char *input, gll_format from, gll_format to)
{
    static const char *const SUFFIXES[] = {".ir", ".spv", ".glsl", ".dag", ".s", ".o"};
    size_t size = strlen(folder) + strlen(input) + 16;
    char *path = cli_allocate(size, 1);
    snprintf(path, size, "%s/%s%s", folder, file_name(input), from == to ? "" : SUFFIXES[to]);
    return path;
}

static int translate_read_input(const batch *b, const char *name, const cli_input *input)
{
    const cli_arguments *arguments = b->arguments;
    gll_format from = gll_detect_format(input->bytes.data, input->bytes.size);
    gll_format to = output_format(arguments, from);
    if (from == GLL_FORMAT_IR && (to == GLL_FORMAT_SPIRV || to == GLL_FORMAT_GLSL))
        return cli_error(
            CLI_BAD_INPUT,
            "%s is no GLSL or SPIR-V, so it cannot be written as one; for IR text, give --emit=ir",
            input->name);
    bool is_binary = to == GLL_FORMAT_SPIRV || to == GLL_FORMAT_OBJECT;
    if (is_binary && !arguments->output && (arguments->inputs.count > 1 || isatty(STDOUT_FILENO)))
        return cli_error(CLI_WRONG_CALL, "the output for %s is binary: give -o, or --emit=ir",
                         input->name);

    char *path = b->folder ? path_in_folder(b->folder, name, from, to) : NULL;
    int status = cli_translate_input(arguments, input, to, path ? path : arguments->output);
    free(path);
    return status;
}

static void translate_one(void *context, size_t index)
{
    const batch *b = context;
    const char *name = b->arguments->inputs.items[index];
    cli_input input;
    b->statuses[index] = cli_read(name, GLL_MAX_INPUT_SIZE, &input)
                             ? translate_read_input(b, name, &input)
                             : CLI_BAD_INPUT;
    cli_input_free(&input);
}

static int compare_file_names(const void *a, const void *b)
{
    return strcmp(file_name(*(const char *const *)a), file_name(*(const char *const *)b));
}

static int check_names_differ(const cli_list *inputs)
{
    const char **sorted = cli_allocate(inputs->count, sizeof *sorted);
    memcpy(sorted, inputs->items, inputs->count * sizeof *sorted);
    qsort(sorted, inputs->count, sizeof *sorted, compare_file_names);
    int status = CLI_SUCCESS;
    for (size_t i = 1; i < inputs->count && status == CLI_SUCCESS; i++) {
        if (compare_file_names(&sorted[i - 1], &sorted[i]) == 0)
            status = cli_error(CLI_WRONG_CALL, "%s and %s would be written to the same file",
                               sorted[i - 1], sorted[i]);
    }
    free(sorted);
    return status;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int prepare_folder(const cli_arguments *arguments)
{
    const char *folder = arguments->output;
    int status = check_names_differ(&arguments->inputs);
    if (status != CLI_SUCCESS || is_folder(folder) || mkdir(folder, 0777) == 0)
        return status;
    if (errno == EEXIST)
        return cli_error(CLI_WRONG_CALL, "several inputs need a folder after -o, and %s is a file",
                         folder);
    return cli_error(CLI_BAD_INPUT, "cannot make the folder %s: %s", folder, strerror(errno));
}

int cli_translate(const cli_arguments *arguments)
{
    const char *output = arguments->output;
    size_t count = arguments->inputs.count;
    bool to_folder = output && strcmp(output, "-") != 0 &&
                     (count > 1 || !*file_name(output) || is_folder(output));
    int status = to_folder ? prepare_folder(arguments) : CLI_SUCCESS;
    if (status != CLI_SUCCESS)
        return status;

    /* Standard output takes the results in order, so only a folder is filled by many threads. */
    batch b = {arguments, to_folder ? output : NULL, cli_allocate(count, sizeof(int))};
    cli_for_each(to_folder ? arguments->threads : 1, count, to_folder ? "files" : NULL,
                 translate_one, &b);
    for (size_t i = 0; i < count; i++)
        status = b.statuses[i] > status ? b.statuses[i] : status;
    free(b.statuses);
    return status;
}
