/* What the parsers of a .shader_test file's sections share: one line, cut into words. */
#ifndef GLL_CLI_SCRIPT_READER_H
#define GLL_CLI_SCRIPT_READER_H

#include "cli/test/script/script.h"

#define SCRIPT_COUNT(array) (sizeof(array) / sizeof *(array))

enum { SCRIPT_MAX_WORDS = SCRIPT_MAX_COLUMNS * 4 + 1 };

typedef struct script_reader {
    script *script;
    gll_error *error;
    uint32_t line;
    const char *text; /* of the line, without indentation and comment; not terminated */
    int text_length;
    char *words[SCRIPT_MAX_WORDS];
    unsigned word_count;
    unsigned next; /* the first word that has not been taken */
} script_reader;

/* All of these return false once they have set the error. */
__attribute__((format(printf, 3, 4))) bool script_fail(script_reader *r, gll_status status,
                                                       const char *format, ...);

/* The next word, or "" after the last. */
const char *script_take_word(script_reader *r);
bool script_take_scalar(script_reader *r, gll_scalar scalar, uint64_t *bits);
bool script_take_number(script_reader *r, double *number);
bool script_take_integer(script_reader *r, double least, double most, double *number);
bool script_take_comparison(script_reader *r, unsigned *comparison);

/* Takes these words, which have a space between them, if they come next. Sets no error. */
bool script_take_phrase(script_reader *r, const char *phrase);

/* Sets no error. */
bool script_find_type(const char *name, script_type *type);

bool script_read_requirement(script_reader *r);
bool script_read_command(script_reader *r, script_command *command);

#endif
