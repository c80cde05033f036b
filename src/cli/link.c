/* `link`: lowers the stages of one program together. */
#include "cli/commands.h"
#include "cli/depfile.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/program.h"
#include "cli/temporary.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct linking {
    const cli_arguments *arguments;
    size_t count;
    cli_input inputs[CLI_MOST_STAGES];
    cli_route routes[CLI_MOST_STAGES];
    cli_program program;
} linking;

static int read_inputs(linking *l)
{
    const cli_arguments *arguments = l->arguments;
    if (!arguments->output || !strcmp(arguments->output, "-"))
        return cli_error(CLI_WRONG_CALL, "link writes a file for each stage: give -o FOLDER");
    if (arguments->inputs.count > CLI_MOST_STAGES)
        return cli_error(CLI_WRONG_CALL, "link takes the stages of one program, not %zu inputs",
                         arguments->inputs.count);
    int status = CLI_SUCCESS;
    for (; l->count < arguments->inputs.count; l->count++) {
        if (!cli_read(arguments->inputs.items[l->count], GLL_MAX_INPUT_SIZE, &l->inputs[l->count]))
            status = CLI_BAD_INPUT;
    }
    return status;
}

static int choose_routes(linking *l)
{
    for (size_t i = 0; i < l->count; i++) {
        l->routes[i] = cli_route_of(l->arguments, &l->inputs[i]);
        l->routes[i].is_patched = false;
        gll_format to = l->routes[i].to;
        if ((to != GLL_FORMAT_SPIRV && to != GLL_FORMAT_GLSL) || to != l->routes[0].to)
            return cli_error(CLI_WRONG_CALL, "link writes one kind for all stages: give "
                                             "--emit=spirv, --emit=glsl or a GL target");
    }
    l->program.format = l->routes[0].to;
    return cli_check_options(l->arguments, l->routes, l->count);
}

/* ---- Specialisation constants, of which a stage may have only some ---- */

static bool lacks_constant(const linking *l, size_t index, const char *setting)
{
    if (l->routes[index].from == GLL_FORMAT_IR)
        return true;
    cli_arguments own = *l->arguments;
    own.options.constants = setting;
    cli_program trial = {.format = l->program.format};
    gll_error error = {.size = sizeof error};
    gll_status status = cli_program_add(&trial, &own, &l->inputs[index], &error);
    cli_program_free(&trial);
    return status != GLL_OK && strstr(error.message, "no specialisation constant has");
}

/* Adds each "ID=VALUE" to the lists of the stages that have the constant. */
static int share_constants(const linking *l, cli_bytes *lists)
{
    const char *rest = l->arguments->options.constants;
    for (int status = CLI_SUCCESS; rest && *rest; rest += *rest == ',') {
        char *setting = must_format("%.*s", (int)strcspn(rest, ","), rest);
        rest += strlen(setting);
        bool is_used = false;
        for (size_t i = 0; i < l->count; i++) {
            if (lacks_constant(l, i, setting))
                continue;
            cli_append(&lists[i], ",", lists[i].size > 0);
            is_used = cli_append(&lists[i], setting, strlen(setting));
        }
        if (!is_used)
            status = cli_error(CLI_BAD_INPUT, "no stage has the specialisation constant of '%s'",
                               setting);
        free(setting);
        if (status != CLI_SUCCESS)
            return status;
    }
    return CLI_SUCCESS;
}

/* ---- The work ---- */

static int read_stages(linking *l)
{
    cli_bytes constants[CLI_MOST_STAGES] = {0};
    int status = share_constants(l, constants);
    for (size_t i = 0; i < l->count && status == CLI_SUCCESS; i++) {
        cli_arguments own = cli_arguments_for(l->arguments, l->routes[i]);
        own.options.constants = constants[i].data;
        gll_error error = {.size = sizeof error};
        if (cli_program_add(&l->program, &own, &l->inputs[i], &error) != GLL_OK)
            status = cli_report(&l->inputs[i], &error);
    }
    for (size_t i = 0; i < l->count; i++)
        free(constants[i].data);
    return status;
}

/* An error in no input's own text is in a file that one has included. */
static int report(const linking *l, const gll_error *error)
{
    size_t chosen = 0;
    for (size_t i = 0; i < l->count; i++) {
        if (!strcmp(l->inputs[i].name, error->file))
            return cli_report(&l->inputs[i], error);
        if (l->routes[i].from == GLL_FORMAT_GLSL)
            chosen = i;
    }
    for (size_t i = 0; i < l->count; i++) {
        if (l->routes[i].from == GLL_FORMAT_SPIRV) /* which may name any file */
            chosen = i;
    }
    return cli_report(&l->inputs[chosen], error);
}

static int write_file(const char *path, const char *source, const cli_bytes *bytes)
{
    cli_output *output;
    int status = cli_output_plan(path, source, &output);
    return status == CLI_SUCCESS ? cli_output_write(output, bytes->data, bytes->size) : status;
}

static int write_files(const linking *l)
{
    const cli_arguments *arguments = l->arguments;
    cli_depfile depfile = {0};
    int status = cli_depfile_plan(&depfile, arguments->depfile);
    for (size_t i = 0; i < l->count && status == CLI_SUCCESS; i++) {
        char *path =
            cli_path_in_folder(arguments->output, arguments->inputs.items[i], l->routes[i]);
        status = write_file(path, l->inputs[i].name, &l->program.outputs[i]);
        cli_depfile_add_target(&depfile, path);
        free(path);
    }
    if (status == CLI_SUCCESS && arguments->reflection)
        status = write_file(arguments->reflection, "--reflect", &l->program.reflection);
    status = cli_depfile_finish(&depfile, status);
    return status == CLI_SUCCESS ? cli_publish_outputs() : status;
}

/* After a failure there is not even a new folder. */
static int fill_folder(const linking *l)
{
    const char *folder = l->arguments->output;
    bool is_new = !cli_is_folder(folder);
    int status = is_new ? cli_make_folder(folder) : CLI_SUCCESS;
    if (status != CLI_SUCCESS)
        return status;
    status = write_files(l);
    if (status != CLI_SUCCESS && is_new) {
        temporary_remove_all();
        rmdir(folder);
    }
    return status;
}

static int link_stages(linking *l)
{
    gll_error error = {.size = sizeof error};
    return cli_program_write(&l->program, l->arguments, &error) == GLL_OK ? CLI_SUCCESS
                                                                          : report(l, &error);
}

int cli_link(const cli_arguments *arguments)
{
    linking l = {.arguments = arguments};
    int status = read_inputs(&l);
    if (status == CLI_SUCCESS)
        status = choose_routes(&l);
    if (status == CLI_SUCCESS)
        status = read_stages(&l);
    if (status == CLI_SUCCESS)
        status = link_stages(&l);
    if (status == CLI_SUCCESS)
        status = fill_folder(&l);

    cli_program_free(&l.program);
    for (size_t i = 0; i < l.count; i++)
        cli_input_free(&l.inputs[i]);
    return status;
}
