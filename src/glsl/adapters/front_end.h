/* From GLSL as drivers take it to SPIR-V.
 *
 * glslang makes SPIR-V only from recent core GLSL. So each source is raised to the newest version
 * of its language, preprocessed if it needs that, and then has its old words replaced.
 */
#ifndef GLL_GLSL_ADAPTERS_FRONT_END_H
#define GLL_GLSL_ADAPTERS_FRONT_END_H

#include "glsl-lower/adapters.h"
#include "glsl/adapters/glslang.h"
#include "glsl/adapters/words.h"
#include "glsl/polyfill/scan.h"

/* glslang sees this before a name that it would refuse. The SPIR-V has the name without it. */
#define FRONT_RENAMED "glslLower_"

/* glslang knows a file by this and its index, so that no path has to survive quoting. */
#define FRONT_FILE_MARK "@"

typedef struct front_file {
    glslang_file contents;
    const char *path; /* null for a source that has none */
    uint64_t device;  /* with the inode, tells a header that is reached by two paths */
    uint64_t inode;
    bool once; /* it has `#pragma once`, and the source in hand has included it */
} front_file;

typedef UTIL_ARRAY(const char *) front_names;

typedef struct front_end {
    gll_job *job;
    gll_glsl_input input;
    UTIL_ARRAY(front_file *) files;
    scan_version version;      /* of the source in hand */
    gll_error include_failure; /* the first; it waits here while glslang is on the stack */
    front_names extensions;    /* that any file's #extension lines may turn on */
    glslang_request request;
} front_end;

typedef struct front_module {
    spirv_words spirv;
    scan_version version; /* of the last source */
    bool vulkan;
    front_names extensions;
} front_module;

/* compile.c. The module is in the job's arena. */
front_module gll_front_compile(gll_job *job, const gll_glsl_input *input, bool assign_locations);

/* booleans.c */
spirv_words gll_front_store_bools(util_arena *arena, spirv_words module);

/* files.c */

/* Registers a source or a header, and gives it without the directives that glslang would refuse.
 * A source (not a header) sets the version in hand. */
front_file *gll_front_add_file(front_end *front, const gll_glsl_source *source, bool is_header);
glslang_include_fn gll_front_include;

/* The path that one of glslang's file names stands for. */
const char *gll_front_path(const front_end *front, const char *name, size_t length);

/* Defines the macros of the extensions that glslang has only as part of the language. */
void gll_front_define_extensions(util_text *preamble);

/* legacy.c. Writes preprocessed source in the newest version's words, and what that needs. */
void gll_front_modernize(const front_end *front, const char *text, const scan_token *tokens,
                         util_text *declarations, util_text *body);

/* calls.c */

/* Runs glslang; the output is in the job's arena, and so is the log after a failure. */
gll_status gll_front_run(gll_job *job, const glslang_request *request, char **output, size_t *size);

/* The first error in a log, with glslang's name for its file. */
gll_error gll_front_read_log(gll_status status, const char *log);

/* Gathers the output of a call into the core, beneath which nothing may unwind. */
typedef struct front_output {
    char *bytes;
    size_t size;
    size_t capacity;
} front_output;

gll_write_fn gll_front_gather;

/* Gives those bytes, terminated, to the job's arena; or fails with the call's error. */
const char *gll_front_take_output(gll_job *job, front_output *output, const gll_error *error);

/* Removes FRONT_RENAMED wherever it stands. */
void gll_front_restore_names(char *text);

#endif
