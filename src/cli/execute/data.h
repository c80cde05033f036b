/* Moves the data that the command line names into a stage and out of it. Each function reports its
 * own failure, and returns the exit status. */
#ifndef GLL_CLI_DATA_H
#define GLL_CLI_DATA_H

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/output.h"
#include "pipeline/stage.h"

/* What NAME stands for in NAME=VALUE. */
typedef struct data_target {
    uint32_t slot;
    const gll_variable *variables; /* those that it covers */
    size_t variable_count;
    uint32_t element;  /* the index that it ends in, or 0 */
    const char *value; /* what follows the equals sign */
} data_target;

/* Finds a target among some kinds of slot by a binding number, or by the name of a variable, a
 * block, a block's instance or a block's member. Only for the option --set may it end in an index.
 */
int data_find(const stage *s, unsigned kinds, const char *option, const char *assignment,
              data_target *target);

/* How many letters must change for one name to become the other. */
size_t data_edit_distance(const char *a, const char *b);

/* Applies every --size, then every --load, then every --set. The stage's inputs must have room for
 * the invocations. Unless `is_given` is null, marks there the variables that got values. */
int data_fill(const cli_arguments *a, stage *s, size_t invocations, bool *is_given);

/* Warns of each buffer and image that has no room for an element. */
void data_warn_of_empty_buffers(const stage *s, const cli_input *input);

/* --save. */
int data_save(const stage *s, const data_target *target, size_t invocations, cli_output *output);

/* Prints `name = values` on standard output. */
void data_print(const stage *s, const gll_variable *variable, size_t invocations);

/* Reads up to three extents, as in 640x480, and returns how many there were; 0 for other text. */
unsigned data_parse_extents(const char *text, uint32_t extents[3]);

#endif
