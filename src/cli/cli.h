/* What the subcommands share. The command uses only the library's public headers. */
#ifndef GLL_CLI_CLI_H
#define GLL_CLI_CLI_H

#include "glsl-lower/adapters.h"
#include "glsl-lower/program.h"

#include <stdio.h>

enum { CLI_SUCCESS = 0, CLI_BAD_INPUT = 1, CLI_WRONG_CALL = 2 };

/* ---- arguments.c ---- */

typedef struct cli_list {
    const char **items;
    size_t count;
} cli_list;

/* Names of passes and of the target have been checked, and so have all numbers. */
typedef struct cli_arguments {
    gll_options options; /* for run, test and render, the target defaults to "host" */
    uint64_t given;      /* a bit for each row of options.def */
    gll_target_kind target_kind;
    cli_list inputs;
    const char *output; /* -o, or null */
    bool has_format;    /* --emit */
    gll_format format;
    cli_list defines;
    cli_list include_folders;
    const char *prefix;
    bool stats;
    uint32_t repeat;      /* at least 1 */
    uint32_t threads;     /* at least 1 */
    uint32_t loop_budget; /* 0 for the default */
    bool has_count;
    uint32_t count;
    uint32_t groups[3]; /* zeros unless --groups is given */
    cli_list sets;      /* each as typed: NAME=V,V */
    cli_list loads;
    cli_list sizes; /* NAME=BYTES, and for render also WxH */
    cli_list saves;
    bool vulkan;
    bool verbose;
    const char *expected_failures; /* a file's path, or null */
    bool via_spirv; /* --via-spirv: run the passes by patching the SPIR-V, then import that */
} cli_arguments;

/* Reads the words from the command's name on. Reports a wrong call, and returns the exit status;
 * `*done` says that there is nothing left to do, as after --help. */
int cli_parse_arguments(const char *command, int count, char **words, cli_arguments *arguments,
                        bool *done);
void cli_arguments_free(cli_arguments *arguments);

/* ---- options.c ---- */

/* What one input is, and what it becomes. A shader that is run becomes an object. */
typedef struct cli_route {
    gll_format from;
    gll_format to;
} cli_route;

/* Reports an option that has an effect on none of the routes. Returns the exit status. */
int cli_check_options(const cli_arguments *arguments, const cli_route *routes, size_t count);

/* A shallow copy for one input of a batch, without what is meant for inputs of other kinds. */
cli_arguments cli_arguments_for(const cli_arguments *arguments, cli_route route);

/* ---- help.c ---- */

void cli_print_help(void);
void cli_print_passes(void);
void cli_print_targets(void);

/* ---- The subcommands. Each returns the exit status. ---- */

int cli_translate(const cli_arguments *arguments);
int cli_run(const cli_arguments *arguments);
int cli_test(const cli_arguments *arguments);
int cli_render(const cli_arguments *arguments);
int cli_polyfill(const cli_arguments *arguments);

/* ---- report.c: all on standard error, each in one piece even from many threads ---- */

/* Prints "glsl-lower: error: ..." and returns `status`. */
__attribute__((format(printf, 2, 3))) int cli_error(int status, const char *format, ...);

/* These end the program when there is no memory. What cli_allocate gives is zeroed. */
void *cli_or_give_up(void *memory);
void *cli_allocate(size_t count, size_t size);
void *cli_reallocate(void *memory, size_t count, size_t size);
__attribute__((format(printf, 1, 2))) char *cli_format(const char *format, ...);

typedef struct cli_bytes {
    char *data; /* from malloc; followed by a zero that `size` does not count */
    size_t size;
    size_t capacity;
} cli_bytes;

typedef struct cli_input {
    const char *name; /* the path, or "<stdin>" */
    cli_bytes bytes;
} cli_input;

/* Prints "file:line:column: error: cause", the line and a caret. Returns the exit status. */
int cli_report(const cli_input *input, const gll_error *error);
void cli_warn(const cli_input *input, const gll_error *warning);

/* ---- files.c ---- */

/* A gll_write_fn whose context is a cli_bytes. */
bool cli_append(void *bytes, const void *data, size_t size);

const char *cli_skip_byte_order_mark(const char *text);

/* What follows a path's last slash. */
const char *cli_file_name(const char *path);

/* Reads a file, or standard input for "-", of at most `limit` bytes, and keeps every output away
 * from it. Reports a failure. */
bool cli_read(const char *path, size_t limit, cli_input *input);

/* The same for a regular file, without the report. */
void cli_read_quietly(const char *path, size_t limit, cli_input *input);
void cli_input_free(cli_input *input);

/* ---- output.c: each function reports its own failure, and returns the exit status ---- */

/* A file appears whole or not at all, and only once every input is known. Standard output, a device
 * or a pipe is written at once. An output lasts until the command ends. */
typedef struct cli_output cli_output;

/* Refuses a path that leads to an input or to another output; null or "-" is standard output.
 * `source` says what it is made from, and must last. Call it while no other thread runs. */
int cli_output_plan(const char *path, const char *source, cli_output **planned);

int cli_output_open(cli_output *output, FILE **stream);

/* `status` is the writer's own, and only an output that succeeded will appear. */
int cli_output_close(cli_output *output, int status);

/* Opens, writes and closes. */
int cli_output_write(cli_output *output, const void *data, size_t size);

/* Makes the files appear, unless an output has turned out to be an input. */
int cli_publish_outputs(void);

/* ---- glsl.c ---- */

/* The stage that a suffix without its dot, or a full name, stands for. */
gll_stage cli_stage_named(const char *name);

/* Compiles GLSL with the command's -D, -I and --stage, or else the stage that the suffix gives.
 * Without the adapters it fails, and says so. */
gll_status cli_glsl_to_spirv(const cli_arguments *arguments, const cli_input *input,
                             bool with_lines, cli_bytes *spirv, gll_error *error);

/* Links several sources of one stage into a module for running. */
gll_status cli_link_glsl(const cli_arguments *arguments, gll_stage stage,
                         const gll_glsl_source *sources, size_t count, cli_bytes *spirv,
                         gll_error *error);

/* Lowers GLSL or SPIR-V to GLSL. */
gll_status cli_write_glsl(const cli_arguments *arguments, const cli_input *input, cli_bytes *glsl,
                          gll_error *error);

/* ---- stats.c ---- */

/* What --stats prints; a time of zero does not apply. */
typedef struct cli_stats {
    double read_us;
    double lower_us;
    double write_us;
    double compile_us;
    double ns_per_invocation;
    gll_program_info program; /* printed if it has code */
} cli_stats;

/* Wall-clock time. */
double cli_now_us(void);

/* Keeps the smaller of a best time and a new one. */
void cli_keep_best(double *best, double time);
void cli_print_stats(const cli_input *input, const cli_stats *stats);

/* ---- compile.c ---- */

typedef struct cli_compiled {
    gll_program *program;
    cli_stats stats;
    bool origin_upper_left; /* these two qualify gl_FragCoord */
    bool pixel_center_integer;
} cli_compiled;

/* Compiles the one shader in IR text or SPIR-V for the command's target, --repeat times. */
gll_status cli_compile(const cli_arguments *arguments, const cli_bytes *bytes,
                       cli_compiled *compiled, gll_error *error);

/* ---- translate.c ---- */

/* Writes the input as `format`. Reports a failure, and returns the exit status. */
int cli_translate_input(const cli_arguments *arguments, const cli_input *input, gll_format format,
                        cli_output *output);

/* ---- workers.c ---- */

/* Calls `work` for each index below `count`, on up to `threads` threads, this one among them. With
 * a `label` ("tests"), a terminal shows the progress. */
typedef void cli_work_fn(void *context, size_t index);
void cli_for_each(uint32_t threads, size_t count, const char *label, cli_work_fn *work,
                  void *context);

/* Wipes the progress line, before something else is printed. */
void cli_clear_progress(void);

#endif
