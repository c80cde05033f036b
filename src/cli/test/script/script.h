/* A piglit .shader_test file, parsed. Parsing does no input or output, and runs nothing. */
#ifndef GLL_CLI_SCRIPT_H
#define GLL_CLI_SCRIPT_H

#include "cli/test/script/command.h"

enum { SCRIPT_MAX_SHADERS = 32, SCRIPT_MAX_COLUMNS = 32 };

typedef struct script_shader {
    gll_stage stage;
    const char *text; /* null for the pass-through vertex shader */
    size_t size;
    uint32_t line; /* of the section's heading */
} script_shader;

/* What a vertex gives to one vector of an attribute. */
typedef struct script_column {
    const char *name; /* of the attribute or its element, or its location */
    uint32_t vector;  /* which of the attribute's, from there on */
    gll_scalar scalar;
    uint32_t components;
    uint32_t offset; /* among a vertex's bytes */
} script_column;

typedef struct script_vertices {
    script_column columns[SCRIPT_MAX_COLUMNS];
    uint32_t column_count;
    uint32_t stride;
    char *bytes;
    size_t count;
} script_vertices;

typedef struct script {
    uint32_t width;
    uint32_t height;
    uint32_t glsl_version; /* that it requires, as after #version; or 0 */
    bool is_es;
    bool is_compatibility; /* it requires that profile */
    bool is_separable;     /* each stage is a program of its own */
    bool is_open_ended;    /* all stages are one program, which is separable */
    script_shader shaders[SCRIPT_MAX_SHADERS];
    uint32_t shader_count;
    bool wants_spirv; /* in place of the GLSL, where a stage has both */
    script_shader assembly[GLL_STAGE_COMPUTE + 1]; /* SPIR-V as text, by stage */
    char *constants[GLL_STAGE_COMPUTE + 1];        /* for that, as in gll_options; or null */
    script_shader includes[SCRIPT_MAX_SHADERS]; /* each a line with its path, and then its text */
    uint32_t include_count;
    script_shader include_paths; /* one on each line */
    script_vertices vertices;
    script_command *commands;
    size_t command_count;
    char *words; /* names point into it */
} script;

/* `text` must outlive the script, which needs freeing whatever the result. GLL_ERROR_UNSUPPORTED
 * means a requirement that is not met, which alone calls for skipping the test. */
gll_status script_parse(const char *text, size_t size, script *parsed, gll_error *error);
void script_free(script *parsed);

#endif
