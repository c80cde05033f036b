/* `link`: lowers the stages of one program together. */
#include "cli/commands.h"
#include "cli/depfile.h"
#include "cli/glsl.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/program.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

/* One stage of the program. */
typedef struct member {
    size_t input;
    gll_stage stage; /* GLL_STAGE_UNKNOWN for the one that the input states */
    bool is_one_of_several;
    cli_bytes constants;
} member;

typedef struct linking {
    const cli_arguments *arguments;
    size_t count;
    cli_input inputs[CLI_MOST_STAGES];
    cli_route routes[CLI_MOST_STAGES];
    size_t member_count;
    member members[CLI_MOST_STAGES];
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

/* A module or a log may hold several stages. An input that cannot be read fails later. */
static uint32_t listed_stages(const linking *l, size_t input)
{
    const cli_bytes *bytes = &l->inputs[input].bytes;
    gll_format format = l->routes[input].from;
    uint32_t stages = 0;
    if (format == GLL_FORMAT_IR || (format == GLL_FORMAT_SPIRV && !l->arguments->options.entry))
        gll_find_stages(bytes->data, bytes->size, &stages, NULL);
    return stages;
}

static bool lacks_stage(const linking *l, size_t input)
{
    const cli_input *in = &l->inputs[input];
    gll_format format = l->routes[input].from;
    if (format == GLL_FORMAT_SPIRV || cli_stage_by_suffix(in->name) != GLL_STAGE_UNKNOWN)
        return false;
    gll_shader *shader = NULL;
    if (format == GLL_FORMAT_IR)
        gll_shader_read(in->bytes.data, in->bytes.size, NULL, &shader, NULL);
    bool lacks = !shader || gll_shader_stage(shader) == GLL_STAGE_UNKNOWN;
    gll_shader_free(shader);
    return lacks;
}

static int find_members(linking *l)
{
    gll_stage spare = l->arguments->options.stage;
    for (size_t input = 0; input < l->count; input++) {
        uint32_t stages = listed_stages(l, input);
        if (!stages && spare != GLL_STAGE_UNKNOWN && lacks_stage(l, input)) {
            stages = 1u << spare;
            spare = GLL_STAGE_UNKNOWN;
        }
        for (gll_stage stage = GLL_STAGE_UNKNOWN; stage <= GLL_STAGE_COMPUTE; stage++) {
            if (stages ? !(stages >> stage & 1) : stage != GLL_STAGE_UNKNOWN)
                continue;
            if (l->member_count == CLI_MOST_STAGES)
                return cli_error(CLI_BAD_INPUT, "the inputs hold more stages than a program has");
            l->members[l->member_count++] =
                (member){input, stage, .is_one_of_several = stages & (stages - 1)};
        }
    }
    if (spare != GLL_STAGE_UNKNOWN)
        return cli_error(CLI_WRONG_CALL, "--stage has no effect without an input that has none");
    return CLI_SUCCESS;
}

static cli_arguments arguments_for(const linking *l, const member *m, const char *constants)
{
    cli_arguments own = cli_arguments_for(l->arguments, l->routes[m->input]);
    own.options.stage = m->stage;
    own.options.constants = constants;
    return own;
}

/* ---- Specialisation constants, of which a stage may have only some ---- */

static bool lacks_constant(const linking *l, const member *m, const char *setting)
{
    if (l->routes[m->input].from == GLL_FORMAT_IR)
        return true;
    cli_arguments own = arguments_for(l, m, setting);
    cli_program trial = {.format = l->program.format};
    gll_error error = {.size = sizeof error};
    gll_status status = cli_program_add(&trial, &own, &l->inputs[m->input], &error);
    cli_program_free(&trial);
    return status != GLL_OK && strstr(error.message, "no specialisation constant has");
}

/* Adds each "ID=VALUE" to the lists of the stages that have the constant. */
static int share_constants(linking *l)
{
    int status = CLI_SUCCESS;
    const char *rest = l->arguments->options.constants;
    for (; rest && *rest && status == CLI_SUCCESS; rest += *rest == ',') {
        char *setting = must_format("%.*s", (int)strcspn(rest, ","), rest);
        rest += strlen(setting);
        bool is_used = false;
        for (member *m = l->members; m < l->members + l->member_count; m++) {
            if (lacks_constant(l, m, setting))
                continue;
            cli_append(&m->constants, ",", m->constants.size > 0);
            cli_append(&m->constants, setting, strlen(setting));
            is_used = true;
        }
        if (!is_used)
            status = cli_error(CLI_BAD_INPUT, "no stage has the specialisation constant of '%s'",
                               setting);
        free(setting);
    }
    return status;
}

/* ---- The work ---- */

static int read_stages(linking *l)
{
    for (const member *m = l->members; m < l->members + l->member_count; m++) {
        cli_arguments own = arguments_for(l, m, m->constants.data);
        gll_error error = {.size = sizeof error};
        if (cli_program_add(&l->program, &own, &l->inputs[m->input], &error) != GLL_OK)
            return cli_report(&l->inputs[m->input], &error);
    }
    return CLI_SUCCESS;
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

/* The stages of one input are told apart by a suffix. */
static char *path_of(const linking *l, const member *m)
{
    const char *folder = l->arguments->output, *input = l->arguments->inputs.items[m->input];
    cli_route route = l->routes[m->input];
    if (!m->is_one_of_several)
        return cli_path_in_folder(folder, input, route);
    char *name =
        must_format("%s.%s", strcmp(input, "-") == 0 ? "stdin" : input, cli_stage_suffix(m->stage));
    route.from = GLL_FORMAT_IR; /* so that the name ends in its kind */
    char *path = cli_path_in_folder(folder, name, route);
    free(name);
    return path;
}

static int write_files(void *context)
{
    const linking *l = context;
    const cli_arguments *arguments = l->arguments;
    cli_depfile depfile = {0};
    int status = cli_depfile_plan(&depfile, arguments->depfile);
    for (size_t i = 0; i < l->member_count && status == CLI_SUCCESS; i++) {
        char *path = path_of(l, &l->members[i]);
        status = write_file(path, l->program.stages[i].file, &l->program.outputs[i]);
        cli_depfile_add_target(&depfile, path);
        free(path);
    }
    if (status == CLI_SUCCESS && arguments->reflection)
        status = write_file(arguments->reflection, "--reflect", &l->program.reflection);
    status = cli_depfile_finish(&depfile, status);
    return status == CLI_SUCCESS ? cli_publish_outputs() : status;
}

static int fill_folder(linking *l)
{
    return cli_fill_folder(l->arguments->output, write_files, l);
}

static int link_stages(linking *l)
{
    gll_error error = {.size = sizeof error};
    if (l->arguments->glsl_flags & GLL_GLSL_STRICT)
        gll_link_check(l->program.stages, l->program.count, 0, &error);
    if (error.status == GLL_OK)
        cli_program_write(&l->program, l->arguments, &error);
    return error.status == GLL_OK ? CLI_SUCCESS : report(l, &error);
}

int cli_link(const cli_arguments *arguments)
{
    static int (*const STEPS[])(linking *) = {read_inputs,     choose_routes, find_members,
                                              share_constants, read_stages,   link_stages,
                                              fill_folder};
    linking l = {.arguments = arguments};
    int status = CLI_SUCCESS;
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS && status == CLI_SUCCESS; i++)
        status = STEPS[i](&l);

    for (size_t i = 0; i < l.member_count; i++)
        free(l.members[i].constants.data);
    cli_program_free(&l.program);
    for (size_t i = 0; i < l.count; i++)
        cli_input_free(&l.inputs[i]);
    return status;
}
