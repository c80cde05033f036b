/* Moves the data that the command line names into a stage and out of it. Each function reports its
 * own failure, and returns the exit status. */
#ifndef GLL_CLI_DATA_H
#define GLL_CLI_DATA_H

#include "cli/execute/stage.h"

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

/* --set, --size and --load. The stage's inputs must have room for the invocations. */
int data_set(stage *s, const char *assignment, size_t invocations, data_target *target);
int data_size(stage *s, const char *assignment);
int data_load(stage *s, const char *assignment, size_t invocations);

/* --save. */
int data_save(const stage *s, const data_target *target, size_t invocations);

/* Prints `name = values` on standard output. */
void data_print(const stage *s, const gll_variable *variable, size_t invocations);

/* Reads up to three extents, as in 640x480, and returns how many there were; 0 for other text. */
unsigned data_parse_extents(const char *text, uint32_t extents[3]);

#endif
