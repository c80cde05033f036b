/* The main job on any number of inputs: what each becomes, and where it goes. All inputs are
 * identified and all outputs planned first, so that a wrong call does no work. */
#include "cli/claims.h"
#include "cli/commands.h"
#include "cli/depfile.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/workers.h"
#include "pipeline/memory.h"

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
    cli_output *reflection;
    cli_depfile depfile;
} batch;

static bool is_standard_stream(const char *path)
{
    return !path || !strcmp(path, "-");
}

static bool can_be_read_again(const char *path)
{
    struct stat status;
    return !is_standard_stream(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* ---- What each input becomes ---- */

static void identify(const batch *b, const char *path, item *it)
{
    it->path = path;
    if (!cli_read(it->path, GLL_MAX_INPUT_SIZE, &it->input)) {
        it->status = CLI_BAD_INPUT;
        return;
    }
    it->route = cli_route_of(b->arguments, &it->input);
    if (b->count > 1 && can_be_read_again(it->path))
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

static int plan_output(batch *b, item *it)
{
    const char *output = b->arguments->output;
    gll_format to = it->route.to;
    bool is_binary = to == GLL_FORMAT_SPIRV || to == GLL_FORMAT_OBJECT || to == GLL_FORMAT_HSACO;
    if (is_binary && !b->folder && (b->count > 1 || (!output && isatty(STDOUT_FILENO))))
        return cli_error(CLI_WRONG_CALL, "the output for %s is binary: give -o PATH, or --emit=ir",
                         it->input.name);

    char *path = b->folder ? cli_path_in_folder(b->folder, it->path, it->route) : NULL;
    int status = cli_output_plan(path ? path : output, it->input.name, &it->output);
    cli_depfile_add_target(&b->depfile, path ? path : output);
    free(path);
    return status;
}

/* These describe the outputs, so they need files for those. */
static int check_descriptions(const batch *b)
{
    const cli_arguments *arguments = b->arguments;
    if (arguments->reflection && b->count > 1)
        return cli_error(CLI_WRONG_CALL,
                         "--reflect describes one shader, or with link one program");
    if (arguments->reflection && is_standard_stream(arguments->reflection) &&
        is_standard_stream(arguments->output))
        return cli_error(CLI_WRONG_CALL, "--reflect and the shader cannot share standard output");
    if (arguments->depfile && is_standard_stream(arguments->output))
        return cli_error(CLI_WRONG_CALL, "--depfile needs a target for its rule: give -o PATH");
    return CLI_SUCCESS;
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
    it->status =
        is_read ? cli_translate_input(&arguments, &it->input, it->route, it->output, b->reflection)
                : CLI_BAD_INPUT;
    cli_input_free(&it->input);
}

static int translate_all(void *context)
{
    batch *b = context;
    const cli_arguments *arguments = b->arguments;
    int status = cli_depfile_plan(&b->depfile, arguments->depfile);
    if (status == CLI_SUCCESS && arguments->reflection)
        status = cli_output_plan(arguments->reflection, "--reflect", &b->reflection);
    if (status != CLI_SUCCESS)
        return status;
    for (item *it = b->items; it < b->items + b->count; it++) {
        if (it->status == CLI_SUCCESS)
            it->status = plan_output(b, it);
    }

    /* Standard output takes the results in order, so only a folder is filled by many threads. */
    cli_for_each(b->folder ? b->arguments->threads : 1, b->count, b->folder ? "files" : NULL,
                 translate_item, b);
    for (const item *it = b->items; it < b->items + b->count; it++)
        status = it->status > status ? it->status : status;
    status = cli_depfile_finish(&b->depfile, status);
    if (status != CLI_SUCCESS && (arguments->reflection || arguments->depfile))
        return status; /* the outputs appear only with what describes them */
    int published = cli_publish_outputs();
    return published > status ? published : status;
}

int cli_translate(const cli_arguments *arguments)
{
    const char *output = arguments->output;
    size_t count = arguments->inputs.count;
    bool is_folder = !is_standard_stream(output) &&
                     (count > 1 || !*cli_file_name(output) || cli_is_folder(output));
    batch b = {arguments, is_folder ? output : NULL, must_allocate(count, sizeof *b.items),
               .count = count};

    for (size_t i = 0; i < count; i++)
        identify(&b, arguments->inputs.items[i], &b.items[i]);
    int status = check_options(&b);
    if (status == CLI_SUCCESS)
        status = check_descriptions(&b);
    if (status == CLI_SUCCESS)
        status = b.folder ? cli_fill_folder(b.folder, translate_all, &b) : translate_all(&b);

    for (size_t i = 0; i < count; i++)
        cli_input_free(&b.items[i].input);
    free(b.items);
    return status;
}
