/* The command line, parsed. */
#ifndef GLL_CLI_ARGUMENTS_H
#define GLL_CLI_ARGUMENTS_H

#include "glsl-lower/shader.h"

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
    const char *output;     /* -o, or null */
    const char *reflection; /* --reflect, or null */
    const char *depfile;
    bool has_format; /* --emit */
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
    uint32_t patch_size; /* 0 for the default */
    uint32_t groups[3];  /* zeros unless --groups is given */
    cli_list sets;       /* each as typed: NAME=V,V */
    cli_list loads;
    cli_list sizes; /* NAME=BYTES, and for render also WxH */
    cli_list saves;
    cli_list textures;
    cli_list samplers;
    const char *compared; /* --compare, or null */
    uint32_t tolerance;
    uint32_t glsl_flags; /* GLL_GLSL_VULKAN and the like */
    bool verbose;
    const char *expected_failures; /* a file's path, or null */
    const char *junit;             /* the same */
    const char *pictures;          /* a folder's, or null */
    uint32_t time_limit;           /* seconds of processor time for each test */
    bool via_spirv; /* --via-spirv: run the passes by patching the SPIR-V, then import that */
    gll_format via_writer; /* SPIR-V or GLSL: write the lowered tree as that, and read it again */
} cli_arguments;

/* Reads the words from the command's name on; `bit` stands for the command in options.def. Reports
 * a wrong call, and returns the exit status. `*done` says that nothing is left, as after --help. */
int cli_parse_arguments(const char *command, unsigned bit, int count, char **words,
                        cli_arguments *arguments, bool *done);
void cli_arguments_free(cli_arguments *arguments);

#endif
