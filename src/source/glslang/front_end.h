/* From GLSL as drivers take it to SPIR-V.
 *
 * glslang makes SPIR-V only from recent core GLSL, and puts no limit on its work. So each source is
 * preprocessed here, measured, and has its old words replaced. What glslang makes of that is then
 * mended.
 */
#ifndef GLL_SOURCE_GLSLANG_FRONT_END_H
#define GLL_SOURCE_GLSLANG_FRONT_END_H

#include "glsl-lower/adapters.h"
#include "source/glslang/glslang.h"
#include "source/glslang/words.h"
#include "source/scan.h"
#include "util/map.h"

/* glslang sees this before a name that it would refuse. The SPIR-V has the name without it. */
#define FRONT_RENAMED "glslLower_"

/* glslang knows a file by this and its index in `paths`, so that no path has to survive quoting. */
#define FRONT_FILE_MARK "@"

/* What lets #line name a file. */
#define FRONT_LINE_EXTENSION "#extension GL_GOOGLE_cpp_style_line_directive : enable\n"

/* Holds for the files together, and for the steps of their macros. */
enum { FRONT_MAX_TOKENS = 1 << 22 };

typedef struct front_file {
    const scan_token *tokens;
    size_t size;
    uint32_t once_in; /* the last run of the preprocessor that met its `#pragma once` */
} front_file;

typedef struct front_place {
    uint32_t path; /* an index in `paths` */
    uint32_t line;
    int32_t source_number; /* for __FILE__ */
} front_place;

typedef UTIL_ARRAY(const char *) front_names;

typedef struct front_end {
    gll_job *job;
    gll_glsl_input input;
    glslang_request request;

    front_names paths; /* of the sources, then of headers and from #line; empty for none */
    util_map headers;  /* by device and inode */
    size_t token_count;
    uint32_t preprocessor_runs;
    util_map known_extensions; /* what glslang has said of each name */

    scan_version version;   /* of the source in hand */
    front_place place;      /* where the work stands */
    front_names extensions; /* that #extension lines turn on */
    util_map bool_members;  /* "struct.member"; a block's types do not show these */
} front_end;

typedef struct front_module {
    spirv_words spirv;
    scan_version version; /* of the last source */
    bool vulkan;
    front_names extensions;
} front_module;

/* compile.c. The module is in the job's arena. */
front_module gll_front_compile(gll_job *job, const gll_glsl_input *input, bool assign_locations);

/* files.c */

/* Checks the bytes of a source or a header, and splits them into tokens. */
front_file *gll_front_read(front_end *front, const char *text, size_t size);

/* Returns the index that the path has from then on. */
uint32_t gll_front_add_path(front_end *front, const char *path);

/* The path that one of glslang's file names stands for. */
const char *gll_front_path(const front_end *front, const char *name);

/* Makes a token of preprocessed source the place where the work stands. */
void gll_front_go_to(front_end *front, const scan_token *token);

/* Fails at the place where the work stands. */
__attribute__((noreturn, format(printf, 3, 4))) void
gll_front_fail(const front_end *front, gll_status status, const char *format, ...);

/* Fails at a token of preprocessed source if a count of `what` is past its limit. */
void gll_front_check_count(front_end *front, const scan_token *token, size_t count, size_t limit,
                           const char *what);

__attribute__((noreturn)) void gll_front_fail_nesting(const front_end *front);

/* Fails, with its code point, if the token starts a character that is not ASCII. */
void gll_front_check_character(const front_end *front, const scan_token *token);

/* include.c. Finds a header for a source: beside the file `includer` unless that is null, and
 * then in the input's folders. */
front_file *gll_front_find_header(front_end *front, const char *name, const char *includer,
                                  const char *source, const char **path);

/* preprocess.c. Gives the text of a source with no directive left but #line, #extension and
 * #pragma. It starts with a #line, and each of those has a number and a file. */
const char *gll_front_preprocess(front_end *front, const front_file *source, uint32_t path);

/* predefined.c */

/* The body of the macro that the language defines by this name, or null. */
const char *gll_front_predefined(front_end *front, const scan_token *name);

/* Whether glslang has an extension only as part of the language. */
bool gll_front_is_absorbed(const scan_token *extension);

/* The lines that start each text for glslang, with the newest version of the source's language. */
const char *gll_front_version_lines(scan_version version);

/* nesting.c */
void gll_front_check_nesting(front_end *front, const scan_token *tokens);

/* counts.c */
void gll_front_check_counts(front_end *front, const scan_token *tokens);

/* aggregates.c. Refuses a type or a constant that is too large, and adds to `bool_members`. */
void gll_front_read_aggregates(front_end *front, const scan_token *tokens);

/* rules.c */

bool gll_front_needs_vulkan(const front_end *front, const scan_token *tokens);

/* Whether the source's version converts an int argument only to floating point. */
bool gll_front_has_older_overloading(const front_end *front);

/* Changes the request if an outcome shows that the shader needs more, and says whether it did. */
bool gll_front_widen_rules(glslang_request *request, gll_status status, const char *output,
                           size_t size);

/* legacy.c */

/* Lets glslang take a member named `length`, and changes nothing else. */
const char *gll_front_rename_length(util_arena *arena, const char *text);

/* Writes preprocessed source in the newest version's words, and what that needs. */
void gll_front_modernize(const front_end *front, const char *text, const scan_token *tokens,
                         util_text *declarations, util_text *body);

/* booleans.c. Its loads are ill-typed until gll_front_mend_types has run. */
spirv_words gll_front_store_bools(util_arena *arena, spirv_words module);

/* mend.c */
spirv_words gll_front_mend_types(util_arena *arena, spirv_words module,
                                 const util_map *bool_members);

/* precise.c. For a shader that has the word `precise`. */
spirv_words gll_front_mark_precise(util_arena *arena, spirv_words module);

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
