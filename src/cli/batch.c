/* The main job on any number of inputs: what each becomes, and where it goes. All inputs are
 * identified and all outputs planned first, so that a wrong call does no work. */
#define _XOPEN_SOURCE 700 /* S_IFMT */
#include "cli/claims.h"
#include "cli/commands.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/workers.h"
#include "pipeline/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct item {
    const char *path;
    cli_input input; /* without its bytes while they can be read again */
    cli_route route;
    cli_output *output;
    int status;
} item;

typedef struct batch {
    const cli_arguments *arguments;
    const char *folder; /* null if the outputs go to one place */
    item *items;
    size_t count;
} batch;

static bool is_standard_stream(const char *path)
{
    return !path || !strcmp(path, "-");
}

static bool is_of_type(const char *path, mode_t type)
{
    struct stat status;
    return !is_standard_stream(path) && stat(path, &status) == 0 &&
           (status.st_mode & S_IFMT) == type;
}

/* ---- What each input becomes ---- */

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

static void identify(const batch *b, const char *path, item *it)
{
    it->path = path;
    if (!cli_read(it->path, GLL_MAX_INPUT_SIZE, &it->input)) {
        it->status = CLI_BAD_INPUT;
        return;
    }
    it->route.from = gll_detect_format(it->input.bytes.data, it->input.bytes.size);
    it->route.to = output_format(b->arguments, it->route.from);
    if (b->count > 1 && is_of_type(it->path, S_IFREG))
        cli_input_free(&it->input);
}

/* An option may have been meant for an input that cannot be read, so then all pass. */
static int check_options(const batch *b)
{
    cli_route *routes = must_allocate(b->count, sizeof *routes);
    bool all_are_read = true;
    for (size_t i = 0; i < b->count; i++) {
        routes[i] = b->items[i].route;
        all_are_read &= b->items[i].status == CLI_SUCCESS;
    }
    int status = all_are_read ? cli_check_options(b->arguments, routes, b->count) : CLI_SUCCESS;
    free(routes);
    return status;
}

/* ---- Where it goes ---- */

/* In a folder, an output has its input's name, with a suffix added if it is of another kind. */
static char *path_in_folder(const char *folder, const item *it)
{
    static const char *const SUFFIXES[] = {".ir", ".spv", ".glsl", ".dag",
                                           ".s",  ".o",   ".dag",  ".dag"};
    return must_format("%s%s%s%s", folder, *cli_file_name(folder) ? "/" : "",
                       is_standard_stream(it->path) ? "stdin" : cli_file_name(it->path),
                       it->route.from == it->route.to ? "" : SUFFIXES[it->route.to]);
}

static int plan_output(const batch *b, item *it)
{
    const char *output = b->arguments->output;
    gll_format to = it->route.to;
    bool is_binary = to == GLL_FORMAT_SPIRV || to == GLL_FORMAT_OBJECT;
    if (is_binary && !b->folder && (b->count > 1 || (!output && isatty(STDOUT_FILENO))))
        return cli_error(CLI_WRONG_CALL, "the output for %s is binary: give -o PATH, or --emit=ir",
                         it->input.name);

    char *path = b->folder ? path_in_folder(b->folder, it) : NULL;
    int status = cli_output_plan(path ? path : output, it->input.name, &it->output);
    free(path);
    return status;
}

static int make_folder(const char *folder)
{
    if (mkdir(folder, 0777) == 0)
        return CLI_SUCCESS;
    if (errno == EEXIST)
        return cli_error(CLI_WRONG_CALL, "several inputs need a folder after -o, and %s is a file",
                         folder);
    return cli_error(CLI_BAD_INPUT, "cannot make the folder %s: %s", folder, strerror(errno));
}

/* ---- The work ---- */

static void translate_item(void *context, size_t index)
{
    const batch *b = context;
    item *it = &b->items[index];
    if (it->status != CLI_SUCCESS || claims_clash())
        return;
    cli_arguments arguments = cli_arguments_for(b->arguments, it->route);
    bool is_read = it->input.bytes.data || cli_read(it->path, GLL_MAX_INPUT_SIZE, &it->input);
    it->status = is_read ? cli_translate_input(&arguments, &it->input, it->route.to, it->output)
                         : CLI_BAD_INPUT;
    cli_input_free(&it->input);
}

static int translate_all(batch *b)
{
    for (item *it = b->items; it < b->items + b->count; it++) {
        if (it->status == CLI_SUCCESS)
            it->status = plan_output(b, it);
    }

    /* Standard output takes the results in order, so only a folder is filled by many threads. */
    cli_for_each(b->folder ? b->arguments->threads : 1, b->count, b->folder ? "files" : NULL,
                 translate_item, b);
    int status = cli_publish_outputs();
    for (const item *it = b->items; it < b->items + b->count; it++)
        status = it->status > status ? it->status : status;
    return status;
}

int cli_translate(const cli_arguments *arguments)
{
    const char *output = arguments->output;
    size_t count = arguments->inputs.count;
    bool has_folder = is_of_type(output, S_IFDIR);
    bool needs_folder = !is_standard_stream(output) && (count > 1 || !*cli_file_name(output));
    batch b = {arguments, has_folder || needs_folder ? output : NULL,
               must_allocate(count, sizeof *b.items), count};

    for (size_t i = 0; i < count; i++)
        identify(&b, arguments->inputs.items[i], &b.items[i]);
    int status = check_options(&b);
    if (status == CLI_SUCCESS && needs_folder && !has_folder)
        status = make_folder(output);
    if (status == CLI_SUCCESS)
        status = translate_all(&b);

    for (size_t i = 0; i < count; i++)
        cli_input_free(&b.items[i].input);
    free(b.items);
    return status;
}
