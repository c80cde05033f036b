/* The text of sources and headers, and errors that name a line in them. */
#ifndef GLL_SOURCE_GLSLANG_FILES_H
#define GLL_SOURCE_GLSLANG_FILES_H

#include "glsl-lower/adapters.h"
#include "source/scan.h"

/* glslang knows a file by this and its index in `paths`, so that no path has to survive quoting. */
#define FRONT_FILE_MARK "@"

/* Holds for the files together, and for the steps of their macros. */
enum { FRONT_MAX_TOKENS = 1 << 22 };

typedef struct front_file {
    const char *text; /* terminated */
    const scan_token *tokens;
    size_t size;
} front_file;

typedef struct front_position {
    uint32_t path; /* an index in `paths` */
    uint32_t line;
    int32_t source_number; /* for __FILE__ */
} front_position;

typedef UTIL_ARRAY(const char *) front_names;

typedef struct front_files {
    gll_job *job;
    const gll_glsl_input *input;
    front_names paths; /* of the sources, then of headers and from #line; empty for none */
    util_map headers;  /* by device and inode */
    util_map named;    /* the input's headers, by their plain paths; see include.c */
    size_t token_count;
    front_position position; /* where the work stands */
} front_files;

/* Checks the bytes of a source or a header, and splits them into tokens. */
front_file *gll_front_read(front_files *files, const char *text, size_t size);

/* Returns the index that the path has from then on. */
uint32_t gll_front_add_path(front_files *files, const char *path);

/* The path that one of glslang's file names stands for. */
const char *gll_front_path(const front_files *files, const char *name);

/* Makes a token of preprocessed source the position where the work stands. */
void gll_front_go_to(front_files *files, const scan_token *token);

/* Fails at the position where the work stands. */
__attribute__((noreturn, format(printf, 3, 4))) void
gll_front_fail(const front_files *files, gll_status status, const char *format, ...);

/* Fails at a token of preprocessed source, for too many of `what`. */
__attribute__((noreturn)) void gll_front_fail_limit(front_files *files, const scan_token *token,
                                                    size_t limit, const char *what);

/* The same, if a count is past its limit. */
void gll_front_check_count(front_files *files, const scan_token *token, size_t count, size_t limit,
                           const char *what);

__attribute__((noreturn)) void gll_front_fail_nesting(const front_files *files);

/* Fails, with its code point, if the token starts a character that is not ASCII. */
void gll_front_check_character(const front_files *files, const scan_token *token);

/* Fails for a token of a directive that is not what was `expected`. */
__attribute__((noreturn)) void gll_front_reject(const front_files *files, const char *expected,
                                                const scan_token *found);

#endif
