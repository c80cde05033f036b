/* What the parsers of a .shader_test file's sections share: one line, cut into words. */
#ifndef GLL_CLI_SCRIPT_READER_H
#define GLL_CLI_SCRIPT_READER_H

#include "cli/test/script/script.h"

typedef struct script_reader {
    script *script;
    gll_error *error;
    gll_stage stage; /* that the section's heading names */
    uint32_t line;
    const char *text; /* of the line, without indentation and comment; not terminated */
    int text_length;
    char *words[SCRIPT_MAX_WORDS];
    unsigned word_count;
    unsigned next;      /* the first word that has not been taken */
    bool is_in_comment; /* of C's kind, as some tests have among their requirements */
} script_reader;

static inline bool script_is_at_end(const script_reader *r)
{
    return r->next >= r->word_count;
}

/* Whether a phrase, whose words have a space between them, has this as its first. */
bool script_starts_with(const char *phrase, const char *word);

/* All of these return false once they have set the error. */
__attribute__((format(printf, 3, 4))) bool script_fail(script_reader *r, gll_status status,
                                                       const char *format, ...);

/* The next word, or "" after the last. */
const char *script_take_word(script_reader *r);
bool script_take_scalar(script_reader *r, gll_scalar scalar, uint64_t *bits);
bool script_take_number(script_reader *r, double *number);
bool script_take_integer(script_reader *r, double least, double most, double *number);
bool script_take_comparison(script_reader *r, unsigned *comparison);

/* Takes these words if they come next. Sets no error. */
bool script_take_phrase(script_reader *r, const char *phrase);

/* Sets no error. */
bool script_find_type(const char *name, script_type *type);

/* Each of these reads a line of its section. */
bool script_read_vertex(script_reader *r);
bool script_read_requirement(script_reader *r);
bool script_read_command(script_reader *r, script_command *command);

#endif
